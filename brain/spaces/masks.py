"""An environment's action mask as zeros and ones, one per choice."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ..support.checks import show
from .states import Plain, leaves

Flags = list[np.ndarray | None]
"""For each single value of an action: a flag per choice, or None if it is not limited."""


def numbers_in(mask: Plain) -> np.ndarray:
    if isinstance(mask, np.ndarray) and mask.dtype != object:
        return mask.ravel()
    return np.array([value for _, value in leaves(mask) if value is not None])


def split(mask: Plain, sizes: Sequence[int]) -> Flags:
    """From the flags end to end. A continuous value has a size of 0."""
    if mask is None:
        return [None] * len(sizes)
    flags = numbers_in(mask)
    if flags.dtype.kind not in "biuf" or len(flags) != sum(sizes) or not ((flags == 0) | (flags == 1)).all():
        raise ValueError(f"an action mask needs {sum(sizes)} zeros and ones, one per choice; got {show(mask)}")
    flags = flags.astype(np.int8)
    return [flags[end - size : end] if size else None for size, end in zip(sizes, accumulate(sizes), strict=True)]
