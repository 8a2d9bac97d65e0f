import csv
import enum
import random

import duckdb
import gymnasium
import pytest

import brain
from tools.benchmarks import learning_speed

NAMED = """state,action,reward,next_state,done
hall,open,-1,cellar,false
hall,wait,-2,hall,false
cellar,fight,10,cellar,true
cellar,fight,-2,cellar,true
"""


@pytest.fixture
def learn(tmp_path):
    def run(text, name="log.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return brain.learn(tmp_path / name, gamma=0.5, **options)[0]

    return run


def value(policy, state, action):
    return pytest.approx(policy.values(state)[policy.actions.index(action)])


def test_named(learn):
    policy = learn(NAMED)
    assert [value(policy, *pair) for pair in [("cellar", "fight"), ("hall", "open"), ("hall", "wait")]] == [4, 1, -1.5]
    assert policy.best("cellar") == "fight"


def test_short_headers(learn):
    policy = learn("s,a,r,sp\n1,2,0,2\n2,1,4,2\n1,1,-1,1\n")
    assert (policy.actions, [value(policy, *pair) for pair in [(2, 1), (1, 2), (1, 1)]]) == ((1, 2), [8, 4, 1])


def test_interleaved_npcs(learn):
    rows = [
        ("a", "[0, true]", "run", 0, "false"),
        ("b", "[5, false]", "run", -3, "true"),
        ("a", "[1, true]", "jump", 8, "true"),
    ]
    line = '{{"npc": "{}", "state": {}, "action": "{}", "reward": {}, "done": {}}}\n'
    policy = learn("".join(line.format(*row) for row in rows), "log.jsonl")
    assert [value(policy, *pair) for pair in [((1, True), "jump"), ((0, True), "run"), ((5, False), "run")]] == [
        8,
        4,
        -3,
    ]
    assert policy.best((5, False)) == "run"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + NAMED.replace("\n", "\r\n"),
        NAMED.replace(",", "\t"),
        NAMED.replace("\n", "\r\n", 2),
        NAMED.replace(",", ", "),
        '"Title\nline two",,,,\n' + NAMED,
        "My log;;;;\n;;;;\n" + NAMED.replace(",", ";").replace("\n", "\n;;;;\n").replace("10", "10,0"),
        "Play, day 1\n\n\n" + NAMED.replace("\n", "\n\n"),
        NAMED.replace("next_state", "Next State").replace("true", "TRUE").replace("reward", "REWARD"),
    ],
)
def test_as_spreadsheets_save_it(learn, text):
    policy, clean = learn(text), learn(NAMED)
    assert (policy.states(), policy.actions) == (clean.states(), clean.actions)
    assert (policy.arrays()[0] == clean.arrays()[0]).all()


def test_text_stays_text(learn):
    assert set(learn("s,a,r,sp\nNA,x,1,007\n007,x,1,7\n7,x,1,NA\n").states()) == {"NA", "007", "7"}


def test_unseen_action_never_raises_a_target(learn):
    assert value(learn("s,a,r,sp,done\nx,go,0,y,0\ny,die,-8,,1\n"), "x", "go") == -4


def test_truncated_keeps_its_future(learn):
    policy = learn("s,a,r,sp,done,terminated,truncated\nx,go,0,y,1,0,1\ny,go,8,y,1,1,0\n")
    assert value(policy, "x", "go") == 4


def test_named_columns_and_episodes(learn):
    columns = {"state": ["x", "Y"], "action": "move", "reward": "score", "episode": "run"}
    policy = learn("run,x,y,move,score\n1,0,0,up,0\n1,0,1,up,8\n2,5,5,up,-2\n", columns=columns)
    assert [value(policy, state, "up") for state in [(0, 0), (0, 1), (5, 5)]] == [4, 8, -2]


