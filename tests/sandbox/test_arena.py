import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from sandbox_game import saves
from sandbox_game.arena import enemy, ghost, players, rookie, training
from sandbox_game.arena.match import Match
from sandbox_game.arena.rules import HEIGHT, PLAYER_HEALTH, TANK_RADIUS, TREE_RADIUS, WIDTH, Battle, Orders
from sandbox_game.arena.scripts import Scripted, best_script, simple_script
from sandbox_game.arena.senses import sense
from sandbox_game.arena.shots import Hits, Shadowed, rate
from sandbox_game.arena.thoughts import read_mind


def standoff(trees=()):
    battle = Battle(0)
    battle.trees, battle.player.place, battle.enemy.place = list(trees), 100 + 300j, 500 + 300j
    battle.enemy.reloading = 0
    return battle


def test_the_rules_need_no_arcade():
    code = "import sys, sandbox_game.arena.training, sandbox_game.arena.match; sys.exit('arcade' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("fps", [10, 30, 144])
def test_driving_and_shells_do_not_depend_on_the_frame_rate(fps):
    open_field, covered = standoff(), standoff([300 + 310j])
    for battle in open_field, covered:
        for frame in range(fps):
            battle.advance(1 / fps, Orders(-1), Orders(1j, -1, frame == 0))
    assert open_field.enemy.place == pytest.approx(500 + 300j + 125j * (1 - (1 - np.exp(-8)) / 8))
    assert (open_field.player.health, covered.player.health) == (PLAYER_HEALTH - 1, PLAYER_HEALTH)


def test_senses():
    battle = standoff([500 + 400j])
    battle.player.velocity = -50j  # up the screen, which is to the right of an enemy that faces west
    senses = sense(battle, battle.enemy)
    assert [senses[name] for name in ("distance", "their drift", "room left", "room right")] == [400, 50, 54, 120]


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(training.EVERY_STYLE))
def test_tanks_stay_on_the_field_and_out_of_the_trees(seed, style):
    battle, player, rival = Battle(seed), players.Player(style, seed), Scripted(best_script)
    while not battle.over:
        battle.play(0.07, player, rival)
        for tank in battle.player, battle.enemy:
            assert 0 < tank.place.real < WIDTH and 0 < tank.place.imag < HEIGHT
            assert min(abs(tank.place - tree) for tree in battle.trees) > TREE_RADIUS + TANK_RADIUS - 1e-6


def test_the_enemies_meet_their_targets():
    wins = {name: score.mean for name, score in training.score(brain.load(saves.shipped("arena")), 1, 60).items()}
    assert 0.35 < wins["best_script"] < wins["shipped"] - 0.1
    assert wins["after_five_minutes"] > wins["simple_script"] + 0.2


def leads_at_60_frames_a_second(style, count):
    veteran = enemy.veteran(brain.load(saves.shipped("arena")), learning=False)
    return [battle.lead for battle in islice(training.rounds(veteran, [style], "test", 0, 1 / 60), count)]


HOLDS_OUT = pytest.mark.xfail(reason="the veteran wins only about half of its rounds against the coward")


@pytest.mark.parametrize("style", [players.sitter, players.righty, pytest.param(players.coward, marks=HOLDS_OUT)])
def test_the_veteran_beats_a_beginner_at_60_frames_a_second(style):
    assert sum(lead > 0 for lead in leads_at_60_frames_a_second(style, 10)) >= 6


def test_the_veteran_wins_more_than_it_loses_against_the_coward():
    leads = leads_at_60_frames_a_second(players.coward, 20)
    assert sum(lead > 0 for lead in leads) > sum(lead < 0 for lead in leads)


def test_the_rookie_finds_a_habit_within_three_minutes_and_being_watched_changes_nothing():
    policies = []
    for watched in True, False:
        learner, hits = rookie.Rookie(rookie.blank(0)), Hits()
        match = Match(lambda: players.Player(players.lefty, 0), Shadowed(learner, simple_script, hits), seed=0)
        match.start()
        for _ in range(1800):
            match.update(0.1)
            watched and read_mind(learner)
        policies.append(learner.npc.policy.to_bytes())
    assert rate(hits.own, 60) > rate(hits.script, 60) + 0.15 and policies[0] == policies[1]


@pytest.mark.parametrize("action", [("left", 0.16, True), ("out", -0.08, False)])
def test_the_ghost_fights_as_the_player_did(action):
    policy = ghost.blank(0)
    match = Match(lambda: ghost.Watched(Scripted(lambda _: action), policy), Scripted(simple_script), seed=0)
    match.start()
    for _ in range(600):
        match.update(0.1)
    double, battle = ghost.ghost(policy), standoff()
    double.orders(battle, battle.enemy, 0.1)
    assert double.npc.decision().action == (action[0], pytest.approx(action[1]), action[2])


def test_adaptive_difficulty_evens_a_match_with_a_weak_player():
    veteran, seeds = enemy.veteran(brain.load(saves.shipped("arena")), learning=False), iter(range(99))
    match = Match(lambda: players.Player(players.circler, next(seeds)), veteran, seed=0)
    match.difficulty = brain.Difficulty(veteran.npc)
    match.start()
    while match.round <= 60:
        match.update(0.1)
    assert 24 <= match.won <= 32 and veteran.npc.skill < 1
