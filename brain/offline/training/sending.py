"""Games on their way to another process, and results and errors on their way back."""

import io
import pickle
import threading
import traceback
from annotationlib import Format, get_annotations
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import NoReturn, cast

from ...policy.base import Policy
from ...support.extras import needs

with needs("train"):
    import cloudpickle


DIED = "a worker process died, as when the game crashes the interpreter or runs out of memory; workers=1 shows why"
_ONE_JOB = threading.Lock()  # a cluster's process has several threads, and a game may keep global state


class _SlimPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A worker needs no replay memory."""

    def reducer_override(self, value: object) -> object:
        if isinstance(value, Policy):
            return value.reduced(slim=True)
        try:
            return super().reducer_override(value)
        except NameError:  # cloudpickle evaluates annotations, which may name what only a type checker imports
            value.__annotations__ = get_annotations(value, format=Format.STRING)
            return super().reducer_override(value)


class Parcel[T]:
    """A game, packed once. Whoever opens it can tell a failure to arrive from one of the game's own."""

    def __init__(self, content: T) -> None:
        data = io.BytesIO()
        try:
            _SlimPickler(data).dump(content)
        except Exception as error:
            raise TypeError(
                f"the game cannot be sent to a worker process: {error}. Make such things inside play, or pass "
                "workers=1 to play in this process."
            ) from error
        self._data = data.getvalue()

    def open(self) -> T:
        try:
            return cast(T, pickle.loads(self._data))
        except Exception as error:
            raise TypeError(
                f"a worker process cannot load the game: {error}. Let it import the game's modules, or pass "
                "workers=1 to play in this process."
            ) from error


class WorkerError(Exception):
    """Its text is the traceback from a worker, which cannot be pickled."""


class Failure:
    """An error in a worker, to be raised again in the parent."""

    def __init__(self, error: BaseException) -> None:
        self._traceback, self._data = "".join(traceback.format_exception(error)), b""
        for form in error, _WithoutInit(error):
            with suppress(Exception):
                data = cloudpickle.dumps(form)
                if str(pickle.loads(data)) == str(error):
                    self._data = data
                    break

    def raise_again(self) -> NoReturn:
        error: BaseException = RuntimeError(f"play failed in a worker: {self._traceback.rstrip()}")
        with suppress(Exception):
            error = pickle.loads(self._data)
        raise error from WorkerError(f"\n{self._traceback.rstrip()}")


class _WithoutInit:
    """Pickle calls an error's class with its message, which fails where the class takes something else."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def __reduce__(self) -> tuple[object, ...]:
        return _bare_error, (type(self._error), self._error.args), vars(self._error)


def _bare_error(kind: type[BaseException], arguments: tuple[object, ...]) -> BaseException:
    error = kind.__new__(kind)
    error.args = arguments
    return error


def run_job[T](job: Parcel[Callable[..., T]], *arguments: object) -> T | Failure:
    """In a worker."""
    try:
        with _ONE_JOB:
            return job.open()(*arguments)
    except BaseException as error:
        return Failure(error)


def checked[T](result: T | Failure) -> T:
    if isinstance(result, Failure):
        result.raise_again()
    return result


def result_of[T](future: Future[T]) -> T:
    try:
        return future.result()
    except BrokenExecutor as error:
        raise RuntimeError(DIED) from error
