"""When gradient steps are taken in a live game. It counts game time and calls, never the wall clock, so runs repeat."""

_FRAMES = 60  # a second
_MOST_FRAMES = 4  # whose steps one call may take, or a long frame would make the next one longer


class TrainingClock:
    """per_frame: the steps that the policy as a whole may take, however many NPCs share it."""

    def __init__(self, per_decision: float, per_frame: float) -> None:
        self.per_decision, self.per_frame = per_decision, per_frame
        self.most = max(1.0, _MOST_FRAMES * per_frame if per_frame > 1 else 1.0)
        self.owed = 0.0  # steps that decisions have earned
        self.allowed = 0.0  # steps that game time has paid for
        self.now = 0.0  # the furthest that any NPC's own time has come

    def earn(self) -> None:
        self.owed = min(self.owed + self.per_decision, max(self.most, self.per_decision) + 1)

    def advance(self, time: float) -> float:
        """Only the first NPC to reach a frame moves the clock. Returns the time, which one that lagged adopts."""
        if time > self.now:
            self.allowed = min(self.allowed % 1 + (time - self.now) * _FRAMES * self.per_frame + 1e-9, self.most)
            self.now = time
        return self.now

    def take(self, timed: bool) -> int:
        steps = int(min(self.owed + 1e-9, self.allowed if timed else max(self.most, self.per_decision)))
        self.owed -= steps
        self.allowed -= steps * timed
        return steps
