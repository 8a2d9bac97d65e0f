"""What holds for every kind of policy, with every option, for single controllers and for crowds."""

import copy
import pickle
import random
import threading
from dataclasses import dataclass, field

import numpy as np
import pytest

import brain
from brain import DQN, ActorCritic, Crowd, FrozenController, OnlineController, QTable, Range
from brain.loading import KINDS

ROOMS = {"room": ["hall", "yard", "vault", "cellar"]}
HALL, YARD, VAULT, CELLAR = ["hall"], ["yard"], ["vault"], ["cellar"]
CHOICES = ["wait", "go"]
PARTS = {"step": CHOICES, "aim": Range(-1, 1, steps=3)}


@dataclass(frozen=True)
class Setup:
    kind: type
    parts: bool = False
    options: dict = field(default_factory=dict)  # the controller's
    settings: dict = field(default_factory=dict)  # the policy's

    def policy(self, gamma=0.5, seed=0):
        small = {} if self.kind is QTable else {"hidden": (24,), "batch": 32, "train_every": 1}
        return self.kind(PARTS if self.parts else CHOICES, ROOMS, gamma=gamma, seed=seed, **small | self.settings)

    def action(self, step):
        return (step, 0.0) if self.parts else step

    def step(self, action):
        return action[0] if self.parts else action

    def legal(self, *steps):
        return {"step": list(steps)} if self.parts else list(steps)

    def value(self, policy, state, step):
        npc = FrozenController(policy)
        action = npc.tick(state, force=self.action(step))
        return npc.decision().values[action]

    def near(self, value):
        return pytest.approx(value, abs=0.02 if self.kind is QTable else 0.35)


SETUPS = {
    "table": Setup(QTable),
    "table parts": Setup(QTable, parts=True),
    "traces": Setup(QTable, options={"traces": 0.9}),
    "planning": Setup(QTable, options={"planning": 5}),
    "sarsa": Setup(QTable, options={"rule": "sarsa", "traces": 0.5}),
    "expected sarsa": Setup(QTable, options={"rule": "expected_sarsa", "planning": 3}),
    "careful": Setup(QTable, options={"careful": True}),
    "dqn": Setup(DQN),
    "dqn parts": Setup(DQN, parts=True, options={"careful": True}),
    "sac": Setup(ActorCritic, parts=True),
    "td3": Setup(ActorCritic, parts=True, settings={"algorithm": "td3"}),
    "ddpg": Setup(ActorCritic, parts=True, settings={"algorithm": "ddpg"}),
}


class Member:
    """The middle one of a crowd of three, behind a controller's calls.

    Its neighbours are given other states, rewards and orders, in the cellar, so that any mix-up shows in its values.
    """

    def __init__(self, policy, **options):
        self.crowd = Crowd(policy, 3, **options)
        self.idle = ("go", 0.0) if policy.core.actions.named else "go"
        self.alone = [False, True, False]

    def tick(self, state, reward=0.0, force=None, suggest=None, **options):
        orders = {"force": [force, force, force], "suggest": [None, suggest, None]}
        if self.crowd.policy.decisions < 40 and "legal" not in options:  # after that they rest, which saves time
            orders["force"][0] = force or self.idle
        else:
            orders["active"] = self.alone
        chosen = self.crowd.tick([CELLAR, state, CELLAR], [-1, reward, 0], **orders, **options).tolist()[1]
        return chosen if isinstance(chosen, tuple) else self.crowd.policy.actions[chosen]

    def end(self, reward=0.0):
        self.crowd.end([0, 1, 2], [0, reward, 0])

    def interrupt(self, state, reward=0.0, legal=None):
        self.crowd.interrupt([1], [state], reward, legal=legal)

    def reward(self, amount, to=None):
        self.crowd[1].reward(amount, to=to)

    def decision(self):
        return self.crowd[1].decision()


@pytest.fixture(params=SETUPS)
def setup(request):
    return SETUPS[request.param]


@pytest.fixture(params=["controller", "crowd"])
def make(request, setup):
    kind = OnlineController if request.param == "controller" else Member
    return lambda policy, **options: kind(policy, **setup.options | options)


