import copy
import enum
import math
from collections import Counter, namedtuple

import numpy as np
import pytest

from brain import DQN, Decay, FrozenController, OfflineController, OnlineController, QTable, VisitDecay, from_bytes


def table(gamma=0.5, **rows):
    policy = QTable(["a", "b", "c"], gamma=gamma, seed=0)
    for state, values in rows.items():
        policy.assign(state, values)
    return policy


def shares(npc, state, **options):
    counts = Counter(npc.tick(state, **options) for _ in range(6000))
    return [counts[action] / 6000 for action in "abc"]


def test_defaults():
    online, offline = OnlineController(table()), OfflineController(table())
    assert (online.epsilon, online.alpha, offline.epsilon, offline.alpha) == (0.1, 0.3, 0.2, VisitDecay(0.3))


def test_update_is_the_q_learning_formula():
    policy = table(s=[2, 50, 50], t=[-1, 8, 3])
    npc = OnlineController(policy)
    npc.tick("s", force="a")
    npc.tick("t", 1.0, force="a")
    assert policy.values("s").tolist() == [2 + 0.3 * (1 + 0.5 * 8 - 2), 50, 50]
    assert policy.visits("s").tolist() == [1, 0, 0]


def test_update_comes_before_the_next_choice():
    npc = OnlineController(table(s=[1, 0.9, 0]), epsilon=0, alpha=1)
    assert [npc.tick("s"), npc.tick("s", -5)] == ["a", "b"]


@pytest.mark.parametrize("legal", [["a"], {"a"}, [True, False, False], np.array([1, 0, 0], np.int8), np.arange(3) < 1])
def test_legal_binds_target_choice_and_exploration(legal):
    policy = table(t=[4, 100, 100])
    npc = OnlineController(policy, alpha=1, epsilon=0.5)
    npc.tick("s", force="b")
    assert npc.tick("t", 1, legal=legal) == "a"
    assert policy.values("s")[1] == 1 + 0.5 * 4
    assert shares(npc, "t", legal=legal) == [1, 0, 0]


def test_whole_numbers_are_actions_unless_they_can_only_be_a_mask():
    assert QTable(3).best("s", legal=np.array([2, 1])) == 1
    assert QTable(2).best("s", legal=[1, 0]) == 0
    assert QTable(2).best("s", legal=np.array([0, 1], np.uint8)) == 1
    with pytest.raises(ValueError, match="booleans"):
        QTable(3).best("s", legal=[0, 1, 1])


def test_rewards_add_up_and_those_before_the_first_decision_are_dropped():
    policy = table()
    npc = OnlineController(policy, alpha=1)
    npc.reward(100)
    npc.tick("s", 100, dt=0.05, force="a")
    npc.reward(1)
    npc.tick("ignored", 2, dt=0.05)
    npc.end(4)
    npc.end(100)
    npc.interrupt("ignored", 100)
    assert (policy.values("s")[0], policy.states()) == (7, ["s"])


def test_end_drops_the_future_and_interrupt_keeps_it():
    policy = table(s=[0, 0, 60], t=[4, 100, 0])
    npc = OnlineController(policy, alpha=1)
    npc.tick("s", force="a")
    npc.end(1)
    npc.tick("s", force="b")
    npc.interrupt("t", 1, legal=["a"])
    npc.tick("t")
    assert policy.values("s").tolist() == [1, 3, 60]


@pytest.mark.parametrize("decisions", [1, 2, 5])
@pytest.mark.parametrize("frames", [1, 12])
def test_an_interrupted_episode_discounts_its_last_stretch(decisions, frames):
    npc = OnlineController(QTable(1, gamma=0.5))
    for _ in range(100):
        for _ in range(decisions * frames):
            npc.tick("s", dt=0.2 / frames)
            npc.reward(npc.decided)
        npc.interrupt("s")
    assert npc.policy.values("s") == pytest.approx([1 / (1 - 0.5)], abs=1e-3)


@pytest.mark.parametrize("fps", [7, 30, 60, 144, 1000])
def test_decision_rate_does_not_depend_on_frame_rate(fps):
    policy = table()
    npc = OnlineController(policy)
    for _ in range(1 + 60 * fps):
        npc.tick("s", dt=1 / fps)
    assert policy.decisions == 301


