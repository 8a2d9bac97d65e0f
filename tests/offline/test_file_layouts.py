"""Encodings, headers and odd rows: a file is read rightly, or a message names the cause and the option."""

import csv
import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import brain

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BY_POSITION = {"columns": {"state": [0, 1], "action": 2}, "imitate": True}
COLUMNS = {"obs": [[0, 1], [1, 1], [1, 1]], "actions": [0, 0, 0], "rewards": [1, 4, 8], "dones": [0, 1, 1]}


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "data"

    return write


def learn(path, **options):
    return brain.learn(path, gamma=0.5, **options)[0]


def values(policy):
    return {state: policy.values(state).round(6).tolist() for state in policy.states()}


@pytest.mark.parametrize(("read", "text"), [(learn, "s,a,r,done\n{},go,2,1"), (brain.import_table, "state,go\n{},2")])
@pytest.mark.parametrize(
    ("encoding", "state"),
    [("cp1250", "věž"), ("cp1252", "café"), ("latin-1", "café"), ("shift_jis", "広間"), ("utf-16-le", "hall")],
)
def test_an_encoding_is_never_guessed(file, read, text, encoding, state):
    path = file(text.format(state).encode(encoding))
    with pytest.raises(ValueError, match="--encoding"):
        read(path)
    assert values(read(path, encoding=encoding)) == {state: [2]}


def test_a_byte_order_mark_overrules_the_option(file):
    assert brain.import_table(file("state,go\nvěž,2".encode("utf-16")), encoding="cp1250").states() == ["věž"]


@pytest.mark.parametrize("encoding", ["ansi-ish", "hex"])
def test_an_unknown_encoding(file, encoding):
    with pytest.raises(ValueError, match=encoding):
        learn(file("s,a,r,done\n1,1,1,1"), encoding=encoding)


@pytest.mark.parametrize(
    ("text", "actions", "expected"),
    [
        ("state,go\n# of keys,1\n#2,2", ("go",), {"# of keys": [1], "#2": [2]}),
        ("# of keys,1.5\nhall,2", (0,), {"# of keys": [1.5], "hall": [2]}),
        ("# up down\n  1.5  -2.0\n -3.0   4.5\n", ("up", "down"), {0: [1.5, -2], 1: [-3, 4.5]}),
        ("# up,down\n1.5,2.5\n", ("up", "down"), {0: [1.5, 2.5]}),
        ("NaN,-inf\n0.5,2.5", (0, 1), {0: [0, 0], 1: [0.5, 2.5]}),
        ("a,1,2\nb,3,4", (0, 1), {"a": [1, 2], "b": [3, 4]}),
        ("0,1\n0.5,2.5", (0, 1), {0: [0.5, 2.5]}),
        (",-1,1\n7,0.5,2.5", (-1, 1), {7: [0.5, 2.5]}),
        ("down,up,\n0.5,2.5,7", ("down", "up"), {7: [0.5, 2.5]}),
        (",up\n7.0,0.5", ("up",), {7: [0.5]}),
        ("state,go\n1,2\n\ufeffstate,go\n3,4", ("go",), {1: [2], 3: [4]}),
        ("state,go\n.5,1\n1.5E3,2", ("go",), {0.5: [1], 1500: [2]}),
        ('[{"state": "7", "up": 1, "down": 2}]', ("up", "down"), {"7": [1, 2]}),
    ],
)
def test_tables(file, text, actions, expected):
    policy = brain.import_table(file(text))
    assert (policy.actions, values(policy)) == (actions, expected)


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        ("0,1\n2,3", "header", 0, {0: [0, 1], 1: [2, 3]}),
        ("cell,0,1\nhall,0.5,2.5", "header", 1, {"hall": [0.5, 2.5]}),
        ("Episodes,500\nstate,go\nhall,1", "header", 2, {"hall": [1]}),
        ("moves,moves\nup,down\n0.5,2.5", "header", 2, {0: [0.5, 2.5]}),
        ("room,tool,go\nhall,axe,1.5", "state", ["room", "tool"], {("hall", "axe"): [1.5]}),
        ('{"up":{"hall":1,"yard":2},"down":{"hall":3,"yard":4}}', "outer", "actions", {"hall": [1, 3], "yard": [2, 4]}),
        ('{"up": {"0": 1, "1": 2}, "down": {"0": 3, "1": 4}}', "outer", "actions", {0: [1, 3], 1: [2, 4]}),
    ],
)
def test_an_ambiguous_table_names_its_option(file, text, option, value, expected):
    with pytest.raises(ValueError, match=f"--{option}"):
        brain.import_table(file(text))
    assert values(brain.import_table(file(text), **{option: value})) == expected


@pytest.mark.parametrize(
    ("text", "warning", "expected"),
    [
        ("state,go,remark\nhall,1,\nyard,2,fine", "'remark'", {"hall": [1], "yard": [2]}),
        ("state,go,visits\nhall,1,30", "'visits'", {"hall": [1]}),
        ("state,go\n1,2\nTotal,2", "'Total'", {"1": [2], "Total": [2]}),
        ("My table\n0.5,1.5", "line 1", {0: [0.5, 1.5]}),
    ],
)
def test_what_is_left_out_or_retyped_is_reported(file, text, warning, expected):
    with pytest.warns(UserWarning, match=warning):
        assert values(brain.import_table(file(text))) == expected


