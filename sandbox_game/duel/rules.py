"""Three moves that beat one another in a ring, and the health that they cost."""

from dataclasses import dataclass

MOVES = ("strike", "block", "grab")
BEATS = {"strike": "grab", "block": "strike", "grab": "block"}
BEATEN_BY = {loser: winner for winner, loser in BEATS.items()}
HEALTH = 12
EXCHANGE = 0.5  # seconds


def result(move: str, against: str) -> int:
    """1 if `move` wins, -1 if it loses, 0 for a draw."""
    return (BEATS[move] == against) - (BEATS[against] == move)


@dataclass
class Fight:
    player_health: int = HEALTH
    opponent_health: int = HEALTH
    player_move: str | None = None
    opponent_move: str | None = None

    @property
    def over(self) -> bool:
        return not (self.player_health and self.opponent_health)

    def exchange(self, player_move: str, opponent_move: str) -> int:
        """Returns the result for the opponent."""
        self.player_move, self.opponent_move = player_move, opponent_move
        outcome = result(opponent_move, player_move)
        self.player_health -= outcome > 0
        self.opponent_health -= outcome < 0
        return outcome

    def next_round(self) -> None:
        self.player_health = self.opponent_health = HEALTH
