"""An environment's action mask, in each form and place that is in use."""

import numpy as np
import pytest
from gymnasium import spaces

import brain
from brain import DQN, OfflineController, QTable
from tests.offline.rooms import Room


def flags(*values):
    return np.array(values, np.int8)


def taken(env, policy=None):
    """Every action that uniform play sends."""
    brain.evaluate(policy or QTable.for_env(env), env, episodes=30, skill=0, seed=0)
    return env.taken


@pytest.mark.parametrize(
    "where, key",
    [("method", None), *((where, key) for where in ("info", "observation") for key in ("action_mask", "mask"))],
)
@pytest.mark.parametrize("form", [list, np.int8, np.int32, np.int64, np.float32, np.bool_])
def test_a_mask_is_obeyed_in_any_form_and_place(form, where, key):
    env = Room(mask=[1, 0] if form is list else np.array([1, 0], form), where=where, key=key)
    policy = QTable(2, seed=0)
    brain.train(OfflineController(policy, epsilon=1), env, steps=30)
    assert set(taken(env, policy)) == {0}


def test_a_nested_mask_goes_by_its_keys_in_any_order():
    arms = spaces.Dict(left=spaces.Discrete(2), right=spaces.Discrete(2))
    space = spaces.Dict(arms=arms, legs=spaces.Tuple([spaces.Box(0, 1, ()), arms]))
    inner = {"right": flags(0, 1), "left": flags(1, 0)}
    sent = taken(Room(space, mask={"legs": (None, inner), "arms": inner}))
    assert all(action["arms"] == action["legs"][1] == {"left": 0, "right": 1} for action in sent)


@pytest.mark.parametrize("mask", [{"b": flags(0, 1)}, {"b": [0, 1], "a": None}, [1, 1, 0, 1]], ids=str)
def test_a_part_with_no_mask_is_free(mask):
    sent = taken(Room(spaces.Dict(a=spaces.Discrete(2), b=spaces.Discrete(2)), mask=mask))
    assert {(action["a"], action["b"]) for action in sent} == {(0, 1), (1, 1)}


@pytest.mark.parametrize(
    "mask, allowed",
    [
        (flags(0, 1, 2), {(0, 1, 0), (0, 1, 1)}),  # Gymnasium's: off, on, either
        (flags(0, 0, 0), {(0, 0, 0)}),
        (flags(1, 0, 0, 1, 1, 1), {(0, 1, 0), (0, 1, 1)}),  # sb3-contrib's: a flag for each choice
    ],
    ids=str,
)
def test_multibinary_masks(mask, allowed):
    assert {tuple(keys) for keys in taken(Room(spaces.MultiBinary(3), mask=mask))} == allowed
    nested = Room(spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(3)]), mask=(flags(1, 1), mask))
    assert {tuple(keys) for _, keys in taken(nested)} == allowed


def test_a_mask_follows_the_policys_own_order_of_parts_and_choices():
    env = Room(spaces.MultiDiscrete([2, 3], start=[0, 5]), mask=(flags(0, 1), flags(1, 0, 0)))
    policy = QTable({"action[1]": [7, 6, 5], "action[0]": bool})
    assert {tuple(action) for action in taken(env, policy)} == {(1, 5)}


@pytest.mark.parametrize("mask", [[1, 0, 1], [2, 0], {"fire": [1, 0]}], ids=str)
def test_an_action_mask_that_does_not_fit_is_refused(mask):
    with pytest.raises(ValueError, match="action mask"):
        taken(Room(mask=mask))


def test_a_mask_of_something_else_stays_a_sense():
    env = Room(observations=spaces.Dict(foes=spaces.Box(0, 1, (5,)), mask=spaces.MultiBinary(5)))
    policy = DQN.for_env(env, seed=0)
    assert set(taken(env, policy)) == {0, 1} and "mask[4]" in policy.features
