"""The kind of policy that a log needs, with its actions and features."""

from __future__ import annotations

from ...control.recorder import FORMAT, recorded_features
from ...neural.actor_critic import ActorCritic
from ...neural.dqn import DQN
from ...policy.base import Policy
from ...spaces.actions import Action, ActionsGiven
from ...spaces.features import Kinds
from ...spaces.record import unpack_actions
from ...spaces.states import Plain, leaves, plain
from ...support.checks import Record
from ...table.qtable import QTable
from ..text.cells import NOTHING
from .reading import Vocabulary, order


def policy_for(settings: Record) -> Policy[Action]:
    if settings.get("format", 1) > FORMAT:
        raise ValueError("or it has a newer format; upgrade npc-brain")
    actions, features = unpack_actions(settings["actions"]), recorded_features(settings)
    gamma, interval = settings["gamma"], settings["interval"]
    if settings.get("kind") == ActorCritic.kind:
        return ActorCritic(actions, features or {}, gamma=gamma, interval=interval)
    try:
        return QTable(actions, features, gamma=gamma, interval=interval)
    except (TypeError, ValueError):  # a float, or too many combinations
        return DQN(actions, features or {}, gamma=gamma, interval=interval)


def actions_of(actions: Vocabulary) -> ActionsGiven:
    """Several columns, or a JSON object, are an action's parts."""
    values = actions.values
    if len(actions.columns) > 1:
        values = [dict(zip(actions.columns, value, strict=True)) for value in values]
    if not all(isinstance(value, dict) for value in values):
        return list(dict.fromkeys(actions.checked(plain)))
    return {name: _kind([value.get(name) for value in values], numbers=False) for name in values[0]}


def features_of(states: Vocabulary) -> Kinds:
    rows = [list(leaves(value)) for value in states.values]
    if len(set(map(len, rows))) > 1:
        raise ValueError("a network needs the same number of values in every state")
    names = states.columns if len(states.columns) == len(rows[0]) else [name for name, _ in rows[0]]
    return {name: _kind([row[place][1] for row in rows], numbers=True) for place, name in enumerate(names)}


def _kind(values: list[Plain], numbers: bool) -> object:
    types = set(map(type, values))
    if types == {bool}:
        return bool
    # A word for a missing value leaves the others numbers, and is then refused where it stands.
    types = {type(value) for value in values if not isinstance(value, str) or value.casefold() not in NOTHING}
    return float if numbers and types and types <= {int, float} else sorted(set(values), key=order)
