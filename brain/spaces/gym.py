"""Actions and features from Gymnasium's spaces, and actions back into them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces

from ..support.checks import options, show, whole
from .actions import ActionsGiven
from .bins import Bins
from .ranges import Range

Env = Any
"""Anything with Gymnasium's `reset` and `step`, or PettingZoo's."""
Space = Any
Single = range | tuple[float, float]
"""One value in a space: its whole numbers, or its bounds."""

_UNBOUNDED = 1e30  # some environments write "no bound" as the largest float32
_USUAL_BINS = 8


def singles(space: Space, root: str, name: str = "") -> Iterator[tuple[str, Single]]:
    """Each single value in a space, named as `states.leaves` names it."""
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            yield from singles(part, root, f"{name}.{key}" if name else str(key))
    elif isinstance(space, spaces.Tuple):
        for place, part in enumerate(space):
            yield from singles(part, root, f"{name or root}[{place}]")
    else:
        for place, kind in enumerate(_kinds(space)):
            yield (name or root) + (f"[{place}]" if space.shape else ""), kind


def _kinds(space: Space) -> list[Single]:
    if isinstance(space, spaces.Discrete):
        return [range(int(space.start), int(space.start) + int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return [range(int(a), int(a) + int(n)) for a, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * math.prod(space.shape)
    if isinstance(space, spaces.Box):
        return [(float(a), float(b)) for a, b in zip(space.low.flat, space.high.flat, strict=True)]
    if type(space).__module__.startswith("gym."):
        raise ValueError("this environment has the old Gym API; port it to Gymnasium, or wrap it with shimmy")
    raise ValueError(f"cannot read {space}; make the policy with actions and features of your own")


def action_singles(space: Space) -> dict[str, Single]:
    """In an action, a Box of whole numbers is a list of choices."""
    if isinstance(space, (spaces.Dict, spaces.Tuple)):
        parts = space.values() if isinstance(space, spaces.Dict) else space
        kinds = [kind for part in parts for kind in action_singles(part).values()]
    else:
        kinds = _kinds(space)
        if isinstance(space, spaces.Box) and space.dtype is not None and space.dtype.kind != "f":
            kinds = [range(int(low), int(high) + 1) for low, high in kinds]
    return dict(zip(dict(singles(space, "action")), kinds, strict=True))


def actions_of(space: Space) -> ActionsGiven:
    parts: dict[str, range | Range] = {}
    for name, kind in action_singles(space).items():
        if isinstance(kind, tuple) and not (kind[0] > -_UNBOUNDED and kind[0] < kind[1] < _UNBOUNDED):
            raise ValueError(f"{name} of the action space needs two finite bounds, got {kind}; give the Box some")
        parts[name] = Range(*kind) if isinstance(kind, tuple) else kind
    return parts["action"] if isinstance(space, spaces.Discrete) else parts


def builder(space: Space) -> Callable[[Iterator[float]], object]:
    """A function from single values, in order, to what the space contains."""
    if isinstance(space, spaces.Dict):
        by_key = {key: builder(part) for key, part in space.items()}
        return lambda values: {key: build(values) for key, build in by_key.items()}
    if isinstance(space, spaces.Tuple):
        builders = [builder(part) for part in space]
        return lambda values: tuple([build(values) for build in builders])
    if isinstance(space, spaces.Discrete):
        return next
    return lambda values: np.fromiter(values, space.dtype, math.prod(space.shape)).reshape(space.shape)


def network_features(space: Space) -> dict[str, object]:
    return {name: float if isinstance(kind, tuple) else kind for name, kind in singles(space, "state")}


def table_features(space: Space, bins: Any) -> dict[str, object] | None:
    """None where observations will do as plain states."""
    kinds: dict[str, Any] = dict(singles(space, "state"))
    bounded = [name for name, kind in kinds.items() if isinstance(kind, tuple)]
    if not bounded and not _has_dict(space):
        return None
    if isinstance(bins, Mapping):
        if len(bins) == len(kinds) == len(bounded) and not _has_dict(space) and not set(bins) & set(kinds):
            kinds = dict(zip(bins, kinds.values(), strict=True))  # the user's own names, in order
            bounded = list(bins)
        if wrong := [name for name in bins if name not in bounded]:
            raise ValueError(f"bins names {show(wrong[0])}; the numbers observed are {options(wrong[0], bounded)}")
        bins = [bins.get(name, _USUAL_BINS) for name in bounded]
    elif isinstance(bins, (Integral, Bins)):
        bins = [bins] * len(bounded)
    if len(bins) != len(bounded):
        raise ValueError(f"bins needs {len(bounded)} entries, one per number observed; got {len(bins)}")
    whole_numbers = isinstance(space, spaces.Box) and np.issubdtype(space.dtype, np.integer)
    return kinds | {name: _bins(kinds[name], wish, whole_numbers) for name, wish in zip(bounded, bins, strict=True)}


def _has_dict(space: Space) -> bool:
    return isinstance(space, spaces.Dict) or (isinstance(space, spaces.Tuple) and any(map(_has_dict, space)))


def _bins(bounds: tuple[float, float], wish: object, whole_numbers: bool) -> Bins:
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
