import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import brain

ROOT = Path(__file__).parents[1]


def example(name, *arguments, **options):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name, *arguments], text=True, **options)


def test_turret_learns_to_hit():
    _, before, after = map(int, re.findall(r"\d+", example("turret.py", "--headless").splitlines()[-1]))
    assert after > max(60, before + 15)


def test_gunner_beats_its_script():
    _, before, after = map(int, re.findall(r"\d+", example("gunner.py", "--headless").splitlines()[-1]))
    assert after > max(45, 2 * before)


def test_runner_learns_to_finish_levels():
    runner = runpy.run_path(str(ROOT / "examples/runner.py"))
    policy, play = brain.DQN(runner["ACTIONS"], runner["FEATURES"], interval=0.1, seed=0), runner["play"]
    assert brain.evaluate(policy, play, episodes=10, seed=0).mean == 0
    brain.train(brain.OfflineController(policy), play, steps=50_000, seed=0, workers=1)
    assert brain.evaluate(policy, play, episodes=30, seed=0).mean > 0.6


def test_swarm_gathers():
    before, after = map(int, re.findall(r"\d+", example("swarm.py", "--headless")))
    assert after < before / 3


def test_nim_rival_learns_the_winning_rule_across_two_sittings(tmp_path):
    for _ in range(2):
        said = example("nim.py", tmp_path / "save.json", input="x\n" + "1\n2\n3\n" * 10)
    assert {int(stones) % 4 for stones in re.findall(r"\((\d+)\)", said)} == {0}
    assert json.loads((tmp_path / "save.json").read_text())["games"] > 10


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_code_runs(page, tmp_path):
    code = "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    assert subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", code], cwd=tmp_path).returncode == 0
