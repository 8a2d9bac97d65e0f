"""Targets and steps against numbers worked out by hand."""

import numpy as np
import pytest

from brain import DQN, ActorCritic, OnlineController, Range
from brain.neural import targets


def test_the_first_critic_picks_the_next_action_and_the_lower_twin_prices_it():
    first = np.array([[20, 1, 9, 2, 5, 3]], float)  # the state's value, three moves, hold and fire
    twin = np.array([[10, 100, 4, 6, 2, 100]], float)
    assert targets.future_value([first], [1, 4, 6], None) == [20 + (9 + 5) / 2]
    assert targets.future_value([first, twin], [1, 4, 6], None) == [10 + (4 + 2) / 2]
    assert targets.future_value([first, twin], [1, 4, 6], np.array([[1, 1, 0, 1, 1, 1]], bool)) == [10 + (6 + 2) / 2]


@pytest.mark.parametrize("algorithm, mean, spread", [("ddpg", 3.0, 0), ("td3", 2.0, 0.4), ("sac", 3.0, 0)])
def test_each_algorithms_target(algorithm, mean, spread):
    """The critic is 3 + 2 * action and TD3's twin 2 + 2 * action, and the actor asks for 0."""
    policy = ActorCritic(Range(-1, 1), 1, hidden=(), algorithm=algorithm, seed=0)
    for critic, level in zip(policy.model.critics, (3, 2), strict=False):
        critic.average.output.biases.value[:], critic.average.output.weights.value[1] = level, 2
    if algorithm == "sac":  # the least spread, exp(-5), whose entropy is log(2 pi e) / 2 - 5; the aim is -1.5
        policy.model.actor.trained.average.output.biases.value[:] = 0, -50
        mean, spread = mean + 0.05 * (1.4189 - 5 + 1.5), 0.038
    values = policy.schooling.learner.future_values([policy._observe([0], policy.core.actions.free)] * 4000)
    assert (values.mean(), values.std()) == pytest.approx((mean, spread), abs=0.02)


@pytest.fixture
def memory():
    """Five steps that earn 1, 2, 4, 8 and 100. The last was forced, and every next state seemed worth 0."""
    npc = OnlineController(DQN(1, 1, gamma=0.5, seed=0), epsilon=0)
    for at, (reward, force) in enumerate([(0, None), (1, None), (2, None), (4, None), (8, 0), (100, None)]):
        npc.tick([at], reward, force=force)
    return npc.policy.schooling.memory


def test_a_return_adds_up_n_steps_and_stops_before_a_forced_move(memory):
    rewards, discounts, reached = memory.follow([memory.get(0), memory.get(2)], [0, 2], 3, 0.5, 0, 1000)
    assert (rewards.tolist(), discounts.tolist()) == ([1 + 1 + 1, 4 + 4], [0.125, 0.25])
    assert reached == [memory.get(3).state, memory.get(4).state]


def test_a_lambda_return_stops_there_too(memory):
    assert memory.lambda_returns(0, 5, 0.5, 0.5, 0, 1000).tolist() == [1 + 3.5 / 4, 2 + 6 / 4, 4 + 8 / 4, 8, 100]


@pytest.mark.parametrize("every, steps", [(0.5, 200), (1, 100), (4, 25)])
def test_train_every(every, steps):
    npc = OnlineController(DQN(2, 1, hidden=(4,), train_every=every, seed=0))
    for _ in range(164):  # training starts with the 64th transition
        npc.tick([0], 1)
    assert npc.policy.schooling.learner.steps == steps


def test_adams_first_step_moves_each_weight_by_the_rate():
    trained = DQN(2, 1, hidden=(), seed=0).model.critics[0]
    trained.online.gradient[:] = gradient = [5, -0.01, 2, 1, -3, 1]
    trained.descend(0.1, 0, 0.5)
    assert trained.online.flat == pytest.approx(-0.1 * np.sign(gradient), rel=1e-3)
    assert trained.average.flat == pytest.approx(-0.05 * np.sign(gradient), rel=1e-3)
