"""An edit that leaves the task as it was leaves `best` as it was.

The task pays for the `move` that suits the `foe`, and for an `aim` of 0.5. `taunt` and `weather` count for nothing.
"""

import random
from functools import cache, reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from brain import DQN, ActorCritic, Bins, QTable, Range
from brain.policy.books import WARY

pytestmark = pytest.mark.filterwarnings("ignore:.*fitted to today's game")

KINDS = {QTable: 12_000, DQN: 1200, ActorCritic: 1200}
"""Each kind of policy, and the decisions that it needs to learn the task."""
SMALL = {"hidden": (16,), "batch": 32, "train_every": 3, "memory": 512}
ANSWERS = {"rat": "in", "ogre": "out"}
ACTIONS = {"move": ["stay", "in", "out"], "aim": Range(-0.5, 0.5, 3), "taunt": bool}
FEATURES = {"foe": list(ANSWERS), "weather": Bins(0, 1, 2)}
SCRIPT = {"move": "stay", "aim": 0.0, "taunt": False, "lean": 0.0}
SENSES = {"weather": 0.6, "night": True}


def without(kinds, name):
    return {key: kind for key, kind in kinds.items() if key != name}


EDITS = {
    "reorder the parts": lambda actions, features: (dict(reversed(actions.items())), features),
    "reorder and add choices": lambda actions, features: (actions | {"move": ["out", "hop", "stay", "in"]}, features),
    "remove a part": lambda actions, features: (without(actions, "taunt"), features),
    "add a Range": lambda actions, features: (actions | {"lean": Range(-1, 1, 3)}, features),
    "widen a Range": lambda actions, features: (actions | {"aim": Range(-1, 1, 5)}, features),
    "refine a Range": lambda actions, features: (actions | {"aim": Range(-0.5, 0.5, 9)}, features),
    "reorder the features": lambda actions, features: (actions, dict(reversed(features.items()))),
    "reorder and add categories": lambda actions, features: (actions, features | {"foe": ["bat", "ogre", "rat"]}),
    "remove a feature": lambda actions, features: (actions, without(features, "weather")),
    "add a feature": lambda actions, features: (actions, features | {"night": bool}),
    "cut bins elsewhere": lambda actions, features: (actions, features | {"weather": Bins(0, 1, 3)}),
}


@cache
def trained(kind, scripted, seed):
    """A network is shown random actions, and told that it has outgrown its script: it would take long to find out."""
    rng, policy = random.Random(seed), kind(ACTIONS, FEATURES, gamma=0, seed=seed, **{} if kind is QTable else SMALL)
    npc, script = brain.OfflineController(policy, epsilon=0.5), [SCRIPT[name] for name in ACTIONS]
    for _ in range(KINDS[kind]):
        foe, force = rng.choice(list(ANSWERS)), None
        if kind is not QTable:
            force = rng.choice(ACTIONS["move"]), rng.uniform(-0.5, 0.5), rng.random() < 0.5
        action = npc.tick((foe, rng.random()), force=force, suggest=script if scripted else None)
        npc.end((action.move == ANSWERS[foe]) + 2 * action.aim + rng.gauss(0, 0.2 if kind is QTable else 0.02))
    if kind is not QTable and scripted:
        policy.core.ledger.leader = WARY
    return policy


def answers(policy, scripted):
    """Its move and aim for each foe, alone and then beside its script."""
    actions = [policy.best(SENSES | {"foe": foe}) for foe in ANSWERS]
    if scripted:
        suggestion = {name: SCRIPT[name] for name in policy.actions}
        actions += [brain.FrozenController(policy).tick(SENSES | {"foe": foe}, suggest=suggestion) for foe in ANSWERS]
        assert getattr(actions[-1], "lean", 0.0) == pytest.approx(SCRIPT["lean"], abs=0.1)
    return [action.move for action in actions], [action.aim for action in actions]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scripted", [False, True])
@settings(max_examples=25)
@given(st.lists(st.sampled_from(list(EDITS)), min_size=1, max_size=5, unique=True), st.integers(0, 3), st.booleans())
def test_an_edit_that_leaves_the_task_as_it_was_leaves_best_as_it_was(kind, scripted, edits, seed, slim):
    old = trained(kind, scripted, seed if kind is QTable else 0)
    moves, aims = answers(old, scripted)
    assert moves == [*ANSWERS.values()] * (1 + scripted) and min(aims) > 0.2
    actions, features = reduce(lambda kinds, edit: EDITS[edit](*kinds), edits, (ACTIONS, FEATURES))
    new = brain.from_bytes(old.to_bytes(slim=slim), actions=actions, features=features)
    assert answers(brain.from_bytes(new.to_bytes()), scripted) == (moves, pytest.approx(aims, abs=0.1))


