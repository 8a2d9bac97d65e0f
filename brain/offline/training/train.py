"""Training on a budget, in the game's own loop or in an environment."""

import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ...policy.base import Path
from ...spaces.environments import Env
from ...support.checks import positive
from .budget import Budget
from .cast import Cast, check_cast, learners_of
from .games import as_play, is_play
from .results import History
from .run import Run, Watch
from .runner import Play


def train(
    controller: Cast, env: Play | Env, *, steps: int | None = None, seconds: float | None = None,
    seed: int | None = None, progress: bool = False, watch: Watch | None = None, workers: int | None = None,
    scheduler: str | None = None,
) -> History:  # fmt: skip
    """Let a controller, a list of them or a `Crowd` learn until `steps` decisions or `seconds` run out.

    env: a function `play(npc, seed)` that plays one episode and returns its score, or a Gymnasium environment.
    seed: seeds the game; the policy has a seed of its own.
    watch: called up to 50 times a second with the history so far; return True to stop.
    workers: processes that play. By default one for each core where a network plays a `play`, and else just this one.
    scheduler: a Dask scheduler's address, to play on its workers.
    """
    budget = Budget(steps, seconds)
    check_cast(controller, must_learn=True)
    run = Run(controller, as_play(env, controller, seed), budget, seed, 0.0, watch)
    return run.go(workers, scheduler, progress, is_play(env))[0]


def pretrain(
    controller: Cast, env: Play | Env, path: Path, *, checkpoint: float = 30.0, steps: int | None = None,
    seconds: float | None = None, seed: int | None = None, progress: bool = False, watch: Watch | None = None,
    workers: int | None = None, scheduler: str | None = None,
) -> History:  # fmt: skip
    """`train`, saving to `path` every `checkpoint` seconds and however the run stops: an error, Ctrl-C or a signal."""
    check_cast(controller, must_learn=True)
    policy, *others = learners_of(controller)
    if others:
        raise ValueError("pretrain saves one policy, and these controllers learn on several; use train, and save each")
    decisions, due = policy.decisions, time.monotonic() + positive(checkpoint, "checkpoint")

    def save_when_due(history: History) -> bool | None:
        nonlocal due
        if time.monotonic() >= due:
            try:
                policy.save(path)
            except OSError as error:
                warnings.warn(f"a checkpoint failed, and training goes on: {error}", stacklevel=2)
            due = time.monotonic() + checkpoint
        return watch and watch(history)

    with _signals_exit():
        try:
            return train(
                controller, env, steps=steps, seconds=seconds, seed=seed, progress=progress, watch=save_when_due,
                workers=workers, scheduler=scheduler,
            )  # fmt: skip
        finally:
            if policy.decisions > decisions:  # a run that never started must not replace the file
                policy.save(path)


@contextmanager
def _signals_exit() -> Iterator[None]:
    """Signals that would kill the process outright raise SystemExit instead, so that `finally` blocks run."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    mine = threading.current_thread() is threading.main_thread()
    numbers = [number for number in numbers if mine and signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, _: object) -> None:
        for each in numbers:  # a closing terminal sends more than one
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
