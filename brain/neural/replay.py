"""Replay memory: a ring of transitions, each linked to the same NPC's next, so that sequences never mix."""

from __future__ import annotations

import numpy as np


class Replay:
    def __init__(self, capacity: int, inputs: int, actions: int) -> None:
        self.capacity = capacity
        self.added = 0  # a transition's number is how many came before it; its place is that modulo the capacity
        self.records = np.zeros(
            0,
            [
                ("state", "<f4", (inputs,)),
                ("next_state", "<f4", (inputs,)),
                ("legal", "u1", (actions,)),
                ("action", "<i4"),
                ("reward", "<f8"),
                ("discount", "<f4"),  # 0 where the episode ended
                ("successor", "<i4"),  # a place, or -1
            ],
        )
        self.adopt(self.records)

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def adopt(self, records: np.ndarray) -> None:
        self.records = records
        self.state, self.next_state, self.legal = records["state"], records["next_state"], records["legal"]
        self.action, self.reward, self.discount = records["action"], records["reward"], records["discount"]
        self.successor = records["successor"]

    def holds(self, number: int) -> bool:
        return max(0, self.added - self.capacity) <= number < self.added

    def add(
        self,
        before: int,
        state: np.ndarray,
        action: int,
        reward: float,
        discount: float,
        after: np.ndarray,
        legal: bytes,
    ) -> int:
        """Store a transition that follows the one numbered `before` (-1: none), and return its number."""
        place = self.added % self.capacity
        if place == len(self.records):
            grown = np.zeros(min(self.capacity, 1024 + 2 * place), self.records.dtype)
            grown.view(np.uint8)[: self.records.nbytes] = self.records.view(np.uint8)  # by fields is far slower
            self.adopt(grown)
        self.records[place] = state, after, memoryview(legal), action, reward, discount, -1
        self.added += 1
        if self.holds(before):
            self.successor[before % self.capacity] = place
        return self.added - 1

    def pick(self, rolls: np.ndarray) -> np.ndarray:
        """A place for each random number. At first recent ones are picked up to ten times as often, as they show
        what the NPC gets wrong now; later all count alike, so that old lessons stay."""
        lean = 0.9 / (1 + (self.added / 12_000) ** 2)
        ages = (rolls * (1 - lean + lean * rolls * rolls) * len(self)).astype(np.intp)
        places: np.ndarray = (self.added - 1 - ages) % self.capacity
        return places

    def follow(self, first: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From each place, go on for up to `steps` transitions: the discounted reward, the discount on what
        comes after, and the last transition's place."""
        reward, discount, last = self.reward[first], self.discount[first], first
        for _ in range(steps - 1):
            following = self.successor[last]
            goes_on = following >= 0
            last = np.where(goes_on, following, last)
            reward += goes_on * discount * self.reward[last]
            np.multiply(discount, self.discount[last], out=discount, where=goes_on)
        return reward, discount, last
