import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain import Bins, Crowd, FrozenController, OnlineController, QTable

FEATURES = {"x": Bins(0, 3, 2), "flag": bool, "kind": [2, 1, 0]}


@given(
    st.integers(0, 99),
    st.sampled_from([{}, {"rule": "sarsa", "traces": 0.8}, {"planning": 3}]),
    st.sampled_from([None, FEATURES]),
    st.sampled_from([None, 0.07]),
    st.sampled_from([(), (3,)]),
)
def test_crowd_is_its_controllers_in_order(seed, options, features, dt, shape):
    rng, size = np.random.default_rng(seed), 6
    crowd, twin = Crowd(QTable(3, features, seed=seed), size, **options), QTable(3, features, seed=seed)
    npcs = [OnlineController(twin, **options) for _ in range(size)]
    for _ in range(15):
        states = rng.integers(0, [3, 2, 3] if features or shape else 5, (size, 3) if features or shape else size)
        rewards, legal = rng.normal(size=size), np.arange(3) != rng.integers(0, 4, (size, 1))
        ended, cut = rng.permutation(size)[:2], rng.random(size) < 0.2
        crowd.end(ended, rewards[:2])
        crowd.interrupt(cut, states, rewards)
        for index, reward in zip(ended, rewards, strict=False):
            npcs[index].end(reward)
        for index in np.flatnonzero(cut):
            npcs[index].interrupt(states[index], rewards[index])
        alone = [npc.tick(states[i], rewards[i], dt=dt, legal=legal[i]) for i, npc in enumerate(npcs)]
        assert crowd.tick(states, rewards, dt=dt, legal=legal).tolist() == alone
    assert crowd.policy.to_bytes() == twin.to_bytes()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda crowd: crowd.tick(np.array([[2, 0, 0], [np.nan, 0, 0]])), r"states\[1\].*'x'.*NaN"),
        (lambda crowd: crowd.tick(np.array([[2, 0, 0], [0, 2, 0]])), r"states\[1\].*'flag'"),
        (lambda crowd: crowd.tick(np.ones((3, 3))), "2 rows"),
        (lambda crowd: crowd.tick(np.ones((2, 2))), "needs 3 values"),
        (lambda crowd: crowd.tick(np.ones((2, 3)), [1, np.nan]), r"rewards\[1\]"),
        (lambda crowd: crowd.tick(np.ones((2, 3)), [1, 2, 3]), "rewards needs"),
        (lambda crowd: crowd.tick(np.ones((2, 3)), dt=-1), "dt"),
        (lambda crowd: crowd.tick(np.ones((2, 3)), legal=np.array([[True] * 3, [False] * 3])), r"legal\[1\].*empty"),
        (lambda crowd: crowd.end([0, 2], 1), "holds 2"),
        (lambda crowd: crowd.end(np.array([1, 1], np.int8), 1), "pass booleans"),
        (lambda crowd: crowd.end([True], 1), "mask of 2"),
    ],
)
def test_bad_call_names_the_culprit_and_changes_nothing(call, message):
    crowd = Crowd(QTable(3, FEATURES, seed=0), 2)
    crowd.tick(np.zeros((2, 3)))
    before = crowd.policy.to_bytes()
    with pytest.raises(ValueError, match=message):
        call(crowd)
    assert crowd.policy.to_bytes() == before


def test_resize_keeps_the_decisions_of_those_who_stay():
    crowd = Crowd(QTable(1), 2, alpha=1)
    crowd.tick(["kept", "dropped"])
    crowd.resize(1)
    crowd.resize(3)
    crowd.end([0, 1, 2], 5)
    assert (len(crowd), crowd.policy.values("kept")[0], crowd.policy.values("dropped")[0]) == (3, 5, 0)


def test_frozen_crowd_with_a_seed_does_not_move_in_step():
    assert set(Crowd(QTable(3), 50, controller=FrozenController, seed=1).tick(np.zeros(50, int))) == {0, 1, 2}


def test_settings_reach_everyone_and_tuples_can_be_masks():
    crowd = Crowd(QTable(2), 1)
    crowd.epsilon = 0.5
    crowd.resize(2)
    assert [npc.epsilon for npc in crowd] == [0.5, 0.5]
    assert crowd.tick([0, 0], legal=[(True, False), (False, True)]).tolist() == [0, 1]
