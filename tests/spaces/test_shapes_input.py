"""The forms that grids, lists and choices on offer may come in, and what is said of bad ones."""

import json
import math
from collections import namedtuple
from enum import Enum

import numpy as np
import pytest

import brain
from brain import DQN, Crowd, FrozenController, Grid, Many, OneOf, OnlineController, QTable, Vector

UNIT = {"health": float, "guarding": bool}
FEATURES = {"rays": Vector(4), "map": Grid((2, 3), ".#"), "heat": Grid((1, 2)), "foes": Many(UNIT)}
STATE = {"rays": [1, 2, 3, 4], "map": ["..#", "..."], "heat": [[0, 1]], "foes": [(1, True)]}
LEGAL = {"jab": {"power": 1}, "kick": {"power": 2}}
NAN = {"health": math.nan, "guarding": True}

BAD = {
    "short vector": ({"rays": [1, 2]}, {}, r"'rays' needs 4 numbers, got 2"),
    "square vector": ({"rays": np.zeros((2, 2))}, {}, r"'rays' needs 4 numbers, got .*\(2, 2\)"),
    "text in a vector": ({"rays": [1, 2, "far", 4]}, {}, r"'rays'\[2\].*number.*'far'"),
    "turned grid": ({"map": np.zeros((3, 2))}, {}, r"'map' needs the shape \(2, 3\).*\(3, 2\)"),
    "ragged grid": ({"map": ["...", ".."]}, {}, r"'map'\[1\] needs 3 entries.*got 2"),
    "unknown tile": ({"map": ["...", ".~."]}, {}, r"'map'\[1\]\[1\].*'~'.*'\.', '#'"),
    "NaN tile": ({"heat": np.array([[0, np.nan]])}, {}, r"'heat'\[0\]\[1\].*(nan|NaN)"),
    "huge tile": ({"heat": np.array([[2**63, 0]], np.uint64)}, {}, r"'heat'\[0\]\[0\].*1e15"),
    "NaN in the third thing": ({"foes": [(1, True), (2, True), NAN]}, {}, r"'foes'\[2\].*'health'.*(nan|NaN)"),
    "NaN in an array": ({"foes": np.array([[1, 0], [np.nan, 1]])}, {}, r"'foes'\[1\].*'health'"),
    "thing that lacks a field": ({"foes": [{"health": 1}]}, {}, r"'foes'\[0\].*lacks 'guarding'"),
    "one thing for a list": ({"foes": NAN}, {}, r"'foes' needs a list of things"),
    "number for a list": ({"foes": np.array(3)}, {}, r"'foes' needs a list of things"),
    "too many things": ({"foes": np.zeros((4097, 2))}, {}, r"'foes' has 4,097 things.*4,096"),
    "nothing on offer": ({}, {"legal": {}}, r"legal is empty"),
    "no legal": ({}, {"legal": None}, r"legal must map each choice"),
    "keys alone": ({}, {"legal": ["jab"]}, r"legal must map each choice.*\['jab'\]"),
    "None as a key": ({}, {"legal": {None: [1]}}, r"key None"),
    "too many choices": ({}, {"legal": dict.fromkeys(range(4097), (1,))}, r"4,097 choices.*4,096"),
    "bad description": ({}, {"legal": {"jab": {"power": "high"}}}, r"legal\['jab'\].*'power'.*'high'"),
    "forced key not offered": ({}, {"force": "bite"}, r"force='bite'.*\['jab', 'kick'\]"),
    "forced key that cannot be one": ({}, {"force": ("jab", [])}, r"force=\('jab', \[\]\).*\['jab', 'kick'\]"),
}


def fighter():
    return DQN(OneOf({"power": float}), FEATURES, hidden=(4,), history=1, seed=0)


