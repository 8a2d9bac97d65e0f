"""What a table tells the chooser. A choice is a column."""

from ..policy.options import Options
from ..policy.values import ANY_LOSS
from ..spaces.actions import Action
from ..support.random_stream import RandomStream
from .evidence import Evidence
from .q_learning import QLearner
from .store import Store

_ANY_LOSS = ANY_LOSS  # as a C number
_TRIES_AHEAD = 3  # a value moves only part of the way at first, so it understates a blunder
_RULED_OUT = 2.0  # standard errors by which the script has beaten an action, for own play to stop trying it
_CLEAR = 2.0  # standard deviations of one try: a gap between values that their noise does not explain
_WELL_TRIED = 10.0  # tries of the script's action, from which the evidence outranks the values


class TableChooser(QLearner):
    def __init__(self, table: Store, options: Options, stream: RandomStream) -> None:
        QLearner.__init__(self, table, options, stream)
        self.row = 0  # of the state looked at
        self.unseen = False  # whether it had no row until now
        self.legal = table.everything  # there, by column
        self.evidence: Evidence | None = None  # on the script's action there, if there is one
        self.preferred = -1  # what it would do there without exploring

    def encode(self, action: Action) -> int:
        return self.table.combinations.columns[action]

    def considered(self) -> bytes:
        """For play that will not explore, an untried action's value is only a guess."""
        return self.legal if self.learns else self.table.among_known(self.row, self.legal)

    def draw(self, allowance: float, roll: float) -> int:
        legal = self.legal if allowance == _ANY_LOSS else self.considered()
        return self.table.choose(self.row * self.table.width, legal, allowance, roll)

    def regret(self, choice: int, usual: int | None) -> float:
        table, evidence, start = self.table, self.evidence, self.row * self.table.width
        if usual is None or evidence is None:
            return float(table.best_value(start, self.considered()) - table.q[start + choice])
        return evidence.mean(usual) - evidence.mean(choice) if evidence.tries(usual) and evidence.tries(choice) else 0.0

    def tries(self, choice: int) -> float:
        if self.evidence is not None:
            return self.evidence.tries(choice)
        visits = self.table.visits[self.row * self.table.width + choice]
        return visits + _TRIES_AHEAD if visits else 0

    def noise(self) -> float:
        if self.evidence is not None and self.evidence.tries(self.preferred):
            return self.evidence.variance(self.preferred, self.table.noise)
        return self.table.noise

    def losses(self) -> list[float]:
        return self.table.losses()

    def habit(self) -> int | None:
        return None if self.evidence is None else self.evidence.suggestion

    def knows_its_way(self) -> bool:
        start = self.row * self.table.width
        return self.learns or any([self.table.visits[start + action] for action in range(self.table.width)])

    def proven(self, script: int) -> int:
        assert self.evidence is not None
        self.preferred = self.evidence.verdict(self.legal, self.table.noise)
        return self.preferred

    def improved(self, script: int) -> int:
        table, evidence, start = self.table, self.evidence, self.row * self.table.width
        assert evidence is not None
        if self.proven(script) != script:
            return self.preferred
        best = self.draw(0.0, self.stream.roll() if self.learns else 0.0)
        gap = table.q[start + best] - table.q[start + script]
        if self.learns:
            leaves = gap > 0 and evidence.lead(script, best, _RULED_OUT, table.noise) <= 0
        else:
            leaves = gap > 0 and (evidence.tries(script) < _WELL_TRIED or gap > _CLEAR * table.noise**0.5)
        self.preferred = best if leaves else script
        return self.preferred

    def nearby(self, choice: int, roll: float) -> int:
        table = self.table
        near = table.combinations.neighbours(choice, self.legal) if table.has_parts else self.legal
        return table.choose(self.row * table.width, near, _ANY_LOSS, roll)

    def distance(self, choice: int, other: int) -> float:
        table = self.table
        if not table.has_parts:
            return 1.0
        pairs = zip(table.members[choice], table.members[other], strict=True)
        return sum([own != theirs for own, theirs in pairs]) / len(self.core.actions.parts)

    def untried(self, roll: float) -> int | None:
        """A model cannot plan with an action that it has never seen."""
        if not self.planning or self.unseen:
            return None
        table, mask = self.table, None
        for action in range(table.width):
            cell = self.row * table.width + action
            if self.legal[action] and not table.visits[cell] and table.q[cell] == table.initial:
                mask = mask or bytearray(table.width)
                mask[action] = 1
        return None if mask is None else table.choose(self.row * table.width, bytes(mask), _ANY_LOSS, roll)
