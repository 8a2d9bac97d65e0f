"""An Arcade platformer in which you race an NPC that sees the tiles round it as a `Grid`.

Run it with `python examples/runner.py`: the NPC practises for about ten seconds, and the arrows and Space race it.
Add `--headless` to score it before and after, with no window. The progress bar needs the `train` extra.
"""

import random
import sys

import brain

LENGTH, TIME_LIMIT, DT = 70, 25, 1 / 60  # lengths are in tiles, and y is up
RUN, JUMP, GRAVITY, HALF_WIDTH = 6, 14.5, 40, 0.3
AIR, GROUND, SPIKES = " #^"
AHEAD, ABOVE = range(-1, 6), range(-3, 3)  # what the NPC sees, from its feet

ACTIONS = {"move": [-1, 0, 1], "jump": bool}
FEATURES = {"tiles": brain.Grid((len(ABOVE), len(AHEAD)), " #^"), "x in tile": float, "y in tile": float, "vy": float}


class Level:
    def __init__(self, seed):
        rng, height = random.Random(seed), 4
        self.heights, self.spikes = [height] * 6, set()  # a gap's height is 0
        while len(self.heights) < LENGTH:
            kind = rng.choice(["gap", "spikes", "step"])
            if kind == "gap":
                self.heights += [0] * rng.randint(1, 3)
            elif kind == "spikes":
                self.spikes.add(len(self.heights))
            else:
                height = min(8, max(3, height + rng.choice([-2, -1, 1, 2])))
            self.heights += [height] * rng.randint(3, 5)
        self.heights += [height] * 20

    def tile(self, x, y):
        if x < 0 or y < self.heights[x] > 0:
            return GROUND
        return SPIKES if x in self.spikes and y == self.heights[x] else AIR

    def floor(self, x):
        return max(self.heights[int(x - HALF_WIDTH)], self.heights[int(x + HALF_WIDTH)])


class Runner:
    def __init__(self, level):
        self.level, self.x, self.y, self.vy, self.time = level, 1.5, 4.0, 0.0, 0.0
        self.result = None

    def update(self, move, jump, dt):
        level, x = self.level, max(self.x + move * RUN * dt, HALF_WIDTH)
        if jump and self.y == level.floor(self.x):
            self.vy = JUMP
        if level.floor(x) <= self.y:
            self.x = x
        self.vy -= GRAVITY * dt
        self.y += self.vy * dt
        self.time += dt
        if self.y <= level.floor(self.x):
            self.y, self.vy = level.floor(self.x), 0.0
        if self.y < 1 or level.tile(int(self.x), int(self.y + 0.6)) == SPIKES:
            self.result = "died"
        elif self.x >= LENGTH:
            self.result = "finished"

    def senses(self):
        tiles = [[self.level.tile(int(self.x) + dx, int(self.y) + dy) for dx in AHEAD] for dy in ABOVE]
        return {"tiles": tiles, "x in tile": self.x % 1, "y in tile": self.y % 1, "vy": self.vy}


def drive(runner, npc, dt):
    """One frame, in practice and in the race alike. `senses` is called only when the NPC decides."""
    before = runner.x
    runner.update(*npc.tick(runner.senses, dt=dt), dt)
    npc.reward((runner.x - before) / 10)
    if runner.result:
        npc.end(1 if runner.result == "finished" else -1)


def play(npc, seed):
    runner = Runner(Level(seed))
    while not runner.result and runner.time < TIME_LIMIT:
        drive(runner, npc, DT)
    npc.interrupt(runner.senses)  # does nothing after `end`
    return runner.result == "finished"


def race(npc):
    import arcade
    from arcade import key

    size, art = 48, ":resources:images/"
    looks = {"top": "tiles/grassMid.png", GROUND: "tiles/grassCenter.png", SPIKES: "tiles/spikes.png"}

    def sprite(picture, x=0, y=0):
        return arcade.Sprite(art + picture, size / 128, (x + 0.5) * size, (y + 0.5) * size)

    class Race(arcade.Window):
        def start(self):
            level, self.tiles = Level(random.random()), arcade.SpriteList()
            for x in range(len(level.heights)):
                for y in range(level.heights[x] + 1):
                    if (tile := level.tile(x, y)) != AIR:
                        self.tiles.append(sprite(looks["top" if y == level.heights[x] - 1 else tile], x, y))
            self.tiles.append(sprite("items/flagGreen1.png", LENGTH, level.heights[LENGTH]))
            self.you, self.rival, self.running = Runner(level), Runner(level), False
            self.message.text = "Race the robot to the flag: the arrows run, and Space jumps"
            npc.abandon()

        def on_key_press(self, symbol, _):
            if symbol == key.ENTER:
                self.start()
            elif not self.running:
                self.running, self.message.text = True, ""

        def on_update(self, dt):
            dt, keys = min(dt, 2 * DT), self.keyboard
            if self.running and not self.rival.result:
                drive(self.rival, npc, dt)
            if self.running and not self.you.result:
                self.you.update(keys[key.RIGHT] - keys[key.LEFT], keys[key.SPACE] or keys[key.UP], dt)
            if self.you.result:
                beaten = self.rival.result == "finished" and self.rival.time < self.you.time
                verdict = "Ouch!" if self.you.result == "died" else "The robot wins." if beaten else "You win!"
                self.message.text = f"{verdict} Enter starts a new race"

        def on_draw(self):
            self.clear((150, 205, 240))
            self.camera.position = max(self.you.x * size, self.width / 2), self.height / 2
            with self.camera.activate():
                self.tiles.draw()
                for body, runner in zip(self.bodies, (self.rival, self.you), strict=True):
                    body.center_x, body.bottom = runner.x * size, runner.y * size
                self.bodies.draw()
            self.message.draw()

    window = Race(960, 600, "Runner")
    window.camera, window.bodies = arcade.Camera2D(), arcade.SpriteList()
    window.message = arcade.Text("", 480, 550, (20, 40, 70), 20, anchor_x="center")
    for picture in "robot/robot_idle.png", "female_adventurer/femaleAdventurer_idle.png":
        window.bodies.append(arcade.Sprite(f"{art}animated_characters/{picture}", 0.55))
    window.start()
    window.run()


if __name__ == "__main__":
    policy = brain.DQN(ACTIONS, FEATURES, interval=0.1, seed=0)
    before = brain.evaluate(policy, play, episodes=20, seed=0).mean
    brain.train(brain.OfflineController(policy), play, steps=80_000, seed=0, progress=True)
    print(f"levels finished: {before:.0%} at first, {brain.evaluate(policy, play, seed=0).mean:.0%} after practice")
    if "--headless" not in sys.argv:
        race(brain.FrozenController(policy, skill=0.9))
