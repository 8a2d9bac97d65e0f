"""A steering task in raw pixels: fly a ship with momentum to a beacon and slow down on it."""

import math
from typing import ClassVar

import gymnasium
import numpy as np


class Docking(gymnasium.Env):
    """An episode returns 1,000 on docking (within 30 pixels, under 60 a second), and a pixel for each one closed."""

    THRUST: ClassVar = [(0, 0), (20, 0), (-20, 0), (0, 20), (0, -20)]
    action_space = gymnasium.spaces.Discrete(5)
    observation_space = gymnasium.spaces.Box(np.float32([-800, -600, -200, -200]), np.float32([800, 600, 200, 200]))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state, self.steps = self.np_random.uniform([-400, -300, -50, -50], [400, 300, 50, 50]).tolist(), 0
        return np.float32(self.state), {}

    def step(self, action):
        x, y, *speeds = self.state
        dx, dy = (max(-200, min(200, speed + push)) for speed, push in zip(speeds, self.THRUST[action], strict=True))
        self.state = [max(-800, min(800, x + dx * 0.2)), max(-600, min(600, y + dy * 0.2)), dx, dy]
        self.steps += 1
        distance = math.hypot(*self.state[:2])
        docked = distance < 30 and math.hypot(dx, dy) < 60
        return np.float32(self.state), math.hypot(x, y) - distance + 1000 * docked, docked, self.steps == 60, {}
