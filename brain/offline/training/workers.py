"""The parent's side of the workers: joblib's processes on this machine, or a Dask cluster's."""

from __future__ import annotations

import io
import pickle
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager
from typing import Any

from ...policy.base import Policy
from ...policy.coach import Coach
from ...support.extras import needs
from . import cluster, worker
from .budget import Budget
from .cast import Cast, learners_of
from .runner import Play, seeds_from
from .shifts import Outcome, Shift

with needs("train"):
    import cloudpickle
    import joblib
    from joblib.externals.loky import ProcessPoolExecutor

_GRACE = 10.0  # seconds past the budget that a worker has to report
_DIED = "a worker process died, as when the game crashes the interpreter or runs out of memory; workers=1 shows why"


class _SlimPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A worker needs no replay memory."""

    def reducer_override(self, value: object) -> Any:
        return value.reduced(slim=True) if isinstance(value, Policy) else super().reducer_override(value)


def sendable(game: object) -> bytes:
    data = io.BytesIO()
    try:
        _SlimPickler(data).dump(game)
    except Exception as error:
        raise TypeError(
            f"the game cannot be sent to a worker process: {error}. Make such things inside play, or pass workers=1 "
            "to play in this process."
        ) from error
    return data.getvalue()


@contextmanager
def executors(workers: int | None, scheduler: str | None) -> Iterator[list[Executor]]:
    """One for each process, so that a worker keeps its game from one call to the next. None outlives the block."""
    if scheduler is not None:
        with cluster.executors(scheduler, workers) as found:
            yield found
        return
    with ExitStack() as stack:
        local, threads = [], dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        for _ in range(workers or joblib.cpu_count()):
            local.append(ProcessPoolExecutor(1, initializer=worker.serve, env=threads))
            stack.callback(local[-1].shutdown, kill_workers=True)
        yield local


def result_of(future: Future[bytes], timeout: float | None = None) -> Any:
    try:
        result = pickle.loads(future.result(timeout))
    except BrokenExecutor as error:
        raise RuntimeError(_DIED) from error
    if isinstance(result, BaseException):
        raise result
    return result


class Crew:
    def __init__(self, pool: list[Executor], cast: Cast, coaches: Sequence[Coach]) -> None:
        self.pool, self.size, self.coaches, self.learners = pool, len(pool), coaches, learners_of(cast)
        self.names = [uuid.uuid4().hex for _ in pool]
        self.playing: dict[int, Future[bytes]] = {}

    def send(self, number: int, shift: Shift) -> None:
        pairs = zip(self.learners, self.coaches, strict=True)
        briefings = [
            worker.Briefing(coach.briefing(), policy.core.ledger.pack(), policy.decisions) for policy, coach in pairs
        ]
        orders = pickle.dumps((shift, briefings), pickle.HIGHEST_PROTOCOL)
        try:
            self.playing[number] = self.pool[number].submit(worker.play_shift, self.names[number], orders)
        except BrokenExecutor as error:
            raise RuntimeError(_DIED) from error

    def collect(self, number: int, budget: Budget) -> tuple[Outcome, float]:
        """Returns the seconds that it played too."""
        patience = max(budget.seconds - budget.elapsed(), 0) + _GRACE if budget.timed else None
        try:
            outcome, seconds, reports = result_of(self.playing.pop(number), patience)
        except TimeoutError as error:
            if getattr(error, "__notes__", None):  # the game's own
                raise
            raise RuntimeError(
                "play has neither ticked nor returned for a long time; workers=1 shows where it is"
            ) from None
        for (policy, npcs), coach, report in zip(self.learners.items(), self.coaches, reports, strict=True):
            coach.absorb(number, report.own, [npc._options for npc in npcs])
            policy.core.decisions += report.decisions
            for booking in report.stretches:
                policy.core.ledger.book(*booking)
        return outcome, seconds


@contextmanager
def crew_of(
    play: Play, cast: Cast, coaches: Sequence[Coach], seed: int | None, past: float, workers: int | None,
    scheduler: str | None,
) -> Iterator[Crew]:  # fmt: skip
    game, own_seed = sendable((play, cast)), next(seeds_from(seed))
    with executors(workers, scheduler) as pool:
        crew = Crew(pool, cast, coaches)
        named = list(zip(pool, crew.names, strict=True))
        try:
            for started in [
                each.submit(worker.start, name, game, own_seed, past, at, len(pool))
                for at, (each, name) in enumerate(named)
            ]:
                started.result()
            yield crew
        finally:
            if scheduler is not None:  # a cluster's processes live on
                cluster.finish([each.submit(worker.stop, name) for each, name in named])
