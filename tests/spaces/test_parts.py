import enum
import pickle

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

import brain
from brain import DQN, ActorCritic, Bins, Crowd, FrozenController, OnlineController, QTable, Range

Move = enum.Enum("Move", "STAY IN OUT")
PARTS = {"move": Move, "aim": Range(-1, 1, steps=5), "fire": bool}
PLACE = {"x": Bins(0, 10, 2), "y": Bins(0, 10, 2)}
KINDS = pytest.mark.parametrize("kind", [QTable, DQN, ActorCritic])


@KINDS
def test_an_action_is_a_named_tuple_and_force_takes_either_form(kind):
    npc = OnlineController(kind(PARTS, PLACE, seed=0))
    action = npc.tick((1, 1), force={"fire": True, "aim": 0.4, "move": Move.IN})
    assert (action.move, action.aim, action.fire) == (Move.IN, 0.4 if kind is ActorCritic else 0.5, True)
    assert npc.tick((1, 1), force=(Move.OUT, -1, False)) == (Move.OUT, -1, False)
    assert pickle.loads(pickle.dumps(npc.tick((1, 1), force=action)._replace(move="in"))).move == "in"


@given(st.floats(-1, 1))
def test_a_number_goes_to_the_nearest_step(aim):
    step = FrozenController(QTable(Range(-1, 1, steps=5))).tick(None, force=aim)
    assert step in (-1, -0.5, 0, 0.5, 1) and abs(step - aim) <= 0.25 + 1e-12


def test_a_table_is_exact_where_parts_only_pay_together():
    npc = OnlineController(QTable({"left": bool, "right": bool}, gamma=0, seed=0), epsilon=1, alpha=1)
    for _ in range(50):
        left, right = npc.tick(None)
        npc.reward({(False, False): 2, (True, True): 3}.get((left, right), 0))
    assert npc.policy.values(None).tolist() == [2, 0, 0, 3]
    assert npc.policy.best(None, legal={"left": [False]}) == (False, False)


def test_a_networks_cost_is_the_sum_of_its_parts_and_a_decision_prints_short():
    npc = OnlineController(DQN({f"part {at}": Range(0, 1, steps=10) for at in range(9)}, 2, seed=0))
    npc.tick([0, 0])
    assert len(npc.policy.values([0, 0])) == 90 and len(str(npc.decision()).splitlines()) <= 11


@KINDS
@pytest.mark.parametrize(
    "call, part",
    [
        ({"force": (Move.IN, 1.5, True)}, "aim"),
        ({"force": ("up", 0, True)}, "move"),
        ({"force": (Move.IN, 0)}, "fire"),
        ({"suggest": {"move": Move.IN, "aim": float("nan"), "fire": True}}, "aim"),
        ({"legal": {"move": []}}, "move"),
        ({"legal": {"aim": [7]}}, "aim"),
        ({"legal": {"mvoe": [Move.IN]}}, "mvoe"),
        ({"legal": {"fire": [False]}, "force": (Move.IN, 0, True)}, "fire"),
    ],
)
def test_a_bad_value_is_refused_by_the_name_of_its_part(kind, call, part):
    npc = OnlineController(kind(PARTS, PLACE, seed=0))
    with pytest.raises((TypeError, ValueError), match=part):
        npc.tick((1, 1), **call)
    assert npc.decision() is None


@pytest.mark.parametrize("ends", [(1, 0), (0, 0), (0, float("inf")), (float("nan"), 1)])
def test_a_bad_range_is_refused(ends):
    with pytest.raises(ValueError, match="Range"):
        Range(*ends)


@KINDS
def test_a_part_needs_choices(kind):
    with pytest.raises(ValueError, match="move"):
        kind(PARTS | {"move": []}, PLACE)


@KINDS
def test_a_state_is_any_sequence_or_a_blackboard(kind):
    policy = kind(PARTS, PLACE)
    states = (1.0, 7.0), pygame.Vector2(1, 7), np.array([1.0, 7.0]), {"y": 7.0, "x": 1.0, "other": object()}
    assert len({policy.describe(state) for state in states}) == 1


@KINDS
def test_a_crowd_returns_a_column_for_each_part(kind):
    crowd = Crowd(kind(PARTS, PLACE, seed=0), 3)
    chosen = crowd.tick(
        [(1, 1), None, (9, 9)],
        active=[True, False, True],
        force=[(Move.IN, 1, True), None, None],
        legal={"move": [Move.IN]},
    )
    assert chosen.move.tolist() == [Move.IN, None, Move.IN] and chosen.aim[0] == 1 and np.isnan(chosen.aim[1])


@KINDS
def test_loading_fits_parts_by_name(kind):
    npc = OnlineController(kind(PARTS, PLACE, gamma=0, seed=0), epsilon=0.8)
    for _ in range(500):
        move, _, fire = npc.tick((1, 1))
        npc.reward((move is Move.OUT) + fire)
    with pytest.warns(UserWarning, match="shout"):
        fitted = brain.from_bytes(npc.policy.to_bytes(), actions={"shout": bool} | dict(reversed(PARTS.items())))
    best = fitted.best((1, 1))
    assert (best._fields, best.move, best.fire) == (("shout", "fire", "aim", "move"), Move.OUT, True)
