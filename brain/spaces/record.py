"""Actions and features as policy files, snapshots and logs hold them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..support.checks import MAX_CHOICES, MAX_LEVELS, Record, number, whole
from .actions import Actions, ActionsGiven
from .bins import Bins
from .features import Features
from .parts import Part
from .ranges import Range
from .states import Plain, distinct, label


def pack_actions(actions: Actions) -> Plain:
    if actions.listed:
        return [label(action) for action in actions.first.members]
    return {"parts": [_pack_part(part) for part in actions.parts]}


def _pack_part(part: Part) -> Record:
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
        if "steps" in part:
            kinds[part["name"]] = Range(part["low"], part["high"], part["steps"])
        else:  # a list, and never a count: a few bytes must not ask for many choices
            kinds[part["name"]] = distinct(part["choices"], "choices", MAX_CHOICES) if "choices" in part else bool
    actions: ActionsGiven = kinds[None] if list(kinds) == [None] else kinds
    return actions


def pack_features(features: Features | None) -> list[Record] | None:
    if features is None:
        return None
    packed: list[Record] = []
    for feature in features.each:
        packed.append({"name": feature.name})
        if feature.kind is float:
            packed[-1].update(number=True)
        elif feature.binned:
            packed[-1].update(cuts=feature.bins.cuts, low=feature.bins.low, high=feature.bins.high)
        elif not feature.flag:
            packed[-1].update(categories=[label(member) for member in feature.members])
    return packed


def unpack_features(packed: Sequence[Record] | None, *, one_bin_is_float: bool = False) -> dict[str, object] | None:
    """Format 1 wrote a network's `float` as one bin from 0 to 1."""
    if packed is None:
        return None
    kinds: dict[str, object] = {}
    for feature in packed:
        name = feature["name"]
        if name in kinds:
            raise ValueError("a feature stands twice")
        if "number" in feature or (one_bin_is_float and "cuts" in feature and not feature["cuts"]):
            kinds[name] = float
        elif "cuts" in feature:
            whole(len(feature["cuts"]), "the number of cuts", 0, MAX_LEVELS - 1)
            low, *cuts, high = (number(x, "a cut") for x in (feature["low"], *feature["cuts"], feature["high"]))
            kinds[name] = Bins.between(low, cuts, high)
        else:
            kinds[name] = feature.get("categories", bool)
    return kinds
