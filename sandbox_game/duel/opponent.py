"""The learning opponent, and what it has found out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import brain

from ..saves import Kind, Shape
from .rules import BEATEN_BY, BEATS, EXCHANGE, MOVES, Fight, result

# Its own last move matters too: without it, a player who counters cannot be learned.
FEATURES = {"your last move": [None, *MOVES], "my last move": [None, *MOVES]}
KIND = Kind("duel", Shape(list(MOVES), FEATURES))


def blank(seed: int | None = None) -> brain.QTable:
    return brain.QTable(MOVES, FEATURES, gamma=0.0, interval=EXCHANGE, seed=seed)


class Opponent:
    def __init__(self, policy: brain.QTable, *, learning: bool = True, seed: int | None = None) -> None:
        self.policy, self.learning = policy, learning
        self.npc = brain.OnlineController(policy) if learning else brain.FrozenController(policy, seed=seed)
        self.decision: brain.Decision | None = None

    def exchange(self, fight: Fight, player: Callable[[], str]) -> int:
        """Choose, and only then ask for the player's move. Returns the result for the opponent."""
        state = fight.player_move, fight.opponent_move
        mine = self.npc.tick(state)
        self.decision = self.npc.decision()
        theirs = player()
        self.npc.end(result(mine, theirs))
        # The rules say what the other replies would have earned, so one exchange teaches all three.
        for other in MOVES:
            if self.learning and other != mine:
                self.policy.update(state, other, result(other, theirs))
        return fight.exchange(theirs, mine)


@dataclass(frozen=True)
class Finding:
    words: str
    chance: float


def findings(policy: brain.QTable) -> list[Finding]:
    """The player's habits as the values show them, surest first."""
    cues = {f"After your {move}": [(move, other) for other in MOVES] for move in MOVES}
    cues |= {f"After my {move}": [(other, move) for other in MOVES] for move in MOVES}
    found = []
    for cue, states in cues.items():
        tries = [min(policy.visits(state).sum(), 30) for state in states]
        if sum(tries) >= 9:
            values = dict(zip(MOVES, np.average([policy.values(state) for state in states], 0, tries), strict=True))
            # A reply is worth the chance of the move it beats less the chance of the move that beats it.
            chances = {move: (1 + values[BEATEN_BY[move]] - values[BEATS[move]]) / 3 for move in MOVES}
            likely = max(chances, key=chances.__getitem__)
            if chances[likely] > 0.55:
                found.append(Finding(f"{cue} you usually {likely}", min(chances[likely], 1.0)))
    return sorted(found, key=lambda finding: -finding.chance)
