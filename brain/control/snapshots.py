"""The envelope of a snapshot, and the decisions that ride in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ..files import envelope
from ..policy.base import Policy
from ..spaces.states import plain
from ..support.checks import Record, show, whole
from .decision import Decision
from .lives import stored
from .receipt import Owner, Receipt


def check_own[A](decisions: Sequence[Decision[A]], owners: Sequence[Owner], policy: Policy[A]) -> None:
    own = set(map(id, owners))
    for decision in decisions:
        if not isinstance(decision, Decision):
            raise TypeError(f"snapshot takes records from decision(), as in snapshot(*shots); got {show(decision)}")
        if id(decision.receipt.owner) not in own or decision.receipt.policy is not policy:
            raise ValueError("a snapshot holds only decisions that its own NPCs made with their present policy")


def seal[A](
    of: str, policy: Policy[A], owners: Sequence[Owner], lives: list[Record], decisions: Sequence[Decision[A]]
) -> bytes:
    for key in [key for life in lives for offer in life["offers"] for key in offer] + _keys(decisions, policy):
        plain(key, "in a snapshot, the key of each choice on offer")
    places = {id(owner): place for place, owner in enumerate(owners)}
    packed = [_pack(decision, policy) | {"owner": places[id(decision.receipt.owner)]} for decision in decisions]
    return envelope.seal({"kind": "snapshot", "of": of, "fits": _shape(policy), "lives": lives, "decisions": packed})


@contextmanager
def opened[A](data: bytes, policy: Policy[A], of: str) -> Iterator[Record]:
    """The record, if it fits. Whatever the block finds wrong with it is a `PolicyFileError` too."""
    if not isinstance(data, (bytes, bytearray, memoryview)):
        raise TypeError(f"restore needs the bytes that snapshot() returned, got {type(data).__name__}")
    with envelope.reading("this snapshot"):
        record = envelope.unseal(bytes(data))
        if record["kind"] != "snapshot" or record["of"] != of:
            raise envelope.PolicyFileError(f"it is not a snapshot of a {of}")
        for name, own in envelope.unseal(envelope.seal(_shape(policy))).items():  # as a file would hold them
            if record["fits"][name] != own:
                raise envelope.PolicyFileError(
                    f"it was taken with another policy's {name}: {show(record['fits'][name])}, not {show(own)}"
                )
        yield record


def decisions[A](record: Record, receipts: Sequence[list[Receipt]], policy: Policy[A]) -> list[Decision[A]]:
    """`receipts` has each owner's, in the order of its decisions."""
    queues = [own[::-1] for own in receipts]
    found = []
    for packed in envelope.listed(record["decisions"], "decisions"):
        owner = whole(packed["owner"], "a decision's owner", 0, len(queues) - 1)
        found.append(_unpack(packed, queues[owner].pop(), policy))
    return found


def _keys[A](decisions: Sequence[Decision[A]], policy: Policy[A]) -> list[object]:
    actions = policy.core.actions
    return [actions.split(each)[at] for at in actions.offered for decision in decisions for each in decision.values]


def _shape[A](policy: Policy[A]) -> Record:
    settings = policy.pack_settings()
    return {"kind": policy.kind, "actions": settings["actions"], "features": settings["features"]}


def _pack[A](decision: Decision[A], policy: Policy[A]) -> Record:
    labels = partial(stored, policy.core.actions)
    return {
        "state": decision.state,
        "senses": policy.core.features and policy.core.features.labels(list(decision.senses.values())),
        "action": labels(decision.action),
        "why": decision.why,
        "values": [(labels(action), value) for action, value in decision.values.items()],
        "visits": decision.visits and list(decision.visits.values()),
        "legal": [labels(action) for action in decision.legal],
        "td_error": decision.td_error,
        "suggestion": labels(decision.suggestion),
        "untried": [labels(action) for action in decision.untried],
    }


def _unpack[A](packed: Record, receipt: Receipt, policy: Policy[A]) -> Decision[A]:
    checked, features = policy.core.actions.from_labels, policy.core.features
    values = {checked(action): float(value) for action, value in packed["values"]}
    action, suggestion = checked(packed["action"]), packed.get("suggestion")
    envelope.require(action in values, "a decision has no value")
    if features is not None:
        envelope.require(tuple(features.labels(packed["senses"])) == packed["senses"], "a decision's senses do not fit")
    return Decision(
        state=str(packed["state"]),
        senses={} if features is None else features.senses(packed["senses"]),
        action=action,
        why=str(packed["why"]),
        values=values,
        visits=dict(zip(values, map(int, packed["visits"]), strict=True)) if packed["visits"] else None,
        legal=tuple(map(checked, envelope.listed(packed["legal"], "legal"))),
        td_error=None if packed["td_error"] is None else float(packed["td_error"]),
        receipt=receipt,
        suggestion=None if suggestion is None else checked(suggestion),
        untried=tuple(map(checked, envelope.listed(packed.get("untried", ()), "untried"))),
    )
