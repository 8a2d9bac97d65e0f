"""The envelope of a snapshot, and the decisions that ride in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..files import envelope
from ..policy.base import A, Policy
from ..spaces.states import label
from ..support.checks import Record, show, whole
from .decision import Decision
from .receipt import Owner, Receipt


def check_own(decisions: Sequence[Decision[A]], owners: Sequence[Owner], policy: Policy[A]) -> None:
    own = set(map(id, owners))
    for decision in decisions:
        if not isinstance(decision, Decision):
            raise TypeError(f"snapshot takes records from decision(), as in snapshot(*shots); got {show(decision)}")
        if id(decision.receipt.owner) not in own or decision.receipt.policy is not policy:
            raise ValueError("a snapshot holds only decisions that its own NPCs made with their present policy")


def seal(
    of: str, policy: Policy[A], owners: Sequence[Owner], lives: list[Record], decisions: Sequence[Decision[A]]
) -> bytes:
    places = {id(owner): place for place, owner in enumerate(owners)}
    packed = [_pack(decision, policy) | {"owner": places[id(decision.receipt.owner)]} for decision in decisions]
    return envelope.seal({"kind": "snapshot", "of": of, "fits": _shape(policy), "lives": lives, "decisions": packed})


@contextmanager
def opened(data: bytes, policy: Policy[A], of: str) -> Iterator[Record]:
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


def decisions(record: Record, receipts: Sequence[list[Receipt]], policy: Policy[A]) -> list[Decision[A]]:
    """`receipts` has each owner's, in the order of its decisions."""
    queues = [own[::-1] for own in receipts]
    owners = [whole(packed["owner"], "a decision's owner", 0, len(queues) - 1) for packed in record["decisions"]]
    return [_unpack(packed, queues[at].pop(), policy) for packed, at in zip(record["decisions"], owners, strict=True)]


def _shape(policy: Policy[A]) -> Record:
    settings = policy.pack_settings()
    return {"kind": policy.kind, "actions": settings["actions"], "features": settings["features"]}


def _pack(decision: Decision[A], policy: Policy[A]) -> Record:
    labels = policy.core.actions.labels
    return {
        "state": decision.state,
        "senses": [label(value) for value in decision.senses.values()],
        "action": labels(decision.action),
        "why": decision.why,
        "values": [(labels(action), value) for action, value in decision.values.items()],
        "visits": decision.visits and list(decision.visits.values()),
        "legal": [labels(action) for action in decision.legal],
        "td_error": decision.td_error,
    }


def _unpack(packed: Record, receipt: Receipt, policy: Policy[A]) -> Decision[A]:
    checked, features = policy.core.actions.checked, policy.core.features
    values = {checked(action): float(value) for action, value in packed["values"]}
    return Decision(
        state=str(packed["state"]),
        senses={} if features is None else features.senses(packed["senses"]),
        action=checked(packed["action"]),
        why=str(packed["why"]),
        values=values,
        visits=packed["visits"] and dict(zip(values, map(int, packed["visits"]), strict=True)),
        legal=tuple(map(checked, packed["legal"])),
        td_error=packed["td_error"] and float(packed["td_error"]),
        receipt=receipt,
    )
