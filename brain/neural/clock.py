"""When gradient steps are taken. It counts game time and calls, never the wall clock, so seeded runs repeat."""

from __future__ import annotations

_STEPS_PER_SECOND = 120  # of game time, for the policy as a whole: two a frame at 60 fps
_MOST_PER_CALL = 8  # or a long frame would make the next one longer


class TrainingClock:
    def __init__(self, steps_per_decision: float) -> None:
        self.steps_per_decision = steps_per_decision
        self.owed = 0.0  # steps that decisions have earned
        self.allowed = 0.0  # steps that game time has paid for
        self.now = 0.0  # the furthest that any NPC's own time has come

    def earn(self) -> None:
        self.owed = min(self.owed + self.steps_per_decision, max(_MOST_PER_CALL, self.steps_per_decision) + 1)

    def advance(self, time: float) -> float:
        """Only the first NPC to reach a frame moves the clock. Returns the time, which one that lagged adopts."""
        if time > self.now:
            self.allowed = min(self.allowed % 1 + (time - self.now) * _STEPS_PER_SECOND + 1e-9, _MOST_PER_CALL)
            self.now = time
        return self.now

    def take(self, timed: bool) -> int:
        steps = int(min(self.owed + 1e-9, self.allowed if timed else max(_MOST_PER_CALL, self.steps_per_decision)))
        self.owed -= steps
        self.allowed -= steps * timed
        return steps
