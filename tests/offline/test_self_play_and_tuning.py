import functools
import os
import random
import signal

import gymnasium
import numpy as np
import pettingzoo
import pytest
from distributed import LocalCluster

import brain
from tests.offline.rooms import Room
from tools.benchmarks import tictactoe

GRID = {"epsilon": [0.0, 0.5], "planning": [0, 3]}


def summary(trials):
    return [(trial.settings, trial.score, trial.policy.to_bytes()) for trial in trials]


def test_shared_table_loses_no_line_of_tic_tac_toe():
    def play(npcs, seed):
        boards, free = np.zeros((2, 9, 2), int), list(range(9))
        for turn in range(9):
            mover = turn % 2
            # As PettingZoo's openings would: some games start with random moves.
            force = random.Random(seed + turn).choice(free) if turn < seed % 7 and seed % 2 else None
            cell = npcs[mover].tick(boards[mover].reshape(3, 3, 2), legal=free, force=force)
            free.remove(cell)
            boards[mover, cell, 0] = boards[1 - mover, cell, 1] = 1
            mine = boards[mover, :, 0].tolist()
            if won := any(mine[a] and mine[b] and mine[c] for a, b, c in tictactoe.LINES):
                break
        npcs[mover].end(won)
        npcs[1 - mover].end(-won)

    policy = brain.QTable(9, seed=0)
    brain.self_play([brain.OfflineController(policy, planning=5) for _ in "xo"], play, steps=400_000, seed=0, past=0)
    assert tictactoe.lost_lines(policy) == 0


class Offers:
    """Two players take two turns each. Action 1 pays its player 1."""

    possible_agents = "a", "b"

    def __init__(self):
        self.taken = {"a": set(), "b": set()}

    def reset(self, seed=None):
        self.moves = []

    def agent_iter(self):
        return iter("ababab")

    def last(self):
        reward = self.moves[-2] if len(self.moves) > 1 else 0
        return 0, reward, len(self.moves) >= 4, False, {"action_mask": [1, 1]}

    def step(self, action):
        self.taken["ab"[len(self.moves) % 2]] |= {action} - {None}
        self.moves.append(action)


def test_openings_spare_frozen_players_and_stay_out_of_the_returns():
    env, policy = Offers(), brain.QTable(2)
    policy.assign(0, [0, 1])
    players = [brain.FrozenController(policy), brain.OnlineController(policy, epsilon=0, alpha=0)]
    frozen, learner = brain.self_play(players, env, steps=300, seed=0).values()
    assert env.taken == {"a": {1}, "b": {0, 1}}
    assert set(frozen.returns) == set(learner.returns) == set(learner.lengths) == {2}
    assert len(frozen.returns) == len(learner.returns)


def test_every_game_between_frozen_players_counts():
    players = [brain.FrozenController(brain.QTable(2), ties="first") for _ in range(2)]
    assert brain.self_play(players, Offers(), steps=41, seed=0, openings=1)["b"].returns == [0] * 10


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


def test_tune_closes_its_environments_even_after_an_error():
    made, closed = [], []

    def make():
        made.append(env := Room())
        env.close = lambda: closed.append(env)
        return env

    brain.tune(make, {"epsilon": [0.1, 0.2]}, steps=5, seeds=1, episodes=1, workers=1)
    with pytest.raises(ValueError, match="epsilon"):
        brain.tune(make, {"epsilon": [7]}, steps=5)
    assert closed == made != []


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
