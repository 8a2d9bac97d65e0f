"""A game's own loop, played in other processes."""

import collections
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
import types

import gymnasium
import pettingzoo
import psutil
import pytest
from distributed import LocalCluster

import brain
from brain import Crowd, OfflineController
from tests.offline.games import SIDES, doors, doors_for_a_crowd, doors_for_each, knows_the_doors, network, table


def workers_alive():
    return [child for child in psutil.Process().children() if "LokyProcess" in " ".join(child.cmdline())]


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster.scheduler_address


def test_a_network_gets_the_same_bytes_here_and_on_a_cluster_and_goes_on_learning(scheduler):
    unit = {"worth": float}
    features = {"map": brain.Grid((2, 2), ".#"), "foes": brain.Many(unit)}

    def play(npc, seed):
        earlier = None
        for turn in range(5):
            legal = {("card", at): [(seed + at) % 3] for at in range(3)}
            key = npc.tick({"map": [".#", ".."], "foes": [[1.0]] * turn}, dt=0.2, legal=legal, suggest=("card", 0))
            if earlier:
                npc.reward(earlier[0], to=earlier[1])
            earlier = legal[key][0], npc.decision()
        npc.interrupt({"map": ["..", ".."], "foes": []})

    def trained(**where):
        policy = brain.DQN(brain.OneOf(unit), features, history=2, hidden=(8,), train_every=8, seed=0)
        brain.train(OfflineController(policy), play, steps=320, seed=0, **where)
        return policy

    policy = trained(workers=2)
    assert policy.decisions == 320 and policy.core.ledger.free.stretches > 40
    assert policy.to_bytes() == trained(scheduler=scheduler).to_bytes()
    score = brain.evaluate(policy, play, episodes=5, seed=0)
    assert score.script and score == brain.evaluate(policy, play, episodes=5, seed=0, scheduler=scheduler)

    first = {"map": ["..", ".."], "foes": []}, {"card": [1]}
    before, npc = policy.values(*first), brain.OnlineController(policy)
    for seed in range(5):
        play(npc, seed)
    assert policy.values(*first) != before


def test_an_actor_critic_plays_beside_its_script(scheduler):
    def play(npc, seed):
        npc.end(-abs(npc.tick([0.5], suggest=0.1)))

    policy = brain.ActorCritic(brain.Range(0, 1), 1, hidden=(8,), train_every=8, seed=0)
    assert len(brain.train(OfflineController(policy), play, steps=300, scheduler=scheduler).returns) == 300


def test_a_table_shares_out_a_small_budget_and_hears_of_late_rewards(scheduler):
    Place = collections.namedtuple("Place", "x y")

    def play(npc, seed):
        npc.tick(("at", Place(0, 0)), force="left")
        shot = npc.decision()
        if seed % 2:
            npc.restore(npc.snapshot())
        npc.end()
        npc.reward(3, to=shot)
        return os.getpid()

    policy = brain.QTable(SIDES)
    history = brain.train(OfflineController(policy), play, steps=400, scheduler=scheduler)
    assert len(set(history.returns) - {os.getpid()}) == 2
    assert policy.values(("at", (0, 0)))[0] > 1


def test_a_table_learns_from_those_who_join_a_crowd(scheduler):
    def play(crowd, seed):
        crowd.resize(3)
        doors_for_a_crowd(crowd, seed)

    policy = table(gamma=0)
    brain.train(Crowd(policy, 0, controller=OfflineController), play, steps=600, seed=0, scheduler=scheduler)
    assert knows_the_doors(policy)


def test_environments_go_to_workers_on_request(scheduler):
    env = gymnasium.make("FrozenLake-v1")
    policy = brain.QTable.for_env(env)
    assert brain.train(OfflineController(policy), env, steps=200, scheduler=scheduler).returns
    game = pettingzoo.make("parallel", "classic/rps-v2")
    seats = [OfflineController(brain.QTable(3)) for _ in range(2)]
    assert brain.self_play(seats, game, steps=200, scheduler=scheduler)["player_1"].returns


def test_a_clusters_threads_take_turns_with_the_game(scheduler):
    def play(npc, seed):
        assert "PLAYING" not in os.environ
        os.environ["PLAYING"] = "yes"
        time.sleep(0.03)
        doors(npc, seed)
        del os.environ["PLAYING"]

    brain.tune(play, {"epsilon": [0.1, 0.2]}, policy=table(), steps=10, episodes=1, scheduler=scheduler)


