"""A network on a budget. One dial, how often each step is replayed, goes from the live pace down to twice.

With little experience to come, it samples the memory as in a live game. With plenty, it takes each round of new
steps as it comes, and their targets from the values that were seen in play, which costs no further forward pass.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..policy.coach import Coach, Prospect, Scout
from ..policy.options import Options
from ..support.checks import Record
from .experience import Step
from .learner import Pace
from .schooling import Schooling
from .settings import WARM_UP

PLENTY = 50_000  # decisions
PASSES, ROUND, BATCH, MIX = 2, 2048, 256, 0.8  # with plenty; MIX is lambda
RATE_SHARE, TAU, DECAY = 0.25, 0.2, 0.0
RANDOM_SPELL, LEAST_EPSILON = 0.1, 0.01
PATIENCE = 4.0
SAMPLES, FEWEST_REPLAYS = 6_400_000, 8  # with little, and a budget of steps
LEARNING_TIME = 3.0  # with little, and a budget of seconds: times the time spent playing
_SHORT_ROUND = 8


@dataclass(frozen=True)
class Report:
    first: int
    """The worker's number for the first step."""
    steps: list[Step]
    credits: list[tuple[int, float]]
    tries: list[int]
    noise: float


class NetworkCoach(Coach):
    wants_workers = True

    def __init__(self, schooling: Schooling) -> None:
        self.schooling, self.model, self.memory = schooling, schooling.model, schooling.memory
        self.blank, self.plenty, self.timed = not self.memory.added, False, False
        self.cursor = self.memory.added  # the first step that has not been learned from, or paid for
        self.per_step = self.owed = self.spare = 0.0  # gradient steps for each new step; those not yet taken; seconds
        self.rounds: dict[int, deque[tuple[int, int]]] = {}  # by worker: its first number in each report, and ours
        schooling.coached = True

    def plan(self, prospect: Prospect) -> None:
        schooling, settings = self.schooling, self.model.settings
        self.timed = prospect.timed
        self.plenty = prospect.decisions >= PLENTY and settings.train_every is None and self.model.actor is None
        self.per_step = schooling.clock.per_decision
        if self.plenty:
            self.round = max(ROUND, 8 * prospect.npcs)  # so that each NPC's returns reach some way
            schooling.patience = PATIENCE
            return
        if not prospect.timed and settings.train_every is None:
            self.per_step = min(
                self.per_step, max(SAMPLES / max(prospect.decisions, 1), FEWEST_REPLAYS) / schooling.batch
            )
        self.round = _SHORT_ROUND

    def epsilon(self, usual: float, progress: float) -> float:
        falling = max(usual * (1 - progress), min(usual, LEAST_EPSILON))
        return max(falling, 1 - progress / RANDOM_SPELL) if self.blank and self.plenty else falling

    def learn(self, progress: float, seconds: float) -> None:
        if len(self.memory) >= WARM_UP:
            self.schooling.measure_when_due()
            self.pass_over_new_steps(progress) if self.plenty else self.replay(progress, seconds)

    def replay(self, progress: float, seconds: float) -> None:
        schooling, settings = self.schooling, self.model.settings
        self.owed += (self.memory.added - self.cursor) * self.per_step
        self.cursor = self.memory.added
        rate = settings.learning_rate * schooling.slowing() * min(1.0, max(2 * (1 - progress), 0.02))
        pace = Pace(schooling.batch, rate, settings.tau)
        limited = self.timed and settings.train_every is None
        deadline = time.perf_counter() + self.spare + LEARNING_TIME * seconds
        while self.owed >= 1 and not (limited and time.perf_counter() > deadline):
            schooling.learner.replay(pace)
            self.owed -= 1
        self.owed, self.spare = self.owed % 1, min(deadline - time.perf_counter(), 0.1)

    def pass_over_new_steps(self, progress: float) -> None:
        memory, model, scale = self.memory, self.model, self.model.rewards
        first, end = max(self.cursor, memory.oldest), memory.paid_up()
        batch = model.settings.batch or BATCH
        if end - first < (batch if progress >= 1 else min(ROUND, memory.capacity // 2) * 0.9):
            return
        self.cursor, steps = end, memory.between(first, end)
        returns = memory.lambda_returns(first, end, MIX, model.core.gamma, scale.offset, scale.cap)
        rate = model.settings.learning_rate * RATE_SHARE * max(1 - progress, 0.01)
        pace = Pace(batch, rate, TAU, DECAY)
        for _ in range(PASSES):
            order = model.core.stream.rolls(len(steps)).argsort()
            for picks in np.array_split(order, max(1, round(len(steps) / batch))):
                picked = [steps[at] for at in picks.tolist()]
                self.schooling.learner.descend(picked, returns[picks] / scale.unit if scale.unit else None, pace)
        self.schooling.learner.steps += len(steps)  # its age, from which live learning takes its pace

    def close(self) -> None:
        self.schooling.coached = False
        self.schooling.chooses_gamma &= not self.plenty or self.memory.added < 20_000
        self.schooling.patience = 1.0
        self.memory.changed_at = 0  # values that were still on their way are no sign of a change in the game

    def briefing(self) -> Record:
        model = self.model
        return {
            "weights": {name: trained.average.flat.copy() for name, trained in model.trained.items() if name != "twin"},
            "scales": [
                block.scale.pack() | {"columns": bytes(block.scale.pack()["columns"])}
                for block in model.layout.every_block()
            ],
            "rewards": model.rewards.pack(),
            "gamma": model.core.gamma,
            "untried": set(model.heads.untried),
            "tries": list(model.tries),
            "noise": model.noise,
        }

    def absorb(self, worker: int, report: object, options: Sequence[Options]) -> None:
        assert isinstance(report, Report)
        model, memory, rounds = self.model, self.memory, self.rounds.setdefault(worker, deque())
        rounds.appendleft((report.first, memory.added))
        while len(rounds) > 1 and rounds[-2][1] < memory.oldest:
            rounds.pop()
        for step in report.steps:
            self.schooling.remember(step, -1)
        for number, amount in report.credits:
            ours = next((mine + number - first for first, mine in rounds if first <= number), 0)
            self.schooling.credit_number(ours, amount)
        model.tries = [own + more for own, more in zip(model.tries, report.tries, strict=True)]
        model.noise += (report.noise - model.noise) * (1 if not model.noise else 0.5)


class NetworkScout(Scout):
    def __init__(self, schooling: Schooling) -> None:
        self.schooling, self.model = schooling, schooling.model
        schooling.coached, schooling.credits = True, []
        schooling.memory.capacity = 2**62  # it is emptied at each report
        self.tries = list(self.model.tries)

    def brief(self, briefing: Record) -> None:  # type: ignore[override]
        model = self.model
        if "imitator" in briefing["weights"] and model.imitator is None:
            model.add_imitator(0)
        for name, weights in briefing["weights"].items():
            model.trained[name].average.flat[:] = weights
        for block, scale in zip(model.layout.every_block(), briefing["scales"], strict=True):
            block.scale.restore(scale)
        model.rewards.restore(briefing["rewards"])
        model.core.gamma, model.heads.untried, model.noise = briefing["gamma"], briefing["untried"], briefing["noise"]
        model.tries, self.tries = list(briefing["tries"]), briefing["tries"]

    def report(self) -> Report:
        schooling, memory = self.schooling, self.schooling.memory
        tries = [now - before for now, before in zip(self.model.tries, self.tries, strict=True)]
        report = Report(
            memory.oldest, memory.between(memory.oldest, memory.added), schooling.credits or [], tries, self.model.noise
        )
        memory.steps, memory.offset, memory.oldest, schooling.credits = [], memory.added, memory.added, []
        return report
