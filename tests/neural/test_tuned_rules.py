"""Each tuned rule, by what goes wrong without it. `tools.benchmarks.ablations` measures what each is worth."""

import random
from collections import deque
from itertools import groupby

import numpy as np
import pytest

import brain
from brain import DQN, ActorCritic, OfflineController, OnlineController, Range
from brain.neural.coach import NetworkCoach
from brain.policy.coach import Prospect
from tools.benchmarks import hard_cases


def test_an_old_policy_follows_a_changed_habit_quickly():
    assert hard_cases.flip(0, 5000) <= 700


@pytest.mark.parametrize("late", [1, 2, 5])
def test_late_rewards_are_no_sign_that_the_game_has_changed(late):
    policy, owed = DQN(2, {"x": float}, gamma=0, hidden=(8,), train_every=4, seed=0), deque()
    npc, rng = OnlineController(policy), random.Random(0)
    for _ in range(2500):
        npc.tick([rng.random()])
        owed.append(npc.decision())
        if len(owed) > late:
            npc.reward(rng.random() < 0.7, to=owed.popleft())
    assert policy.schooling.memory.changed_at == 0
    assert policy.model.noise == pytest.approx(0.7 * 0.3, rel=0.2)


@pytest.mark.parametrize(("steps", "alarmed"), [(60, False), (100, True)])
def test_one_bad_episode_is_no_sign_that_the_game_has_changed(steps, alarmed):
    memory = DQN(2, 1).schooling.memory
    memory.added = 5000
    for _ in range(steps):
        memory.watch(-3)
    assert memory.changed_at == 5000 * alarmed


def test_one_near_thing_is_told_from_many_far_ones():
    assert hard_cases.near(0) > 0.85


def test_far_values_stay_distinct_beside_a_sentinel():
    assert hard_cases.far_values(0, rare=False) == 1


def test_what_has_left_the_memory_is_not_forgotten():
    rng, policy = random.Random(0), DQN(2, {"night": bool, "x": float}, gamma=0, memory=200, hidden=(16,), seed=0)
    npc = OnlineController(policy)
    for at in range(2000):
        npc.reward(npc.tick((night := at < 600, x := rng.random())) == (night != (x > 0.5)))
    assert any(
        step.reward and policy.model.layout.senses.decode(step.state.pieces)["night"]
        for step in policy.schooling.memory.archive
    )
    assert [policy.best((True, x)) for x in (0.2, 0.8)] == [1, 0]


def test_a_slim_policy_takes_up_a_new_level():
    assert hard_cases.sittings(0, slim=True, before=3) >= 0.9


def test_a_crowds_late_rewards_are_waited_for():
    assert hard_cases.late(0, size=100, seconds=16) == pytest.approx(1, abs=0.1)


def test_a_scale_follows_a_sense_that_grows():
    assert hard_cases.grown(0) == 1


def test_weight_decay_follows_the_noise():
    learner, returns = DQN(2, 1).schooling.learner, np.ones(64)
    assert [learner.decay(errors, returns) for errors in (0 * returns, returns)] == [0.03, 1.53]
    assert DQN(2, 1).schooling.learner.decay(0.05**0.5 * returns, returns) == pytest.approx(0.03 + 150 * 0.05**2)


def test_a_scorer_outlives_choices_that_matter_little():
    assert hard_cases.close_choices(10) > 0.5  # at random it wins a quarter


def test_hidden_layers_are_normalised():
    policy = DQN(2, 1, hidden=(8,), seed=0)
    layers = policy.model.critic.body.layers
    assert np.square(layers.forward(np.array([[1e6]], np.float32))).mean() <= 1


def test_a_wide_layers_step_leaves_its_usual_output_alone():
    """But for the bias's own step. Uncentred, 200 inputs that are all on would move it 200 times as far."""
    trained, inputs = DQN(2, 200, hidden=(), seed=0).model.critics[0], np.ones((4, 200), np.float32)
    layer = trained.online.output
    inputs[0] = 0.5
    layer.forward(inputs)
    layer.backward(np.array([[1] * 3, [2] * 3, [2] * 3, [2] * 3], np.float32), True)
    trained.descend(0.01, 0, 1)
    assert layer.forward(inputs).mean(axis=0) == pytest.approx([-0.01] * 3, abs=1e-4)


