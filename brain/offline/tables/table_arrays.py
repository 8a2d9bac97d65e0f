"""Tables of values in NumPy's files. The last axis is the action, and the others are the state."""

from __future__ import annotations

import math
import tokenize
import zipfile
import zlib
from itertools import product
from pathlib import Path

import numpy as np

from ...support.checks import MAX_ACTIONS, MAX_FILE_BYTES, MAX_STATES, show, whole
from .foreign import Foreign

_ENOUGH_ROWS = 8  # to tell a column of counts from values that happen to be whole


class PickledError(ValueError):
    """Its argument is Python that opens the file whose name is `path`."""


def from_npy(path: Path, opening: str = "numpy.load(path, allow_pickle=True)") -> Foreign:
    with path.open("rb") as file:
        if b"'|O'" in file.read(256):
            raise PickledError(f"{opening}.item()")
    try:
        array = np.load(path, mmap_mode="r")  # mapped, so that a false shape allocates nothing
    except (SyntaxError, tokenize.TokenError):
        raise ValueError("its header is damaged") from None
    return from_array(array)


def from_npz(path: Path, scratch: Path) -> Foreign:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) != 1 or not members[0].filename.endswith(".npy"):
                raise ValueError(
                    f"it must hold one NumPy array, but has {show(archive.namelist())}; save the table alone"
                )
            whole(members[0].file_size, "its array's size in bytes", 0, MAX_FILE_BYTES)
            (scratch / "array").write_bytes(archive.read(members[0]))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"its archive is damaged: {error}") from None
    return from_npy(scratch / "array", "[*numpy.load(path, allow_pickle=True).values()][0]")


def from_array(array: np.ndarray) -> Foreign:
    if array.ndim < 2 or array.dtype.kind not in "iuf" or not array.size:
        raise ValueError(f"it needs numbers on an axis of states and one of actions; got {array.dtype} {array.shape}")
    *shape, width = array.shape
    whole(math.prod(shape), "the number of states", 1, MAX_STATES)
    whole(width, "the number of actions", 1, MAX_ACTIONS)
    states = list(product(*map(range, shape)) if len(shape) > 1 else range(shape[0]))
    values = np.array(array, float).reshape(-1, width)
    return Foreign(states, list(range(width)), values, whole_columns(values))


def whole_columns(values: np.ndarray) -> list[int]:
    """For numbers whose spelling does not tell."""
    varied = len(values) >= _ENOUGH_ROWS and len(np.unique(values[:, -1])) > 2
    return np.flatnonzero((values == np.floor(values)).all(axis=0)).tolist() if varied else []
