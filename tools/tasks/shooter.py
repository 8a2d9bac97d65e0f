"""A top-down shooter with noisy, late rewards: +1 when a bullet hits the rival, and -1 for being hit.

The rival is scripted: it circles, turns round at random, and fires with an unsteady hand.
"""

import math
import random

import brain

SIZE, SPEED, BULLET_SPEED, RADIUS = 800.0, 130.0, 420.0, 24.0
RELOAD, RIVAL_RELOAD, RIVAL_SPEED = 0.35, 0.8, 150.0
MOVES = {"stay": 0, "in": 1, "out": -1, "left": 1j, "right": -1j}  # as turns of the line to the rival
ACTIONS = {"move": list(MOVES), "aim": brain.Range(-0.45, 0.45), "fire": bool}
NUMBERS = ["distance", "drift", "closing", "threat side", "threat time", "x", "y"]
FEATURES = dict.fromkeys(NUMBERS, float) | {"loaded": bool}
BINNED = {
    "distance": brain.Bins.at(170, 230),
    "drift": brain.Bins.at(-50, 50),
    "threat side": brain.Bins.at(0),
    "threat time": brain.Bins.at(0.9),
}


class Shooter:
    """Places and velocities are complex numbers."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.place, self.rival, self.rival_velocity, self.turn = 200 + 400j, 600 + 400j, 0j, 1
        self.reloading, self.rival_reloading = 0.0, RIVAL_RELOAD
        self.bullets, self.threats = [], []

    def line(self):
        gap = self.rival - self.place
        return gap / abs(gap) if gap else 1

    def senses(self):
        line = self.line()
        motion, side, time = self.rival_velocity / line, 0.0, 1.0
        for place, velocity in self.threats:
            ahead = (self.place - place) / velocity
            if 0 < ahead.real < time:
                time, side = ahead.real, ahead.imag * BULLET_SPEED
        numbers = abs(self.rival - self.place), motion.imag, -motion.real, side, time, self.place.real, self.place.imag
        return dict(zip(NUMBERS, numbers, strict=True)) | {"loaded": self.reloading <= 0}

    def step(self, action, dt, shot=None):
        """Returns the reward earned now, and the `shot` of each bullet that hit. `shot` is called on firing."""
        move, aim, fire = action
        line, rng = self.line(), self.rng
        self.place = _inside(self.place + line * MOVES[move] * SPEED * dt)
        self.reloading -= dt
        if fire and self.reloading <= 0:
            self.reloading = RELOAD
            heading = line * _turn(aim + rng.gauss(0, 0.04))
            self.bullets.append((self.place, heading * BULLET_SPEED, shot and shot()))

        if rng.random() < 0.45 * dt:
            self.turn = -self.turn
        retreat = max(-0.7, min(0.7, (260 - abs(self.rival - self.place)) / 120))
        wanted = self.rival + line * (self.turn * 1j + retreat) / math.hypot(1, retreat) * RIVAL_SPEED * dt
        if _inside(wanted) != wanted and rng.random() < 8 * dt:
            self.turn = -self.turn
        self.rival, self.rival_velocity = _inside(wanted), (_inside(wanted) - self.rival) / dt
        self.rival_reloading -= dt
        if self.rival_reloading <= 0:
            self.rival_reloading = RIVAL_RELOAD
            self.threats.append((self.rival, -line * _turn(rng.gauss(0, 0.1)) * BULLET_SPEED))

        self.bullets, hits = _fly(self.bullets, self.rival, dt)
        self.threats, wounds = _fly(self.threats, self.place, dt)
        return -len(wounds), [bullet[2] for bullet in hits]


def script(senses):
    """Leads the target, closes in, and steps aside from bullets."""
    move = "in" if senses["distance"] > 150 else "stay"
    if senses["threat time"] < 0.9 and abs(senses["threat side"]) < 1.3 * RADIUS:
        move = "left" if senses["threat side"] < 0 else "right"
    return move, math.asin(senses["drift"] / BULLET_SPEED), True


def poor_script(senses):
    """Stands still and fires straight at the target."""
    return "stay", 0.0, True


def play(npc, seed, script=None, seconds=60, dt=0.05):
    """Returns the reward."""
    game, total = Shooter(seed), 0
    for _ in range(round(seconds / dt)):
        senses = game.senses()
        reward, hits = game.step(npc.tick(senses, dt=dt, suggest=script and script(senses)), dt, npc.decision)
        total += reward + len(hits)
        npc.reward(reward)
        for shot in hits:
            npc.reward(1, to=shot)
    npc.interrupt(game.senses())
    return total


def _turn(angle):
    return complex(math.cos(angle), math.sin(angle))


def _inside(place):
    return complex(max(0.0, min(SIZE, place.real)), max(0.0, min(SIZE, place.imag)))


def _fly(bullets, target, dt):
    flying, hits = [], []
    for place, velocity, *rest in bullets:
        place += velocity * dt
        if abs(place - target) < RADIUS:
            hits.append((place, velocity, *rest))
        elif _inside(place) == place:
            flying.append((place, velocity, *rest))
    return flying, hits
