"""What a network has seen."""

from collections.abc import Hashable

import numpy as np

from ..policy.signs import Signs
from ..support.checks import show
from .experience import Observation
from .layout import Layout
from .schooling import Schooling

_SAMPLE, _FEWEST = 2048, 500  # steps
_FEW_NUMBERS, _BANDS = 3, 3  # states with so few numbers are told apart by so many bands of each


def signs_of(schooling: Schooling) -> Signs:
    layout, heads, memory = schooling.model.layout, schooling.model.heads, schooling.memory
    untried = [
        f"{part.name or 'action'} {show(member)}"
        for part, start in zip(heads.parts, heads.starts, strict=False)
        for at, member in enumerate(part.members)
        if start + at in heads.untried
    ]
    if len(memory) < _FEWEST:
        return Signs([], False, [], untried)
    steps = memory.spread(_SAMPLE)
    states = [step.state for step in steps]
    recent = [
        (key, step.choice[: heads.fixed], step.reward) for key, step in zip(_keys(layout, states), steps, strict=True)
    ]
    is_one = len({(state.pieces, state.offers) for state in states}) == 1 and not layout.described
    constant = _constant(layout, states) and _constant(layout, [step.state for step in memory.everything()])
    return Signs([] if heads.continuous or layout.described else recent, is_one, constant, untried)


def _keys(layout: Layout, states: list[Observation]) -> list[Hashable]:
    row = layout.senses.row
    if layout.blocks != [row] or not 0 < row.numeric.sum() <= _FEW_NUMBERS:
        return [state.pieces for state in states]
    rows = row.rows([state.pieces[0] for state in states]).copy()
    for column in np.flatnonzero(row.numeric):
        if len(np.unique(rows[:, column])) > 8 * _BANDS:
            edges = np.quantile(rows[:, column], np.arange(1, _BANDS) / _BANDS)
            rows[:, column] = np.searchsorted(edges, rows[:, column])
    return [each.tobytes() for each in rows]


def _constant(layout: Layout, states: list[Observation]) -> list[str]:
    row, names = layout.senses.row, []
    for at, block in enumerate(layout.senses.blocks):
        pieces = list({state.pieces[at] for state in states})
        if block is not row:
            names += [str(block.name)] * (len(pieces) == 1)
        elif row.width:
            rows = row.rows(pieces)
            varies = (rows != rows[0]).any(axis=0)
            names += [feature.name for feature, columns in row.columns.items() if not varies[columns].any()]
    return names
