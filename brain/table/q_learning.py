"""What one NPC does with its experience. A controller says when; its learner says how."""

from __future__ import annotations

from typing import Any

from ..policy.rates import Rate, rate
from ..policy.values import Values
from ..support.checks import fraction, options, show, whole
from .planning import Model
from .store import Rows
from .traces import Traces

RULES = ("q", "sarsa", "expected_sarsa")


class Learner:
    """Learns nothing, for a frozen controller; the others extend it."""

    def __init__(self, values: Values) -> None:
        self.values = values
        self.learns = False
        self.needs_next_action = self.curious = False
        self.state_key: Any = None

    def begin(self, row: int, action: int, legal: bytes) -> None:
        """A decision takes effect."""
        self.state_key = self.values.key(row)

    def untried(self, row: int, legal: bytes) -> bytes | None:
        """A mask of the legal actions that nothing is known about here, if there are any."""
        return None

    def key(self) -> Any:
        """The state of the decision in effect."""
        return self.state_key

    def learn(self, reward: float, discount: float, row: int, legal: bytes, action: int, epsilon: float) -> float:
        """The decision in effect earned `reward` and led to `row` (0: the end). Returns the TD error.

        `action` is the one chosen there, or -1 if none has been.
        """
        return float("nan")

    def finish(self) -> None:
        """The episode is over."""

    def mark(self) -> Any:
        """What `credit` needs to find the decision in effect later."""
        return None

    def credit(self, mark: Any, amount: float) -> None:
        """Add a reward to a decision that has been learned from."""

    def get_alpha(self) -> Any:
        raise NotImplementedError

    def set_alpha(self, alpha: Any) -> None:
        raise NotImplementedError


class TableLearner(Learner):
    def __init__(self, table: Rows, alpha: Any, rule: str, traces: float, planning: int) -> None:
        Learner.__init__(self, table)
        if rule not in RULES:
            raise ValueError(f"unknown rule {show(rule)}; the rules are {options(rule, RULES)}")
        self.table = table
        self.learns = True
        self.alpha: Rate = rate(alpha, "alpha")
        self.on_policy = rule != "q"
        self.needs_next_action = rule == "sarsa"
        self.traces = Traces(traces) if fraction(traces, "traces") else None
        self.planning = whole(planning, "planning", 0, 1_000_000)
        self.curious = self.planning > 0  # a model cannot plan with an action that it has never seen
        self.cell = 0

    def begin(self, row: int, action: int, legal: bytes) -> None:
        self.cell = row * self.table.width + action
        # Watkins's cut: what follows an exploring move says nothing about best play before it.
        if (
            self.traces is not None
            and not self.on_policy
            and self.table.q[self.cell] < self.table.best_value(row, legal)
        ):
            self.traces.length = 0

    def learn(self, reward: float, discount: float, row: int, legal: bytes, action: int, epsilon: float) -> float:
        table = self.table
        if not row:
            future_value = 0.0
        elif not self.on_policy:
            future_value = table.best_value(row, legal)
        elif action >= 0:
            future_value = table.q[row * table.width + action]
        else:
            future_value = table.expected_value(row, legal, epsilon)

        value_before = table.q[self.cell]
        alpha = self.alpha.at(table.decisions, table.visits[self.cell])
        td_error = table.update(self.cell, reward, discount, future_value, alpha)

        if self.traces is not None:
            self.traces.spread(table, self.cell, td_error, discount, self.alpha)
        if self.planning and alpha:
            if table.model is None:
                table.model = Model(table)
            model = table.model
            model.observe(self.cell, reward, discount, row, legal)
            model.plan(self.cell, value_before, alpha, self.planning, epsilon if self.on_policy else 0.0)
        return td_error

    def finish(self) -> None:
        if self.traces is not None:
            self.traces.length = 0

    def untried(self, row: int, legal: bytes) -> bytes | None:
        table, mask = self.table, None
        for action in range(table.width):
            cell = row * table.width + action
            if legal[action] and not table.visits[cell] and table.q[cell] == table.initial:
                mask = mask or bytearray(table.width)
                mask[action] = 1
        return None if mask is None else bytes(mask)

    def key(self) -> Any:
        return self.table.key(self.cell // self.table.width)

    def mark(self) -> Any:
        return self.cell, self.table.visits[self.cell]

    def credit(self, mark: Any, amount: float) -> None:
        cell, visits = mark
        alpha = self.alpha.at(self.table.decisions, visits)
        self.table.q[cell] += alpha * amount
        if self.table.model is not None and alpha:
            self.table.model.credit(cell, amount)

    def get_alpha(self) -> Any:
        return self.alpha.setting

    def set_alpha(self, alpha: Any) -> None:
        self.alpha = rate(alpha, "alpha")
