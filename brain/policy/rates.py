"""A number or a schedule, in the form that a tick reads."""

from functools import lru_cache

from ..support.checks import fraction
from .schedules import Decay, Setting, VisitDecay


class Rate:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.by_visits = isinstance(setting, VisitDecay)
        self.start = float(setting.start if isinstance(setting, (Decay, VisitDecay)) else setting)
        self.end = float(getattr(setting, "end", self.start))
        self.steps = getattr(setting, "steps", 0)
        self.fixed = not (self.by_visits or self.steps)  # the tick then reads `end`, and saves a call

    def at(self, decisions: int, visits: int) -> float:
        if self.by_visits:
            return float(self.start * (100.0 / (100.0 + visits)) ** 0.9)
        if decisions >= self.steps:
            return self.end
        return float(self.start + (self.end - self.start) * decisions / self.steps)


_shared = lru_cache(maxsize=64)(Rate)  # a crowd's NPCs then read one object, which stays in the CPU's cache


def rate(setting: Setting, name: str) -> Rate:
    if isinstance(setting, VisitDecay) and name != "alpha":
        raise TypeError(f"{name} takes a number or a Decay; VisitDecay is a learning rate, for alpha")
    return _shared(setting if isinstance(setting, (Decay, VisitDecay)) else fraction(setting, name))
