"""A scripted pygame-ce gunner that goes on to beat its script. Each line that `brain` added ends in "# new".

Run it with `python examples/gunner.py` and dodge with the arrows, or add `--headless` for five minutes of game
time against a scripted player.
"""

import random
import sys

import pygame

import brain  # new

WIDTH, HEIGHT, PLAYER_Y, PLAYER_SPEED, BULLET_SPEED, RELOAD = 800, 500, 440, 160, 600, 0.2
ACTIONS = {"move": [-1, 0, 1], "lead": brain.Range(-120, 120, steps=5)}  # new
FEATURES = {"gap": float, "player speed": float, "player x": float}  # new


def script(senses):
    """Stay above the player, and fire at where they are."""
    gap = senses["gap"]
    return (gap > 20) - (gap < -20), 0


class Gunner:
    def __init__(self):
        self.x, self.reloading, self.bullets, self.hits = WIDTH / 2, 0, [], []
        policy = brain.DQN(ACTIONS, FEATURES, gamma=0.3, seed=0)  # new
        self.npc = brain.OnlineController(policy, epsilon=0.3)  # new

    def update(self, player, dt):
        senses = {"gap": player.x - self.x, "player speed": player.speed, "player x": player.x}
        self.reloading -= dt
        fire = self.reloading <= 0
        move, lead = self.npc.tick(senses, dt=dt, suggest=script(senses), decide=fire)  # new; it was script(senses)
        self.x = pygame.math.clamp(self.x + 100 * move * dt, 0, WIDTH)
        if fire:
            self.reloading += RELOAD
            muzzle = pygame.Vector2(self.x, 40)
            way = pygame.Vector2(player.x + lead, PLAYER_Y) - muzzle
            self.bullets.append((muzzle, way * BULLET_SPEED / way.y, self.npc.decision()))  # new: the decision

        for place, velocity, decision in self.bullets:
            place += velocity * dt
            if place.y >= PLAYER_Y:
                self.hits.append(abs(place.x - player.x) < 32)
                self.npc.reward(self.hits[-1], to=decision)  # new
        self.bullets = [bullet for bullet in self.bullets if bullet[0].y < PLAYER_Y]


class Player:
    x, speed = WIDTH / 2, 0

    def update(self, way, dt):
        x = pygame.math.clamp(self.x + way * PLAYER_SPEED * dt, 30, WIDTH - 30)
        self.x, self.speed = x, way * PLAYER_SPEED * (x != self.x)


def headless(gunner, player):
    rng, way = random.Random(0), 1
    for _ in range(5 * 60 * 60):
        player.update(way, 1 / 60)
        way = -way if not player.speed or rng.random() < 0.005 else way
        gunner.update(player, 1 / 60)
    print(f"hits in 100 shots: {sum(gunner.hits[:100])} at first, {sum(gunner.hits[-100:])} after five minutes")


def play(gunner, player):
    pygame.init()
    screen, clock, font = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.Clock(), pygame.Font(size=28)
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        dt, keys = clock.tick(60) / 1000, pygame.key.get_pressed()
        player.update(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], dt)
        gunner.update(player, dt)
        screen.fill("#111421")
        pygame.draw.circle(screen, "#ff6b6b", (gunner.x, 40), 22)
        pygame.draw.ellipse(screen, "#64b5ff", (player.x - 30, PLAYER_Y - 10, 60, 20))
        for place, *_ in gunner.bullets:
            pygame.draw.circle(screen, "#ffc857", place, 4)
        screen.blit(font.render(f"{sum(gunner.hits[-100:])} of the last 100 shots hit", True, "white"), (16, 470))
        pygame.display.flip()


if __name__ == "__main__":
    (headless if "--headless" in sys.argv else play)(Gunner(), Player())
