import copy
import enum
import os
import pickle
import random
import signal
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brain
from brain import Bins, OfflineController, PolicyFileError, QTable
from brain.files import envelope

Move = enum.Enum("Move", "LEFT RIGHT")
SINGLE = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()


def play(policy, seed, episodes=40, **options):
    rng, npc = random.Random(seed), OfflineController(policy, epsilon=brain.Decay(1, 0.1, 500), **options)
    for _ in range(episodes):
        for _ in range(10):
            npc.tick(rng.choice([0, 0, 0, rng.randrange(60)]), rng.random())
        npc.end(1)
    return policy


@given(st.lists(st.recursive(SINGLE | st.just(-(2**200)), lambda part: st.tuples(part, part), max_leaves=5)))
def test_any_plain_state_survives(states):
    policy = QTable(2)
    for number, state in enumerate(states):
        policy.assign(state, [number, 0.1])
    loaded = brain.from_bytes(policy.to_bytes())
    assert repr(loaded.states()) == repr(policy.states())
    assert all((loaded.values(state) == policy.values(state)).all() for state in states)


@pytest.mark.parametrize("options", [{}, {"rule": "sarsa", "traces": 0.9}, {"planning": 3}])
def test_resuming_is_exact(tmp_path, options):
    policy = play(QTable(2, seed=1), 0, 200, **options)
    policy.save(tmp_path / "run.brain")
    resumed = brain.load(tmp_path / "run.brain")
    assert play(resumed, 1, **options).to_bytes() == play(policy, 1, **options).to_bytes()


def test_enums_are_names_in_files_and_members_in_copies():
    policy = QTable(Move, {"last": Move})
    policy.assign([Move.LEFT], [0, 1])
    assert brain.from_bytes(policy.to_bytes()).best([Move.LEFT]) == "RIGHT"
    assert brain.from_bytes(policy.to_bytes(), actions=Move).best([Move.LEFT]) is Move.RIGHT
    assert copy.copy(policy).best([Move.LEFT]) is Move.RIGHT


def test_policies_cross_processes():
    policy = play(QTable(2, seed=0), 0, planning=2)
    assert pickle.loads(pickle.dumps(policy)).to_bytes() == policy.to_bytes()


def test_every_truncation_and_flipped_byte_is_refused():
    data = play(QTable(2), 0, 1).to_bytes()
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]:
            with pytest.raises(PolicyFileError):
                brain.from_bytes(damaged)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (pickle.dumps({}), "not a brain"), (envelope.HEADER.pack(envelope.MAGIC, 4, 0, 0), "newer")],
)
def test_error_names_path_and_cause(tmp_path, data, cause):
    (tmp_path / "mod.brain").write_bytes(data)
    with pytest.raises(PolicyFileError, match=rf"mod\.brain.*{cause}"):
        brain.load(tmp_path / "mod.brain")


@given(st.data())
def test_a_well_sealed_lie_is_refused_or_harmless(data):
    record = envelope.unseal(play(QTable(2, seed=0), 0, 2, planning=2).to_bytes())
    part = data.draw(st.sampled_from([record, record["model"], record["random"]]))
    name = data.draw(st.sampled_from(sorted(part)))
    part[name] = b"\xff" * len(part[name]) if isinstance(part[name], bytes) else data.draw(SINGLE)
    try:
        policy = brain.from_bytes(envelope.seal(record))
    except PolicyFileError:
        return
    assert abs(play(policy, 0, 2, planning=2).arrays()[0]).max() < 1e250


def test_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.brain"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*a\.brain"):
        QTable(2).save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_kill_in_mid_save_leaves_the_old_file(tmp_path):
    QTable(["old"]).save(tmp_path / "a.brain")
    code = "import brain, os; os.fsync = lambda _: os.kill(os.getpid(), 9); brain.QTable(2).save('a.brain')"
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGKILL
    assert brain.load(tmp_path / "a.brain").actions == ("old",)


def test_load_fits_actions_and_features_by_name():
    old = QTable(["run", "hide", "sing"], {"health": Bins(0, 100, 2), "armed": bool, "mood": ["sad", "glad"]})
    for armed, reward, times in (True, 8, 3), (False, 4, 1):
        for _ in range(times):
            old.update((70, armed, "glad"), "run", reward, alpha=1)
    today = {"mood": ["glad", "mad"], "night": bool, "health": Bins(0, 100, 4)}
    with pytest.warns(UserWarning, match="added action 'fly'.*removed action 'sing'.*'night'.*'armed'") as caught:
        new = brain.from_bytes(old.to_bytes(), actions=["hide", "fly", "run"], features=today)
    assert len(caught) == 1
    assert set(new.states()) == {("glad", night, health) for night in (False, True) for health in (62.5, 87.5)}
    assert new.values(("glad", True, 99)).tolist() == [0, 0, (3 * 8 + 4) / 4]


def test_import_needs_only_numpy_and_msgpack():
    code = "import sys, brain; print(*{'arcade', 'gymnasium', 'rich', 'sandbox_game'} & set(sys.modules), end='.')"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"."


def test_enums_fit_the_plain_values_that_they_equal():
    policy, action = QTable(["attack", "flee"]), enum.StrEnum("Action", "ATTACK FLEE")
    policy.assign("s", [1, 2])
    assert brain.from_bytes(policy.to_bytes(), actions=action).best("s") is action.FLEE
    assert brain.from_bytes(QTable(Move).to_bytes()).best("s", legal=[Move.RIGHT]) == "RIGHT"


def test_a_network_remembers_when_its_game_changed():
    policy = brain.DQN(2, 1, hidden=(2,))
    npc, memory = brain.OnlineController(policy), policy.schooling.memory
    for _ in range(9):
        npc.tick([0], 1)
    memory.changed_at, memory.doubted_at, memory.disappointment = 3, 5, 1.5
    loaded = brain.from_bytes(policy.to_bytes()).schooling.memory
    assert (loaded.changed_at, loaded.doubted_at, loaded.disappointment) == (3, 5, 1.5)
