"""The learning pack: a controller for each hunter, and when it is rewarded."""

from collections.abc import Sequence
from typing import Any

import brain

from ..saves import Kind, Shape
from . import paths, tactics
from .rules import HUNTERS, Chase
from .senses import FEATURES, Senses, sense

TICK = 1 / 7  # seconds
SKILLS = {"easy": 0.25, "normal": 0.55, "hard": 1.0}

# The one reward comes long after the moves that earned it, and teammates change what a state leads to,
# so long traces that are never cut do far better here than one-step Q-learning.
TABLE_LEARNING: dict[str, Any] = {"rule": "expected_sarsa", "traces": 0.9}
_LIVE_ALPHA = brain.Decay(0.1, 0.005, steps=100_000)  # quick while blank, and never quite done adapting
_HINT = "hems in most"  # a sense of the packs that 0.2 saved, which only they are given

KIND = Kind(
    "hunt",
    Shape(list(tactics.TACTICS), FEATURES),
    Shape(paths.ACTIONS, paths.FEATURES),
    Shape(list(tactics.TACTICS), FEATURES | {_HINT: [None, *tactics.TACTICS]}),
)


def blank(seed: int | None = None) -> brain.QTable:
    return brain.QTable(list(tactics.TACTICS), FEATURES, gamma=0.95, interval=TICK, seed=seed)


def blank_network(seed: int | None = None) -> brain.DQN:
    return brain.DQN(paths.ACTIONS, paths.FEATURES, gamma=0.95, interval=TICK, seed=seed)


def pack_of(policy: brain.Policy, *, learning: bool, skill: float = 1.0, seed: int = 0) -> Pack:
    if not learning:
        return Pack([brain.FrozenController(policy, skill=skill, seed=seed + hunter) for hunter in range(HUNTERS)])
    options = {"alpha": _LIVE_ALPHA, **TABLE_LEARNING} if isinstance(policy, brain.QTable) else {}
    return Pack([brain.OnlineController(policy, skill=skill, **options) for _ in range(HUNTERS)])


class Pack:
    """A controller per hunter, all on one policy. It chooses among tactics, or among the cells next to it.

    closing: the reward for choosing a cell that is nearer the player.
    """

    def __init__(self, hunters: Sequence[brain.Controller], closing: float = 0.0) -> None:
        self.hunters, self.policy, self._closing = hunters, hunters[0].policy, closing
        self.chooses_cells = isinstance(self.policy.actions, brain.OneOf)
        self._is_hinted = _HINT in (self.policy.features or {})
        self._final: list[brain.Decision | None] = [None] * HUNTERS

    def __call__(self, chase: Chase) -> list[int]:
        if self.chooses_cells:
            return self._choose_cells(chase)
        chosen = [npc.tick(state) for npc, state in zip(self.hunters, self._senses(chase), strict=True)]
        return [tactics.step(chase, hunter, tactic) for hunter, tactic in enumerate(chosen)]

    def decision(self, hunter: int) -> brain.Decision | None:
        """The hunter's decision in effect or, between chases, its last."""
        return self.hunters[hunter].decision() or self._final[hunter]

    def finish(self, chase: Chase) -> None:
        """A capture rewards every hunter. A chase that merely stops might still have led to one."""
        self._final = [npc.decision() for npc in self.hunters]
        for hunter, npc in enumerate(self.hunters):
            if chase.caught:
                npc.end(1.0)
            elif self.chooses_cells:
                senses, cells = paths.view(chase, hunter, chase.hunters)
                npc.interrupt(senses, legal=cells)
            else:
                npc.interrupt(self._senses(chase)[hunter])

    def _choose_cells(self, chase: Chase) -> list[int]:
        places, steps = list(chase.hunters), chase.maze.distance[chase.player]
        for hunter in chase.ranking():
            senses, cells = paths.view(chase, hunter, places)
            places[hunter] = self.hunters[hunter].tick(senses, legal=cells)
            self.hunters[hunter].reward(self._closing * (steps[chase.hunters[hunter]] - steps[places[hunter]]))
        return places

    def _senses(self, chase: Chase) -> list[Senses]:
        if not self._is_hinted:
            return sense(chase)
        return [state | {_HINT: hint} for state, hint in zip(sense(chase), tactics.tightest(chase), strict=True)]
