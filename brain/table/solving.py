"""Value iteration, on transitions that are known or counted from logs."""

from dataclasses import dataclass

import numpy as np

from ..policy.transition import Experience
from .evidence import Evidence
from .planning import Model
from .store import Store

_PRECISION = 1e-12  # of the largest value
_PATIENCE = 20_000  # sweeps without the change halving
_LONGEST_FUTURE = 1000  # decisions, for a future that gamma does not shorten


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
    next_legal: np.ndarray | None = None
    """A row of booleans per outcome."""


def study(table: Store, experience: Experience) -> None:
    state, action, next_state = _place(table, experience)
    legal = None
    if experience.masks:
        masks = [*map(table.mask, experience.masks), table.everything]  # the last is for -1
        legal = np.frombuffer(b"".join(masks), np.bool_).reshape(len(masks), -1)[experience.next_legal]
    outcomes = Outcomes(state, action, next_state, experience.count, experience.reward, experience.discount, legal)
    weights = solve_into(table, outcomes)
    table.matrices()[1][:] = weights


def imitate(table: Store, experience: Experience) -> None:
    state, action, _ = _place(table, experience)
    cells, entry = np.unique((state + 1) * table.width + action, return_inverse=True)
    for cell, count in zip(cells.tolist(), np.bincount(entry, experience.count).tolist(), strict=True):
        evidence = Evidence(cell % table.width, table.width)
        evidence.times = count
        table.evidence.setdefault(cell // table.width, []).append(evidence)


def _place(table: Store, experience: Experience) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the table its states. Returns each entry's state, action and next state as the table's positions."""
    keys = [table.index.key(table.index.sight(state)) for state in experience.states]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    table.fill(list(places), table.initial, 0, False)
    states = np.array([*(places[key] for key in keys), -1])
    columns = np.array([table.combinations.columns[action] for action in experience.actions])
    return states[experience.state], columns[experience.action], states[experience.next_state]


def solve_into(table: Store, outcomes: Outcomes) -> np.ndarray:
    """Set the values of a table that has its states. Returns the total weight of each state and action."""
    values, _, known = table.matrices()
    cells = (outcomes.state + 1) * table.width + outcomes.action
    weights = np.bincount(cells, outcomes.weight, len(table.q))
    by_state = weights.reshape(-1, table.width)[1 : len(values) + 1]
    known[:] = by_state > 0
    # Targets look only at the actions that the next state is known to have.
    masks = np.vstack([known, np.ones(table.width, bool)])[outcomes.next_state]
    if outcomes.next_legal is not None:
        masks &= outcomes.next_legal
    rewards = np.bincount(cells, outcomes.reward, len(weights)) / np.where(weights > 0, weights, 1)

    # An outcome whose future is unknown is taken to go on as the cell's others do. Where there are no others,
    # it goes on as badly as anything seen, for ever: it must not look free where all rewards are costs.
    real = (outcomes.weight > 0) & masks.any(axis=1)
    followed = np.bincount(cells[real], outcomes.weight[real], len(weights))
    blind = (outcomes.weight > 0) & (followed[cells] == 0)
    worst = min(0.0, rewards.min()) / max(1 - table.core.gamma, 1 / _LONGEST_FUTURE)
    np.add.at(rewards, cells[blind], worst * (outcomes.discount * outcomes.weight)[blind] / weights[cells[blind]])
    kept = real | blind

    model = Model(table)
    shared: dict[bytes, bytes] = {}
    legal = [shared.setdefault(mask, mask) for mask in masks[kept].view(f"V{table.width}")[:, 0].tolist()]
    next_rows = np.where(blind, 0, outcomes.next_state + 1)
    model.fill(
        cells[kept].astype(np.int64).data,
        next_rows[kept].astype(np.int64).data,
        legal,
        outcomes.weight[kept].data,
        outcomes.discount[kept].data,
    )
    model.cell_columns()[:, :2] = np.column_stack([np.where(followed > 0, followed, weights), rewards])
    _converge(model, values, table.core.gamma)
    rank_unknown_last(values, known)
    return by_state


def rank_unknown_last(values: np.ndarray, known: np.ndarray) -> None:
    """Put each value that is not known just under the worst known one of its state, for readers that take an argmax."""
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
