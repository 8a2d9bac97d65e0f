"""A policy's features from a Gymnasium observation space."""

import math
import warnings
from collections.abc import Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np

from ..support.checks import MAX_LEVELS, options, show, whole
from .bins import Bins
from .environments import Space
from .gym import UNBOUNDED, simple_spaces, singles, spaces
from .shapes import Grid, Many

_USUAL_BINS = 8


def network_features(space: Space) -> dict[str, object]:
    features: dict[str, object] = {}
    for root, part in _read_spaces(space).items():
        if isinstance(part, spaces.Sequence):
            features[root] = Many(_flat_features(part.feature_space, "state"))
        elif isinstance(part, (spaces.Box, spaces.MultiBinary)) and len(part.shape or ()) in (2, 3):
            features[root] = Grid(part.shape, bool if _holds_flags(part) else float)
        else:
            features |= _flat_features(part, root)
    return features


def _flat_features(space: Space, root: str) -> dict[str, object]:
    return {name: float if isinstance(kind, tuple) else kind for name, kind in singles(space, root).items()}


def _holds_flags(space: Space) -> bool:
    if isinstance(space, spaces.MultiBinary):
        return True
    return bool(space.dtype.kind in "biu" and space.low.min() >= 0 and space.high.max() <= 1)


def table_features(space: Space, bins: Any) -> dict[str, object] | None:
    """None where observations will do as plain states."""
    kinds: dict[str, Any] = {
        name: kind for root, part in _read_spaces(space).items() for name, kind in singles(part, root).items()
    }
    bounded = [name for name, kind in kinds.items() if isinstance(kind, tuple)]
    by_name = _has_dict(space)
    if not bounded and not by_name:
        return None
    one_each = isinstance(bins, Mapping) and len(bins) == len(kinds) == len(bounded)
    if one_each and not by_name and not set(bins) & set(kinds):
        kinds = dict(zip(bins, kinds.values(), strict=True))  # the user's own names, in order
        bounded = list(bins)
    wishes = _wishes(bins, bounded)
    exact = [name for name in bounded if wishes[name] is None and isinstance(kinds[name][0], int)]
    sizes = {name: kinds[name][1] - kinds[name][0] + 1 for name in exact}
    if sum(sizes.values()) > MAX_LEVELS:
        if exact == bounded and not by_name and not bins:
            return None
        name = max(exact, key=sizes.__getitem__)
        raise ValueError(
            f"{name!r} is a whole number from {kinds[name][0]:,} to {kinds[name][1]:,}, and a table lists at most "
            f"{MAX_LEVELS:,} such numbers in all. Give the Box its true bounds, give bins, or use a DQN."
        )
    cut = lru_cache(typed=True)(_cut)  # an image's cells are all alike
    for name in bounded:
        wish = _USUAL_BINS if wishes[name] is None else wishes[name]
        if not isinstance(wish, Bins):
            wish = cut(*kinds[name], sizes.get(name) or whole(wish, "a count in bins", 1, 10_000))
        kinds[name] = wish
    return kinds


def _read_spaces(space: Space) -> dict[str, Space]:
    """The simple spaces that a policy reads: no text, and no action mask, which it gets as `legal`."""
    if not isinstance(space, spaces.Dict):
        return dict(simple_spaces(space, "state"))
    if "observation" in space.spaces:
        space = spaces.Dict([(key, part) for key, part in space.items() if key != "action_mask"])
    parts = dict(simple_spaces(space, "state"))
    texts = [name for name, part in parts.items() if part.dtype is not None and part.dtype.kind in "US"]
    if 0 < len(texts) < len(parts):
        warnings.warn(f"a policy cannot read text, so it will not see {show(texts)[1:-1]}", stacklevel=4)
        parts = {name: part for name, part in parts.items() if name not in texts}
    return parts


def _has_dict(space: Space) -> bool:
    return isinstance(space, spaces.Dict) or (isinstance(space, spaces.Tuple) and any(map(_has_dict, space)))


def _wishes(bins: Any, names: list[str]) -> dict[str, object]:
    """What `bins` asks for each number: a count, `Bins` or None."""
    if isinstance(bins, Mapping):
        if wrong := [name for name in bins if name not in names]:
            raise ValueError(f"bins names {show(wrong[0])}; the numbers observed are {options(wrong[0], names)}")
        return {name: bins.get(name) for name in names}
    if bins is None or isinstance(bins, (Integral, Bins)):
        return dict.fromkeys(names, bins)
    if len(bins) != len(names):
        raise ValueError(f"bins needs {len(names)} entries, one per number observed; got {len(bins)}")
    return dict(zip(names, bins, strict=True))


def _cut(low: float, high: float, count: int) -> Bins:
    if count == 1 or low == high:
        return Bins(0, 1, 1)
    if isinstance(low, int):
        return Bins(low, high + 1, min(count, int(high - low) + 1))
    if max(-low, high) < UNBOUNDED:
        return Bins(low, high, count)
    # With no bound to go by, equal steps in arctan are fine near 0, or near the one bound, and coarse far out.
    centre = low if -low < UNBOUNDED else high if high < UNBOUNDED else 0.0
    angles = np.linspace(math.atan(low - centre), math.atan(high - centre), count + 1)[1:-1]
    return Bins.at(*(centre + np.tan(angles)).round(6))
