"""A headless tile platformer with generated levels, and a hand-written runner. Units: tiles, seconds; y is up."""

import random

import brain

EMPTY, SOLID, SPIKE, ENEMY = range(4)
COLUMNS, ROWS = range(-1, 6), range(-3, 3)  # the patch that an NPC sees, relative to its feet
RUN, ACCEL, GRAVITY, JUMP, HALF = 6.0, 40.0, 40.0, 14.5, 0.3  # a jump is 2.6 tiles high and 4.3 long
ACTIONS = {"move": [-1, 0, 1], "jump": bool}
BODY = {"fx": float, "fy": float, "vx": float, "vy": float, "on_ground": bool}
FEATURES = {"tiles": brain.Grid((len(COLUMNS), len(ROWS)), range(4))} | BODY


class Platformer:
    """Set `move` (-1, 0, 1) and `jump`, then call `update(dt)` until `result` is set."""

    LENGTH, TIME_LIMIT = 60, 25.0

    def __init__(self, seed):
        rng = random.Random(seed)
        self.ground, self.spikes, self.enemies = [4] * 6, set(), []  # ground: each column's height, 0 in a gap
        height = 4
        while len(self.ground) < self.LENGTH:
            kind, at = rng.choice(["gap", "spikes", "step", "enemy"]), len(self.ground)
            if kind == "gap":
                self.ground += [0] * rng.randint(1, 3)
            elif kind == "spikes":
                width = rng.randint(1, 2)
                self.spikes.update(range(at, at + width))
                self.ground += [height] * width
            elif kind == "step":
                height = min(8, max(3, height + rng.choice([-2, -1, 1, 2])))
            else:
                self.ground += [height] * 5
                self.enemies.append([at + rng.uniform(0.5, 4.5), height, rng.choice([-2, 2]), at + 0.5, at + 4.5])
            self.ground += [height] * rng.randint(3, 5)
        self.goal = len(self.ground) - 1
        self.ground += [height] * 8
        self.x, self.y, self.vx, self.vy, self.on_ground = 1.5, 4.0, 0.0, 0.0, True
        self.move, self.jump, self.time, self.result = 0, False, 0.0, None

    def floor(self, x):
        """The highest ground under a body centred on x; there is a wall at the left edge."""
        if x < HALF:
            return 99
        return max(self.ground[int(x - HALF)], self.ground[int(x + HALF)])

    def update(self, dt):
        self.time += dt
        self.vx += max(-ACCEL * dt, min(ACCEL * dt, self.move * RUN - self.vx))
        if self.jump and self.on_ground:
            self.vy = JUMP
        if self.floor(self.x + self.vx * dt) > self.y + 1e-6:
            self.vx = 0.0
        self.x += self.vx * dt
        self.vy -= GRAVITY * dt
        self.y += self.vy * dt
        floor = self.floor(self.x)
        self.on_ground = 0 < floor >= self.y
        if self.on_ground:
            self.y, self.vy = float(floor), 0.0
        for enemy in self.enemies:
            x, y, speed, low, high = enemy
            enemy[0] += speed * dt
            enemy[2] = 2 if x < low else -2 if x > high else speed
            if abs(x - self.x) < 0.6 and self.y < y + 0.7:
                self.result = "enemy"
        if self.y < 1:
            self.result = "fell"
        elif int(self.x) in self.spikes and self.y < floor + 0.4:
            self.result = "spiked"
        elif self.x >= self.goal:
            self.result = "won"
        elif self.time >= self.TIME_LIMIT and not self.result:
            self.result = "timeout"

    def senses(self):
        """`tiles[column][row]` covers COLUMNS by ROWS; `fx` and `fy` are the position within the tile."""
        cx, cy = int(self.x), int(self.y)
        enemies = {(int(e[0]), e[1]) for e in self.enemies}

        def tile(x, y):
            if x < 0 or y < self.ground[x] > 0:
                return SOLID
            if x in self.spikes and y == self.ground[x]:
                return SPIKE
            return ENEMY if (x, y) in enemies else EMPTY

        tiles = [[tile(cx + dx, cy + dy) for dy in ROWS] for dx in COLUMNS]
        return dict(tiles=tiles, fx=self.x % 1, fy=self.y % 1, vx=self.vx, vy=self.vy, on_ground=self.on_ground)

    @property
    def progress(self):
        return min(1.0, self.x / self.goal)


def script(senses):
    """Run right; jump at walls, gaps, spikes and enemies; brake in the air rather than land on one."""

    def column(dx):
        return senses["tiles"][dx - COLUMNS.start]

    def deadly(dx):
        return SPIKE in column(dx) or ENEMY in column(dx) or SOLID not in column(dx)

    if not senses["on_ground"]:
        return (0 if senses["vy"] < -3 and not deadly(0) and (deadly(1) or ENEMY in column(2)) else 1), False
    wall = column(1)[-ROWS.start] == SOLID
    gap = SOLID not in column(0) or (SOLID not in column(1) and senses["fx"] > 0.5)
    return 1, wall or gap or SPIKE in column(1) or ENEMY in column(1) or ENEMY in column(0)


def poor_script(senses):
    """Runs right, and jumps only at walls."""
    return 1, senses["tiles"][1 - COLUMNS.start][-ROWS.start] == SOLID


def run(npc, seed, script=None):
    """One level at 60 frames a second: 0.1 for each tile gained, 1 for finishing, and -1 for dying."""
    game = Platformer(seed)
    while not game.result:
        before = game.x
        game.move, game.jump = npc.tick(game.senses, dt=1 / 60, suggest=script and script(game.senses()))
        game.update(1 / 60)
        npc.reward((game.x - before) / 10)
    if game.result == "timeout":
        npc.interrupt(game.senses)
    else:
        npc.end(1 if game.result == "won" else -1)
    return game


def play(npc, seed, script=None):
    return run(npc, seed, script).result == "won"
