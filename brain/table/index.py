"""Which row of a table a state has. A state's key is its code, or without features the plain state itself."""

import warnings

import numpy as np

from ..policy.agent import Batch, States, located
from ..spaces.features import Features
from ..spaces.states import Plain, plain
from ..support import checks
from ..support.buffers import Buffer, filled, grown

UNSEEN = 0
"""The row of every state not met yet. It holds the initial values, and is never written to."""

_ARRAY = np.ndarray
_NOVEL_RUN = 10_000  # new states in a row that look like continuous numbers


class Sightings(Batch):
    """A crowd's states, looked up. `sights` has each as the index reads it."""

    def __init__(self, rows: Buffer, sights: States) -> None:
        self.rows, self.sights = rows, sights


class StateIndex:
    def __init__(self, features: Features | None) -> None:
        self.features = features
        self.keys: list[Plain] = [None]  # by row
        self.rows: dict[Plain, int] = {}
        self.direct = filled(64, np.int32)  # `rows` again for small whole keys, where an array beats a dict
        self.novel = 0  # new states in a row
        self.warned = False

    def sight(self, state: object) -> Plain:
        """The state in a form that the game cannot change afterwards, and that `find` takes."""
        if self.features is not None:
            return self.features.ordered(state)
        if type(state) is int or type(state) is tuple or type(state) is str:
            return state
        if type(state) is _ARRAY and state.ndim == 1 and state.dtype.kind in "biu":
            return tuple(state.tolist())
        return plain(state)

    def find(self, sight: Plain) -> int:
        """The row, or UNSEEN. A state that could not be stored is refused."""
        if self.features is not None:
            if self.features.wide:
                return self.find_key(self.features.read_wide(sight))
            return self.find_code(self.features.read(sight))
        if type(sight) is int and not sight >> 29:  # from 0 to half a billion
            return self.find_code(sight)
        return self.find_plain(sight)

    def find_plain(self, sight: Plain) -> int:
        try:
            row = self.rows.get(sight)
        except TypeError:
            row = None
        return self.find_key(plain(sight)) if row is None else row

    def key(self, sight: Plain) -> Plain:
        if self.features is None:
            return plain(sight)
        return self.features.read_wide(sight) if self.features.wide else self.features.read(sight)

    def checked_key(self, key: Plain) -> Plain:
        """For a key from a snapshot."""
        if self.features is None:
            return plain(key)
        return checks.whole(key, "a state's code", 0, self.features.size - 1)

    def find_code(self, code: int) -> int:
        if code < len(self.direct) and self.direct[code]:
            return int(self.direct[code])
        return self.find_new_code(code)

    def find_new_code(self, code: int) -> int:
        row = self.find_key(code)
        if row and code < 65_536 + 16 * len(self.keys):  # so that memory follows the states met
            if code >= len(self.direct):
                self.direct = grown(self.direct, code + 1)
            self.direct[code] = row
        return row

    def find_key(self, key: Plain) -> int:
        return self.rows.get(key, UNSEEN)

    def find_many(self, states: States, places: np.ndarray | None, adding: bool) -> Sightings:
        if isinstance(states, _ARRAY):
            states = states.copy() if places is None else states[places]
        elif places is not None:
            states = [states[at] for at in places.tolist()]
        codes = self.codes(states)
        sights: Buffer = states
        if codes is None:
            sights = states.tolist() if isinstance(states, _ARRAY) else list(states)
        known: Buffer = None if codes is None else codes.data
        rows, unmet = np.empty(len(states), np.int64).data, set()
        npc = 0
        try:
            for npc in range(len(states)):
                if codes is None:
                    sights[npc] = self.sight(sights[npc])
                    rows[npc] = self.find(sights[npc])
                else:
                    rows[npc] = self.find(self.sight(sights[npc])) if known[npc] < 0 else self.find_code(known[npc])
                if adding and rows[npc] == 0:
                    unmet.add(self.key(self.sight(sights[npc])))
        except (TypeError, ValueError) as error:
            raise located(error, "states", npc if places is None else int(places[npc])) from None
        self.check_room(len(unmet))
        return Sightings(rows, sights)

    def codes(self, states: States) -> np.ndarray | None:
        """Whole-number keys for an array of states, if they can be had without a Python object per NPC."""
        if not isinstance(states, _ARRAY):
            return None
        if self.features is None:
            return states.astype(np.int64, copy=False) if states.ndim == 1 and states.dtype.kind in "iu" else None
        if states.dtype.kind in "biuf" and states.shape[1:] == (self.features.count,) and not self.features.wide:
            return self.features.codes(states)
        return None

    def check_room(self, new: int) -> None:
        if len(self.rows) + new > checks.MAX_STATES:
            raise ValueError(f"a table holds at most {checks.MAX_STATES:,} states. Use fewer features or coarser Bins.")

    def watch_novelty(self) -> None:
        self.novel += 1
        if self.novel >= _NOVEL_RUN and not self.warned:
            self.warned = True
            warnings.warn(
                f"this table has met {_NOVEL_RUN:,} new states in a row, so its states look continuous and it "
                "cannot learn from them. Cut numbers into a few levels with features={name: brain.Bins(...)}.",
                stacklevel=2,
            )

    def add(self, key: Plain) -> int:
        row = len(self.keys)
        self.keys.append(key)
        self.rows[key] = row
        return row

    def fill(self, keys: list[Plain]) -> None:
        """Give an empty index all its keys at once."""
        self.check_room(len(keys))
        self.rows = dict(zip(keys, range(1, len(keys) + 1), strict=True))
        if len(self.rows) < len(keys):
            raise ValueError("a state stands twice")
        self.keys = [None, *keys]

    def words(self, key: Plain) -> str:
        return checks.show(key) if self.features is None else self.features.words(key)
