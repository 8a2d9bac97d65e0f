"""Reading a crowd's arguments, each of which is one value for all or one per NPC."""

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any, cast

import numpy as np

from ..policy.agent import located
from ..spaces.actions import Actions, Terms
from ..spaces.parts import Part
from ..spaces.states import is_sequence
from ..support.checks import all_finite, show

Given = Any  # whatever the game passed


def length(given: object) -> int | None:
    if isinstance(given, (str, bytes, Mapping, set)) or getattr(given, "shape", None) == ():
        return None
    return len(given) if isinstance(given, Sized) else None


def check_rows(given: object, size: int, name: str) -> None:
    if length(given) != size:
        raise ValueError(f"{name} needs {size} rows, one per NPC; got {shape(given)}")


def shape(given: object) -> str:
    if isinstance(given, np.ndarray):
        return f"an array of shape {given.shape}"
    return show(given) if length(given) is None else f"{length(given)}: {show(given)}"


def flags(given: object, size: int, name: str) -> np.ndarray:
    array = np.asarray(given)
    if (array.size and array.dtype != np.bool_) or array.shape not in ((), (size,)):
        raise ValueError(f"{name} needs one boolean, or {size}, one per NPC; got {shape(given)}")
    return np.broadcast_to(array.astype(np.bool_), size)


def rewards(given: Given, size: int, active: np.ndarray | None = None) -> memoryview[float]:
    if active is not None and np.shape(given) == (size,):
        given = np.where(active, np.asarray(given), 0)
    amounts = all_finite(0.0 if given is None else given, "rewards")
    if amounts.shape not in ((), (size,)):
        raise ValueError(f"rewards needs one number, or {size}, one per NPC; got {shape(given)}")
    return cast("memoryview[float]", (amounts if amounts.ndim else np.full(size, amounts)).data)


def terms(
    actions: Actions, size: int, active: np.ndarray, legal: Given, force: Given = None, suggest: Given = None
) -> list[Terms] | None:
    """None if the call says nothing of any NPC's decision."""
    if legal is None and force is None and suggest is None and not actions.offered:
        return None
    places = active.tolist()
    if actions.offered:
        rows = _offer_rows(actions, legal, size)
        each = _each(lambda at: actions.terms(rows[at]), actions.free, size, places, "legal")
    else:
        own = [actions.everything] * size if legal is None else _masks(actions, legal, size, places)
        shared = {mask: actions.completed(mask, (), None, None) for mask in set(own)}
        each = [shared[mask] for mask in own]
    if force is None and suggest is None:
        return each
    forced = _action_rows(actions, force, size, "force")
    suggested = _action_rows(actions, suggest, size, "suggest")

    def with_force(at: int) -> Terms:
        return actions.completed(each[at].legal, each[at].offers, forced[at], None)

    def with_suggestion(at: int) -> Terms:
        return actions.completed(each[at].legal, each[at].offers, each[at].forced, suggested[at])

    if force is not None:
        each = _each(with_force, actions.free, size, places, "force")
    if suggest is not None:
        each = _each(with_suggestion, actions.free, size, places, "suggest")
    return each


def _offer_rows(actions: Actions, legal: Given, size: int) -> Given:
    """Each NPC's own `legal`."""
    if not isinstance(legal, Mapping):
        return _column(legal, size, "legal")
    if not actions.named:
        return [legal] * size
    by_part = {name: own if _has_rows(actions, name, own) else [own] * size for name, own in legal.items()}
    for name, rows in by_part.items():
        check_rows(rows, size, f"legal[{name!r}]")
    return [{name: rows[at] for name, rows in by_part.items()} for at in range(size)]


def cut_legal(actions: Actions, legal: Given, cut: Callable[[Given], Given]) -> Given:
    """`cut`, for whatever in `legal` has a row per NPC."""
    if actions.named and isinstance(legal, Mapping):
        return {name: cut(own) if _has_rows(actions, name, own) else own for name, own in legal.items()}
    return cut(legal) if has_rows(actions.first, legal) else legal


def _has_rows(actions: Actions, name: str, legal: Given) -> bool:
    return name in actions.names and has_rows(actions.parts[actions.names.index(name)], legal)


