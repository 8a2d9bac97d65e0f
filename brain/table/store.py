"""A table's rows: values, visits, and what some ways of learning keep beside them."""

from typing import Any

import numpy as np

from ..policy.core import Core
from ..policy.skill import typical
from ..policy.values import Values
from ..spaces.actions import Action
from ..spaces.states import Plain
from ..support.buffers import Buffer, extended
from ..support.checks import finite, show
from .combinations import Combinations
from .evidence import Evidence
from .index import StateIndex
from .late_rewards import LateReward
from .recent import Recent

_EMPTY = np.zeros(0).data, np.zeros(0, np.int64).data, np.zeros(0, np.uint8).data
_ROWS_SAMPLED = 4096
_LARGEST_GROWTH = 500_000  # cells at a time, so that no tick stalls while memory is cleared


class Store(Values):
    def __init__(self, core: Core, initial: float) -> None:
        self.combinations = Combinations(core.actions)
        Values.__init__(self, self.combinations.everything, 0)
        self.width = len(self.everything)
        self.core, self.members, self.has_parts = core, self.combinations.members, core.actions.named
        self.index = StateIndex(core.features)
        self.initial = finite(initial, "initial")
        self.visits: Buffer = None
        self.known: Buffer = None  # 1 where a value was learned or given
        self.memory = [bytearray(), bytearray(), bytearray()]  # behind `q`, `visits` and `known`
        self.grow(1)
        self.model: Any = None  # made when a controller first plans
        self.late: dict[int, LateReward] = {}  # by cell
        self.evidence: dict[int, list[Evidence]] = {}  # by row, one for each action suggested there
        self.recent = Recent()
        self.noise, self.noise_count = 0.0, 0  # the mean squared TD error of careful and scripted learners
        self.earned = self.faded = 0.0  # over scripted decisions, the sums of rewards and of one minus the discount

    def grow(self, rows: int) -> None:
        cells = rows * self.width
        more = [np.full(cells, self.initial).tobytes(), bytes(8 * cells), bytes(cells)]
        self.q, self.visits, self.known = _EMPTY  # a view would stop its memory from growing in place
        try:
            for at in 2, 1, 0:
                self.memory[at] = extended(self.memory[at], more[at])
        finally:
            self.known = memoryview(self.memory[2])
            self.visits = memoryview(self.memory[1]).cast("q")
            self.q = memoryview(self.memory[0]).cast("d")

    def find(self, state: object) -> int:
        return self.index.find(self.index.sight(state))

    def meet(self, state: object) -> int:
        """The state's row, added if it has none."""
        sight = self.index.sight(state)
        return self.index.find(sight) or self.place(self.index.key(sight))

    def place(self, key: Plain) -> int:
        """The key's row, added if it has none."""
        row = self.index.find_key(key)
        if row:
            return row
        self.index.check_room(1)
        # The arrays grow before the key is added, so a save from another thread never sees a key with no row.
        if len(self.index.keys) * self.width == len(self.q):
            self.grow(min(len(self.index.keys), 1 + _LARGEST_GROWTH // self.width))
        return self.index.add(key)

    def mask(self, legal: bytes) -> bytes:
        """From a byte per choice of each part to a byte per column."""
        return self.combinations.mask(legal) if self.has_parts else legal

    def assign(self, state: object, values: object) -> None:
        given = values.tolist() if isinstance(values, np.ndarray) else values
        if not isinstance(given, (list, tuple, range)) or len(given) != self.width:
            raise ValueError(f"values needs {self.width} numbers, one per action; got {show(values)}")
        checked = [finite(value, "each of values") for value in given]
        self.core.enter()
        try:
            row = self.meet(state)
            for action in range(self.width):
                self.q[row * self.width + action] = checked[action]
                self.known[row * self.width + action] = 1
            self.core.edits += 1
            if self.evidence:
                self.evidence.pop(row, None)  # or the script would still overrule them
        finally:
            self.core.busy = False

    def among_known(self, row: int, legal: bytes) -> bytes:
        """The legal actions that have been tried here, if any have."""
        start, tried, untried = row * self.width, 0, 0
        for action in range(self.width):
            tried += legal[action] & self.known[start + action]
            untried += legal[action] > self.known[start + action]
        if not tried or not untried:
            return legal
        mask = bytearray(self.width)
        for action in range(self.width):
            mask[action] = legal[action] & self.known[start + action]
        return bytes(mask)

    def choose_known(self, row: int, legal: bytes, roll: float) -> int:
        """One of the best, for play that will not explore: an untried action's value is only a guess."""
        start = row * self.width
        action = self.choose_best(start, legal, self.best_value(start, legal), roll)
        if self.known[start + action] and self.q[start + action] != self.initial:
            return action  # the usual case, spared the mask: it is known, and ties with no untried one
        return self.choose(start, self.among_known(row, legal), 0.0, roll)

    def habit(self, row: int, legal: bytes) -> Evidence | None:
        """The evidence on the legal action that has been suggested most in this state."""
        usual = None
        for evidence in self.evidence.get(row, ()):
            if legal[evidence.suggestion] and (usual is None or evidence.times > usual.times):
                usual = evidence
        return usual

    def best_action(self, state: object, legal: object) -> Action:
        """Where there has been no script."""
        return self.members[self.choose_known(self.find(state), self.mask(self.core.actions.mask(legal)), 0.0)]

    def fill(self, keys: list[Plain], values: Buffer, visits: Buffer, known: Buffer) -> None:
        """Give an empty table all its rows at once. Each array has a row per key, or is one number for all."""
        self.grow(len(keys))
        self.index.fill(keys)
        for matrix, given in zip(self.matrices(), (values, visits, known), strict=True):
            matrix[:] = given

    def matrices(self) -> list[np.ndarray]:
        """Values, visits and `known`, with a row per state met. They are views, good until a state is added."""
        rows = len(self.index.keys)
        arrays = [np.frombuffer(self.memory[at], np.dtype(kind)) for at, kind in enumerate(["f8", "i8", "?"])]
        return [array.reshape(-1, self.width)[1:rows] for array in arrays]

    def losses(self) -> list[float]:
        """What taking an action other than the best typically loses, in the states that are met most."""
        values, visits, known = (matrix[:: 1 + len(matrix) // _ROWS_SAMPLED] for matrix in self.matrices())
        best = np.where(known, values, -np.inf).max(axis=1, keepdims=True, initial=-np.inf)
        weights = np.broadcast_to(visits.sum(axis=1, keepdims=True) + 1.0, values.shape)
        return typical((best - values)[known], weights[known])

    def row_values(self, row: int) -> np.ndarray:
        return np.array([self.q[row * self.width + action] for action in range(self.width)])

    def row_visits(self, row: int) -> list[int]:
        return [self.visits[row * self.width + action] for action in range(self.width)]
