"""Keeping the NPCs of one policy from all deciding on the same frames."""

from ..support.checks import whole

_GOLDEN = 0.6180339887498949  # its multiples spread evenly over [0, 1), however many there are
_TOGETHER = 2  # this many NPCs deciding on one frame are no spike
_FAIR_SHARE = 8  # nor is one in so many


class Stagger:
    """It needs no clock, and no word from an NPC that is gone: a frame is over when some NPC ticks again."""

    def __init__(self) -> None:
        self.frame = 1
        self.ticks = self.population = 0  # NPCs that have ticked in this frame, and in the last
        self.arrivals = 0  # episodes begun since there was no crowd
        self.restarts = 0  # of intervals, in this frame

    def count(self, last_frame: int) -> int:
        """An NPC that last ticked in `last_frame` ticks. Returns this one."""
        if last_frame == self.frame:
            self.frame += 1
            self.population, self.ticks, self.restarts = self.ticks, 0, 0
        self.ticks += 1
        return self.frame

    def head_start(self) -> float:
        """In intervals, for an NPC whose episode begins."""
        if max(self.population, self.ticks) <= _TOGETHER:
            self.arrivals = _TOGETHER
            return 0.0
        self.arrivals += 1
        return self.arrivals * _GOLDEN % 1

    def delay(self) -> float:
        """In intervals, for an NPC that was made to decide early. A head start would add decisions to a game that
        has everyone decide once an interval."""
        self.restarts += 1
        return 0.0 if self.restarts <= _TOGETHER + self.population // _FAIR_SHARE else self.restarts * _GOLDEN % 1

    def pack(self) -> tuple[int, ...]:
        return self.ticks, self.population, self.arrivals, self.restarts

    def restore(self, counts: tuple[int, ...]) -> None:
        self.ticks, self.population, self.arrivals, self.restarts = [whole(count, "a count") for count in counts]
