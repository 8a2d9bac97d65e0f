"""Between an environment and a policy: observations to states, masks to `legal`, and actions back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import signature
from typing import Any

import numpy as np

from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.parts import Part
from ...spaces.states import Plain, leaves
from ...support.checks import show

Env = Any
"""Anything with Gymnasium's `reset` and `step`, or PettingZoo's."""
Info = Mapping[str, object]

_OLD_API = "this environment has the old Gym API; Gymnasium's reset(seed=) returns two values, and its step five"
_INT8 = np.dtype(np.int8)


def reset(env: Env, seed: int | None) -> tuple[Plain, Plain]:
    try:
        result = env.reset() if seed is None else env.reset(seed=seed)
    except TypeError:
        if not {"seed", "kwargs", "options"} & set(signature(env.reset).parameters):
            raise ValueError(_OLD_API) from None
        raise
    if not isinstance(result, (tuple, list)) or len(result) != 2 or not isinstance(result[1], Mapping):
        raise ValueError(_OLD_API)
    return result[0], result[1]


def step(env: Env, action: object) -> tuple[object, float, bool, bool, Info]:
    result = env.step(action)
    if len(result) != 5:
        raise ValueError(_OLD_API)
    observation, reward, terminated, truncated, info = result
    return observation, float(reward), terminated, truncated, info


class Adapter:
    """For one agent. With no Gymnasium action space to go by, actions pass as they are."""

    def __init__(self, policy: Policy[Action], env: Env, space: object) -> None:
        self._actions = actions = policy.core.actions
        self._whole = any(name.startswith(("observation", "action_mask")) for name in policy.features or ())
        self._masks: Callable[[], object] | None = getattr(env, "action_masks", None)
        with suppress(AttributeError):  # sb3-contrib's convention, perhaps under wrappers
            self._masks = env.get_wrapper_attr("action_masks")
        self._order = list(range(len(actions.parts)))  # the policy's part for each value in the space
        self._numbers: list[dict[Plain, int] | None] = [None] * len(actions.parts)  # by part
        self._build: Callable[..., object] | None = None
        if type(space).__module__.startswith(("gymnasium.", "gym.")):
            self._fit(space)
        self._as_is = actions.listed and self._numbers[0] is None

    def _fit(self, space: object) -> None:
        from ...spaces import gym

        singles, parts = gym.action_singles(space), self._actions.parts
        if len(singles) != len(parts):
            raise ValueError(f"the policy's actions have {len(parts)} parts, but {space} has {len(singles)}")
        if set(singles) == set(self._actions.names):
            self._order = [self._actions.names.index(name) for name in singles]
        for place, kind in zip(self._order, singles.values(), strict=True):
            self._numbers[place] = _numbering(parts[place], kind)
        build = gym.builder(space)
        self._build = None if build is next and not self._actions.named and self._numbers[0] is None else build

    def send(self, action: Action) -> object:
        if self._build is None:
            return action
        values, numbers = self._actions.split(action), self._numbers
        return self._build(
            iter([values[at] if (own := numbers[at]) is None else own[values[at]] for at in self._order])
        )

    def read(self, observation: Plain, info: Info) -> tuple[object, Plain]:
        """The state, and what is legal in it."""
        mask = info.get("action_mask")
        if type(observation) is not int and isinstance(observation, Mapping) and "action_mask" in observation:
            mask = observation["action_mask"]
            if "observation" in observation and not self._whole:
                observation = observation["observation"]
        elif mask is None and callable(self._masks):
            mask = self._masks()
        return observation, None if mask is None else self._legal(mask)

    def _legal(self, mask: Plain) -> Plain:
        """A mask of zeros comes with a last state, and limits nothing."""
        if self._as_is and type(mask) is np.ndarray and mask.dtype is _INT8 and mask.ndim == 1:
            return mask if 1 in mask.tobytes() else None
        actions, parts = self._actions, self._actions.parts
        discrete = [at for at in self._order if not actions.named or parts[at].span is None]
        if isinstance(mask, Mapping):
            mask = [mask[name] for name in sorted(mask, key=lambda name: self._order.index(self._place(name)))]
        flags = np.array([value for _, value in leaves(mask) if value is not None])
        sizes = [parts[at].count for at in discrete]
        if self._as_is and self._build is None and flags.dtype.kind not in "biuf":
            return mask  # the game's own names for what is legal
        if flags.dtype.kind not in "biuf" or len(flags) != sum(sizes) or not np.isin(flags, (0, 1)).all():
            raise ValueError(f"an action mask needs {sum(sizes)} zeros and ones, one per choice; got {show(mask)}")
        legal = {}
        for at, own in zip(discrete, np.split(flags.astype(np.int8), np.cumsum(sizes)[:-1]), strict=True):
            numbers = self._numbers[at]
            if numbers is not None:
                own = own[np.array(list(numbers.values())) - min(numbers.values())]
            legal[parts[at].name] = own if own.any() else None
        return legal if actions.named else legal[None]

    def _place(self, key: str) -> int:
        """The first part under a key of a Dict space."""
        names = map(str, self._actions.names)
        return next((at for at, name in enumerate(names) if name == key or name.startswith((f"{key}[", f"{key}."))), 0)


def _numbering(part: Part, kind: range | tuple[float, float]) -> dict[Plain, int] | None:
    """The environment's number for each choice, or None where the choices are its own numbers in its order."""
    if isinstance(kind, tuple):
        slack = 1e-6 * max(abs(kind[0]), abs(kind[1]))
        if not all(isinstance(x, (int, float)) and kind[0] - slack <= x <= kind[1] + slack for x in part.members):
            raise ValueError(
                f"the policy's {part.title} must lie from {kind[0]:g} to {kind[1]:g}, got {show(part.kind)}"
            )
        return None
    if part.smooth or part.count != len(kind):
        amount = "continuous" if part.smooth else part.count
        whose = "actions" if part.name is None else f"choices for {part.title}"
        raise ValueError(f"the policy has {amount} {whose}, but the environment has {len(kind)}")
    if not part.flag and part.members == tuple(kind):
        return None
    own_numbers = set(part.members) == set(kind)
    return {member: int(member) if own_numbers else number for member, number in zip(part.members, kind, strict=True)}
