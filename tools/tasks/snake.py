"""Snake on a 20 by 20 board with the usual eleven booleans: +10 for food, and -10 for dying."""

import random
from collections import deque

SIZE = 20
TURNS = {"straight": 1, "right": 1j, "left": -1j}
ACTIONS = list(TURNS)
WAYS = {"east": 1, "south": 1j, "west": -1, "north": -1j}
NAMES = [f"danger {turn}" for turn in TURNS] + [f"{what} {way}" for what in ("heading", "food") for way in WAYS]
FEATURES = dict.fromkeys(NAMES, bool)
PATIENCE = 200  # moves without food before a game is stopped


class Snake:
    def __init__(self, rng):
        middle = complex(SIZE // 2, SIZE // 2)
        self.rng, self.body, self.heading = rng, deque([middle, middle - 1, middle - 2]), 1
        self.drop_food()

    def drop_food(self):
        self.food = self.body[0]
        while self.food in self.body:
            self.food = complex(self.rng.randrange(SIZE), self.rng.randrange(SIZE))

    def is_deadly(self, spot):
        return not (0 <= spot.real < SIZE and 0 <= spot.imag < SIZE) or spot in self.body

    def senses(self):
        head = self.body[0]
        dangers = [self.is_deadly(head + self.heading * turn) for turn in TURNS.values()]
        headings = [self.heading == way for way in WAYS.values()]
        return dangers + headings + [((self.food - head) / way).real > 0 for way in WAYS.values()]

    def step(self, action):
        """Returns whether it ate, and whether it died."""
        self.heading *= TURNS[action]
        head = self.body[0] + self.heading
        if self.is_deadly(head):
            return False, True
        self.body.appendleft(head)
        ate = head == self.food
        self.drop_food() if ate else self.body.pop()
        return ate, False


def script(senses):
    """Towards the food where that is safe."""
    heading = list(WAYS.values())[senses[3:7].index(True)]
    towards = [way for way, there in zip(WAYS.values(), senses[7:], strict=True) if there]
    return min(TURNS, key=lambda turn: (senses[ACTIONS.index(turn)], heading * TURNS[turn] not in towards))


def poor_script(senses):
    """Straight on while that is safe, with no eye for food."""
    return min(TURNS, key=lambda turn: senses[ACTIONS.index(turn)])


def play(npc, seed, script=None):
    """Returns the food eaten."""
    game, eaten, hungry, died = Snake(random.Random(seed)), 0, 0, False
    while not died and hungry < PATIENCE:
        senses = game.senses()
        ate, died = game.step(npc.tick(senses, suggest=script and script(senses)))
        npc.reward(10 * ate)
        eaten, hungry = eaten + ate, 0 if ate else hungry + 1
    npc.end(-10) if died else npc.interrupt(game.senses())
    return eaten
