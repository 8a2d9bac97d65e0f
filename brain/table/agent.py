"""One NPC on a table: what it sees and how it chooses. `q_learning` has how it learns."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..policy import agent as seam
from ..policy.agent import Explanation, States
from ..policy.exploring import chance_to_try
from ..policy.options import Options
from ..spaces.actions import Action
from ..spaces.states import Plain, label
from ..support.checks import Record, fraction, whole
from ..support.random_stream import RandomStream
from .evidence import Evidence
from .q_learning import END, QLearner
from .store import Store

# As C numbers.
_BEST, _EXPLORED, _FORCED, _UNSEEN = seam.BEST, seam.EXPLORED, seam.FORCED, seam.UNSEEN
_MISTAKE, _SUGGESTED, _END = seam.MISTAKE, seam.SUGGESTED, END
_NONE = -1
_TRIES_COUNTED = 30  # by careful exploring, or old experience would rule an action out for good
_TRIES_AHEAD = 3  # a value moves only part of the way at first, so it understates a blunder
_NOISE_MEMORY = 1000  # updates
_HABIT_KEPT = 1 - 1 / 200  # of the other suggestions' counts, so that a new habit takes over


class TableAgent(QLearner):
    """A sight is one state as the index reads it, or a crowd's states together with a place among them."""

    def __init__(self, table: Store, options: Options, stream: RandomStream) -> None:
        QLearner.__init__(self, table, options, stream)
        self.needs_next_action = options.rule == "sarsa"
        self.row = 0  # of the state looked at
        self.next_sight: Plain = None
        self.sight: Plain = None  # of the decision in effect
        self.next_place = self.place = _NONE
        self.evidence: Evidence | None = None  # that the decision in effect adds to
        self.preferred = _NONE  # what that evidence favoured

    def look(self, state: object) -> None:
        self.next_sight = self.table.index.sight(state)
        self.next_place = _NONE
        self.row = self.table.index.find(self.next_sight)
        if self.row == 0 and self.learns:
            self.table.index.check_room(1)

    def look_many(self, states: States, places: np.ndarray | None) -> object:
        return self.table.index.find_many(states, places, self.learns)

    def look_next(self, batch: Plain) -> None:
        sightings = batch
        self.next_sight = sightings.sights
        self.next_place = sightings.taken
        self.row = sightings.rows[sightings.taken]
        sightings.taken += 1
        if self.row == 0:  # an NPC earlier in the crowd may just have met the same new state
            self.row = self.table.index.find(self.one(self.next_sight, self.next_place))

    def one(self, sight: Plain, place: int) -> Plain:
        return sight if place == _NONE else self.table.index.sight(sight[place])

    def is_unchanged(self) -> bool:
        return bool(self.key() == self.table.index.key(self.one(self.next_sight, self.next_place)))

    def key(self) -> Plain:
        """Of the decision in effect. Only a frozen NPC can be in a state with no row."""
        index, row = self.table.index, self.cell // self.table.width
        return index.keys[row] if row else index.key(self.one(self.sight, self.place))

    def meet(self) -> int:
        """The row of the state looked at. A learner gives it one if it has none."""
        if self.row:
            self.table.index.novel = 0
        elif self.learns:
            index = self.table.index
            index.watch_novelty()
            return self.table.place(index.key(self.one(self.next_sight, self.next_place)))
        return self.row

    def decide(self, reward: float, discount: float, legal: bytes, forced: Action, suggestion: Action) -> Action:
        table = self.table
        if table.has_parts:
            legal = table.mask(legal)
        row = self.meet()
        epsilon = self.epsilon.end if self.epsilon.fixed else self.epsilon.at(self.core.decisions, 0)
        learning, self.knows_best = self.learns and discount >= 0, False
        weighed = self.evidence is not None
        if weighed or suggestion is not None or table.evidence:
            self.move_evidence(reward, discount, row, legal, suggestion)

        # SARSA learns from the action that comes next. The other rules learn first, and so choose better.
        if learning and not self.needs_next_action:
            self.learn(reward, discount, row, legal, _NONE, epsilon)
        if forced is not None:
            self.why, action = _FORCED, table.combinations.columns[forced]
        elif self.evidence is not None:
            action = self.choose_by_script(row, legal, epsilon, self.evidence, suggestion is not None)
        else:
            action = self.choose(row, legal, epsilon)
        if learning and self.needs_next_action:
            self.learn(reward, discount, row, legal, _NONE if self.why == _MISTAKE else action, epsilon)
        if learning and self.careful and not weighed:
            self.note_noise(self.td_error)

        self.cell, self.column = row * table.width + action, action
        self.sight = self.next_sight
        self.place = self.next_place
        if self.traces is not None:
            # Watkins's cut: what follows a move that the rule does not value says nothing about play before it.
            valued = self.why != _MISTAKE if self.on_policy else table.q[self.cell] >= table.best_value(row, legal)
            self.traces.length *= valued
        return table.members[action]

    def finish(self, reward: float, discount: float, legal: bytes | None) -> None:
        if self.learns and discount >= 0:
            row, mask = _END, self.table.everything
            if legal is not None:
                row, mask = self.meet(), self.table.mask(legal)
            if self.evidence is not None:
                self.weigh(reward, discount, row, mask, self.table.habit(row, mask))
            self.learn(reward, discount, row, mask, _NONE, self.epsilon.at(self.core.decisions, 0))
            if self.careful and self.evidence is None:
                self.note_noise(self.td_error)
        self.evidence = None
        if self.traces is not None:
            self.traces.length = 0

    def choose(self, row: int, legal: bytes, epsilon: float) -> int:
        # One random number serves twice: whether to explore and, stretched back to [0, 1), which action.
        roll = 0.0 if self.first_tie and self.skill == 1 else self.stream.roll()
        if roll >= epsilon and self.skill == 1 and not self.planning:  # a shortcut for the usual case
            return self.choose_best(row, legal, (roll - epsilon) / (1 - epsilon))
        return self.choose_with(roll, row, legal, epsilon)

    def choose_with(self, roll: float, row: int, legal: bytes, epsilon: float) -> int:
        table = self.table
        self.why = _EXPLORED
        if self.planning and epsilon and self.row:  # a model cannot plan with an action that it has never seen
            untried = self.untried(row, legal)
            if untried is not None:
                return table.choose(row, untried, 0.0, roll)
        if roll < epsilon:
            action = table.choose(row, legal, 0.0, roll / epsilon)
            if not self.careful or self.dares(row, legal, action):
                return action
            roll = self.stream.roll()
        else:
            roll = (roll - epsilon) / (1 - epsilon)
        return self.choose_by_skill(row, legal, roll) if self.skill < 1 else self.choose_best(row, legal, roll)

    def choose_best(self, row: int, legal: bytes, roll: float) -> int:
        self.why = _BEST if self.row else _UNSEEN
        if not self.learns:
            return self.table.choose_known(row, legal, roll)
        best = self.best_ahead if self.knows_best else self.table.best_value(row, legal)
        return self.table.choose_by(best, row, legal, 1.0, roll)

    def choose_by_skill(self, row: int, legal: bytes, roll: float) -> int:
        table, self.why = self.table, _BEST if self.row else _UNSEEN
        considered = legal if self.learns else table.among_known(row, legal)
        action = table.choose(row, considered if self.skill else legal, self.skill, roll)
        if not considered[action] or table.q[row * table.width + action] < table.best_value(row, considered):
            self.why = _MISTAKE
        elif self.first_tie and self.skill:
            return table.choose(row, considered, 1.0, 0.0)
        return action

    def untried(self, row: int, legal: bytes) -> bytes | None:
        table, mask = self.table, None
        for action in range(table.width):
            cell = row * table.width + action
            if legal[action] and not table.visits[cell] and table.q[cell] == table.initial:
                mask = mask or bytearray(table.width)
                mask[action] = 1
        return None if mask is None else bytes(mask)

    def dares(self, row: int, legal: bytes, action: int) -> bool:
        table, cell = self.table, row * self.table.width + action
        regret = table.best_value(row, legal) - table.q[cell]
        tries = min(table.visits[cell] + _TRIES_AHEAD, _TRIES_COUNTED) if table.visits[cell] else 0
        return self.stream.roll() < chance_to_try(tries, regret, table.noise)

    def note_noise(self, surprise: float) -> None:
        table = self.table
        table.noise_count += 1
        table.noise += (surprise * surprise - table.noise) / min(table.noise_count, _NOISE_MEMORY)

    def move_evidence(self, reward: float, discount: float, row: int, legal: bytes, suggestion: Action) -> None:
        """Weigh the decision in effect, and take up the evidence for the next."""
        ahead = self.evidence_at(row, legal, suggestion)
        if self.learns and discount >= 0 and self.evidence is not None:
            self.weigh(reward, discount, row, legal, ahead)
        self.evidence = ahead
        if ahead is not None:
            self.preferred = ahead.verdict(legal, self.table.noise)

    def evidence_at(self, row: int, legal: bytes, suggestion: Action) -> Evidence | None:
        """On today's suggestion or, with none, on the usual one. A learner counts the suggestion."""
        if suggestion is None:
            return self.table.habit(row, legal)
        found = self.evidence_on(row, self.table.combinations.columns[suggestion])
        if self.learns:
            for evidence in self.table.evidence[row]:
                evidence.times *= _HABIT_KEPT
            found.times += 1
        return found

    def evidence_on(self, row: int, suggestion: int) -> Evidence:
        for evidence in self.table.evidence.get(row, ()):
            if evidence.suggestion == suggestion:
                return evidence
        evidence = Evidence(suggestion, self.table.width)
        if self.learns:
            self.table.evidence.setdefault(row, []).append(evidence)
        return evidence

    def choose_by_script(self, row: int, legal: bytes, epsilon: float, evidence: Evidence, suggested: bool) -> int:
        table, preferred = self.table, self.preferred
        roll = self.stream.roll() if epsilon else 1.0
        if roll < epsilon:
            near = table.combinations.neighbours(preferred, legal) if table.has_parts else legal
            action = table.choose(row, near, 0.0, roll / epsilon)
            if action != preferred and self.stream.roll() < evidence.chance(action, preferred, table.noise):
                self.why = _EXPLORED
                return action
        if self.skill < 1 and self.stream.roll() >= self.skill:
            action = table.choose(row, legal, self.skill, self.stream.roll())
            if action != preferred:
                self.why = _MISTAKE
                return action
        self.why = _SUGGESTED if suggested and preferred == evidence.suggestion else _BEST
        return preferred

    def weigh(self, reward: float, discount: float, row: int, legal: bytes, ahead: Evidence | None) -> None:
        """Add the decision in effect to its evidence. The future is that of the script as it is really played."""
        table, evidence = self.table, self.evidence
        assert evidence is not None
        if not row:
            future_value = 0.0
        elif ahead is None:
            future_value = table.best_value(row, table.among_known(row, legal))
        else:  # a future that is not known yet is taken to be like the present, not to be free
            future_value = ahead.value if ahead.runs else evidence.value
        late = table.late.get(self.cell)
        target = reward + discount * future_value
        self.note_noise(evidence.record(self.column, target, late.mean if late else 0.0, self.column == self.preferred))

    def mark(self) -> Plain:
        suggestion = _NONE if self.evidence is None else self.evidence.suggestion
        return self.pack_cell(self.cell), self.table.visits[self.cell] + 1, suggestion, self.pack_trace()

    def credit(self, mark: Plain, amount: float) -> None:
        (key, action), use, suggestion, trace = mark
        row = self.table.place(key)
        self.credit_cell(row * self.table.width + action, use, amount, self.unpack_trace(trace))
        if suggestion != _NONE:
            self.evidence_on(row, suggestion).credit(action, amount)

    def explain(self, action: Action) -> Explanation:
        table, features = self.table, self.core.features
        key = self.key()
        row = table.index.find_key(key)
        values, visits, near = table.row_values(row).tolist(), table.row_visits(row), table.members
        if table.has_parts:
            near = tuple(dict.fromkeys(self.core.actions.around(action)))
            columns = [table.combinations.columns[each] for each in near]
            values, visits = [values[column] for column in columns], [visits[column] for column in columns]
        senses = {} if features is None else features.senses(self.one(self.sight, self.place))
        by_action = dict(zip(near, values, strict=True)), dict(zip(near, visits, strict=True))
        return Explanation(table.index.words(key), senses, *by_action)

    # Marks and snapshots name states by their keys: another copy of the policy may have them in other rows.

    def pack(self, in_episode: bool) -> Record:
        if not in_episode:
            return {}
        sight, features = self.one(self.sight, self.place), self.core.features
        return {
            "state": self.key() if features is None else [*map(label, features.senses(sight).values())],
            "trace": self.pack_trace(),
            "suggestion": _NONE if self.evidence is None else self.evidence.suggestion,
            "preferred": self.preferred,
        }

    def restore(self, record: Record, action: Action, marks: Sequence[Plain]) -> None:
        last = self.table.width - 1
        for cell, use, suggestion, trace in marks:
            self.check_trace([(cell, 1.0), *trace])
            whole(use, "a use", 1)
            whole(suggestion, "a suggestion", _NONE, last)
        if action is None:
            return
        self.check_trace(record["trace"])
        suggestion = whole(record["suggestion"], "a suggestion", _NONE, last)
        self.preferred = whole(record["preferred"], "an action", _NONE, last)
        self.look(record["state"])
        row = self.meet()
        self.sight, self.column = self.next_sight, self.table.combinations.columns[action]
        self.cell = row * self.table.width + self.column
        self.evidence = None if suggestion == _NONE else self.evidence_on(row, suggestion)
        if self.traces is not None:
            self.traces.refill(self.unpack_trace(record["trace"]))

    def pack_cell(self, cell: int) -> tuple[Plain, int]:
        return self.table.index.keys[cell // self.table.width], cell % self.table.width

    def pack_trace(self) -> list[Plain]:
        return [(self.pack_cell(cell), strength) for cell, strength in self.traces.entries()] if self.traces else []

    def unpack_trace(self, trace: Sequence[Plain]) -> list[tuple[int, float]]:
        return [(self.table.place(key) * self.table.width + action, strength) for (key, action), strength in trace]

    def check_trace(self, trace: Sequence[Plain]) -> None:
        for (key, action), strength in trace:
            self.table.index.checked_key(key)
            whole(action, "an action", 0, self.table.width - 1)
            fraction(strength, "a trace")
