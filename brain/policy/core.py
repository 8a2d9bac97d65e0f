"""What the controllers of one policy share, whatever its kind."""

from __future__ import annotations

from ..spaces.actions import Actions
from ..spaces.features import Features
from ..support.checks import fraction, positive
from ..support.random_stream import RandomStream

_GOLDEN = 0.6180339887498949  # its multiples spread evenly over [0, 1), however many there are
_TOGETHER = 2  # this many NPCs deciding on one frame are no spike


class Core:
    def __init__(
        self, actions: Actions, features: Features | None, gamma: float, interval: float, seed: int | None
    ) -> None:
        self.actions, self.features = actions, features
        self.gamma = fraction(gamma, "gamma")
        self.interval = positive(interval, "interval")
        self.stream = RandomStream(seed)
        self.decisions = 0
        self.busy = False
        self.playing = 0  # controllers in a timed episode
        self.arrivals = 0  # timed episodes begun since none was

    def enter(self) -> None:
        """Claim the policy for one call. The caller clears `busy` when it is done."""
        if self.busy:
            raise RuntimeError(
                "this policy is in the middle of a call on another thread. Keep its controllers on one thread, "
                "or put a lock around them; only save and to_bytes may run beside them."
            )
        self.busy = True

    def arrive(self) -> float:
        """A timed episode begins. Returns its head start in seconds, so that NPCs that spawn together do not
        all decide on the same frames."""
        self.playing += 1
        self.arrivals += 1
        return 0.0 if self.arrivals <= _TOGETHER else self.arrivals * _GOLDEN % 1 * self.interval

    def leave(self) -> None:
        self.playing -= 1
        if not self.playing:
            self.arrivals = 0
