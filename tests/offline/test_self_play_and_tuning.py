import functools
import os
import signal

import gymnasium
import pettingzoo
import pytest
from distributed import LocalCluster

import brain
from tools.benchmarks import tictactoe

GRID = {"epsilon": [0.0, 0.5], "planning": [0, 3]}


def summary(trials):
    return [(trial.settings, trial.score, trial.policy.to_bytes()) for trial in trials]


def test_shared_table_loses_no_line_of_tic_tac_toe():
    assert tictactoe.lost_lines(tictactoe.trained(0, steps=600_000)) == 0


def test_parallel_rival():
    env = pettingzoo.make("parallel", "classic/rps-v2")
    rock = brain.QTable(3)
    learner = brain.OnlineController(brain.QTable(3, gamma=0, seed=0))
    histories = brain.self_play(
        {"player_0": learner, "player_1": brain.FrozenController(rock, ties="first")}, env, steps=600
    )
    assert learner.policy.best(0) == 1  # paper
    assert histories["player_0"].returns == [-total for total in histories["player_1"].returns] != []
    with pytest.raises(ValueError, match="of its own"):
        brain.self_play({"player_0": learner, "player_1": learner}, env, steps=1)


def test_results_are_ranked_and_the_same_on_any_workers_even_if_one_is_killed(tmp_path):
    def deadly(marker=tmp_path / "killed", home=os.getpid()):  # noqa: B008
        if os.getpid() != home and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return gymnasium.make("FrozenLake-v1")

    tune = functools.partial(brain.tune, grid=GRID, steps=1500, seeds=2, episodes=20)
    alone = tune("FrozenLake-v1", workers=1)
    assert [trial.score.mean for trial in alone] == sorted((trial.score.mean for trial in alone), reverse=True)
    assert summary(tune("FrozenLake-v1", workers=2)) == summary(alone)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        assert summary(tune(deadly, scheduler=cluster.scheduler_address)) == summary(alone)
    assert (tmp_path / "killed").exists()


def test_bad_grid_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'alpha'"):
        brain.tune("FrozenLake-v1", {"alpah": [0.1]}, steps=1)


def test_inspect_finds_idle_features_and_close_calls():
    policy = brain.QTable(["fight", "flee"], {"hurt": bool, "raining": bool})
    for raining in False, True:
        policy.assign((False, raining), [5, 0])
        policy.assign((True, raining), [1, 1.1 + raining])
    report = brain.inspect(policy)
    assert (report.idle_features, report.unsure[0].state) == (("raining",), "hurt: True, raining: False")
