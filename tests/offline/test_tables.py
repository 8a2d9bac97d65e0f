import csv
import pickle

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import brain


@pytest.fixture
def read(tmp_path):
    def run(text, **options):
        (tmp_path / "table").write_bytes(text.encode())
        return brain.import_table(tmp_path / "table", **options)

    return run


def contents(policy):
    return policy.actions, {state: policy.values(state).tolist() for state in policy.states()}


WIDE = ("left", "right"), {0: [0.25, 0.5], 1: [1, -1]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",left,right\n0,0.25,0.5\n1,1.0,-1.0\n", WIDE),
        ("\ufeffMy table;;\r\n;;\r\nState;left;right\r\n0;0,25;0,5\r\n\r\n1;1;-1\r\n", WIDE),
        ("Exported,2027\nleft,,right\n0.25,,0.5\n1,,-1\n", WIDE),
        ("left,state,right\n0.25,0,0.5\n1,1,-1\n", WIDE),
        (",state,action,q\n0,a,l,1\n1,a,r,2\n", (("l", "r"), {"a": [1, 2]})),
        ("x,y,action,q,visits\n0,0,l,1,5\n0,0,r,2,7\n", (("l", "r"), {(0, 0): [1, 2]})),
        ("s,a,q\n3,0,1.5\n3,1,2\n", ((0, 1), {3: [1.5, 2]})),
        ("N,S\n0.1,0.2\n", (("N", "S"), {0: [0.1, 0.2]})),
        ("S,N\n0.1,0.2\n", (("S", "N"), {0: [0.1, 0.2]})),
        ("cell,N,S\nhall,1,2\n", (("N", "S"), {"hall": [1, 2]})),
        ("state,q,a\n7,0.1,0.2\n", (("q", "a"), {7: [0.1, 0.2]})),
        (",2.0\n4.0,5.0\n", ((0, 1), {0: [1, 2], 1: [4, 5]})),
        ("left\tright\n0.25\t0.5\n1\t-1\n", WIDE),
        ('{"0": {"left": 0.25, "right": 0.5}, "1": {"right": -1, "left": 1}}', WIDE),
        ("0.1,0.9,0.0\n0.7,0.2,0.3\n", ((0, 1, 2), {0: [0.1, 0.9, 0], 1: [0.7, 0.2, 0.3]})),
        ("[[1, 2], [3, 4]]", ((0, 1), {0: [1, 2], 1: [3, 4]})),
        ('{"(np.int64(3), 1)": 2, "(3, 0)": 1}', ((0, 1), {3: [1, 2]})),
        (
            """{"(0, '0010', 'NA')": [0.5, -1.0], "(1, '0010', 'left')": [0.0, 0.0]}""",
            ((0, 1), {(0, "0010", "NA"): [0.5, -1], (1, "0010", "left"): [0, 0]}),
        ),
    ],
)
def test_forms(read, text, expected):
    assert contents(read(text)) == expected


def test_missing_cell_is_never_best(read):
    policy = read("State,Action,Q_Value\nhall,open,2.0\nhall,wait,-0.5\ncellar,fight,4.0\npit,wait,-9\n")
    assert (policy.actions, [policy.best(state) for state in policy.states()]) == (
        ("open", "wait", "fight"),
        ["open", "fight", "wait"],
    )


def test_visit_counts_can_be_left_out(read):
    text = '{"40_-10_3": [2.0, 3.5, 17], "50_0_-4": [-1000.0, 0.0, 2]}'
    with pytest.raises(ValueError, match="--columns"):
        read(text)
    policy = read(text, actions=["glide", "flap"], columns=[0, 1])
    assert contents(policy) == (("glide", "flap"), {"40_-10_3": [2, 3.5], "50_0_-4": [-1000, 0]})


def test_npy(tmp_path):
    np.save(tmp_path / "q.npy", np.arange(12).reshape(2, 3, 2))
    assert brain.import_table(tmp_path / "q.npy").values((1, 2)).tolist() == [10, 11]


def test_pickles_are_refused_unopened_with_a_line_that_converts_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.pkl").write_bytes(pickle.dumps({(1, 2): [3, 4]}))
    np.save("q.npy", {(1, 2): [3, 4]})
    for name in "q.pkl", "q.npy":
        with pytest.raises(ValueError, match="runs code") as refusal:
            brain.import_table(name)
        exec(str(refusal.value).partition("convert it: ")[2], {})
        assert brain.import_table("table.json").values((1, 2)).tolist() == [3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("state,x,y\nhall,1,2\ncellar,oops,2\n", "line 3, column 2: 'oops'"),
        ("0.1,0.2\noops,0.2\n0.3,0.1\n", "line 2, column 1: 'oops'"),
        ("state,x,y\nhall,1,2\nhall,1,3\n", "'hall' stands 2 times"),
        ('{"a": [1, 2], "b": [1]}', "'b' has 1 values"),
        ('{"a": [1, "2"]}', "'2', is not a number"),
        ("left,right\n0,0.25,0.5\n1,1,-1\n", "line 1.*one heading short"),
        ("[[1, Infinity]]", "finite"),
    ],
)
def test_bad_table_says_where(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


TEXT = st.sampled_from(
    ["=1+1", "-x", "@a", "007", "7", "NA", "True", "", " a", "(1)", "q", "a", "1,5", "x;y"]
) | st.text(max_size=4)
SINGLE = TEXT | st.integers() | st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(SINGLE, min_size=1, max_size=3, unique=True),
    st.lists(SINGLE | st.none() | st.booleans() | st.tuples(SINGLE, SINGLE), min_size=1, max_size=4, unique=True),
    st.sampled_from(["out.csv", "out.json"]),
)
def test_export_imports_back_and_holds_no_formula(tmp_path, actions, states, name):
    policy = brain.QTable(actions)
    for number, state in enumerate(states):
        policy.assign(state, np.arange(len(actions)) / 3 - number)
    brain.export_table(policy, tmp_path / name)
    assert contents(brain.import_table(tmp_path / name)) == contents(policy)
    if name.endswith("csv"):
        for row in csv.reader((tmp_path / name).read_text("utf-8").split("\n")):
            assert all(np.isfinite(float(cell)) for cell in row if cell.startswith(tuple("=+-@\t\r")))


def test_features_survive_json_and_come_back_to_csv_with_like(tmp_path):
    policy = brain.QTable(["a", "b"], {"hp": brain.Bins(0, 100, 4), "near": bool}, gamma=0.5)
    policy.assign((30, True), [1, 2])
    for name, like in ("p.json", None), ("p.csv", policy):
        brain.export_table(policy, tmp_path / name)
        back = brain.import_table(tmp_path / name, like=like)
        assert (back.values((49, True)).tolist(), back.gamma) == ([1, 2], 0.5)
