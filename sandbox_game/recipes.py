"""How each shipped policy is made."""

from collections.abc import Callable
from dataclasses import dataclass

import brain

from .arena import enemy
from .arena import training as arena
from .hunt import pack
from .hunt import training as hunt
from .skirmish import commander
from .skirmish import training as skirmish


@dataclass(frozen=True)
class Recipe:
    blank: Callable[[int], brain.Policy]
    pretrain: Callable[[brain.Policy, int, int, bool], None]
    """Takes the policy, the decisions to play, a seed, and whether to show progress."""
    steps: int
    per_game: int
    """About how many decisions a game takes."""


RECIPES = {
    "arena": Recipe(enemy.blank_veteran, arena.pretrain, 1_000_000, 130),
    "hunt": Recipe(pack.blank, hunt.pretrain, 2_000_000, 140),
    "hunt-dqn": Recipe(pack.blank_network, hunt.pretrain, 1_000_000, 140),
    "skirmish": Recipe(commander.blank, skirmish.pretrain, 1_500_000, 40),
}