def _masks(actions: Actions, legal: Given, size: int, places: Iterable[int]) -> list[bytes]:
    if actions.named and isinstance(legal, Mapping):
        actions.check_names(legal)
        each = [_part_masks(part, legal.get(part.name), size, places) for part in actions.parts]
        return [b"".join(own) for own in zip(*each, strict=True)]
    if not actions.named:
        return _part_masks(actions.first, legal, size, places)
    check_rows(legal, size, "legal")
    return _each(lambda at: actions.mask(legal[at]), actions.everything, size, places, "legal")


def has_rows(part: Part, legal: Given) -> bool:
    """Whether `legal` has a row per NPC."""
    if not isinstance(legal, (list, tuple)) or not legal:
        return getattr(legal, "ndim", 0) == 2
    first = legal[0]
    rows = first is None or isinstance(first, (list, set, np.ndarray, Mapping))
    return rows or (isinstance(first, tuple) and first not in part.members)


def _part_masks(part: Part, legal: Given, size: int, places: Iterable[int]) -> list[bytes]:
    if not has_rows(part, legal):
        return [part.mask(legal)] * size
    check_rows(legal, size, "legal")
    if isinstance(legal, np.ndarray) and legal.dtype in (np.bool_, np.int8) and legal.shape[1] == part.count:
        whole_masks = legal.any(axis=1).all() and 0 <= legal.min(initial=0) <= legal.max(initial=0) <= 1
        if whole_masks and not part.smooth:
            return list(np.ascontiguousarray(legal).view(f"V{part.count}")[:, 0].tolist())
        legal = legal.astype(np.int8)  # so that a row for a bool part is a mask too
    return _each(lambda at: part.mask(legal[at]), part.everything, size, places, "legal")


def _action_rows(actions: Actions, given: Given, size: int, name: str) -> Given:
    """For `force` and `suggest`. None stands for no action."""
    if isinstance(given, Mapping) and actions.named:  # by part: one value for all, or a column
        columns = {part: _column(value, size, f"{name}[{part!r}]") for part, value in given.items()}
        return [{part: column[at] for part, column in columns.items()} for at in range(size)]
    return [given] * size if _is_one_action(actions, given) else _column(given, size, name)


def _is_one_action(actions: Actions, given: Given) -> bool:
    if not isinstance(given, tuple):
        return False
    if not actions.named:
        return actions.first.offered or given in actions.first.members
    choices = zip(actions.parts, given, strict=False)
    return not any(
        value is None or (length(value) and not part.offered and value not in part.members) for part, value in choices
    )


def _column(given: Given, size: int, name: str) -> Given:
    if length(given) is None:
        return [given] * size
    check_rows(given, size, name)
    return given if is_sequence(given) else given.tolist()


def _each[T](read: Callable[[int], T], unread: T, size: int, places: Iterable[int], name: str) -> list[T]:
    results = [unread] * size
    for at in places:
        try:
            results[at] = read(at)
        except (TypeError, ValueError) as error:
            raise located(error, name, at) from None
    return results


def picks(which: Given, size: int) -> tuple[list[int], Callable[[Given], Given]]:
    """The indexes picked, and a function that cuts an argument for the whole crowd down to theirs."""
    picked = np.atleast_1d(which)
    masked = picked.dtype == np.bool_
    if picked.ndim != 1 or (len(picked) != size if masked else picked.size and picked.dtype.kind not in "iu"):
        raise ValueError(f"which must be indexes, or a mask of {size} booleans; got {shape(which)}")
    indexes = (np.flatnonzero(picked) if masked else picked).tolist()
    if indexes and not 0 <= min(indexes) <= max(indexes) < size:
        wrong = next(index for index in indexes if not 0 <= index < size)
        raise ValueError(f"which holds {wrong}, but the crowd's indexes run from 0 to {size - 1}")
    if not masked and len(set(indexes)) < len(indexes):
        raise ValueError(f"which holds an index twice: {show(indexes)}. If it is a mask, pass booleans.")

    def cut(given: Given) -> Given:
        if not masked or length(given) != size:
            return given
        return given[picked] if isinstance(given, np.ndarray) else [given[index] for index in indexes]

    return indexes, cut
