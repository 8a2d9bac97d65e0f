"""Carrying what a network learned over to other actions or features."""

from __future__ import annotations

import copy

import numpy as np

from ..spaces.matching import choice_places, places
from .bumps import Bumps, bumps_at
from .experience import Observation
from .heads import Heads
from .layers import Linear
from .layout import Layout
from .losses import known_states, typical_losses
from .network import Network, Trunk
from .schooling import Schooling

_STATES = 1024  # that means and fits are taken over


def inherit(source: Schooling, target: Schooling) -> None:
    """A new input starts with no say, and a new choice as the mean of its part's old ones, so never as the best."""
    old, new = source.model, target.model
    refit = _Refit(old.layout, new.layout, known_states(source, _STATES))
    if old.imitator is not None:
        new.add_imitator(0)
    for name, trained in new.trained.items():
        was = old.trained.get(name, old.trained["critic"] if name == "twin" else None)
        if was is not None:
            refit.network(name, was.average, trained.online, old.actor and old.actor.trained.average)
            trained.adopt(trained.online.flat.copy())

    new.rewards, new.noise = copy.deepcopy(old.rewards), old.noise
    new.heads.untried = {output for output, was in enumerate(refit.outputs) if was < 0 or was in old.heads.untried}
    others = places(_names(old.heads, old.heads.fixed), _names(new.heads, new.heads.fixed))
    counted = [*refit.outputs, *np.where(others < 0, -1, old.heads.width + others).tolist()]
    new.tries = [0 if was < 0 else old.tries[was] for was in counted]
    if old.actor and new.actor:
        new.actor.temperature = old.actor.temperature
    target.chooses_gamma, target.saved_losses = source.chooses_gamma, typical_losses(source)
    target.learner.steps = source.learner.steps
    target.memory.added = target.memory.oldest = target.memory.offset = source.memory.added
    target.measure_at += source.memory.added


def _names(heads: Heads, first: int, stop: int | None = None) -> list[str | None]:
    return [part.name for part in heads.parts[first:stop]]


