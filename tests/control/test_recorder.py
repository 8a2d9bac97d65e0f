"""What a Recorder and a late reward keep, across saves, pauses and changes of gamma."""

import json

import pytest

import brain
from brain import DQN, FrozenController, OneOf, OnlineController, QTable, Range, Recorder
from brain.neural.transcripts import read_transcript


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()[1:]]


def with_a_shot_in_flight(npc):
    npc.tick([1], force="fire")
    shot = npc.decision()
    npc.tick([2], force="wait")
    return npc.snapshot(shot)


@pytest.mark.parametrize("kind, history", [(QTable, {}), (DQN, {}), (DQN, {"history": 1})])
def test_a_late_reward_for_a_restored_decision_is_logged(kind, history, tmp_path):
    policy = kind(["wait", "fire"], {"room": [1, 2]}, **history)
    saved = with_a_shot_in_flight(Recorder(OnlineController(policy), tmp_path / "log"))
    npc = Recorder(OnlineController(brain.from_bytes(policy.to_bytes(slim=True))), tmp_path / "log")
    [shot] = npc.restore(saved)
    npc.reward(7, to=shot)
    npc.abandon()
    fired, late = rows(tmp_path / "log")
    assert late == {"state": fired["state"], "action": "fire", "reward": 7, "late": True}


def test_a_late_reward_reaches_a_network_after_a_slim_save():
    policy = DQN(["wait", "fire"], 1)
    saved = with_a_shot_in_flight(OnlineController(policy))
    npc = OnlineController(brain.from_bytes(policy.to_bytes(slim=True)))
    npc.reward(7, to=npc.restore(saved)[0])
    [step] = npc.policy.schooling.memory.steps
    assert (step.choice, step.reward) == ((1,), 7)


def test_a_network_whose_gamma_has_moved_goes_on_with_its_log(tmp_path):
    policy = DQN(2, 1)
    for policy.gamma in 0.5, 0.9:
        with Recorder(FrozenController(policy), tmp_path / "log") as npc:
            npc.tick([0])
            npc.end()
    assert len(rows(tmp_path / "log")) == 2


def test_a_logged_history_is_what_the_network_saw(tmp_path):
    actions = {"aim": Range(0, 10), "card": OneOf({"power": float}), "step": [(0, 1), (1, 0)]}
    policy = brain.ActorCritic(actions, {"x": float}, history=2, hidden=(2,), seed=0)
    with Recorder(OnlineController(policy, epsilon=1), tmp_path / "log") as npc:
        for x, dt in (1, 0.2), (2, 0.2), (2, 0), (3, 0.2), (4, 0.2), (5, 0.2):  # the third tick is a pause
            npc.tick([x], dt=dt, decide=True, legal={"card": {"a": [x], "b": [-x]}})
        npc.end()
    logged = [row["state"] for row in rows(tmp_path / "log")]
    assert [[past["x"] for past in state["(past)"]] for state in logged] == [[], [1], [2, 1], [3, 2], [4, 3]]
    for state, step in zip(logged, policy.schooling.memory.steps, strict=True):
        read = read_transcript(policy.model.layout, state)
        assert (read.pieces, read.offers) == (step.state.pieces, step.state.offers)


@pytest.mark.parametrize(
    "like, message",
    [(DQN(2, {"x": float}, history=3), "history of 0.*history=3"), (DQN(OneOf({"x": float}), {"x": float}), "OneOf")],
)
def test_a_log_that_lacks_what_a_policy_needs_is_refused(like, message, tmp_path):
    with Recorder(FrozenController(DQN(2, {"x": float})), tmp_path / "log") as npc:
        npc.tick([0])
        npc.end()
    with pytest.raises(ValueError, match=message):
        brain.learn(tmp_path / "log", like=like)
