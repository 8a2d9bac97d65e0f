"""Worker processes: joblib's on this machine, or a Dask cluster's. None of ours outlives its block."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager

from ...support.extras import needs
from . import cluster
from .sending import Parcel, checked, result_of, run_job

with needs("train"):
    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor


@contextmanager
def executors(workers: int | None, scheduler: str | None) -> Iterator[list[Executor]]:
    """One for each process, so that a worker keeps its game from one call to the next."""
    with ExitStack() as stack:
        if scheduler is None:
            yield [stack.enter_context(_pool(1)) for _ in range(workers or cpu_count())]
        else:
            yield stack.enter_context(cluster.executors(scheduler, workers))


def run_all[T](
    job: Callable[..., T], arguments: Sequence[Sequence[object]], workers: int | None, scheduler: str | None
) -> list[T]:
    """Call the job with each set of arguments, on whichever worker is free."""
    parcel = Parcel(job)
    calls = [(parcel, *own) for own in arguments]
    if scheduler is not None:
        return [checked(result) for result in cluster.run(run_job, calls, scheduler)]
    with _pool(min(workers or cpu_count(), len(calls))) as pool:
        futures = [pool.submit(run_job, parcel, *own) for own in arguments]
        return [checked(result_of(future)) for future in futures]


@contextmanager
def _pool(size: int) -> Iterator[Executor]:
    variables = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    variables["PYTHONUNBUFFERED"] = "1"  # or what the game prints is lost when its worker is killed
    variables["PYTHONHASHSEED"] = os.environ.get("PYTHONHASHSEED", "0")  # a game may loop over a set of names
    pool = ProcessPoolExecutor(size, initializer=_serve, env=variables)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _serve() -> None:
    """Set up a process that only works for its parent, which sees to Ctrl-C. It leaves when the parent is gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
