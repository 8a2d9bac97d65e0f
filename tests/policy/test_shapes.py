"""What holds for every kind of sense and choice, on both networks. A new kind is one more entry in `SHAPES`.

An episode is two decisions. A cue of 0 or 1 is hidden in the shape, and the second decision is paid for matching it.
"""

import copy
import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache

import numpy as np
import pytest

import brain
from brain import DQN, ActorCritic, Crowd, FrozenController, Grid, Many, OneOf, OnlineController, Range, Vector
from brain.neural import lessons

pytestmark = pytest.mark.filterwarnings("ignore:.*fitted to today's game")

MOVES = ["left", "right"]
Kind = Enum("Kind", "RAT OGRE")
UNIT = {"kind": Kind, "at": Vector(2)}


def tiles(cue, rng):
    rows = ["...", "...", ".#." if cue else ".~."]
    return rows if rng.random() < 0.5 else rows[::-1]


def units(cue, rng):
    kinds = [Kind.RAT] * rng.randrange(3) + [Kind.OGRE] * cue
    return [{"kind": kind, "at": (rng.random(), 1), "new": 0.5} for kind in kinds]


def cards(cue, rng):
    """Their order and number vary, and only the description tells which to play."""
    keys = [*MOVES, *["spare"] * rng.randrange(2)]
    rng.shuffle(keys)
    return {key: {"power": 100 + 5 * (key == MOVES[cue]), "kind": Kind.RAT, "new": 0.5} for key in keys}


def boards(cue, rng):
    return {key: {"board": tiles(key == MOVES[cue], rng)} for key in rng.sample(MOVES, 2)}


@dataclass(frozen=True)
class Shape:
    features: dict
    sense: Callable
    """From the cue, or None where it is out of sight, to a state."""
    grown: dict
    """The features, or with `offer` a description's, after an edit that adds something."""
    described: dict | None = None
    offer: Callable | None = None
    history: int = 0
    kind: type = field(default=DQN)

    def actions(self, described=None):
        moves = OneOf(described or self.described) if self.offer else MOVES
        return moves if self.kind is DQN else {"move": moves, "aim": Range(0, 10)}

    def policy(self):
        settings = {"hidden": (16,), "batch": 16, "train_every": 1, "history": self.history}
        return self.kind(self.actions(), self.features, gamma=0.5, seed=0, **settings)

    def action(self, move):
        return move if self.kind is DQN else (move, 2.5)

    def move(self, action):
        return action if self.kind is DQN else action[0]

    def turn(self, cue, rng, second=False):
        """A state, and what is legal in it."""
        state = self.sense(None if second and self.history else cue, rng) | {"new": 0.5}
        if not self.offer:
            return state, None
        return state, self.offer(cue, rng) if self.kind is DQN else {"move": self.offer(cue, rng)}


def sides(_, rng):
    return {key: {"side": key, "new": 0.5} for key in rng.sample(MOVES, 2)}


CARD, LAMP = {"power": float, "kind": Kind}, {"lamp": [None, 0, 1]}
SHAPES = {
    "vector": Shape({"rays": Vector(3)}, lambda cue, rng: {"rays": [7, cue, rng.random()]},
                    {"new": float, "rays": Vector(3)}),
    "tiles": Shape({"map": Grid((3, 3), ".#~")}, lambda cue, rng: {"map": tiles(cue, rng)},
                   {"map": Grid((3, 3), "~^.#"), "new": float}),
    "layers": Shape({"map": Grid((2, 2, 2))}, lambda cue, rng: {"map": np.full((2, 2, 2), [40.0 * cue, rng.random()])},
                    {"map": Grid((2, 2, 2)), "new": float}),
    "many": Shape({"foes": Many(UNIT)}, lambda cue, rng: {"foes": units(cue, rng)},
                  {"foes": Many({"new": float} | UNIT)}),
    "history": Shape(LAMP, lambda cue, rng: {"lamp": cue}, LAMP | {"new": float}, history=2),
    "cards": Shape({"mana": float}, lambda cue, rng: {"mana": rng.random()}, {"new": float} | CARD, CARD, cards),
    "boards": Shape({}, lambda cue, rng: {}, {"board": Grid((3, 3), "^~#.")}, {"board": Grid((3, 3), ".#~")}, boards),
    "choices with history": Shape(LAMP, lambda cue, rng: {"lamp": cue}, {"new": float, "side": MOVES},
                                  {"side": MOVES}, sides, history=1),
}  # fmt: skip
CASES = {f"{name}, {kind.kind}": replace(own, kind=kind) for name, own in SHAPES.items() for kind in (DQN, ActorCritic)}


