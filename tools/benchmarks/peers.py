"""One decision with learning in each peer package that is installed, beside `brain` and the baselines."""

import contextlib
import io

import numpy as np

from tools.benchmarks import baselines
from tools.benchmarks.calls import ACTIONS, each, online, show, stream

STATES = 500


def simple_rl():
    from simple_rl.agents import QLearningAgent
    from simple_rl.mdp import State

    agent = QLearningAgent(list(range(ACTIONS)), alpha=0.3, gamma=0.75, epsilon=0.1)
    states = [State(number) for number in range(STATES)]
    return lambda state, reward: agent.act(states[state], reward)


def mushroom_rl():
    from mushroom_rl.algorithms.value import QLearning
    from mushroom_rl.core import MDPInfo
    from mushroom_rl.policy import EpsGreedy
    from mushroom_rl.utils.parameters import Parameter
    from mushroom_rl.utils.spaces import Discrete

    world = MDPInfo(Discrete(STATES), Discrete(ACTIONS), 0.75, np.inf)
    agent, states = QLearning(world, EpsGreedy(Parameter(0.1)), Parameter(0.3)), np.arange(STATES)[:, None]
    last = states[0], np.array([0])

    def tick(state, reward):
        nonlocal last
        agent.fit([(*last, reward, states[state], False, False)])
        last = states[state], agent.draw_action(states[state])

    return tick


def open_spiel():
    from open_spiel.python import rl_environment, rl_tools
    from open_spiel.python.algorithms.tabular_qlearner import QLearner

    agent = QLearner(0, ACTIONS, 0.3, rl_tools.ConstantSchedule(0.1), 0.75)
    seen = [{"info_state": [[s]], "legal_actions": [list(range(ACTIONS))], "current_player": 0} for s in range(STATES)]
    middle = rl_environment.StepType.MID
    return lambda state, reward: agent.step(rl_environment.TimeStep(seen[state], [reward], [1.0], middle))


def table_rl():
    from table_rl import explorers, learners, step_size_schedulers

    explorer = explorers.ConstantEpsilonGreedy(0.1, ACTIONS)
    agent = learners.QLearning(STATES, ACTIONS, step_size_schedulers.ConstantStepSize(0.3), explorer, discount=0.75)
    agent.act(0, True)

    def tick(state, reward):
        agent.observe(state, reward, False, False, True)
        agent.act(state, True)

    return tick


def peers():
    inputs = stream(range(STATES), 20_000)
    ours = each(online().tick, inputs)
    show("tick", ours, dict=each(baselines.dict_agent(ACTIONS), inputs))
    for peer in simple_rl, mushroom_rl, open_spiel, table_rl:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                tick = peer()
        except ImportError as error:
            print(f"{peer.__name__} is left out: {error}")
        else:
            show("tick", ours, **{peer.__name__: each(tick, inputs)})


if __name__ == "__main__":
    peers()
