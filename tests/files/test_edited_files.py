"""Whatever stands in a field of a well-sealed file, it is refused or harmless, and takes little memory."""

import math
import random
import struct
import tracemalloc
import zlib
from functools import cache, reduce
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from brain import ActorCritic, Bins, Crowd, Grid, Many, OneOf, PolicyFileError, QTable, Range, Vector
from brain.files import envelope

KEPT = Path(__file__).parent
MEMORY = 10_000_000  # bytes; the files have a few thousand
GONE = object()
NUMBERS = [0, -1, 1, 2, 65_536, 2**53, 2**62, -(2**63), 0.5, 5e-324, 1e250, -1e308, math.inf, -math.inf, math.nan]
ODD = [None, True, *NUMBERS, 2**9000, "", "ab", b"", b"ab", (), (0, 1), ((), ()), {}, {"a": 0, "b": 1}]
ANYTHING = st.recursive(
    st.sampled_from(ODD) | st.integers() | st.floats() | st.text(max_size=3) | st.binary(max_size=16),
    lambda part: st.lists(part, max_size=3) | st.dictionaries(st.text(max_size=3), part, max_size=3),
    max_leaves=4,
)


def play(policy, states, decisions=12):
    """With all that a table keeps in use: a model, traces, a script and late rewards."""
    rng = random.Random(0)
    for npc in brain.OnlineController(policy, planning=2, careful=True), brain.OfflineController(policy, traces=0.5):
        for step in range(decisions):
            npc.tick(rng.choice(states), rng.random(), suggest=policy.best(states[0]) if step % 2 else None)
            shot = npc.decision()
            npc.tick(rng.choice(states), dt=policy.interval, decide=True)
            npc.reward(1, to=shot)
        npc.end(1)
    return policy


def use_table(policy):
    play(policy, policy.states() or [[feature.members[0] for feature in policy.core.features.each]], 4)
    assert np.isfinite(brain.from_bytes(policy.to_bytes()).arrays()[0]).all()
    brain.inspect(policy)


def plain_table():
    return play(QTable(["a", "b"], seed=0), [0, ("cave", 1.5)]).to_bytes()


def table_with_parts():
    actions = {"move": ["in", "out"], "aim": Range(0, 1, 2), "fire": bool}
    policy = QTable(actions, {"x": Bins(0, 9, 3), "foe": ["rat", "ogre"], "wet": bool}, seed=0)
    policy.curve = ((5, 1.0),)
    return play(policy, [(1, "rat", True), (8, "ogre", False)], 4).to_bytes()


def example(features):
    """A state for whatever features an edited file turns out to have."""

    def value(feature):
        kind = feature.kind
        if isinstance(kind, Grid):
            return np.full(kind.shape, kind.tile.members[-1]).tolist()
        if isinstance(kind, Many):
            return [example(kind.each)]
        return [1.0] * kind.length if isinstance(kind, Vector) else feature.members[0]

    return {feature.name: value(feature) for feature in features.each}


def situation(policy):
    offered = [part for part in policy.core.actions.parts if part.offered]
    legal = {part.name: dict.fromkeys(["ace", "two"], example(part.kind.each)) for part in offered}
    return example(policy.core.features), legal or None


def play_network(crowd, episodes):
    """With a script, late rewards and endings. Returns a decision that is over, and the one in effect."""
    policy, (state, legal) = crowd.policy, situation(crowd.policy)
    for _ in range(episodes):
        crowd.end([0], 1)
        crowd.tick([state], legal=legal, suggest=[policy.best(state, legal)])
        shot = crowd[0].decision()
        crowd.tick([state], 0.5, dt=policy.interval, legal=legal, decide=True)
        crowd[0].reward(1, to=shot)
    return shot, crowd[0].decision()


@cache
def network_and_snapshot():
    actions = {"card": OneOf({"power": float}), "aim": Range(0, 1, 2), "fire": bool}
    features = {"rays": Vector(2), "map": Grid((1, 1), ".#"), "foes": Many({"near": bool})}
    crowd = Crowd(ActorCritic(actions, features, hidden=(2,), batch=2, memory=64, history=1, seed=0), 1)
    shots = play_network(crowd, 35)
    return crowd.policy.to_bytes(), crowd.snapshot(*shots)


@cache
def table_and_snapshot():
    npc = brain.OnlineController(brain.from_bytes(table_with_parts()), traces=0.5)
    npc.tick((1, "rat", True), dt=0.1, suggest=("in", 0, True))
    shot = npc.decision()
    npc.tick((8, "rat", True), dt=0.3, legal={"move": ["out"]})
    return npc.policy.to_bytes(), npc.snapshot(shot)


def use_network(policy):
    play_network(Crowd(policy, 1, skill=0.9), 1)
    brain.from_bytes(policy.to_bytes())


@cache
def crowds_policy():
    return brain.from_bytes(network_and_snapshot()[0])


def restore_crowd(data):
    crowd = Crowd(crowds_policy(), 0)
    return crowd, crowd.restore(data)


def restore_npc(data):
    npc = brain.OnlineController(brain.from_bytes(table_and_snapshot()[0]), traces=0.5)
    return npc, npc.restore(data)


def use_crowd(restored):
    crowd, shots = restored
    for npc in crowd:
        use_npc((npc, shots))


def use_npc(restored):
    """It decides again within two intervals."""
    npc, shots = restored
    state, legal = situation(npc.policy)
    str(npc.decision())
    for shot in shots:
        npc.reward(1, to=shot)
    assert any([npc.tick(state, 1, dt=0.2, legal=legal) is not None and npc.decided for _ in range(2)])
    npc.snapshot()