def whole(npc):
    return getattr(npc, "crowd", npc)


def wander(npc, setup, rng, frames, owed=None, look=False):
    """Frames with a bit of everything in them. `owed` holds the decisions that await a reward."""
    owed, actions = [] if owed is None else owed, []
    for _ in range(frames):
        state, options = rng.choice([HALL, YARD, VAULT]), {"dt": rng.choice([0.05, 0.11, 0.2])}
        if rng.random() < 0.1:
            options["legal"] = setup.legal("go")
        elif rng.random() < 0.1:
            options["force"] = setup.action("wait")
        if state is VAULT:
            options["suggest"] = setup.action("go")
        actions.append(npc.tick(state, rng.random(), **options))
        if look:
            str(npc.decision())
            whole(npc).policy.values(state), whole(npc).policy.best(state)
        if rng.random() < 0.2:
            owed.append(npc.decision())
        if len(owed) > 3:
            npc.reward(1, to=owed.pop(0))
        if rng.random() < 0.03:
            npc.end(-1) if rng.random() < 0.5 else npc.interrupt(YARD)
    return actions


def test_every_kind_is_covered():
    assert {setup.kind.__name__ for setup in SETUPS.values()} == set(KINDS.values())


def test_values_add_up_rewards_and_the_legal_future(setup, make):
    policy = setup.policy()
    npc = make(policy)
    for _ in range(250):
        for step, reward in ("wait", 2), ("go", 6):  # the 6 is a decoy, where it is not legal
            npc.tick(VAULT, force=setup.action(step))
            npc.end(reward)
        npc.tick(HALL, force=setup.action("go"))
        npc.interrupt(
            VAULT,
            1,
            legal=setup.legal("wait") | {"aim": [0]} if setup.kind is QTable and setup.parts else setup.legal("wait"),
        )
    assert setup.value(policy, VAULT, "go") == setup.near(6)
    assert setup.value(policy, HALL, "go") == setup.near(1 + 0.5 * 2)


@pytest.mark.parametrize("burst", [1, 40])
def test_late_rewards_teach_what_they_would_have_on_time(setup, make, burst):
    policy, owed = setup.policy(), []
    npc = make(policy, epsilon=0)
    for _ in range(400):
        npc.tick(HALL, force=setup.action("go"))
        npc.tick(YARD, force=setup.action("go"))
        owed.append(npc.decision())
        npc.end()
        if len(owed) == burst:
            for decision in owed:
                npc.reward(4, to=decision)
            owed.clear()
    assert setup.value(policy, YARD, "go") == setup.near(4)
    assert setup.value(policy, HALL, "go") == setup.near(2)


def test_an_untried_action_is_not_best(setup, make):
    policy = setup.policy()
    npc = make(policy)
    for _ in range(200):
        npc.tick(HALL, -0.1, force=setup.action("go"))
    for played in policy, brain.from_bytes(policy.to_bytes(slim=True)):
        frozen = FrozenController(played, seed=0)
        assert {setup.step(frozen.tick(HALL)) for _ in range(20)} == {setup.step(played.best(HALL))} == {"go"}
        assert setup.step(played.best(HALL, setup.legal("wait"))) == "wait"


def test_an_added_action_is_not_best(setup):
    policy = setup.policy()
    npc = OnlineController(policy, **setup.options)
    for _ in range(300):
        npc.tick(HALL, -1)
    more = [*CHOICES, "jump"]
    with pytest.warns(UserWarning, match="jump"):
        fitted = brain.from_bytes(policy.to_bytes(), actions=PARTS | {"step": more} if setup.parts else more)
    assert setup.step(fitted.best(HALL)) == setup.step(policy.best(HALL))


def test_legal_binds_choosing_exploring_mistakes_and_suggestions(setup, make):
    npc = make(setup.policy(), epsilon=0.5, skill=0.5)
    for frame in range(150):
        suggestion = {"suggest": setup.action("go")} if frame % 2 else {}
        assert setup.step(npc.tick(HALL, -1, legal=setup.legal("wait"), **suggestion)) == "wait"


