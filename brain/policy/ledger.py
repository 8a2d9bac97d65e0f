"""What a script and the NPC's own play have each really earned, and so whose turn it is.

Values are wrong exactly where an NPC has not played, so they cannot say when to leave a script. Instead, play
is cut into stretches of a few seconds. Each is dealt to one side, and its rewards are booked to that side. The
side that has earned most is the leader, and the other two get as much time as the exploring budget pays for.

Wary play improves a good script at little cost. Free play finds what a poor script is nowhere near.
"""

from math import exp, log

from ..support.checks import Record
from . import books as book_keeping
from .books import BOOKS, Books, Stretch, pack_numbers, restore_numbers

# As C numbers.
_SCRIPT, _FREE, _LONGEST = book_keeping.SCRIPT, book_keeping.FREE, book_keeping.LONGEST

_SHORTEST, _REACH = 15.0, 150.0  # between which lies the least length of a stretch
_SCRIPT_FIRST = 4  # stretches, so that there is something to compare with
# Of epsilon. A rival is considered for every other stretch, so together they cost 0.65 epsilon of the leader's lead.
_FREE_BUDGET, _BUDGET = 0.9, 0.4
_MOST_TRIAL = 0.8  # of the stretches for which a rival is considered
_PRETRAINING = 0.1  # the script's share of a training run, and wary play's; nobody is watching
_SURE = 1.5  # standard errors of lead, to take over
_DOUBT = 0.5  # standard errors that are added to a cost
_GAP_KEPT = 0.9995
FLICKER = 0.25  # changes of mind between decisions, per interval, that no imitation can follow
_NUMBERS = "leader presumed turn gap worst length episodes can_end left"


