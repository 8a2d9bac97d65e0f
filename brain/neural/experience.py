"""What an NPC on a network saw, did and earned."""

from .heads import Choice
from .senses.senses import Pieces


class Observation:
    """All that a network is told at one decision. `offers` has the descriptions for each `OneOf` part."""

    def __init__(self, pieces: Pieces, legal: bytes, offers: tuple[tuple[Pieces, ...], ...]) -> None:
        self.pieces, self.legal, self.offers = pieces, legal, offers

    def __reduce__(self) -> tuple[object, ...]:
        return Observation, (self.pieces, self.legal, self.offers)


class Step:
    """One transition. Those of one NPC are linked, so that the returns of different NPCs never mix."""

    def __init__(
        self, state: Observation, choice: Choice, reward: float, intervals: float, next_state: Observation | None,
        suggestion: Choice | None, explored: bool, next_value: float, successor: int,
    ) -> None:  # fmt: skip
        self.state, self.choice, self.reward, self.intervals = state, choice, reward, intervals
        self.next_state = next_state  # None where the episode ended
        self.suggestion, self.explored = suggestion, explored
        self.next_value = next_value  # of the best action there, as it seemed at the time
        self.successor = successor  # how many steps later the NPC's next one was stored, or 0

    def __reduce__(self) -> tuple[object, ...]:
        return Step, (
            self.state, self.choice, self.reward, self.intervals, self.next_state, self.suggestion, self.explored,
            self.next_value, self.successor,
        )  # fmt: skip