def test_watch_stops_a_slow_game_in_mid_shift_and_the_cluster_is_left_idle(scheduler):
    def slow_game(npc, seed):
        while True:
            npc.tick([True])
            time.sleep(0.01)

    policy = table()
    brain.train(OfflineController(policy), slow_game, steps=10**7, scheduler=scheduler, watch=lambda history: True)
    assert policy.decisions < 1000

    def count_games(npc, seed):
        npc.tick([True])
        stacks = [traceback.extract_stack(frame) for frame in sys._current_frames().values()]
        return sum(frame.name == "slow_game" for stack in stacks for frame in stack)

    assert brain.evaluate(policy, count_games, episodes=2, scheduler=scheduler).mean == 0


def test_an_error_comes_back_as_it_was_and_what_was_learned_is_saved(tmp_path):
    class StuckError(Exception):
        def __init__(self, x, y):
            super().__init__(f"stuck at {x}, {y}")

    def falls_over(npc, seed):
        doors(npc, seed)
        raise StuckError(seed, 2)

    with pytest.raises(StuckError, match="stuck at") as caught:
        brain.pretrain(OfflineController(table()), falls_over, tmp_path / "p.brain", steps=1000, workers=2)
    said = "".join(traceback.format_exception(caught.value))
    assert "in falls_over" in said and f"seed={str(caught.value).split()[2][:-1]}" in said
    assert brain.load(tmp_path / "p.brain").decisions == 5
    assert not workers_alive()


def test_a_worker_that_dies_is_reported_and_what_was_learned_is_saved(tmp_path):
    played = []

    def play(npc, seed):
        played.append(doors(npc, seed))
        if len(played) > 30:
            os._exit(1)

    with pytest.raises(RuntimeError, match="died"):
        brain.pretrain(OfflineController(table()), play, tmp_path / "p.brain", steps=1000, workers=2)
    assert brain.load(tmp_path / "p.brain").decisions > 100
    assert not workers_alive()


def test_tune_leaves_no_process_behind():
    brain.tune(doors, {}, policy=table(), steps=5, seeds=2, episodes=1, workers=2)
    assert not workers_alive()


def test_a_game_that_cannot_be_sent_is_told_of_one_worker(scheduler, monkeypatch):
    lock = threading.Lock()
    with pytest.raises(TypeError, match="workers=1"):
        brain.train(OfflineController(network()), lambda npc, seed: lock, steps=10, workers=2)

    module = types.ModuleType("only_here")
    exec("def play(npc, seed): pass", vars(module))
    monkeypatch.setitem(sys.modules, "only_here", module)
    with pytest.raises(TypeError, match=r"only_here.*workers=1"):
        brain.train(OfflineController(table()), module.play, steps=10, scheduler=scheduler)
    with pytest.raises(TypeError, match=r"only_here.*workers=1"):
        brain.evaluate(table(), module.play, scheduler=scheduler)


def test_a_recorder_keeps_play_in_this_process(tmp_path):
    seats = [OfflineController(network()), brain.FrozenController(table())]
    with brain.Recorder(seats[1], tmp_path / "log.jsonl"):
        brain.train(seats, doors_for_each, steps=40)
        with pytest.raises(ValueError, match="workers=1"):
            brain.train(seats, doors_for_each, steps=40, workers=2)
    assert len((tmp_path / "log.jsonl").read_text().splitlines()) > 10


def test_a_process_that_may_have_no_children_plays_by_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert brain.train(OfflineController(network()), doors, steps=5).lengths == [5]


SCRIPT = """
import enum, signal, brain
signal.signal(signal.SIGINT, signal.default_int_handler)
Move = enum.Enum("Move", "RUN HIDE")
def play(npc, seed):
    while True:
        npc.reward(npc.tick([0.5]) is Move.RUN)
npc = brain.OfflineController(brain.DQN(Move, 1, hidden=(8,)))
brain.pretrain(npc, play, "p.brain", seconds=100, workers=2, watch=lambda _: npc.policy.decisions and print(flush=True))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a process group")
def test_ctrl_c_in_a_script_with_no_guard_saves_and_leaves_no_process(tmp_path):
    (tmp_path / "game.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "game.py"], cwd=tmp_path, start_new_session=True, **pipes) as script:
        script.stdout.readline()
        os.killpg(script.pid, signal.SIGINT)
        said = script.communicate(timeout=60)[1]  # a process left behind would hold the pipes open
    assert said.count(b"KeyboardInterrupt") == 1
    assert brain.load(tmp_path / "p.brain").decisions