def test_an_actor_finds_a_narrow_ridge_in_noise():
    rng, policy = random.Random(0), ActorCritic(Range(-1, 1), 1, gamma=0, hidden=(16,), seed=0)
    npc = OnlineController(policy)
    for _ in range(1000):
        npc.reward((abs(npc.tick([rng.random()]) - 0.5) < 0.12) + rng.gauss(0, 0.3))
    assert policy.best([0.5]) == pytest.approx(0.5, abs=0.12) and policy.model.critic.bumps.heights.weights.value.any()
    assert policy.model.actor.temperature != 0.05  # it has been tuned


def test_a_training_run_explores_in_whims_and_live_play_does_not():
    runs = []

    def play(npc, seed):
        runs.extend(len(list(same)) for _, same in groupby([npc.tick([0]) for _ in range(400)]))
        npc.end()

    npc = OfflineController(DQN(50, 1, hidden=(4,), train_every=100, seed=0), epsilon=1)
    brain.train(npc, play, steps=401, workers=1, seed=0)
    assert max(runs) >= 10
    runs.clear()
    play(npc, 0)
    assert max(runs) <= 3


@pytest.mark.parametrize("length, low, high", [(1, 0.7, 0.8), (30, 0.97, 1)])
def test_gamma_suits_the_game(length, low, high):
    rng, npc = random.Random(0), OnlineController(DQN(2, 1, hidden=(4,), train_every=50, seed=0))
    for at in range(1, 1500):
        npc.tick([rng.random()])
        if at % length == 0:
            npc.end(rng.choice([-1, 1]))
    assert low <= npc.policy.gamma <= high


@pytest.mark.parametrize("given", [None, 0.99])
def test_a_long_run_starts_at_random_and_grows_its_gamma_unless_one_is_given(given):
    policy, gammas, explored = DQN(2, 1, gamma=given, hidden=(4,), seed=0), [], []

    def play(npc, seed):
        for step in range(50):
            npc.tick([step])
        gammas.append(policy.gamma)
        explored.append(npc.decision().why == "explored")
        npc.end(seed % 2)

    brain.train(OfflineController(policy), play, steps=60_000, seed=0, workers=1, watch=lambda _: len(gammas) > 240)
    assert np.mean(explored[:40]) > 0.6
    assert policy.gamma == 0.99 and (min(gammas) == 0.99 if given else max(gammas[100:240]) < 0.9)


def test_a_longer_run_takes_smaller_steps():
    def first_rate(decisions):
        coach = NetworkCoach(DQN(2, 1, learning_rate=0.004).schooling)
        coach.plan(Prospect(decisions=decisions, timed=False, npcs=1))
        return coach.pace(0).rate

    assert [first_rate(each) for each in (100_000, 700_000, 10**7)] == pytest.approx([0.003, 0.0015, 0.001])


def test_replay_favours_the_moves_that_left_the_script():
    npc = OnlineController(DQN(2, 1, hidden=(4,), train_every=500, seed=0), epsilon=0)
    for at in range(1000):
        npc.tick([0], suggest=0, force=1 if at % 20 == 0 else None)
    steps, _ = npc.policy.schooling.memory.sample(400)
    assert 0.3 < np.mean([step.choice == (1,) for step in steps]) < 0.5


def test_update_teaches_what_another_action_would_have_earned():
    policy = DQN(["a", "b"], {"room": ["hall", "vault"]}, gamma=0.5, hidden=(16,), seed=0)
    for _ in range(150):
        policy.update(["vault"], "a", 4)
        policy.update(["vault"], "b", 8)
        policy.update(["hall"], "a", 1, ["vault"], legal=["a"])
    assert [*policy.values(["vault"]), policy.values(["hall"])[0]] == pytest.approx([4, 8, 3], abs=0.3)
