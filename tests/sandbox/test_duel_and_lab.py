import random
from itertools import islice

import pytest

from sandbox_game.duel import opponent, players, training
from sandbox_game.duel.rules import Fight
from sandbox_game.lab.experiment import Experiment, Settings, blank
from sandbox_game.lab.rules import CLIFF, World


def test_opponent_learns_habits_within_a_minute():
    scores = training.score(0, 40)
    assert scores["learning"].mean > max(0.72, scores["frozen"].mean + 0.2)


def test_opponent_wins_half_against_a_random_player():
    minutes = training.first_minutes(0, 50, learning=True, noise=1)
    assert training.share_won([result for minute in minutes for result in minute]) == pytest.approx(0.5, abs=0.03)


def test_a_change_of_habit_wins_until_it_is_found_out():
    robot, fight, rng = opponent.Opponent(opponent.blank(0)), Fight(), random.Random(0)
    list(islice(training.sparring(robot, fight, players.HABITS["cycler"], rng, 0), 120))
    assert "After your block you usually strike" in [finding.words for finding in opponent.findings(robot.policy)]
    results = list(islice(training.sparring(robot, fight, lambda mine, _: players.BEATEN_BY[mine], rng, 0), 120))
    assert training.share_won(results[:6]) < 0.5 < 0.8 < training.share_won(results[60:])


def test_ice_slips_and_pits_send_back():
    rules = World(("S.#", ".~G", ".P.")).transitions()
    assert sorted(rules[1, 1]["right"]) == [
        (0.1, (0, 0), -20, False),
        (0.1, (0, 1), -1, False),
        (0.8, (1, 2), 10, True),
    ]


@pytest.mark.parametrize("text", [b"", b"[]", b'{"rows": [".."]}', b'{"rows": ["S.", "."]}', b'{"rows": [1]}', b"\xff"])
def test_bad_world_is_refused(text):
    with pytest.raises(ValueError):
        World.from_json(text)


def test_lab_shows_the_true_update_and_nears_the_answer():
    experiment = Experiment(CLIFF, {"q": blank(), "sarsa": blank()}, Settings(alpha=0.5, gamma=0.9, epsilon=1))
    for agent in experiment.agents * 1100:  # `future` is read from the table before the step
        agent.watched_step()
        last = agent.last
        assert last.td_error == pytest.approx(last.reward + 0.9 * last.future - last.before)
        assert last.after == pytest.approx(last.before + 0.5 * last.td_error)
    experiment = Experiment(CLIFF, {"q": blank()}, Settings(gamma=0.9, epsilon=0.3, planning=20))
    [agent] = experiment.agents
    for _ in range(5000):
        agent.step()
    assert experiment.answer()[CLIFF.start] == pytest.approx(-(1 - 0.9**13) / 0.1)
    assert experiment.distance(agent) < 0.01
