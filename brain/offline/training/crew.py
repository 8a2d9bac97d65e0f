"""The parent's side of a run's workers."""

import pickle
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager

from ...policy.coach import Coach
from . import cluster, worker
from .budget import Budget
from .cast import Cast, learners_of
from .dealing import SLICE
from .runner import Play, seeds_from
from .sending import DIED, Parcel, checked, result_of
from .shifts import Outcome, Shift
from .workers import executors

_GRACE = 10.0  # seconds that a worker has to report, once the budget is spent
_SILENT = "play has neither ticked nor returned for a long time; workers=1 shows where it is"


class Crew:
    def __init__(self, pool: list[Executor], cast: Cast, coaches: Sequence[Coach], budget: Budget) -> None:
        self.pool, self.size, self.budget = pool, len(pool), budget
        self.coaches, self.learners = coaches, learners_of(cast)
        self.names = [uuid.uuid4().hex for _ in pool]
        self.playing: dict[int, Future[bytes]] = {}
        self.sent_at = 0.0  # seconds into the run, of the last shift

    def start(self, game: Parcel[tuple[Play, Cast]], seed: int, past: float) -> None:
        posts = [worker.Post(game, seed, past, number, self.size) for number in range(self.size)]
        starts = [self.pool[post.number].submit(worker.start, self.names[post.number], post) for post in posts]
        for started in starts:
            checked(result_of(started))

    def send(self, number: int, shift: Shift) -> None:
        briefings = [
            worker.Briefing(coach.briefing(), policy.core.ledger.pack(), policy.decisions)
            for policy, coach in zip(self.learners, self.coaches, strict=True)
        ]
        orders = pickle.dumps((shift, briefings), pickle.HIGHEST_PROTOCOL)
        try:
            self.playing[number] = self.pool[number].submit(worker.play_shift, self.names[number], orders)
        except BrokenExecutor as error:
            raise RuntimeError(DIED) from error
        self.sent_at = self.budget.elapsed()

    def has_replied(self, number: int) -> bool:
        """It waits for a moment."""
        if wait([self.playing[number]], SLICE).done:
            return True
        if self.budget.elapsed() > max(self.budget.seconds, self.sent_at) + _GRACE:
            raise RuntimeError(_SILENT)
        return False

    def collect(self, number: int) -> tuple[Outcome, float]:
        """Returns the seconds that it played too."""
        reply: worker.Reply = pickle.loads(result_of(self.playing.pop(number)))
        for (policy, npcs), coach, report in zip(self.learners.items(), self.coaches, reply.reports, strict=False):
            coach.absorb(number, report.own, [npc._options for npc in npcs])
            report.book(policy)
        checked(reply.failure)
        return reply.outcome, reply.seconds

    def stop(self) -> None:
        cluster.finish([each.submit(worker.stop, name) for each, name in zip(self.pool, self.names, strict=True)])


@contextmanager
def crew_of(
    play: Play, cast: Cast, coaches: Sequence[Coach], budget: Budget, seed: int | None, past: float,
    workers: int | None, scheduler: str | None,
) -> Iterator[Crew]:  # fmt: skip
    game, own_seed = Parcel((play, cast)), next(seeds_from(seed))
    with executors(workers, scheduler) as pool:
        crew = Crew(pool, cast, coaches, budget)
        try:
            crew.start(game, own_seed, past)
            yield crew
        finally:
            if scheduler is not None:  # a cluster's processes live on
                crew.stop()
