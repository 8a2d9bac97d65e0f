"""The Q-learning update, and how one NPC's traces, planning and late rewards join in."""

from ..policy.chooser import Chooser
from ..policy.options import Options
from ..policy.rates import rate
from ..policy.schedules import Setting
from ..support.checks import finite, fraction
from ..support.random_stream import RandomStream
from .late_rewards import LateReward, weight_of
from .planning import Model
from .store import Store
from .traces import Traces

END = 0
"""In place of the next row where the episode ended. No state that is learned from has row 0."""

_MODEL_ALPHA = 0.02  # a model averages; but it cannot see a late reward change, so that mean forgets at this rate


def update(table: Store, cell: int, reward: float, discount: float, future_value: float, alpha: float) -> float:
    """The one update behind every rule, controller and crowd. Returns the TD error."""
    td_error: float = reward + discount * future_value - table.q[cell]
    table.q[cell] += alpha * td_error
    if not table.visits[cell]:
        table.known[cell] = 1
    table.visits[cell] += 1
    return td_error


def teach(table: Store, state: object, action: object, reward: object, after: object, ended: bool, alpha: object,
          legal: object) -> float:  # fmt: skip
    """`update` for a game's own numbers."""
    actions = table.core.actions
    column = table.combinations.columns[actions.checked(action)] if table.has_parts else actions.first.index(action)
    amount, step = finite(reward, "reward"), fraction(alpha, "alpha")
    table.core.enter()
    try:
        future_value = (
            0.0 if ended else table.best_value(table.find(after) * table.width, table.mask(actions.mask(legal)))
        )
        cell = table.meet(state) * table.width + column
        if table.late and cell in table.late:  # this reward is whole, so no late one is awaited for it
            late = table.late[cell]
            late.settled = min(late.settled + 1, table.visits[cell] + 1)
        table.core.edits += 1
        return update(table, cell, amount, table.core.gamma, future_value, step)
    finally:
        table.core.busy = False


class QLearner(Chooser):
    """The learning half of a table's agent. `cell` is the decision in effect."""

    def __init__(self, table: Store, options: Options, stream: RandomStream) -> None:
        Chooser.__init__(self, table.core, options, stream)
        self.table = table
        self.on_policy = options.rule != "q"
        self.traces = Traces(options.traces) if options.traces else None
        self.planning = options.planning
        self.one_step = not (self.on_policy or options.traces or options.planning)
        self.cell = 0
        self.best_ahead, self.knows_best = 0.0, False

    def configure(self, options: Options) -> None:
        Chooser.configure(self, options)
        self.alpha = rate(options.usual_alpha if options.alpha is None else options.alpha, "alpha")

    def alpha_setting(self) -> Setting | None:
        return self.alpha.setting

    def learn(self, reward: float, discount: float, row: int, legal: bytes, action: int, epsilon: float) -> None:
        """The decision in effect earned `reward` and led to `row`. `action` is SARSA's choice there, or -1."""
        table = self.table
        cell = self.cell
        if not row:
            future_value = 0.0
        elif not self.on_policy:
            future_value = table.best_value(row * table.width, legal)
        elif action >= 0:
            future_value = table.q[row * table.width + action]
        else:
            future_value = table.expected_value(row * table.width, legal, epsilon)

        alpha = self.alpha.end if self.alpha.fixed else self.alpha.at(self.core.decisions, table.visits[cell])
        late_reward = self.expected_late(alpha) if table.late else 0.0
        value_before = table.q[cell]
        self.td_error = update(table, cell, reward + late_reward, discount, future_value, alpha)

        # Unless that row has just changed, the next choice need not look for its best value again.
        elsewhere = not 0 <= cell - row * table.width < table.width
        self.best_ahead, self.knows_best = future_value, self.one_step and elsewhere and not table.late

        if self.traces is not None:
            self.traces.spread(table, cell, self.td_error, discount, self.alpha)
        if self.planning and alpha:
            if table.model is None:
                table.model = Model(table)
            model = table.model
            model.observe(cell, reward, discount, row, legal)
            model.expect_late(cell, late_reward)
            model.plan(cell, value_before, alpha, self.planning, epsilon if self.on_policy else 0.0)

    def expected_late(self, alpha: float) -> float:
        late = self.table.late.get(self.cell)
        if late is None:
            return 0.0
        mean_before = late.mean
        if alpha:
            late.expire(self.table.visits[self.cell], _MODEL_ALPHA if self.planning else alpha)
        if late.mean != mean_before and not self.planning:  # a planner is about to back the cell up anyway
            self.revalue(self.cell, late.mean - mean_before, alpha, self.traces.entries() if self.traces else [])
        return late.mean

    def credit_cell(self, cell: int, use: int, amount: float, trace: list[tuple[int, float]]) -> None:
        """A late reward for the cell's `use`-th update, which `trace` led up to."""
        table = self.table
        uses = max(table.visits[cell], 1)
        use = min(use, uses)
        alpha = self.alpha.at(self.core.decisions, uses - 1)
        if not alpha:
            return
        model = table.model if self.planning else None
        forgetting = _MODEL_ALPHA if self.planning else alpha
        if cell not in table.late:
            table.late[cell] = LateReward(0.0, weight_of(use - 1, forgetting), use - 1, 0.0)
        late = table.late[cell]
        mean_before = late.mean
        late.credit(use, uses, amount, forgetting)
        if model is not None and model.knows(cell):
            model.expect_late(cell, late.mean)
            model.spread(cell, self.planning, self.epsilon.at(self.core.decisions, 0) if self.on_policy else 0.0)
        else:
            self.revalue(cell, late.mean - mean_before, alpha, trace)

    def revalue(self, cell: int, change: float, alpha: float, trace: list[tuple[int, float]]) -> None:
        """Move the values as if every update of the cell so far had had `change` more reward."""
        shift = change * alpha * weight_of(max(self.table.visits[cell], 1), alpha)
        self.table.q[cell] += shift
        for earlier, strength in trace:
            if earlier != cell:
                self.table.q[earlier] += strength * shift
