"""Keeping NumPy's products on one thread during a training run, whose other cores are the workers'."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec


class Threads:
    limited = False
    """If not, large products are worked out in pieces, which is slower but leaves NumPy's settings alone."""


@contextmanager
def one_thread() -> Iterator[None]:
    if Threads.limited or not find_spec("threadpoolctl"):  # it comes with the train extra
        yield
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        Threads.limited = True
        try:
            yield
        finally:
            Threads.limited = False
