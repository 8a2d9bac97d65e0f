"""What a network's mistakes typically lose, which gives `skill` its scale."""

from itertools import pairwise

import numpy as np

from ..policy.skill import typical
from .experience import Observation
from .schooling import Schooling
from .settings import WARM_UP

_STATES = 128


def typical_losses(schooling: Schooling) -> list[float]:
    model, heads = schooling.model, schooling.model.heads
    if len(schooling.memory) < WARM_UP and (schooling.saved_losses or model.layout.described):
        return schooling.saved_losses
    states = known_states(schooling, _STATES)
    inputs = model.layout.inputs(states)
    allowed = model.layout.allowed(states, inputs, True)
    best = None if model.actor is None else np.tanh(model.actor.trained.average.forward(inputs)[:, : heads.continuous])
    outputs = model.critic.forward(inputs, best)
    scores = outputs if allowed is None else np.where(allowed, outputs, -np.inf)
    losses = [
        (scores[:, a:b].max(axis=1, keepdims=True) - scores[:, a:b]) * heads.share for a, b in pairwise(inputs.starts)
    ]
    if best is not None:
        generator = np.random.default_rng(0)
        for _ in range(4):
            other = model.critic.forward(inputs, generator.uniform(-1, 1, best.shape).astype(np.float32))
            drops = outputs - other
            losses.append(drops[:, :1] + drops[:, 1:].sum(axis=1, keepdims=True) / max(drops.shape[1] - 1, 1))
    every = np.concatenate(losses, axis=None, dtype=np.float64)
    return typical(every[np.isfinite(every)] * model.rewards.unit)


def known_states(schooling: Schooling, count: int) -> list[Observation]:
    """From the memory or, after a slim save, made up from what the scales know of the plain features."""
    if len(schooling.memory) >= WARM_UP:
        return [step.state for step in schooling.memory.spread(count)]
    layout, generator = schooling.model.layout, np.random.default_rng(0)
    row, states = layout.senses.row, []
    offers = tuple([(tuple([block.blank for block in senses.blocks]),) for senses in layout.described])
    for _ in range(count):
        pieces = tuple([row.imagine(generator) if block is row else block.blank for block in layout.blocks])
        states.append(Observation(pieces * layout.frames, layout.heads.actions.everything, offers))
    return states