def test_looking_changes_nothing(setup, make):
    policies = setup.policy(), setup.policy()
    runs = [wander(make(policy), setup, random.Random(0), 300, look=policy is policies[0]) for policy in policies]
    assert runs[0] == runs[1] and policies[0].to_bytes() == policies[1].to_bytes()


def test_a_frozen_npc_changes_nothing(setup, make):
    policy = setup.policy()
    wander(make(policy), setup, random.Random(0), 200)
    before = policy.to_bytes()
    wander(FrozenController(policy, skill=0.7), setup, random.Random(1), 100)
    wander(Member(policy, controller=FrozenController), setup, random.Random(1), 100)
    assert policy.to_bytes() == before


def test_a_pause_teaches_nothing(setup, make):
    policy = setup.policy()
    npc = make(policy)
    wander(npc, setup, random.Random(0), 200)
    npc.tick(HALL, dt=0.2, decide=True)
    before = policy.values(HALL)
    for _ in range(100):
        npc.tick(HALL, dt=0, decide=True)
    assert (policy.values(HALL) == before).all()


def test_milliseconds_are_refused_and_one_long_frame_is_not(setup, make):
    npc = make(setup.policy())
    for dt in [0.016, 16, 0.016] * 5:
        npc.tick(HALL, dt=dt)
    with pytest.raises(ValueError, match="milliseconds"):
        for _ in range(10):
            npc.tick(HALL, dt=16)


def test_setting_the_policy_switches(setup, make):
    old, new = setup.policy(), setup.policy()
    npc = make(old)
    wander(npc, setup, random.Random(0), 50)
    before = old.to_bytes()
    whole(npc).policy = new
    wander(npc, setup, random.Random(0), 50)
    assert whole(npc).policy is new and new.decisions > 10 and old.to_bytes() == before


def test_each_setting_works_or_raises(setup, make):
    npc = whole(make(setup.policy()))
    npc.alpha, npc.epsilon, npc.skill, npc.careful = npc.alpha, 0.5, 0.5, True
    assert (npc.epsilon, npc.skill, npc.careful) == (0.5, 0.5, True)
    for name in "interval", "gamma", "planning", "traces", "rule", "epslion":
        with pytest.raises(AttributeError):
            setattr(npc, name, 1)
    for owner, name in (npc.policy, "epsilon"), (npc.policy, "interval"), (FrozenController(npc.policy), "epsilon"):
        with pytest.raises(AttributeError):
            setattr(owner, name, 0.5)


@pytest.mark.parametrize("way", ["snapshot", "pickle", "deepcopy"])
def test_a_game_saved_on_any_frame_goes_on_exactly(setup, make, way):
    npc, owed = make(setup.policy()), []
    wander(npc, setup, random.Random(0), 257, owed)
    if way == "snapshot":
        twin = make(brain.from_bytes(whole(npc).policy.to_bytes()))
        twin_owed = whole(twin).restore(whole(npc).snapshot(*owed))
    else:
        inner, twin_owed = (
            copy.deepcopy((whole(npc), owed)) if way == "deepcopy" else pickle.loads(pickle.dumps((whole(npc), owed)))
        )
        twin = inner
        if isinstance(npc, Member):
            twin = copy.copy(npc)
            twin.crowd = inner
    assert len(owed) == 3
    assert wander(twin, setup, random.Random(1), 100, twin_owed) == wander(npc, setup, random.Random(1), 100, owed)
    assert whole(twin).policy.to_bytes() == whole(npc).policy.to_bytes()


def test_between_episodes_the_policy_is_enough_to_go_on_exactly(setup, make):
    npc = make(setup.policy())
    wander(npc, setup, random.Random(0), 257)
    npc.end()
    twin = make(brain.from_bytes(whole(npc).policy.to_bytes()))
    assert wander(twin, setup, random.Random(1), 100) == wander(npc, setup, random.Random(1), 100)
    assert whole(twin).policy.to_bytes() == whole(npc).policy.to_bytes()


