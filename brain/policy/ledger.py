"""What a script and the NPC's own play have each really earned, and so whose turn it is.

Values are wrong exactly where an NPC has not played, so they cannot say when to leave a script. Instead, play
is cut into stretches of a few seconds. Each is dealt to the script or to the NPC, and its rewards are booked
to that side. Time is counted in intervals.
"""

from __future__ import annotations

from ..support.checks import Record, finite

_SHORTEST, _LONGEST = 15.0, 1000.0  # a stretch, unless its episode ends first
_SCRIPT_FIRST = 4  # stretches, so that there is something to compare with
_MOST_TRIAL, _CHECK = 0.8, 0.03  # the largest share of an unproven NPC, and that of an outgrown script
_PRETRAINING_SHARE = 0.9  # nobody is watching
_SURE = 2.0  # standard errors of lead, to leave the script
_WARY = 0.5  # standard errors that are added to a cost
_FORGET, _MEMORY = 3.0, 2000.0  # a side's books cover the last third of its stretches, up to so many
_CLOSE = 0.2  # of the way from the script down to random play: own play within this may stand in for an imitation
_FLICKER = 0.25  # changes of mind between decisions, per interval, that no imitation can follow


class Stretch:
    """One NPC's stretch in progress."""

    def __init__(self, own: bool, age: float, share: float, booked: float) -> None:
        self.own = own
        self.age = age  # of the episode, when it began
        self.share, self.booked = share, booked  # own play's share when it was dealt, and the time assumed then
        self.reward = self.time = self.decisions = 0.0
        self.strayed = 0.0  # decisions that were not the script's; one part in three counts a third
        self.changes = 0.0  # of the script's mind, between decisions
        self.last_reward = self.last_time = 0.0
        self.eventful = False

    def add(self, reward: float, time: float) -> None:
        # Where rewards wait for the episode's end, so must the stretch: the other side would get the blame.
        if self.decisions and reward != self.last_reward:
            unlike = abs(reward * self.last_time - self.last_reward * time)
            self.eventful |= unlike > 1e-9 * abs(reward * self.last_time)
        self.last_reward, self.last_time = reward, time
        self.reward += reward
        self.time += time
        self.decisions += 1

    def is_over(self) -> bool:
        return self.time >= (_SHORTEST if self.eventful else _LONGEST)


class Books:
    """One side's sums over its stretches, in which the older fade."""

    def __init__(self) -> None:
        self.stretches = self.count = self.reward = self.time = 0.0
        self.reward_squared = self.product = self.time_squared = 0.0
        self.decisions = self.strayed = self.changes = 0.0
        self.late = 0.0  # rewards for stretches that are over, which join the next

    def add(self, stretch: Stretch, time: float) -> None:
        reward, self.late = stretch.reward + self.late, 0.0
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
        return self.reward / self.time if self.time > 0 else 0.0

    def scatter(self) -> float:
        """The sum of squares of what each stretch earned beyond the usual rate."""
        rate = self.rate()
        return max(0.0, self.reward_squared - 2 * rate * self.product + rate * rate * self.time_squared)


