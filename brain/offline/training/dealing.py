"""How a budget is cut into shifts. Unless it is one of seconds, that never depends on the clock."""

import math
from collections.abc import Sequence

from ...control.presets import OFFLINE_EPSILON
from ...policy.coach import Coach, Prospect
from .budget import Budget
from .league import SELVES
from .shifts import Shift

SLICE = 0.02  # seconds, of a timed shift in this process
_WORKER_SLICE = 0.25
_TRIALS = 4  # shifts that a timed run first plays, to see how fast it goes
_ANY_ROUND = 20_000  # decisions, where no coach minds
_WORKER_FEWEST = 32
_START_UP = 5.0  # seconds past the budget that a game has for its first decision


class Dealer:
    def __init__(self, budget: Budget, coaches: Sequence[Coach], npcs: Sequence[int], workers: int) -> None:
        """npcs: how many learn with each coach."""
        self.budget, self.coaches, self.npcs, self.workers = budget, coaches, npcs, workers
        self.planned = False
        self.speeds: list[float] = []
        self.tried = 0  # decisions, in the trials so far
        if not budget.timed:
            self._plan(budget.steps)

    def deal(self, ahead: int = 0) -> Shift | None:
        """The next shift, if any is left. ahead: decisions that have been dealt, and not yet played."""
        budget = self.budget
        dealt, progress = budget.played + ahead, budget.progress(ahead)
        if dealt >= budget.steps or budget.elapsed() >= budget.seconds + (0 if dealt else _START_UP):
            return None
        decisions = self._round()
        if self.workers > 1:
            decisions = max(math.ceil(decisions / self.workers), _WORKER_FEWEST)
        seconds = math.inf
        if budget.timed:
            seconds = _WORKER_SLICE if self.workers > 1 and self.planned else SLICE
        epsilons = [coach.epsilon(float(OFFLINE_EPSILON), progress) for coach in self.coaches]
        return Shift(int(min(decisions, budget.steps - dealt)), seconds, progress, epsilons)

    def learn(self, seconds: float) -> None:
        """`seconds` were spent on play since the last time, by each worker."""
        progress = self.budget.progress()
        if not self.planned:
            self._try_out(seconds, progress)
        if self.planned:
            for coach in self.coaches:
                coach.learn(progress, seconds)

    def _round(self) -> int:
        """Even a short run has many, so that every worker gets some and past selves are taken between them."""
        usual = math.ceil(min(_ANY_ROUND, self.budget.steps / SELVES))
        return min([coach.round for coach in self.coaches if coach.round], default=usual)

    def _try_out(self, seconds: float, progress: float) -> None:
        """The first shifts may include the game's start-up, so the quickest of a few says how fast it goes."""
        budget = self.budget
        self.speeds.append((budget.played - self.tried) / max(seconds, 1e-9))
        self.tried = budget.played
        if len(self.speeds) >= _TRIALS or progress >= 1:
            self._plan(min(budget.steps, max(self.speeds) * budget.seconds))

    def _plan(self, decisions: float) -> None:
        self.planned = True
        for coach, npcs in zip(self.coaches, self.npcs, strict=True):
            coach.plan(Prospect(decisions, self.budget.timed, npcs))