class _Refit:
    def __init__(self, old: Layout, new: Layout, states: list[Observation]) -> None:
        self.old, self.new, self.inputs = old, new, old.inputs(states)
        was, now = old.heads, new.heads
        self.mixing, self.outputs = _mixing(was, now)
        self.scorers = places(_names(was, was.fixed, was.count), _names(now, now.fixed, now.count)).tolist()
        self.continuous = places(_names(was, was.count), _names(now, now.count))
        # A continuous part keeps its meaning in the game's own numbers: old = stretch * new + shift.
        self.stretch, self.shift = np.ones(now.continuous), np.zeros(now.continuous)
        for at in np.flatnonzero(self.continuous >= 0):
            before, after = was.parts[was.count + self.continuous[at]].members, now.parts[now.count + at].members
            self.stretch[at] = (after[-1] - after[0]) / (before[-1] - before[0])
            self.shift[at] = (after[-1] + after[0] - before[-1] - before[0]) / (before[-1] - before[0])
        pairs = [(old.blocks, new.blocks, self._blocks(old.names, old.blocks, new.names, new.blocks))]
        for at, found in enumerate(self.scorers):
            if found >= 0:
                pairs.append(self._described(found, at))
        for before, after, found in pairs:
            for block, place in zip(after, found, strict=True):
                if place >= 0:
                    block.inherit_scale(before[place])

    def _described(self, was: int, now: int) -> tuple[list, list, list[int]]:
        before, after = self.old.described[was].blocks, self.new.described[now].blocks
        return before, after, self._blocks([each.name for each in before], before, [each.name for each in after], after)

    @staticmethod
    def _blocks(old_names: list, old: list, new_names: list, new: list) -> list[int]:
        """Where each new block stood. One that has become another kind is new."""
        before = {(name, type(block)): place for place, (name, block) in enumerate(zip(old_names, old, strict=True))}
        return [before.get((name, type(block)), -1) for name, block in zip(new_names, new, strict=True)]

    def network(self, name: str, was: Network, now: Network, actor: Network | None) -> None:
        old, new = self.old, self.new
        usual = None if actor is None else np.tanh(actor.forward(self.inputs)[:, : old.heads.continuous])
        is_critic = name in ("critic", "twin")
        outputs = was.forward(self.inputs, usual if is_critic else None)
        extra = np.zeros((was.body.extra, now.body.extra + 1))  # from the new extra inputs, and 1, to the old
        if usual is not None and is_critic:
            extra[:, -1] = usual.mean(axis=0)
            for at, found in enumerate(self.continuous.tolist()):
                if found >= 0:
                    extra[found, [at, -1]] = self.stretch[at], self.shift[at]
        found = self._blocks(old.names, old.blocks, new.names, new.blocks)
        last = _trunk(was.body, now.body, found, extra, was.output)

        if name == "actor":
            last = self._actor_layer(was, outputs, last)
        else:
            numbers = _pick(self.continuous, last[:, old.heads.width :]) if name == "imitator" else last[:, :0]
            if numbers.size:
                numbers[-1] -= self.shift
                numbers /= self.stretch
            last = last[:, : old.heads.width] @ self.mixing
            gain = old.heads.share / new.heads.share if is_critic else 1
            last[:, 1:] *= gain
            last = np.hstack([last, numbers])
            if was.bumps is not None and now.bumps is not None:
                _fill(
                    now.bumps.heights,
                    self._bumps(was.bumps, _trunk(was.body, now.body, found, extra, was.bumps.heights)),
                )
            for scorer, place in zip(now.scorers, self.scorers, strict=True):
                if place >= 0:
                    before = was.scorers[place]
                    same = np.eye(before.trunk.extra, scorer.trunk.extra + 1)
                    found = self._described(place, now.scorers.index(scorer))[2]
                    _fill(scorer.output, gain * _trunk(before.trunk, scorer.trunk, found, same, before.output))
        _fill(now.output, last)

    def _bumps(self, was: Bumps, matrix: np.ndarray) -> np.ndarray:
        """Heights that draw the same curve over the same numbers of the game."""
        points, heights = np.linspace(-1, 1, 8 * was.count)[:, None], []
        for found, stretch, shift in zip(self.continuous, self.stretch, self.shift, strict=True):
            before, after = bumps_at(stretch * points + shift, was.count)[0], bumps_at(points, was.count)[0]
            own = matrix[:, max(found, 0) * was.count :][:, : was.count] * (found >= 0)
            heights.append(own @ np.linalg.lstsq(after, before)[0].T)
        return np.hstack(heights)

    def _actor_layer(self, was: Network, outputs: np.ndarray, last: np.ndarray) -> np.ndarray:
        """A changed Range lies beyond the tanh, so no rescaling of weights undoes it. They are fitted anew."""
        halves = [
            _pick(self.continuous, half) for half in np.split(last, last.shape[1] // self.old.heads.continuous, axis=1)
        ]
        moved = (self.stretch != 1) | (self.shift != 0)
        if moved.any() and was.body.layers.linears:
            hidden = was.body.forward(self.inputs.senses, self.inputs.count, None)
            hidden = np.column_stack([hidden, np.ones(len(hidden))]).astype(np.float64)
            wanted = ((np.tanh(_pick(self.continuous, outputs)) - self.shift) / self.stretch).clip(-0.999, 0.999)
            halves[0][:, moved] = np.linalg.lstsq(hidden, np.arctanh(wanted[:, moved]), rcond=1e-4)[0]
        return np.hstack(halves)


def _trunk(was: Trunk, now: Trunk, found: list[int], extra: np.ndarray, above: Linear) -> np.ndarray:
    """Fill `now`, which `was` has just been run for. Returns the matrix of the layer above, as it should read it."""
    first, *rest = [_matrix(layer) for layer in (*was.layers.linears, above)]
    *blocks, extras, biases = np.split(first, np.cumsum([*was.sizes, was.extra]))
    means = np.split([*was.layers.linears, above][0].inputs.mean(axis=0), np.cumsum(was.sizes))
    for place, weights in enumerate(blocks):
        if place not in found:  # a block that is gone counts as its mean
            biases = biases + means[place] @ weights
    rows = []
    for block, encoder, size, place in zip(now.blocks, now.encoders, now.sizes, found, strict=True):
        if place < 0:
            rows.append(np.zeros((size, first.shape[1])))
            continue
        block.inherit(was.blocks[place], was.encoders[place], encoder)
        for frame in np.split(blocks[place], was.frames):
            carried, lost = block.carry(was.blocks[place], frame)
            rows.append(carried)
            biases = biases + lost
    carried = extra.T @ extras
    *matrices, last = np.concatenate([*rows, carried[:-1], biases + carried[-1]]), *rest
    for layer, matrix in zip(now.layers.linears, matrices, strict=True):
        _fill(layer, matrix)
    return np.asarray(last)


def _matrix(layer: Linear) -> np.ndarray:
    """Its weights, with the biases as a last row."""
    return np.concatenate([layer.weights.value, layer.biases.value], dtype=np.float64)


def _fill(layer: Linear, matrix: np.ndarray) -> None:
    layer.weights.value[:], layer.biases.value[:] = matrix[:-1], matrix[-1]


def _pick(found: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The columns at their old places, with zeros for -1."""
    return np.pad(matrix, [(0, 0), (0, 1)]).take(found, axis=1)


def _mixing(old: Heads, new: Heads) -> tuple[np.ndarray, list[int]]:
    """The matrix from the old fixed outputs to the new, and each new output's old place or -1."""
    matrix, outputs = np.zeros((old.width, new.width)), [0]
    matrix[0, 0] = 1
    before = {part.name: (start, part) for start, part in zip(old.starts, old.parts, strict=False)}
    for now in new.parts[: new.fixed]:
        start, was = before.pop(now.name, (0, None))
        found = [-1] * now.count if was is None else choice_places(was, now).tolist()
        kept = sorted({start + place for place in found if place >= 0})
        for place in found:
            rows = kept if place < 0 else [start + place]
            matrix[rows, len(outputs)] = 1 / max(len(rows), 1)
            outputs.append(-1 if place < 0 else start + place)
    for start, was in before.values():  # a part that is gone counts as its mean choice
        matrix[start : start + was.count, 0] = old.share / was.count
    return matrix, outputs
