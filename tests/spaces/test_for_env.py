"""Policies made from an environment's spaces."""

from types import SimpleNamespace

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium import spaces

import brain
from brain import DQN, ActorCritic, OfflineController, QTable
from tests.offline.rooms import Room

CODES = spaces.Box(0, 255, (2,), np.uint8)


class Mission(gymnasium.Space):
    """As MiniGrid's."""

    def __init__(self):
        super().__init__(dtype=str)

    def sample(self):
        return "get to the goal"


def states_met(space, observations, **options):
    policy = QTable.for_env(Room(observations=space), **options)
    for observation in observations:
        policy.assign(observation, [0, 1])
    return len(brain.from_bytes(policy.to_bytes()))


@pytest.mark.parametrize(
    "space, wrap",
    [
        (CODES, lambda codes: codes),
        (spaces.Box(-1000, 1000, (2,), np.int16), lambda codes: -codes),
        (spaces.Box(-np.inf, np.inf, (2,), np.int64), lambda codes: codes + 2**60),
        (spaces.Dict(image=CODES), lambda codes: {"image": codes}),
        (spaces.Tuple([spaces.Box(0, 1, ()), CODES]), lambda codes: (0.5, codes)),
    ],
)
def test_distinct_whole_numbers_stay_distinct(space, wrap):
    assert states_met(space, [wrap(np.array([a, b])) for a in range(3) for b in (0, 1, 254, 255)]) == 3 * 4


def test_bins_merge_only_the_whole_numbers_that_they_are_given_for():
    observations = [(a, b) for a in range(3) for b in range(4)]
    assert states_met(CODES, observations, bins=8) == 1
    assert states_met(CODES, observations, bins={"state[0]": 8}) == 4


def test_whole_numbers_too_many_to_list_by_name_need_bins():
    env = Room(observations=spaces.Dict(score=spaces.Box(0, 10**9, (), int)))
    with pytest.raises(ValueError, match=r"'score'.*1,000,000,000.*bins"):
        QTable.for_env(env)
    assert len(QTable.for_env(env, bins=5).features["score"]) == 5


@pytest.mark.parametrize("kind", [QTable, DQN])
@pytest.mark.parametrize("text", [Mission(), spaces.Text(5)], ids=["mission", "text"])
def test_text_is_left_out_and_named(kind, text):
    env = Room(observations=spaces.Dict(image=CODES, direction=spaces.Discrete(4), mission=text))
    with pytest.warns(UserWarning, match="text.*'mission'"):
        policy = kind.for_env(env)
    assert set(policy.features) == {"direction", "image[0]", "image[1]"}
    assert len(brain.train(OfflineController(policy), env, steps=9).returns) == 3


def test_a_network_takes_chesss_actions_and_a_table_names_it():
    mask = np.zeros(4672, np.int8)
    mask[[77, 4671]] = 1
    env = Room(spaces.Discrete(4672), spaces.Box(0, 1, (2, 2), bool), mask=mask)
    policy = DQN.for_env(env, hidden=(4,), seed=0)
    brain.train(OfflineController(policy, epsilon=0.5), env, steps=70)
    assert set(env.taken) == {77, 4671} and brain.from_bytes(policy.to_bytes()).actions == policy.actions
    with pytest.raises(ValueError, match=r"4,672.*DQN"):
        QTable.for_env(env)


@pytest.mark.parametrize("kind", [QTable, DQN, ActorCritic])
@pytest.mark.parametrize("form, name, senses", [("aec", "tictactoe-v3", 18), ("parallel", "rps-v2", 1)])
def test_a_pettingzoo_game_is_enough(kind, form, name, senses):
    env = pettingzoo.make(form, f"classic/{name}")
    policy = kind.for_env(env, seed=0)
    histories = brain.self_play([OfflineController(policy) for _ in range(2)], env, steps=60, seed=0)
    assert len(policy.features or "x") == (senses if kind is QTable else 1)
    assert all(history.returns for history in histories.values())


def test_a_games_observation_may_be_given_whole_or_without_its_mask():
    env = pettingzoo.make("aec", "classic/tictactoe-v3")
    policy = QTable.for_env(env)
    env.reset()
    env.step(4)
    policy.assign(env.last()[0], range(9))
    assert policy.values(env.last()[0]["observation"])[8] == 8


@pytest.mark.parametrize("kind", [QTable, DQN])
def test_agent_says_whose_spaces(kind):
    sizes = {"fox": 2, "hen": 3}
    env = SimpleNamespace(
        possible_agents=list(sizes),
        action_space=lambda agent: spaces.Discrete(sizes[agent]),
        observation_space=lambda agent: spaces.Box(0, 1, (sizes[agent],)),
    )
    fox, hen = kind.for_env(env), kind.for_env(env, agent="hen")
    assert (len(fox.actions), len(fox.features), len(hen.actions), len(hen.features)) == (2, 2, 3, 3)
    with pytest.raises(ValueError, match="Did you mean 'hen'"):
        kind.for_env(env, agent="hens")
    with pytest.raises(ValueError, match="PettingZoo"):
        kind.for_env(Room(), agent="hen")


@pytest.mark.parametrize(
    "space, kinds",
    [
        (spaces.Box(0, 255, (3, 4, 2), np.uint8), [brain.Grid((3, 4, 2))]),
        (spaces.MultiBinary((1, 3)), [brain.Grid((1, 3), bool)]),
        (spaces.Sequence(spaces.Box(0, 1, (2,))), [brain.Many({"state[0]": float, "state[1]": float})]),
        (spaces.Sequence(spaces.Box(0, 1, (1, 2)), stack=True), [brain.Many({"state[0]": float, "state[1]": float})]),
        (spaces.Sequence(spaces.Discrete(2)), [brain.Many({"state": range(2)})]),
        (spaces.Sequence(spaces.Dict(at=spaces.Box(0, 1, (1,)))), [brain.Many({"at[0]": float})]),
        (spaces.Tuple([spaces.Box(0, 1, (2,)), spaces.Box(0, 1, (2, 2))]), [float, float, brain.Grid((2, 2))]),
        (
            spaces.Dict(a=spaces.Dict(map=spaces.Box(0, 1, (2, 2))), foes=spaces.Sequence(spaces.Discrete(2))),
            [brain.Grid((2, 2)), brain.Many({"state": range(2)})],
        ),
    ],
)
def test_a_network_takes_pictures_as_grids_and_sequences_as_lists(space, kinds):
    space.seed(0)
    env = Room(spaces.Discrete(2), space)
    policy = DQN.for_env(env, hidden=(2,), seed=0)
    assert list(policy.features.values()) == kinds
    brain.train(OfflineController(policy), env, steps=20, seed=0)
    assert {policy.best(space.sample()) for _ in range(20)} <= {0, 1}
