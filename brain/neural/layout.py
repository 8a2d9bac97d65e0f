"""What a policy's networks read and put out, and a batch of observations made ready for them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..files.envelope import require
from ..policy.agent import located
from ..spaces.actions import Actions
from ..spaces.features import Features
from ..spaces.parts import Offer
from ..support.checks import MAX_CELLS, MAX_THINGS, whole
from .experience import Observation
from .heads import Choice, Heads
from .senses.block import Block, Prepared
from .senses.senses import Pieces, Senses, size_of

_MOST_NUMBERS = 16 * MAX_CELLS


class Offered:
    """One `OneOf` part's choices, for a whole batch. `counts` has how many each example has."""

    def __init__(self, senses: Senses, offers: list[tuple[Pieces, ...]]) -> None:
        self.counts = [len(offer) for offer in offers]
        self.width, self.total = max(self.counts), sum(self.counts)
        self.inputs = []
        for at, block in enumerate(senses.blocks):
            self.inputs.append(block.prepare([pieces[at] for offer in offers for pieces in offer]))


class Inputs:
    """`starts` has each head's first output, and then the number of outputs."""

    count: int
    senses: list[Prepared]
    offers: list[Offered]
    starts: list[int]


class Layout:
    """With `history`, an observation's pieces are those of several frames, the newest first. A frame is what was
    sensed at a decision and what was then done; in the newest, that is still blank."""

    def __init__(self, features: Features, actions: Actions, history: int) -> None:
        size = sum(map(size_of, [features, *actions.described()]))
        whole(size, "the numbers in all of a network's features and descriptions", 0, _MOST_NUMBERS)
        self.senses, self.heads, self.frames = Senses(features), Heads(actions), 1 + history
        self.described = [Senses(each) for each in actions.described()]
        self.blocks = list(self.senses.blocks)
        self.names = [("state", block.name) for block in self.blocks]  # by which a refit matches them
        self.blank: Pieces = ()  # what was done, before it is known
        if history:
            parts = [part for part in self.heads.parts if not part.offered]
            kinds = {
                f"did {part.name}": float if part.smooth else bool if part.flag else part.members for part in parts
            }
            self.done = Senses(Features({"acted": bool} | kinds))
            owners = ["done", *[f"chose {actions.names[place]}" for place in actions.offered]]
            for owner, senses in zip(owners, [self.done, *self.described], strict=True):
                self.blocks += senses.blocks
                self.names += [(owner, block.name) for block in senses.blocks]
            self.blank = tuple([block.blank for block in self.blocks[len(self.senses.blocks) :]])
        self.fixed_starts = [*self.heads.starts, self.heads.width]

    def every_block(self) -> list[Block]:
        """Each once, though a description's also stand in the history."""
        return list(dict.fromkeys(chain(self.blocks, *[senses.blocks for senses in self.described])))

    def read_offers(self, offers: Sequence[Offer]) -> tuple[tuple[Pieces, ...], ...]:
        read = []
        for place, senses, offer in zip(self.heads.actions.offered, self.described, offers, strict=True):
            own = []
            for key, description in offer.items():
                try:
                    own.append(senses.read(description))
                except (TypeError, ValueError) as error:
                    raise located(error, self.heads.actions.parts[place].noun(), key) from None
            read.append(tuple(own))
        return tuple(read)

    def with_history(self, pieces: Pieces, last: Observation | None, choice: Choice) -> Pieces:
        """`choice` was made at `last`. Before an episode's first decision, its first state stands in."""
        frame = pieces + self.blank
        if last is None:
            return frame * self.frames
        heads, values = self.heads, [True]
        for head, part in enumerate(heads.parts):
            if not part.offered:
                values.append(heads.value_of(head, choice[head]))
        done = self.done.read(tuple(values))
        for offer, position in zip(last.offers, choice[heads.fixed :], strict=False):
            done += offer[position]
        return frame + last.pieces[: len(pieces)] + done + last.pieces[len(frame) : len(frame) * (self.frames - 1)]

    def inputs(self, observations: Sequence[Observation], only: Sequence[Choice] | None = None) -> Inputs:
        """only: for each observation, the one choice on offer that is of interest."""
        senses, step = [], len(self.blocks)
        for at in range(step):
            pieces = []
            for observation in observations:
                for frame in range(self.frames):
                    pieces.append(observation.pieces[frame * step + at])
            block = self.blocks[at]
            senses.append(block.prepare(pieces))
        offers, starts = [], self.fixed_starts
        for at in range(len(self.described)):
            if only is None:
                each = [observation.offers[at] for observation in observations]
            else:
                head = self.heads.fixed + at
                each = [(own.offers[at][choice[head]],) for own, choice in zip(observations, only, strict=True)]
            offers.append(Offered(self.described[at], each))
            starts = [*starts, starts[len(starts) - 1] + offers[at].width]
        inputs = Inputs.__new__(Inputs)
        inputs.count, inputs.senses, inputs.offers, inputs.starts = len(observations), senses, offers, starts
        return inputs

    def allowed(self, observations: Sequence[Observation], inputs: Inputs, tried: bool) -> np.ndarray | None:
        """Which outputs are legal choices, and if asked tried ones; None if all are."""
        heads, masks = self.heads, []
        for observation in observations:
            masks.append(observation.legal)
        joined, tried = b"".join(masks), tried and bool(heads.untried)
        if 0 not in joined and not inputs.offers and not tried:
            return None
        if tried:
            among = {mask: b"".join(heads.among_tried(heads.masks(mask))) for mask in set(masks)}
            fixed = np.frombuffer(b"".join([among[mask] for mask in masks]), bool).reshape(len(masks), heads.width - 1)
        else:
            fixed = np.frombuffer(joined, bool).reshape(len(masks), len(heads.actions.everything))[:, heads.mask_bytes]
        offered = [np.arange(offer.width) < np.array(offer.counts)[:, None] for offer in inputs.offers]
        return np.concatenate([np.ones((len(masks), 1), bool), fixed, *offered], axis=1)

    def pieces_by_block(self, observations: Sequence[Observation], frames: int) -> dict[Block, list[bytes]]:
        """Those of the newest frames that are filled in, and of the choices on offer."""
        found: dict[Block, list[bytes]] = {block: [] for block in self.every_block()}
        step = len(self.blocks)
        for at, block in enumerate(self.blocks):
            first = at if at < len(self.senses.blocks) else step + at
            found[block] += [piece for each in observations for piece in each.pieces[first::step][:frames]]
        for part, senses in enumerate(self.described):
            for at, block in enumerate(senses.blocks):
                found[block] += [pieces[at] for each in observations for pieces in each.offers[part]]
        return found

    def check(self, observations: Sequence[Observation]) -> None:
        """For those from a file."""
        sizes = {(len(each.pieces), len(each.offers)) for each in observations}
        require(sizes <= {(len(self.blocks) * self.frames, len(self.described))}, "a state does not fit its features")
        newest = {each.pieces[len(self.senses.blocks) : len(self.blocks)] for each in observations}
        require(newest <= {self.blank}, "a state knows what has not been done yet")
        for part, senses in enumerate(self.described):
            offers = [each.offers[part] for each in observations]
            require([0 < len(offer) <= MAX_THINGS for offer in offers], "no choice is on offer")
            require({len(pieces) for offer in offers for pieces in offer} <= {len(senses.blocks)}, "a choice is torn")
        for mask in {each.legal for each in observations}:
            self.heads.actions.checked_mask(mask)
        for block, pieces in self.pieces_by_block(observations, self.frames).items():
            block.check(list(set(pieces)))
