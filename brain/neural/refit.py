"""Carrying what a network learned over to other actions or features."""

from __future__ import annotations

import copy
from functools import partial

import numpy as np

from ..spaces.matching import choice_places, places
from .heads import Heads
from .trainer import Trainer


def inherit(source: Trainer, target: Trainer) -> None:
    """A new input starts with no say, and a new choice as the mean of its part's old ones, so never as the best."""
    old, new = source.heads, target.heads
    inputs = places(source.inputs.names, target.inputs.names)
    amounts = places([part.name for part in old.smooth], [part.name for part in new.smooth])
    from_inputs, from_amounts = partial(_pick, inputs), partial(_pick, amounts)
    from_outputs, outputs = _mixing(old, new)
    # An amount keeps its meaning in the game's own numbers where its Range has changed.
    stretch, shift = np.ones(len(amounts)), np.zeros(len(amounts))
    for at in np.flatnonzero(amounts >= 0):
        was, now = old.smooth[amounts[at]].members, new.smooth[at].members
        stretch[at] = (now[-1] - now[0]) / (was[-1] - was[0])
        shift[at] = (now[-1] + now[0] - was[-1] - was[0]) / (was[-1] - was[0])

    if source.mimic is not None:
        target.mimic = target.enrol("mimic", np.random.default_rng(0))
    for name in source.students.keys() & target.students:
        layers = [layer.astype(np.float64) for layer in source.students[name].average.layers]
        senses, taken, biases = np.split(layers[0], [source.inputs.size, -1], axis=1)
        if name == "critic":
            taken = from_amounts(taken, 1)
            biases, taken = biases + shift[None] @ taken, taken * stretch[:, None]
        layers[0] = np.concatenate([from_inputs(senses, 1), taken, biases], axis=1)
        last = layers[-1]
        if name == "critic":
            last = last[..., : old.width] @ from_outputs
            last[..., 1:] *= old.share / new.share
        elif name == "mimic":
            usual = from_amounts(last[..., old.width :], 2)
            usual[:, -1] -= shift
            last = np.concatenate([last[..., : old.width] @ from_outputs, usual / stretch], axis=2)
        else:
            halves = np.split(last, last.shape[2] // len(old.smooth), axis=2)
            last = np.concatenate([from_amounts(half, 2) for half in halves], axis=2)
        student = target.students[name]
        copies = [np.resize(layer, (student.online.copies, *layer.shape[1:])) for layer in [*layers[:-1], last]]
        student.adopt(np.concatenate([layer.ravel() for layer in copies]))

    target.inputs.moments[:] = from_inputs(source.inputs.moments, 1)
    target.inputs.rescale()
    target.rewards = copy.deepcopy(source.rewards)
    target.untried = {output for output, was in enumerate(outputs) if was < 0 or was in source.untried}
    counted = [*outputs, *np.where(amounts < 0, -1, old.width + amounts).tolist()]
    target.ventures = [0 if was < 0 else source.ventures[was] for was in counted]
    target.steps, target.caution, target.missed = source.steps, source.caution, source.missed_without_memory()
    target.noise, target.fit, target.signal = source.noise, source.fit, source.signal
    if source.actor and target.actor:
        target.actor.temperature = source.actor.temperature


def _pick(found: np.ndarray, array: np.ndarray, axis: int) -> np.ndarray:
    """The entries along an axis at their old places, with zeros for -1."""
    return np.pad(array, [(0, int(each == axis)) for each in range(array.ndim)]).take(found, axis)


def _mixing(old: Heads, new: Heads) -> tuple[np.ndarray, list[int]]:
    """The matrix from old outputs to new, and each new output's old place or -1."""
    matrix, outputs = np.zeros((old.width, new.width)), [0]
    matrix[0, 0] = 1
    before = {part.name: (start, part) for start, part in zip(old.starts, old.parts, strict=True)}
    for now in new.parts:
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
