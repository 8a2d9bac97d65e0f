"""The learning pack: a controller for each hunter, and when it is rewarded."""

from __future__ import annotations

from typing import Any

import brain

from ..saves import Kind
from . import tactics
from .rules import HUNTERS, Chase
from .senses import FEATURES, sense

TICK = 1 / 7  # seconds
SKILLS = {"easy": 0.1, "normal": 0.3, "hard": 1.0}

# The one reward comes long after the moves that earned it, and teammates change what a state leads to,
# so long traces that are never cut do far better here than one-step Q-learning.
_LEARNING: dict[str, Any] = {"rule": "expected_sarsa", "traces": 0.9}
_NETWORK: dict[str, Any] = {"n_steps": 12, "train_every": 8, "batch": 128, "learning_rate": 1e-3}
_LIVE_ALPHA = brain.Decay(0.1, 0.005, steps=100_000)  # quick while blank, and never quite done adapting


def blank(seed: int | None = None, *, every_sense: bool = False) -> brain.QTable:
    """Without its last sense a pack has a fifth of the states, and learns while the player watches."""
    features = {name: kind for name, kind in FEATURES.items() if every_sense or name not in KIND.optional}
    return brain.QTable(list(tactics.TACTICS), features, gamma=0.95, interval=TICK, seed=seed)


def blank_network(seed: int | None = None) -> brain.DQN:
    """Every sense, and it feels the way round to the step. Long returns stand in for traces."""
    return brain.DQN(list(tactics.TACTICS), FEATURES, gamma=0.95, interval=TICK, seed=seed, **_NETWORK)


KIND = Kind("hunt", list(tactics.TACTICS), FEATURES, optional=frozenset({"hems in most"}))


class Pack:
    """A controller per hunter, all on one policy. hinted: start from a rule, the tactic that hems in most."""

    def __init__(
        self,
        policy: brain.Policy,
        *,
        learning: bool,
        skill: float = 1.0,
        alpha: brain.Decay | brain.VisitDecay = _LIVE_ALPHA,
        hinted: bool = False,
        seed: int = 0,
    ) -> None:
        self.policy, self._hinted = policy, hinted
        options = {"alpha": alpha, **_LEARNING} if isinstance(policy, brain.QTable) else {}
        self.hunters: list[brain.Controller] = [
            brain.OnlineController(policy, skill=skill, **options)
            if learning
            else brain.FrozenController(policy, skill=skill, seed=seed + hunter)
            for hunter in range(HUNTERS)
        ]
        self._final: list[brain.Decision | None] = [None] * HUNTERS

    def __call__(self, chase: Chase) -> list[int]:
        states, steps = sense(chase)
        cells = []
        for npc, state, own in zip(self.hunters, states, steps, strict=True):
            hint = (state["hems in most"] or "chase") if self._hinted else None
            cells.append(own[npc.tick(state, suggest=hint)])
        return cells

    def decision(self, hunter: int) -> brain.Decision | None:
        """The hunter's decision in effect or, between chases, its last."""
        return self.hunters[hunter].decision() or self._final[hunter]

    def finish(self, chase: Chase) -> None:
        """A capture rewards every hunter. A chase that merely stops might still have led to one."""
        self._final = [npc.decision() for npc in self.hunters]
        for npc, state in zip(self.hunters, sense(chase)[0], strict=True):
            if chase.caught:
                npc.end(1.0)
            else:
                npc.interrupt(state)
