"""Actions and features from Gymnasium's spaces."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

from ..support.checks import options, show, whole
from .bins import Bins

_UNBOUNDED = 1e30  # some environments write "no bound" as the largest float32


def actions_of(space: Any) -> range:
    if isinstance(space, spaces.Discrete):
        return range(int(space.start), int(space.start + space.n))
    if isinstance(space, spaces.Box):
        raise ValueError(
            f"the action space {space} is continuous. Q-learning compares a value for every action, so it "
            "needs a finite list: pick a few actions with gymnasium.ActionWrapper, making the space Discrete."
        )
    raise ValueError(
        f"the action space must be Discrete, got {space}. Number its actions with gymnasium.ActionWrapper."
    )


def senses(space: Any, name: str = "") -> Iterator[tuple[str, range | tuple[float, float]]]:
    """Each single value in an observation, named as `features.leaves` names it: its categories or bounds."""
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            yield from senses(part, f"{name}.{key}" if name else str(key))
    elif isinstance(space, spaces.Tuple):
        for place, part in enumerate(space):
            yield from senses(part, f"{name or 'state'}[{place}]")
    elif isinstance(space, spaces.Discrete):
        yield name or "state", actions_of(space)
    else:
        kinds: list[Any]
        if isinstance(space, spaces.MultiDiscrete):
            kinds = [range(int(a), int(a + n)) for a, n in zip(space.start.flat, space.nvec.flat, strict=True)]
        elif isinstance(space, spaces.MultiBinary):
            kinds = [range(2)] * math.prod(space.shape)
        elif isinstance(space, spaces.Box):
            kinds = [(float(a), float(b)) for a, b in zip(space.low.flat, space.high.flat, strict=True)]
        else:
            raise ValueError(f"cannot read states from {space}; make the policy with features of your own")
        for place, kind in enumerate(kinds):
            yield (name or "state") + (f"[{place}]" if space.shape else ""), kind


def table_features(space: Any, bins: Any) -> dict[str, Any] | None:
    """None where observations will do as plain states."""
    kinds: dict[str, Any] = dict(senses(space))
    bounded = [name for name, kind in kinds.items() if isinstance(kind, tuple)]
    if not bounded and not _has_dict(space):
        return None
    if isinstance(bins, Mapping):
        if len(bins) == len(kinds) == len(bounded) and not _has_dict(space) and not set(bins) & set(kinds):
            kinds = dict(zip(bins, kinds.values(), strict=True))  # the user's own names, in order
            bounded = list(bins)
        for name in set(bins) - set(bounded):
            raise ValueError(f"bins names {show(name)}; the numbers observed are {options(name, bounded)}")
        bins = [bins.get(name, 8) for name in bounded]
    elif isinstance(bins, (Integral, Bins)):
        bins = [bins] * len(bounded)
    if len(bins) != len(bounded):
        raise ValueError(f"bins needs {len(bounded)} entries, one per number observed; got {len(bins)}")
    whole_numbers = isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.integer)
    return kinds | {name: _bins(kinds[name], wish, whole_numbers) for name, wish in zip(bounded, bins, strict=True)}


def _has_dict(space: Any) -> bool:
    return isinstance(space, spaces.Dict) or (isinstance(space, spaces.Tuple) and any(map(_has_dict, space)))


def _bins(bounds: tuple[float, float], wish: Any, whole_numbers: bool) -> Bins:
    low, high = bounds
    if isinstance(wish, Bins):
        return wish
    count = whole(wish, "a count in bins", 1, 10_000)
    if count == 1 or low == high:
        return Bins(0, 1, 1)
    if max(-low, high) < _UNBOUNDED:
        return Bins(low, high + 1, min(count, int(high - low) + 1)) if whole_numbers else Bins(low, high, count)
    # With no bound to go by, equal steps in arctan are fine near 0, or near the one bound, and coarse far out.
    centre = low if -low < _UNBOUNDED else high if high < _UNBOUNDED else 0.0
    angles = np.linspace(math.atan(low - centre), math.atan(high - centre), count + 1)[1:-1]
    return Bins.at(*(centre + np.tan(angles)).round(6))
