"""A racer on a winding road, with seven rays: a reward for each metre, and -20 for leaving the road. Units: m, s."""

import math
import random

import brain

HALF_WIDTH, TOP_SPEED, SECONDS, DT = 7.0, 32.0, 30, 0.1
RAYS = [math.radians(degrees) for degrees in (-60, -30, -12, 0, 12, 30, 60)]
ACTIONS = {"steer": brain.Range(-1, 1, steps=5), "pedal": ["brake", "coast", "gas"]}
FEATURES = {"speed": float, "rays": brain.Vector(len(RAYS))}
PUSH = {"brake": -16.0, "coast": -1.0, "gas": 8.0}


class Racer:
    def __init__(self, seed):
        rng = random.Random(seed)
        self.waves = [(rng.uniform(8, 16), rng.uniform(0.012, 0.03), rng.uniform(0, 6.3)) for _ in range(2)]
        self.x, self.y, self.speed = 0.0, self.middle(0), 10.0
        self.heading = math.atan(self.middle(0.5) - self.middle(-0.5))

    def middle(self, x):
        (a, b, c), (d, e, f) = self.waves
        return a * math.sin(b * x + c) + d * math.sin(e * x + f)

    def ray(self, angle):
        """The way to the road's edge, up to 60."""
        dx, dy, way = math.cos(self.heading + angle), math.sin(self.heading + angle), 0.0
        while way < 60 and (room := HALF_WIDTH - abs(self.y + way * dy - self.middle(self.x + way * dx))) > 0.2:
            way += max(room, 1.0)
        return min(way, 60.0)

    def senses(self):
        return self.speed, [self.ray(angle) for angle in RAYS]

    def step(self, steer, pedal):
        """Returns the metres gained, and whether it left the road. Grip limits how sharply a fast car turns."""
        self.speed = min(TOP_SPEED, max(0.0, self.speed + PUSH[pedal] * DT))
        self.heading += steer * min(self.speed / 10, 16 / max(self.speed, 1)) * DT
        gained = self.speed * math.cos(self.heading) * DT
        self.x, self.y = self.x + gained, self.y + self.speed * math.sin(self.heading) * DT
        return gained, abs(self.y - self.middle(self.x)) > HALF_WIDTH


def script(senses, limit=24):
    """Steers towards the open side, and brakes where the road ahead is short."""
    speed, rays = senses
    left, right = sum(rays[4:]), sum(rays[:3])
    steer = round(2 * max(-1.0, min(1.0, 3 * (left - right) / (left + right + 1)))) / 2
    return steer, "brake" if speed > rays[3] * 1.2 + 6 else "gas" if speed < limit else "coast"


def poor_script(senses):
    return script(senses, limit=4)


def run(npc, seed, script=None):
    """Returns the metres driven, and whether it crashed."""
    game = Racer(seed)
    for _ in range(round(SECONDS / DT)):
        gained, crashed = game.step(*npc.tick(game.senses, dt=DT, suggest=script and script(game.senses())))
        npc.reward(gained / 10)
        if crashed:
            npc.end(-20)
            return game.x, True
    npc.interrupt(game.senses)
    return game.x, False


def play(npc, seed, script=None):
    return run(npc, seed, script)[0]
