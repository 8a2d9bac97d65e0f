"""Small games with one defect each."""

import random

import pytest

import brain
from brain import DQN, OnlineController, QTable
from tools.benchmarks.games import GAMES

SENSES = {"side": ["left", "right"], "near": bool}


def blank(kind, features=SENSES, **settings):
    small = {} if kind is QTable else {"hidden": (8,), "train_every": 16}
    return kind(["left", "right"], features, seed=0, **small | settings)


def doors(policy, decisions=1200, sees=lambda *senses: senses, pays=lambda at, right: right, length=10, **terms):
    npc, rng = OnlineController(policy), random.Random(0)
    for at in range(1, decisions + 1):
        side = rng.choice(["left", "right"])
        npc.reward(pays(at, npc.tick(sees(side, rng.random() < 0.5), **terms) == side))
        if at % length == 0:
            npc.end()
    return policy


def causes(policy):
    live, saved = [
        [each.cause for each in brain.inspect(own).findings] for own in (policy, brain.from_bytes(policy.to_bytes()))
    ]
    assert live == saved
    return live


@pytest.mark.parametrize("kind", [QTable, DQN])
@pytest.mark.parametrize(
    "defect, found",
    [
        ({}, []),
        ({"pays": lambda at, right: 0}, ["no reward"]),
        ({"pays": lambda at, right: at % 200 == 0}, ["rewards beyond reach"]),
        ({"sees": lambda side, near: ("left", True), "pays": lambda at, right: 1}, ["one state"]),
        ({"sees": lambda side, near: (side, True)}, ["constant feature"]),
        ({"sees": lambda side, near: (random.choice(["left", "right"]), near)}, ["missing sense"]),
        ({"legal": ["left"]}, ["untried action"]),
        ({"decisions": 5100, "length": 10**9}, ["endless episode"]),
    ],
    ids=lambda each: str(each) if isinstance(each, list) else "",
)
def test_each_defect_is_named(kind, defect, found):
    random.seed(0)
    assert causes(doors(blank(kind, gamma=0.75), **defect)) == found


def test_a_table_of_raw_numbers_is_told_so():
    rng = random.Random(1)
    assert causes(doors(blank(QTable, None), 800, sees=lambda side, near: rng.randrange(10**9))) == ["every state new"]


@pytest.mark.parametrize("kind", [QTable, DQN])
def test_a_cue_from_earlier_in_the_episode_asks_for_history(kind):
    policy, rng = blank(kind, {"cue": [None, "left", "right"], "at door": bool}, gamma=0.9), random.Random(0)
    npc = OnlineController(policy, epsilon=0.4)
    for _ in range(300):
        side = rng.choice(["left", "right"])
        actions = [npc.tick((None if step else side, step == 4)) for step in range(5)]
        npc.end(actions[-1] == side)
    assert "history=" in str(*brain.inspect(policy).findings)


@pytest.mark.parametrize("kind", [QTable, DQN])
@pytest.mark.parametrize("frames, found", [(2, ["script too quick"]), (240, [])])
def test_a_script_that_changes_its_mind_between_decisions(kind, frames, found):
    policy = blank(kind, gamma=0.5)
    npc = OnlineController(policy)
    for frame in range(7200):
        side = ["left", "right"][frame // frames % 2]
        npc.reward((npc.tick((side, frame % 7 < 3), dt=1 / 60, suggest=side) == side) * (1 + frame % 5) / 12)
    assert [cause for cause in causes(policy) if cause != "missing sense"] == found


@pytest.mark.parametrize("kind", [QTable, DQN])
def test_both_earnings_are_reported(kind):
    earnings = brain.inspect(
        doors(blank(kind, gamma=0, **{} if kind is QTable else {"train_every": 2}), 3000, suggest="left")
    ).earnings
    assert earnings.has_outgrown and earnings.own > earnings.script + 0.15 and 0.3 < earnings.leaves < 0.6


@pytest.mark.parametrize("workers", [1, 2])
def test_a_run_ends_by_naming_the_cause_once(caplog, workers):
    def play(npc, seed):
        npc.tick((["left", "right"][seed % 2], seed % 3 == 0))
        npc.end(0)

    npc = brain.OfflineController(blank(QTable))
    for _ in range(2):
        brain.train(npc, play, steps=600, seed=0, workers=workers)
    assert [message[:9] for message in caplog.messages] == ["No reward"]


@pytest.mark.parametrize("name", [name for name in GAMES if name != "LunarLander"])  # which needs Box2D
def test_a_healthy_game_raises_no_alarm(name):
    game = GAMES[name]
    policy = game.blank(seed=0)
    if not isinstance(policy, QTable):
        policy = policy.variant(0, train_every=16)
    npc, seed = OnlineController(policy), 0
    while policy.decisions < 1500:
        game.play(npc, seed := seed + 1)
    assert causes(policy) == []
