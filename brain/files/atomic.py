"""Writing a file so that a crash, a full disk or another process never leaves it torn."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Windows refuses to replace a file that anyone has open, and to open one that is being replaced.
_PATIENCE = 5.0 if os.name == "nt" else 0.0  # seconds
_PAUSE = 0.005


def patiently[T](attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return attempt()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_PAUSE)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[str]:
    """Yield a path beside `path` to write to; once it is written and synced, it takes the place of `path`."""
    target = os.path.realpath(path) if os.path.islink(path) else os.path.abspath(path)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:100]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):
                os.chmod(draft, os.stat(target).st_mode & 0o777 | 0o600)
            yield draft
            os.fsync(file.fileno())
        patiently(lambda: os.replace(draft, target))
    except OSError as error:
        if error.errno is None:
            raise
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def write(path: str | os.PathLike[str], data: bytes) -> None:
    with replacing(path) as draft, open(draft, "wb") as file:
        file.write(data)
