"""Misuse, frame times, crowds that spawn and die, and difficulty."""

import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

import brain
from brain import DQN, Crowd, Difficulty, FrozenController, OnlineController, QTable


@pytest.mark.parametrize("base", [OnlineController, FrozenController])
def test_a_subclass_that_skips_init_raises(base):
    @dataclass
    class Guard(base):
        name: str

    guard = Guard("Bo")
    calls = lambda: guard.tick(0), lambda: guard.reward(1), guard.end, lambda: guard.interrupt(0), guard.decision
    for call in calls:
        with pytest.raises(TypeError, match="__init__"):
            call()


def test_a_subclass_may_add_attributes():
    class Guard(OnlineController):
        pass

    guard = Guard(QTable(2))
    guard.name = "Bo"
    assert guard.tick(0) in (0, 1) and guard.name == "Bo"


def test_npcs_that_spawn_together_decide_on_different_frames():
    policy = QTable(2, seed=0)
    npcs, deciding = [OnlineController(policy) for _ in range(240)], Counter()
    for frame in range(121):
        for npc in npcs:
            npc.tick(0, dt=1 / 60)
            deciding[frame] += npc.decided
    later = [deciding[frame] for frame in range(1, 121)]
    assert deciding[0] == 240 and sum(later) == 2400 and max(later) <= 24


@pytest.mark.parametrize("crowd", [False, True])
def test_a_network_trains_within_a_budget_of_game_time(crowd):
    policy, steps = DQN(2, 1, hidden=(8,), seed=0), []
    npcs = Crowd(policy, 100) if crowd else [OnlineController(policy) for _ in range(100)]
    for _ in range(60):
        npcs.tick(np.zeros((100, 1)), 1, dt=1 / 60) if crowd else [npc.tick([0], 1, dt=1 / 60) for npc in npcs]
        steps.append(policy.schooling.learner.steps)
    assert max(np.diff(steps)) == 2 and steps[-1] > 90


def test_a_crowd_without_a_clock_takes_few_steps_a_call():
    crowd = Crowd(DQN(2, 1, hidden=(8,), seed=0), 500)
    for _ in range(4):
        crowd.tick(np.zeros((500, 1)), 1)
    assert crowd.policy.schooling.learner.steps == 3 * 8


def test_a_crowd_with_every_argument_is_its_controllers_in_order():
    rng, ours, theirs = random.Random(0), QTable(["abc", "d", "e"], seed=0), QTable(["abc", "d", "e"], seed=0)
    crowd, npcs = Crowd(ours, 5), [OnlineController(theirs) for _ in range(5)]
    for _ in range(300):
        active, decide = ([rng.random() < chance for _ in npcs] for chance in (0.8, 0.2))
        force, suggest = ([rng.choice([None, None, "d", "e"]) for _ in npcs] for _ in range(2))
        states = [rng.randrange(3) if awake else object() for awake in active]
        rewards = [rng.random() if awake else float("nan") for awake in active]
        chosen = crowd.tick(states, rewards, dt=0.07, active=active, force=force, suggest=suggest, decide=decide)
        for at, npc in enumerate(npcs):
            if active[at]:
                action = npc.tick(
                    states[at], rewards[at], dt=0.07, force=force[at], suggest=suggest[at], decide=decide[at]
                )
            assert chosen[at] == (theirs.actions.index(action) if active[at] else -1)
    assert ours.to_bytes() == theirs.to_bytes()


@pytest.mark.parametrize("strength, target", [(0.2, 0.5), (0.5, 0.5), (0.85, 0.5), (0.5, 0.75)])
def test_difficulty_settles_where_the_player_wins_the_target(strength, target):
    rng, npc, crowd = random.Random(0), OnlineController(QTable(2)), Crowd(QTable(2), 2)
    difficulty, wins = Difficulty(npc, crowd, target=target), []
    for _ in range(215):
        wins.append(strength + rng.gauss(0, 0.15) > npc.skill)
        difficulty.record(wins[-1])
    assert np.mean(wins[15:]) == pytest.approx(target, abs=0.03)
    assert npc.skill == crowd[1].skill == difficulty.skill


@pytest.mark.parametrize("target", [0, 1, -1, float("nan")])
def test_a_target_that_cannot_be_met_is_refused(target):
    with pytest.raises(ValueError, match="target"):
        Difficulty(FrozenController(QTable(2)), target=target)


def test_a_torn_line_is_all_that_a_crash_loses(tmp_path):
    path = tmp_path / "log.jsonl"
    for reward in 1, 3:
        with brain.Recorder(OnlineController(QTable(1)), path) as npc:
            for _ in range(3):
                npc.tick("hall")
                npc.end(reward)
        path.write_bytes(path.read_bytes()[:-9])
    policy, coverage = brain.learn(path)
    assert (policy.values("hall").tolist(), coverage.rows, coverage.skipped) == ([2], 6, 2)


def test_thousands_of_npcs_record_to_one_file(tmp_path):
    policy = QTable(1)
    npcs = [brain.Recorder(OnlineController(policy), tmp_path / "log.jsonl") for _ in range(3000)]
    for npc in npcs:
        npc.tick(0)
        npc.end(1)
    assert len({npc._writer._log._handle for npc in npcs}) == 1
    assert brain.learn(tmp_path / "log.jsonl")[1].rows == 3000


def test_recruits_take_the_settings_that_their_crowd_has_now():
    crowd = Crowd(QTable(2), 1, controller=lambda policy: OnlineController(policy, epsilon=0.3))
    crowd.skill = 0.5
    crowd.resize(2)
    assert (crowd[1].skill, crowd[1].epsilon) == (0.5, 0.3)
