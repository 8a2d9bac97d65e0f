"""One round: two tanks, their shells and the trees between them. Places and velocities are complex numbers."""

import math
import random
from dataclasses import dataclass
from typing import NamedTuple, Protocol

WIDTH, HEIGHT = 840, 600
TANK_RADIUS, TREE_RADIUS, HIT_RADIUS = 20.0, 26.0, 25.0
SPEED, SHELL_SPEED = 125.0, 520.0  # a second
GRIP = 8.0  # how quickly a tank's velocity follows its driver, a second
PLAYER_RELOAD, ENEMY_RELOAD = 0.5, 1.0  # seconds
PLAYER_HEALTH, ENEMY_HEALTH = 7, 6  # the gun and the armour make up for a slower eye
TIME_LIMIT = 60.0  # seconds; then the tank with more of its health left wins
LONGEST_STEP = 0.1  # seconds
_TREE_PAIRS, _TREE_SPACING = 3, 130
_CORNER = complex(WIDTH, HEIGHT)


class Orders(NamedTuple):
    drive: complex = 0j
    """A direction of length 1, or 0 to stop."""
    aim: complex = 1 + 0j
    fire: bool = False


@dataclass(eq=False, slots=True)
class Tank:
    place: complex
    aim: complex
    reload: float
    health: int
    velocity: complex = 0j
    reloading: float = ENEMY_RELOAD


@dataclass(eq=False, slots=True)
class Shell:
    place: complex
    velocity: complex
    target: Tank
    age: float = 0.0
    miss: float = math.inf
    """How close it has come to its target."""

    @property
    def hit(self) -> bool:
        return self.miss < HIT_RADIUS


class Driver(Protocol):
    def orders(self, battle: Battle, tank: Tank, dt: float) -> Orders: ...
    def observe(self, battle: Battle, dt: float) -> None: ...


class Battle:
    """`fired` and `landed` hold the shells of the latest step."""

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        start = complex(130, self.rng.uniform(120, HEIGHT - 120))
        self.player = Tank(start, 1, PLAYER_RELOAD, PLAYER_HEALTH)
        self.enemy = Tank(_CORNER - start, -1, ENEMY_RELOAD, ENEMY_HEALTH)
        self.trees = _plant(self.rng, [self.player.place, self.enemy.place])
        self.shells: list[Shell] = []
        self.fired: list[Shell] = []
        self.landed: list[Shell] = []
        self.time = 0.0

    @property
    def over(self) -> bool:
        return not (self.player.health and self.enemy.health) or self.time >= TIME_LIMIT

    @property
    def lead(self) -> float:
        """Above 0 if the enemy is ahead, or has won."""
        return self.enemy.health / ENEMY_HEALTH - self.player.health / PLAYER_HEALTH

    def rival(self, tank: Tank) -> Tank:
        return self.enemy if tank is self.player else self.player

    def play(self, dt: float, player: Driver, enemy: Driver) -> None:
        """A frame of any length."""
        steps = math.ceil(dt / LONGEST_STEP)
        for _ in range(steps):
            if not self.over:
                each = dt / steps
                self.advance(each, player.orders(self, self.player, each), enemy.orders(self, self.enemy, each))
                player.observe(self, each)
                enemy.observe(self, each)

    def advance(self, dt: float, player: Orders, enemy: Orders) -> None:
        """Up to `LONGEST_STEP` seconds."""
        self.time += dt
        both = (self.player, player), (self.enemy, enemy)
        self.fired = [shell for tank, orders in both if (shell := self._shoot(tank, orders))]
        for tank, orders in both:
            tank.reloading -= dt
            self._drive(tank, orders.drive, dt)
        self.shells += self.fired
        self.landed = [shell for shell in self.shells if not self.fly(shell, dt)]
        for shell in self.landed:
            self.shells.remove(shell)
            shell.target.health = max(0, shell.target.health - shell.hit)

    def shell(self, tank: Tank, aim: complex) -> Shell:
        return Shell(tank.place + aim * TANK_RADIUS, aim * SHELL_SPEED, self.rival(tank))

    def fly(self, shell: Shell, dt: float) -> bool:
        """Returns whether it is still in the air. Its whole path is checked, so a long step skips nothing."""
        target = shell.target
        free = min(dt, self.room(shell.place, shell.velocity / SHELL_SPEED, 0.0) / SHELL_SPEED)
        gap, closing = target.place - target.velocity * dt - shell.place, shell.velocity - target.velocity
        nearest = max(0.0, min(free, (gap / closing).real))
        shell.miss = min(shell.miss, abs(gap - closing * nearest))
        shell.place += shell.velocity * (nearest if shell.hit else free)
        shell.age += dt
        return free == dt and not shell.hit

    def room(self, start: complex, way: complex, radius: float) -> float:
        """How far something of this radius can go before it meets a tree or the edge."""
        room = math.inf
        if way.real:
            room = ((WIDTH - radius if way.real > 0 else radius) - start.real) / way.real
        if way.imag:
            room = min(room, ((HEIGHT - radius if way.imag > 0 else radius) - start.imag) / way.imag)
        reach = TREE_RADIUS + radius
        for tree in self.trees:
            ahead = (tree - start) / way
            if -reach < ahead.imag < reach and ahead.real > 0:
                room = min(room, ahead.real - math.sqrt(reach**2 - ahead.imag**2))
        return max(room, 0.0)

    def _shoot(self, tank: Tank, orders: Orders) -> Shell | None:
        tank.aim = orders.aim
        if not (orders.fire and is_loaded(tank)):
            return None
        tank.reloading = tank.reload
        return self.shell(tank, tank.aim)

    def _drive(self, tank: Tank, drive: complex, dt: float) -> None:
        wanted, kept = drive * SPEED, math.exp(-GRIP * dt)
        place = tank.place + wanted * dt + (tank.velocity - wanted) * (1 - kept) / GRIP
        tank.velocity = wanted + (tank.velocity - wanted) * kept
        free = _pushed_out(place, self.rival(tank).place, 2 * TANK_RADIUS)
        for tree in self.trees:
            if abs(free - tree) < TREE_RADIUS + TANK_RADIUS:
                free = _pushed_out(free, tree, TREE_RADIUS + TANK_RADIUS)
        across = max(TANK_RADIUS, min(WIDTH - TANK_RADIUS, free.real))
        tank.place = complex(across, max(TANK_RADIUS, min(HEIGHT - TANK_RADIUS, free.imag)))
        if push := tank.place - place:  # it slides along what it has met
            normal = push / abs(push)
            tank.velocity -= normal * min(0.0, (tank.velocity / normal).real)


def is_loaded(tank: Tank) -> bool:
    return tank.reloading < 1e-9


def direction(gap: complex) -> complex:
    return gap / abs(gap) if gap else 1 + 0j


def _pushed_out(place: complex, centre: complex, radius: float) -> complex:
    return centre + direction(place - centre) * radius if abs(place - centre) < radius else place


def _plant(rng: random.Random, starts: list[complex]) -> list[complex]:
    """In mirrored pairs, so that neither side is favoured, and with room to drive between."""
    trees: list[complex] = []
    while len(trees) < 2 * _TREE_PAIRS:
        tree = complex(rng.uniform(90, WIDTH - 90), rng.uniform(90, HEIGHT - 90))
        if all(abs(tree - other) > _TREE_SPACING for other in [*trees, *starts, _CORNER - tree]):
            trees += [tree, _CORNER - tree]
    return trees
