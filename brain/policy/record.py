"""The part of a file that every kind of policy has: actions, features, discounting and random state."""

from __future__ import annotations

from typing import Any

from ..spaces.bins import Bins
from ..spaces.features import Features
from ..spaces.states import label
from ..support.checks import MAX_LEVELS, number, whole
from .values import Values


def pack_settings(kind: str, values: Values, features: Features | None) -> dict[str, Any]:
    return {
        "kind": kind,
        "actions": [label(action) for action in values.actions.members],
        "features": None if features is None else pack_features(features),
        "gamma": values.gamma,
        "interval": values.interval,
        "decisions": values.decisions,
        "random": values.dice.pack(),
    }


def pack_features(features: Features) -> list[dict[str, Any]]:
    packed: list[dict[str, Any]] = []
    for feature in features.each:
        packed.append({"name": feature.name})
        if feature.binned:
            packed[-1].update(cuts=feature.kind.cuts, low=feature.kind.low, high=feature.kind.high)
        elif not feature.flag:
            packed[-1].update(categories=[label(member) for member in feature.members])
    return packed


def unpack_features(packed: Any) -> dict[str, Any] | None:
    if packed is None:
        return None
    kinds: dict[str, Any] = {}
    for feature in packed:
        if feature["name"] in kinds:
            raise ValueError("a feature stands twice")
        if "cuts" in feature:
            whole(len(feature["cuts"]), "the number of cuts", 0, MAX_LEVELS - 1)
            low, *cuts, high = (number(x, "a cut") for x in (feature["low"], *feature["cuts"], feature["high"]))
            kinds[feature["name"]] = Bins.__new__(Bins)._cut(cuts, low, high)
        else:
            kinds[feature["name"]] = feature.get("categories", bool)
    return kinds


def unpack_actions(record: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(record["actions"])


def restore_progress(values: Values, record: dict[str, Any]) -> None:
    values.decisions = whole(record["decisions"], "decisions")
    values.dice.restore(record["random"])
