"""The suite's games. Defaults are chosen on those marked for tuning, and judged on the others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

import brain
from brain import DQN, ActorCritic, QTable
from tools.tasks import cards, classics, dodge, duel, flappy, platformer, racer, shooter, snake, tactics


@dataclass(frozen=True)
class Game:
    tuning: bool
    blank: Callable
    """Takes `seed=`. It says what the game is, and gives no setting for learning."""
    play: Callable
    script: Callable
    poor_script: Callable
    decisions: int
    """Of live learning."""
    episodes: int
    """For a score."""

    def score(self, policy, script=None, skill=1.0, episodes=None):
        """Frozen, on seeds that nothing trains on."""
        npc = brain.FrozenController(policy, skill=skill, seed=0)
        return float(np.mean([self.play(npc, 10**9 + at, script) for at in range(episodes or self.episodes)]))


def own(tuning, kind, task, decisions, episodes, features=None, **described):
    blank = partial(kind, task.ACTIONS, features or task.FEATURES, **described)
    return Game(tuning, blank, task.play, task.script, task.poor_script, decisions, episodes)


def for_env(kind, name, **settings):
    return kind.for_env(classics.environment(name), **{"gamma": None} | settings)


def classic(tuning, kind, name, script, poor_script, decisions, episodes=10):
    blank, play = partial(for_env, kind, name), partial(classics.play, name)
    return Game(tuning, blank, play, script, poor_script, decisions, episodes)


GAMES = {
    "duel": own(True, DQN, duel, 5000, 3),
    "smooth duel": own(True, ActorCritic, duel, 5000, 3),
    "CartPole": classic(True, DQN, "CartPole-v1", classics.balance, classics.lean, 4000),
    "MountainCar": classic(True, DQN, "MountainCar-v0", classics.rock, classics.push_right, 6000),
    "Pendulum": classic(True, ActorCritic, "Pendulum-v1", classics.pump, classics.no_torque, 2400),
    "Flappy Bird": own(True, DQN, flappy, 6000, 8, interval=flappy.INTERVAL),
    "platformer": own(True, DQN, platformer, 8000, 40, interval=0.1),
    "tactics": own(True, DQN, tactics, 6000, 200),
    "shooter": own(False, DQN, shooter, 5000, 3),
    "Acrobot": classic(False, DQN, "Acrobot-v1", classics.swing, classics.idle, 8000),
    "LunarLander": classic(False, DQN, "LunarLander-v3", classics.land, classics.idle, 30_000),
    "docking": classic(False, DQN, "Docking", classics.dock, classics.idle, 8000, 30),
    "Snake": own(False, QTable, snake, 30_000, 30),
    "racer": own(False, ActorCritic, racer, 6000, 10),
    "cards": own(False, DQN, cards, 8000, 200),
    "dodge": own(False, DQN, dodge, 12_000, 40),
}
