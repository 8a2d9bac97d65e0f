import json
import os
import subprocess
import sys

import pytest

import brain
from sandbox_game import saves
from sandbox_game.arena import enemy
from sandbox_game.hunt import pack
from sandbox_game.skirmish import commander


def sandbox(*arguments, start=("-m", "sandbox_game")):
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return subprocess.run([sys.executable, *start, *map(str, arguments)], capture_output=True, text=True, env=blind)


def test_score_prints_json():
    hunt, duel = (json.loads(sandbox("score", mode, "--games", 8, "--json").stdout) for mode in ("hunt", "duel"))
    assert list(hunt)[:5] == ["shipped", "untrained", "chase", "best_fixed", "flanking"]
    assert list(json.loads(sandbox("score", "skirmish", "--games", 8, "--json").stdout))[:2] == ["shipped", "untrained"]
    assert list(duel) == ["learning", "frozen"]


@pytest.mark.parametrize("mode, kind", [("hunt", pack.KIND), ("arena", enemy.KIND), ("skirmish", commander.KIND)])
def test_train_writes_a_policy_and_never_over_another(tmp_path, mode, kind):
    assert sandbox("train", mode, "-o", tmp_path / "p.brain", "--games", 5).returncode == 0
    assert "--overwrite" in sandbox("train", mode, "-o", tmp_path / "p.brain", "--games", 1).stderr
    assert kind.load(tmp_path / "p.brain").decisions > 150


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_with_no_display_it_learns_in_the_terminal():
    result = sandbox()
    before, after = (int(word) for word in result.stdout.splitlines()[-1].split() if word.isdigit())
    assert result.returncode == 0 and "no display" in result.stdout and before > 1.8 * after


def test_missing_extra_is_named():
    result = sandbox(
        start=["-c", "import sys; sys.modules['arcade'] = None; import sandbox_game.__main__ as m; m.main()"]
    )
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "[sandbox]" in result.stderr


def test_policy_that_does_not_fit_gets_one_line(tmp_path):
    brain.QTable(2).save(tmp_path / "p.brain")
    result = sandbox("score", "hunt", "--policy", tmp_path / "p.brain")
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "does not fit hunt" in result.stderr


def test_damaged_save_is_reported_and_set_aside(data):
    data.mkdir()
    (data / "hunt-blank.brain").write_bytes(b"damaged")
    notices = []
    assert len(saves.Slot(pack.KIND, "blank", pack.blank, notices.append).policy) == 0
    assert "damaged" in notices[0] and (data / "set-aside/hunt-blank-1.brain").read_bytes() == b"damaged"


def test_a_reward_that_comes_after_the_last_decision_is_saved():
    slot, state = saves.Slot(pack.KIND, "blank", pack.blank, print), ("nearest", False, False, 0, False)
    npc = brain.OnlineController(slot.policy)
    npc.tick(state, force="chase")
    slot.save()
    npc.end(1)
    slot.save()
    assert saves.Slot(pack.KIND, "blank", pack.blank, print).policy.values(state)[0] == 0.3
