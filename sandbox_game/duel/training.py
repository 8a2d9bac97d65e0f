"""The opponent against scripted players."""

import random
from collections.abc import Iterator
from itertools import islice

import brain

from . import players
from .opponent import Opponent, blank
from .rules import EXCHANGE, Fight

MINUTE = round(60 / EXCHANGE)


def sparring(
    opponent: Opponent, fight: Fight, habit: players.Habit, rng: random.Random, noise: float = players.NOISE
) -> Iterator[int]:
    """The opponent's result in one exchange after another."""
    while True:
        if fight.over:
            fight.next_round()
        yield opponent.exchange(fight, lambda: players.move(habit, fight, rng, noise))


def first_minutes(seed: int, count: int, *, learning: bool, noise: float = players.NOISE) -> list[list[int]]:
    """The results of `count` first minutes, each with a blank opponent, the habits in turn."""
    rng, habits, minutes = random.Random(seed), list(players.HABITS.values()), []
    for number in range(count):
        opponent = Opponent(blank(rng.getrandbits(32)), learning=learning, seed=rng.getrandbits(32))
        minutes.append(list(islice(sparring(opponent, Fight(), habits[number % len(habits)], rng, noise), MINUTE)))
    return minutes


def share_won(results: list[int]) -> float:
    """Of the decided exchanges."""
    decided = len(results) - results.count(0)
    return results.count(1) / decided if decided else 0.5


def score(seed: int, count: int) -> dict[str, brain.Score]:
    return {
        name: brain.Score.of([share_won(minute) for minute in first_minutes(seed, count, learning=learning)])
        for name, learning in (("learning", True), ("frozen", False))
    }
