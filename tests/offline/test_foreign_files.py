"""Logs and tables in the forms that other programs write."""

import gzip
import json

import numpy as np
import pytest

import brain
from tools.tasks import shooter

LOG = "state,action,reward,next_state,done\ncafé,go,1,pit,0\npit,go,4,pit,1\n"
ROWS = [
    {"state": "café", "action": "go", "reward": 1, "next_state": "pit"},
    {"state": "pit", "action": "go", "reward": 4, "done": True},
]


@pytest.fixture
def file(tmp_path):
    def write(content, name="data"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def values(policy):
    return {state: policy.values(state).round(6).tolist() for state in policy.states()}


@pytest.mark.parametrize(
    "content",
    [
        LOG.encode("utf-16"),
        LOG.replace(",", "\t").encode("utf-16"),
        gzip.compress(LOG.encode()),
        json.dumps(ROWS, indent=2),
        "\ufeff" + "\n".join(map(json.dumps, ROWS)),
        "States,Actions,Rewards,Next states,Dones" + LOG[LOG.index("\n") :],
    ],
    ids=["utf-16", "excel's unicode text", "gzip", "json array", "bom", "plural"],
)
def test_one_log_in_many_forms(file, content):
    assert values(brain.learn(file(content), gamma=0.5)[0]) == {"café": [3], "pit": [4]}


@pytest.mark.parametrize(
    "text, expected",
    [
        ("s,a,r,s2,done\n1,go,1,2,0\n2,go,4,NA,1", {1: [3], 2: [4]}),
        ("s,a,r,s2,done\n[0 1],go,1,[0 2],0\n[0 2],go,4,[0 2],1", {(0, 1): [3], (0, 2): [4]}),
        ("s,a,r,done,timeout\nA,go,1,0,0\nB,go,2,0,1\nC,go,50,1,0\nB,go,2,1,0", {"A": [2], "B": [2], "C": [50]}),
    ],
    ids=["NA", "printed arrays", "timeout"],
)
def test_logs_that_could_be_misread(file, text, expected):
    assert values(brain.learn(file(text), gamma=0.5)[0]) == expected


def test_an_unknown_future_does_not_look_free(file):
    text = "s,a,r,s2,done,truncated\n" + "start,on,-1,near,0,0\nnear,on,-1,,1,0\n" * 500 + "start,off,-1,lost,0,1\n"
    assert brain.learn(file(text))[0].best("start") == "on"


def test_states_that_look_alike_are_named(file):
    text = "s,a,r,done\nHall,go,1,1\nhall,go,1,1\ncaf\u00e9,go,1,1\ncafe\u0301,go,1,1\nyard,go,1,1"
    assert sorted(map(sorted, brain.learn(file(text))[1].lookalikes)) == [["Hall", "hall"], ["cafe\u0301", "caf\u00e9"]]


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("1.0e+00 2.5e+00\n3.0e+00 5.0e-01\n", {}, {0: [1, 2.5], 1: [3, 0.5]}),
        ("```\n,a,b\n0,1.5,2\n```\n", {}, {0: [1.5, 2]}),
        ("{'hall': [1.5, 2], 'yard': [3, -4]}", {}, {"hall": [1.5, 2], "yard": [3, -4]}),
        ("""{"(3, 4, 'hide')": 1.5, "(3, 4, 'run')": 2}""", {}, {(3, 4): [1.5, 2]}),
        ("x,y,up,down\n3,1,0.5,2.5\n3,2,1.5,0.5", {"state": ["x", "y"]}, {(3, 1): [0.5, 2.5], (3, 2): [1.5, 0.5]}),
        ('{"hide":{"0":1.5,"1":2.0},"run":{"0":3.5,"1":4.0}}', {"outer": "actions"}, {0: [1.5, 3.5], 1: [2, 4]}),
    ],
    ids=["savetxt", "fenced", "printed dict", "flat keys", "state columns", "pandas"],
)
def test_tables(file, text, options, expected):
    assert values(brain.import_table(file(text), **options)) == expected
    try:  # without the option, the same or a question
        assert values(brain.import_table(file(text))) == expected
    except ValueError as error:
        assert f"--{next(iter(options))}" in str(error)


def test_a_table_with_no_values_is_refused(file):
    with pytest.raises(ValueError, match="cannot import"):
        brain.import_table(file('{"hall": {}}'))


def test_an_npz_and_what_inspect_says_of_it(tmp_path):
    np.savez(tmp_path / "q.npz", q=[[1, 2], [4, 3]])
    policy = brain.import_table(tmp_path / "q.npz")
    report = brain.inspect(policy)
    assert (policy.best(0), policy.best(1), report.tried, report.most_visited) == (1, 0, 1, ())


def test_a_networks_log_trains_a_network_that_imitates_it(tmp_path):
    player = brain.FrozenController(brain.DQN(shooter.ACTIONS, shooter.FEATURES))
    with brain.Recorder(player, tmp_path / "play.jsonl") as npc:
        for seed in range(5):
            shooter.play(npc, seed, shooter.script)
    policy, coverage = brain.learn(tmp_path / "play.jsonl", imitate=True)
    assert isinstance(policy, brain.DQN) and policy.features == shooter.FEATURES and coverage.agreement > 0.85


def test_imitation_needs_no_rewards_and_takes_the_usual_action(file):
    policy, _ = brain.learn(file("state,action\n" + "hall,run\n" * 3 + "hall,hide\nyard,hide\n"), imitate=True)
    assert (policy.best("hall"), policy.best("yard")) == ("run", "hide")


def test_a_log_carries_what_was_legal(tmp_path):
    with brain.Recorder(brain.OnlineController(brain.QTable(2, gamma=0.5)), tmp_path / "log.jsonl") as npc:
        for action, reward in (0, 2), (1, 100):
            npc.tick("vault", force=action)
            npc.end(reward)
        npc.tick("hall", force=0)
        npc.interrupt("vault", legal=[0])
    assert brain.learn(tmp_path / "log.jsonl")[0].values("hall")[0] == pytest.approx(1)


def test_a_plot_shows_the_best_action(tmp_path):
    policy = brain.QTable(["blunder", "winner"])
    policy.assign(0, [-1, 1])
    brain.plot(policy, tmp_path / "p.svg")
    picture = (tmp_path / "p.svg").read_text("utf-8")
    assert "winner" in picture and "blunder" not in picture
