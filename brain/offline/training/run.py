"""One training run: it has shifts played, here or by workers, and the coaches learn between them."""

import logging
import multiprocessing
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from weakref import WeakKeyDictionary

from ...policy.coach import Coach
from ...support.checks import whole
from ...support.threads import one_thread
from ..reports.diagnosis import diagnose, earnings
from .budget import Budget, progress_bar
from .cast import Cast, learners_of, npcs_of, seats_of
from .dealing import SLICE, Dealer
from .results import History, extended_curve
from .runner import NEVER_TICKED, Play, seeds_from
from .shifts import Outcome, Shift, Shifts

Watch = Callable[[History], bool | None]

_STALLED = (
    "play has ticked a million times without a decision, so the budget of steps would never be spent. "
    "Check that dt is above 0, and that a crowd has someone active."
)


_NAMED: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()


class Run:
    def __init__(
        self, cast: Cast, play: Play, budget: Budget, seed: int | None, past: float, watch: Watch | None
    ) -> None:
        self.cast, self.play, self.budget, self.seed, self.past, self.watch = cast, play, budget, seed, past, watch
        self.learners = learners_of(cast)
        self.coaches: list[Coach] = []
        self.histories = [History() for _ in seats_of(cast)]
        self.stopped = False
        self.watched = 0.0  # seconds into the run
        self.show: Callable[[], None] = lambda: None

    def go(self, workers: int | None, scheduler: str | None, progress: bool, own_loop: bool) -> list[History]:
        """own_loop: whether the game is a `play` function, and not an environment."""
        with ExitStack() as stack:
            self.coaches = [stack.enter_context(policy.coached()) for policy in self.learners]
            stack.callback(self._extend_curves, [policy.decisions for policy in self.learners])
            here = self._stays_here(workers, scheduler, own_loop)
            if any(coach.wants_workers for coach in self.coaches):
                stack.enter_context(one_thread())
            noun = "score" if own_loop else "return"
            self.show = stack.enter_context(progress_bar(self.budget, self.histories[0].returns, noun, progress))
            if here:
                self._play_here()
            else:
                self._play_with_workers(workers, scheduler)
        if not self.budget.played and self.budget.steps and not self.stopped:
            raise ValueError(NEVER_TICKED)
        self._report(progress)
        return self.histories

    def _report(self, progress: bool) -> None:
        """A cause that an earlier run has named is not named again, or a loop of short runs would repeat it."""
        for policy in self.learners:
            named = _NAMED.setdefault(policy, set())
            for finding in diagnose(policy):
                if finding.cause not in named:
                    named.add(finding.cause)
                    logging.getLogger("brain").warning("%s", finding)
            if progress and (earned := earnings(policy)):
                print(earned, file=sys.stderr)

    def _stays_here(self, workers: int | None, scheduler: str | None, own_loop: bool) -> bool:
        recorded = any(npc._listener is not None for npc in npcs_of(self.cast))
        if workers is None and scheduler is None:
            helps = own_loop and any(coach.wants_workers for coach in self.coaches)
            return recorded or not helps or _usable_cores() == 1
        if workers is not None and whole(workers, "workers", 1, 4096) == 1 and scheduler is None:
            return True
        if recorded:
            raise ValueError("a Recorder cannot log what workers play; pass workers=1, and no scheduler")
        return False

    def _dealer(self, workers: int) -> Dealer:
        return Dealer(self.budget, self.coaches, [len(npcs) for npcs in self.learners.values()], workers)

    def _play_here(self) -> None:
        """A shift is played in slices, so that a slow game is watched as often as a quick one."""
        dealer = self._dealer(1)
        shift: Shift | None = None
        began = 0.0

        def exchange(outcome: Outcome) -> Shift | None:
            nonlocal shift, began
            if shift is not None:
                self._book(outcome)
                left = 0 if self.budget.timed else shift.decisions - outcome.decisions
                shift = replace(shift, decisions=left) if left > 0 else None
                if shift is None:
                    dealer.learn(time.perf_counter() - began)
                self._look_up()
            shift = shift or dealer.deal()
            began = time.perf_counter()
            return None if shift is None or self.stopped else replace(shift, seconds=SLICE)

        Shifts(self.play, self.cast, seeds_from(self.seed), self.past, exchange).play()

    def _play_with_workers(self, workers: int | None, scheduler: str | None) -> None:
        """Each worker has its next shift before the parent learns from the last, so nobody waits."""
        from .crew import crew_of

        with crew_of(self.play, self.cast, self.coaches, self.budget, self.seed, self.past, workers, scheduler) as crew:
            dealer = self._dealer(crew.size)
            dealt: dict[int, int] = {}  # decisions, by the worker that is playing them
            while not self.stopped:
                seconds: list[float] = []
                for worker in range(crew.size):
                    if worker in dealt:
                        while not crew.has_replied(worker):
                            self._look_up()
                            if self.stopped:
                                return
                        outcome, took = crew.collect(worker)
                        del dealt[worker]
                        self._book(outcome)
                        seconds.append(took)
                    if shift := dealer.deal(sum(dealt.values())):
                        crew.send(worker, shift)
                        dealt[worker] = shift.decisions
                if seconds:
                    dealer.learn(sum(seconds) / crew.size)
                    self._look_up()
                if not dealt:
                    return

    def _book(self, outcome: Outcome) -> None:
        if outcome.stalled and not self.budget.timed:
            raise ValueError(_STALLED)
        self.budget.played += outcome.decisions
        for episode in outcome.episodes:
            for history, score, length in zip(self.histories, episode.scores, episode.lengths, strict=True):
                if length or len(self.histories) == 1:
                    history.returns.append(score)
                    history.lengths.append(length)

    def _look_up(self) -> None:
        """Bring the bar and `watch` up to date, if it is time to."""
        elapsed = self.budget.elapsed()
        if elapsed - self.watched >= SLICE or self.budget.progress() >= 1:
            self.watched = elapsed
            self.show()
            self.stopped = self.stopped or bool(self.watch and self.watch(self.histories[0]))

    def _extend_curves(self, decisions_before: list[int]) -> None:
        """Each policy's, from its first seat."""
        seated = [seat.policy for seat in seats_of(self.cast)]
        for policy, before in zip(self.learners, decisions_before, strict=True):
            if policy in seated:  # the game may have given its NPC another
                policy.curve = extended_curve(policy.curve, before, self.histories[seated.index(policy)])


def _usable_cores() -> int:
    if multiprocessing.current_process().daemon or not find_spec("joblib"):  # a daemon may have no children
        return 1
    from joblib import cpu_count

    return int(cpu_count())
