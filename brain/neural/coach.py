"""A network on a budget, which sets how often each step is learned from: from the live pace down to twice.

With little experience to come, it replays the memory as in a live game. With plenty, it passes twice over each
round of new steps, with targets from the values seen in play, and replays only as far as that is cheap.
"""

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
# With plenty:
ROUND, PASSES, BATCH = 2048, 2, 128
LAMBDA, RATE_SHARE, TAU = 0.8, 0.75, 0.1
# A longer run has the time for smaller steps, and large ones would wear away what it learns.
LONG, LEAST_SHARE = 350_000, 1 / 3  # decisions, beyond which the rate is lower; down to this share
REPLAY_WORK, MOST_REPLAYS = 2e10, 8  # multiplications in a whole run; samples for each decision
PATIENCE = 4.0  # see `suited_gamma`
# A blank network's epsilon first falls from 1, so that it meets rewards that its first habits would hide.
RANDOM_SPELL = 0.1  # of the run
# With little:
LEARNING_TIME = 3.0  # in a timed run, times the time spent playing
_SHORT_ROUND = 8
# Always:
LEAST_EPSILON, LONGEST_WHIM = 0.01, 16


@dataclass(frozen=True)
class Report:
    first: int
    """The worker's number for the first step."""
    steps: list[Step]
    credits: list[tuple[int, float]]
    tries: list[int]
    noise: float


def _take_over(schooling: Schooling) -> None:
    """Choices on offer change with each decision, so there a whim could not last."""
    schooling.coached = True
    schooling.model.core.longest_whim = 1 if schooling.model.layout.described else LONGEST_WHIM


class NetworkCoach(Coach):
    wants_workers = True

    def __init__(self, schooling: Schooling) -> None:
        self.schooling, self.model, self.memory = schooling, schooling.model, schooling.memory
        self.blank, self.plenty, self.timed = not self.memory.added, False, False
        self.counted = self.passed = self.memory.added  # the steps that have earned replays, and had their passes
        self.per_step = self.owed = self.spare = 0.0  # gradient steps for each new step; those not yet taken; seconds
        self.rate_share = RATE_SHARE
        self.rounds: dict[int, deque[tuple[int, int]]] = {}  # by worker: its first number in each report, and ours
        _take_over(schooling)

    def plan(self, prospect: Prospect) -> None:
        schooling, settings = self.schooling, self.model.settings
        self.timed = prospect.timed
        self.plenty = prospect.decisions >= PLENTY and settings.train_every is None and self.model.actor is None
        self.per_step, self.round = schooling.clock.per_decision, _SHORT_ROUND
        if self.plenty:
            self.round = max(ROUND, 8 * prospect.npcs)  # so that each NPC's returns reach some way
            replays = REPLAY_WORK / prospect.decisions / self.model.critic.multiplications()
            self.per_step = min(replays, MOST_REPLAYS) / (settings.batch or BATCH)
            self.rate_share = RATE_SHARE * max(LEAST_SHARE, min(1.0, LONG / prospect.decisions))
            schooling.patience = PATIENCE

    def epsilon(self, usual: float, progress: float) -> float:
        falling = max(usual * (1 - progress), min(usual, LEAST_EPSILON))
        return max(falling, 1 - progress / RANDOM_SPELL) if self.blank and self.plenty else falling

    def learn(self, progress: float, seconds: float) -> None:
        if len(self.memory) < WARM_UP:
            return
        self.schooling.measure_when_due()
        if self.blank and self.plenty:
            self.schooling.look_ahead(progress)
        pace = self.pace(progress)
        if self.plenty:
            self.pass_over_new_steps(pace, progress >= 1)
        self.replay(pace, seconds)

    def pace(self, progress: float) -> Pace:
        """The rate falls to almost nothing, so that the run ends on its best and not on a lucky or unlucky step."""
        schooling, settings = self.schooling, self.model.settings
        if self.plenty:
            return Pace(
                settings.batch or BATCH, settings.learning_rate * self.rate_share * max(1 - progress, 0.01), TAU, 0.0
            )
        rate = settings.learning_rate * schooling.slowing() * min(1.0, max(2 * (1 - progress), 0.02))
        return Pace(schooling.batch, rate, settings.tau)

    def replay(self, pace: Pace, seconds: float) -> None:
        self.owed += (self.memory.added - self.counted) * self.per_step
        self.counted = self.memory.added
        limited = self.timed and not self.plenty and self.model.settings.train_every is None
        deadline = time.perf_counter() + self.spare + LEARNING_TIME * seconds
        while self.owed >= 1 and not (limited and time.perf_counter() > deadline):
            self.schooling.learner.replay(pace)
            self.owed -= 1
        self.owed, self.spare = self.owed % 1, min(deadline - time.perf_counter(), 0.1)

    def pass_over_new_steps(self, pace: Pace, last: bool) -> None:
        memory, model, scale = self.memory, self.model, self.model.rewards
        first, end = max(self.passed, memory.oldest), memory.paid_up()
        if end - first < (pace.batch if last else min(ROUND, memory.capacity // 2) * 0.9):
            return
        self.passed, steps = end, memory.between(first, end)
        returns = memory.lambda_returns(first, end, LAMBDA, model.core.gamma, scale.offset, scale.cap)
        for _ in range(PASSES):
            order = model.core.stream.rolls(len(steps)).argsort()
            for picks in np.array_split(order, max(1, round(len(steps) / pace.batch))):
                picked = [steps[at] for at in picks.tolist()]
                self.schooling.learner.descend(picked, returns[picks] / scale.unit if scale.unit else None, pace)
        self.schooling.learner.steps += len(steps)  # its age, from which live learning takes its pace

    def close(self) -> None:
        self.schooling.look_ahead(1.0)
        self.schooling.coached, self.model.core.longest_whim = False, 1
        self.schooling.chooses_gamma &= not self.plenty or self.memory.added < 20_000
        self.schooling.patience = 1.0
        if self.blank:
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
        _take_over(schooling)
        schooling.credits = []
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
