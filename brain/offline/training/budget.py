"""How long a run may last, and its progress bar."""

from __future__ import annotations

import time
from collections.abc import Generator, Sequence
from contextlib import ExitStack

from ...support.checks import positive, whole
from ...support.extras import needs

_SLICE = 0.02  # seconds between looks at the clock


def stretches(steps: int | None, seconds: float | None, progress: bool, returns: Sequence[float]) -> Generator[int]:
    """Deal out the budget as numbers of steps, so that the loop that plays them never reads the clock."""
    if steps is None and seconds is None:
        raise ValueError("give a budget: steps=..., seconds=..., or both")
    step_limit = float("inf") if steps is None else whole(steps, "steps")
    time_limit = float("inf") if seconds is None else positive(seconds, "seconds")
    return _deal(step_limit, time_limit, progress, returns)


def _deal(steps: float, seconds: float, progress: bool, returns: Sequence[float]) -> Generator[int]:
    with ExitStack() as stack:
        if progress:
            with needs("train"):
                from rich.console import Console
                from rich.progress import Progress
            bar = stack.enter_context(Progress(console=Console(stderr=True), auto_refresh=False))
            task = bar.add_task("training", total=1.0)
        start = now = time.perf_counter()
        done, length, drawn = 0, 1, 0.0
        while done < steps and now - start < seconds:
            length = int(min(length, steps - done))
            yield length
            done += length
            before, now = now, time.perf_counter()
            length = max(1, min(2 * length, int(length * _SLICE / max(now - before, 1e-9))))
            if progress:
                recent = returns[-100:]
                text = f"{done:,} steps" + (f", recent return {sum(recent) / len(recent):.4g}" if recent else "")
                bar.update(task, completed=min(1, max(done / steps, (now - start) / seconds)), description=text)
                if now - drawn > 0.25:
                    bar.refresh()
                    drawn = now