TABLES = {
    "plain table": (plain_table, brain.from_bytes, use_table),
    "table with parts": (table_with_parts, brain.from_bytes, use_table),
    "table of 0.1": ((KEPT / "format-1/late.brain").read_bytes, brain.from_bytes, use_table),
}
OTHERS = {
    "network": (lambda: network_and_snapshot()[0], brain.from_bytes, use_network),
    "network of format 1": ((KEPT / "format-1/dqn-full.brain").read_bytes, brain.from_bytes, use_network),
    "network of format 2": ((KEPT / "format-2/networks/sac-scripted.brain").read_bytes, brain.from_bytes, use_network),
    "snapshot of a crowd": (lambda: network_and_snapshot()[1], restore_crowd, use_crowd),
    "snapshot of a table's NPC": (lambda: table_and_snapshot()[1], restore_npc, use_npc),
}
FILES = TABLES | OTHERS
"""For each kind of file: how to make one, how to open it, and a use of what was opened that must go well."""


@cache
def record_of(kind):
    return envelope.unseal(FILES[kind][0]())


def fields(value, path=()):
    """The path and content of every field, at any depth."""
    yield path, value
    if isinstance(value, (dict, tuple)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from fields(value[key], (*path, key))


def edited(value, path, new):
    if not path:
        return new
    copy = dict(value) if isinstance(value, dict) else list(value)
    copy[path[0]] = edited(value[path[0]], path[1:], new)
    if copy[path[0]] is GONE:
        del copy[path[0]]
    return copy


def check(kind, path, new):
    _, open_it, use = FILES[kind]
    data = envelope.seal(edited(record_of(kind), path, new))
    tracemalloc.start()
    try:
        opened = open_it(data)
    except PolicyFileError:
        return False
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < MEMORY
    use(opened)
    return True


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=150)
@given(st.data())
def test_any_field_of_any_type_is_refused_or_harmless(kind, data):
    path = data.draw(st.sampled_from([path for path, _ in fields(record_of(kind))]))
    check(kind, path, data.draw(ANYTHING | st.just(GONE) if path else ANYTHING))


@pytest.mark.parametrize("kind", OTHERS)
@settings(max_examples=25)
@given(st.data())
def test_any_field_of_a_network_or_a_snapshot_is_refused_or_harmless(kind, data):
    """Each try takes longer than a table's, so there are fewer."""
    path, old = data.draw(st.sampled_from(list(fields(record_of(kind)))[1:]))
    if isinstance(old, bytes) and old:
        at = data.draw(st.integers(0, len(old) - 1))
        check(kind, path, old[:at] + data.draw(st.sampled_from([b"\0", b"\2", b"\x7f", b"\xff"])) + old[at + 1 :])
    else:
        check(kind, path, data.draw(st.sampled_from([*NUMBERS, GONE]) | ANYTHING))


@pytest.mark.parametrize(
    "kind, path, new",
    [
        ("network", ("steps",), 2**62),
        ("network", ("networks", "critic", "steps"), 2**62),
        ("network", ("rewards", "count"), 2**62),
        ("network", ("rewards", "horizon"), 5e-324),
        ("network", ("features",), [{"name": str(at), "grid": (256, 256, 16), "cell": {}} for at in range(99)]),
        ("network", ("features",), reduce(lambda inner, _: [{"name": "a", "many": inner}], range(200), [])),
        ("network of format 2", ("training", "replay"), 2**31),
        ("snapshot of a crowd", ("lives", 1, "waited"), -math.inf),
        ("snapshot of a crowd", ("lives", 1, "waited"), -1e99),
        ("snapshot of a table's NPC", ("lives", 0, "waited"), -math.inf),
    ],
)
def test_an_edit_that_once_did_harm_does_none(kind, path, new):
    check(kind, path, new)


@pytest.mark.parametrize("kind", [*TABLES, "network", "snapshot of a crowd"])
def test_a_number_or_text_in_place_of_a_list_a_map_or_an_array_is_refused(kind):
    accepted = []
    for path, old in fields(record_of(kind)):
        if isinstance(old, (tuple, dict, bytes)) and path[:-1] != ("states",):  # a state may be anything
            tried = (len(old), 2**31, "", "ab") if kind in TABLES else (2**31, "")
            accepted += [(path, new) for new in tried if check(kind, path, new)]
    assert not accepted


@pytest.mark.parametrize("kind", TABLES)
def test_any_number_in_place_of_another_is_refused_or_harmless(kind):
    for path, old in fields(record_of(kind)):
        if isinstance(old, (int, float)):
            for new in NUMBERS:
                check(kind, path, new)


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=150)
@given(st.data(), st.sampled_from(NUMBERS))
def test_any_number_in_an_array_is_refused_or_harmless(kind, data, number):
    arrays = [(path, old) for path, old in fields(record_of(kind)) if isinstance(old, bytes) and old]
    path, old = data.draw(st.sampled_from(arrays))
    at = 8 * data.draw(st.integers(0, (len(old) - 1) // 8))
    new = struct.pack(data.draw(st.sampled_from(["<d", "<q"])) if isinstance(number, int) else "<d", number)
    check(kind, path, (old[:at] + new + old[at + 8 :])[: len(old)])


def test_lists_that_claim_more_than_the_file_holds_take_no_memory():
    body = (b"\xdd" + struct.pack(">I", 20_000)) * 500 + bytes(20_000)
    tracemalloc.start()
    with pytest.raises(PolicyFileError):
        brain.from_bytes(envelope.HEADER.pack(envelope.MAGIC, 2, zlib.crc32(body), len(body)) + body)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MEMORY