@pytest.fixture(params=CASES)
def name(request):
    return request.param


@pytest.fixture
def shape(name):
    return CASES[name]


def play(npc, shape, episodes, seed=0, *, tell=None, late=False):
    """Returns the share of right answers. `tell` is "force" or "suggest", which then gives them."""
    rng, right = random.Random(seed), 0
    for _ in range(episodes):
        cue = rng.randrange(2)
        for second in False, True:
            state, legal = shape.turn(cue, rng, second)
            action = npc.tick(state, legal=legal, **{tell: shape.action(MOVES[cue])} if tell else {})
        won, shot = shape.move(action) == MOVES[cue], npc.decision() if late else None
        npc.end(0 if late else won)
        if late:
            npc.reward(won, to=shot)
        right += won
    return right / episodes


@cache
def trained_bytes(name):
    """It is paid late, so that this is tried with every shape too."""
    policy = CASES[name].policy()
    play(OnlineController(policy, epsilon=0.5), CASES[name], 250, late=True)
    return policy.to_bytes()


@pytest.fixture
def trained(name, shape):
    return brain.from_bytes(trained_bytes(name), actions=shape.actions(), features=shape.features)


def values(policy, shape):
    """Of a second decision, so that the history counts too."""
    npc, rng = FrozenController(policy), random.Random(0)
    for second in False, True:
        state, legal = shape.turn(1, rng, second)
        npc.tick(state, legal=legal, force=shape.action("left"))
    return [npc.decision().values[shape.action(move)] for move in MOVES]


def test_it_learns_live_from_late_rewards_and_ships_in_a_slim_file(trained, shape):
    shipped = brain.from_bytes(trained.to_bytes(slim=True))
    assert values(shipped, shape) == values(trained, shape)
    assert play(FrozenController(shipped), shape, 20, seed=1) >= 0.9


def test_low_skill_errs_among_the_choices_that_there_are(trained, shape):
    for policy in trained, brain.from_bytes(trained.to_bytes(slim=True)):
        assert 0.2 < play(FrozenController(policy, skill=0, seed=0), shape, 40) < 0.7
        assert play(FrozenController(policy, skill=0.7, seed=0), shape, 20) > 0.4


@pytest.mark.parametrize("tell", ["force", "suggest"])
def test_a_blank_npc_does_as_it_is_told(shape, tell):
    assert play(OnlineController(shape.policy(), epsilon=0), shape, 5, tell=tell) == 1


def test_it_pretrains_in_a_games_own_loop(shape):
    policy = shape.policy()

    def episode(npc, seed):
        return play(npc, shape, 1, seed, tell="suggest")

    brain.train(brain.OfflineController(policy), episode, steps=80, seed=0, workers=1)
    assert policy.decisions >= 80 and brain.evaluate(policy, episode, episodes=3, workers=1).script is not None


def test_best_values_and_a_decision_agree(trained, shape):
    state, legal = shape.turn(1, random.Random(0))
    npc = FrozenController(trained, ties="first")
    action, decision = npc.tick(state, legal=legal), npc.decision()
    assert action == trained.best(state, legal) and action in decision.legal
    assert trained.values(state, legal).tolist() == pytest.approx(
        list(decision.values.values())[: len(trained.values(state, legal))], abs=1e-5
    )
    assert shape.move(action) in str(decision) and decision.state == trained.describe(state)
    assert trained.values(decision.senses, legal).tolist() == trained.values(state, legal).tolist()
    assert list(brain.inspect(trained).features) == list(shape.features)


def test_a_state_given_as_a_function_is_called_only_to_decide(trained, shape):
    (state, legal), calls, decided = shape.turn(1, random.Random(0)), [], 0
    lazy, eager = FrozenController(trained, seed=0), FrozenController(copy.deepcopy(trained), seed=0)
    for _ in range(30):
        assert lazy.tick(lambda: calls.append(1) or state, dt=0.05, legal=legal) == eager.tick(
            state, dt=0.05, legal=legal
        )
        decided += lazy.decided
    assert len(calls) == decided < 10


