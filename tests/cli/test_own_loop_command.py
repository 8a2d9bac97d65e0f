import json
import subprocess
import sys

import pytest

import brain

GAME = """
import enum, brain
Move = enum.Enum("Move", "RUN HIDE")
policy = brain.QTable(Move, {"near": bool}, interval=0.05)

def network():
    return brain.DQN(Move, {"near": bool}, hidden=(4,))

def play(npc, seed):
    npc.end(npc.tick([True], suggest=Move.RUN) is Move.HIDE)

def falls_over(npc, seed):
    play(npc, seed)
    int("x")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.py").write_text(GAME)
    command = [sys.executable, "-P", "-m", "brain"]
    return lambda line: subprocess.run([*command, *line.split()], capture_output=True, text=True)


def test_the_modules_policy_is_trained_resumed_and_scored_beside_its_script(run):
    assert run("train game:play -o p.brain --steps 500 --seed 0").returncode == 0
    run("train game:play -o p.brain --steps 100 --resume")
    assert (brain.load("p.brain").decisions, brain.load("p.brain").interval) == (600, 0.05)
    score = json.loads(run("evaluate p.brain game:play --episodes 5 --json").stdout)
    assert (score["mean"], score["script"]["mean"]) == (1, 0)


def test_an_error_in_a_worker_shows_the_games_line_and_seed(run):
    said = run("train game:falls_over --policy game:network -o p.brain --steps 100 --workers 2").stderr
    assert 'int("x")' in said and "seed=" in said
    assert isinstance(brain.load("p.brain"), brain.DQN)


def test_an_error_on_importing_the_game_shows_its_line(run, tmp_path):
    (tmp_path / "broken.py").write_text('int("x")')
    assert 'int("x")' in run("train broken:play -o p.brain").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train game:play --dqn -o p.brain", "the policy says what it is"),
        ("train game.py:play -o p.brain", "game:play"),
        ("tune game:play --policy game:network --hidden big", "64x64"),
    ],
)
def test_a_mistake_gets_one_line(run, line, message):
    said = run(line).stderr
    assert said.count("\n") == 1 and message in said
