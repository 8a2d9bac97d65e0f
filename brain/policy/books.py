"""Stretches of play, and the sums that are kept of them. Time is counted in intervals."""

from ..support.checks import Record, number

SCRIPT, WARY, FREE = range(3)
"""Who plays a stretch: the script; the NPC, keeping to the script unless it is sure of better; or the NPC alone."""

LONGEST = 1000.0  # a stretch, unless its episode ends first
_FORGET, _MEMORY = 3.0, 2000.0  # books cover the last third of their stretches, up to so many
_LARGEST = 1e300


class Stretch:
    """One NPC's stretch in progress."""

    def __init__(self, side: int = SCRIPT, age: float = 0.0, shortest: float = 0.0) -> None:
        self.side, self.shortest = side, shortest
        self.age = age  # of the episode, when it began
        # The side that it might have been dealt to, that side's share of the time, and the length assumed then.
        self.rival, self.share, self.booked = side, 0.0, 0.0
        self.reward = self.time = self.decisions = 0.0
        self.strayed = 0.0  # decisions that were not the script's; one part in three counts a third
        self.changes = 0.0  # of the script's mind, between decisions
        self.last_reward = self.last_time = 0.0
        self.eventful = False

    def add(self, reward: float, time: float) -> None:
        # Where rewards wait for the episode's end, so must the stretch: another side would get the blame.
        if self.decisions and reward != self.last_reward:
            unlike = abs(reward * self.last_time - self.last_reward * time)
            self.eventful |= unlike > 1e-9 * abs(reward * self.last_time)
        self.last_reward, self.last_time = reward, time
        self.reward += reward
        self.time += time
        self.decisions += 1

    def is_over(self) -> bool:
        return self.time >= (self.shortest if self.eventful else LONGEST)


class Books:
    """One side's sums over its stretches, in which the older fade."""

    def __init__(self) -> None:
        self.stretches = self.count = self.reward = self.time = 0.0
        self.reward_squared = self.product = self.time_squared = 0.0
        self.decisions = self.strayed = self.changes = 0.0
        self.late = 0.0  # rewards for stretches that are over, which join the next
        self.credit = 0.0  # time that this side is owed
        self.lost_at = -1.0  # the age at which it ended an episode, while episodes' usual length was unknown

    def add(self, stretch: Stretch, time: float) -> None:
        reward = stretch.reward
        self.stretches += 1
        kept = 1 - 1 / min(10 + self.stretches / _FORGET, _MEMORY)
        self.count = self.count * kept + 1
        self.reward = self.reward * kept + reward
        self.time = self.time * kept + time
        self.reward_squared = self.reward_squared * kept + reward * reward
        self.product = self.product * kept + reward * time
        self.time_squared = self.time_squared * kept + time * time
        self.decisions = self.decisions * kept + stretch.decisions
        self.strayed = self.strayed * kept + stretch.strayed
        self.changes = self.changes * kept + stretch.changes

    def rate(self) -> float:
        """The reward per interval."""
        return self.reward / self.time if self.time > 0 else 0.0

    def scatter(self) -> float:
        """The sum of squares of what each stretch earned beyond the usual rate."""
        rate = self.rate()
        return max(0.0, self.reward_squared - 2 * rate * self.product + rate * rate * self.time_squared)

    def error_against(self, other: Books) -> float:
        """The standard error of the difference between the two rates."""
        if self.time <= 0 or other.time <= 0:
            return 0.0
        variance = (self.scatter() + other.scatter()) / max(self.count + other.count - 2, 1.0)
        return float((variance * (self.count / self.time / self.time + other.count / other.time / other.time)) ** 0.5)


BOOKS = "stretches count reward time reward_squared product time_squared decisions strayed changes late credit lost_at"
STRETCH = "side shortest age rival share booked reward time decisions strayed changes last_reward last_time eventful"
_SIGNED = {"reward", "product", "late", "credit", "lost_at", "last_reward"}
_SIDES = {"side", "rival", "leader", "presumed"}


def pack_numbers(owner: object, names: str) -> Record:
    """Sums of squares may have outgrown a float, and then say nothing."""
    numbers = {name: getattr(owner, name) for name in names.split()}
    return {name: own if abs(own) <= _LARGEST else 0.0 for name, own in numbers.items()}


def restore_numbers(owner: object, names: str, record: Record) -> None:
    for name in names.split():
        amount = number(record[name], name)
        if not abs(amount) <= _LARGEST or (name in _SIDES and amount not in (SCRIPT, WARY, FREE)):
            raise ValueError(f"{name} is out of range")
        kind = type(getattr(owner, name))
        setattr(owner, name, kind(amount if name in _SIGNED else abs(amount)))
