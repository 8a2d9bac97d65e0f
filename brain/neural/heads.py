"""Where each part of an action stands among a network's outputs and inputs.

Output 0 is the state's value. Each discrete part has a head after it, with an output per choice. An action
is worth output 0 plus the mean of its choices' outputs, so the best one is each head's best. A continuous
part is an input instead: an amount from -1 to 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from ..spaces.actions import Action, Actions
from ..spaces.states import Plain
from ..support.checks import number, whole

_NEIGHBOUR_SHARE = 0.4  # below a half, so that every step can still settle on a value of its own


class Heads:
    def __init__(self, actions: Actions) -> None:
        self.actions = actions
        self.places = [place for place, part in enumerate(actions.parts) if not part.smooth]
        self.smooth_places = [place for place, part in enumerate(actions.parts) if part.smooth]
        self.parts = [actions.parts[place] for place in self.places]
        self.smooth = [actions.parts[place] for place in self.smooth_places]
        *self.starts, self.width = accumulate([part.count for part in self.parts], initial=1)
        self.count = len(self.parts)
        self.share = 1 / max(self.count, 1)
        # For each output but the first, its byte in a mask of what is legal.
        spans = [range(actions.starts[place], actions.starts[place + 1]) for place in self.places]
        self.mask_bytes = np.array([at for span in spans for at in span], np.intp)
        stepped = zip(self.starts, self.parts, strict=True)
        self._stepped = [(start, start + part.count) for start, part in stepped if part.span is not None]

    def encode(self, action: Action) -> tuple[list[int], list[float]]:
        """Its outputs and its amounts."""
        values = self.actions.split(action)
        heads = zip(self.starts, self.parts, self.places, strict=True)
        outputs = [start + part.index(values[place]) for start, part, place in heads]
        amounts = []
        for part, place in zip(self.smooth, self.smooth_places, strict=True):
            low, high = part.members[0], part.members[-1]
            amounts.append(2 * (values[place] - low) / (high - low) - 1)
        return outputs, amounts

    def decode(self, outputs: Sequence[int], amounts: Sequence[float]) -> Action:
        values: list[Plain] = [None] * len(self.actions.parts)
        for start, part, place, output in zip(self.starts, self.parts, self.places, outputs, strict=True):
            values[place] = part.members[output - start]
        for part, place, amount in zip(self.smooth, self.smooth_places, amounts, strict=True):
            low, high = part.members[0], part.members[-1]
            values[place] = min(high, max(low, low + (high - low) * (amount + 1) / 2))
        return self.actions.join(values)

    def checked(self, outputs: Sequence[object], amounts: Sequence[object]) -> tuple[list[int], list[float]]:
        """For an encoded action from a snapshot."""
        heads = zip(outputs, self.starts, self.parts, strict=True)
        chosen = [whole(output, "an output", start, start + part.count - 1) for output, start, part in heads]
        return chosen, [max(-1.0, min(1.0, number(x, "an amount"))) for x, _ in zip(amounts, self.smooth, strict=True)]

    def best(self, outputs: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
        """A row per head: its best allowed output in each column. `allowed` has no row for output 0."""
        scores = outputs[1:] if allowed is None else np.where(allowed, outputs[1:], -np.inf)
        best = np.empty((self.count, outputs.shape[1]), np.intp)
        for row, start, part in zip(best, self.starts, self.parts, strict=True):
            scores[start - 1 : start - 1 + part.count].argmax(axis=0, out=row)
            row += start
        return best

    def weights(self, chosen: np.ndarray) -> np.ndarray:
        """What each output counts for in the value of each column's action, given as in `best`."""
        weights = np.zeros((self.width, chosen.shape[1]), np.float32)
        weights[0] = 1
        if self.count:
            weights[chosen, np.arange(chosen.shape[1])] = self.share
        return weights

    def shared(self, weights: np.ndarray) -> np.ndarray:
        """For learning: what one step of a `Range` earns also tells about the steps beside it."""
        shared = weights.copy() if self._stepped else weights
        for start, end in self._stepped:
            share = _NEIGHBOUR_SHARE * weights[start:end]
            shared[start + 1 : end] += share[:-1]
            shared[start : end - 1] += share[1:]
        return shared
