# cython: boundscheck=True
# Indexes here can come from a file, so the compiled module checks them.
"""A queue of rows, the most urgent first. A row stands in it once, however often it is pushed."""

import numpy as np

from ..support.buffers import filled, grown


class Heap:
    def __init__(self) -> None:
        self.size = 0
        self.rows = filled(16, np.int64)  # a binary heap, from place 1
        self.urgency = filled(16, np.float64)  # by place
        self.places = filled(16, np.int64)  # by row; 0 if it is not queued

    def push(self, row: int, urgency: float) -> None:
        """Queue the row, or add to its urgency."""
        if row + 1 >= len(self.places):
            self.rows, self.urgency = grown(self.rows, row + 2), grown(self.urgency, row + 2)
            self.places = grown(self.places, row + 2)
        place = self.places[row]
        if place:
            urgency += self.urgency[place]
        else:
            self.size += 1
            place = self.size
        while place > 1 and self.urgency[place >> 1] < urgency:
            self.put(place, self.rows[place >> 1], self.urgency[place >> 1])
            place >>= 1
        self.put(place, row, urgency)

    def pop(self) -> int:
        top: int = self.rows[1]
        row, urgency = self.rows[self.size], self.urgency[self.size]
        self.size -= 1
        place = 1
        while 2 * place <= self.size:
            child = 2 * place
            child += child < self.size and self.urgency[child + 1] > self.urgency[child]
            if self.urgency[child] <= urgency:
                break
            self.put(place, self.rows[child], self.urgency[child])
            place = child
        self.put(place, row, urgency)
        self.places[top] = 0
        return top

    def put(self, place: int, row: int, urgency: float) -> None:
        self.rows[place], self.urgency[place], self.places[row] = row, urgency, place
