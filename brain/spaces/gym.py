"""Walking Gymnasium's spaces: their single values, and actions and masks in their shape."""

import math
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

import numpy as np

from ..support.checks import show
from .actions import ActionsGiven
from .environments import Space
from .masks import Flags, numbers_in, split
from .ranges import Range
from .states import Plain

# Out of a type checker's sight, a game's too: mypy 2.5 never finishes reading Gymnasium beside NumPy 2.6.
spaces = import_module("gymnasium.spaces")

Single = range | tuple[float, float]
"""One value in a space: its choices, or in a Box its bounds, which are ints if it holds whole numbers."""

UNBOUNDED = 1e30  # some environments write "no bound" as the largest float32
_OFF_ON_EITHER = np.array([[1, 0], [0, 1], [1, 1]])  # what 0, 1 and 2 allow in a MultiBinary's mask


def simple_spaces(space: Space, root: str, name: str = "") -> Iterator[tuple[str, Space]]:
    """Each space that is not made of others, named as `states.leaves` names it."""
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            yield from simple_spaces(part, root, f"{name}.{key}" if name else str(key))
    elif isinstance(space, spaces.Tuple):
        for place, part in enumerate(space):
            yield from simple_spaces(part, root, f"{name or root}[{place}]")
    else:
        yield name or root, space


def singles(space: Space, root: str) -> dict[str, Single]:
    """Each single value in a space, by name."""
    return {
        f"{name}[{place}]" if simple.shape else name: kind
        for name, simple in simple_spaces(space, root)
        for place, kind in enumerate(_kinds(simple))
    }


def _kinds(space: Space) -> list[Single]:
    if isinstance(space, spaces.Discrete):
        return [range(int(space.start), int(space.start) + int(space.n))]
    if isinstance(space, spaces.MultiDiscrete):
        return [range(int(a), int(a) + int(n)) for a, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * math.prod(space.shape)
    if isinstance(space, spaces.Box):
        number = float if space.low.dtype.kind == "f" else int
        return [(number(a), number(b)) for a, b in zip(space.low.flat, space.high.flat, strict=True)]
    if type(space).__module__.startswith("gym."):
        raise ValueError("this environment has the old Gym API; port it to Gymnasium, or wrap it with shimmy")
    raise ValueError(f"cannot read {space}; make the policy with actions and features of your own")


def counted(kind: Single) -> Single:
    """With a Box's whole numbers as choices too."""
    if isinstance(kind, tuple) and isinstance(kind[0], int):
        return range(kind[0], int(kind[1]) + 1)
    return kind


def action_singles(space: Space) -> dict[str, Single]:
    return {name: counted(kind) for name, kind in singles(space, "action").items()}


def actions_of(space: Space) -> ActionsGiven:
    parts: dict[str, range | Range] = {}
    for name, kind in action_singles(space).items():
        if isinstance(kind, tuple) and not (kind[0] > -UNBOUNDED and kind[0] < kind[1] < UNBOUNDED):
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


def mask_reader(space: Space) -> Callable[[Plain], Flags]:
    """A mask is nested as the space's `sample` takes it or, at any level, is the choices' flags end to end."""
    sizes = [len(kind) if isinstance(kind, range) else 0 for kind in action_singles(space).values()]
    by_key = {key: mask_reader(part) for key, part in space.items()} if isinstance(space, spaces.Dict) else {}
    by_place = [mask_reader(part) for part in space] if isinstance(space, spaces.Tuple) else []

    def read(mask: Plain) -> Flags:
        if isinstance(mask, Mapping):
            if not by_key or not mask.keys() <= by_key.keys():
                raise ValueError(f"an action mask has the keys {show(list(mask))}, which do not fit {space}")
            return [flags for key, read_part in by_key.items() for flags in read_part(mask.get(key))]
        if isinstance(mask, (tuple, list)) and len(mask) == len(by_place) > 0 and not any(map(np.isscalar, mask)):
            return [flags for read_part, own in zip(by_place, mask, strict=True) for flags in read_part(own)]
        if isinstance(space, spaces.MultiBinary):
            codes = numbers_in(mask)
            if len(codes) == len(sizes) and np.isin(codes, (0, 1, 2)).all():
                mask = _OFF_ON_EITHER[codes.astype(int)]
        return split(mask, sizes)

    return read