def test_long_frame_gives_one_decision_and_discounts_by_its_length():
    policy = table(t=[8, 0, 0])
    npc = OnlineController(policy, alpha=1)
    npc.tick("s", dt=0.01, force="a")
    npc.tick("t", dt=0.6)
    assert npc.decided
    assert policy.values("s")[0] == pytest.approx(8 * 0.5**3)
    npc.tick("t", dt=0.01)
    assert not npc.decided


@pytest.mark.parametrize("early", [{"decide": True}, {"legal": ["b"]}, {"force": "b"}])
def test_deciding_early_restarts_the_interval(early):
    npc = OnlineController(table())
    npc.tick("s", dt=0, force="a")
    decided = []
    for dt, options in (0.05, {"force": "a"}), (0.05, early), (0.15, {}), (0.05, {}):
        npc.tick("s", dt=dt, **options)
        decided.append(npc.decided)
    assert decided == [False, True, False, True]


def test_exploration_is_uniform_and_ties_are_random():
    npc = OnlineController(table(s=[1, 1, 0]), alpha=0, epsilon=0.3)
    assert shares(npc, "s") == pytest.approx([0.45, 0.45, 0.1], abs=0.025)


def test_decay_counts_the_decisions_of_every_controller():
    policy = table()
    for _ in range(5):
        OnlineController(policy).tick("other")
    npc = OnlineController(policy, alpha=Decay(1.0, 0.0, steps=10))
    npc.tick("s", force="a")
    npc.end(1)
    assert policy.values("s")[0] == pytest.approx(0.4)


def test_visit_decay():
    policy = table()
    npc = OfflineController(policy)
    for reward in [0] * 100 + [1]:
        npc.tick("s", force="a")
        npc.end(reward)
    assert policy.values("s")[0] == pytest.approx(0.3 * 0.5**0.9)


def test_frozen_controller_changes_nothing():
    policy = table(s=[1, 1, 0])
    before = policy.to_bytes()
    npc = FrozenController(policy, seed=0)
    assert shares(npc, "s", reward=1) == pytest.approx([0.5, 0.5, 0], abs=0.025)
    npc.tick("new")
    npc.reward(5, to=npc.decision())
    npc.interrupt("newer")
    assert shares(FrozenController(policy, ties="first"), "s") == [1, 0, 0]
    assert policy.to_bytes() == before


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_skill_makes_small_mistakes_before_blunders(scale):
    policy = table(s=np.array([10, 9, -10]) * scale)
    uniform, half, high, full = (shares(FrozenController(policy, skill=k, seed=0), "s") for k in (0, 0.5, 0.9, 1))
    assert uniform == pytest.approx([1 / 3] * 3, abs=0.025)
    assert half[1] > 0.1 and half[2] == 0
    assert uniform[0] < half[0] <= high[0] <= full[0] == 1


def test_decision_says_why():
    policy = table(s=[1, 2, 0])
    npc = OnlineController(policy, epsilon=0)
    assert npc.decision() is None
    npc.tick("new")
    assert (npc.decision().why, npc.decision().td_error) == ("state never seen", None)
    npc.tick("s", 1, legal=["a", "b"])
    assert str(npc.decision()).splitlines() == [
        "'s' -> b (best)",
        "  a          1  0 visits",
        "> b          2  0 visits",
        "  c          0  0 visits  (not legal)",
        "last TD error +2",
    ]
    npc.tick("s", force="c")
    assert npc.decision().why == "forced"
    npc.epsilon = 1
    npc.tick("s")
    assert npc.decision().why == "explored"


@pytest.mark.parametrize("planning", [0, 5])
@pytest.mark.parametrize("when", [0, 1, 2])
def test_late_reward_lands_on_its_decision(when, planning):
    policy = table()
    npc = OnlineController(policy, planning=planning)
    npc.tick("aim", force="b")
    shot = npc.decision()
    for step in [lambda: npc.tick("wait", force="a"), npc.end][:when]:
        step()
    npc.reward(10, to=shot)
    npc.end()
    assert policy.values("aim")[1] == (10 if planning else 3)  # a backup takes the whole mean
    assert not policy.values("wait").any()


def test_decision_of_another_policy_is_refused():
    other = OnlineController(table())
    other.tick("s")
    with pytest.raises(ValueError, match="another policy"):
        OnlineController(table()).reward(1, to=other.decision())


def test_named_tuples_come_back_named():
    step = namedtuple("Step", "dx dy")
    steps = [step(0, 1), step(1, 0)]
    policy = QTable({"step": steps}, {"last": steps})
    npc = OnlineController(policy)
    assert npc.tick([(0, 1)], legal={"step": [(1, 0)]}).step.dx == 1
    assert npc.decision().senses["last"].dy == 1
    assert from_bytes(policy.to_bytes(), actions={"step": steps}).best([(0, 1)]).step.dy == 1


