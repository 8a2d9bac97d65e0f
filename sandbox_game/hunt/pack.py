"""The learning pack: what a hunter senses, and when it is rewarded."""

from __future__ import annotations

from typing import Any

import brain

from ..saves import Kind
from . import tactics
from .rules import HUNTERS, Chase

FEATURES = {
    "rank": ["nearest", "middle", "farthest"],
    "my side taken": bool,  # a nearer teammate is already coming from the side that I am on
    "far side taken": bool,
    "way round": brain.Bins.at(11),  # how many steps longer it is to the player's other side
    "first to gem": bool,
}
TICK = 1 / 7  # seconds
SKILLS = {"easy": 0.15, "normal": 0.5, "hard": 1.0}

# The one reward comes long after the moves that earned it, and teammates change what a state leads to,
# so long traces that are never cut do far better here than one-step Q-learning.
_LEARNING: dict[str, Any] = {"rule": "expected_sarsa", "traces": 0.9, "epsilon": 0.1}
_NETWORK: dict[str, Any] = {"n_steps": 12, "train_every": 8, "batch": 128, "learning_rate": 1e-3}
_LIVE_ALPHA = brain.Decay(0.1, 0.005, steps=100_000)  # quick while blank, and never quite done adapting


def blank(seed: int | None = None) -> brain.QTable:
    return brain.QTable(list(tactics.TACTICS), FEATURES, gamma=0.95, interval=TICK, seed=seed)


def blank_network(seed: int | None = None) -> brain.DQN:
    """The same senses, though it feels the way round to the step. Long returns stand in for traces."""
    return brain.DQN(list(tactics.TACTICS), FEATURES, gamma=0.95, interval=TICK, seed=seed, **_NETWORK)


KIND = Kind("hunt", list(tactics.TACTICS), FEATURES)


def senses(chase: Chase) -> list[tuple[Any, ...]]:
    """Each hunter's state."""
    via, to_gem = chase.maze.via[chase.player], chase.maze.distance[chase.nearest_gem()]
    states: list[tuple[Any, ...]] = [()] * HUNTERS
    taken = set()
    for rank, hunter in zip(("nearest", "middle", "farthest"), chase.ranking(), strict=True):
        cell = chase.hunters[hunter]
        near, far, *_ = chase.sides(hunter)
        detour = min(via[far][cell] - via[near][cell], 40)
        states[hunter] = rank, near in taken, far in taken, detour, to_gem[cell] < to_gem[chase.player]
        taken.add(near)
    return states


class Pack:
    """A controller per hunter, all on one policy. Below full skill, a frozen controller chooses and the
    learner is made to follow, so an easy pack still learns."""

    def __init__(
        self,
        policy: brain.Policy,
        *,
        learning: bool,
        skill: float = 1.0,
        alpha: brain.Decay | brain.VisitDecay = _LIVE_ALPHA,
        seed: int = 0,
    ) -> None:
        self.policy = policy
        hunters = range(HUNTERS)
        options = {"alpha": alpha, **_LEARNING} if isinstance(policy, brain.QTable) else {}
        self.learners = [brain.OnlineController(policy, **options) for _ in hunters if learning]
        self.choosers: list[brain.Controller] = list(self.learners)
        if skill < 1 or not learning:
            self.choosers = [brain.FrozenController(policy, skill=skill, seed=seed + hunter) for hunter in hunters]
        self.followers = [npc for npc in self.learners if npc not in self.choosers]
        self._final: list[brain.Decision | None] = [None] * HUNTERS

    def __call__(self, chase: Chase) -> list[int]:
        states = senses(chase)
        chosen = [npc.tick(state) for npc, state in zip(self.choosers, states, strict=True)]
        for npc, state, tactic in zip(self.followers, states, chosen, strict=False):
            npc.tick(state, force=tactic)
        return [tactics.step(chase, hunter, tactic) for hunter, tactic in enumerate(chosen)]

    def decision(self, hunter: int) -> brain.Decision | None:
        """The hunter's decision in effect or, between chases, its last."""
        return self.choosers[hunter].decision() or self._final[hunter]

    def finish(self, chase: Chase) -> None:
        """A capture rewards every hunter. A chase that merely stops might still have led to one."""
        self._final = [npc.decision() for npc in self.choosers]
        for npc, state in zip(self.learners, senses(chase), strict=False):
            if chase.caught:
                npc.end(1.0)
            else:
                npc.interrupt(state)
