"""Carrying what a network learned over to other actions or features."""

import copy
from collections.abc import Sequence

import numpy as np

from ..spaces.matching import choice_places, places
from ..spaces.parts import Part
from .bumps import Bumps, bumps_at
from .experience import Observation
from .heads import Heads
from .layout import Layout
from .losses import known_states, typical_losses
from .network import Network
from .schooling import Schooling
from .senses.block import Block
from .trunk_match import TrunkMatch, set_matrix

_STATES = 1024  # that means and fits are taken over
_NO_EXTRA = np.zeros((0, 1))


def inherit(source: Schooling, target: Schooling) -> None:
    """A new input starts with no say, and a new choice as the mean of its part's old ones, so never as the best."""
    old, new = source.model, target.model
    actor = None if old.actor is None else old.actor.trained.average
    refit = _Refit(old.layout, new.layout, known_states(source, _STATES), actor)
    refit.scales()
    if old.imitator is not None:
        new.add_imitator(0)
    fill = {"critic": refit.critic, "twin": refit.critic, "actor": refit.actor, "imitator": refit.imitator}
    for name, trained in new.trained.items():
        was = old.trained.get(name, old.trained["critic"] if name == "twin" else None)
        if was is not None:
            fill[name](was.average, trained.online)
            trained.adopt(trained.online.flat.copy())

    new.rewards, new.noise, new.tries = copy.deepcopy(old.rewards), old.noise, refit.tries(old.tries)
    new.heads.untried = {output for output, was in enumerate(refit.outputs) if was < 0 or was in old.heads.untried}
    if old.actor and new.actor:
        new.actor.temperature = old.actor.temperature
    target.chooses_gamma, target.saved_losses = source.chooses_gamma, typical_losses(source)
    target.learner.steps = source.learner.steps
    target.memory.added = target.memory.oldest = target.memory.offset = source.memory.added
    target.measure_at += source.memory.added


