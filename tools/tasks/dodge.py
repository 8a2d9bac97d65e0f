"""Staying alive among up to 30 bullets that cross a unit square, at ten decisions a second. A hit costs 1."""

import numpy as np

import brain

MOST, SPEED, BULLET_SPEED, REACH, DT, SECONDS = 30, 0.5, 0.35, 0.04, 0.1, 60
MOVES = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]) * SPEED * DT
ACTIONS = len(MOVES)
BULLET = dict.fromkeys(["dx", "dy", "vx", "vy"], float)
FEATURES = {"x": float, "y": float, "bullets": brain.Many(BULLET)}
SLOTS = {"x": float, "y": float, "nearest four": brain.Vector(4 * len(BULLET))}


class Dodge:
    def __init__(self, seed):
        self.rng, self.place, self.bullets = np.random.default_rng(seed), np.full(2, 0.5), np.empty((0, 4))

    def senses(self):
        """Each bullet's place is relative to the NPC."""
        return *self.place.tolist(), self.bullets - (*self.place, 0, 0)

    def step(self, move):
        """Returns whether it was hit."""
        self.place = (self.place + MOVES[move]).clip(0, 1)
        bullets = self.bullets
        bullets[:, :2] += bullets[:, 2:] * DT
        bullets = bullets[abs(bullets[:, :2] - 0.5).max(axis=1) < 0.75]
        angle, swerve, chance = self.rng.random(3).tolist()
        if len(bullets) < MOST and chance < 0.8:
            out, way = np.exp(6.283j * angle), -np.exp(1j * (6.283 * angle + 1.6 * (swerve - 0.5))) * BULLET_SPEED
            bullets = np.vstack([bullets, (0.5 + 0.74 * out.real, 0.5 + 0.74 * out.imag, way.real, way.imag)])
        self.bullets = bullets
        return bool((np.square(bullets[:, :2] - self.place).sum(axis=1) < REACH**2).any())


def in_slots(senses):
    """The nearest four, with a far bullet standing in for those that are missing."""
    x, y, bullets = senses
    nearest = bullets[np.square(bullets[:, :2]).sum(axis=1).argsort()[:4]]
    return x, y, np.vstack([nearest, np.tile((1.0, 1.0, 0.0, 0.0), (4 - len(nearest), 1))]).ravel()


def script(senses):
    """Flees the nearest bullet: the move that leaves it farthest from where that will be."""
    x, y, bullets = senses
    if not len(bullets):
        return 0
    nearest = bullets[np.square(bullets[:, :2]).sum(axis=1).argmin()]
    moved = np.add(MOVES, (x, y)).clip(0, 1) - (x, y)
    return int(np.square(nearest[:2] + nearest[2:] * DT - moved).sum(axis=1).argmax())


def poor_script(_):
    return 0


def play(npc, seed, script=None, view=tuple):
    """Returns the seconds survived."""
    game = Dodge(seed)
    for frame in range(round(SECONDS / DT)):
        senses = game.senses()
        if game.step(npc.tick(view(senses), suggest=script and script(senses))):
            npc.end(-1)
            return frame * DT
    npc.interrupt(view(game.senses()))
    return SECONDS
