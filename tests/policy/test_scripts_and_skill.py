"""A script is a floor and not a ceiling, and an easy NPC is still competent."""

import random

import numpy as np
import pytest

import brain
from brain import DQN, ActorCritic, FrozenController, OnlineController, QTable, Range
from brain.policy.books import FREE, SCRIPT, Stretch
from brain.policy.ledger import Ledger
from tools.tasks import platformer

KINDS = pytest.mark.parametrize("kind", [QTable, DQN])
SIDES = {"side": [0, 1, 2]}


def blank(kind, actions=3, features=SIDES, **settings):
    return kind(actions, features, seed=0, **settings | ({} if kind is QTable else {"hidden": (16,), "train_every": 2}))


def doors(npc, script, decisions, offset=0):
    rng, right = random.Random(0), []
    for _ in range(decisions):
        side = rng.randrange(3)
        right.append(npc.tick([side], suggest=script(side)) == side)
        npc.reward(offset + right[-1] + rng.gauss(0, 0.2))
    return right


@KINDS
def test_a_good_script_is_kept_in_every_stretch(kind):
    policy = blank(kind, gamma=0)
    right = doors(OnlineController(policy), lambda side: side, 2400)
    assert min(np.mean(part) for part in np.split(np.array(right), 4)) > 0.88
    assert all(doors(FrozenController(policy), lambda side: side, 50))


@KINDS
@pytest.mark.parametrize("offset", [0, 100])
def test_a_poor_script_is_outgrown_whatever_is_added_to_the_rewards(kind, offset):
    policy = blank(kind, gamma=0.75)
    assert np.mean(doors(OnlineController(policy), lambda side: (side + 1) % 3, 2400, offset)[-600:]) > 0.75
    assert [policy.best([side], suggest=(side + 1) % 3) for side in range(3)] == [0, 1, 2]


def test_a_blank_npc_plays_its_script_on_every_frame():
    policy = DQN(platformer.ACTIONS, platformer.FEATURES)
    for seed in range(3):
        game = platformer.Platformer(seed)
        while not game.result:
            game.move, game.jump = platformer.script(game.senses())
            game.update(1 / 60)
        played = platformer.run(FrozenController(policy), seed, platformer.script)
        assert (played.x, played.time) == (game.x, game.time)


@KINDS
def test_a_pause_is_no_try_against_the_script(kind):
    npc = OnlineController(blank(kind, gamma=0))
    doors(npc, lambda side: 0, 200)
    npc.tick([1], dt=0.2, suggest=0, decide=True)
    before = npc.policy.core.ledger.pack(), getattr(getattr(npc.policy, "model", None), "tries", [])[:]
    for _ in range(500):
        npc.tick([1], dt=0, suggest=0, decide=True)
    assert (npc.policy.core.ledger.pack(), getattr(getattr(npc.policy, "model", None), "tries", [])) == before


def book(ledger, side, reward, time, ended=False):
    stretch = Stretch(side)
    stretch.reward, stretch.time, stretch.decisions = reward, time, time
    ledger.book(stretch, True, ended)


def test_dying_early_costs_the_time_that_was_left():
    ledger = Ledger()
    book(ledger, SCRIPT, 100, 100)
    book(ledger, FREE, 20, 10, ended=True)
    assert (ledger.script.rate(), ledger.free.rate()) == (1, 0.2)


@pytest.mark.parametrize("lead, leader", [(1, SCRIPT), (20, FREE)])
def test_only_a_lead_beyond_the_noise_takes_over(lead, leader):
    ledger = Ledger()
    for luck in [-5, 5] * 4:
        book(ledger, SCRIPT, 50 + luck, 20)
        book(ledger, FREE, 50 + luck + lead, 20)
    assert ledger.leader == leader


@KINDS
def test_skill_dawdles_before_it_drives_off_the_cliff(kind):
    pays = {"race": 1, "cruise": 0.8, "crawl": 0.6, "cliff": -10}
    policy = blank(kind, list(pays), gamma=0)
    learner = OnlineController(policy, epsilon=1)
    for at in range(900):
        learner.reward(pays[learner.tick([at % 3])])
    npcs = [FrozenController(policy, skill=skill, seed=0) for skill in (1, 0.75, 0.5, 0.1, 0)]
    taken = [[npc.tick([0]) for _ in range(400)] for npc in npcs]
    means = [np.mean([pays[action] for action in own]) for own in taken]
    assert means == sorted(means, reverse=True) and means[2] < 0.9
    assert "cliff" not in taken[2] and 70 < taken[-1].count("cliff") < 130


def test_skill_widens_a_continuous_part():
    policy = ActorCritic(Range(-1, 1), 1, gamma=0, hidden=(16,), seed=0)
    learner = OnlineController(policy, epsilon=0.5)
    for _ in range(500):
        learner.reward(-abs(learner.tick([0])))
    npcs = [FrozenController(policy, skill=skill, seed=0) for skill in (1, 0.7, 0.3, 0)]
    misses = [np.mean([abs(npc.tick([0])) for _ in range(200)]) for npc in npcs]
    assert misses == sorted(misses) and misses[-1] == pytest.approx(0.5, abs=0.07)


def test_a_pretraining_run_outgrows_a_poor_script():
    def play(npc, seed):
        right = npc.tick([seed % 3], suggest=0) == seed % 3
        npc.end(right)

    policy = blank(QTable)
    brain.train(brain.OfflineController(policy), play, steps=1000, seed=0)
    score = brain.evaluate(policy, play, episodes=30, seed=0)
    assert (score.mean, score.script.mean) == pytest.approx((1, 1 / 3))


@pytest.mark.parametrize("seed", range(4))
def test_a_good_script_is_kept_where_the_only_reward_is_a_penalty_for_dying(seed):
    """Every life earns -1. The script lives 33 decisions, and anything else about 5."""
    rng, policy, lives = random.Random(seed), QTable(3, seed=seed), []
    npc = OnlineController(policy)
    for _ in range(600):
        age, alive = 0, True
        while alive:
            age, safe = age + 1, rng.randrange(3)
            alive = rng.random() > (0.03 if npc.tick(0, suggest=safe) == safe else 0.3)
        npc.end(-1)
        lives.append(age)
    assert policy.core.ledger.leader == SCRIPT and np.mean(lives[300:]) > 25
