import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brain
from brain import OfflineController, OnlineController, QTable
from tools.benchmarks import textbook


@pytest.mark.parametrize(("rule", "future"), [("q", 8), ("sarsa", 2), ("expected_sarsa", 0.8 * 8 + 0.2 * 5)])
def test_each_rules_target(rule, future):
    policy = QTable(3, gamma=0.5)
    policy.assign("t", [8, 2, 100])
    npc = OnlineController(policy, alpha=1, epsilon=0.2, rule=rule)
    npc.tick("s", force=0)
    npc.tick("t", 1, legal=[0, 1], force=1)
    assert policy.values("s")[0] == pytest.approx(1 + 0.5 * future)


@pytest.mark.parametrize(("rule", "first"), [("q", 0), ("sarsa", 8 * 0.25**2)])
def test_traces_reach_back_and_q_learning_cuts_them_at_a_worse_move(rule, first):
    policy = QTable(2, gamma=0.5)
    policy.assign("second", [0, 1e-9])
    npc, other = (OnlineController(policy, alpha=1, traces=0.5, rule=rule) for _ in range(2))
    for state in "first", "second", "third":
        npc.tick(state, force=0)
        other.tick("elsewhere", force=0)
    npc.end(8)
    npc.tick("next episode", force=0)
    npc.end(100)
    values = [policy.values(state)[0] for state in ("first", "second", "third", "elsewhere")]
    assert values == pytest.approx([first, 2, 8, 0], abs=1e-6)


def test_planning_counts_outcomes_and_respects_legal_actions_and_time():
    policy = QTable(2, gamma=0.5, seed=0)
    policy.assign("good", [8, 100])
    npc = OnlineController(policy, planning=5)
    for landing in ["good", "bad", "bad", "bad"] * 5:
        npc.tick("s", dt=0, force=0)
        npc.tick("s", dt=0.1)
        npc.interrupt(landing, 1, legal=[0])
    assert policy.values("s")[0] == pytest.approx(1 + 0.5 * 8 / 4)  # the frame that led to the interruption counts too


def test_planning_carries_a_reward_back_at_once():
    policy = QTable(1, gamma=0.5)
    npc = OnlineController(policy, planning=10)
    for state in range(5):
        npc.tick(state)
    npc.end(16)
    assert [policy.values(state)[0] for state in range(5)] == [1, 2, 4, 8, 16]


def test_planning_follows_a_noisy_habit_that_changes():
    rng, npc = random.Random(0), OnlineController(QTable(2, gamma=0, seed=0), planning=5)
    for habit, rounds in (0, 3000), (1, 100):
        for _ in range(rounds):
            npc.reward((npc.tick("s") == habit) == (rng.random() < 0.85))
        assert npc.policy.best("s") == habit


def test_model_memory_is_bounded():
    policy = QTable(1, seed=0)
    npc, sizes = OnlineController(policy, planning=2), []
    for landings in range(600), range(600, 3000):
        for landing in landings:
            npc.tick("s")
            npc.interrupt(landing)
        sizes.append(len(policy.to_bytes()) - len(policy.to_bytes(slim=True)))
    assert sizes[0] == pytest.approx(sizes[1], abs=64)


def test_cliff():
    assert textbook.cliff("q", 4)[100:].mean() == pytest.approx(-50, abs=8)
    assert textbook.cliff("sarsa", 4)[100:].mean() == pytest.approx(-25, abs=8)


@pytest.mark.parametrize(("planning", "earliest", "latest"), [(0, 18, 35), (5, 2, 6), (50, 2, 3)])
def test_dyna_maze(planning, earliest, latest):
    assert earliest <= np.argmax(textbook.dyna_maze(planning, 6) < 25) + 1 <= latest


def test_blocking_maze_finds_the_new_way():
    goals = textbook.blocking_maze(50, 4, steps=5000)
    assert goals[999] > 25
    assert goals[-1] - goals[-1001] > 25  # the new way takes 16 steps, so 55 would be perfect


def test_four_by_three_utilities():
    published = {(1, 3): 0.812, (2, 3): 0.868, (3, 3): 0.918, (1, 2): 0.762, (3, 2): 0.660}
    published |= {(1, 1): 0.705, (2, 1): 0.655, (3, 1): 0.611, (4, 1): 0.388, (4, 3): 1, (4, 2): -1}
    assert textbook.four_by_three() == pytest.approx(published, abs=0.0006)


@settings(max_examples=6)
@given(st.integers(0, 1000), st.sampled_from([{}, {"traces": 0.5}, {"planning": 2}]))
def test_visit_decay_converges_to_the_solution(seed, options):
    rng = random.Random(seed)
    rules = [[[(p, rng.randrange(4), rng.random(), False) for p in (0.7, 0.3)] for _ in range(2)] for _ in range(4)]
    npc = OfflineController(QTable(2, gamma=0.5, seed=seed), epsilon=1, **options)
    for _ in range(6000):
        state, reward = rng.randrange(4), 0
        for _ in range(4):
            _, state, reward, _ = rules[state][npc.tick(state, reward)][rng.random() < 0.3]
        npc.interrupt(state, reward)
    answer = brain.solve(rules, gamma=0.5)
    assert max(abs(npc.policy.values(state) - answer.values(state)).max() for state in range(4)) < 0.1


def test_solve_never_prefers_an_action_that_a_state_lacks():
    policy = brain.solve({"s": {"go": [(1, "t", -1, False)]}, "t": {"die": [(1, None, -8, True)]}}, gamma=0.5)
    assert (policy.values("s")[0], policy.best("s"), policy.best("t")) == (-5, "go", "die")


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([(1, "s", 1, False)], "do not converge"),
        ([(0.5, "s", 1, True)], r"\['s'\]\['a'\].*sum to 0.5"),
        ([(1, "typo", 1, False)], "'typo'"),
        ([(1, "s", np.nan, True)], "NaN"),
    ],
)
def test_solve_refuses(outcomes, message):
    with pytest.raises(ValueError, match=message):
        brain.solve({"s": {"a": outcomes}}, gamma=1)


def test_planning_lets_a_pretrained_value_fade_at_alpha():
    policy = QTable(2)
    policy.assign("s", [10, 5])
    npc = OnlineController(policy, alpha=0.1, planning=10)
    for _ in range(2):
        npc.tick("s", force=0)
        npc.end(-1)
    assert policy.values("s")[0] == pytest.approx(0.81 * 10 - 0.19)


@pytest.mark.parametrize(("epsilon", "tried"), [(1e-9, 3), (0, 1)])
def test_an_exploring_planner_tries_each_legal_action_once(epsilon, tried):
    npc, actions = OnlineController(QTable(4, seed=0), epsilon=epsilon, planning=1), set()
    for _ in range(3):
        actions.add(npc.tick("s", legal=[0, 1, 3]))
        npc.end(1)
    assert len(actions - {2}) == tried
