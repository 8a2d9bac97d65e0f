"""Enemies against scripted players: training, and scoring beside the scripts."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import brain

from . import rookie
from .enemy import Enemy, blank_veteran, veteran
from .players import BEGINNERS, STYLES, Player, Style, drifter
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


def _round(player: Driver, npc: brain.Controller, seed: int) -> bool:
    battle, enemy = Battle(seed), Enemy(npc)
    while not battle.over:
        battle.play(LONGEST_STEP, player, enemy)
    return battle.lead > 0


def against_itself(npcs: Sequence[brain.Controller], seed: int) -> None:
    _round(Enemy(npcs[0]), npcs[1], seed)


def against_scripts(npc: brain.Controller, seed: int) -> bool:
    style = BEGINNERS[seed // 8 % len(BEGINNERS)] if seed % 8 == 0 else drifter(seed)
    return _round(Player(style, seed), npc, seed)


def pretrain(policy: brain.Policy, steps: int, seed: int, progress: bool = False) -> None:
    """Self-play teaches it to hit and to dodge; made-up styles then teach it what players do."""
    seats = [brain.OfflineController(policy) for _ in range(2)]
    brain.self_play(seats, against_itself, steps=steps // 5, seed=seed, progress=progress)
    brain.train(seats[0], against_scripts, steps=steps - steps // 5, seed=seed, progress=progress)


def schooled(seconds: float, seed: int, imagining: bool = True) -> brain.Policy:
    """A new rookie's policy after so much game time against the scored styles in turn."""
    policy = rookie.blank(seed)
    for battle in rounds(rookie.Rookie(policy, imagining=imagining), EVERY_STYLE, "schooling", seed):
        seconds -= battle.time
        if seconds <= 0:
            break
    return policy


def wins(enemy: Driver, purpose: str, seed: int, count: int) -> brain.Score:
    """The share of `count` rounds won. A draw is no win."""
    results = []
    for name, style in STYLES.items():
        battles = islice(rounds(enemy, [style], f"{purpose} {name}", seed), count // len(STYLES))
        results += [float(battle.lead > 0) for battle in battles]
    return brain.Score.of(results)


def score(policy: brain.Policy, seed: int, count: int) -> dict[str, brain.Score]:
    """Every enemy plays on the same fields, and learns nothing while it is scored."""
    contestants: dict[str, Driver] = {
        "simple_script": Scripted(simple_script),
        "best_script": Scripted(best_script),
        "shipped": veteran(policy, learning=False),
        "untrained": veteran(blank_veteran(seed), learning=False),
        "after_five_minutes": rookie.Rookie(schooled(300, seed), learning=False),
        "real_shots_only": rookie.Rookie(schooled(300, seed, imagining=False), learning=False),
    }
    return {name: wins(enemy, "scoring", seed, count) for name, enemy in contestants.items()}
