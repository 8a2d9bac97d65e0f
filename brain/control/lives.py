"""One controller's life in progress, as a snapshot or a copy holds it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..files.envelope import listed, require
from ..policy.agent import REASONS
from ..policy.base import Policy
from ..policy.books import FREE, SCRIPT
from ..policy.options import Options
from ..spaces.actions import Action, Actions, Terms
from ..spaces.states import Plain
from ..support.checks import Record, finite, whole
from ..support.random_stream import RandomStream
from .clock import read_time
from .receipt import Receipt
from .ticking import Ticker

Commit = Callable[[], None]
"""Carries out a change that has been checked, and cannot fail. A crowd checks for everyone, and then commits."""

# What a format 2 snapshot lacks.
_BEFORE_FORMAT_3 = {
    "last_dt": 0, "has_ticked": True, "forced": False, "suggestion": None, "following": False, "heard": None,
    "offers": (),
}  # fmt: skip


def pack(npc: Ticker, receipts: Sequence[Receipt], own_stream: bool) -> Record:
    """The keys of choices on offer stay the game's own objects, which only a snapshot cannot hold."""
    actions, agent, terms, playing = npc._core.actions, npc._agent, npc._terms, npc._action is not None
    return npc._pack_time() | {
        "action": stored(actions, npc._action),
        "legal": terms.legal,
        "offers": [list(offer) for offer in terms.offers] if playing else [],
        "forced": playing and terms.forced is not None,
        "suggestion": stored(actions, terms.suggestion) if playing else None,
        "earned": npc._earned,
        "decided": npc.decided,
        "heard": npc._heard,
        "agent": agent.pack(playing),
        "following": agent.following,
        "why": agent.why,
        "td_error": agent.td_error,
        "random": agent.stream.pack() if own_stream else None,
        "receipts": [
            (each is npc._receipt, each.mark and each.mark.pack(), each.side, each.heard) for each in receipts
        ],
    }


def stored(actions: Actions, action: Action) -> Plain:
    return None if action is None else actions.labels(action)


def unstored(actions: Actions, labels: Plain) -> Action:
    return None if labels is None else actions.from_labels(labels)


def restoring(npc: Ticker, in_effect: Receipt, life: Record, receipts: list[Receipt]) -> Commit:
    """Check a packed life, and add its receipts to the list. `in_effect` is a blank receipt of the NPC's."""
    policy: Policy[Action] = in_effect.policy
    options: Options = in_effect.options
    if "stagger" not in life:
        counts = life["arrivals"], life["arrivals"], life["arrivals"], 0
        receipts_then = [(*each, None, None) for each in life["receipts"]]
        life = _BEFORE_FORMAT_3 | life | {"stagger": counts, "receipts": receipts_then}
    actions, stream = policy.core.actions, npc._agent.stream
    own_stream = life["random"] is not None and not options.learns
    if own_stream:
        RandomStream(None).restore(life["random"])
    action, suggestion = unstored(actions, life["action"]), unstored(actions, life["suggestion"])
    offers = tuple([dict.fromkeys(listed(keys, "keys")) for keys in listed(life["offers"], "offers")])
    terms = Terms(actions.checked_mask(life["legal"]), offers, action if life["forced"] else None, suggestion)
    if action is not None:
        require(len(offers) == len(actions.offered), "the choices on offer are missing")
        named = [each for each in (action, suggestion) if each is not None]
        require([actions.forbidden(terms, each) < 0 for each in named], "an action is not legal")
    time, earned = read_time(life, policy.interval), finite(life["earned"], "earned")

    agent = policy.make_agent(options, stream)
    agent.restore(life["agent"], action, terms)
    agent.why, agent.td_error = whole(life["why"], "why", 0, len(REASONS) - 1), float(life["td_error"])
    agent.following = bool(life["following"]) and action is not None
    for is_in_effect, mark, side, heard in listed(life["receipts"], "receipts"):
        mark = agent.unpack_mark(mark) if mark is not None and options.learns else None
        side = None if side is None else whole(side, "a side", SCRIPT, FREE)
        past = replace(in_effect, mark=mark, side=side, heard=_text(heard))
        receipts.append(in_effect if is_in_effect else past)
    heard = _text(life["heard"])

    def commit() -> None:
        npc._resume(agent, action, terms, earned, heard, bool(life["decided"]))
        npc._resume_time(time)
        npc._receipt = None if action is None else in_effect
        if own_stream:
            stream.restore(life["random"])

    return commit


def _text(heard: object) -> str | None:
    if heard is not None and not (isinstance(heard, str) and heard.isprintable()):
        raise ValueError("a logged state is not a line of text")
    return heard
