import math
import shutil
from itertools import islice, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from sandbox_game import saves
from sandbox_game.hunt import pack, training
from sandbox_game.hunt.game import Game
from sandbox_game.hunt.maze import DIRECTIONS, FAR, Maze
from sandbox_game.hunt.players import PLAYERS
from sandbox_game.hunt.rules import Chase


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_mazes_are_connected_with_no_dead_ends(seed):
    maze = Maze(seed)
    steps = maze.distance[0]
    assert min(map(len, maze.exits)) >= 2 and max(steps) < FAR
    assert all(steps[cell] == 1 + min(steps[side] for side in maze.exits[cell]) for cell in range(1, len(steps)))


@pytest.mark.parametrize("player", PLAYERS)
def test_nobody_jumps_and_hunters_rest_one_tick_in_five(player):
    chase, hunting = Chase(Maze(1), 1), pack.pack_of(pack.blank(0), learning=True)
    while not chase.caught and chase.ticks < 100:
        before = [chase.player, *chase.hunters]
        chase.advance(player(chase), hunting)
        moved = [chase.maze.distance[a][b] for a, b in zip(before, [chase.player, *chase.hunters], strict=True)]
        assert chase.caught or moved == [1, *[chase.ticks % 5 != 0] * 3]


def test_shipped_pack_meets_its_targets():
    table, network = (brain.load(saves.shipped(name)) for name in ("hunt", "hunt-dqn"))
    ticks = {name: score.mean for name, score in training.score(table, network, 1, 120).items()}
    assert min(ticks["untrained"], ticks["chase"]) > 1.8 * ticks["shipped"]
    assert ticks["best_fixed"] > 1.5 * ticks["shipped"]
    assert ticks["shipped"] < 1.15 * ticks["flanking"] and max(ticks["hemming"], ticks["dqn"]) < ticks["flanking"]
    assert ticks["dqn_untrained"] > 3 * ticks["dqn"]


@pytest.mark.parametrize("name", ["shipped", "network"])
def test_a_pack_saved_before_it_had_every_sense_plays_and_learns_on(data, name):
    shutil.copytree(Path(__file__).parent / "saved", data)
    policy = saves.Slot(pack.KIND, name, pack.blank, pytest.fail).policy
    decisions = policy.decisions
    assert training.time_to_capture(pack.pack_of(policy, learning=False), training.fresh_games(0, 60)).mean < 70
    training.play(pack.pack_of(policy, learning=True), next(training.games("test", 0)))
    assert "hems in most" not in policy.features and policy.decisions > decisions > 10**6


@pytest.mark.parametrize("name", ["hunt", "hunt-dqn"])
def test_a_pack_saved_with_the_hint_among_its_senses_still_plays(name):
    policy = pack.KIND.load(Path(__file__).parent / f"hinted/{name}.brain")
    assert training.time_to_capture(pack.pack_of(policy, learning=False), training.fresh_games(0, 60)).mean < 60
    assert "hems in most" in policy.features and "hems in most" not in brain.load(saves.shipped(name)).features


def test_levels_are_in_order():
    easy, normal, hard = training.score_skills(brain.load(saves.shipped("hunt")), 1, 160).values()
    assert easy.low > normal.high and normal.low > hard.high


def test_blank_pack_improves_within_a_few_hundred_games():
    ticks = [chase.ticks for chase in islice(training.practice(pack.pack_of(pack.blank(0), learning=True), 0), 400)]
    assert sum(ticks[:20]) / 20 > 1.5 * sum(ticks[200:]) / 200


def test_an_easy_pack_still_learns_and_a_frozen_one_does_not():
    for learning in True, False:
        policy = pack.blank(0)
        training.play(pack.pack_of(policy, learning=learning, skill=0.2), next(training.games("test", 0)))
        assert bool(policy.decisions) == learning


def test_a_game_runs_smoothly_to_its_end():
    events = []
    game = Game(pack.pack_of(brain.load(saves.shipped("hunt")), learning=False), 0, events.append)
    frames = []
    while game.phase != "over":
        game.steer(DIRECTIONS[len(frames) // 50 % 4])
        game.update(1 / 60)
        frames.append((game.chase, [game.player_place(), *map(game.hunter_place, range(3))]))
    assert [event for event in events if event != "gem"] == ["caught", "caught", "over"]
    assert game.score == 10 * events.count("gem")
    for (chase, before), (next_chase, after) in pairwise(frames[:-1]):
        assert chase is not next_chase or chase.caught or max(map(math.dist, before, after, strict=False)) < 0.15
