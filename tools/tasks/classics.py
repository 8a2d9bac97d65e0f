"""Gymnasium's tasks as `play` functions, each with a script. The lander needs Box2D."""

import math
from functools import cache

import gymnasium
import numpy as np

from tools.tasks.docking import Docking


@cache
def environment(name):
    return Docking() if name == "Docking" else gymnasium.make(name)


def play(name, npc, seed, script=None):
    env, total = environment(name), 0.0
    state, discrete = env.reset(seed=seed)[0], isinstance(env.action_space, gymnasium.spaces.Discrete)
    while True:
        action = npc.tick(state, suggest=script and script(state))
        state, reward, ended, cut, _ = env.step(action if discrete else np.float32(action))
        npc.reward(float(reward))
        total += reward
        if ended or cut:
            npc.end() if ended else npc.interrupt(state)
            return float(total)


def balance(state):
    place, speed, angle, spin = state
    return int(0.02 * place + 0.1 * speed + angle + 0.3 * spin > 0)


def lean(state):
    """A poor CartPole script: it ignores the pole's spin."""
    return int(state[2] > 0)


def rock(state):
    return 2 if state[1] > 0 else 0


def swing(state):
    return 0 if state[4] > 0 else 2


def pump(state):
    """Pendulum: gain energy until it is near the top, and then hold it there."""
    cos, sin, spin = map(float, state)
    if cos > 0.85:
        torque = -10 * math.atan2(sin, cos) - 2 * spin
    else:
        torque = math.copysign(2, spin) * (1 if spin * spin / 2 + 15 * cos < 15 else -1)
    return (max(-2.0, min(2.0, torque)),)


def land(state):
    """LunarLander: lean towards the pad, and fire the main engine when sinking too fast."""
    x, y, vx, vy, angle, spin, left, right = state
    turn = (max(-0.4, min(0.4, 0.5 * x + vx)) - angle) * 0.5 - spin
    lift = (0.55 * abs(x) - y) * 0.5 - vy * 0.5
    if left or right:
        turn, lift = 0, -vy * 0.5
    return 2 if lift > max(abs(turn), 0.05) else 3 if turn < -0.05 else 1 if turn > 0.05 else 0


def dock(state):
    x, y, dx, dy = state
    across, down = -x * 0.7 - dx, -y * 0.7 - dy
    return (1 if across > 0 else 2) if abs(across) > abs(down) else 3 if down > 0 else 4


def idle(_):
    return 0


def push_right(_):
    return 2


def no_torque(_):
    return (0.0,)
