"""Gradients against finite differences, and targets against numbers worked out by hand."""

import numpy as np
import pytest

from brain import DQN, ActorCritic, OnlineController, Range
from brain.neural import targets
from brain.neural.actor import with_amounts
from brain.neural.heads import Heads
from brain.neural.layers import Network, product
from brain.spaces.actions import Actions

HEADS = Heads(Actions({"move": 3, "fire": bool}))


def numeric_slope(loss, numbers, nudge=1e-6):
    slope = np.zeros(numbers.shape)
    for at in np.ndindex(numbers.shape):
        numbers[at] += nudge
        above = loss()
        numbers[at] -= 2 * nudge
        slope[at] = (above - loss()) / (2 * nudge)
        numbers[at] += nudge
    return slope


@pytest.mark.parametrize("normalised", [True, False])
@pytest.mark.parametrize("sizes", [[3, 5, 4, 2], [3, 2]])
def test_a_networks_gradient(sizes, normalised):
    rng = np.random.default_rng(0)
    network, slope = (Network(sizes, 2, normalised, np.float64) for _ in range(2))
    network.flat[:] = rng.normal(size=network.flat.size)
    inputs, pull = np.vstack([rng.normal(size=(3, 6)), np.ones(6)]), rng.normal(size=(2, 2, 6))
    network.backward(network.forward(inputs), pull, slope)
    expected = numeric_slope(lambda: (network.forward(inputs).outputs * pull).sum(), network.flat)
    assert slope.flat == pytest.approx(expected, abs=1e-6)
    assert network.one(inputs[:, 0].copy()) == pytest.approx(network.forward(inputs).outputs[0, :, 0])


def test_a_large_product_is_the_same_in_pieces():
    left, right = np.random.default_rng(0).normal(size=(2, 2, 150, 150))
    assert product(left, right) == pytest.approx(left @ right)


def test_sacs_slope():
    outputs, noise, value_slope = np.split(np.random.default_rng(0).normal(0, 0.5, (8, 5)), [4, 6])

    def loss():
        amounts, density, _ = targets.squashed_sample(outputs, noise)
        return 0.3 * density.sum() - (value_slope * amounts).sum()

    amounts, _, spreads = targets.squashed_sample(outputs, noise)
    slope = targets.sac_slope(amounts, spreads, noise, value_slope, 0.3)
    assert slope == pytest.approx(numeric_slope(loss, outputs), abs=1e-3)


def test_the_critics_slope_at_the_amounts():
    trainer, rng = (
        ActorCritic({"aim": Range(0, 1), "fire": bool}, 2, hidden=(6,), seed=0).trainer,
        np.random.default_rng(0),
    )
    critic = trainer.critic.online
    critic.flat[:] = rng.normal(size=critic.flat.size)
    inputs, amounts = np.vstack([rng.normal(size=(2, 4)), np.ones(4)]), rng.uniform(-1, 1, (1, 4))

    def value():
        outputs = critic.forward(with_amounts(inputs, amounts)).outputs
        return targets.value_of(outputs, trainer.heads.weights(trainer.heads.best(outputs[0], None))).mean(axis=0).sum()

    assert trainer.actor.value_slope(inputs, amounts, trainer.critic) == pytest.approx(
        numeric_slope(value, amounts), abs=1e-4
    )


def test_one_network_picks_the_next_action_and_the_lower_twin_prices_it():
    picking = np.array([[0, 1, 9, 2, 5, 3]], float).T  # the state's value, three moves, hold and fire
    pricing = np.array([[[10, 100, 4, 6, 2, 100]], [[20, 100, 4, 6, 2, 100]]], float).swapaxes(1, 2)
    assert targets.future_value(HEADS, picking, pricing, None) == [10 + (4 + 2) / 2]
    assert targets.future_value(HEADS, picking, pricing, np.array([[1, 0, 1, 1, 1]]).T) == [10 + (6 + 2) / 2]


def constant(network, *outputs):
    """Each copy gives these outputs whatever it sees."""
    network.flat[:] = 0
    network.layers[-1][:, -1] = outputs


def test_a_dqns_target_is_double():
    trainer = DQN(2, 1, hidden=(), seed=0).trainer
    trainer.untried.clear()
    constant(trainer.critic.online, [0, 1, 2])
    constant(trainer.critic.average, [1, 50, 3])
    assert trainer.future_value(np.ones((2, 1), np.float32), np.ones((1, 2), np.uint8)) == [1 + 3]


@pytest.mark.parametrize("algorithm, mean, spread", [("ddpg", 3.0, 0), ("td3", 2.0, 0.4), ("sac", 2.0, 0)])
def test_each_algorithms_target(algorithm, mean, spread):
    """The critics are 3 + 2 * amount and 2 + 2 * amount, and the actor asks for 0. DDPG has only the first."""
    trainer = ActorCritic(Range(-1, 1), 1, hidden=(), algorithm=algorithm, seed=0).trainer
    critic = trainer.critic.average
    constant(critic, *[[3], [2]][: critic.copies])
    critic.layers[0][:, 1] = 2
    if algorithm == "sac":  # the least spread, exp(-5), whose entropy is log(2 pi e) / 2 - 5; the aim is -1
        constant(trainer.actor.student.average, [0, -50])
        mean, spread = mean + 0.05 * (1.4189 - 5 + 1), 0.038
    values = trainer.future_value(np.ones((2, 4000), np.float32), np.ones((4000, 1), np.uint8))
    assert (values.mean(), values.std()) == pytest.approx((mean, spread), abs=0.02)


def test_a_return_adds_up_n_steps_and_stops_before_a_forced_move():
    policy = DQN(2, 1, gamma=0.5, seed=0)
    npc = OnlineController(policy, epsilon=0)
    for reward, force in (0, None), (1, None), (2, None), (4, None), (8, 0), (100, None):
        npc.tick([0], reward, force=force)
    rewards, discounts, last = policy.trainer.replay.follow(np.array([0, 2]), 3, 1000)
    assert (rewards.tolist(), discounts.tolist(), last.tolist()) == ([1 + 1 + 1, 4 + 4], [0.125, 0.25], [2, 3])


@pytest.mark.parametrize("every, steps", [(0.5, 200), (1, 100), (4, 25)])
def test_train_every(every, steps):
    npc = OnlineController(DQN(2, 1, hidden=(4,), train_every=every, seed=0))
    for _ in range(164):  # training starts with the 64th transition
        npc.tick([0], 1)
    assert npc.policy.trainer.steps == steps


def test_only_the_steps_of_a_range_share_what_they_learn():
    heads = Heads(Actions({"move": 2, "aim": Range(0, 1, steps=3), "fire": bool}))
    shared = heads.shared(heads.weights(np.array([[2], [5], [6]])))
    assert 3 * shared[:, 0] == pytest.approx([3, 0, 1, 0, 0.4, 1, 1, 0])
