# cython: boundscheck=True
# Indexes here can come from a file, so the compiled module checks them.
"""A model of what actions lead to, and the backup that planning, `solve` and learning from logs share.

Each cell (a state and an action) keeps counted outcomes. Outcome 0 and row 0 stand for "none" and "ended".
"""

import numpy as np

from ..support.buffers import Buffer, filled, grown
from .heap import Heap
from .store import Store

MAX_OUTCOMES = 32  # per cell, while learning from play
_NEGLIGIBLE = 1e-9  # of a value: a smaller change is rounding, and is not passed on
_BACKGROUND = 0.01  # the least urgency, per unit of change, of an action that is not the best
# The test for a change in the world adds up surprises, in standard deviations.
_LARGEST_SURPRISE = 2.0  # so that one rare event is never enough
_ALLOWANCE = 0.5  # taken off at each try, so that chance does not add up
_ALARM, _ALARM_GROWTH = 3.0, 2.5  # the bar rises with the count, so that a steady world converges
_QUIETEST = 1e-6  # of a target: the noise assumed where there has been none

# The columns of `cells`.
COUNT, REWARD, REWARD_SPREAD, LATE_REWARD, DRIFT, PRIOR, PRIOR_SHARE, CELL_COLUMNS = 0, 1, 2, 3, 4, 5, 6, 7
# The columns of `links`. An outcome stands in two lists: its cell's, and that of the row it leads to.
CELL, NEXT_ROW, SIBLING, BEFORE, AFTER, LINK_COLUMNS = 0, 1, 2, 3, 4, 5


