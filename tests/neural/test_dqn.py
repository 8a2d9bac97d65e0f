import copy

import gymnasium
import numpy as np
import pytest

import brain
from brain import DQN, Bins, Crowd, OfflineController, OnlineController
from brain.files import envelope

FEATURES = {"x": Bins(0, 800, 4), "near": bool, "weapon": ["sword", "bow"]}


def play(policy, seed, episodes=30):
    rng, npc = np.random.default_rng(seed), OfflineController(policy)
    for _ in range(episodes):
        for _ in range(5):
            npc.tick((rng.uniform(0, 800), True, "bow"), rng.random())
        npc.end(1)
    return policy


def test_targets_obey_legal_actions_interruptions_and_late_rewards():
    policy = DQN(2, {"room": ["hall", "cut", "vault"]}, gamma=0.5, seed=0)
    npc = OfflineController(policy)
    for _ in range(500):
        for action, reward in (0, 4), (1, 12):
            npc.tick(["vault"], force=action)
            npc.end(reward)
        npc.tick(["cut"], force=0)
        decision = npc.decision()
        npc.interrupt(["vault"], 1, legal=[0])
        npc.reward(2, to=decision)
    assert policy.values(["vault"]) == pytest.approx([4, 12], abs=0.2)
    assert policy.values(["cut"])[0] == pytest.approx(1 + 2 + 0.5 * 4, abs=0.2)


def test_npcs_never_mix_their_sequences():
    policy = DQN(1, 1, gamma=0.5, seed=0, memory=100)
    crowd = Crowd(policy, 2)
    for _ in range(1200):
        crowd.tick(np.array([[0], [1]]), [1, -1])
    assert [policy.values([npc])[0] for npc in (0, 1)] == pytest.approx([2, -2], abs=0.1)


@pytest.mark.parametrize("reward", [0.01, 1000])
def test_raw_numbers_need_no_scaling(reward):
    rng, policy = np.random.default_rng(0), DQN(["left", "right"], {"x": float, "flip": bool}, gamma=0, seed=0)
    npc = OnlineController(policy)
    for _ in range(1500):
        x, flip = rng.uniform(300, 900), rng.random() < 0.5
        npc.reward(reward * ((npc.tick((x, flip)) == "right") == ((x > 600) != flip)))
    assert [policy.best(state) for state in [(500, False), (700, False), (500, True)]] == ["left", "right", "right"]
    assert policy.values((800, False))[1] == pytest.approx(reward, rel=0.2)
    assert str(npc.decision()).startswith(f"x: {x:.4g}, flip: {flip}")


def test_cartpole():
    env = gymnasium.make("CartPole-v1")
    policy = DQN.for_env(env, seed=0)
    for run in range(15):
        brain.train(OfflineController(policy), env, steps=2000, seed=run)
        if (score := brain.evaluate(policy, env, episodes=5, seed=0)).mean >= 475:
            break
    assert score.mean >= 475


def test_resuming_is_exact_and_slim_files_are_small():
    policy = play(DQN(3, FEATURES, seed=0, memory=100), 0)
    slim = policy.to_bytes(slim=True)
    assert len(slim) < 30_000
    assert (brain.from_bytes(slim).values((5, True, "bow")) == policy.values((5, True, "bow"))).all()
    twins = brain.from_bytes(policy.to_bytes()), copy.deepcopy(policy), policy
    assert len({play(twin, 1).to_bytes() for twin in twins}) == 1


def test_load_fits_by_name():
    policy = play(DQN(["a", "b"], FEATURES, seed=0), 0)
    with pytest.warns(UserWarning, match="added action 'c'"):
        new = brain.from_bytes(policy.to_bytes(), actions=["b", "c", "a"], features={"new": float} | FEATURES)
    assert new.values((9, 5, True, "bow"))[[2, 0]] == pytest.approx(policy.values((5, True, "bow")), rel=1e-5)


@pytest.mark.parametrize("growth", [1e3, 1e30])
def test_divergence_is_reported_and_rolled_back(growth):
    policy = play(DQN(3, FEATURES, seed=0), 0, 150)
    good = policy.values((5, True, "bow"))
    policy.model.critics[0].online.flat[:] *= growth
    with np.errstate(all="ignore"), pytest.warns(RuntimeWarning, match="diverge"):
        play(policy, 1, 1)
    assert brain.from_bytes(policy.to_bytes()).values((5, True, "bow")) == pytest.approx(good, abs=0.7)


@pytest.mark.parametrize("state", [[1.0], [1.0, np.nan], np.array([np.inf, 1]), ["1", "2"], np.array([1e300, 0])])
def test_bad_state_never_enters_the_memory(state):
    npc = OnlineController(DQN(2, 2, seed=0))
    npc.tick([0, 0])
    before = npc.policy.to_bytes()
    with pytest.raises((ValueError, TypeError), match=r"state\[|2 values"):
        npc.tick(state, 1)
    assert npc.policy.to_bytes() == before


@pytest.mark.parametrize("option", [{"alpha": 0.5}, {"rule": "sarsa"}, {"traces": 0.5}, {"planning": 5}])
def test_table_options_are_refused(option):
    with pytest.raises(ValueError, match="table"):
        OnlineController(DQN(2, 2), **option)


@pytest.mark.parametrize(
    "lie", [{"actions": [0, 1]}, {"networks": {"critic": {"weights": b"1234"}}}, {"scales": b""}, {"features": None}]
)
def test_shapes_that_disagree_are_refused(lie):
    with pytest.raises(brain.PolicyFileError):
        brain.from_bytes(envelope.seal(envelope.unseal(DQN(3, 2).to_bytes()) | lie))
