"""The kind of policy that a log needs, with its actions and features."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from ...control.recorder import FORMAT, recorded_features
from ...neural.actor_critic import ActorCritic
from ...neural.dqn import DQN
from ...policy.base import Policy
from ...spaces.actions import Action, ActionsGiven
from ...spaces.features import Kinds
from ...spaces.ranges import Range
from ...spaces.record import unpack_actions
from ...spaces.states import Plain, leaves, plain
from ...support.checks import MAX_ACTIONS, Record
from ...table.qtable import QTable
from ..text.cells import NOTHING
from .reading import Vocabulary, order

_MOST_FRACTIONS = 12  # distinct numbers that may still be choices, as -0.5, 0 and 0.5 are


def policy_for(settings: Record) -> Policy[Action]:
    if settings.get("format", 1) > FORMAT:
        raise ValueError("or it has a newer format; upgrade npc-brain")
    actions, features = unpack_actions(settings["actions"]), recorded_features(settings)
    gamma, interval, history = settings["gamma"], settings["interval"], settings.get("history", 0)
    if settings.get("kind") == ActorCritic.kind:
        return ActorCritic(actions, features or {}, gamma=gamma, interval=interval, history=history)
    if not history:
        with suppress(TypeError, ValueError):  # a float, a shape, or too many combinations
            return QTable(actions, features, gamma=gamma, interval=interval)
    return DQN(actions, features or {}, gamma=gamma, interval=interval, history=history)


def blank_for(like: Policy[Action] | None, states: Vocabulary, actions: Vocabulary, network: bool) -> Policy[Action]:
    """`like` itself, unless there is none, or it is a table and a network is wanted."""
    if isinstance(like, QTable) and network:
        return DQN(like.actions, like.features or _features_of(states), interval=like.interval)
    if like is not None:
        return like
    kinds = _actions_of(actions)
    if any(isinstance(kind, Range) for kind in (kinds.values() if isinstance(kinds, dict) else [kinds])):
        return ActorCritic(kinds, _features_of(states))
    return DQN(kinds, _features_of(states)) if network else QTable(kinds)


def _actions_of(actions: Vocabulary) -> ActionsGiven:
    """Several columns, a JSON object, or a list with a continuous number in it, are an action's parts."""
    values = actions.values
    if len(actions.columns) > 1:
        values = [dict(zip(actions.columns, value, strict=True)) for value in values]
    if all(isinstance(value, dict) for value in values):
        return {name: _part([value.get(name) for value in values]) for name in values[0]}
    values = list(dict.fromkeys(actions.checked(plain)))
    if all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values):
        parts = {f"action[{place}]": _part(column) for place, column in enumerate(zip(*values, strict=True))}
        return parts if any(isinstance(kind, Range) for kind in parts.values()) else values
    return _range(values) or _choices(values)


def _part(values: Sequence[Plain]) -> object:
    return bool if set(map(type, values)) == {bool} else _range(values) or _choices(values)


def _range(values: Sequence[Plain]) -> Range | None:
    """None unless these are numbers, and too many to be a list of choices."""
    if not _are_numbers(values):
        return None
    numbers = {value for value in values if not isinstance(value, str)}
    if any(number % 1 for number in numbers):
        continuous = len(numbers) > _MOST_FRACTIONS
    else:  # a joystick's axis has negative numbers, and the codes of a board game's moves have none
        continuous = len(numbers) > MAX_ACTIONS and min(numbers) < 0
    return Range(min(numbers), max(numbers)) if continuous else None


def _choices(values: Sequence[Plain]) -> list[Plain]:
    """Where actions are numbered from 0, one that was never played keeps its place."""
    choices = sorted(set(values), key=order)
    if set(map(type, choices)) == {int} and choices[0] == 0 and choices[-1] < min(2 * len(choices), MAX_ACTIONS):
        return list(range(choices[-1] + 1))
    return choices


def _features_of(states: Vocabulary) -> Kinds:
    rows = [list(leaves(value)) for value in states.values]
    if len(set(map(len, rows))) > 1:
        raise ValueError("a network needs the same number of values in every state")
    names = states.columns if len(states.columns) == len(rows[0]) else [name for name, _ in rows[0]]
    return {name: _feature([row[place][1] for row in rows]) for place, name in enumerate(names)}


def _feature(values: list[Plain]) -> object:
    if set(map(type, values)) == {bool}:
        return bool
    return float if _are_numbers(values) else sorted(set(values), key=order)


def _are_numbers(values: Iterable[Plain]) -> bool:
    """A word for a missing value leaves the others numbers, and is later refused where it stands."""
    types = {type(value) for value in values if not isinstance(value, str) or value.casefold() not in NOTHING}
    return bool(types) and types <= {int, float}
