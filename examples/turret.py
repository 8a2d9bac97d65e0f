"""A pygame-ce turret learns to lead its target. A hit is credited to the decision that fired the bullet.

Run it with `python examples/turret.py`, or add `--headless` for a minute of game time with no window.
"""

import random
import sys

import pygame

import brain

WIDTH, HEIGHT, DRONE_Y, BULLET_SPEED = 800, 500, 80, 500


class Game:
    def __init__(self):
        features = {"drone speed": brain.Bins(-200, 200, 4)}
        self.policy = brain.QTable([-120, -40, 0, 40, 120], features, gamma=0, interval=0.1, seed=0)
        self.turret = brain.OnlineController(self.policy, alpha=0.1)
        self.rng, self.drone, self.speed = random.Random(0), pygame.Vector2(WIDTH / 2, DRONE_Y), 150
        self.bullets, self.hits = [], []

    def update(self, dt):
        self.drone.x += self.speed * dt
        if not 60 < self.drone.x < WIDTH - 60:
            self.drone.x = pygame.math.clamp(self.drone.x, 61, WIDTH - 61)
            self.speed = self.rng.choice([50, 150, 150]) * (1 if self.drone.x < WIDTH / 2 else -1)

        lead = self.turret.tick([self.speed], dt=dt)  # the action: how many pixels ahead to aim
        if self.turret.decided:
            muzzle = pygame.Vector2(WIDTH / 2, HEIGHT - 20)
            aim = pygame.Vector2(self.drone.x + lead, DRONE_Y) - muzzle
            self.bullets.append((muzzle, aim * BULLET_SPEED / -aim.y, self.turret.decision()))

        for position, velocity, decision in self.bullets:
            position += velocity * dt
            if position.y <= DRONE_Y:
                self.hits.append(abs(position.x - self.drone.x) < 30)
                self.turret.reward(self.hits[-1], to=decision)
        self.bullets = [bullet for bullet in self.bullets if bullet[0].y > DRONE_Y]

    def draw(self, screen, font):
        screen.fill("#111421")
        pygame.draw.ellipse(screen, "#ff6b6b", (self.drone.x - 30, DRONE_Y - 10, 60, 20))
        pygame.draw.circle(screen, "#64b5ff", (WIDTH / 2, HEIGHT), 30)
        for position, *_ in self.bullets:
            pygame.draw.circle(screen, "#ffc857", position, 4)
        screen.blit(font.render(f"{sum(self.hits[-100:])} of the last 100 shots hit", True, "white"), (16, 16))


def main():
    game = Game()
    if "--headless" in sys.argv:
        for _ in range(60 * 60):
            game.update(1 / 60)
        print(f"hits in 100 shots: {sum(game.hits[:100])} at first, {sum(game.hits[-100:])} after a minute")
        return
    pygame.init()
    screen, clock, font = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.Clock(), pygame.Font(size=28)
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        game.update(clock.tick(60) / 1000)
        game.draw(screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    main()
