"""Value iteration, on transitions that are known or counted from logs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...support.checks import finite, fraction, show
from ...table.planning import Model
from ...table.qtable import QTable

_PRECISION = 1e-12  # of the largest value
_PATIENCE = 20_000  # sweeps without the change halving


@dataclass(frozen=True)
class Outcomes:
    """Parallel arrays, an entry per outcome. States and actions are positions in the table's lists."""

    state: np.ndarray
    action: np.ndarray
    next_state: np.ndarray
    """-1 where the episode ended."""
    weight: np.ndarray
    reward: np.ndarray
    """The total over the outcome's weight."""
    discount: np.ndarray


def solve(transitions: Any, *, gamma: float) -> QTable:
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
    table = policy._values
    rows = [table.find(state) or table.place(table.key(0)) for state, _ in rules]
    records = []
    for row, (state, choices) in zip(rows, rules, strict=True):
        for action, outcomes in choices:
            try:
                column, total = table.actions.index(action), 0.0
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
    solve_into(policy, Outcomes(states, chosen, next_states, columns[3], columns[4], np.full(len(states), gamma)))
    return policy


def solve_into(policy: QTable, outcomes: Outcomes) -> np.ndarray:
    """Set the values of a table that has its states. Returns the total weight of each state and action."""
    table = policy._values
    cells = (outcomes.state + 1) * table.width + outcomes.action
    weights = np.bincount(cells, outcomes.weight, len(table.q))
    known = table.matrix(weights) > 0
    # Targets look only at actions that the next state is known to have; where it has none, it is worth 0.
    masks = np.vstack([known, np.ones(table.width, bool)])
    next_rows = np.where(masks.sum(axis=1)[outcomes.next_state], outcomes.next_state + 1, 0)
    legal = masks.view(f"V{table.width}")[:, 0].tolist()
    model = Model(table)
    real = outcomes.weight > 0
    model.fill(
        cells[real].data,
        next_rows[real].data,
        [legal[row - 1] for row in next_rows[real].tolist()],
        outcomes.weight[real].data,
        outcomes.discount[real].data,
    )
    rewards = np.bincount(cells, outcomes.reward, len(weights))
    model.cell_columns()[:, :2] = np.column_stack([weights, rewards / np.where(weights > 0, weights, 1)])
    _converge(model, table.matrix(table.q), policy.gamma)
    rank_unknown_last(table.matrix(table.q), known)
    return table.matrix(weights)


def rank_unknown_last(values: np.ndarray, known: np.ndarray) -> None:
    """Put each value that is not known just under the worst known one of its state, so that it is never best."""
    worst = np.where(known, values, np.inf).min(axis=1, keepdims=True)
    worst[np.isinf(worst)] = 1.0  # a state with no known value gets zeros
    floor = worst - np.maximum(1.0, np.abs(worst) / 10)
    np.copyto(values, floor, where=~known)


def _converge(model: Model, values: np.ndarray, gamma: float) -> None:
    to_halve, stalled = np.inf, 0
    while (change := model.sweep()) > _PRECISION * max(values.max(), -values.min()):
        to_halve, stalled = (change / 2, 0) if change <= to_halve else (to_halve, stalled + 1)
        if stalled > _PATIENCE:
            raise ValueError(
                f"the values do not converge at gamma {gamma:g}: they still move by {change:.3g} a sweep. "
                "Some loop of states earns or loses reward for ever; lower gamma, or let episodes end."
            )


def _items(nested: Any, name: str) -> Iterable[tuple[Any, Any]]:
    if isinstance(nested, Mapping):
        return nested.items()
    if isinstance(nested, (list, tuple)):
        return enumerate(nested)
    raise TypeError(f"{name} must be a dict or a list, got {show(nested)}")
