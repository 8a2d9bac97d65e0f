"""The peer for pretraining: Stable-Baselines3's PPO on 32 copies of a MinAtar game, with a number for each cell."""

import time

import gymnasium
import numpy as np
from minatar import Environment
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

from tools.tasks.minatar_games import MOST_STEPS


class Flat(gymnasium.Env):
    def __init__(self, name):
        self.game = Environment(name)
        self.moves, self.steps = self.game.minimal_action_set(), 0
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))
        self.observation_space = gymnasium.spaces.Box(0, 1, (self.game.state().size,), np.float32)

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            self.game.seed(seed)
        self.game.reset()
        self.steps = 0
        return self.game.state().ravel(), {}

    def step(self, action):
        reward, over = self.game.act(self.moves[action])
        self.steps += 1
        return self.game.state().ravel(), reward, over, self.steps >= MOST_STEPS, {}


def score_after(name, seconds, seed):
    """Its defaults, but for rollouts and batches that suit 32 copies: with its own it would update only a few times."""
    model = PPO("MlpPolicy", make_vec_env(lambda: Flat(name), 32), n_steps=128, batch_size=512, n_epochs=4, seed=seed)
    deadline = time.perf_counter() + seconds
    model.learn(10**9, callback=lambda *_: time.perf_counter() < deadline)
    judge = make_vec_env(lambda: Flat(name), 10, seed=1)
    scores = [evaluate_policy(model, judge, 30, deterministic=greedy)[0] for greedy in (True, False)]
    return f"{max(scores):.3g} after {model.num_timesteps:,} steps"