class Ledger:
    def __init__(self) -> None:
        self.script, self.own = Books(), Books()
        self.leaves = False  # whether own play has proved better
        self.credit = 0.0  # time that own play is owed
        self.gap = 0.0  # how much more than random play the script seems to earn, per interval
        self.worst = 0.0  # the most that an own stretch has fallen short of the script, per interval
        self.length = self.episodes = 0.0  # the mean length of the script's episodes, and their number
        self.lost_at = -1.0  # the age at which own play ended an episode, while that length was unknown
        self.left = 0.0  # the share of recent decisions that were not the script's
        self.pretraining = False
        self.journal: list[tuple[Stretch, bool, bool]] | None = None  # a worker's bookings, for its parent

    def deal(self, age: float, epsilon: float, roll: float) -> Stretch:
        """The next stretch. Own play gets its share of the time evenly, so that no minute is much worse."""
        if not epsilon:
            return Stretch(self.leaves, age, self.leaves, 0.0)
        share = self.share(epsilon / 2)
        usual = self.script.time / self.script.count if self.script.count else 1.0
        own = share > 0 and self.credit >= (roll - 0.5) * usual  # the roll keeps it out of step with the game
        self.credit = min(self.credit + (share - own) * usual, usual)
        return Stretch(own, age, share, usual)

    def share(self, budget: float) -> float:
        """Of the time, for own play: as much as costs `budget` of the script's lead over random play."""
        if self.leaves:
            return 1 - _CHECK
        if self.pretraining:
            return _PRETRAINING_SHARE
        if self.script.stretches < _SCRIPT_FIRST or self.lost_at >= 0:
            return 0.0
        cost = self.cost()
        affordable = budget * self.gap / cost if cost > 0 else 1.0
        slow_start = budget * 2 ** min(self.own.stretches, 10)  # a crowd is dealt many before one is booked
        return min(max(affordable, budget), slow_start, _MOST_TRIAL)

    def cost(self) -> float:
        """Of own play, per interval."""
        return self.script.rate() - self.own.rate() + _WARY * self.error()

    def error(self) -> float:
        """The standard error of the difference between the two rates."""
        script, own = self.script, self.own
        if script.time <= 0 or own.time <= 0:
            return 0.0
        variance = (script.scatter() + own.scatter()) / max(script.count + own.count - 2, 1.0)
        return float((variance * (script.count / script.time / script.time + own.count / own.time / own.time)) ** 0.5)

    def book(self, stretch: Stretch, last: bool, ended: bool) -> None:
        """last: its episode is over. ended: by `end`, so that nothing more could have been earned."""
        if self.journal is not None:
            self.journal.append((stretch, last, ended))
        if not stretch.time:
            return
        age = stretch.age + stretch.time
        if last and not stretch.own:
            self.episodes += 1
            self.length += (age - self.length) / min(self.episodes, 50)
        if ended and stretch.own and not self.length:
            self.lost_at = age  # what that cost is known only once the script has played an episode out
        if self.lost_at >= 0 and (self.length or age > 2 * _LONGEST):
            lost, self.lost_at = max((self.length or age) - self.lost_at, 0.0), -1.0
            self.own.time += lost
            self.credit -= lost
        time = self.time_taken(stretch.age, age, ended)
        if stretch.booked:
            self.credit += (stretch.share - stretch.own) * (time - stretch.booked)
        (self.own if stretch.own else self.script).add(stretch, time)
        self.left += (stretch.strayed / stretch.decisions - self.left) / min(
            self.script.stretches + self.own.stretches, 100
        )
        if self.script.time > 0 and self.own.time > 0:
            self.judge(stretch, time)

    def time_taken(self, start: float, stop: float, ended: bool) -> float:
        """Every episode takes the script's usual length. So dying early costs the time that was left, and
        what is compared is in effect the return of an episode."""
        if not self.length:
            return stop - start
        return (self.length if ended else min(stop, self.length)) - min(start, self.length)

    def judge(self, stretch: Stretch, time: float) -> None:
        script, own = self.script, self.own
        if stretch.own and time >= min(_SHORTEST, (self.length or _LONGEST) / 2):
            self.worst = max(self.worst, script.rate() - stretch.reward / time)
        # If straying in a tenth of the decisions costs 1, random play costs about 10.
        strayed = max(own.strayed / own.decisions, 0.01)
        self.gap = min(max(self.gap * (1 - 1 / _MEMORY), self.cost() / strayed), self.worst)
        lead = own.rate() - script.rate()
        if own.stretches >= _SCRIPT_FIRST and script.stretches >= _SCRIPT_FIRST:
            rounding = 1e-9 * abs(script.rate())
            self.leaves = lead > (0.0 if self.leaves else _SURE * self.error()) + rounding

    def flicker(self) -> float:
        """How often the script changes its mind between decisions, per interval."""
        return self.script.changes / self.script.time if self.script.time > 0 else 0.0

    def stands_alone(self) -> bool:
        """With no script at hand: whether own play is a safer bet than imitating it."""
        if self.leaves or self.own.stretches < 10:
            return self.leaves
        return self.flicker() > _FLICKER or self.script.rate() - self.own.rate() < _CLOSE * self.gap

    def pack(self) -> Record:
        sides = {"script": pack_numbers(self.script, _BOOKS), "own": pack_numbers(self.own, _BOOKS)}
        return sides | pack_numbers(self, _LEDGER)

    def restore(self, record: Record) -> None:
        restore_numbers(self.script, _BOOKS, record["script"])
        restore_numbers(self.own, _BOOKS, record["own"])
        restore_numbers(self, _LEDGER, record)


_SIGNED = {"reward", "product", "late", "credit", "lost_at", "last_reward"}
_BOOKS = "stretches count reward time reward_squared product time_squared decisions strayed changes late"
_LEDGER = "leaves credit gap worst length episodes lost_at left"
STRETCH = "own age share booked reward time decisions strayed changes last_reward last_time eventful"


def pack_numbers(owner: object, names: str) -> Record:
    return {name: getattr(owner, name) for name in names.split()}


def restore_numbers(owner: object, names: str, record: Record) -> None:
    for name in names.split():
        number = finite(record[name] / 1e150, name) and float(record[name])  # sums of squares outgrow a reward's limit
        kind = type(getattr(owner, name))
        setattr(owner, name, kind(number if name in _SIGNED else abs(number)))
