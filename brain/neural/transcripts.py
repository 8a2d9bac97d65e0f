"""An observation as a play log holds it: the senses by name, and beside them the choices on offer and the history."""

from collections.abc import Mapping

from ..spaces.states import Plain
from ..support.checks import Record
from .experience import Observation
from .heads import Choice
from .layout import Layout
from .senses.senses import Pieces

OFFERS, PAST, ACTION = "(offers)", "(past)", "(action)"


def transcript(layout: Layout, observation: Observation) -> Record:
    state = layout.senses.labels(observation.pieces)
    if layout.described:
        offers = zip(layout.described, observation.offers, strict=True)
        state[OFFERS] = [[senses.labels(pieces) for pieces in offer] for senses, offer in offers]
    if layout.frames > 1:
        step, sensed = len(layout.blocks), len(layout.senses.blocks)
        frames = [observation.pieces[at * step : (at + 1) * step] for at in range(1, layout.frames)]
        acted = [frame for frame in frames if frame[sensed:] != layout.blank]
        state[PAST] = [layout.senses.labels(frame) | {ACTION: _done(layout, frame[sensed:])} for frame in acted]
    return state


def _done(layout: Layout, pieces: Pieces) -> Plain:
    """The action. A choice that was on offer stands as its description."""
    heads = layout.heads
    _, *values = layout.done.decode(pieces).values()
    descriptions, rest = [], pieces[len(layout.done.blocks) :]
    for senses in layout.described:
        descriptions.append(senses.labels(rest))
        rest = rest[len(senses.blocks) :]
    by_place = dict(zip(heads.places, [*values[: heads.fixed], *descriptions, *values[heads.fixed :]], strict=True))
    return heads.actions.labels(heads.actions.join([by_place[place] for place in sorted(by_place)]))


def read_transcript(layout: Layout, state: Plain) -> Observation:
    """With everything legal."""
    last: Observation | None = None
    choice: Choice = ()
    if layout.frames > 1:
        for earlier in reversed(_entry(state, PAST, "the decisions before it, which history needs")):
            pieces = layout.with_history(layout.senses.read(earlier), last, choice)
            last, choice = _read_done(layout, pieces, earlier[ACTION])
    offers = _entry(state, OFFERS, "the choices on offer, which OneOf needs") if layout.described else ()
    return Observation(
        layout.with_history(layout.senses.read(state), last, choice),
        layout.heads.actions.everything,
        layout.read_offers([dict(enumerate(offer)) for offer in offers]),
    )


def _read_done(layout: Layout, pieces: Pieces, labels: Plain) -> tuple[Observation, Choice]:
    """As a decision at which only what was chosen was on offer."""
    actions = layout.heads.actions
    action = actions.from_labels(labels)
    own = actions.split(action)
    offers = layout.read_offers([{0: own[place]} for place in actions.offered])
    keys = tuple([(own[place],) for place in actions.offered])
    return Observation(pieces, actions.everything, offers), layout.heads.encode(action, keys)


def _entry(state: Plain, key: str, noun: str) -> Plain:
    if not isinstance(state, Mapping) or key not in state:
        raise ValueError(f"the logged state lacks {noun}. Record the log with a Recorder on such a policy")
    return state[key]
