"""What `learn` makes of a log's actions, and what it claims for an imitation."""

import json
import random

import gymnasium
import pytest

import brain


@pytest.fixture
def log(tmp_path):
    def write(rows):
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / "log.jsonl"

    return write


@pytest.fixture
def untrained(monkeypatch):
    """For tests of a network's shape alone."""
    for kind in brain.DQN, brain.ActorCritic:
        monkeypatch.setattr(kind, "study", lambda *_: None)


@pytest.mark.parametrize(("npcs", "frames"), [(1, 12), (1, 151), (3, 40)])
def test_frames_of_one_move_are_held_back_together(log, npcs, frames):
    """Every throw has a state of its own, so only a leak could foretell it. An unknown state gets action 0."""
    rows = [
        {"npc": npc, "state": [npc, throw], "action": 1 + throw % 3}
        for throw in range(37)
        for _ in range(frames)
        for npc in range(npcs)
    ]
    assert brain.learn(log(rows), like=brain.QTable(4), imitate=True)[1].agreement == 0


def test_agreement_stands_beside_the_commonest_action(log):
    rows = [{"state": step % 4, "action": "jump" if step % 4 == 3 else "run"} for step in range(400)]
    coverage = brain.learn(log(rows), imitate=True)[1]
    assert (coverage.agreement, coverage.commonest, coverage.rows, coverage.pairs) == (1, 0.75, 400, 4)


def test_continuous_actions_are_imitated_by_an_actor_critic(log):
    rng = random.Random(0)
    rows = [{"state": (angle := rng.uniform(-1, 1)), "action": -2 * angle} for _ in range(300)]
    policy, coverage = brain.learn(log(rows), imitate=True)
    assert isinstance(policy, brain.ActorCritic) and policy.best([0.4]) == pytest.approx(-0.8, abs=0.15)
    assert coverage.agreement > 0.9 and coverage.commonest < 0.4


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (lambda n: n / 8, brain.Range(0, 624.875)),
        (lambda n: n - 2500, brain.Range(-2500, 2499)),
        (lambda n: [n / 8], {"action[0]": brain.Range(0, 624.875)}),
        (lambda n: [n % 21 / 10, n % 2], {"action[0]": brain.Range(0, 2), "action[1]": (0, 1)}),
        (lambda n: {"aim": n % 21 / 10, "fire": n < 9}, {"aim": brain.Range(0, 2), "fire": bool}),
    ],
)
def test_continuous_actions_in_each_form(log, untrained, action, expected):
    policy = brain.learn(log({"s": [0.5], "a": action(n), "r": 1, "done": True} for n in range(5000)))[0]
    assert (type(policy), policy.actions) == (brain.ActorCritic, expected)


@pytest.mark.parametrize("actions", [(-0.5, 0.0, 0.5), (32, 37, 39), (-1, 1), tuple(map(float, range(18)))])
def test_a_few_numbers_stay_choices(log, actions):
    policy = brain.learn(log({"s": 0, "a": action, "r": 1, "done": True} for action in actions))[0]
    assert (type(policy), policy.actions) == (brain.QTable, actions)


def test_thousands_of_numbered_moves_stay_choices(log, untrained):
    policy = brain.learn(log({"s": 0, "a": move, "r": 1, "done": True} for move in range(4672)), dqn=True)[0]
    assert (type(policy), len(policy.actions)) == (brain.DQN, 4672)


def test_a_number_that_was_never_played_keeps_its_place(log):
    policy = brain.learn(log({"s": 0, "a": a, "r": r, "done": True} for a, r in [(0, -3), (2, -1), (3, -2)]))[0]
    assert (policy.actions, policy.best(0)) == ((0, 1, 2, 3), 2)
    assert brain.evaluate(policy, gymnasium.make("FrozenLake-v1"), episodes=1, seed=0).episodes == 1


@pytest.mark.parametrize("dqn", [False, True])
@pytest.mark.parametrize(("kind", "actions"), [(brain.DQN, 2), (brain.ActorCritic, brain.Range(0, 1))])
def test_like_keeps_a_networks_settings(log, untrained, kind, actions, dqn):
    like = kind(actions, {"x": float}, gamma=0.5, interval=0.1, hidden=(5, 3), learning_rate=0.02, seed=0)
    policy = brain.learn(log([{"s": [0.5], "a": 1, "r": 1, "done": True}]), like=like, dqn=dqn)[0]
    assert policy.to_bytes() == like.to_bytes()
