"""Limits, and the checks on numbers and names that every public call shares."""

import reprlib
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

MAX_STATES = 10_000_000
MAX_ACTIONS = 4096  # a table's columns, and a Range's steps
MAX_CHOICES = 65_536  # in one part; a network has an output for each
MAX_LEVELS = 1_000_000  # bins or categories in one feature
MAX_INPUTS = 65_536  # of a network, apart from its grids and lists
MAX_CELLS = 65_536  # of a Grid
MAX_THINGS = 4096  # in one Many, or on offer in one OneOf
MAX_DEPTH = 16
MAX_FILE_BYTES = 2**31
MAX_NUMBER = 1e100  # rewards and values: small enough that their sums and squares stay finite

Record = dict[str, Any]
"""What a file holds. Nothing in it is trusted until it has passed a check."""

_LARGEST = MAX_NUMBER  # as a C number
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxtuple = _brief.maxlist = 12


def show(value: object) -> str:
    """A value as an error message quotes it, cut short if it is long."""
    return _brief.repr(value)


def number(value: object, name: str) -> float:
    """`value` as a float. It may be infinite, but not NaN."""
    if isinstance(value, float):
        result = float(value)
        if result == result:
            return result
    elif (type(value) is int and -(2**29) < value < 2**29) or type(value) is bool:
        return float(value)
    return _other_number(value, name)


def _other_number(value: object, name: str) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, (np.floating, np.integer, np.bool_, Real)):
        raise TypeError(f"{name} must be a number, got {show(value)} ({type(value).__name__})")
    if value != value:
        raise ValueError(f"{name} must be a number, got NaN. Look for a 0/0 where it is computed.")
    if isinstance(value, int) and value.bit_length() > 1000:
        return float("inf") if value > 0 else float("-inf")
    return float(value)


def finite(value: object, name: str) -> float:
    result = number(value, name)
    if abs(result) > _LARGEST:
        raise ValueError(f"{name} must be finite (at most {MAX_NUMBER:g} in size), got {result}")
    return result


def all_finite(values: object, name: str) -> np.ndarray:
    """`values` as a new float array; the error names the first entry that is not finite."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be numbers, got {show(values)}")
    array = array.astype(np.float64, order="C")
    if array.size and not -MAX_NUMBER <= array.min() <= array.max() <= MAX_NUMBER:
        place = np.argwhere(~(np.abs(array) <= MAX_NUMBER))[0].tolist()
        finite(array[tuple(place)], f"{name}{place or ''}")
    return array


def fraction(value: object, name: str) -> float:
    result = number(value, name)
    if not 0 <= result <= 1:
        raise ValueError(f"{name} must lie in [0, 1], got {value}")
    return result


def positive(value: object, name: str) -> float:
    result = finite(value, name)
    if result <= 0:
        raise ValueError(f"{name} must be above 0, got {value}")
    return result


def whole(value: object, name: str, low: int = 0, high: int = 2**62) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, got {show(value)}")
    if not low <= int(value) <= high:
        bound = f"at least {low}" if int(value) < low else f"at most {high:,}"
        raise ValueError(f"{name} must be {bound}, got {show(value)}")
    return int(value)


def options(wrong: object, known: Iterable[object]) -> str:
    """The end of a message: the values that are allowed, and the one that was probably meant."""
    import difflib

    known = list(known)
    listed = ", ".join(map(show, known[:12])) + (f" and {len(known) - 12:,} more" if len(known) > 12 else "")
    by_text = {str(getattr(value, "name", value)).casefold(): value for value in known[:1000]}
    close = difflib.get_close_matches(show(wrong).strip("'").casefold(), by_text, n=1, cutoff=0.7)
    return f"{listed}." + (f" Did you mean {show(by_text[close[0]])}?" if close else "")
