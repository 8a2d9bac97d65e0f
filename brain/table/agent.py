"""One NPC on a table: what it sees, and one decision from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files.envelope import listed
from ..policy import agent as seam
from ..policy.agent import Agent, Batch, Explanation, Mark, States
from ..policy.options import Options
from ..spaces.actions import Action, Terms
from ..spaces.states import Plain
from ..support.checks import Record, fraction, whole
from ..support.random_stream import RandomStream
from .choosing import TableChooser
from .evidence import Evidence
from .q_learning import END
from .store import Store

_BEST, _UNSEEN, _MISTAKE, _END = seam.BEST, seam.UNSEEN, seam.MISTAKE, END  # as C numbers
_NONE = -1
_NOISE_MEMORY = 1000  # updates
_HABIT_KEPT = 1 - 1 / 200  # of the other suggestions' counts, so that a new habit takes over

Cell = tuple[Plain, int]
"""A state's key and a column. Another copy of the policy may have that state in another row."""


@dataclass(frozen=True)
class TableMark(Mark):
    cell: Cell
    use: int
    suggestion: int
    trace: Sequence[tuple[Cell, float]]

    def pack(self) -> object:
        return self.cell, self.use, self.suggestion, self.trace


class TableAgent(TableChooser):
    """A sight is one state as the index reads it, or a crowd's states together with a place among them."""

    def __init__(self, table: Store, options: Options, stream: RandomStream) -> None:
        TableChooser.__init__(self, table, options, stream)
        self.needs_next_action = options.rule == "sarsa"
        self.next_sight: Any = None
        self.sight: Any = None  # of the decision in effect
        self.next_place = self.place = _NONE

    def look(self, state: object, terms: Terms) -> None:
        self.next_sight = self.table.index.sight(state)
        self.next_place = _NONE
        self.row = self.table.index.find(self.next_sight)
        if self.row == 0 and self.learns:
            self.table.index.check_room(1)

    def look_many(
        self, states: States, places: np.ndarray | None, agents: Sequence[Agent] | None, terms: Sequence[Terms] | None
    ) -> Batch:
        return self.table.index.find_many(states, places, self.learns)

    def look_at(self, batch: Any, index: int) -> None:
        sightings = batch
        self.next_sight, self.next_place, self.row = sightings.sights, index, sightings.rows[index]
        if self.row == 0:  # an NPC earlier in the crowd may just have met the same new state
            self.row = self.table.index.find(self.one(self.next_sight, index))

    def one(self, sight: Plain, place: int) -> Plain:
        return sight if place == _NONE else self.table.index.sight(sight[place])

    def is_unchanged(self) -> bool:
        return bool(self.key() == self.table.index.key(self.one(self.next_sight, self.next_place)))

    def key(self) -> Plain:
        """Of the decision in effect. Only a frozen NPC can be in a state with no row."""
        index, row = self.table.index, self.cell // self.table.width
        return index.keys[row] if row else index.key(self.one(self.sight, self.place))

    def meet(self) -> None:
        """A learner gives the state looked at a row, if it has none."""
        if self.row:
            self.table.index.novel = 0
        elif self.learns:
            index = self.table.index
            index.watch_novelty()
            self.row = self.table.place(index.key(self.one(self.next_sight, self.next_place)))

    def decide(self, reward: float, intervals: float, terms: Terms) -> Action:
        table = self.table
        legal = table.mask(terms.legal) if table.has_parts else terms.legal
        self.unseen = not self.row
        self.meet()
        row = self.row
        epsilon = self.epsilon.end if self.epsilon.fixed else self.epsilon.at(self.core.decisions, 0)
        learning, self.knows_best = self.learns and intervals >= 0, False
        discount = self.core.gamma if intervals == 1 else self.core.gamma ** max(intervals, 0.0)
        weighed = self.evidence is not None
        scripted = weighed or terms.suggestion is not None or bool(table.evidence)
        if learning:
            table.recent.note(self.cell, reward)
        if scripted:
            self.move_evidence(reward, intervals, discount, legal, terms.suggestion)

        # SARSA learns from the action that comes next. The other rules learn first, and so choose better.
        if learning and not self.needs_next_action:
            self.learn(reward, discount, row, legal, _NONE, epsilon)
        if scripted or terms.forced is not None:
            self.legal = legal
            action = self.choose(terms)
        else:
            action = self.choose_plainly(legal, epsilon)
        if self.unseen and self.why == _BEST:
            self.why = _UNSEEN
        if learning and self.needs_next_action:
            self.learn(reward, discount, row, legal, _NONE if self.why == _MISTAKE else action, epsilon)
        if learning and self.careful and not weighed:
            self.note_noise(self.td_error)

        self.cell, self.column = row * table.width + action, action
        self.sight = self.next_sight
        self.place = self.next_place
        if self.traces is not None:
            # Watkins's cut: what follows a move that the rule does not value says nothing about play before it.
            best = table.q[self.cell] >= table.best_value(row * table.width, legal)
            if self.why == _MISTAKE if self.on_policy else not best:
                self.traces.length = 0
        return table.members[action]

    def choose_plainly(self, legal: bytes, epsilon: float) -> int:
        """`play`, with a shortcut for its usual outcome that halves the time of a tick."""
        roll = 0.0 if self.first_tie and self.skill == 1 else self.stream.roll()
        if roll < epsilon or self.skill < 1 or self.planning:
            self.legal = legal
            return int(self.play_by(roll, None, epsilon))
        self.why, roll, start = _BEST, (roll - epsilon) / (1 - epsilon), self.row * self.table.width
        if not self.learns:
            return self.table.choose_known(self.row, legal, roll)
        best = self.best_ahead if self.knows_best else self.table.best_value(start, legal)
        return self.table.choose_best(start, legal, best, roll)

    def best_in(self, row: int) -> int:
        """For a frozen agent: its column in a row where there has been a script."""
        self.row, self.legal = row, self.table.everything
        self.evidence = self.table.habit(row, self.legal)
        return int(self.choose(self.core.actions.free))

    def finish(self, reward: float, intervals: float, terms: Terms | None) -> None:
        if self.learns and intervals >= 0:
            self.table.recent.note(self.cell, reward)
            row, legal, discount = _END, self.table.everything, 0.0
            if terms is not None:
                self.meet()
                row, legal, discount = self.row, self.table.mask(terms.legal), self.core.gamma**intervals
            if self.evidence is not None:
                self.weigh(reward, discount, row, legal, self.table.habit(row, legal))
            self.learn(reward, discount, row, legal, _NONE, self.epsilon.at(self.core.decisions, 0))
            if self.careful and self.evidence is None:
                self.note_noise(self.td_error)
        self.close_stretch(reward, intervals, terms is None)
        self.evidence = None
        if self.traces is not None:
            self.traces.length = 0

    def note_noise(self, surprise: float) -> None:
        table = self.table
        table.noise_count += 1
        table.noise += (surprise * surprise - table.noise) / min(table.noise_count, _NOISE_MEMORY)

    def move_evidence(self, reward: float, intervals: float, discount: float, legal: bytes, suggestion: Action) -> None:
        """Weigh the decision in effect, and take up the evidence for the next."""
        table = self.table
        if suggestion is None:
            ahead = table.habit(self.row, legal)
        else:
            ahead = self.evidence_on(self.row, table.combinations.columns[suggestion])
        if self.learns and intervals >= 0:
            self.earn(reward, intervals, ahead is not None and ahead.suggestion != self.column)
            if self.evidence is not None:
                self.weigh(reward, discount, self.row, legal, ahead)
        self.evidence, self.preferred = ahead, _NONE if ahead is None else ahead.suggestion
        paused = intervals < 0 and self.stretch is not None
        if self.learns and ahead is not None and suggestion is not None and not paused:
            for evidence in table.evidence[self.row]:
                evidence.times *= _HABIT_KEPT
            ahead.times += 1

    def evidence_on(self, row: int, suggestion: int) -> Evidence:
        for evidence in self.table.evidence.get(row, ()):
            if evidence.suggestion == suggestion:
                return evidence
        evidence = Evidence(suggestion, self.table.width)
        if self.learns:
            self.table.evidence.setdefault(row, []).append(evidence)
        return evidence

    def weigh(self, reward: float, discount: float, row: int, legal: bytes, ahead: Evidence | None) -> None:
        """Add the decision in effect to its evidence. The future is that of play as it really goes."""
        table, evidence = self.table, self.evidence
        assert evidence is not None
        table.earned, table.faded = table.earned + reward, table.faded + 1 - discount
        if row == _END:
            future_value = 0.0
        elif ahead is None:
            future_value = table.best_value(row * table.width, table.among_known(row, legal))
        elif ahead.runs or evidence.runs:  # a future that is not known yet is taken to be like the present
            future_value = ahead.value if ahead.runs else evidence.value
        else:  # or like the average. With 0, a constant in every reward would pass for a trend.
            future_value = table.earned / table.faded if table.faded else 0.0
        late = table.late.get(self.cell)
        target = reward + discount * future_value
        self.note_noise(evidence.record(self.column, target, late.mean if late else 0.0, self.column == self.preferred))

    def mark(self) -> Mark:
        suggestion = _NONE if self.evidence is None else self.evidence.suggestion
        return TableMark(self.pack_cell(self.cell), self.table.visits[self.cell] + 1, suggestion, self.pack_trace())

    def credit(self, mark: Mark, amount: float) -> None:
        assert isinstance(mark, TableMark)
        key, action = mark.cell
        row = self.table.place(key)
        self.credit_cell(row * self.table.width + action, mark.use, amount, self.unpack_trace(mark.trace))
        if mark.suggestion != _NONE:
            self.evidence_on(row, mark.suggestion).credit(action, amount)

    def explain(self, action: Action, terms: Terms) -> Explanation:
        table, features = self.table, self.core.features
        key = self.key()
        row = table.index.find_key(key)
        values, visits, near = table.row_values(row).tolist(), table.row_visits(row), table.members
        columns: Sequence[int] = range(table.width)
        if table.has_parts:
            near = tuple(dict.fromkeys([*self.core.actions.around(action), terms.suggestion or action]))
            columns = [table.combinations.columns[each] for each in near]
            values, visits = [values[column] for column in columns], [visits[column] for column in columns]
        untried = tuple([table.members[column] for column in columns if not table.known[row * table.width + column]])
        senses = {} if features is None else features.senses(self.one(self.sight, self.place))
        by_action = dict(zip(near, values, strict=True)), dict(zip(near, visits, strict=True))
        return Explanation(table.index.words(key), senses, *by_action, untried)

    def pack(self, in_episode: bool) -> Record:
        if not in_episode:
            return {}
        sight, features = self.one(self.sight, self.place), self.core.features
        return {
            "state": self.key() if features is None else features.labels(sight),
            "trace": self.pack_trace(),
            "suggestion": _NONE if self.evidence is None else self.evidence.suggestion,
            "preferred": self.preferred,
            "stretch": self.pack_stretch(),
        }

    def restore(self, record: Record, action: Action, terms: Terms) -> None:
        if action is None:
            return
        last = self.table.width - 1
        trace = self.checked_trace(record["trace"])
        suggestion = whole(record["suggestion"], "a suggestion", _NONE, last)
        self.preferred = whole(record["preferred"], "an action", _NONE, last)
        self.restore_stretch(record.get("stretch"))
        self.look(record["state"], terms)
        self.meet()
        self.sight, self.column = self.next_sight, self.table.combinations.columns[action]
        self.cell = self.row * self.table.width + self.column
        self.evidence = None if suggestion == _NONE else self.evidence_on(self.row, suggestion)
        if self.traces is not None:
            self.traces.refill(self.unpack_trace(trace))

    def unpack_mark(self, packed: Any) -> Mark:
        cell, use, suggestion, trace = packed
        [(cell, _), *trace] = self.checked_trace([(cell, 1.0), *trace])
        return TableMark(
            cell, whole(use, "a use", 1), whole(suggestion, "a suggestion", _NONE, self.table.width - 1), trace
        )

    def pack_cell(self, cell: int) -> Cell:
        return self.table.index.keys[cell // self.table.width], cell % self.table.width

    def pack_trace(self) -> list[tuple[Cell, float]]:
        return [(self.pack_cell(cell), strength) for cell, strength in self.traces.entries()] if self.traces else []

    def unpack_trace(self, trace: Sequence[tuple[Cell, float]]) -> list[tuple[int, float]]:
        return [(self.table.place(key) * self.table.width + action, strength) for (key, action), strength in trace]

    def checked_trace(self, trace: Sequence[tuple[Cell, float]]) -> list[tuple[Cell, float]]:
        index, last = self.table.index, self.table.width - 1
        return [
            ((index.checked_key(key), whole(action, "an action", 0, last)), fraction(strength, "a trace"))
            for (key, action), strength in listed(trace, "a trace")
        ]
