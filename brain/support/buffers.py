"""Growing arrays. Hot code holds them as memoryviews: C arrays when compiled, Python numbers when not."""

from typing import Any

import numpy as np

Buffer = Any  # typed by the .pxd of whoever holds it


def filled(size: int, dtype: type, fill: float = 0) -> Buffer:
    return (np.full(size, fill, dtype) if fill else np.zeros(size, dtype)).data


def grown(buffer: Buffer, size: int, fill: float = 0) -> Buffer:
    """`buffer` if it has `size` entries, or else a copy with room for them and half as many again."""
    if len(buffer) >= size:
        return buffer
    old = np.asarray(buffer)
    new = filled(max(size, len(old) * 3 // 2), old.dtype.type, fill)
    np.asarray(new)[: len(old)] = old
    return new


def extended(memory: bytearray, more: bytes) -> bytearray:
    """`memory + more`. In place where possible: the allocator then remaps large blocks and copies nothing."""
    try:
        memory += more
    except BufferError:  # someone holds a view, such as a save on another thread
        return memory + more
    return memory