def test_a_damaged_or_foreign_snapshot_is_refused(setup, make):
    npc = make(setup.policy())
    wander(npc, setup, random.Random(0), 30)
    good = whole(npc).snapshot()
    foreign = whole(type(npc)(QTable(["left", "right"], ROOMS))).snapshot()
    for bad in good[:-1], good[:40] + b"?" + good[41:], foreign, whole(npc).policy.to_bytes():
        with pytest.raises(brain.PolicyFileError):
            whole(npc).restore(bad)
    assert whole(npc).snapshot() == good


@pytest.mark.parametrize(
    "call",
    [
        {"state": ["attic"]},
        {"reward": float("nan")},
        {"dt": -1},
        {"force": "fly"},
        {"suggest": "fly"},
        {"legal": ["fly"]},
    ],
    ids=lambda call: next(iter(call)),
)
def test_a_wrong_call_changes_nothing(setup, make, call):
    npc = make(setup.policy())
    wander(npc, setup, random.Random(0), 20)
    before = whole(npc).snapshot(), whole(npc).policy.to_bytes()
    with pytest.raises((TypeError, ValueError)):
        npc.tick(**{"state": HALL, "reward": 1} | call)
    assert (whole(npc).snapshot(), whole(npc).policy.to_bytes()) == before


def test_it_follows_a_script_and_leaves_it_where_it_is_wrong(setup, make):
    policy, rng, taken = setup.policy(gamma=0), random.Random(0), []
    npc = make(policy)
    for _ in range(2400):
        state = rng.choice([HALL, YARD])
        step = setup.step(npc.tick(state, suggest=setup.action("wait")))
        npc.reward((step == ("go" if state is YARD else "wait")) + rng.gauss(0, 0.3))
        taken.append(step)
    assert taken[:50].count("wait") >= 40
    assert [setup.step(policy.best(state)) for state in (HALL, YARD)] == ["wait", "go"]
    frozen = FrozenController(policy)
    assert setup.step(frozen.tick(YARD, suggest=setup.action("wait"))) == "go"


def test_a_player_is_imitated_without_rewards(setup, make):
    policy, moves = setup.policy(), {"hall": "go", "yard": "wait", "vault": "go"}
    npc = make(policy)
    for room, step in [*moves.items()] * 80:
        npc.tick([room], force=setup.action(step), suggest=setup.action(step))
    slim = brain.from_bytes(policy.to_bytes(slim=True))
    assert {room: setup.step(slim.best([room])) for room in moves} == moves
    npc.tick(HALL, suggest=setup.action("go"))
    assert npc.decision().why in ("suggested", "explored")


def test_a_learner_of_low_skill_errs_and_still_learns_best_play(setup, make):
    policy, steps = setup.policy(gamma=0), []
    npc = make(policy, skill=0.05)
    for _ in range(500):
        steps.append(setup.step(npc.tick(HALL)))
        npc.reward(steps[-1] == "go")
    assert steps[250:].count("wait") > 60 and setup.step(policy.best(HALL)) == "go"


def test_a_log_gives_the_policy_back(setup, tmp_path):
    policy, rng = setup.policy(gamma=0), random.Random(0)
    with brain.Recorder(OnlineController(policy, epsilon=0.7, **setup.options), tmp_path / "log.jsonl") as npc:
        for _ in range(500):
            state = rng.choice([HALL, YARD])
            npc.reward((setup.step(npc.tick(state)) == "go") == (state is YARD))
    learned, _ = brain.learn(tmp_path / "log.jsonl", like=policy)
    assert type(learned) is type(policy)
    assert [setup.step(learned.best(state)) for state in (HALL, YARD)] == ["wait", "go"]


def test_a_second_thread_gets_an_error_and_changes_nothing(setup, make):
    policy, errors = setup.policy(), []
    npc, other = make(policy), make(policy)

    def intrude():
        try:
            other.tick(YARD)
        except RuntimeError as error:
            errors.append(error)

    def senses():  # called in the middle of a tick
        thread = threading.Thread(target=intrude)
        thread.start()
        thread.join()
        return HALL

    npc.tick(senses)
    assert "thread" in str(*errors) and other.decision() is None
    wander(other, setup, random.Random(0), 20)
    assert np.isfinite(brain.from_bytes(policy.to_bytes()).values(HALL)).all()
