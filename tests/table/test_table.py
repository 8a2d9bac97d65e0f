import bisect
import enum
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import brain
from brain import Bins, OnlineController, QTable

Weapon = enum.Enum("Weapon", "SWORD BOW")
FEATURES = {"health": Bins(0, 100, 4), "near": bool, "weapon": ["sword", "bow"]}


@pytest.mark.parametrize(
    ("bins", "value", "words"),
    [
        (Bins(0, 100, 4), 25, "25 to 50"),
        (Bins(0, 100, 4), math.nextafter(25, 0), "under 25"),
        (Bins(0, 100, 4), -math.inf, "under 25"),
        (Bins(0, 100, 4), 10**400, "75 or more"),
        (Bins(0.1, 0.5, 2), 0.3, "0.3 or more"),
        (Bins.at(10, 50), np.float32(10), "10 to 50"),
    ],
)
def test_bins(bins, value, words):
    assert QTable(2, {"x": bins}).describe([value]) == f"x: {words}"


@given(st.sets(st.integers(-50, 50), min_size=1), st.integers(-60, 60))
def test_bins_agree_with_bisect(cuts, value):
    bins = Bins.at(*sorted(cuts))
    assert QTable(2, {"x": bins}).describe([value]) == "x: " + bins.words(bisect.bisect(sorted(cuts), value))


def test_a_state_may_come_in_any_form():
    policy = QTable(2, FEATURES)
    policy.assign((30, True, "bow"), [1, 2])
    forms = [[49.9, 1, "bow"], {"weapon": "bow", "near": np.True_, "health": 25}, *policy.states()]
    assert [policy.values(state).tolist() for state in forms] == [[1, 2]] * 3
    assert policy.describe(forms[0]) == "health: 25 to 50, near: True, weapon: bow"
    assert (30, False, "bow") not in policy


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ((1, True, "Sword"), "Did you mean 'sword'"),
        ((1, True), "needs 3 values"),
        ((math.nan, True, "bow"), "'health'.*NaN"),
        (("1", True, "bow"), "'health' must be a number"),
        ((1, 2, "bow"), "'near' got 2"),
        ({"helth": 1, "near": True, "weapon": "bow"}, "Did you mean 'health'"),
    ],
)
def test_bad_state_is_named(state, message):
    with pytest.raises((ValueError, TypeError), match=message):
        QTable(2, FEATURES).values(state)


def test_features_may_span_more_states_than_an_integer_holds():
    policy = QTable(2, {f"cell{i}": [0, 1, 2] for i in range(50)})
    policy.assign([2] * 50, [1, 2])
    policy.assign([1] + [2] * 49, [3, 4])
    assert brain.from_bytes(policy.to_bytes()).values([2] * 50).tolist() == [1, 2]


def test_a_board_is_its_nested_tuples():
    policy = brain.QTable(1)
    policy.assign(np.arange(12, dtype=np.int8).reshape(2, 3, 2), [1])
    assert policy.states() == [(((0, 1), (2, 3), (4, 5)), ((6, 7), (8, 9), (10, 11)))]


def test_numpy_states_equal_plain_ones():
    policy = QTable(2)
    policy.assign((np.int64(1), np.array([2.5, 3])), [1, 2])
    assert policy.states() == [(1, (2.5, 3.0))]
    assert [1, [2.5, 3]] in policy


def test_reading_adds_nothing_and_returns_copies():
    policy = QTable(2, initial=5, seed=0)
    policy.assign("s", [1, 1])
    before = policy.to_bytes()
    policy.values("s")[:] = 9
    assert (policy.values("new").tolist(), policy.visits("new").tolist(), policy.best("s")) == ([5, 5], [0, 0], 0)
    assert policy.to_bytes() == before


def test_bare_update():
    policy = QTable(["a", "b"], gamma=0.5)
    policy.assign("t", [4, 100])
    assert policy.update("s", "b", 1, "t", alpha=0.5, legal=["a"]) == 3
    assert policy.update("s", "a", 10) == 10
    assert policy.values("s").tolist() == [3, 1.5]


@pytest.mark.parametrize(
    "make",
    [
        lambda: QTable(0),
        lambda: QTable(4097),
        lambda: QTable(range(10**12)),
        lambda: QTable("abc"),
        lambda: QTable({"a", "b"}),
        lambda: QTable(["a", "a"]),
        lambda: QTable(2, gamma=1.1),
        lambda: QTable(2, interval=0),
        lambda: QTable(2, initial=math.nan),
        lambda: QTable(2, {"x": int}),
        lambda: Bins(1, 1, 2),
        lambda: Bins(0, 1, 10**12),
        lambda: Bins.at(2, 1),
        lambda: brain.Decay(2, 0, 1),
    ],
)
def test_bad_settings(make):
    with pytest.raises((ValueError, TypeError)):
        make()


def test_nesting_limit():
    state = 0
    for _ in range(16):
        state = (state,)
    policy = QTable(2)
    policy.assign(state, [1, 2])
    assert state in brain.from_bytes(policy.to_bytes())
    with pytest.raises(ValueError, match="16 deep"):
        policy.values((state,))


def test_state_limit(monkeypatch):
    monkeypatch.setattr(brain.support.checks, "MAX_STATES", 2)
    npc = OnlineController(QTable(2))
    npc.tick(0)
    npc.tick(1)
    with pytest.raises(ValueError, match="at most 2 states"):
        npc.tick(2, 1)
    assert not npc.policy.values(1).any()


def test_continuous_states_warn_once():
    npc = OnlineController(QTable(2))
    with pytest.warns(UserWarning, match="Bins") as caught:
        for step in range(20_001):
            npc.tick(step + 0.5)
    assert len(caught) == 1
