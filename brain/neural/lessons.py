"""Training a neural policy on logged play."""

from __future__ import annotations

import numpy as np

from ..policy.transition import Experience, Transition
from .player import Player

_STEPS_PER_ROW, _FEWEST_STEPS, _MOST_STEPS = 3, 2000, 40_000
_CHECKED = 5000  # rows


def study(player: Player, experience: Experience, *, rewarded: bool) -> None:
    """The logged play is taken as a script, which the policy leaves only where the log shows better."""
    trainer, heads, everything = player.trainer, player.heads, player.trainer.core.actions.everything
    vectors = [player.inputs.encode(state) for state in experience.states]
    choices = [heads.encode(action) for action in experience.actions]
    masks = [*experience.masks, everything]  # the last is for -1

    # A late reward is shared among the entries of its state and action.
    _, pair = np.unique(experience.state * len(choices) + experience.action, return_inverse=True)
    late = np.bincount(pair, experience.reward * (experience.count == 0)) / np.maximum(
        np.bincount(pair, experience.count), 1
    )
    rewards = (experience.reward / np.maximum(experience.count, 1) + late[pair]) * rewarded

    # Each entry as often as it was logged or, if the memory cannot hold that, an even sample; then shuffled.
    ends = np.cumsum(experience.count)
    count = int(min(ends[-1], trainer.replay.capacity))
    entries = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
    transitions = []
    for at in np.random.default_rng(0).permutation(entries).tolist():
        choice, after, suggestion = choices[experience.action[at]], experience.next_state[at], experience.suggestion[at]
        transition = Transition(
            state=vectors[experience.state[at]],
            action=choice,
            reward=float(rewards[at]),
            discount=0.0 if after < 0 else float(experience.discount[at]),
            next_state=vectors[after],
            next_legal=None if after < 0 else masks[experience.next_legal[at]],
            legal=masks[experience.legal[at]],
            forced=True,
            suggestion=choices[suggestion] if rewarded and suggestion >= 0 else choice,
        )
        trainer.remember(transition, -1)
        transitions.append(transition)
    trainer.measure_inputs()
    for _ in range(min(_MOST_STEPS, max(_FEWEST_STEPS, _STEPS_PER_ROW * count))):
        trainer.step()
    trainer.clock.owed, trainer.noise = 0.0, trainer.fit
    if rewarded:
        _count_ventures(player, transitions[:_CHECKED], ends[-1] / min(count, _CHECKED))


def _count_ventures(player: Player, sample: list[Transition], rows_each: float) -> None:
    """A logged choice is evidence against the script as far as it is not what the script usually does there."""
    ventures = np.zeros(len(player.trainer.ventures))
    for transition in sample:
        usual, usual_amounts = player.best(player.outlook(transition.state), transition.legal)
        chosen, amounts = transition.action
        ventures[chosen] += np.not_equal(chosen, usual)
        ventures[player.heads.width :] += np.abs(np.subtract(amounts, usual_amounts)) > 0.2
    player.trainer.ventures = (ventures * rows_each).round().astype(int).tolist()
