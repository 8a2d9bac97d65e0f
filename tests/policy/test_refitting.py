"""An edit that leaves the task as it was leaves `best` as it was.

The task pays for the `move` that suits the `foe`, and for an `aim` of 0.5. `taunt` and `weather` count for nothing.
"""

import random
from functools import cache, reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from brain import Bins, QTable, Range

pytestmark = pytest.mark.filterwarnings("ignore:.*fitted to today's game")

KINDS = {QTable: 12_000}
"""Each kind of policy, and the decisions that it needs to learn the task."""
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
    rng, policy = random.Random(seed), kind(ACTIONS, FEATURES, gamma=0, seed=seed)
    npc = brain.OfflineController(policy, epsilon=0.5)
    for _ in range(KINDS[kind]):
        foe = rng.choice(list(ANSWERS))
        action = npc.tick((foe, rng.random()), suggest=[SCRIPT[name] for name in ACTIONS] if scripted else None)
        npc.end((action.move == ANSWERS[foe]) + 2 * action.aim + rng.gauss(0, 0.2))
    return policy


def assert_plays_the_answers(policy, scripted):
    for foe, answer in ANSWERS.items():
        state = SENSES | {"foe": foe}
        actions = [policy.best(state)]
        if scripted:
            suggestion = {name: SCRIPT[name] for name in policy.actions}
            actions.append(brain.FrozenController(policy).tick(state, suggest=suggestion))
            assert getattr(actions[-1], "lean", 0.0) == pytest.approx(SCRIPT["lean"], abs=0.1)
        assert [(action.move, action.aim) for action in actions] == [(answer, pytest.approx(0.5, abs=0.1))] * len(
            actions
        )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scripted", [False, True])
@settings(max_examples=120)
@given(st.lists(st.sampled_from(list(EDITS)), min_size=1, max_size=4, unique=True), st.integers(0, 3))
def test_an_edit_that_leaves_the_task_as_it_was_leaves_best_as_it_was(kind, scripted, edits, seed):
    old = trained(kind, scripted, seed)
    assert_plays_the_answers(old, scripted)
    actions, features = reduce(lambda kinds, edit: EDITS[edit](*kinds), edits, (ACTIONS, FEATURES))
    new = brain.from_bytes(old.to_bytes(), actions=actions, features=features)
    assert_plays_the_answers(brain.from_bytes(new.to_bytes()), scripted)
