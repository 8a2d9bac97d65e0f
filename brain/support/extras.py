"""Saying which extra to install when one of its packages is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtraError(ImportError):
    """A feature needs a package that a core install does not bring."""


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra's packages."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(f'this needs {error.name}: pip install "npc-brain[{extra}]"') from None
