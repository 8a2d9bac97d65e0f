"""The best table for rules that are known."""

from collections.abc import Iterable, Mapping

import numpy as np

from ...spaces.actions import Action
from ...spaces.states import Plain
from ...support.checks import finite, fraction, show
from ...table.qtable import QTable
from ...table.solving import Outcomes, solve_into


def solve(transitions: object, *, gamma: float) -> QTable[Action]:
    """The best policy for known rules: `transitions[state][action] = [(probability, next_state, reward, ended), ...]`.

    An action that a state lacks is never best there. Raises ValueError where values do not converge.
    """
    gamma = fraction(gamma, "gamma")
    rules = [
        (state, list(_items(actions, f"transitions[{show(state)}]")))
        for state, actions in _items(transitions, "transitions")
    ]
    actions = list(dict.fromkeys(action for _, choices in rules for action, _ in choices))
    if not actions:
        raise ValueError("transitions holds no actions, so there is nothing to solve")
    policy = QTable(sorted(actions) if all(type(action) is int for action in actions) else actions, gamma=gamma)
    table = policy.store
    rows = [table.meet(state) for state, _ in rules]
    records = []
    for row, (state, choices) in zip(rows, rules, strict=True):
        for action, outcomes in choices:
            try:
                column, total = policy.core.actions.first.index(action), 0.0
                for probability, next_state, reward, ended in outcomes:
                    next_row = 0 if ended else table.find(next_state)
                    if not next_row and not ended:
                        raise ValueError(f"it leads to {show(next_state)}, which has no transitions; mark it ended")
                    total += fraction(probability, "a probability")
                    records.append(
                        (row - 1, column, next_row - 1, probability, probability * finite(reward, "a reward"))
                    )
                if abs(total - 1) > 1e-6:
                    raise ValueError(f"its probabilities sum to {total:g}, not 1")
            except (TypeError, ValueError) as error:
                raise type(error)(f"transitions[{show(state)}][{show(action)}]: {error}") from None
    columns = np.array(records, np.float64).T
    states, chosen, next_states = columns[:3].astype(np.int64)
    solve_into(table, Outcomes(states, chosen, next_states, columns[3], columns[4], np.full(len(states), gamma)))
    return policy


def _items(nested: object, name: str) -> Iterable[tuple[Plain, Plain]]:
    if isinstance(nested, Mapping):
        return nested.items()
    if isinstance(nested, (list, tuple)):
        return enumerate(nested)
    raise TypeError(f"{name} must be a dict or a list, got {show(nested)}")
