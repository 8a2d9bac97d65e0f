"""Many NPCs in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sized
from functools import partial
from typing import Any

import numpy as np

from ..policy.base import Policy
from ..support.checks import all_finite, show, whole
from .controllers import OnlineController
from .ticking import Controller, finish_all, tick_all

_SETTINGS = "alpha", "epsilon", "skill"


class Crowd:
    """`size` NPCs that share a policy. They learn exactly what as many controllers called in order would.

    `options` go to each controller, as does setting `alpha`, `epsilon` or `skill` on the crowd.
    `crowd[i]` is NPC i's controller, for `decision()` and `reward()`.
    """

    def __init__(
        self, policy: Policy, size: int, *, controller: Callable[..., Controller] = OnlineController, **options: Any
    ) -> None:
        self.policy = policy
        self._make = partial(controller, policy, **options)
        self._model = self._make()  # checks the options, even for a crowd that starts empty
        self._values = self._model._values
        self._npcs: list[Controller] = []
        self.resize(size)

    def __getattr__(self, name: str) -> Any:
        if name not in _SETTINGS:
            raise AttributeError(f"a Crowd has no attribute {name!r}")
        return getattr(self._model, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in _SETTINGS:
            return super().__setattr__(name, value)
        getattr(self._model, name)  # a frozen crowd has no epsilon, and a learning one no skill
        for npc in self._model, *self._npcs:
            setattr(npc, name, value)
        self._make = partial(self._make, **{name: value})

    def __len__(self) -> int:
        return len(self._npcs)

    def __getitem__(self, index: int) -> Controller:
        return self._npcs[index]

    def __iter__(self) -> Iterator[Controller]:
        return iter(self._npcs)

    def resize(self, size: int) -> None:
        """Add NPCs at the end, or drop the last ones along with the decisions that they have in effect."""
        size = whole(size, "size", 0, 10_000_000)
        del self._npcs[size:]
        for _ in range(size - len(self._npcs)):
            npc = self._make()
            npc._dice = self._model._dice  # or frozen NPCs with one seed would move in step
            self._npcs.append(npc)

    def tick(self, states: Any, rewards: Any = None, *, dt: float | None = None, legal: Any = None) -> np.ndarray:
        """One tick for every NPC. Returns each one's action as an index into `policy.actions`.

        states: one row per NPC. rewards: one each, or one for all. legal: a mask per NPC, or one for all.
        """
        size = len(self._npcs)
        amounts, masks = _rewards(rewards, size), self._masks(legal, size)
        rows, unmet = self._find(states, size)
        chosen = np.empty(size, np.int64)
        tick_all(self._npcs, rows, unmet, amounts, dt, masks, chosen.data)
        return chosen

    def end(self, which: Any, rewards: Any = 0.0) -> None:
        """End the episodes of the NPCs that `which` picks, by indexes or a boolean mask.

        rewards: one for all, or one per NPC picked; with a mask, one per NPC of the crowd will also do.
        """
        picked, per_pick = self._pick(which)
        finish_all(picked, None, None, _rewards(per_pick(rewards), len(picked)), None)

    def interrupt(self, which: Any, states: Any, rewards: Any = 0.0, *, legal: Any = None) -> None:
        """Cut short the episodes of the NPCs that `which` picks; `states` has rows as `rewards` does in `end`."""
        picked, per_pick = self._pick(which)
        amounts = _rewards(per_pick(rewards), len(picked))
        masks = self._masks(per_pick(legal) if self._is_table(legal) else legal, len(picked))
        rows, unmet = self._find(per_pick(states), len(picked))
        finish_all(picked, rows, unmet, amounts, masks)

    def _find(self, states: Any, size: int) -> tuple[Any, dict[int, Any]]:
        if _length(states) != size or isinstance(states, (dict, set)):
            raise ValueError(f"states needs {size} rows, one per NPC; got {_shape(states)}")
        rows = np.empty(size, np.int64).data
        return rows, self._values.find_many(states, rows, self._model._learner.learns)

    def _masks(self, legal: Any, size: int) -> list[bytes] | None:
        actions = self._values.actions
        if legal is None:
            return None
        if not self._is_table(legal):
            return [actions.mask(legal)] * size
        if len(legal) != size:
            raise ValueError(f"legal needs {size} rows, one per NPC; got {_shape(legal)}")
        if isinstance(legal, np.ndarray) and legal.dtype in (np.bool_, np.int8):
            masks: list[bytes] = np.ascontiguousarray(legal).view(f"V{legal.shape[1]}")[:, 0].tolist()
            if all(_is_mask(actions.checked, mask) for mask in set(masks)):
                return masks
        masks = []
        try:
            for row in legal:
                masks.append(actions.mask(row))
        except (TypeError, ValueError) as error:
            raise type(error)(f"legal[{len(masks)}]: {error}") from None
        return masks

    def _is_table(self, legal: Any) -> bool:
        if not isinstance(legal, (list, tuple)) or not legal:
            return getattr(legal, "ndim", 0) == 2
        first = legal[0]
        return isinstance(first, (list, set, np.ndarray)) or (
            isinstance(first, tuple) and first not in self.policy.actions
        )

    def _pick(self, which: Any) -> tuple[list[Controller], Callable[[Any], Any]]:
        """The NPCs picked, and a function that cuts an argument for the whole crowd down to theirs."""
        picks, size = np.atleast_1d(which), len(self._npcs)
        masked = picks.dtype == np.bool_
        if picks.ndim != 1 or (len(picks) != size if masked else picks.size and picks.dtype.kind not in "iu"):
            raise ValueError(f"which must be indexes, or a mask of {size} booleans; got {_shape(which)}")
        indexes = (np.flatnonzero(picks) if masked else picks).tolist()
        if indexes and not 0 <= min(indexes) <= max(indexes) < size:
            wrong = next(index for index in indexes if not 0 <= index < size)
            raise ValueError(f"which holds {wrong}, but the crowd's indexes run from 0 to {size - 1}")

        if not masked and len(set(indexes)) < len(indexes):
            raise ValueError(f"which holds an index twice: {show(indexes)}. If it is a mask, pass booleans.")

        def per_pick(given: Any) -> Any:
            if not masked or _length(given) != size:
                return given
            return given[picks] if isinstance(given, np.ndarray) else [given[index] for index in indexes]

        return [self._npcs[index] for index in indexes], per_pick


def _is_mask(check: Callable[[bytes], bytes], mask: bytes) -> bool:
    try:
        return bool(check(mask))
    except ValueError:
        return False


def _length(given: Any) -> int | None:
    sized = isinstance(given, Sized) and not isinstance(given, (str, bytes)) and getattr(given, "shape", None) != ()
    return len(given) if sized else None


def _shape(given: Any) -> str:
    if isinstance(given, np.ndarray):
        return f"an array of shape {given.shape}"
    return show(given) if _length(given) is None else f"{len(given)}: {show(given)}"


def _rewards(rewards: Any, size: int) -> Any:
    amounts = all_finite(0.0 if rewards is None else rewards, "rewards")
    if amounts.shape not in ((), (size,)):
        raise ValueError(f"rewards needs one number, or {size}, one per NPC; got {_shape(rewards)}")
    return (amounts if amounts.ndim else np.full(size, amounts)).data
