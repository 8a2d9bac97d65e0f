import json
import signal
import subprocess
import sys
import time

import pytest

import brain

COMMAND = [sys.executable, "-P", "-m", "brain"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: subprocess.run([*COMMAND, *line.split()], capture_output=True, text=True)


def test_from_training_to_a_spreadsheet_and_back(run, tmp_path):
    (tmp_path / "my_game.py").write_text("import gymnasium\ndef make(): return gymnasium.make('CliffWalking-v1')")
    assert "recent return" in run("train my_game:make -o p.brain --steps 2000 --planning 10 --seed 0").stderr
    assert (
        json.loads(run("train CliffWalking-v1 -o p.brain --steps 500 --resume --planning 10 --json").stdout)["steps"]
        == 500
    )
    score = json.loads(run("evaluate p.brain CliffWalking-v1 --episodes 2 --json").stdout)
    assert score["random"]["mean"] < score["mean"] == -13
    assert json.loads(run("inspect p.brain --json").stdout)["decisions"] == 2500
    assert "Most visited" in run("inspect p.brain").stdout
    run("plot p.brain -o p.svg")
    assert "Learning curve" in (tmp_path / "p.svg").read_text()
    run("export p.brain -o p.csv")
    assert "4 actions" in run("import p.csv -o q.brain").stdout
    assert (brain.load("q.brain").arrays()[0] == brain.load("p.brain").arrays()[0]).all()


def test_tune_saves_the_best(run):
    ranking = json.loads(
        run(
            "tune CliffWalking-v1 --planning 0,20 --steps 900 --seeds 2 --episodes 1 --workers 1 -o p.brain --json"
        ).stdout
    )
    assert (ranking[0]["settings"], ranking[0]["mean"], brain.load("p.brain").decisions) == ({"planning": 20}, -13, 900)


def test_the_simulators_step_is_saved_as_the_interval(run):
    run("train Taxi-v4 -o p.brain --steps 10 --interval 0.05")
    assert brain.load("p.brain").interval == 0.05
    run("train Taxi-v4 -o p.brain --steps 10 --interval 0.1 --resume")
    assert (brain.load("p.brain").interval, brain.load("p.brain").decisions) == (0.1, 20)
    run("tune CartPole-v1 --dqn --epsilon 0.1 --steps 9 --seeds 1 --episodes 1 --workers 1 --interval 0.02 -o p.brain")
    assert brain.load("p.brain").interval == 0.02


def test_an_id_that_a_module_registers(run, tmp_path):
    (tmp_path / "my_game.py").write_text(
        "import gymnasium\ngymnasium.register('Lake-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')"
    )
    assert run("train my_game:Lake-v0 -o p.brain --steps 10").returncode == 0
    assert run("evaluate p.brain my_game:Lake --episodes 1").returncode == 0


def test_network(run):
    run("train CartPole-v1 --dqn --steps 300 -o p.brain")
    assert run("inspect p.brain").stdout.startswith("DQN")
    assert "only a table" in run("export p.brain -o p.csv").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_checkpoints_and_signals(run, tmp_path, name):
    line = "train Taxi-v4 -o p.brain --seconds 60 --checkpoint 0.3"
    with subprocess.Popen(
        [*COMMAND, *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    ) as training:
        while not (tmp_path / "p.brain").exists() and training.poll() is None:
            time.sleep(0.02)
        checkpoint = brain.load("p.brain").decisions
        time.sleep(0.05)
        training.send_signal(getattr(signal, name))
        said = training.communicate()[1]
    assert training.returncode == 128 + getattr(signal, name) and brain.load("p.brain").decisions > checkpoint
    assert name != "SIGINT" or f"has {brain.load('p.brain').decisions:,} decisions" in said


def test_a_trained_policy_is_replaced_only_on_request(run):
    run("train Taxi-v4 -o p.brain --steps 300")
    assert "--overwrite" in run("train Taxi-v4 -o p.brain --steps 10").stderr and brain.load("p.brain").decisions == 300
    run("train Taxi-v4 -o p.brain --steps 10 --overwrite")
    assert brain.load("p.brain").decisions == 10


def test_continuous_actions_get_an_actor_critic(run):
    run("train Pendulum-v1 -o p.brain --steps 200")
    assert run("inspect p.brain").stdout.startswith("ActorCritic")
    assert json.loads(run("evaluate p.brain Pendulum-v1 --episodes 1 --skill 0.5 --json").stdout)["mean"] < 0
    assert "td3" in run("tune Pendulum-v1 --algorithm sac,td3 --steps 100 --seeds 1 --episodes 1 --workers 1").stdout


def test_a_name_outside_the_consoles_encoding(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "log.csv").write_text("state,action\nhall,run\n")
    assert (
        run("learn log.csv --imitate -o 守卫.brain").returncode == 0 and brain.load("守卫.brain").best("hall") == "run"
    )


def test_an_encoding_is_an_option_and_the_report_says_what_was_left_out(run, tmp_path):
    (tmp_path / "table.csv").write_text("state,go,remark\nvěž,2,fine\n", "cp1250")
    (tmp_path / "log.csv").write_text("věž,go\n", "cp1250")
    assert "'remark'" in run("import table.csv -o p.brain --encoding cp1250").stdout
    run("learn log.csv -o q.brain --encoding cp1250 --header 0 --state 0 --action 1 --imitate")
    assert brain.load("p.brain").states() == brain.load("q.brain").states() == ["věž"]


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the shell expands them")
def test_wildcards(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text("s,a,r,done\n1,1,1,1\n")
    assert "from 2 rows" in run("learn *.csv -o p.brain").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train Taxy-v4 -o p.brain", "Did you mean"),
        ("train Unregistered-v0 -o p.brain", "module:Unregistered-v0"),
        ("train nothing:make -o p.brain", "No module named"),
        ("train Taxi-v4 -o missing/p.brain", "cannot write"),
        ("learn log.csv -o p.brain", "line 2, column 'r': 'x'"),
        ("learn log.csv -o ./log.csv", "also an input"),
        ("train Taxi-v4", "Missing option"),
        ("inspect log.csv", "not a brain policy"),
        ("import missing.csv -o p.brain", "No such file"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, tmp_path, line, message):
    (tmp_path / "log.csv").write_text("s,a,r,sp\n1,1,x,1\n")
    result = run(line)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


def test_missing_extra_is_named():
    code = "import sys; sys.modules['typer'] = None; from brain.cli import main; main()"
    assert '"npc-brain[train]"' in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
