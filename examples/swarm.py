"""Three thousand fireflies in one `Crowd` learn to follow a lantern, in Arcade.

Run it with `python examples/swarm.py`, or add `--headless` for ten seconds of game time with no window.
"""

import sys

import numpy as np

import brain

SIZE, COUNT, SPEED = np.array([960, 600]), 3000, 140
HEADINGS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4])


class Swarm:
    def __init__(self):
        offset = brain.Bins.at(-200, -60, 0, 60, 200)
        policy = brain.QTable(len(HEADINGS), {"lantern x": offset, "lantern y": offset}, gamma=0.3, seed=0)
        # They go on exploring half the time, which keeps them a cloud and not a dot.
        self.crowd = brain.Crowd(policy, COUNT, alpha=0.02, epsilon=brain.Decay(1.0, 0.5, steps=30 * COUNT))
        self.places = np.random.default_rng(0).random((COUNT, 2)) * SIZE
        self.lantern, self.rewards = SIZE / 2, 0.0

    def distances(self):
        return np.linalg.norm(self.lantern - self.places, axis=1)

    def update(self, dt):
        actions = self.crowd.tick(self.lantern - self.places, self.rewards, dt=dt)
        before = self.distances()
        self.places = np.clip(self.places + HEADINGS[actions] * SPEED * dt, 0, SIZE)
        self.rewards = before - self.distances()  # for closing the distance


def show(swarm):
    import arcade

    class Scene(arcade.Window):
        def on_update(self, delta_time):
            swarm.update(min(delta_time, 0.1))

        def on_mouse_motion(self, x, y, dx, dy):
            swarm.lantern = np.array([x, y])

        def on_draw(self):
            self.clear((17, 20, 33))
            arcade.draw_points(swarm.places.tolist(), (255, 200, 87), 3)
            arcade.draw_circle_filled(*swarm.lantern, 12, arcade.color.WHITE)

    Scene(*SIZE.tolist(), "Move the mouse", antialiasing=False).run()


def main():
    swarm = Swarm()
    if "--headless" not in sys.argv:
        return show(swarm)
    before = swarm.distances().mean()
    for _ in range(600):
        swarm.update(1 / 60)
    print(f"mean distance: {before:.0f} at first, {swarm.distances().mean():.0f} after ten seconds")


if __name__ == "__main__":
    main()
