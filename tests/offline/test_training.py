from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import brain
from brain import Bins, OfflineController, QTable
from tools.benchmarks import learning_speed


class Loop:
    """One state, one step, a reward of 1."""

    def __init__(self, terminated, truncated):
        self.flags = terminated, truncated
        self.info = {"action_mask": np.array([1, 0], np.int8)}

    def reset(self, seed=None):
        return 0, self.info

    def step(self, action):
        assert action == 0
        return 0, 1.0, *self.flags, self.info


@pytest.mark.parametrize(("flags", "value"), [((True, False), 1), ((False, True), 2), ((True, True), 1)])
def test_terminated_ends_and_truncated_interrupts(flags, value):
    policy = QTable(2, gamma=0.5)
    policy.assign(0, [0, 100])
    history = brain.train(OfflineController(policy, alpha=1), Loop(*flags), steps=60)
    assert (policy.values(0)[0], history.returns) == (pytest.approx(value), [1.0] * 60)


@pytest.mark.parametrize(("name", "target"), [("Taxi-v4", 7.9), ("CliffWalking-v1", -13), ("FrozenLake-v1", 0.72)])
def test_defaults_reach_the_published_answers(name, target):
    assert learning_speed.pretrained(learning_speed.Judge(name), 0, learning_speed.BUDGETS[name]) >= target


def test_planning_saves_real_steps():
    judge = learning_speed.Judge("CliffWalking-v1")
    plain, planned = (sum(learning_speed.steps_needed(judge, seed, planning=n) for seed in range(3)) for n in (0, 20))
    assert plain > 10 * planned


def test_evaluate_cuts_off_and_changes_nothing():
    policy = QTable(2, seed=0)
    before = policy.to_bytes()
    assert brain.evaluate(policy, Loop(False, False), episodes=3, max_steps=7) == brain.Score(7, 7, 7, 3, 3)
    assert policy.to_bytes() == before


def test_interval_is_students():
    assert brain.Score.of(range(11)).high == pytest.approx(5 + 2.228, abs=0.002)


def test_seconds_budget_and_progress_bar(capsys):
    assert brain.train(OfflineController(QTable(2)), Loop(True, False), seconds=0.1, progress=True).returns
    assert "recent return 1" in capsys.readouterr().err
    with pytest.raises(ValueError, match="budget"):
        brain.train(OfflineController(QTable(2)), Loop(True, False))


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.Tuple([spaces.Discrete(2), spaces.Discrete(3)]),
        spaces.MultiDiscrete([2, 3]),
        spaces.MultiBinary(2),
        spaces.Box(-np.inf, np.inf, (2, 1)),
        spaces.Tuple([spaces.Box(0, np.inf, (2,)), spaces.Discrete(2)]),
        spaces.Dict(at=spaces.Box(0, 2, (2,), int), key=spaces.Discrete(2)),
    ],
)
def test_for_env_reads_spaces(space):
    policy = QTable.for_env(SimpleNamespace(observation_space=space, action_space=spaces.Discrete(2, start=5)))
    npc = OfflineController(policy)
    space.seed(0)
    assert {npc.tick(space.sample()) for _ in range(50)} == {5, 6}
    assert len(policy) > 2


def test_for_env_bins():
    policy = QTable.for_env(gymnasium.make("MountainCar-v0"), bins=[3, Bins.at(0)])
    assert [len(bins) for bins in policy.features.values()] == [3, 2]
