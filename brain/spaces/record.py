"""Actions and features as policy files, snapshots and logs hold them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..support.checks import MAX_CHOICES, MAX_LEVELS, Record, number, whole
from .actions import Actions, ActionsGiven
from .bins import Bins
from .features import Feature, Features
from .parts import Part
from .ranges import Range
from .shapes import Grid, Many, OneOf, Vector
from .states import Plain, distinct, label


def pack_actions(actions: Actions) -> Plain:
    if actions.listed:
        return [label(action) for action in actions.first.members]
    return {"parts": [_pack_part(part) for part in actions.parts]}


def _pack_part(part: Part) -> Record:
    if isinstance(part.kind, OneOf):
        return {"name": part.name, "one_of": pack_features(part.kind.each)}
    if part.span is not None:
        return {"name": part.name, "low": part.span.low, "high": part.span.high, "steps": part.span.steps}
    return {"name": part.name} | ({} if part.flag else {"choices": [label(member) for member in part.members]})


def unpack_actions(packed: Plain) -> ActionsGiven:
    if not isinstance(packed, Mapping):
        return distinct(packed, "actions", MAX_CHOICES)
    kinds: dict[Plain, Plain] = {}
    for part in packed["parts"]:
        if part["name"] in kinds:
            raise ValueError("a part stands twice")
        if "one_of" in part:
            kinds[part["name"]] = OneOf(unpack_features(part["one_of"]) or {})
        elif "steps" in part:
            kinds[part["name"]] = Range(part["low"], part["high"], part["steps"])
        else:  # a list, and never a count: a few bytes must not ask for many choices
            kinds[part["name"]] = distinct(part["choices"], "choices", MAX_CHOICES) if "choices" in part else bool
    actions: ActionsGiven = kinds[None] if list(kinds) == [None] else kinds
    return actions


def pack_features(features: Features | None) -> list[Record] | None:
    return None if features is None else [{"name": each.name} | pack_kind(each) for each in features.each]


def pack_kind(feature: Feature) -> Record:
    kind = feature.kind
    if isinstance(kind, Vector):
        return {"vector": kind.length}
    if isinstance(kind, Grid):
        return {"grid": kind.shape, "cell": pack_kind(kind.tile)}
    if isinstance(kind, Many):
        return {"many": pack_features(kind.each)}
    if kind is float:
        return {"number": True}
    if feature.binned:
        return {"cuts": feature.bins.cuts, "low": feature.bins.low, "high": feature.bins.high}
    return {} if feature.flag else {"categories": [label(member) for member in feature.members]}


def unpack_features(packed: Sequence[Record] | None, *, one_bin_is_float: bool = False) -> dict[str, object] | None:
    """Format 1 wrote a network's `float` as one bin from 0 to 1."""
    if packed is None:
        return None
    kinds: dict[str, object] = {}
    for feature in packed:
        if feature["name"] in kinds:
            raise ValueError("a feature stands twice")
        is_float = one_bin_is_float and "cuts" in feature and not feature["cuts"]
        kinds[feature["name"]] = float if is_float else _unpack_kind(feature)
    return kinds


def _unpack_kind(packed: Record) -> Any:
    if "vector" in packed:
        return Vector(packed["vector"])
    if "grid" in packed:
        return Grid(packed["grid"], _unpack_kind(packed["cell"]))
    if "many" in packed:
        return Many(unpack_features(packed["many"]) or {})
    if "number" in packed:
        return float
    if "cuts" in packed:
        whole(len(packed["cuts"]), "the number of cuts", 0, MAX_LEVELS - 1)
        low, *cuts, high = (number(x, "a cut") for x in (packed["low"], *packed["cuts"], packed["high"]))
        return Bins.between(low, cuts, high)
    return distinct(packed["categories"], "categories", MAX_LEVELS) if "categories" in packed else bool
