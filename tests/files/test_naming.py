"""Fitting a file from a simulator to the game: its interval, and names for its numbers."""

import enum

import pytest

import brain
from brain import DQN, ActorCritic, Bins, OfflineController, QTable, Range

pytestmark = pytest.mark.filterwarnings("error")
MOVES = ["left", "stay", "right"]


def played(policy, state):
    npc = OfflineController(policy, planning=2 * isinstance(policy, QTable), epsilon=1)
    for step in range(80):
        npc.tick(state, step % 3)
    return policy


def table():
    policy = QTable(3)
    policy.assign("s", [1, 2, 5])
    return policy.to_bytes()


def test_the_interval_sets_the_pace_and_the_discount(tmp_path):
    QTable(1, gamma=0.5).save(tmp_path / "p.brain")
    policy = brain.load(tmp_path / "p.brain", interval=0.125)
    policy.assign("next", [8])
    npc = brain.OnlineController(policy, alpha=1)
    npc.tick("first", dt=0.125)
    npc.tick("next", dt=0.125)
    assert (policy.values("first")[0], brain.from_bytes(policy.to_bytes()).interval) == (0.5 * 8, 0.125)


def test_the_interval_is_all_that_changes():
    data = played(DQN(2, 1, seed=0), [1]).to_bytes()
    quick = brain.from_bytes(data, actions=2, interval=0.05)
    assert quick.interval == 0.05 and brain.from_bytes(quick.to_bytes(), interval=0.2).to_bytes() == data


def test_a_bad_interval_is_not_blamed_on_the_file():
    with pytest.raises(ValueError, match=r"^interval must be above 0"):
        brain.from_bytes(table(), interval=0)


@pytest.mark.parametrize(
    "names", [MOVES, enum.Enum("Move", MOVES), enum.IntEnum("Move", MOVES), [(-1, 0), (0, 0), (1, 0)]], ids=str
)
def test_numbered_actions_take_names_in_order(names):
    policy = brain.from_bytes(table(), actions=names)
    assert (policy.values("s").tolist(), policy.best("s")) == ([1, 2, 5], list(names)[2])


@pytest.mark.parametrize("numbers", [[2, 1, 0], enum.IntEnum("Move", {"RIGHT": 2, "STAY": 1, "LEFT": 0})], ids=str)
def test_numbers_are_still_matched_by_number(numbers):
    with pytest.warns(UserWarning, match="order"):
        assert brain.from_bytes(table(), actions=numbers).values("s").tolist() == [5, 2, 1]


def test_too_few_or_many_names_are_refused():
    with pytest.raises(ValueError, match=r"3 numbered actions.*4 names"):
        brain.from_bytes(table(), actions=[*MOVES, "jump"])
    with pytest.raises(ValueError, match=r"2 numbered features.*1 name"):
        brain.from_bytes(DQN(2, 2).to_bytes(), features={"x": float})


@pytest.mark.parametrize("kind", [QTable, DQN, ActorCritic])
def test_parts_choices_features_and_categories_take_names_and_nothing_is_lost(kind):
    numbered = {"action[0]": 3, "action[1]": Range(-1, 1)}, {"state[0]": Bins(0, 9, 3), "state[1]": range(2)}
    old = played(kind(*numbered, seed=0), (4, 1))
    new = brain.from_bytes(
        old.to_bytes(),
        actions={"move": MOVES, "aim": Range(-1, 1)},
        features={"range": Bins(0, 9, 3), "weapon": ["sword", "bow"]},
    )
    best = new.best({"weapon": "bow", "range": 4})
    assert (MOVES.index(best.move), best.aim) == old.best((4, 1))
    assert played(new, (4, "bow")).values((4, "bow")).tolist() == played(old, (4, 1)).values((4, 1)).tolist()


def test_a_box_of_one_number_becomes_a_lone_range():
    old = ActorCritic({"action[0]": Range(-2, 2)}, 1, seed=0)
    assert brain.from_bytes(old.to_bytes(), actions=Range(-2, 2)).best([1]) == old.best([1])[0]


def test_naming_goes_with_other_changes():
    old = QTable({"move": 3})
    old.assign("s", [1, 2, 5])
    with pytest.warns(UserWarning, match="game: added part 'fire'$"):
        assert brain.from_bytes(old.to_bytes(), actions={"fire": bool, "move": MOVES}).best("s").move == "right"


@pytest.mark.parametrize("numbers, kind", [([1], brain.Vector(3)), ([2, 3], bool)])
def test_numbered_categories_are_named_only_by_other_categories(numbers, kind):
    with pytest.warns(UserWarning, match="changed 'it'"):
        brain.from_bytes(brain.DQN(2, {"it": numbers}).to_bytes(), features={"it": kind})
