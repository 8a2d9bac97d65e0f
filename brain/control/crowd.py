"""Many NPCs in one call."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from ..policy.agent import States
from ..policy.base import Policy
from ..policy.schedules import Decay, Setting
from ..spaces.parts import Part
from ..support.checks import Record, whole
from . import crowd_arguments as read
from . import snapshots
from .controller import Controller, enlist, pack, restoring, switching
from .crowd_ticking import actions_in_effect, finish_all, tick_all
from .decision import Decision
from .presets import OnlineController
from .receipt import Receipt

MAX_SIZE = 10_000_000


class _Shared[T]:
    """A controller's setting, which a crowd sets for everyone."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, crowd: Crowd | None, _: type) -> T:
        setting: T = self if crowd is None else getattr(crowd._leader, self._name)  # type: ignore[assignment]
        return setting

    def __set__(self, crowd: Crowd, value: T) -> None:
        getattr(crowd._leader, self._name)  # a frozen crowd has no epsilon
        for npc in crowd._leader, *crowd._npcs:
            setattr(npc, self._name, value)
        crowd._changed[self._name] = value


class Crowd[A = Any]:
    """`size` NPCs that share a policy. On a table they learn exactly what as many controllers called in order would.

    `options` go to each controller, as does setting `policy`, `alpha`, `epsilon`, `careful` or `skill` on the
    crowd. `crowd[i]` is NPC i's controller, for `decision()` and `reward()`.
    """

    __slots__ = "__weakref__", "_changed", "_kind", "_leader", "_npcs", "_options"

    alpha = _Shared[Setting | None]()
    epsilon = _Shared[float | Decay]()
    careful = _Shared[bool]()
    skill = _Shared[float]()

    def __init__(
        self, policy: Policy[A], size: int, *, controller: Callable[..., Controller[A]] = OnlineController,
        **options: object,
    ) -> None:  # fmt: skip
        self._kind, self._options = controller, options
        self._changed: dict[str, object] = {}  # settings since, which `controller` may not take as options
        self._leader = controller(policy, **options)  # checks the options, even for a crowd that starts empty
        self._npcs: list[Any] = []
        self.resize(size)

    @property
    def policy(self) -> Policy[A]:
        """Setting it starts new episodes."""
        return self._leader.policy

    @policy.setter
    def policy(self, policy: Policy[A]) -> None:
        if policy is not self.policy:
            for commit in [switching(npc, policy) for npc in (self._leader, *self._npcs)]:
                commit()

    def __len__(self) -> int:
        return len(self._npcs)

    def __getitem__(self, index: int) -> Controller[A]:
        npc: Controller[A] = self._npcs[index]
        return npc

    def __iter__(self) -> Iterator[Controller[A]]:
        return iter(self._npcs)

    def resize(self, size: int) -> None:
        """Add NPCs at the end, or drop the last ones along with the decisions that they have in effect."""
        size = whole(size, "size", 0, MAX_SIZE)
        for npc in self._npcs[size:]:
            npc.abandon()
        self._npcs = self._npcs[:size] + self._recruits(size - len(self._npcs))

    def tick(
        self, states: States | Callable[[], States], rewards: object = None, *, dt: float | None = None,
        legal: object = None, active: object = None, force: object = None, suggest: object = None,
        decide: object = False,
    ) -> np.ndarray:  # fmt: skip
        """One tick for every NPC. Each argument but `states` and `dt` is one value for all, or one per NPC.

        states: a row for each NPC, or a function that returns them all. A row may be a function too.
        active: a mask. The others are skipped, and their rows are not read.
        force, suggest: actions, or None for an NPC with none. With parts, also a column for each by name.

        For a list of actions, returns indexes into `policy.actions`, and -1 for an NPC that is not active.
        For a `Range` it returns numbers, for `OneOf` keys, and for parts a record array with a field for each.
        """
        npcs, actions = self._npcs, self.policy.core.actions
        size = len(npcs)
        if not callable(states):
            read.check_rows(states, size, "states")
        awake = None if active is None else read.flags(active, size, "active")
        places = np.arange(size, dtype=np.int64) if awake is None else np.flatnonzero(awake).astype(np.int64)
        amounts = read.rewards(rewards, size, awake)
        terms = read.terms(actions, size, places, legal, force, suggest)
        urged = read.flags(decide, size, "decide").view(np.uint8)
        columns = np.empty(size, np.int64) if awake is None else np.full(size, -1, np.int64)
        tick_all(self._leader, npcs, places.data, states, amounts, dt, terms, urged.data, columns.data)
        return columns if actions.listed else self._by_part(columns >= 0)

    def end(self, which: object, rewards: object = 0.0) -> None:
        """End the episodes of the NPCs that `which` picks, by indexes or a boolean mask.

        rewards: one for all, or one per NPC picked; with a mask, one per NPC of the crowd will also do.
        """
        indexes, cut = read.picks(which, len(self))
        finish_all(
            self._leader, [self._npcs[at] for at in indexes], None, read.rewards(cut(rewards), len(indexes)), None
        )

    def interrupt(
        self, which: object, states: States | Callable[[], States], rewards: object = 0.0, *, legal: object = None
    ) -> None:
        """Cut short the episodes of the NPCs that `which` picks; `states` has rows as `rewards` does in `end`."""
        indexes, cut = read.picks(which, len(self))
        size, actions, terms = len(indexes), self.policy.core.actions, None
        rows = cut(states() if callable(states) else states)
        read.check_rows(rows, size, "states")
        if legal is not None:
            terms = read.terms(actions, size, np.arange(size), read.cut_legal(actions, legal, cut))
        finish_all(self._leader, [self._npcs[at] for at in indexes], rows, read.rewards(cut(rewards), size), terms)

    def snapshot(self, *decisions: Decision[A]) -> bytes:
        """Every NPC's life in progress, and any decisions that still await a reward."""
        everyone = [self._leader, *self._npcs]
        snapshots.check_own(decisions, everyone, self.policy)
        own: dict[int, list[Decision[A]]] = {}
        for decision in decisions:
            own.setdefault(id(decision.receipt.owner), []).append(decision)
        lives = [pack(npc, own.get(id(npc), ())) for npc in everyone]
        return snapshots.seal("crowd", self.policy, everyone, lives, decisions)

    def restore(self, data: bytes) -> list[Decision[A]]:
        """Go on from a snapshot, at its size. Returns its decisions."""
        with snapshots.opened(data, self.policy, "crowd") as record:
            size = whole(len(record["lives"]) - 1, "size", 0, MAX_SIZE)
            npcs = self._npcs[:size] + self._recruits(size - len(self._npcs))
            receipts: list[list[Receipt]] = [[] for _ in record["lives"]]
            commits = list(map(restoring, [self._leader, *npcs], record["lives"], receipts, strict=True))
            decisions = snapshots.decisions(record, receipts, self.policy)
        self.resize(0)
        self._npcs = npcs
        for commit in commits:
            commit()
        return decisions

    def __copy__(self) -> Self:
        """A second crowd in the same situation, on the same policy."""
        twin = type(self).__new__(type(self))
        copies = self._leader.__copy__(), [npc.__copy__() for npc in self._npcs]
        twin.__setstate__((self._kind, self._options, dict(self._changed), *copies, getattr(self, "__dict__", {})))
        return twin

    def __getstate__(self) -> tuple[object, ...]:
        return self._kind, self._options, self._changed, self._leader, self._npcs, getattr(self, "__dict__", {})

    def __setstate__(
        self, state: tuple[Callable[..., Controller[A]], Record, Record, Controller[A], list[Any], Record]
    ) -> None:
        self._kind, self._options, self._changed, self._leader, self._npcs, own = state
        for name, value in own.items():
            object.__setattr__(self, name, value)
        for npc in self._npcs:
            enlist(npc, self._leader)

    def _recruits(self, count: int) -> list[Controller[A]]:
        npcs = [self._kind(self.policy, **self._options) for _ in range(count)]
        for npc in npcs:
            enlist(npc, self._leader)
            for name, value in self._changed.items():
                setattr(npc, name, value)
        return npcs

    def _by_part(self, awake: np.ndarray) -> np.ndarray:
        """An NPC that is not active gets NaN, False or None."""
        actions = self.policy.core.actions
        types = [_column_type(part) for part in actions.parts]
        idle = tuple([{np.float64: np.nan, np.bool_: False}.get(kind) for kind in types])
        chosen = zip(actions_in_effect(self._npcs), awake.tolist(), strict=True)
        if not actions.named:
            return np.fromiter([action if on else idle[0] for action, on in chosen], types[0], len(awake))
        fields = list(zip(actions.names, types, strict=True))
        return np.array([action if on else idle for action, on in chosen], fields).view(np.recarray)


def _column_type(part: Part) -> type:
    return np.bool_ if part.flag else object if part.span is None else np.float64
