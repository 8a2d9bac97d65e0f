"""The enemies that the player can choose from, and their saves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import brain

from ..saves import Slot, shipped
from . import enemy, ghost, rookie
from .enemy import KIND, Enemy
from .scripts import Script, best_script, simple_script
from .shots import Hits


class Recipe(Protocol):
    def __call__(self, policy: brain.Policy, *, learning: bool) -> Enemy: ...


@dataclass
class Rival:
    blurb: str
    slot: Slot
    make: Recipe
    yardstick: Script
    """The script that its shooting is compared with."""
    hits: Hits = field(default_factory=Hits)


def roster(policy: Path | None, report: Callable[[str], None]) -> dict[str, Rival]:
    rivals = {}
    if policy:
        rivals["file"] = Rival(f"Plays {policy.name}.", Slot.of_file(KIND, policy, report), enemy.veteran, best_script)
    beginner = Slot(KIND, "rookie", rookie.blank, report)
    veteran = Slot(KIND, "veteran", lambda: KIND.load(shipped("arena")), report)
    watcher = Slot(KIND, "ghost", ghost.blank, report)
    return rivals | {
        "rookie": Rival("Starts from a simple script, and learns you.", beginner, rookie.Rookie, simple_script),
        "veteran": Rival("Has fought thousands of rounds, some against itself.", veteran, enemy.veteran, best_script),
        "ghost": Rival("Watches you in every round, and fights as you do.", watcher, ghost.ghost, simple_script),
    }
