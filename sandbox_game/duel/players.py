"""Scripted players. Each has a habit, and one move in five is random instead."""

import random
from collections.abc import Callable

from .rules import BEATEN_BY, BEATS, MOVES, Fight

NOISE = 0.2
Habit = Callable[[str, str], str]
"""From the player's last move and the opponent's, the next move."""

HABITS: dict[str, Habit] = {
    "brawler": lambda mine, theirs: "strike",
    "cycler": lambda mine, theirs: BEATS[mine],
    "counterer": lambda mine, theirs: BEATEN_BY[theirs],
    "mimic": lambda mine, theirs: theirs,
    "sticker": lambda mine, theirs: mine if BEATS[mine] == theirs else BEATEN_BY[mine],  # win, stay; else shift
}


def move(habit: Habit, fight: Fight, rng: random.Random, noise: float = NOISE) -> str:
    if fight.player_move is None or fight.opponent_move is None or rng.random() < noise:
        return rng.choice(MOVES)
    return habit(fight.player_move, fight.opponent_move)