def test_parquet_and_several_logs(tmp_path):
    (tmp_path / "[a].csv").write_text(NAMED)
    (tmp_path / "b.csv").write_text(NAMED.replace("10", "2"))
    duckdb.sql(f"copy (from '{tmp_path}/b.csv') to '{tmp_path}/b.parquet'")
    policy, coverage = brain.learn([tmp_path / "[a].csv", tmp_path / "b.parquet"], gamma=0.5)
    assert (value(policy, "cellar", "fight"), coverage) == (2, brain.Coverage(8, 0, 2, 3, 3, 0, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + NAMED.replace("10", "ten"), "line 6, column 'reward': 'ten' is not a finite number"),
        (NAMED.replace("10", "nan"), "line 4.*'nan'"),
        (NAMED.replace("10", ""), "line 4, column 'reward'"),
        (NAMED.replace("10", '"1,000"'), "line 4.*decimal comma"),
        (NAMED.replace("10", "1,5"), "line 4.*beyond the header"),
        (NAMED.replace("hall,false", "hall,maybe"), "line 3, column 'done': 'maybe'"),
        (NAMED.replace("wait", ""), "line 3, column 'action'.*empty"),
        (NAMED.replace("reward", "points"), "no reward column.*--reward"),
        ('{"s": 1, "a": 1, "r": 1, "done": true}\n{"s": 1, "a": 1, "r": "x", "done": true}', "row 2, column 'r': 'x'"),
        (NAMED.replace("-2,hall", "-2,"), "line 3: it has no next state"),
        ("s,a,r\n", "no complete transitions"),
        ("", "empty"),
    ],
)
def test_bad_log_says_where(learn, text, message):
    with pytest.raises(ValueError, match=message):
        learn(text)


def test_random_taxi_play_gives_the_best_policy(tmp_path):
    judge, rng = learning_speed.Judge("Taxi-v4"), random.Random(0)
    env = gymnasium.make("Taxi-v4")
    state, _ = env.reset(seed=0)
    with open(tmp_path / "taxi.csv", "w", newline="") as file:
        log = csv.writer(file)
        log.writerow(["state", "action", "reward", "next_state", "terminated", "truncated"])
        for _ in range(250_000):
            after, reward, terminated, truncated, _ = env.step(action := rng.randrange(6))
            log.writerow([state, action, reward, after, terminated, truncated])
            state = env.reset()[0] if terminated or truncated else after
    assert judge(brain.learn(tmp_path / "taxi.csv", gamma=0.99)[0]) == pytest.approx(7.93)


def test_recorder_keeps_features_time_forced_moves_and_late_rewards(tmp_path):
    policy = brain.QTable(["wait", "shoot"], {"range": brain.Bins(0, 100, 2)}, gamma=0.25)
    with brain.Recorder(brain.FrozenController(policy), tmp_path / "play.jsonl") as player:
        player.tick([80], 99, dt=0.1, force="wait")
        player.tick([70], 1, dt=0.05, force="wait")
        player.tick([10], dt=0.05, force="shoot")
        shot = player.decision()
        player.end(2)
        player.reward(6, to=shot)
    learned = brain.learn(tmp_path / "play.jsonl")[0]
    assert (value(learned, [30], "shoot"), value(learned, [60], "wait")) == (8, 1 + 0.25**0.5 * 8)


def test_a_key_that_first_comes_late_counts(learn):
    text = '{"s": 0, "a": 0, "r": 0, "sp": 0}\n' * 2000 + '{"s": 0, "a": 1, "r": 4, "sp": 0, "done": true}'
    assert value(learn(text, "log.jsonl"), 0, 1) == 4


def test_none_for_no_next_state_leaves_numbers_as_numbers(learn):
    assert value(learn("s,a,r,sp\n0,x,0,1\n1,x,8,None\n"), 0, "x") == 4


def test_recorder_appends_only_under_the_same_settings(tmp_path):
    weapon = enum.Enum("Weapon", "SWORD BOW")
    policy = brain.QTable(2, {"weapon": weapon})
    for reward in 1, 3:
        with brain.Recorder(brain.FrozenController(policy), tmp_path / "log") as player:
            player.tick([weapon.BOW], force=0)
            player.end(reward)
            player.tick([weapon.BOW], force=0)
            player.reward(100, to=player.decision())  # still open at the close, so left out with its decision
    assert value(brain.learn(tmp_path / "log", like=policy)[0], [weapon.BOW], 0) == 2
    with pytest.raises(ValueError, match="start a new log"):
        brain.Recorder(brain.FrozenController(brain.DQN(2, {"x": float})), tmp_path / "log")
