"""Q-learning beside SARSA in one world, with the numbers that the Lab shows."""

from dataclasses import dataclass

import numpy as np

import brain

from ..saves import Kind, Shape
from .rules import MOVES, Spot, Walk, World

KIND = Kind("lab", Shape(list(MOVES), None))
EPISODE_LIMIT = 1000


@dataclass(frozen=True)
class Settings:
    alpha: float = 0.3
    gamma: float = 0.99
    epsilon: float = 0.1
    traces: float = 0.0
    planning: int = 0


@dataclass(frozen=True)
class Update:
    """One update with its numbers."""

    spot: Spot
    move: str
    before: float
    reward: float
    future: float
    td_error: float
    after: float


def blank() -> brain.QTable:
    return brain.QTable(list(MOVES), gamma=Settings.gamma)


class Agent:
    def __init__(self, rule: str, policy: brain.QTable, world: World, settings: Settings) -> None:
        self.rule, self.policy, self.walk = rule, policy, Walk(world)
        self.returns: list[float] = []
        self.last: Update | None = None
        self._total, self._steps, self._reward = 0.0, 0, 0.0
        self._reached: Spot | None = None
        self.tune(settings)

    def tune(self, settings: Settings) -> None:
        self.policy.gamma, self._epsilon = settings.gamma, settings.epsilon
        self.npc = brain.OnlineController(
            self.policy,
            alpha=settings.alpha,
            epsilon=settings.epsilon,
            rule="sarsa" if self.rule == "sarsa" else "q",
            traces=settings.traces,
            planning=settings.planning,
        )
        self._move = self.npc.tick(self.walk.spot)

    def repaint(self, world: World, settings: Settings) -> None:
        if not self.walk.repaint(world):
            self.walk.reset()
            self.tune(settings)

    def step(self) -> None:
        spot, reward, ended, _, _ = self.walk.step(self._move)
        self._reached = None if ended else spot
        self._total += reward
        self._steps += 1
        if ended or self._steps == EPISODE_LIMIT:
            if ended:
                self.npc.end(reward)
            else:
                self.npc.interrupt(spot, reward)
            self.returns.append(self._total)
            self._total, self._steps = 0.0, 0
            spot = self.walk.reset()[0]
        self._reward, self._move = reward, self.npc.tick(spot, reward)

    def watched_step(self) -> None:
        """A step that keeps the numbers of its update."""
        spot, move = self.walk.spot, self._move
        column = self.policy.actions.index(move)
        old = {each: self.policy.values(each) for each in self.policy.states()}
        before = self.policy.values(spot)[column]
        self.step()
        decision = self.npc.decision()
        assert decision is not None and decision.td_error is not None
        ahead = old.get(self._reached)
        if ahead is None:  # a goal, or a spot that it had never met
            future = 0.0
        elif self.rule == "q":
            future = ahead.max()
        elif self._steps:
            future = ahead[self.policy.actions.index(self._move)]
        else:  # cut short, so there is no next move, and SARSA takes the mean under exploration
            future = (1 - self._epsilon) * ahead.max() + self._epsilon * ahead.mean()
        after = self.policy.values(spot)[column]
        self.last = Update(spot, move, before, self._reward, float(future), decision.td_error, after)


class Experiment:
    def __init__(self, world: World, policies: dict[str, brain.QTable], settings: Settings) -> None:
        self.world, self.settings = world, settings
        self.agents = [Agent(rule, policy, world, settings) for rule, policy in policies.items()]
        self._answer: dict[Spot, float] | None = None

    def repaint(self, world: World) -> None:
        self.world, self._answer = world, None
        for agent in self.agents:
            agent.repaint(world, self.settings)

    def tune(self, settings: Settings) -> None:
        if settings.gamma != self.settings.gamma:
            self._answer = None
        self.settings = settings
        for agent in self.agents:
            agent.tune(settings)

    def answer(self) -> dict[Spot, float]:
        """Each spot's value under best play, by value iteration."""
        if self._answer is None:
            solved = brain.solve(self.world.transitions(), gamma=self.settings.gamma)
            self._answer = {spot: float(solved.values(spot).max()) for spot in solved.states()}
        return self._answer

    def distance(self, agent: Agent) -> float:
        """The mean gap between the agent's values and the answer, over the spots that it has met."""
        gaps = [
            abs(agent.policy.values(spot).max() - value)
            for spot, value in self.answer().items()
            if spot in agent.policy
        ]
        return float(np.mean(gaps)) if gaps else 0.0
