"""A game's own loop, played in this process."""

import itertools
import random
import time

import pytest

import brain
from brain import Crowd, OfflineController
from tests.offline.games import SIDES, doors, doors_for_a_crowd, doors_for_each, knows_the_doors, network, table


@pytest.fixture
def clock(monkeypatch):
    """Wall time that passes only when the game says so."""
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    return now


def test_a_list_and_a_crowd_learn_and_are_scored():
    first, second, shared = table(gamma=0), table(gamma=0), table(gamma=0)
    brain.train([OfflineController(first), OfflineController(second)], doors_for_each, steps=400, seed=0)
    crowd = Crowd(shared, 4, controller=OfflineController)
    assert brain.train(crowd, doors_for_a_crowd, steps=400, seed=0).lengths == [20] * 20
    assert all(map(knows_the_doors, [first, second, shared]))
    assert brain.evaluate([first, table()], doors_for_each, episodes=3).mean == 5
    assert brain.evaluate(crowd, doors_for_a_crowd, episodes=3).mean == 20


def test_seeds_are_new_and_evaluation_has_its_own():
    seeds = []

    def play(npc, seed):
        seeds.append(seed)
        doors(npc, seed)

    brain.train(OfflineController(table()), play, steps=100, seed=1)
    assert len(seeds) == 20  # none is begun once the budget is spent
    brain.evaluate(table(), play, episodes=20, seed=1)
    assert len(set(seeds)) == 40


def test_a_score_is_reported_and_only_rewards_are_learned():
    def play(npc, seed):
        npc.tick([True], force="left")
        npc.end(2)
        return True

    policy = table()
    assert brain.train(OfflineController(policy, alpha=1), play, steps=3).returns == [1, 1, 1]
    assert policy.values([True])[0] == 2


def test_seats_by_name_have_scores_by_name():
    def play(npcs, seed):
        doors_for_each(npcs.values(), seed)
        return {"red": 7, "blue": 8}

    seats = {"blue": OfflineController(table()), "red": OfflineController(table())}
    histories = brain.self_play(seats, play, steps=10)
    assert (histories["blue"].returns, histories["red"].returns) == ([8], [7])
    assert brain.evaluate({"blue": table(), "red": table()}, play, episodes=1).mean == 8


def test_an_episode_left_without_end_is_abandoned():
    policy = table()
    brain.train(OfflineController(policy), lambda npc, seed: npc.reward(bool(npc.tick([True]))), steps=10)
    assert not policy.values([True]).any()


@pytest.mark.parametrize("make", [table, network])
def test_the_script_is_scored_on_the_same_seeds(make):
    def play(npc, seed):
        npc.reward(seed % 7 + (npc.tick([True], dt=0.1, suggest="right") == "right"))

    by_script = brain.evaluate(make(), play, episodes=20, seed=0)
    at_random = brain.evaluate(make(), play, episodes=20, seed=0, skill=0)
    assert at_random.mean < at_random.script.mean == by_script.mean
    assert brain.evaluate(make(), doors, episodes=1).script is None


def test_a_crowd_that_the_game_fills_is_scored():
    def play(crowd, seed):
        crowd.resize(3)
        doors_for_a_crowd(crowd, seed)

    assert brain.evaluate(Crowd(table(), 0), play, episodes=2).cut_off == 0


def test_a_timed_crowd_scores_the_same_every_time():
    def play(crowd, seed):
        rolls = random.Random(seed)
        return sum(crowd.tick([[True]] * 5, dt=0.05).sum() * rolls.random() for _ in range(20))

    crowd = Crowd(table(), 5)
    assert brain.evaluate(crowd, play, episodes=3, seed=0) == brain.evaluate(crowd, play, episodes=3, seed=0)


class Callable:
    def __call__(self, npc, seed):
        doors(npc, seed)

    def reset(self):
        pass


@pytest.mark.parametrize("play", [lambda *given: doors(*given), lambda npc=None, seed=0: doors(npc, seed), Callable()])
def test_whatever_takes_an_npc_and_a_seed_is_a_play(play):
    assert brain.train(OfflineController(table()), play, steps=5).lengths == [5]


class Plain:
    def reset(self):
        pass


class Stepped(Plain):
    def step(self, action):
        pass


@pytest.mark.parametrize("game", [object(), Plain, Plain(), Stepped(), lambda npc: None])
def test_anything_else_is_shown_a_play(game):
    for call in (
        lambda: brain.train(OfflineController(table()), game, steps=5),
        lambda: brain.evaluate(table(), game),
        lambda: brain.self_play([OfflineController(table())], game, steps=5),
        lambda: brain.tune(game, {}, steps=5, policy=table(), workers=1),
    ):
        with pytest.raises((TypeError, ValueError), match=r"def play\(npc, seed\)"):
            call()


def test_an_error_names_its_seed_and_what_was_learned_is_saved(tmp_path):
    seeds = []

    def play(npc, seed):
        seeds.append(seed)
        doors(npc, seed)
        return 1 / (len(seeds) < 3)

    with pytest.raises(ZeroDivisionError) as caught:
        brain.pretrain(OfflineController(table()), play, tmp_path / "p.brain", steps=100)
    assert f"seed={seeds[-1]}" in caught.value.__notes__[0]
    assert brain.load(tmp_path / "p.brain").decisions == 15


