"""From an environment's observations to a policy's states."""

import re
from collections.abc import Callable, Mapping

from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.environments import Space, is_standard
from ...spaces.states import Plain, leaves
from ...table.qtable import QTable

_INNER_KEYS = "observation", "obs"  # PettingZoo's, and Tianshou's


def unwrapper(policy: Policy[Action]) -> Callable[[Mapping[str, Plain]], Plain]:
    """For a dict that holds a mask: the observation inside it, unless the policy's features name the dict's keys."""
    names = list(policy.features or ())
    keys = {re.split(r"[.\[]", name)[0] for name in names}
    in_order = names == [f"observation[{place}]" for place in range(len(names))]

    def unwrap(whole: Mapping[str, Plain]) -> Plain:
        inner = next((whole[key] for key in _INNER_KEYS if key in whole), whole)
        if in_order and getattr(inner, "size", None) == len(names):
            return inner  # an array is far quicker to read than its cells by name
        return inner if keys.isdisjoint(whole) else whole

    return unwrap


def renumberer(policy: Policy[Action], space: Space) -> Callable[[Plain], Plain] | None:
    """An array's rows count from 0. Where a table has just a row for each of the space's numbers, and those start
    elsewhere, its rows stand for them in order. None if observations are states as they come."""
    if not isinstance(policy, QTable) or policy.features is not None or not is_standard(space):
        return None
    from ...spaces import gym

    if not all(is_standard(simple) for _, simple in gym.simple_spaces(space, "state")):
        return None
    axes = [gym.counted(kind) for kind in gym.singles(space, "state").values()]
    if not any(isinstance(axis, range) and axis.start for axis in axes):
        return None
    states = policy.states()
    rows = [state if type(state) is tuple else (state,) for state in states]
    if {len(row) for row in rows} != {len(axes)}:
        return None
    starts = [_start(axis, set(column)) for axis, column in zip(axes, zip(*rows, strict=True), strict=True)]
    if not any(starts):
        return None

    def renumber(observation: Plain) -> Plain:
        values: list[Plain] = [value for _, value in leaves(observation)]
        row = tuple([int(value) - start if start else value for value, start in zip(values, starts, strict=True)])
        return row if type(states[0]) is tuple else row[0]

    return renumber


def _start(axis: range | tuple[float, float], numbers: set[Plain]) -> int:
    """Where the axis starts, if the table numbers it from 0."""
    if isinstance(axis, range) and axis.stop - axis.start == len(numbers) and numbers == set(range(len(numbers))):
        return axis.start
    return 0
