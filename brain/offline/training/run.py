"""One training run: it deals out the budget in shifts, here or to workers, and has the coaches learn between them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import pairwise

import numpy as np

from ...control.presets import OFFLINE_EPSILON
from ...policy.coach import Prospect
from ...support.checks import whole
from ...support.threads import one_thread
from .budget import Budget, progress_bar
from .cast import Cast, learners_of, seats_of
from .league import SELVES
from .results import History
from .runner import NEVER_TICKED, Play, seeds_from
from .shifts import Outcome, Shift, work

Watch = Callable[[History], bool | None]

_SLICE = 0.02  # seconds between calls of `watch`
_WORKER_SLICE, _WORKER_FEWEST = 0.25, 32  # a worker's longest shift in seconds, and its shortest in decisions
_TRIALS = 4  # shifts that a timed run first plays, to see how fast it goes
_ANY_ROUND = 20_000


class Run:
    def __init__(
        self, cast: Cast, play: Play, budget: Budget, seed: int | None, past: float, watch: Watch | None
    ) -> None:
        self.cast, self.play, self.budget, self.seed, self.past, self.watch = cast, play, budget, seed, past, watch
        self.learners = learners_of(cast)
        self.histories = [History() for _ in seats_of(cast)]
        self.planned = self.stopped = False
        self.watched, self.tried = 0.0, 0
        self.speeds: list[float] = []
        self.show: Callable[[], None] = lambda: None

    def go(self, workers: int | None, scheduler: str | None, progress: bool, own_loop: bool) -> list[History]:
        """own_loop: whether the game is a `play` function, and not an environment."""
        before = {policy: policy.decisions for policy in self.learners}
        with ExitStack() as stack:
            self.coaches = [stack.enter_context(policy.coached()) for policy in self.learners]
            stack.callback(self._extend_curves, before)
            heard = any(npc._listener is not None for npcs in self.learners.values() for npc in npcs)
            welcome = own_loop and not heard and any(coach.wants_workers for coach in self.coaches)
            if workers is not None:
                whole(workers, "workers", 1, 4096)
            elif scheduler is None and not (welcome and find_spec("joblib")):
                workers = 1
            if any(coach.wants_workers for coach in self.coaches):
                stack.enter_context(one_thread())
            noun = "score" if own_loop else "return"
            self.show = stack.enter_context(progress_bar(self.budget, self.histories[0].returns, noun, progress))
            if workers == 1 and scheduler is None:
                self._here()
            else:
                self._with_workers(workers, scheduler)
        if not self.budget.played and self.budget.steps and not self.stopped:
            raise ValueError(NEVER_TICKED)
        return self.histories

    def _here(self) -> None:
        began = math.inf

        def exchange(outcome: Outcome) -> Shift | None:
            nonlocal began
            if began < math.inf:
                self._book(outcome)
                self._learn(time.perf_counter() - began, 1)
            shift = self._shift(0, 1, _SLICE)
            began = time.perf_counter()
            return shift

        work(self.play, self.cast, seeds_from(self.seed), self.past, exchange)

    def _with_workers(self, workers: int | None, scheduler: str | None) -> None:
        """Each worker has its next shift before the parent learns from the last, so nobody waits."""
        from .workers import crew_of

        with crew_of(self.play, self.cast, self.coaches, self.seed, self.past, workers, scheduler) as crew:
            dealt: dict[int, int] = {}  # decisions, by the worker that is playing them
            while True:
                seconds, any_heard = 0.0, bool(dealt)
                for worker in range(crew.size):
                    if worker in dealt:
                        outcome, took = crew.collect(worker, self.budget)
                        del dealt[worker]
                        self._book(outcome)
                        seconds += took
                    shift = self._shift(sum(dealt.values()), crew.size, _WORKER_SLICE)
                    if shift is not None:
                        crew.send(worker, shift)
                        dealt[worker] = shift.decisions
                if any_heard:
                    self._learn(seconds, crew.size)
                if not dealt:
                    return

    def _shift(self, ahead: int, workers: int, longest: float) -> Shift | None:
        budget = self.budget
        progress = budget.progress(ahead)
        if self.stopped or budget.played + ahead >= budget.steps or (progress >= 1 and budget.played + ahead):
            return None
        if progress >= 1 and budget.elapsed() > budget.seconds + 5:
            return None
        if not self.planned and not budget.timed:
            self._plan(budget.steps)
        rounds = [coach.round for coach in self.coaches if coach.round]
        decisions = min(rounds, default=_ANY_ROUND)
        if workers > 1:
            decisions = max(-(-decisions // workers), _WORKER_FEWEST)
        if budget.steps < math.inf:
            decisions = int(min(decisions, budget.steps - budget.played - ahead))
            if self.past and not rounds:  # so that past selves are taken at the same steps, however fast it goes
                stride = max(int(budget.steps) // SELVES, 1)
                decisions = min(decisions, stride - (budget.played + ahead) % stride)
        seconds = longest if budget.timed or not (rounds or workers > 1) else math.inf
        epsilons = [coach.epsilon(float(OFFLINE_EPSILON), progress) for coach in self.coaches]
        return Shift(decisions, seconds if self.planned else _SLICE, progress, epsilons)

    def _plan(self, decisions: float) -> None:
        self.planned = True
        for coach, npcs in zip(self.coaches, self.learners.values(), strict=True):
            coach.plan(Prospect(decisions, self.budget.timed, len(npcs)))

    def _book(self, outcome: Outcome) -> None:
        self.budget.played += outcome.decisions
        for episode in outcome.episodes:
            for history, score, length in zip(self.histories, episode.scores, episode.lengths, strict=True):
                if length or len(self.histories) == 1:
                    history.returns.append(score)
                    history.lengths.append(length)

    def _learn(self, seconds: float, workers: int) -> None:
        """`seconds` were spent on play since the last time, by all the workers together."""
        budget = self.budget
        progress = budget.progress()
        if not self.planned:
            self._try_out(seconds / workers, progress)
        if self.planned:
            for coach in self.coaches:
                coach.learn(progress, seconds / workers)
        if budget.elapsed() - self.watched >= _SLICE or progress >= 1:
            self.watched = budget.elapsed()
            self.show()
            self.stopped = self.stopped or bool(self.watch and self.watch(self.histories[0]))

    def _try_out(self, seconds: float, progress: float) -> None:
        """The first shifts may include the game's start-up, so the quickest of a few says how fast it goes."""
        budget = self.budget
        self.speeds.append((budget.played - self.tried) / max(seconds, 1e-9))
        self.tried = budget.played
        if len(self.speeds) >= _TRIALS or progress >= 1:
            self._plan(min(budget.steps, max(self.speeds) * budget.seconds))

    def _extend_curves(self, before: dict[object, int]) -> None:
        """Each policy's with up to 100 points for this run, from its first seat, and thinned to stay small."""
        for seat, history in zip(seats_of(self.cast), self.histories, strict=True):
            policy, count = seat.policy, len(history.lengths)
            if policy in before and count:
                first = before.pop(policy)
                ends = (first + np.cumsum(history.lengths)).tolist()
                edges = np.linspace(0, count, min(count, 100) + 1).astype(int).tolist()
                curve = policy.curve + tuple(
                    (ends[b - 1], sum(history.returns[a:b]) / (b - a)) for a, b in pairwise(edges)
                )
                policy.curve = curve[:: 1 + len(curve) // 1000]