def test_a_log_with_no_header(file):
    path = file("0.5,3,a\n0.7,4,s\n")
    with pytest.raises(ValueError, match="positions"):
        learn(path, imitate=True)
    assert [learn(path, **BY_POSITION).best(state) for state in [(0.5, 3), (0.7, 4)]] == ["a", "s"]


def test_a_log_of_words_alone_may_have_a_header(file):
    path = file("hall,axe,run\nyard,bow,hide\n")
    with pytest.raises(ValueError, match="--header"):
        learn(path, **BY_POSITION)
    assert [len(learn(path, header=line, **BY_POSITION)) for line in (0, 1)] == [2, 1]


def test_a_repeated_header_is_no_row(file):
    assert values(learn(file("s,a,r,done\n1,0,1,0\ns,a,r,done\n2,0,4,1\n"))) == {1: [3], 2: [4]}


@pytest.mark.parametrize("before", [0, 50])
@pytest.mark.parametrize("after", ["", "\n2,go,2,1,ok\n", '\n2,go,2,1,"ok\n'])
def test_an_open_quote_is_named(file, before, after):
    with pytest.raises(ValueError, match=f"line {before + 2}: .*quote"):
        learn(file("s,a,r,done,note\n" + "1,go,1,1,ok\n" * before + '1,go,1,1,"nice' + after))


def test_a_long_row_far_down_is_named(file):
    with pytest.raises(ValueError, match="line 102: '7' stands beyond"):
        learn(file("s,a,r,done\n" + "1,go,1,1\n" * 100 + "1,go,1,1,,7\n"))


def test_a_row_that_is_no_decision_is_counted(file):
    rows = [{"s": 1, "a": 0, "r": 1}, {"event": "pause"}, {"s": 2, "a": 0, "r": 4, "done": True, "x": 1, "X": 2}]
    policy, coverage = brain.learn(file("\n".join(map(json.dumps, rows))), gamma=0.5)
    assert (values(policy), coverage.rows, coverage.skipped) == ({1: [3], 2: [4]}, 3, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"s": 1, "a": null, "r": 1}\n{"s": 2, "a": 0, "r": 1, "done": true}', "row 1, column 'a': '' is empty"),
        ('// day one\n{"s": 2, "a": 0, "r": 1, "done": true}', "Malformed JSON"),
    ],
)
def test_bad_json_is_not_skipped(file, text, message):
    with pytest.raises(ValueError, match=message):
        learn(file(text))


@pytest.mark.parametrize("form", ["lists", "pandas", "npz"])
def test_a_log_by_columns(file, form):
    np.savez_compressed(arrays := io.BytesIO(), **COLUMNS, seed=7)
    by_index = {name: dict(enumerate(column)) for name, column in COLUMNS.items()}
    by_index["rewards"] = dict(reversed(by_index["rewards"].items()))
    content = {"lists": json.dumps(COLUMNS | {"game": "x"}), "pandas": json.dumps(by_index), "npz": arrays.getvalue()}
    assert values(learn(file(content[form]))) == {(0, 1): [4], (1, 1): [6]}


def test_columns_of_different_lengths(file):
    with pytest.raises(ValueError, match=r"'obs', 3.*'rewards', 2"):
        learn(file(json.dumps(COLUMNS | {"rewards": [1, 4]})))


@pytest.mark.parametrize(
    ("read", "arrays", "expected"),
    [
        (brain.import_table, {"q": {"hall": {np.int64(0): np.float32(1), 1: 2}}}, {"hall": [1, 2]}),
        (brain.import_table, {"q": np.array([[1, 2]], object)}, {0: [1, 2]}),
        (brain.import_table, {"hall": np.array([1], object), "yard": [2]}, {"hall": [1], "yard": [2]}),
        (learn, COLUMNS | {"infos": [{}, {}, {}]}, {(0, 1): [4], (1, 1): [6]}),
    ],
)
def test_an_npz_of_objects_gets_a_line_that_converts_it(tmp_path, monkeypatch, read, arrays, expected):
    monkeypatch.chdir(tmp_path)
    np.savez("it's.npz", **arrays)
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="runs code") as refusal:
        patch.delattr(pickle, "load")
        read("it's.npz")
    exec(str(refusal.value).partition("convert it: ")[2], {})
    [converted] = tmp_path.glob("*.json")
    policy = read(converted) if read is learn else read(converted, outer="states")
    assert values(policy) == expected


def test_a_missing_reading_does_not_turn_numbers_into_categories(file):
    with pytest.raises(ValueError, match=r"line 3.*'nan'"):
        learn(file("s,a\n0.5,go\nnan,go\n"), imitate=True, dqn=True)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.from_regex(r"[#x][a-c ,;\"é\n]{0,5}z", fullmatch=True), st.integers(-9, 9), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["Day one"], []], [["Rows", 3]]]),
)
def test_one_file_is_a_log_and_a_table_however_it_is_saved(file, rewards, separator, ending, encoding, titles):
    rows = [[state, "go", reward, reward, 1] for state, reward in rewards.items()]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=ending)
    writer.writerows([*titles, ["State", "Action", "Reward", "Q", "Done"], *rows, []])
    path, expected = file(text.getvalue().encode(encoding)), {state: [reward] for state, reward in rewards.items()}
    assert values(learn(path)) == expected
    with pytest.warns(UserWarning, match="'Reward'"):
        assert values(brain.import_table(path)) == expected
