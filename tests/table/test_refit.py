"""What a table keeps, beside its values, when states or actions fall together."""

import pytest

import brain
from brain import OnlineController, QTable

pytestmark = pytest.mark.filterwarnings("ignore:.*fitted to today's game")
FEATURES = {"near": bool, "wet": bool}


def teach(policy, state, script, action, reward, times, late=False):
    npc = OnlineController(policy)
    for _ in range(times):
        npc.tick(state, suggest=script, force=action)
        shot = npc.decision()
        npc.end(0 if late else reward)
        if late:
            npc.reward(reward, to=shot)


def dry(policy):
    return brain.from_bytes(policy.to_bytes(), features={"near": bool})


def test_tries_too_few_in_each_state_are_enough_together():
    policy = QTable(["stay", "dodge"], FEATURES)
    for wet in False, True:
        teach(policy, (True, wet), "stay", "stay", 0, 2)
        teach(policy, (True, wet), "stay", "dodge", 1, 2)
    assert (policy.best((True, False)), policy.best((True, True)), dry(policy).best([True])) == (
        "stay",
        "stay",
        "dodge",
    )


def test_a_state_that_pays_more_for_everything_favours_no_action():
    policy = QTable(["stay", "dodge"], FEATURES)
    for wet, bonus, stays, dodges in (False, 0, 5, 50), (True, 10, 50, 5):
        teach(policy, (True, wet), "stay", "stay", bonus, stays, late=True)
        teach(policy, (True, wet), "stay", "dodge", bonus + 1, dodges, late=True)
    assert policy.best((True, False)) == policy.best((True, True)) == dry(policy).best([True]) == "dodge"


def test_the_cost_of_a_removed_part_is_not_laid_on_the_others():
    policy = QTable({"move": ["stay", "dodge"], "shout": bool})
    for action, reward in (("stay", False), 0), (("dodge", False), 1), (("dodge", True), -9):
        teach(policy, "s", ("stay", False), action, reward, 20)
    assert brain.from_bytes(policy.to_bytes(), actions={"move": ["stay", "dodge"]}).best("s").move == "dodge"


def test_late_rewards_are_still_expected():
    policy = QTable(["fire"], FEATURES)
    for wet in False, True:
        teach(policy, (True, wet), None, "fire", 4, 60, late=True)
    fitted = dry(policy)
    teach(fitted, [True], None, "fire", 0, 1)  # a shot is in flight
    assert fitted.values([True])[0] == pytest.approx(4)


def test_evidence_too_large_to_copy_is_named(monkeypatch):
    monkeypatch.setattr("brain.table.pooling._MOST_SUMS", 4)
    policy = QTable({"move": ["stay", "dodge"]})
    for move in "stay", "dodge":
        teach(policy, "s", ["stay"], [move], move == "dodge", 20)
    with pytest.warns(UserWarning, match="no room for evidence"):
        assert brain.from_bytes(policy.to_bytes(), actions=policy.actions | {"shout": bool}).best("s").move == "dodge"
