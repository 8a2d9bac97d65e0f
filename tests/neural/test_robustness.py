"""What a trained network must live through."""

import copy
import random
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import brain
from brain import DQN, ActorCritic, FrozenController, OfflineController, OnlineController, Range
from tools.tasks import shooter

KEPT = Path(__file__).parents[1] / "files"


def score(policy, env=None):
    return brain.evaluate(policy, env or gymnasium.make("CartPole-v1"), episodes=5, seed=0).mean


@pytest.fixture(scope="module")
def expert():
    policy, env, good = DQN.for_env(gymnasium.make("CartPole-v1"), seed=0), gymnasium.make("CartPole-v1"), 0
    for run in range(12):
        brain.train(OfflineController(policy), env, steps=1500, seed=run)
        good = good + 1 if score(policy) >= 475 else 0
        if good == 3:
            return policy
    pytest.fail("it did not master CartPole")


def usual_score_going_on(policy, env, runs=3):
    """A network that is learning has bad moments, so one score says little."""
    scores = []
    for run in range(runs):
        brain.train(OfflineController(policy), env, steps=500, seed=run)
        scores.append(score(policy, env))
    return np.median(scores)


@pytest.mark.parametrize("reading, reward", [(9999, 1), (1e6, 1), (0, 1e6), (0, -1e9)])
def test_one_wild_number_does_no_harm(expert, reading, reward):
    policy = copy.deepcopy(expert)
    npc = OnlineController(policy)
    npc.tick([0, 0, 0, 0])
    npc.tick([0, reading, 0, 0], reward)
    npc.end(1)
    assert usual_score_going_on(policy, gymnasium.make("CartPole-v1")) > 400


def test_going_on_from_a_slim_file_or_with_a_new_feature_does_no_harm(expert):
    env = gymnasium.make("CartPole-v1")
    assert usual_score_going_on(brain.from_bytes(expert.to_bytes(slim=True)), env, 5) > 400
    with pytest.warns(UserWarning, match="wind"):
        wider = brain.from_bytes(expert.to_bytes(), features=expert.features | {"wind": float})
    windy = gymnasium.wrappers.TransformObservation(
        env, lambda state: [*state, random.Random(float(state[0])).uniform(100, 900)], None
    )
    assert usual_score_going_on(wider, windy, 7) > 400


def test_a_common_sentinel_leaves_the_real_readings_apart():
    rng, npc = random.Random(0), OnlineController(DQN(["hold", "fire"], {"distance": float}, gamma=0, seed=0))
    for _ in range(1500):
        distance = 1e6 if rng.random() < 0.6 else rng.uniform(0, 400)
        npc.reward((npc.tick([distance]) == "fire") == (distance < 200))
    assert [npc.policy.best([distance]) for distance in (120, 280, 1e6)] == ["fire", "hold", "hold"]


def test_a_mostly_bad_script_does_not_spoil_the_values_before_it():
    rng, npc = random.Random(0), OnlineController(DQN(2, {"room": ["hall", "vault"]}, gamma=0.9, seed=0))
    for _ in range(700):
        npc.tick(["hall"], force=0)
        npc.end(1 if npc.tick(["vault"], force=int(rng.random() < 0.8)) == 0 else -1)
    assert npc.policy.values(["hall"])[0] == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize("algorithm", ["sac", "td3", "ddpg"])
def test_an_actor_finds_any_number_beside_a_discrete_part(algorithm):
    rng = random.Random(0)
    policy = ActorCritic({"aim": Range(100, 300), "fire": bool}, 1, gamma=0, algorithm=algorithm, seed=0)
    npc = OnlineController(policy)
    for _ in range(1200):
        aim, fire = npc.tick([place := rng.uniform(130, 270)])
        npc.reward((fire == (place > 200)) - abs(aim - place) / 50)
    assert policy.best([160]) == (pytest.approx(160, abs=10), False)
    assert policy.best([243]) == (pytest.approx(243, abs=10), True)


def test_a_blank_shooter_is_as_good_as_its_script_and_later_plays_alone():
    policy = DQN(shooter.ACTIONS, shooter.FEATURES, seed=0)
    npc = OnlineController(policy)
    assert np.mean([shooter.play(npc, seed, shooter.script) for seed in range(5)]) > 78  # the script earns 96
    assert np.mean([shooter.play(FrozenController(policy, seed=0), seed) for seed in range(5, 8)]) > 60


@pytest.mark.parametrize("name", ["dqn", "dqn-full"])
def test_a_format_1_network_goes_on_learning(name):
    policy = brain.load(KEPT / f"format-1/{name}.brain")
    state = [next(iter(kind)) if isinstance(kind, (list, tuple)) else 1 for kind in policy.features.values()]
    npc, worst = OnlineController(policy), policy.actions[policy.values(state).argmin()]
    for _ in range(1500):
        npc.end(10 * (npc.tick(state) == worst))
    assert brain.from_bytes(policy.to_bytes()).best(state) == worst
