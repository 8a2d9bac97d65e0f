import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import brain

KEPT = Path(__file__).parent / "format-1"


def test_files_of_format_1_keep_opening():
    plain, featured, network = (brain.load(KEPT / f"{name}.brain") for name in ("plain", "features", "dqn"))
    assert plain.values((2**70, "cave", None, b"x", 0.5)).tolist() == [8, 0]
    assert (featured.values((30, True, "bow")).tolist(), featured.visits((30, True, "bow")).tolist()) == (
        [8, 0],
        [200, 0],
    )
    assert network.values((30, True, "bow"))[0] == pytest.approx(8, abs=1)


def test_format_1_keeps_its_exact_values_and_its_memory():
    network, table = brain.load(KEPT / "dqn-full.brain"), brain.load(KEPT / "late.brain")
    for policy in network, brain.from_bytes(network.to_bytes()):
        assert policy.values((10, True, "bow")) == pytest.approx([7.19e-05, -4.010333], abs=1e-5)
        assert policy.values((90, True, "bow")) == pytest.approx([-9.96e-05, 3.999971], abs=1e-5)
        assert len(policy.schooling.memory) > 0
    assert table.values("given").tolist() == [0, -5]
    assert [table.best(state) for state in ("given", "walk", "aim")] == ["a", "b", "b"]


def test_logs_of_format_1_keep_opening():
    (table, rows), (network, _) = brain.learn(KEPT / "table.jsonl"), brain.learn(KEPT / "dqn.jsonl")
    assert (type(table), type(network), rows.skipped) == (brain.QTable, brain.DQN, 0)
    assert float in network.features.values()


@pytest.mark.parametrize("name", ["table", "dqn", "actor_critic"])
def test_files_of_format_2_keep_opening(name):
    """Each was taught that "in" pays 1 and "out" -1, under a script that said "in", and saved with a shot in flight."""
    npc = brain.OnlineController(brain.load(KEPT.with_name("format-2") / f"{name}.brain"))
    [shot] = npc.restore((KEPT.with_name("format-2") / f"{name}.snapshot").read_bytes())
    assert shot.action.move == npc.policy.best([5.0]).move == "in"
    assert npc.decision().values[npc.decision().action] == pytest.approx(1, abs=0.1)
    npc.reward(1, to=shot)
    assert brain.learn(KEPT.with_name("format-2") / "play.jsonl")[0].best([5.0]).move == "in"


@pytest.mark.parametrize("kind", ["table", "dqn"])
def test_saving_from_another_thread_while_the_game_ticks(kind):
    policy = brain.QTable(3, seed=0) if kind == "table" else brain.DQN(3, 1, seed=0, memory=300)
    npc, saves, rng = brain.OnlineController(policy, planning=3 * (kind == "table")), [], random.Random(0)
    saver = threading.Thread(target=lambda: saves.extend(policy.to_bytes() for _ in range(60)))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        saver.start()
        while saver.is_alive():
            npc.tick([rng.randrange(1 + policy.decisions // 20)], rng.random())
    finally:
        sys.setswitchinterval(usual)
    assert len(saves) == 60
    for data in saves:
        resumed = brain.OnlineController(brain.from_bytes(data), planning=3 * (kind == "table"))
        assert {resumed.tick([state], 1) for state in range(20)} <= {0, 1, 2}


def test_two_processes_saving_to_one_path_never_tear_it(tmp_path):
    code = "import brain, sys\nfor _ in range(60): brain.QTable(int(sys.argv[1])).save('p.brain')"
    brain.QTable(1).save(tmp_path / "p.brain")
    savers = [subprocess.Popen([sys.executable, "-c", code, count], cwd=tmp_path) for count in ("2", "4000")]
    while any(saver.poll() is None for saver in savers):
        assert len(brain.load(tmp_path / "p.brain").actions) in (1, 2, 4000)
    assert ([saver.wait() for saver in savers], os.listdir(tmp_path)) == ([0, 0], ["p.brain"])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")
@pytest.mark.parametrize(
    ("obstacle", "error"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))", "File too large"),
        ("os.chmod('.', 0o555); os.getuid() or os.setuid(65534)", "Permission denied"),
    ],
)
def test_no_room_or_no_permission_leaves_the_old_file(tmp_path, obstacle, error):
    (tmp_path / "p.brain").write_bytes(b"old")
    code = f"import brain, os, resource; policy = brain.QTable(99); {obstacle}; policy.save('p.brain')"
    said = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stderr
    assert said.endswith(f"{error}: 'p.brain'\n")
    assert (os.listdir(tmp_path), (tmp_path / "p.brain").read_bytes()) == (["p.brain"], b"old")
