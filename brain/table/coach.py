"""A table with workers. Each learns on a copy of its own, so as to play well, and the parent learns from them all."""

import marshal
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..policy.agent import NO_LESSON, Agent, Mark
from ..policy.coach import Coach, Scout
from ..policy.options import Options
from ..policy.transition import Transition
from ..spaces.actions import Terms
from ..spaces.states import Plain, plain
from .agent import TableAgent
from .store import Store

_MARKS_KEPT = 100_000  # for each worker's late rewards
_NO_REFERENCES = 2  # a version of `marshal` in which equal states are written alike


class Played(NamedTuple):
    """One decision, in a form that means the same in every process."""

    npc: int
    state: str
    legal: bytes
    column: int
    suggestion: int | None
    reward: float
    intervals: float
    next_state: str | None
    next_legal: bytes | None


@dataclass
class Report:
    first: int
    """The worker's number for the first decision."""
    played: list[Played] = field(default_factory=list)
    credits: list[tuple[int, float]] = field(default_factory=list)


def _as_text(state: object) -> str:
    """A listener's states are text, so that a snapshot can keep them."""
    return marshal.dumps(plain(state), _NO_REFERENCES).hex()


def _from_text(text: str) -> Plain:
    return marshal.loads(bytes.fromhex(text))


class TableScout(Scout):
    def __init__(self, table: Store) -> None:
        self.table, self.heard = table, Report(0)

    def listener(self, npc: int) -> _Ear:
        return _Ear(self, npc)

    def report(self) -> Report:
        report = self.heard
        self.heard = Report(report.first + len(report.played))
        return report


class _Ear:
    def __init__(self, scout: TableScout, npc: int) -> None:
        self.scout, self.npc, self.index = scout, npc, scout.table.index

    def read(self, state: object, agent: Agent) -> str:
        sight, features = self.index.sight(state), self.index.features
        return _as_text(sight if features is None else features.labels(sight))

    def hear(self, transition: Transition) -> str:
        state, terms, action, reward, intervals, next_state, next_terms = transition
        columns, heard = self.scout.table.combinations.columns, self.scout.heard
        column, suggestion = columns[action], columns.get(terms.suggestion)
        next_legal = None if next_terms is None else next_terms.legal
        played = Played(self.npc, state, terms.legal, column, suggestion, reward, intervals, next_state, next_legal)
        heard.played.append(played)
        return str(heard.first + len(heard.played) - 1)

    def hear_late(self, heard: str, amount: float) -> None:
        self.scout.heard.credits.append((int(heard), amount))


class TableCoach(Coach):
    def __init__(self, table: Store) -> None:
        self.table = table
        self.marks: dict[int, dict[int, tuple[TableAgent, Mark]]] = {}  # by worker, and by its number for a decision

    def absorb(self, worker: int, report: object, options: Sequence[Options]) -> None:
        assert isinstance(report, Report)
        marks = self.marks.setdefault(worker, {})
        by_npc: dict[int, dict[int, Played]] = {}
        for number, played in enumerate(report.played, report.first):
            by_npc.setdefault(played.npc, {})[number] = played
        for npc, own in by_npc.items():
            # Those who joined a crowd during the run have no options here, and take the last NPC's.
            agent, last = TableAgent(self.table, options[min(npc, len(options) - 1)], self.table.core.stream), None
            for number, played in own.items():
                self._take(agent, last, played)
                marks[number], last = (agent, agent.mark()), played
            self._take(agent, last, None)
        for number, amount in report.credits:
            if number in marks:
                agent, mark = marks[number]
                agent.credit(mark, amount)
        for number in range(max(report.first - _MARKS_KEPT, 0), report.first + len(report.played) - _MARKS_KEPT):
            del marks[number]

    def _take(self, agent: TableAgent, last: Played | None, now: Played | None) -> None:
        """Learn from `last`, and make `now` the decision in effect."""
        reward, intervals = (0.0, NO_LESSON) if last is None else (last.reward, last.intervals)
        if last is not None and (now is None or (last.next_state, last.next_legal) != (now.state, now.legal)):
            if last.next_state is None or last.next_legal is None:
                agent.last_lesson(None, reward, intervals, None)
            else:
                terms = Terms(last.next_legal, (), None, None)
                agent.last_lesson(_from_text(last.next_state), reward, intervals, terms)
            reward, intervals = 0.0, NO_LESSON
        if now is not None:
            members = self.table.members
            suggestion = None if now.suggestion is None else members[now.suggestion]
            terms = Terms(now.legal, (), members[now.column], suggestion)
            agent.next_decision(_from_text(now.state), reward, intervals, terms)
