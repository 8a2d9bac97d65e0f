"""The loops that take a crowd's NPCs through the steps of `ticking`. The states are looked at all at once.

The leader never plays: it does that looking, and keeps the crowd's time.
"""

from collections.abc import Callable

import numpy as np

from ..policy.agent import Batch, States
from ..spaces.actions import Action, Terms
from .clock import UNTIMED
from .crowd_arguments import check_rows
from .ticking import EARLY, HOLD, Ticker

_HOLD, _EARLY, _UNTIMED = HOLD, EARLY, UNTIMED  # as C numbers


def tick_all(
    leader: Ticker, npcs: list[Ticker], active: memoryview, states: States | Callable[[], States],
    rewards: memoryview[float], dt: object, terms: list[Terms] | None, decide: memoryview, columns: memoryview,
) -> None:  # fmt: skip
    """`active` has the places of those that tick. The other arguments have an entry for every NPC."""
    core = leader._core
    seconds = _UNTIMED if dt is None else leader._seconds(dt)
    given = core.actions.free
    if leader._tally is not None:
        leader._tally.meter.admit()
    core.enter()
    try:
        plan = np.full(len(active), _EARLY, np.int8)
        when = plan.data
        deciding = None if len(active) == len(npcs) else np.asarray(active)
        if seconds != _UNTIMED:
            for turn in range(len(active)):
                at = active[turn]
                npc = npcs[at]
                when[turn] = npc._when(seconds, given if terms is None else terms[at], decide[at] != 0)
            deciding = np.asarray(active)[plan != _HOLD]
        batch, seen = _look_all(leader, npcs, deciding, states, terms)

        index = 0
        for turn in range(len(active)):
            at = active[turn]
            npc = npcs[at]
            if terms is not None:
                given = terms[at]
            if when[turn] != _HOLD:
                npc._agent.look_at(batch, index)
                if npc._listener is not None:
                    npc._seen = npc._listener.read(seen[at], npc._agent)
                index += 1
            npc._step(when[turn], rewards[at], seconds, given)
            columns[at] = npc._agent.column
        leader._count_frame(seconds)
        if leader._agent.practises:
            leader._agent.practise(seconds)
    finally:
        core.busy = False


def finish_all(
    leader: Ticker, npcs: list[Ticker], states: States | None, rewards: memoryview[float], terms: list[Terms] | None
) -> None:
    """End each NPC's episode in turn or, given states, interrupt it."""
    core = leader._core
    core.enter()
    try:
        playing = [at for at in range(len(npcs)) if npcs[at]._action is not None]
        if states is not None:
            batch, seen = _look_all(leader, npcs, np.array(playing, np.int64), states, terms)
        for index, at in enumerate(playing):
            npc, given = npcs[at], None
            if states is not None:
                given = core.actions.free if terms is None else terms[at]
                npc._agent.look_at(batch, index)
                if npc._listener is not None:
                    npc._seen = npc._listener.read(seen[at], npc._agent)
            npc._finish(rewards[at], given)
    finally:
        core.busy = False


def _look_all(
    leader: Ticker, npcs: list[Ticker], places: np.ndarray | None, states: States | Callable[[], States],
    terms: list[Terms] | None,
) -> tuple[Batch, States]:  # fmt: skip
    """Returns the states too, with the functions among them called."""
    if places is not None and not len(places):
        return Batch(), ()
    if callable(states):
        states = states()
        check_rows(states, len(npcs), "states")
    wanted = range(len(npcs)) if places is None else places.tolist()
    if isinstance(states, (list, tuple)) and any(map(callable, states)):
        states = called = list(states)
        for at in wanted:
            state = called[at]
            called[at] = state() if callable(state) else state
    agents = [npcs[at]._agent for at in wanted] if leader._agent.needs_agents() else None
    return leader._agent.look_many(states, places, agents, terms and [terms[at] for at in wanted]), states


def actions_in_effect(npcs: list[Ticker]) -> list[Action]:
    return [npc._action for npc in npcs]
