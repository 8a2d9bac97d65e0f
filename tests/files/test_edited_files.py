"""Whatever stands in a field of a well-sealed file, it is refused or harmless, and takes little memory."""

import math
import random
import struct
import tracemalloc
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from brain import Bins, PolicyFileError, QTable, Range
from brain.files import envelope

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


FILES = {
    "plain table": (plain_table, brain.from_bytes, use_table),
    "table with parts": (table_with_parts, brain.from_bytes, use_table),
    "table of 0.1": ((Path(__file__).parent / "format-1/late.brain").read_bytes, brain.from_bytes, use_table),
}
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


@pytest.mark.parametrize("kind", FILES)
@settings(max_examples=150)
@given(st.data())
def test_any_field_of_any_type_is_refused_or_harmless(kind, data):
    path = data.draw(st.sampled_from([path for path, _ in fields(record_of(kind))]))
    check(kind, path, data.draw(ANYTHING | st.just(GONE) if path else ANYTHING))


@pytest.mark.parametrize("kind", FILES)
def test_a_number_or_text_in_place_of_a_list_a_map_or_an_array_is_refused(kind):
    for path, old in fields(record_of(kind)):
        if isinstance(old, (tuple, dict, bytes)) and path[:-1] != ("states",):  # a state may be anything
            assert not any(check(kind, path, new) for new in (len(old), 2**31, "", "ab")), path


@pytest.mark.parametrize("kind", FILES)
def test_any_number_in_place_of_another_is_refused_or_harmless(kind):
    for path, old in fields(record_of(kind)):
        if isinstance(old, (int, float)):
            for new in NUMBERS:
                check(kind, path, new)


@pytest.mark.parametrize("kind", FILES)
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
