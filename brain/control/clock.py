"""One NPC's game time: how long its decision has lasted, and when the next is due."""

from ..policy.core import Core
from ..support.checks import Record, finite, whole

UNTIMED = -1.0
"""In place of seconds, where the game passes no `dt`."""

_UNTIMED = UNTIMED  # as a C number
_SLACK = 1e-9  # of an interval: twelve frames of 1/60 s add up to a hair under 0.2 s
# A frame is long from 4 seconds (240 fps in milliseconds) and 4 intervals. A loading screen may cause a few.
_LONG_FRAME, _LONG_FRAMES_IN_A_ROW = 4.0, 4

Time = tuple[float, float, float, int, bool, tuple[int, ...]]
"""A clock as a snapshot had it, checked."""


class Clock:
    __slots__ = "_core", "_elapsed", "_frame", "_last_dt", "_long_frames", "_waited"

    def __init__(self, core: Core) -> None:
        self._core = core
        self._elapsed = _UNTIMED  # seconds since the decision
        self._waited = 0.0  # seconds towards the next one
        self._last_dt = 0.0
        self._long_frames = 0
        self._frame = 0  # the last that it ticked in, as `Stagger` counts them

    def _seconds(self, dt: object) -> float:
        seconds = finite(dt, "dt")
        if seconds < 0:
            raise ValueError(f"dt is the seconds since the previous tick and must be 0 or more, got {dt}")
        if self._long_frames >= _LONG_FRAMES_IN_A_ROW and self._is_long(seconds):
            raise ValueError(
                f"dt={dt} follows other frames as long, and looks like milliseconds. dt is in seconds: pass "
                "clock.tick(60) / 1000. If frames really last this long, raise the policy's interval."
            )
        return seconds

    def _is_long(self, seconds: float) -> bool:
        return seconds >= _LONG_FRAME and seconds >= _LONG_FRAME * self._core.interval

    def _count_frame(self, seconds: float) -> None:
        self._long_frames = self._long_frames + 1 if self._is_long(seconds) else 0

    def _is_due(self, seconds: float) -> bool:
        return self._waited + seconds >= self._core.interval * (1 - _SLACK)

    def _advance(self, seconds: float) -> None:
        self._elapsed = max(self._elapsed, 0.0) + seconds
        self._waited += seconds
        self._last_dt = seconds
        self._frame = self._core.stagger.count(self._frame)

    def _restart(self, first: bool, early: bool) -> None:
        """A decision was made: the first of an episode, an early one, or one that was due."""
        interval = self._core.interval
        self._elapsed = 0.0
        if first:
            self._waited = self._core.stagger.head_start() * interval
        elif early:
            self._waited = -self._core.stagger.delay() * interval
        else:  # keep the remainder, or 144 fps would decide less often than 30 fps
            slack = interval * _SLACK
            self._waited = (self._waited + 2 * slack) % interval - 2 * slack

    def _pack_time(self) -> Record:
        stagger = self._core.stagger
        return {
            "elapsed": self._elapsed,
            "waited": self._waited,
            "last_dt": self._last_dt,
            "long_frames": self._long_frames,
            "has_ticked": self._frame == stagger.frame,
            "stagger": stagger.pack(),
        }

    def _resume_time(self, time: Time) -> None:
        self._elapsed, self._waited, self._last_dt, self._long_frames, has_ticked, counts = time
        self._core.stagger.restore(counts)
        self._frame = self._core.stagger.frame if has_ticked else 0


def read_time(record: Record, interval: float) -> Time:
    elapsed = finite(record["elapsed"], "elapsed")
    ticks, population, arrivals, restarts = [whole(count, "a count") for count in record["stagger"]]
    return (
        _UNTIMED if elapsed < 0 else elapsed,
        max(-interval, min(finite(record["waited"], "waited"), interval)),
        max(finite(record["last_dt"], "last_dt"), 0.0),
        whole(record["long_frames"], "long_frames", 0, _LONG_FRAMES_IN_A_ROW),
        bool(record["has_ticked"]),
        (ticks, population, arrivals, restarts),
    )
