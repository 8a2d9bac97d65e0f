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
