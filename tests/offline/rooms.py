"""A stand-in for other people's environments."""

import gymnasium
import numpy as np
from gymnasium import spaces


class Room(gymnasium.Env):
    """Episodes of three steps, cut short. It pays the action's number, and refuses what its space lacks."""

    def __init__(self, actions=None, observations=None, mask=None, where="info", key="action_mask"):
        self.action_space, self.observation_space = actions or spaces.Discrete(2), observations or spaces.Discrete(1)
        self.observation_space.seed(0)
        self.mask, self.where, self.key, self.taken = mask, where, key, []
        if where == "method":
            self.action_masks = self.allowed

    def allowed(self):
        return self.mask if self.steps < 3 or isinstance(self.mask, (dict, tuple)) else np.zeros(len(self.mask))

    def look(self):
        self.seen = self.observation_space.sample()
        if self.where == "observation":
            return {"observation": self.seen, self.key: self.allowed()}, {}
        return self.seen, {self.key: self.allowed()} if self.mask is not None and self.where == "info" else {}

    def reset(self, seed=None, options=None):
        self.steps = 0
        return self.look()

    def step(self, action):
        assert action in self.action_space
        self.steps += 1
        self.taken.append(action)
        reward = self.pay(action)
        observation, info = self.look()
        return observation, reward, False, self.steps == 3, info

    def pay(self, action):
        return action if np.isscalar(action) else 0
