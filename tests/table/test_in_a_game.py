"""Late rewards, scripts and careful exploring, as games use them."""

import random
import zlib

import numpy as np
import pytest

from brain import Bins, OfflineController, OnlineController, QTable
from sandbox_game.duel import players
from sandbox_game.duel.rules import BEATEN_BY, MOVES, Fight, result
from tools.benchmarks import textbook
from tools.tasks import snake


@pytest.mark.parametrize("options", [{}, {"traces": 0.9}, {"planning": 10}])
def test_a_round_paid_at_its_end(options):
    npc, better = OnlineController(QTable([1, 2], seed=0), **options), []
    for _ in range(60):
        decisions = []
        for _ in range(100):
            better.append(npc.tick(None) == 2)
            decisions.append(npc.decision())
        for decision in decisions:
            npc.reward(decision.action, to=decision)
    assert npc.policy.values(None) == pytest.approx([7, 8], rel=0.04)
    assert np.mean(better[3000:]) == pytest.approx(0.95, abs=0.015)


def test_assigned_values_count_as_known():
    policy = QTable(["walk", "jump"])
    policy.assign("edge", [-1, 0])
    policy.update("edge", "walk", -1)
    assert policy.best("edge") == "jump"


def test_it_leaves_a_script_only_where_it_is_wrong_under_noise_as_large_as_the_gap():
    rng, npc = random.Random(0), OnlineController(QTable(3, gamma=0, seed=0))
    right = {state: 2 if state < 5 else 0 for state in range(20)}
    for _ in range(80_000):
        state = rng.randrange(20)
        npc.reward((npc.tick(state, suggest=0) == right[state]) + rng.gauss(0, 1))
    assert {state: npc.policy.best(state) for state in right} == right


def test_luck_is_no_reason_to_leave_a_script():
    left = 0
    for seed in range(6):
        rng, npc = random.Random(seed), OnlineController(QTable(3, gamma=0, seed=seed))
        for _ in range(20_000):
            npc.tick(rng.randrange(20), rng.gauss(0, 1), suggest=0)
        left += sum(npc.policy.best(state) != 0 for state in range(20))
    assert left <= 3  # of 120 states


def test_a_careful_snake_lives_far_longer():
    def eaten(careful):
        npc = OnlineController(QTable(snake.ACTIONS, snake.FEATURES, seed=0), careful=careful)
        return np.mean([snake.play(npc, seed) for seed in range(450)][-100:])

    assert eaten(True) > 15 > 3 * eaten(False) - 3


def test_a_careful_npc_finds_the_new_way_through_the_blocking_maze():
    goals = textbook.blocking_maze(10, 5, careful=True)
    assert goals[-1] - goals[2000] > 25


def test_a_careful_npc_follows_a_player_who_changes_habit():
    rng, fight, npc = random.Random(0), Fight(), OnlineController(QTable(MOVES, gamma=0, seed=0), careful=True)
    for habit in players.HABITS["cycler"], lambda mine, _: BEATEN_BY[mine]:
        results = []
        for _ in range(600):
            mine, theirs = npc.tick(fight.player_move), players.move(habit, fight, rng)
            fight.exchange(theirs, mine)
            results.append(result(mine, theirs))
            npc.end(results[-1])
        assert np.mean(results[150:]) > 0.65  # 0.8 is the most, against a fifth of random moves


@pytest.mark.parametrize(
    "options, checksum",
    [
        ({}, 2538677467),
        ({"rule": "sarsa", "traces": 0.8}, 3966463774),
        ({"rule": "expected_sarsa"}, 3776338755),
        ({"traces": 0.9}, 3381018940),
        ({"planning": 5}, 1273535607),
    ],
)
def test_seeded_runs_take_the_actions_that_they_took_in_0_1(options, checksum):
    rng, actions = random.Random(0), []
    npc = OfflineController(QTable(3, {"x": Bins(0, 3, 3)}, seed=0), **options)
    for frame in range(3000):
        x = 3 * rng.random()
        actions.append(npc.tick([x], dt=0.15, legal=[0, 2] if frame % 7 == 0 else None))
        npc.reward(actions[-1] == int(x))
        if frame % 50 == 49:
            npc.end(1)
    assert zlib.crc32(bytes(actions)) == checksum