@pytest.mark.parametrize("case", BAD)
def test_an_error_says_where_and_what_and_changes_nothing(case):
    senses, options, message = BAD[case]
    npc, crowd = OnlineController(fighter()), Crowd(fighter(), 2)
    npc.tick(STATE, legal=LEGAL)
    crowd.tick([STATE, STATE], legal=LEGAL)
    before = [(each.snapshot(), each.policy.to_bytes()) for each in (npc, crowd)]
    with pytest.raises((TypeError, ValueError), match=message):
        npc.tick(STATE | senses, 1, **{"legal": LEGAL} | options)
    with pytest.raises((TypeError, ValueError), match=rf"(?=.*\[1\]: ).*{message}"):
        legal, force = [LEGAL, options.get("legal", LEGAL)], [None, options.get("force")]
        crowd.tick([STATE, STATE | senses], 1, legal=legal, force=force)
    assert before == [(each.snapshot(), each.policy.to_bytes()) for each in (npc, crowd)]


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: DQN(2, {"tiles": (7, 6)}).best({"tiles": np.zeros((7, 6))}), r"brain.Grid\(\(7, 6\)\)"),
        (lambda: DQN(2, {"tiles": (8, 8)}), r"brain.Grid\(\(8, 8\)\)"),
        (lambda: DQN(2, {"foes": [float] * 6}), r"brain.Vector\(6\)"),
        (lambda: DQN(2, {"foes": [UNIT]}), r"brain.Many"),
        (lambda: DQN(2, {"card": OneOf(UNIT)}), r"'card'.*OneOf.*actions"),
        (lambda: DQN(Many(UNIT), 1), r"OneOf"),
        (lambda: DQN(2, {"foes": Many}), r"'foes'.*Many"),
        (lambda: DQN(2, 1, history=65), r"history.*64"),
        (lambda: Grid((257, 256)), r"65,536"),
        (lambda: Grid((2, 2), int), r"cell is float, bool, categories or an Enum class, got .*int"),
        (lambda: Many({"map": Grid((2, 2))}), r"cannot hold a Grid"),
        (lambda: DQN(2, {str(at): Grid((256, 256, 16)) for at in range(9)}), r"in all"),
        (lambda: QTable(2, {"map": Grid((2, 2))}), r"DQN"),
        (lambda: QTable(2, {"rays": Vector(2)}), r"DQN"),
        (lambda: QTable(2, {"foes": Many(UNIT)}), r"DQN"),
        (lambda: QTable({"target": OneOf(UNIT)}), r"DQN"),
    ],
)
def test_a_first_try_is_pointed_the_right_way(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(
    "kind, forms",
    [
        (Vector(2), [[1, 2], (1.0, 2.0), np.array([1, 2]), np.array([[1, 2]])]),
        (Grid((2, 2), ".#"), [[".#", ".."], [[".", "#"], (".", ".")], np.array([".#", ".."])]),
        (Grid((1, 2), bool), [[[True, False]], np.array([[1, 0]]), np.array([[1.0, 0.0]])]),
        (Many(UNIT), [[(3, True)], [{"guarding": True, "health": 3}], np.array([[3, 1]]), (np.array([3, 1]),)]),
        (Many(UNIT), [[(3, True), (4, False)], {1: (3, True), 2: (4, False)}.values()]),
        (Many(UNIT), [[], (), np.zeros((0, 2)), np.array([])]),
        (Many({"at": Vector(2)}), [[{"at": (1, 2)}], [(1, 2)], np.array([[1, 2]])]),
        (Many({"size": float}), [[5], [{"size": 5}], [(5,)]]),
    ],
)
def test_every_form_reads_alike_and_a_lone_feature_needs_no_name(kind, forms):
    npc, seen = FrozenController(DQN(2, {"it": kind}, hidden=(2,))), []
    for value in forms:
        for state in {"it": value}, [value], value:
            npc.tick(state)
            seen.append(npc.decision().senses)
    assert seen == [seen[0]] * len(seen)


def test_things_from_a_generator_are_logged(tmp_path):
    with brain.Recorder(FrozenController(DQN(2, {"foes": Many(UNIT)})), tmp_path / "log") as npc:
        npc.tick({"foes": ((health, True) for health in [0.1])})
        npc.end()
    row = json.loads((tmp_path / "log").read_text().splitlines()[1])
    assert row["state"] == {"foes": [{"health": 0.1, "guarding": True}]}


def test_a_key_may_be_any_of_the_games_own_objects():
    move = namedtuple("Move", "ability target")("jab", object())
    for key in move, object(), 0, False, Enum("Card", "ACE").ACE:
        npc = OnlineController(fighter())
        assert npc.tick(STATE, legal={key: [1]}) is key and str(npc.decision())


def test_a_snapshot_takes_numpys_numbers_as_keys_and_refuses_objects():
    npc, twin = OnlineController(fighter()), OnlineController(fighter())
    npc.tick(STATE, legal={(column, "drop"): [1] for column in np.flatnonzero([0, 1])})
    assert twin.restore(npc.snapshot(npc.decision()))[0].action == (1, "drop")
    npc.tick(STATE, legal={object(): [1]})
    with pytest.raises(TypeError, match="key of each choice"):
        npc.snapshot()


def test_a_held_key_that_is_no_longer_offered_causes_a_decision():
    npc = FrozenController(fighter())
    npc.tick(STATE, dt=0.01, legal=LEGAL, force="jab")
    assert (npc.tick(STATE, dt=0.01, legal=LEGAL), npc.decided) == ("jab", False)
    assert (npc.tick(STATE, dt=0.01, legal={"kick": [2]}), npc.decided) == ("kick", True)


def test_new_choices_on_the_same_frame_are_no_pause():
    policy = DQN(OneOf({"power": float}), {})
    npc = OnlineController(policy)
    for power in 1, 2, 2, 3:
        npc.tick({}, dt=0, legal={"card": [power]}, decide=True)
    assert policy.decisions == 3