class _Refit:
    """Where each new block, output and part stood among the old, or -1; and the networks' weights, moved there."""

    def __init__(self, old: Layout, new: Layout, states: list[Observation], actor: Network | None) -> None:
        self.old, self.new, self.inputs = old, new, old.inputs(states)
        was, now = old.heads, new.heads
        self.actions = None if actor is None else np.tanh(actor.forward(self.inputs)[:, : was.continuous])
        self.blocks = _block_places(old.names, old.blocks, new.names, new.blocks)
        self.mixing, self.outputs = _mixing(was, now)
        self.scorers = _part_places(was.parts[was.fixed : was.count], now.parts[now.fixed : now.count])
        self.continuous = _part_places(was.parts[was.count :], now.parts[now.count :])
        # A continuous part keeps its meaning in the game's own numbers: old = stretch * new + shift.
        self.stretch, self.shift = np.ones(now.continuous), np.zeros(now.continuous)
        for at, found in enumerate(self.continuous):
            if found >= 0:
                before, after = was.parts[was.count + found].members, now.parts[now.count + at].members
                self.stretch[at] = (after[-1] - after[0]) / (before[-1] - before[0])
                self.shift[at] = (after[-1] + after[0] - before[-1] - before[0]) / (before[-1] - before[0])

    def scales(self) -> None:
        _inherit_scales(self.old.blocks, self.new.blocks, self.blocks)
        for senses, found in zip(self.new.described, self.scorers, strict=True):
            if found >= 0:
                before = self.old.described[found].blocks
                _inherit_scales(before, senses.blocks, _places_by_name(before, senses.blocks))

    def tries(self, old: list[int]) -> list[int]:
        """The continuous parts leave a script together, so a new one must not hold the others back."""
        heads = self.old.heads
        offered, continuous = old[heads.width : len(old) - heads.continuous], old[len(old) - heads.continuous :]
        tries = [0 if found < 0 else old[found] for found in self.outputs]
        tries += [0 if found < 0 else offered[found] for found in self.scorers]
        kept = [continuous[found] for found in self.continuous if found >= 0]
        return tries + [min(kept, default=0) if found < 0 else continuous[found] for found in self.continuous]

    def critic(self, was: Network, now: Network) -> None:
        was.forward(self.inputs, self.actions)
        extra = np.zeros((was.body.extra, now.body.extra + 1))
        if self.actions is not None:
            extra[:, -1] = self.actions.mean(axis=0)  # for a part that is gone
        for at, found in enumerate(self.continuous):
            if found >= 0:
                extra[found, [at, -1]] = self.stretch[at], self.shift[at]
        gain = self.old.heads.share / self.new.heads.share
        last = self._match(was, now, extra).fill(was.output) @ self.mixing
        last[:, 1:] *= gain
        set_matrix(now.output, last)
        self._scorers(was, now, gain)
        if was.bumps is not None and now.bumps is not None:
            heights = self._match(was, now, extra).fill(was.bumps.heights)
            set_matrix(now.bumps.heights, self._bumps(was.bumps, heights))

    def imitator(self, was: Network, now: Network) -> None:
        was.forward(self.inputs)
        last, width = self._match(was, now, _NO_EXTRA).fill(was.output), self.old.heads.width
        numbers = _pick(self.continuous, last[:, width:])
        numbers[-1] -= self.shift
        set_matrix(now.output, np.hstack([last[:, :width] @ self.mixing, numbers / self.stretch]))
        self._scorers(was, now, 1)

    def actor(self, was: Network, now: Network) -> None:
        """A changed Range lies beyond the tanh, so no rescaling of weights undoes it. They are fitted anew."""
        outputs = was.forward(self.inputs)
        last = self._match(was, now, _NO_EXTRA).fill(was.output)
        halves = np.split(last, last.shape[1] // self.old.heads.continuous, axis=1)  # SAC has spreads too
        means, *spreads = [_pick(self.continuous, half) for half in halves]
        moved = (self.stretch != 1) | (self.shift != 0)
        if moved.any():
            hidden = was.body.forward(self.inputs.senses, self.inputs.count, None)
            hidden = np.column_stack([hidden, np.ones(len(hidden))]).astype(np.float64)
            wanted = ((np.tanh(_pick(self.continuous, outputs)) - self.shift) / self.stretch).clip(-0.999, 0.999)
            fitted = np.linalg.lstsq(hidden, np.arctanh(wanted[:, moved]), rcond=1e-4)[0]
            if not was.body.layers.linears:  # it reads the features themselves, which may have changed too
                fitted = self._match(was, now, _NO_EXTRA).first_layer(fitted, hidden.mean(axis=0))
            means[:, moved] = fitted
        set_matrix(now.output, np.hstack([means, *spreads]))

    def _match(self, was: Network, now: Network, extra: np.ndarray) -> TrunkMatch:
        return TrunkMatch(was.body, now.body, self.blocks, extra, len(self.new.senses.blocks))

    def _scorers(self, was: Network, now: Network, gain: float) -> None:
        for scorer, found in zip(now.scorers, self.scorers, strict=True):
            if found >= 0:
                before = was.scorers[found]
                blocks = _places_by_name(before.trunk.blocks, scorer.trunk.blocks)
                same = np.eye(before.trunk.extra, scorer.trunk.extra + 1)
                match = TrunkMatch(before.trunk, scorer.trunk, blocks, same, len(blocks))
                set_matrix(scorer.output, gain * match.fill(before.output))

    def _bumps(self, was: Bumps, matrix: np.ndarray) -> np.ndarray:
        """Heights that draw the same curve over the same numbers of the game."""
        points, heights = np.linspace(-1, 1, 8 * was.count)[:, None], []
        for found, stretch, shift in zip(self.continuous, self.stretch, self.shift, strict=True):
            before, after = bumps_at(stretch * points + shift, was.count)[0], bumps_at(points, was.count)[0]
            own = matrix[:, max(found, 0) * was.count :][:, : was.count] * (found >= 0)
            heights.append(own @ np.linalg.lstsq(after, before)[0].T)
        return np.hstack(heights)


def _part_places(old: Sequence[Part], new: Sequence[Part]) -> list[int]:
    return list(places([part.name for part in old], [part.name for part in new]).tolist())


def _block_places(
    old_names: Sequence[object], old: list[Block], names: Sequence[object], new: list[Block]
) -> list[int]:
    """One that has become another kind is new."""
    before = {(name, type(block)): place for place, (name, block) in enumerate(zip(old_names, old, strict=True))}
    return [before.get((name, type(block)), -1) for name, block in zip(names, new, strict=True)]


def _places_by_name(old: list[Block], new: list[Block]) -> list[int]:
    return _block_places([block.name for block in old], old, [block.name for block in new], new)


def _inherit_scales(old: list[Block], new: list[Block], found: list[int]) -> None:
    for block, place in zip(new, found, strict=True):
        if place >= 0:
            block.inherit_scale(old[place])


def _pick(found: list[int], matrix: np.ndarray) -> np.ndarray:
    """The columns at their old places, with zeros for -1."""
    return np.pad(matrix, [(0, 0), (0, 1)]).take(np.array(found, np.intp), axis=1)


def _mixing(old: Heads, new: Heads) -> tuple[np.ndarray, list[int]]:
    """The matrix from the old fixed outputs to the new, and each new output's old place or -1."""
    matrix, outputs = np.zeros((old.width, new.width)), [0]
    matrix[0, 0] = 1
    before = {part.name: (start, part) for start, part in zip(old.starts, old.parts, strict=False)}
    for now in new.parts[: new.fixed]:
        start, was = before.pop(now.name, (0, None))
        found = [-1] * now.count if was is None else choice_places(was, now).tolist()
        kept = sorted({start + place for place in found if place >= 0})
        for member, place in zip(now.members, found, strict=True):
            if was is None or place < 0:
                matrix[kept, len(outputs)] = 1 / max(len(kept), 1)
            elif was.span and now.span and _lies_between(was, now, member):
                steps = np.array(was.members)
                nearness = 1 - abs(steps - member) / (steps[1] - steps[0])
                matrix[start : start + was.count, len(outputs)] = nearness.clip(0)
            else:
                matrix[start + place, len(outputs)] = 1
            outputs.append(-1 if place < 0 else start + place)
    for start, was in before.values():  # a part that is gone counts as its mean choice
        matrix[start : start + was.count, 0] = old.share / was.count
    return matrix, outputs


def _lies_between(was: Part, now: Part, step: float) -> bool:
    """Whether another new step is nearer to this one's old step. Were both to take its value, either could be best."""
    nearest = min(max(was.member(step), now.members[0]), now.members[-1])
    return bool(now.member(nearest) != step)