class Ledger:
    def __init__(self) -> None:
        self.script, self.wary, self.free = self.sides = [Books(), Books(), Books()]
        self.leader = _SCRIPT
        # The side that leads unless another proves better. That is wary play where the game tells the policy what
        # other actions would have earned, since its values then rest on more than it has played.
        self.presumed = _SCRIPT
        self.turn = False  # which of the other two is considered next
        self.gap = 0.0  # how much more than random play the leader seems to earn, per interval
        self.worst = 0.0  # the most that a rival's stretch has fallen short of the leader, per interval
        self.length = self.episodes = 0.0  # the mean length of the script's episodes, and their number
        self.can_end = False  # whether any episode has ended, and not merely been interrupted
        self.left = 0.0  # the share of recent decisions that were not the script's
        self.pretraining = False
        self.journal: list[tuple[Stretch, bool, bool]] | None = None  # a worker's bookings, for its parent

    def deal(self, age: float, epsilon: float, gamma: float, roll: float) -> Stretch:
        """The next stretch. A rival gets its share of the time evenly, so that no minute is much worse."""
        stretch = Stretch(self.leader, age, self.shortest(gamma))
        if not epsilon:
            return stretch
        if self.pretraining:
            stretch.side = min(int(roll / _PRETRAINING), _FREE)
            return stretch
        self.turn = not self.turn
        stretch.rival = (self.leader + 1 + self.turn) % 3
        rival, leader = self.sides[stretch.rival], self.sides[self.leader]
        stretch.share = self.share(rival, epsilon * (_FREE_BUDGET if stretch.rival == _FREE else _BUDGET))
        stretch.booked = usual = leader.time / leader.count if leader.count else 1.0
        if stretch.share > 0 and rival.credit > roll * usual:  # the roll keeps it out of step with the game
            stretch.side = stretch.rival
        rival.credit = min(rival.credit + (stretch.share - (stretch.side == stretch.rival)) * usual, 2 * usual)
        return stretch

    def shortest(self, gamma: float) -> float:
        """A stretch should outlast what it does, or the next side pays for it. But the first trials are brief."""
        reach = min(1.5 / max(1 - gamma, 1e-3), _REACH, _SHORTEST * (1 + self.free.stretches / 2))
        return max(_SHORTEST, reach)

    def share(self, rival: Books, budget: float) -> float:
        """As much as costs `budget` of the leader's lead over random play; or more, while it may well be better."""
        if self.script.stretches < _SCRIPT_FIRST or rival.lost_at >= 0:
            return 0.0
        if rival is self.sides[self.presumed] and rival.stretches < 2 * _SCRIPT_FIRST:
            return _MOST_TRIAL
        leader = self.sides[self.leader]
        behind, error = leader.rate() - rival.rate(), leader.error_against(rival)
        cost = behind + _DOUBT * error
        affordable = budget * self.gap / cost if cost > 0 else 1.0
        chance = 1 / (1 + exp(max(-30.0, min(1.7 * behind / error, 30.0)))) if error > 0 else 0.0
        # A crowd is dealt many stretches before one is booked, so a rival starts slowly; free play, which may be
        # no better than random, most slowly.
        slow_start = budget * 2 ** min(rival.stretches + (0 if rival is self.free else 3), 10)
        return min(max(affordable, budget, 2 * chance * chance), slow_start, _MOST_TRIAL)

    def book(self, stretch: Stretch, last: bool, ended: bool) -> None:
        """last: its episode is over. ended: by `end`, so that nothing more could have been earned."""
        if not stretch.time or not stretch.decisions:
            return
        books, age = self.sides[stretch.side], stretch.age + stretch.time
        stretch.reward += books.late
        books.late = 0.0
        if self.journal is not None:
            self.journal.append((stretch, last, ended))
        if last and stretch.side == _SCRIPT:
            self.episodes += 1
            self.length += (age - self.length) / min(self.episodes, 50)
        self.can_end |= ended
        if ended and not self.length:
            books.lost_at = age  # what that cost is known only once the script has played an episode out
        if self.length or age > 2 * _LONGEST:
            self.charge_early_ends(self.length or age)
        if ended and stretch.last_reward < 0 and self.length and self.journal is None:
            # Where every life ends in the same penalty, only its timing tells good play from bad. So it counts twice
            # at the start of an episode, once at the usual length, and not at all at twice that.
            stretch.reward += stretch.last_reward * max(-1.0, 1 - age / self.length)
        time = self.time_taken(stretch.age, age, ended)
        if stretch.booked:
            rival = self.sides[stretch.rival]
            rival.credit += (stretch.share - (stretch.side == stretch.rival)) * (stretch.time - stretch.booked)
        books.add(stretch, time)
        count = self.script.stretches + self.wary.stretches + self.free.stretches
        self.left += (stretch.strayed / stretch.decisions - self.left) / min(count, 100)
        shortfall = self.sides[self.leader].rate() * time - stretch.reward
        self.judge(stretch, time)
        if stretch.booked and stretch.side == stretch.rival and shortfall > 0:
            self.charge(min(time - stretch.time, shortfall / self.gap if self.gap > 0 else time))

    def charge_early_ends(self, length: float) -> None:
        for books in self.sides:
            if books.lost_at >= 0:
                lost, books.lost_at = max(length - books.lost_at, 0.0), -1.0
                books.time += lost
                self.charge(lost)

    def charge(self, lost: float) -> None:
        """A trial has cut an episode short. Both rivals wait until that is paid off."""
        for books in self.sides:
            books.credit -= max(lost, 0.0) / 2

    def time_taken(self, start: float, stop: float, ended: bool) -> float:
        """Every episode takes the script's usual length. So dying early costs the time that was left, and
        what is compared is in effect the return of an episode."""
        if not (self.length and self.can_end):
            return stop - start
        return (self.length if ended else min(stop, self.length)) - min(start, self.length)

    def judge(self, stretch: Stretch, time: float) -> None:
        leader, books = self.sides[self.leader], self.sides[stretch.side]
        if books is leader or leader.time <= 0 or books.time <= 0:
            return
        if time > 0 and time >= min(_SHORTEST, (self.length or _LONGEST) / 2):
            self.worst = max(self.worst, leader.rate() - stretch.reward / time)
        lead, error = books.rate() - leader.rate(), leader.error_against(books)
        if stretch.side == _FREE or self.leader != _SCRIPT:  # free play begins as random play
            self.gap = min(max(self.gap * _GAP_KEPT, -lead), self.worst)
        # The longer that it keeps looking, the likelier luck is to give a rival a lead at some point.
        sure = _SURE + log(1 + leader.stretches / 50) / 2
        needed = -_DOUBT * error if stretch.side == self.presumed else sure * error + 1e-9 * abs(leader.rate())
        if lead > needed and books.stretches >= _SCRIPT_FIRST and leader.stretches >= _SCRIPT_FIRST:
            self.leader = stretch.side

    def flicker(self) -> float:
        """How often the script changes its mind between decisions, per interval."""
        return self.script.changes / self.script.time if self.script.time > 0 else 0.0

    def stand_in(self) -> int:
        """Who plays for a frozen NPC with no script at hand, where the script's side is only an imitation."""
        behind = self.sides[self.leader].rate() - self.free.rate()
        return (
            _FREE if self.flicker() > FLICKER and self.free.stretches >= 10 and behind < self.gap / 2 else self.leader
        )

    def pack(self) -> Record:
        return {"sides": [pack_numbers(books, BOOKS) for books in self.sides]} | pack_numbers(self, _NUMBERS)

    def restore(self, record: Record) -> None:
        for books, packed in zip(self.sides, record["sides"], strict=True):
            restore_numbers(books, BOOKS, packed)
        restore_numbers(self, _NUMBERS, record)

    def follow(self, record: Record) -> None:
        """A worker's copy takes up its parent's, and starts a journal. Late rewards stay with their stretches."""
        late = [books.late for books in self.sides]
        self.restore(record)
        for books, own in zip(self.sides, late, strict=True):
            books.late = own
        self.journal = []