@pytest.mark.parametrize("slim", [False, True])
@pytest.mark.parametrize("wider", [Range(-2, 2), Range(0, 5)])
def test_an_aim_stays_where_it_was_in_a_wider_range(wider, slim):
    old = aiming()
    aim = old.best([1.0])
    assert aim == pytest.approx(0.58, abs=0.2)  # which stretched with the Range would be 1.16, or 3.95
    assert brain.from_bytes(old.to_bytes(slim=slim), actions=wider).best([1.0]) == pytest.approx(aim, abs=0.02)


@cache
def aiming():
    policy = ActorCritic(Range(-1, 1), {"range": float}, gamma=0, seed=0, **SMALL)
    npc = brain.OfflineController(policy, epsilon=0.5)
    for _ in range(600):
        npc.end(-abs(npc.tick([1.0]) - 0.58))
    return policy


@cache
def armed():
    """It is armed nine times in ten, and only then does it pay to fight."""
    rng, policy = random.Random(0), DQN(["flee", "fight"], {"armed": bool, "hour": float}, gamma=0, seed=0, **SMALL)
    npc = brain.OfflineController(policy, epsilon=0.5)
    for _ in range(600):
        is_armed = rng.random() < 0.9
        npc.end((npc.tick((is_armed, rng.random())) == "fight") * (1 if is_armed else -1))
    return policy


@pytest.mark.parametrize("slim", [False, True])
def test_a_removed_bool_counts_as_it_usually_was(slim):
    assert armed().best((False, 0.5)) == "flee"
    assert brain.from_bytes(armed().to_bytes(slim=slim), features={"hour": float}).best([0.5]) == "fight"


@pytest.mark.parametrize("kind", [float, [True, False], [0, 1, 2]])
def test_a_bool_that_becomes_a_number_or_categories_keeps_its_values(kind):
    new = brain.from_bytes(armed().to_bytes(), features={"armed": kind, "hour": float})
    for is_armed in False, True:
        assert new.values((is_armed, 0.5)) == pytest.approx(armed().values((is_armed, 0.5)), abs=1e-4)


def test_a_network_with_no_hidden_layer_is_refitted_too():
    old = ActorCritic({"aim": Range(-1, 1)}, {"range": float}, hidden=(), batch=8, gamma=0, seed=0)
    npc = brain.OfflineController(old)
    for turn in range(150):
        npc.end(-abs(npc.tick([turn % 2]).aim - 0.5))
    new = brain.from_bytes(old.to_bytes(), actions={"aim": Range(-1, 3)}, features={"wind": float, "range": float})
    assert new.best([9, 1]).aim == pytest.approx(old.best([1]).aim, abs=0.01)


@cache
def remembering():
    """It always taunts, and is paid for aiming as it last did."""
    actions = {"aim": Range(10, 20), "taunt": bool, "move": ["in", "out"]}
    rng, policy = random.Random(0), ActorCritic(actions, {"range": float}, history=1, gamma=0, seed=0, **SMALL)
    npc, last = brain.OfflineController(policy), 15
    for _ in range(300):
        aim = rng.uniform(10, 20)
        npc.tick([1], force=(aim, True, rng.choice(["in", "out"])))
        npc.reward(-abs(aim - last))
        last = aim
    return policy


@pytest.mark.parametrize("edit", [{"aim": Range(0, 40)}, {"taunt": None}, {"move": ["hop", "out", "in"]}])
def test_what_it_last_did_keeps_its_meaning(edit):
    def second_aim(policy):
        npc, first = brain.FrozenController(policy), {"aim": 12, "taunt": True, "move": "out"}
        npc.tick([1], force={name: first[name] for name in policy.actions})
        return npc.tick([1]).aim

    old = remembering()
    actions = {name: kind for name, kind in (old.actions | edit).items() if kind is not None}
    assert second_aim(brain.from_bytes(old.to_bytes(), actions=actions)) == pytest.approx(second_aim(old), abs=0.05)
