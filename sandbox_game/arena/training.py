"""Enemies against scripted players: training, and scoring beside the scripts."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import brain

from . import rookie
from .enemy import Enemy, veteran
from .players import SPARRING, STYLES, Player, Style
from .rules import LONGEST_STEP, Battle, Driver
from .scripts import Scripted, best_script, simple_script

EVERY_STYLE = tuple(STYLES.values())


def rounds(
    enemy: Driver, styles: Sequence[Style], purpose: str, seed: int, dt: float = LONGEST_STEP
) -> Iterator[Battle]:
    """Finished rounds without end, the styles in turn. Each purpose has fields of its own."""
    rng = random.Random(f"{purpose} {seed}")
    for style in cycle(styles):
        battle, player = Battle(rng.getrandbits(64)), Player(style, rng.getrandbits(64))
        while not battle.over:
            battle.play(dt, player, enemy)
        yield battle


def pretraining(policy: brain.Policy, seed: int) -> Iterator[Battle]:
    return rounds(Enemy(brain.OnlineController(policy)), EVERY_STYLE + SPARRING, "training", seed)


def schooled(style: Style, seconds: float, seed: int) -> brain.Policy:
    """A new rookie's policy after so much game time against one style."""
    policy, rng = rookie.blank(seed), random.Random(f"schooling {seed}")
    enemy = rookie.Rookie(policy)
    while seconds > 0:
        battle, player = Battle(rng.getrandbits(64)), Player(style, rng.getrandbits(64))
        while not battle.over and battle.time < seconds:
            battle.play(LONGEST_STEP, player, enemy)
        seconds -= battle.time
    return policy


def wins(enemies: Sequence[Driver], purpose: str, seed: int, count: int) -> brain.Score:
    """The share of `count` rounds won, with an enemy for each style. A draw is no win."""
    results = []
    for enemy, (name, style) in zip(enemies, STYLES.items(), strict=True):
        battles = islice(rounds(enemy, [style], f"{purpose} {name}", seed), count // len(STYLES))
        results += [float(battle.lead > 0) for battle in battles]
    return brain.Score.of(results)


def score(policy: brain.Policy, seed: int, count: int) -> dict[str, brain.Score]:
    """Every enemy plays on the same fields, and learns nothing while it is scored."""
    contestants: dict[str, list[Driver]] = {
        "simple_script": [Scripted(simple_script) for _ in STYLES],
        "best_script": [Scripted(best_script) for _ in STYLES],
        "shipped": [veteran(policy, learning=False) for _ in STYLES],
        "after_five_minutes": [rookie.Rookie(schooled(style, 300, seed), learning=False) for style in EVERY_STYLE],
    }
    return {name: wins(enemies, "scoring", seed, count) for name, enemies in contestants.items()}
