"""Growing arrays. Hot code holds them as memoryviews: C arrays when compiled, Python numbers when not."""

from __future__ import annotations

from typing import Any

import numpy as np


def filled(size: int, dtype: type, fill: float = 0) -> Any:
    return (np.full(size, fill, dtype) if fill else np.zeros(size, dtype)).data


def grown(buffer: Any, size: int, fill: float = 0) -> Any:
    """`buffer` if it has `size` entries, or else a copy with room for them and half as many again."""
    if len(buffer) >= size:
        return buffer
    old = np.asarray(buffer)
    new = filled(max(size, len(old) * 3 // 2), old.dtype.type, fill)
    np.asarray(new)[: len(old)] = old
    return new
