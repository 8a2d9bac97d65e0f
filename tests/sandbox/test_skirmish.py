import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from sandbox_game import saves
from sandbox_game.skirmish import commander, training
from sandbox_game.skirmish.facts import Facts, describe
from sandbox_game.skirmish.match import Match
from sandbox_game.skirmish.rules import COVER, ENEMY, ROCK, ROLES, SAND, Battle, Order, Unit
from sandbox_game.skirmish.scripts import best_script, simple_script

KNIGHT, ARCHER, MAGE, MEDIC = ROLES


def staged(*units, **tiles):
    battle = Battle(0)
    battle.ground = dict.fromkeys(battle.ground, SAND) | {
        tile: kind for kind, tile in zip((COVER, ROCK), tiles.values(), strict=False)
    }
    battle.units = [Unit(role, side, tile, health) for role, side, tile, health in units]
    return battle


def test_cover_guard_and_splash():
    battle = staged(
        (MAGE, 0, (0, 0), 7), (KNIGHT, 1, (3, 0), 13), (ARCHER, 1, (3, 1), 1), (MEDIC, 0, (2, 0), 9), cover=(3, 0)
    )
    assert [change for _, change in battle.effects(1)] == [-1, -1]  # 3 less 2 for cover; the archer has only 1 left
    battle.units[1].guarding = True
    assert [change for _, change in battle.effects(2)] == [-1, -1]  # the splash of 2 less 1 for guarding
    assert describe(battle)[Order((0, 0), 1)] == Facts(False, 3, 2, 1, 5, 2, 1, 0, 12, 5, 1, 0, 0)


def test_rocks_and_units_are_in_the_way():
    battle = staged((MAGE, 0, (0, 0), 7), (KNIGHT, 1, (0, 1), 13), cover=(9, 6), rock=(1, 1))
    assert battle.paths() == {(0, 0): [(0, 0)], (1, 0): [(0, 0), (1, 0)], (2, 0): [(0, 0), (1, 0), (2, 0)]}


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.booleans())
def test_any_battle_ends_with_everyone_on_a_tile_of_their_own(seed, stranger):
    battle, rng = Battle(seed, stranger=stranger), random.Random(seed)

    def anything(battle):
        assert list(describe(battle)) == battle.orders()
        return rng.choice(battle.orders())

    for _ in training.turns(battle, [anything, simple_script]):
        tiles = [unit.tile for unit in battle.living()]
        assert len(set(tiles)) == len(tiles) and all(battle.ground[tile] != ROCK for tile in tiles)
        assert all(0 <= unit.health <= unit.role.health for unit in battle.units)


def test_the_shipped_commander_owes_its_strength_to_learning():
    policies = brain.load(saves.shipped("skirmish")), commander.blank(0)
    shipped, blank = (training.wins(training.frozen(policy), best_script, "test", 300).mean for policy in policies)
    assert shipped > 0.5 and blank < 0.05


def test_a_recruit_passes_the_simple_script():
    policy = commander.recruit(0)
    learner = commander.Commander(brain.OnlineController(policy, careful=True), ENEMY)
    for seed in range(120):
        training.fight(Battle(seed), [simple_script, learner])
    assert training.wins(training.frozen(policy), simple_script, "test", 60).mean > 0.5


def test_the_veteran_comes_for_a_player_who_only_waits():
    shipped = training.frozen(brain.load(saves.shipped("skirmish")))
    assert training.wins(shipped, lambda battle: Order(battle.actor.tile), "test", 20).mean >= 0.9


def test_its_thoughts_are_what_it_does():
    shipped = training.frozen(brain.load(saves.shipped("skirmish")))
    match = Match(shipped, print, seed=1)
    for _ in range(400):
        match.guard()
        best, pondering = match.thoughts.best, match.phase == "pondering"
        match.update(0.2)
        if pondering and match.phase == "walking":
            assert match.thoughts.values[match.order] == pytest.approx(match.thoughts.values[best], abs=1e-4)
    assert match.lost == 1
