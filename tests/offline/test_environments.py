"""Other people's environments: their spaces, masks and habits."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import brain
from brain import DQN, ActorCritic, OfflineController, QTable
from brain.offline.training import cluster
from tests.offline.rooms import Room


class Throttle(spaces.Box):
    pass


class Panel(spaces.Dict):
    pass


ACTIONS = [
    spaces.Box(-2, 3, (2,)),
    spaces.Box(0, 3, (2,), np.int8),
    spaces.MultiDiscrete([2, 3], start=[5, -1]),
    spaces.MultiBinary(2),
    spaces.Tuple((spaces.Discrete(2), spaces.Box(0, 1, ()))),
    spaces.Dict({"turn": spaces.Box(-1, 1, (1,)), "keys": spaces.MultiBinary(2)}),
    Throttle(-2, 3, (2,)),
    Panel(gear=spaces.Discrete(3), throttle=Throttle(0, 1, (1,))),
]


@pytest.mark.parametrize("kind", [QTable, DQN, ActorCritic])
@pytest.mark.parametrize("space", ACTIONS, ids=str)
def test_an_environment_gets_what_its_action_space_contains(space, kind):
    env = Room(space)
    policy = kind.for_env(env, seed=0)
    brain.train(OfflineController(policy, epsilon=0.7), env, steps=90)
    brain.evaluate(brain.from_bytes(policy.to_bytes()), env, episodes=2)
    assert len(env.taken) == 96 and len(set(map(repr, env.taken))) > 2


@pytest.mark.parametrize("kind", [QTable, DQN])
@pytest.mark.parametrize(
    "space",
    [
        spaces.Tuple((spaces.Discrete(3), spaces.Box(0, 1, (1,)))),
        spaces.Tuple((spaces.Dict({"b": spaces.Discrete(2), "a": spaces.Box(0, 1, (2,))}), spaces.Discrete(2))),
        spaces.Box(-128, 127, (2,), np.int8),
        spaces.Box(0, 255, (1, 2), np.uint8),
        spaces.MultiDiscrete([100, 100], np.int8, start=[27, 0]),
    ],
    ids=str,
)
def test_nested_and_small_observations(space, kind):
    env = Room(observations=space)
    policy = kind.for_env(env, seed=0)
    assert len(brain.train(OfflineController(policy), env, steps=90).returns) == 30
    assert len({policy.identify(space.sample()) if not isinstance(space, spaces.Tuple) else at for at in range(9)}) > 2


def test_names_stand_for_the_environments_numbers_in_order():
    policy = QTable(["left", "stay", "right"])
    policy.assign(0, [0, 0, 1])
    assert brain.evaluate(policy, Room(spaces.Discrete(3, start=5)), episodes=2).mean == 3 * 7
    with pytest.raises(ValueError, match="3 actions, but the environment has 2"):
        brain.evaluate(policy, Room())


def test_a_space_of_the_games_own_takes_actions_as_they_are():
    class Words(gymnasium.Space):
        def contains(self, word):
            return word == "go"

    env = Room(Words())
    env.pay = len
    assert brain.evaluate(QTable(["go"]), env, episodes=1).mean == 3 * 2


@pytest.mark.parametrize(
    "space, shape, state",
    [
        (spaces.Discrete(3, start=1), (3,), 3),
        (spaces.Discrete(3, start=-1), (3,), 1),
        (spaces.Discrete(3, start=1), (4,), 3),  # indexed by the observation itself, with a row 0 to spare
        (spaces.MultiDiscrete([3, 2], start=[1, 0]), (3, 2), (3, 1)),
        (spaces.Tuple([spaces.Discrete(2, start=1), spaces.Discrete(2, start=1)]), (3, 2), (2, 2)),
        (spaces.Box(1, 2, (2,), int), (2, 2), (2, 2)),
    ],
    ids=str,
)
def test_an_imported_tables_rows_stand_for_the_observations_in_order(space, shape, state, tmp_path):
    values = np.zeros((*shape, 2)) + np.array([1, 0])
    values.reshape(-1, 2)[-1] = 0, 1  # only the last row takes action 1
    np.save(tmp_path / "q.npy", values)
    policy, env = brain.import_table(tmp_path / "q.npy"), Room(observations=space)
    env.pay = lambda action: action == np.array_equal(env.seen, state)
    assert brain.evaluate(policy, env, episodes=20).mean == 3
    brain.train(OfflineController(policy), env, steps=60)
    assert len(policy) == np.prod(shape)


@pytest.mark.parametrize(
    "use",
    [
        QTable.for_env,
        DQN.for_env,
        lambda env: brain.train(OfflineController(QTable(2)), env, steps=1),
        lambda env: brain.evaluate(QTable(2), env),
        lambda env: brain.self_play([OfflineController(QTable(2))], env, steps=1),
        lambda env: brain.tune(lambda: env, {}, steps=1),
    ],
)
def test_a_vector_environment_is_named(use):
    with pytest.raises(ValueError, match=r"vector environment.*gymnasium\.make"):
        use(gymnasium.make_vec("CartPole-v1", 2))


def test_a_game_for_several_is_sent_to_self_play():
    with pytest.raises(ValueError, match="self_play"):
        brain.evaluate(QTable(2), Race({}))


def test_the_old_gym_api_is_named():
    class Old:
        def reset(self):
            return 0

        def step(self, action):
            return 0, 0.0, True, {}

    with pytest.raises(ValueError, match="old Gym API"):
        brain.train(OfflineController(QTable(2)), Old(), steps=1)


class Race:
    """A parallel game of four moves, in which "b" dies after one."""

    possible_agents = "a", "b"

    def __init__(self, rewards):
        self.rewards = rewards

    def action_space(self, agent):
        return spaces.Discrete(2)

    def reset(self, seed=None):
        self.agents, self.moves = ["a", "b"], 0
        return {"a": 0, "b": 0}, {}

    def step(self, actions):
        assert list(actions) == self.agents
        self.moves += 1
        self.agents = ["a"] * (self.moves < 4)
        return {"a": 0, "b": 0}, self.rewards, {"a": self.moves == 4, "b": True}, {}, {}


@pytest.mark.parametrize("rewards, returns", [({}, [0, 0]), ({"a": 1, "b": np.float32(2)}, [4, 2])])
def test_a_parallel_game_goes_by_who_is_alive(rewards, returns):
    histories = brain.self_play([OfflineController(QTable(2)) for _ in range(2)], Race(rewards), steps=20)
    assert [history.returns for history in histories.values()] == [[returns[0]] * 5, [returns[1]] * 5]


def test_self_play_checks_action_counts():
    with pytest.raises(ValueError, match=r"agent 'b'.*3 actions"):
        brain.self_play([OfflineController(QTable(count)) for count in (2, 3)], Race({}), steps=1)


def test_watch_can_stop_a_run():
    policy, calls = QTable(2), []
    brain.train(OfflineController(policy), Room(), steps=300_000, watch=lambda _: calls.append(0) or len(calls) == 2)
    assert len(calls) == 2 and policy.decisions < 300_000


def test_a_checkpoint_that_fails_does_not_end_the_run(tmp_path):
    path, policy = tmp_path / "later/p.brain", QTable(2)
    with pytest.warns(UserWarning, match="checkpoint failed"):
        brain.pretrain(
            OfflineController(policy),
            Room(),
            path,
            checkpoint=1e-9,
            steps=3000,
            watch=lambda _: path.parent.mkdir(exist_ok=True),
        )
    assert brain.load(path).decisions == 3000


@pytest.mark.parametrize(
    "theirs, words", [({"npc-brain": None}, "lacks npc-brain"), ({"numpy": "1.2"}, "has numpy 1.2")]
)
def test_a_machine_that_would_hang_a_cluster_is_named(theirs, words):
    from distributed.versions import get_versions

    ours = get_versions(["npc-brain"])["packages"]  # as Dask reports them
    ours["npc-brain"] = ours["npc-brain"] or "0.1"  # a checkout that is not installed has no version
    cluster.check_versions("the worker", ours | {"python": ours["python"] + "1"}, ours)
    with pytest.raises(ValueError, match=f"the worker {words}"):
        cluster.check_versions("the worker", ours | theirs, ours)
