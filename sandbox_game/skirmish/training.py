"""Battles with no window: self-play, sparring, and scoring beside the scripts."""

import random
from collections.abc import Iterator, Sequence

import brain

from .commander import Commander, blank
from .rules import ENEMY, PLAYER, Battle
from .scripts import Script, best_script, simple_script

LARGER = 6, 7


def turns(battle: Battle, sides: Sequence[Script]) -> Iterator[Battle]:
    """Plays it out, and yields it after each order."""
    while not battle.over:
        battle.play(sides[battle.actor.side](battle))
        if battle.over:
            for side in sides:
                if isinstance(side, Commander):
                    side.finish(battle)
        yield battle


def fight(battle: Battle, sides: Sequence[Script]) -> bool:
    """Returns whether the enemy's side won."""
    for _ in turns(battle, sides):
        pass
    return battle.lead(ENEMY) > 0


def episode(npcs: Sequence[brain.Controller], seed: int) -> None:
    fight(Battle(seed), [Commander(npcs[PLAYER], PLAYER), Commander(npcs[ENEMY], ENEMY)])


def pretrain(policy: brain.Policy, steps: int, seed: int, progress: bool = False) -> None:
    """By self-play alone: it meets no script."""
    seats = [brain.OfflineController(policy) for _ in (PLAYER, ENEMY)]
    brain.self_play(seats, episode, steps=steps, seed=seed, progress=progress)


def wins(
    enemy: Script, rival: Script, purpose: str, count: int, sizes: Sequence[int] = (3, 4, 5), stranger: bool = False
) -> brain.Score:
    """The share won. A draw is no win, and each purpose has maps of its own."""
    rng = random.Random(purpose)
    battles = (Battle(rng.getrandbits(64), sizes, stranger) for _ in range(count))
    return brain.Score.of([float(fight(battle, [rival, enemy])) for battle in battles])


def frozen(policy: brain.Policy) -> Commander:
    return Commander(brain.FrozenController(policy, seed=0), ENEMY)


def score(policy: brain.Policy, seed: int, count: int) -> dict[str, brain.Score]:
    """Against the best script, on the same maps."""
    purpose = f"scoring {seed}"
    return {
        "shipped": wins(frozen(policy), best_script, purpose, count),
        "untrained": wins(frozen(blank(0)), best_script, purpose, count),
        "larger_squads": wins(frozen(policy), best_script, purpose, count, LARGER),
        "unseen_unit": wins(frozen(policy), best_script, purpose, count, stranger=True),
        "simple_script": wins(simple_script, best_script, purpose, count),
        "best_script": wins(best_script, best_script, purpose, count),
    }
