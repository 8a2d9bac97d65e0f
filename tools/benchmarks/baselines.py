"""What people write by hand, for the benchmarks to run beside `brain`."""

import random

import numpy as np


def dict_agent(actions, alpha=0.3, gamma=0.75, epsilon=0.1):
    """The tightest that we could write: a closure, one lookup a tick, no checks, and ties go to the first."""
    table, row, action, roll = {}, [0.0] * actions, 0, random.Random(0).random

    def tick(state, reward):
        nonlocal row, action
        try:
            values = table[state]
        except KeyError:
            values = table[state] = [0.0] * actions
        best = max(values)
        row[action] += alpha * (reward + gamma * best - row[action])
        if row is values:
            best = max(values)
        action = int(roll() * actions) if roll() < epsilon else values.index(best)
        row = values
        return action

    return tick


def binned_dict_agent(actions, bins, alpha=0.3, gamma=0.75, epsilon=0.1):
    """The same with four numbers in [0, 1] binned inline, which spares it a call."""
    table, row, action, roll, top = {}, [0.0] * actions, 0, random.Random(0).random, bins - 1

    def tick(state, reward):
        nonlocal row, action
        a, b, c, d = state
        key = (
            0 if a < 0.0 else int(a * bins) if a < 1.0 else top,
            0 if b < 0.0 else int(b * bins) if b < 1.0 else top,
            0 if c < 0.0 else int(c * bins) if c < 1.0 else top,
            0 if d < 0.0 else int(d * bins) if d < 1.0 else top,
        )
        try:
            values = table[key]
        except KeyError:
            values = table[key] = [0.0] * actions
        best = max(values)
        row[action] += alpha * (reward + gamma * best - row[action])
        if row is values:
            best = max(values)
        action = int(roll() * actions) if roll() < epsilon else values.index(best)
        row = values
        return action

    return tick


def tutorial_agent(states, actions, alpha=0.3, gamma=0.75, epsilon=0.1):
    table, last = np.zeros((states, actions)), (0, 0)

    def tick(state, reward):
        nonlocal last
        table[last] += alpha * (reward + gamma * np.max(table[state]) - table[last])
        action = np.random.randint(actions) if np.random.rand() < epsilon else np.argmax(table[state])
        last = state, action
        return action

    return tick


def numpy_batch(states, actions, size, alpha=0.3, gamma=0.75, epsilon=0.1):
    """Fancy indexing. Where NPCs share a state and action, all but one of their updates are lost."""
    table, rng = np.zeros((states, actions)), np.random.default_rng(0)
    last = np.zeros(size, int), np.zeros(size, int)

    def tick(now, rewards):
        nonlocal last
        table[last] += alpha * (rewards + gamma * table[now].max(axis=1) - table[last])
        chosen = np.where(rng.random(size) < epsilon, rng.integers(actions, size=size), table[now].argmax(axis=1))
        last = now, chosen
        return chosen

    return tick