def test_a_crowd_plays_as_its_members_would_alone(trained, shape):
    crowd = Crowd(trained, 3, controller=FrozenController, ties="first")
    npcs, rng = [FrozenController(trained, ties="first") for _ in crowd], random.Random(0)
    for step in range(9):
        states, legal = zip(*[shape.turn(rng.randrange(2), rng) for _ in npcs], strict=True)
        active, force = [True, step % 2 == 0, True], [None, None, shape.action("left")]
        crowd.tick(list(states), legal=list(legal) if shape.offer else None, active=active, force=force)
        for at in np.flatnonzero(active):
            npcs[at].tick(states[at], legal=legal[at], force=force[at])
            assert list(crowd[at].decision().values.values()) == pytest.approx(
                list(npcs[at].decision().values.values()), abs=1e-3
            )
        if step == 4:
            crowd.interrupt([0], lambda: [states[0]])  # noqa: B023
            npcs[0].end()


def go_on(crowd, shape, shots, seed):
    rng = random.Random(seed)
    for step in range(12):
        states, legal = zip(*[shape.turn(rng.randrange(2), rng) for _ in crowd], strict=True)
        script = [shape.action("left"), None]
        crowd.tick(list(states), rng.random(), dt=0.15, legal=list(legal) if shape.offer else None, suggest=script)
        shots.append(crowd[0].decision())
        if len(shots) > 3:
            crowd[0].reward(1, to=shots.pop(0))
        if step == 5:
            crowd.end([1], 1)
    return crowd.policy.to_bytes()


@pytest.mark.parametrize("way", ["snapshot", "pickle"])
def test_a_game_saved_in_mid_episode_goes_on_exactly(trained, shape, way):
    crowd, shots = Crowd(trained, 2, careful=True, skill=0.9), []
    go_on(crowd, shape, shots, 0)
    if way == "pickle":
        twin, twin_shots = pickle.loads(pickle.dumps((crowd, shots)))
    else:
        twin = Crowd(brain.from_bytes(trained.to_bytes()), 0, careful=True, skill=0.9)
        twin_shots = twin.restore(crowd.snapshot(*shots))
    assert go_on(twin, shape, twin_shots, 1) == go_on(crowd, shape, shots, 1)


@pytest.mark.parametrize("slim", [False, True])
def test_an_edit_that_only_adds_changes_no_value(trained, shape, slim):
    edit = {"actions": shape.actions(shape.grown)} if shape.offer else {"features": shape.grown}
    with pytest.warns(UserWarning, match="fitted"):
        grown = brain.from_bytes(trained.to_bytes(slim=slim), **edit)
    assert values(grown, shape) == pytest.approx(values(trained, shape), abs=1e-4)
    play(OnlineController(brain.from_bytes(grown.to_bytes())), shape, 2)


def test_a_first_feature_may_be_added_to_a_policy_with_none():
    old, shape = brain.from_bytes(trained_bytes("boards, dqn")), CASES["boards, dqn"]
    new = brain.from_bytes(old.to_bytes(), features={"new": float})
    assert values(new, shape) == pytest.approx(values(old, shape), abs=1e-4)


@pytest.mark.parametrize("imitate", [False, True])
def test_a_log_gives_the_policy_back(shape, imitate, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "_FEWEST_STEPS", 60 if imitate else 150)
    monkeypatch.setattr(lessons, "_STEPS_PER_ROW", 0)
    with brain.Recorder(FrozenController(shape.policy(), skill=0, seed=0), tmp_path / "log") as npc:
        play(npc, shape, 50, tell="force", late=True)
        play(npc, shape, 1 if imitate else 20, late=True)
        state, legal = shape.turn(0, random.Random(0))
        npc.tick(state, legal=legal)
        npc.interrupt(state)
    policy, coverage = brain.learn(tmp_path / "log", like=shape.policy(), imitate=imitate)
    assert play(FrozenController(policy), shape, 20, seed=1) >= 0.9
    assert coverage.skipped == 0 and (coverage.agreement is not None) == imitate


def test_a_log_alone_says_what_policy_it_needs(shape, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "_FEWEST_STEPS", 1)
    with brain.Recorder(FrozenController(shape.policy()), tmp_path / "log") as npc:
        play(npc, shape, 2)
    policy, _ = brain.learn(tmp_path / "log")
    assert (type(policy), policy.history) == (shape.kind, shape.history)
    assert policy.pack_settings() == shape.policy().pack_settings()