def test_enum_actions_are_returned():
    move = enum.Enum("Move", "LEFT RIGHT")
    assert OnlineController(QTable(move)).tick(None, legal=[move.RIGHT]) is move.RIGHT


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda npc: npc.tick("t", math.nan), "NaN"),
        (lambda npc: npc.tick("t", math.inf), "finite"),
        (lambda npc: npc.tick("t", "1"), "must be a number"),
        (lambda npc: npc.tick(("t", math.nan), 1), "NaN"),
        (lambda npc: npc.tick({"t": 1}, 1), "saved"),
        (lambda npc: npc.tick("t", 1, dt=-1), "dt"),
        (lambda npc: npc.tick("t", 1, dt=math.nan), "dt"),
        (lambda npc: npc.tick("t", 1, legal=[]), "empty"),
        (lambda npc: npc.tick("t", 1, legal=[False] * 3), "empty"),
        (lambda npc: npc.tick("t", 1, legal=[True]), "3 entries"),
        (lambda npc: npc.tick("t", 1, legal=[1, 0, 1]), "booleans"),
        (lambda npc: npc.tick("t", 1, legal={"a": False}), "collection"),
        (lambda npc: npc.tick("t", 1, legal="a"), "collection"),
        (lambda npc: npc.tick("t", 1, force="A"), "Did you mean 'a'"),
        (lambda npc: npc.tick("t", 1, force="a", legal=["b"]), "not among the legal"),
        (lambda npc: npc.end(math.nan), "NaN"),
        (lambda npc: npc.interrupt(object(), 1), "saved"),
        (lambda npc: npc.reward(-math.inf), "finite"),
        (lambda npc: setattr(npc, "epsilon", 1.5), r"\[0, 1\]"),
        (lambda npc: setattr(npc, "alpha", math.nan), "NaN"),
        (lambda npc: OnlineController(npc.policy, rule="sarsaa", planning=1), "Did you mean 'sarsa'"),
        (lambda npc: OnlineController(npc.policy, traces=2, planning=1), "traces"),
        (lambda npc: OnlineController(npc.policy, planning=-1), "planning"),
        (lambda npc: npc.policy.assign("t", [1, 2, math.nan]), "values.*NaN"),
        (lambda npc: npc.policy.update("t", "a", 1, math.nan), "NaN"),
    ],
)
def test_wrong_call_changes_nothing(call, message):
    policy = table()
    twins = [OnlineController(policy), OnlineController(copy.deepcopy(policy))]
    for npc in twins:
        npc.tick("s")
    with pytest.raises((ValueError, TypeError), match=message):
        call(twins[0])
    for npc in twins:
        npc.tick("s", 1)
    assert twins[0].policy.to_bytes() == twins[1].policy.to_bytes()


@pytest.mark.parametrize("kind", [QTable, DQN])
def test_a_printed_decision_keeps_the_legal_actions_and_the_scripts_and_marks_the_untried(kind):
    policy = kind(20, {"room": [0]}, seed=0)
    npc = OnlineController(policy)
    for action in [*range(10), 17]:
        npc.tick([0], force=action)
        npc.end(1)
    npc.tick([0], legal=[17, 18, 19], force=17, suggest=19)
    lines = {line[2:].split()[0]: line for line in str(npc.decision()).splitlines()[1:]}
    assert lines["17"].startswith(">") and "untried" not in lines["17"]
    assert lines["18"].endswith("(untried)") and lines["19"].endswith("(the script's, untried)")
    assert lines["0"].endswith("(not legal)")


@pytest.mark.parametrize("kind", [QTable, DQN])
@pytest.mark.parametrize("parts", [False, True])
def test_a_snapshot_and_a_copy_give_enum_members_back(kind, parts):
    move = enum.Enum("Move", "WAIT GO")
    npc = OnlineController(kind({"move": move} if parts else move, {"room": [0]}))
    action = npc.tick([0], suggest=(move.GO,) if parts else move.GO, force=(move.WAIT,) if parts else move.WAIT)
    twin = OnlineController(npc.policy)
    [shot] = twin.restore(npc.snapshot(npc.decision()))
    assert shot == npc.decision()
    assert twin.decision().action == copy.copy(npc).decision().action == action
