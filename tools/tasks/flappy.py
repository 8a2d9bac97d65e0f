"""Flappy Bird, at ten decisions a second: +1 for a pipe passed, and -1 for a crash."""

import random

ACTIONS = ["glide", "flap"]
FEATURES = dict.fromkeys(["ahead", "above gap", "falling", "next gap"], float)
INTERVAL = 0.1
HEIGHT, GAP, SPACING, PIPE_WIDTH = 400, 120, 180, 50
GRAVITY, FLAP, SPEED = 900, 270, 120
DT = 1 / 30
MOST_PIPES = 50


class Flappy:
    def __init__(self, rng):
        self.rng, self.height, self.rising, self.ahead = rng, HEIGHT / 2, 0.0, SPACING
        self.gaps = [self.new_gap(), self.new_gap()]

    def new_gap(self):
        return self.rng.uniform(130, HEIGHT - 130)

    def senses(self):
        """`ahead` is the way to the far side of the next pipe."""
        return self.ahead, self.height - self.gaps[0], -self.rising, self.gaps[1] - self.gaps[0]

    def step(self, flap):
        """Returns whether it passed a pipe, and whether it crashed."""
        self.rising = FLAP if flap else max(self.rising - GRAVITY * DT, -300)
        self.height += self.rising * DT
        self.ahead -= SPEED * DT
        in_pipe = self.ahead < PIPE_WIDTH and abs(self.height - self.gaps[0]) > GAP / 2
        passed = self.ahead <= 0
        if passed:
            self.ahead, self.gaps = self.ahead + SPACING, [self.gaps[1], self.new_gap()]
        return passed, in_pipe or not 0 < self.height < HEIGHT


def script(senses):
    _, above_gap, falling, _ = senses
    return "flap" if above_gap - 0.1 * falling < -38 else "glide"


def poor_script(senses):
    """Keeps too high, and so hits most pipes."""
    return "flap" if senses[1] < 45 else "glide"


def play(npc, seed, script=None):
    """Returns the pipes passed."""
    game, pipes, crashed = Flappy(random.Random(seed)), 0, False
    while not crashed and pipes < MOST_PIPES:
        senses = game.senses()
        action = npc.tick(senses, dt=DT, suggest=script and script(senses))
        passed, crashed = game.step(npc.decided and action == "flap")
        npc.reward(passed and not crashed)
        pipes += passed and not crashed
    npc.end(-1) if crashed else npc.interrupt(game.senses())
    return pipes
