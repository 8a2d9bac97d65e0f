"""How a training run follows NPCs that the game's own loop is ticking."""

from collections.abc import Callable

_IDLE_TICKS = 20_000  # without a decision, as in a game that is paused for ever


class Meter:
    """Counts the decisions and rewards of the NPCs that it is put on, and rings before a tick once `due` is reached."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self.ring = ring
        self.decisions = self.due = self.idle = 0

    def admit(self) -> None:
        self.idle += 1
        if self.decisions >= self.due or self.idle > _IDLE_TICKS:
            self.idle = 0
            self.ring()


class Tally:
    """One seat's share of a meter: an NPC's, or a whole crowd's."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.decisions, self.reward = 0, 0.0
        self.suggested = False  # whether any decision had a script

    def count(self, suggested: bool) -> None:
        self.decisions += 1
        self.meter.decisions += 1
        self.meter.idle = 0
        self.suggested |= suggested
