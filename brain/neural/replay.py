"""Replay memory: a ring of transitions, each linked to the same NPC's next, so that sequences never mix."""

from __future__ import annotations

import numpy as np

from ..policy.transition import Transition
from .heads import Heads

# At first recent transitions are picked up to ten times as often, as they show what the NPC gets wrong now.
# From about this many on all count alike, so that old lessons stay.
_LEAN, _LEAN_UNTIL = 0.9, 12_000
_FIRST_ROOM = 1024
_DELAY_KEPT = 0.999  # per transition


class Replay:
    def __init__(self, capacity: int, inputs: int, heads: Heads) -> None:
        self.capacity, self.heads = capacity, heads
        self.added = 0  # a transition's number is how many came before it; its place is that modulo the capacity
        self.delay = 0.0  # how many of the newest transitions may still be owed a late reward
        fields = [
            ("states", "<f4", (2, inputs)),  # before and after
            ("legal", "u1", (len(heads.actions.everything),)),  # after
            ("chosen", "<i4", (heads.count,)),
            ("amounts", "<f4", (len(heads.smooth),)),
            ("suggested", "?"),
            ("suggested_chosen", "<i4", (heads.count,)),
            ("suggested_amounts", "<f4", (len(heads.smooth),)),
            ("reward", "<f8"),
            ("discount", "<f4"),  # 0 where the episode ended
            ("successor", "<i4"),  # a place, or -1
        ]
        self.adopt(np.zeros(0, fields))

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def adopt(self, records: np.ndarray) -> None:
        self.records = records
        self.reward, self.discount, self.successor = records["reward"], records["discount"], records["successor"]

    def holds(self, number: int) -> bool:
        return max(0, self.added - self.capacity) <= number < self.added

    def add(self, transition: Transition, before: int) -> int:
        """Store one whose states are vectors and whose actions are encoded, and return its number.

        before: the number of the transition whose return goes on through this one, or -1.
        """
        place = self.added % self.capacity
        if place == len(self.records):
            grown = np.zeros(min(self.capacity, _FIRST_ROOM + 2 * place), self.records.dtype)
            grown.view(np.uint8)[: self.records.nbytes] = self.records.view(np.uint8)  # by fields is far slower
            self.adopt(grown)
        state, action, reward, discount, next_state, next_legal, legal, _, suggestion = transition
        states, mask = (state, state if next_legal is None else next_state), memoryview(next_legal or legal)
        self.records[place] = (
            states,
            mask,
            *action,
            suggestion is not None,
            *(suggestion or action),
            reward,
            discount,
            -1,
        )
        self.added += 1
        self.delay *= _DELAY_KEPT
        if before >= 0 and self.holds(before):
            self.successor[before % self.capacity] = place
        return self.added - 1

    def credit(self, number: int, amount: float) -> float:
        """Returns all that the transition has earned."""
        self.delay = max(self.delay, self.added - 1 - number)
        self.reward[number % self.capacity] += amount
        return float(self.reward[number % self.capacity])

    def pick(self, rolls: np.ndarray) -> np.ndarray:
        """A place for each random number. Those that may not have been paid yet would teach too little."""
        unpaid = min(int(self.delay), len(self) // 2)
        lean = _LEAN / (1 + (self.added / _LEAN_UNTIL) ** 2)
        ages = (rolls * (1 - lean + lean * rolls * rolls) * (len(self) - unpaid)).astype(np.intp)
        places: np.ndarray = (self.added - 1 - unpaid - ages) % self.capacity
        return places

    def follow(self, first: np.ndarray, steps: int, cap: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From each place, go on for up to `steps` transitions: the discounted reward, the discount on what
        comes after, and the last transition's place. No reward counts for more than `cap`."""
        reward, discount, last = np.maximum(np.minimum(self.reward[first], cap), -cap), self.discount[first], first
        for _ in range(steps - 1):
            following = self.successor[last]
            goes_on = following >= 0
            last = np.where(goes_on, following, last)
            reward += goes_on * discount * np.maximum(np.minimum(self.reward[last], cap), -cap)
            np.multiply(discount, self.discount[last], out=discount, where=goes_on)
        return reward, discount, last
