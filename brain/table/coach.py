"""A table with workers. Each learns on a copy of its own, so as to play well, and the parent learns from them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..policy.agent import NO_LESSON, Mark
from ..policy.coach import Coach, Scout
from ..policy.options import Options
from ..policy.transition import Transition
from ..spaces.actions import Terms
from .agent import TableAgent
from .store import Store

_MARKS_KEPT = 100_000  # for each worker's late rewards


@dataclass(slots=True)
class Played:
    """One decision, in a form that means the same in every process. States are as the index reads them."""

    npc: int
    state: object
    legal: bytes
    column: int
    suggestion: int | None
    reward: float
    intervals: float
    next_state: object
    next_legal: bytes | None


class TableScout(Scout):
    def __init__(self, table: Store) -> None:
        self.table, self.count = table, 0
        self.played: list[Played] = []
        self.credits: list[tuple[int, float]] = []

    def listener(self, npc: int) -> object:
        return _Ear(self, npc)

    def report(self) -> object:
        report, self.played, self.credits = (self.played, self.credits), [], []
        return report


class _Ear:
    def __init__(self, scout: TableScout, npc: int) -> None:
        self.scout, self.npc, self.index = scout, npc, scout.table.index

    def read(self, state: object, terms: Terms) -> object:
        sight, features = self.index.sight(state), self.index.features
        return (sight if features is None else features.labels(sight),)  # wrapped, as None is a state too

    def hear(self, transition: Any) -> int:
        state, terms, action, reward, intervals, after, next_terms = Transition(*transition)
        columns, scout = self.scout.table.combinations.columns, self.scout
        suggestion, next_legal = columns.get(terms.suggestion), None if next_terms is None else next_terms.legal
        scout.played.append(
            Played(
                self.npc,
                state[0],
                terms.legal,
                columns[action],
                suggestion,
                reward,
                intervals,
                after and after[0],
                next_legal,
            )
        )
        scout.count += 1
        return scout.count - 1

    def hear_late(self, number: int, amount: float) -> None:
        self.scout.credits.append((number, amount))


class TableCoach(Coach):
    def __init__(self, table: Store) -> None:
        self.table = table
        self.marks: dict[int, dict[int, tuple[TableAgent, Mark]]] = {}  # by worker, and by its number for a decision
        self.counts: dict[int, int] = {}

    def absorb(self, worker: int, report: Any, options: Sequence[Options]) -> None:
        played, credits = report
        first, marks = self.counts.get(worker, 0), self.marks.setdefault(worker, {})
        self.counts[worker] = first + len(played)
        by_npc: dict[int, list[int]] = {}
        for at, each in enumerate(played):
            by_npc.setdefault(each.npc, []).append(at)
        for npc, places in by_npc.items():
            agent, last = TableAgent(self.table, options[min(npc, len(options) - 1)], self.table.core.stream), None
            for at in places:
                self._take(agent, last, played[at])
                marks[first + at], last = (agent, agent.mark()), played[at]
            self._take(agent, last, None)
        for number, amount in credits:
            if number in marks:
                marks[number][0].credit(marks[number][1], amount)
        for number in range(max(first - _MARKS_KEPT, 0), first + len(played) - _MARKS_KEPT):
            del marks[number]

    def _take(self, agent: TableAgent, last: Played | None, now: Played | None) -> None:
        """Learn from `last`, and make `now` the decision in effect."""
        if last is not None and (now is None or (last.next_state, last.next_legal) != (now.state, now.legal)):
            terms = None if last.next_legal is None else Terms(last.next_legal, (), None, None)
            agent.last_lesson(last.next_state, last.reward, last.intervals, terms)
            last = None
        if now is not None:
            members = self.table.members
            terms = Terms(
                now.legal, (), members[now.column], None if now.suggestion is None else members[now.suggestion]
            )
            agent.next_decision(
                now.state, 0.0 if last is None else last.reward, NO_LESSON if last is None else last.intervals, terms
            )
