"""Steps as columns, for files, snapshots and the way from a worker to its parent."""

from collections.abc import Sequence

import numpy as np

from ..files.envelope import array, listed, raw, require, within
from ..support.checks import Record
from .experience import Observation, Step
from .heads import Choice, Heads
from .layout import Layout

# The columns of `numbers`; a step's choice and its suggestion follow.
_STATE, _NEXT_STATE, _SUCCESSOR, _EXPLORED, _SUGGESTED, _REWARD, _INTERVALS, _NEXT_VALUE, _CHOICE = range(9)


def pack_steps(steps: Sequence[Step]) -> Record:
    """Each observation stands once, as a run of places in `pieces`: its mask, its own pieces, and for each `OneOf`
    part the number of choices and then theirs."""
    pieces: dict[bytes, int] = {}
    states: dict[tuple[object, ...], int] = {}
    runs: list[int] = []

    def place(state: Observation | None) -> int:
        if state is None:
            return -1
        key, count = (state.legal, state.pieces, state.offers), len(states)
        if states.setdefault(key, count) == count:
            runs.extend([pieces.setdefault(piece, len(pieces)) for piece in (state.legal, *state.pieces)])
            for offer in state.offers:
                runs.append(len(offer))
                runs.extend([pieces.setdefault(piece, len(pieces)) for own in offer for piece in own])
            return count
        return states[key]

    numbers = [
        (
            place(step.state), place(step.next_state), step.successor, step.explored, step.suggestion is not None,
            step.reward, step.intervals, step.next_value, *step.choice, *(step.suggestion or step.choice),
        )
        for step in steps
    ]  # fmt: skip
    return {"pieces": list(pieces), "states": raw(runs, "<i4"), "numbers": raw(numbers, "<f8")}


def unpack_steps(record: Record, layout: Layout) -> list[Step]:
    """What is read is checked: it may be a stranger's."""
    heads, states = layout.heads, _unpack_states(record, layout)
    layout.check(states)
    numbers = array(record["numbers"], "<f8", -1, _CHOICE + 2 * len(heads.parts))
    _check_numbers(numbers, heads, states)
    places = numbers[:, :_REWARD].astype(np.int64).tolist()
    amounts = numbers[:, _REWARD:_CHOICE].tolist()
    choices, suggestions = (_choices(half, heads) for half in np.split(numbers[:, _CHOICE:], 2, axis=1))

    steps = []
    for at, (state, after, successor, explored, suggested) in enumerate(places):
        reward, intervals, value = amounts[at]
        reached, suggestion = None if after < 0 else states[after], suggestions[at] if suggested else None
        step = Step(states[state], choices[at], reward, intervals, reached, suggestion, explored != 0, value, successor)
        steps.append(step)
    return steps


def _choices(numbers: np.ndarray, heads: Heads) -> list[Choice]:
    positions, continuous = numbers[:, : heads.count].astype(int).tolist(), numbers[:, heads.count :].tolist()
    return [(*own, *rest) for own, rest in zip(positions, continuous, strict=True)]


def _check_numbers(numbers: np.ndarray, heads: Heads, states: list[Observation]) -> None:
    choices = numbers[:, _CHOICE:].reshape(-1, 2, len(heads.parts))
    sound = [
        within(numbers, -1e250, 1e250),
        within(numbers[:, _STATE], 0, len(states) - 1),
        within(numbers[:, _NEXT_STATE], -1, len(states) - 1),
        within(numbers[:, _SUCCESSOR], 0, 2**53),
        within(numbers[:, [_EXPLORED, _SUGGESTED]], 0, 1),
        within(numbers[:, _INTERVALS], 0, 1e250),
        within(choices[..., heads.count :], -1.001, 1.001),
    ]
    require(sound, "its memory has a number out of range")
    fixed = [part.count for part in heads.parts[: heads.fixed]]
    counts = np.array([fixed + [len(offer) for offer in state.offers] for state in states])
    limits = counts.reshape(len(states), 1, heads.count)[numbers[:, _STATE].astype(np.intp)]
    positions = choices[..., : heads.count]
    require((positions >= 0) & (positions < limits), "its memory has an action out of range")


def _unpack_states(record: Record, layout: Layout) -> list[Observation]:
    pieces, runs = listed(record["pieces"], "pieces"), array(record["states"], "<i4", -1).tolist()
    everything = layout.heads.actions.everything
    require(set(map(type, pieces)) <= {bytes} and min(runs, default=0) >= 0, "its memory has a state out of range")
    states, at, size = [], 0, 1 + len(layout.blocks) * layout.frames
    while at < len(runs):
        legal, *own = [pieces[place] for place in runs[at : at + size]]
        at, offers = at + size, []
        for senses in layout.described:
            step, start = len(senses.blocks), at + 1
            at = start + runs[at] * step
            flat = [pieces[place] for place in runs[start:at]]
            offers.append(tuple([tuple(flat[first : first + step]) for first in range(0, len(flat), step)]))
        states.append(Observation(tuple(own), everything if legal == everything else legal, tuple(offers)))
    return states
