"""How long a run may last, and its progress bar."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...support.checks import positive, whole
from ...support.extras import needs

_REDRAW = 0.25  # seconds


class Budget:
    def __init__(self, steps: int | None, seconds: float | None) -> None:
        if steps is None and seconds is None:
            raise ValueError("give a budget: steps=..., seconds=..., or both")
        self.steps = math.inf if steps is None else whole(steps, "steps")
        self.seconds = math.inf if seconds is None else positive(seconds, "seconds")
        self.timed, self.played, self._start = seconds is not None, 0, time.perf_counter()

    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def progress(self, ahead: int = 0) -> float:
        """From 0 to 1, once `ahead` more decisions have been played."""
        by_steps = (self.played + ahead) / self.steps if self.steps else 1.0
        return min(1.0, max(by_steps, self.elapsed() / self.seconds))


@contextmanager
def progress_bar(budget: Budget, scores: Sequence[float], noun: str, shown: bool) -> Iterator[Callable[[], None]]:
    """Yields a function that brings it up to date."""
    if not shown:
        yield lambda: None
        return
    with needs("train"):
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
    columns = BarColumn(12), TaskProgressColumn(), TextColumn("{task.description}")
    drawn = -_REDRAW

    def update(last: bool = False) -> None:
        nonlocal drawn
        elapsed, done, recent = budget.elapsed(), budget.progress(), scores[-100:]
        if last or elapsed - drawn >= _REDRAW:
            parts = [f"{budget.played / elapsed:,.0f} decisions a second"]
            parts += [f"recent {noun} {sum(recent) / len(recent):.4g}"] if recent else []
            parts += [f"{elapsed * (1 - done) / done:.0f} s left"] if done else []
            bar.update(task, completed=done, description=", ".join(parts), refresh=True)
            drawn = elapsed

    with Progress(*columns, console=Console(stderr=True), auto_refresh=False) as bar:
        task = bar.add_task("", total=1.0)
        yield update
        update(last=True)