def test_the_game_cannot_swallow_an_error_of_the_runs(clock):
    def play(npc, seed):
        for _ in range(50):
            clock[0] += 0.1
            try:
                npc.tick([True])
            except Exception:
                continue

    with pytest.raises(ZeroDivisionError) as caught:
        brain.train(OfflineController(table()), play, steps=100, watch=lambda history: 1 / (clock[0] > 1) < 0)
    assert not hasattr(caught.value, "__notes__")


@pytest.mark.parametrize("budget", [{"steps": 10}, {"seconds": 600}])
def test_a_play_that_never_ticks_is_told_so_soon(budget, clock):
    def play(npc, seed):
        clock[0] += 2

    with pytest.raises(ValueError, match=r"never called npc\.tick"):
        brain.train(OfflineController(table()), play, **budget)
    assert clock[0] < 30
    with pytest.raises(ValueError, match=r"never called npc\.tick"):
        brain.evaluate(table(), play)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_play_may_be_annotated_with_names_that_only_a_type_checker_imports(workers):
    def play(npc: NotImported, seed: int):  # noqa: F821
        doors(npc, seed)

    policy = table()
    brain.train(OfflineController(policy), play, steps=10, workers=workers)
    assert policy.decisions >= 10


def test_an_npc_may_sit_out_many_episodes():
    episodes = itertools.count()
    policy = table()
    brain.train(OfflineController(policy), lambda npc, seed: next(episodes) % 300 or doors(npc, seed), steps=10)
    assert policy.decisions == 10


def test_an_endless_episode_that_slows_down_stops_on_time(clock):
    def play(npc, seed):
        for frame in itertools.count():
            clock[0] += 0.01 * (frame > 5000)
            npc.tick([True])

    brain.train(OfflineController(table()), play, seconds=1)
    assert clock[0] < 2
    assert brain.evaluate(table(), play, episodes=2, max_steps=10).cut_off == 2


def test_a_game_paused_for_ever_cannot_spend_its_steps():
    def play(npc, seed):
        for _ in range(3_000_000):
            npc.tick([True], dt=0)
        pytest.fail("it was never stopped")

    with pytest.raises(ValueError, match="dt"):
        brain.train(OfflineController(table()), play, steps=10)


def test_a_slow_game_is_watched_within_a_networks_round(clock):
    def play(npc, seed):
        clock[0] += 0.1
        doors(npc, seed)

    policy = network()
    brain.train(OfflineController(policy), play, steps=1_000_000, workers=1, watch=lambda history: True)
    assert policy.decisions < 100


@pytest.mark.parametrize("make", [table, network])
def test_the_bytes_do_not_depend_on_the_clock(make, clock):
    def trained(seconds):
        def duel(npcs, seed):
            for _ in range(3):
                clock[0] += seconds
                first, second = (npc.tick([True]) for npc in npcs)
                npcs[0].reward(first == second)
                npcs[1].reward(first != second)
            for npc in npcs:
                npc.end()

        policy = make()
        seats = [OfflineController(policy), OfflineController(policy)]
        brain.self_play(seats, duel, steps=419, seed=0, past=0.5, workers=1)
        return policy.to_bytes()

    assert trained(0) == trained(0.03)


@pytest.mark.parametrize(("past", "least", "most"), [(0, 0, 0), (0.25, 30, 70)])
def test_past_selves_take_a_share_of_the_games(past, least, most):
    policy, rivals = table(), []

    def play(npcs, seed):
        rivals.extend(npc for npc in npcs if npc.policy is not policy)
        doors_for_each(npcs, seed)

    brain.self_play([OfflineController(policy), OfflineController(policy)], play, steps=2000, seed=0, past=past)
    assert least <= len(rivals) <= most
    assert all(isinstance(npc, brain.FrozenController) and 0 < npc.policy.decisions < 2000 for npc in rivals)


def test_the_progress_bar_has_speed_score_and_time_left(capsys):
    brain.train(OfflineController(table()), lambda npc, seed: doors(npc, seed) or 3, steps=10, progress=True)
    assert "decisions a second, recent score 3, 0 s left" in " ".join(capsys.readouterr().err.split())


def test_tune_takes_a_networks_settings_and_the_interval():
    grid = {"hidden": [(4,)], "interval": [0.1, 0.5]}
    trials = brain.tune(doors, grid, policy=network(), steps=10, seeds=1, episodes=1, workers=1)
    assert {(trial.policy.interval, trial.policy.actions) for trial in trials} == {(0.1, (*SIDES,)), (0.5, (*SIDES,))}
    with pytest.raises(ValueError, match="bins"):
        brain.tune("CartPole-v1", {"bins": [3], "hidden": [(4,)]}, steps=10, seeds=1, episodes=1, workers=1)


@pytest.mark.parametrize("values", [0.5, "sarsa"])
def test_tune_asks_for_a_list_of_values(values):
    with pytest.raises(TypeError, match="a list of values"):
        brain.tune(doors, {"rule": values}, policy=table(), steps=10)