class Model:
    def __init__(self, table: Store) -> None:
        self.table = table
        self.cells = filled(0, np.float64)
        self.first_from = filled(0, np.int64)  # by cell
        self.first_into = filled(0, np.int64)  # by row
        self.links = filled(LINK_COLUMNS, np.int64)  # by outcome, as are the next three
        self.weight = filled(1, np.float64)
        self.discount = filled(1, np.float64)
        self.legal = [table.everything]
        self.queue = Heap()  # rows whose value has changed, so that what leads to them is out of date
        self.cursor = 0  # the outcome at which the last decision's backups ran out
        self.fresh = False  # whether the cell last observed was new to the model
        self.in_doubt = False  # whether the world has been seen to change
        self.make_room()

    def backup(self, cell: int, epsilon: float) -> float:
        """What the model says the cell is worth, given the values of the states that it leads to."""
        future = 0.0
        outcome = self.first_from[cell]
        while outcome:
            future += self.weight[outcome] * self.future_value(outcome, epsilon)
            outcome = self.links[outcome * LINK_COLUMNS + SIBLING]
        at = cell * CELL_COLUMNS
        value = self.cells[at + REWARD] + self.cells[at + LATE_REWARD] + future / self.cells[at + COUNT]
        return float(value + self.cells[at + PRIOR_SHARE] * (self.cells[at + PRIOR] - value))

    def future_value(self, outcome: int, epsilon: float) -> float:
        row = self.links[outcome * LINK_COLUMNS + NEXT_ROW]
        if not row:
            return 0.0
        return float(
            self.discount[outcome] * self.table.expected_value(row * self.table.width, self.legal[outcome], epsilon)
        )

    def sweep(self) -> float:
        """Back up every cell once: a round of value iteration. Returns the largest change."""
        largest = 0.0
        for cell in range(len(self.first_from) - 1, -1, -1):
            if self.first_from[cell]:
                value = self.backup(cell, 0.0)
                largest = max(largest, abs(value - self.table.q[cell]))
                self.table.q[cell] = value
        return largest

    def plan(self, cell: int, value_before: float, alpha: float, backups: int, epsilon: float) -> None:
        """Back up the cell just learned from, then work backwards from the states that changed most."""
        # A value from before the model (pretrained, imported, taught) fades as it would without planning.
        at = cell * CELL_COLUMNS
        if self.fresh and (self.table.visits[cell] > 1 or value_before != self.table.initial):
            self.cells[at + PRIOR], self.cells[at + PRIOR_SHARE] = value_before, 1.0
        self.cells[at + PRIOR_SHARE] *= 1 - alpha
        self.table.q[cell] = value_before
        self.spread(cell, backups, epsilon)

    def spread(self, cell: int, backups: int, epsilon: float) -> None:
        self.refresh(cell, epsilon)
        for _ in range(backups - 1):
            while not self.cursor and self.queue.size:
                self.cursor = self.first_into[self.queue.pop()]
            if not self.cursor:
                break
            outcome = self.cursor
            self.cursor = self.links[outcome * LINK_COLUMNS + AFTER]
            if self.weight[outcome]:
                self.refresh(self.links[outcome * LINK_COLUMNS + CELL], epsilon)

    def refresh(self, cell: int, epsilon: float) -> None:
        row = cell // self.table.width
        old, new = self.table.q[cell], self.backup(cell, epsilon)
        self.table.q[cell] = new
        change = abs(new - old)
        if change > _NEGLIGIBLE * abs(new):
            # A change to an action that is not the best matters only to an NPC that explores, or on
            # arrivals where the best is illegal, so it waits behind the others.
            best = self.table.best_value(row * self.table.width, self.legal[self.first_into[row]])
            self.queue.push(row, change if max(old, new) >= best else change * max(epsilon, _BACKGROUND))
            if self.in_doubt and new >= best:
                self.hope(row, self.table.core.gamma * new)

    def hope(self, row: int, value: float) -> None:
        """Once the world has changed, an untried action is taken to be no worse than standing still (as
        in Dyna-Q+). Or the fading value of the old way would outrank every new way for ever."""
        legal = self.legal[self.first_into[row]]
        for action in range(self.table.width):
            cell = row * self.table.width + action
            if legal[action] and not self.table.visits[cell] and not self.table.q[cell] < 0:
                self.table.q[cell] = max(self.table.q[cell], value)

    def observe(self, cell: int, reward: float, discount: float, next_row: int, legal: bytes) -> None:
        if len(self.first_from) < len(self.table.q):
            self.make_room()
        at, self.fresh = cell * CELL_COLUMNS, not self.first_from[cell]
        future = discount * self.table.best_value(next_row * self.table.width, legal) if next_row else 0.0
        if self.cells[at + COUNT] and self.has_changed(cell, reward + future):
            self.forget(cell)
            self.in_doubt = True
        outcome = self.slot(cell, next_row, legal)
        self.weight[outcome] += 1
        self.discount[outcome] += (discount - self.discount[outcome]) / self.weight[outcome]
        self.cells[at + COUNT] += 1
        count, error = self.cells[at + COUNT], reward - self.cells[at + REWARD]
        self.cells[at + REWARD] += error / count
        self.cells[at + REWARD_SPREAD] += error * (reward - self.cells[at + REWARD])

    def knows(self, cell: int) -> bool:
        return cell < len(self.first_from) and self.first_from[cell] != 0

    def expect_late(self, cell: int, mean: float) -> None:
        self.cells[cell * CELL_COLUMNS + LATE_REWARD] = mean

    def has_changed(self, cell: int, target: float) -> bool:
        """Whether the cell keeps doing better, or worse, than its counts can explain: a CUSUM test."""
        at = cell * CELL_COLUMNS
        count = self.cells[at + COUNT]
        mean = squares = 0.0
        outcome = self.first_from[cell]
        while outcome:
            future = self.future_value(outcome, 0.0)
            mean += self.weight[outcome] * future / count
            squares += self.weight[outcome] * future * future / count
            outcome = self.links[outcome * LINK_COLUMNS + SIBLING]
        spread = (max(squares - mean * mean, 0.0) + self.cells[at + REWARD_SPREAD] / count) ** 0.5
        surprise = target - self.cells[at + REWARD] - mean
        noise = spread + _QUIETEST * abs(target) + 1e-300
        drift = self.cells[at + DRIFT] + max(-_LARGEST_SURPRISE, min(_LARGEST_SURPRISE, surprise / noise))
        drift -= max(-_ALLOWANCE, min(_ALLOWANCE, drift))
        self.cells[at + DRIFT] = drift
        return bool(abs(drift) > _ALARM + _ALARM_GROWTH * count**0.25)

    def forget(self, cell: int) -> None:
        for column in range(CELL_COLUMNS):
            self.cells[cell * CELL_COLUMNS + column] = 0
        outcome = self.first_from[cell]
        while outcome:
            self.weight[outcome] = 0
            outcome = self.links[outcome * LINK_COLUMNS + SIBLING]

    def slot(self, cell: int, next_row: int, legal: bytes) -> int:
        """The outcome that counts this result."""
        lightest = outcomes = 0
        outcome: int = self.first_from[cell]
        while outcome:
            if self.links[outcome * LINK_COLUMNS + NEXT_ROW] == next_row and self.legal[outcome] == legal:
                return outcome
            if not lightest or self.weight[outcome] < self.weight[lightest]:
                lightest = outcome
            outcomes += 1
            outcome = self.links[outcome * LINK_COLUMNS + SIBLING]
        if not lightest or (outcomes < MAX_OUTCOMES and self.weight[lightest]):
            return self.append(cell, next_row, legal, 0.0, 0.0)
        # The lightest outcome takes the count, and becomes this result with the chance that keeps the
        # expected counts right (Ting's unbiased space saving).
        if self.table.core.stream.roll() * (self.weight[lightest] + 1) < 1:
            self.unlink(lightest)
            self.link(lightest, next_row, legal)
        return lightest

    def append(self, cell: int, next_row: int, legal: bytes, weight: float, discount: float) -> int:
        outcome = len(self.legal)
        if outcome == len(self.weight):
            self.links = grown(self.links, 2 * outcome * LINK_COLUMNS)
            self.discount, self.weight = grown(self.discount, 2 * outcome), grown(self.weight, 2 * outcome)
        self.weight[outcome], self.discount[outcome] = weight, discount
        self.links[outcome * LINK_COLUMNS + CELL] = cell
        self.links[outcome * LINK_COLUMNS + SIBLING] = self.first_from[cell]
        self.first_from[cell] = outcome
        self.legal.append(legal)
        self.link(outcome, next_row, legal)
        return outcome

    def link(self, outcome: int, next_row: int, legal: bytes) -> None:
        at, first = outcome * LINK_COLUMNS, self.first_into[next_row]
        self.legal[outcome] = legal
        self.links[at + NEXT_ROW], self.links[at + BEFORE], self.links[at + AFTER] = next_row, 0, first
        self.links[first * LINK_COLUMNS + BEFORE] = outcome
        self.first_into[next_row] = outcome

    def unlink(self, outcome: int) -> None:
        at = outcome * LINK_COLUMNS
        before, after = self.links[at + BEFORE], self.links[at + AFTER]
        self.links[after * LINK_COLUMNS + BEFORE] = before
        if before:
            self.links[before * LINK_COLUMNS + AFTER] = after
        else:
            self.first_into[self.links[at + NEXT_ROW]] = after
        if self.cursor == outcome:
            self.cursor = after

    def make_room(self) -> None:
        self.cells = grown(self.cells, len(self.table.q) * CELL_COLUMNS)
        self.first_into = grown(self.first_into, len(self.table.q) // self.table.width)
        self.first_from = grown(self.first_from, len(self.table.q))

    def fill(self, cells: Buffer, next_rows: Buffer, legal: list[bytes], weights: Buffer, discounts: Buffer) -> None:
        """Add many outcomes at once. The caller sets the cells' counts and rewards."""
        for at in range(len(legal)):
            self.append(cells[at], next_rows[at], legal[at], weights[at], discounts[at])

    def relink(self, outcomes: Buffer) -> None:
        """Move each outcome in turn to the front of the list of what leads to its row."""
        for at in range(len(outcomes)):
            self.unlink(outcomes[at])
            self.link(outcomes[at], self.links[outcomes[at] * LINK_COLUMNS + NEXT_ROW], self.legal[outcomes[at]])

    def arrivals(self) -> list[int]:
        """Every outcome, in the order that makes `relink` rebuild today's lists."""
        order = []
        for row in range(len(self.first_into)):
            outcome = self.first_into[row]
            while outcome:
                order.append(outcome)
                outcome = self.links[outcome * LINK_COLUMNS + AFTER]
        return order[::-1]

    def cell_columns(self) -> np.ndarray:
        """A view of `cells` with a row per cell: count, mean reward, and those that only play fills."""
        return np.asarray(self.cells).reshape(-1, CELL_COLUMNS)

    def ends(self) -> np.ndarray:
        """A row per outcome: its cell and the row that it leads to."""
        return np.asarray(self.links).reshape(-1, LINK_COLUMNS)[1 : len(self.legal), : NEXT_ROW + 1]
