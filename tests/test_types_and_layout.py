import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
GAME = """
import enum, brain
class Move(enum.Enum):
    RUN = 1
move: Move = brain.OnlineController(brain.QTable(Move)).tick(0)
move = brain.FrozenController(brain.load("x", actions=Move)).tick(0)
policy: brain.Policy = brain.DQN({"aim": brain.Range(0, 1), "fire": bool}, 3)
count: int = brain.OnlineController(brain.DQN(Move, 3)).tick(0)  # wrong
brain.load("x").nonsense(3)  # wrong
brain.QTable(3.5)  # wrong
brain.NoSuchName()  # wrong
"""


def test_an_editor_catches_a_games_mistakes():
    said = subprocess.run(
        [sys.executable, "-m", "mypy", "-c", GAME, "--config-file=", "--strict", "--follow-imports=silent"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    ).stdout
    wrong = {number for number, line in enumerate(GAME.splitlines(), 1) if "wrong" in line}
    assert {int(number) for number in re.findall(r":(\d+): error", said)} == wrong


def test_no_modules_import_one_another_in_a_circle():
    graph = {}
    for path in (ROOT / "brain").rglob("*.py"):
        graph[path] = set()
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.level:
                base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                graph[path] |= {base.with_suffix(".py"), *(base / f"{name.name}.py" for name in node.names)}
    assert ROOT / "brain/table/q_learning.py" in graphlib.TopologicalSorter(graph).static_order()
