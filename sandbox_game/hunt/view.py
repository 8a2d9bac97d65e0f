"""Hunt on screen."""

import math
import random
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path

import arcade
from PIL import Image, ImageDraw

import brain

from ..saves import Slot, shipped
from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas, art, shape
from ..ui.inspector import inspector
from ..ui.window import Command, Screen, Window, after, turbo
from .game import GEMS_PER_ROUND, LIVES, Game
from .maze import HEIGHT, WIDTH, Maze
from .pack import KIND, SKILLS, Pack, blank, pack_of
from .rules import HUNTERS, TIME_LIMIT
from .training import practice

_CELL = 40
_BOARD = Box(16, 54, WIDTH * _CELL, HEIGHT * _CELL)
_KEYS = {
    "UP": (0, -1),
    "W": (0, -1),
    "DOWN": (0, 1),
    "S": (0, 1),
    "LEFT": (-1, 0),
    "A": (-1, 0),
    "RIGHT": (1, 0),
    "D": (1, 0),
}
_HUNTERS = [("Moss", "enemies/slimeBlock"), ("Saw", "enemies/saw"), ("Buzz", "enemies/bee")]
_SOUNDS = {"gem": "coin1", "caught": "hurt3", "cleared": "upgrade1", "over": "gameover3"}
_BANNERS = {
    "ready": ("Ready?", "Run with the arrows or WASD, or click where to go"),
    "caught": ("Caught!", "The pack will remember what worked"),
    "cleared": ("Round cleared", "The next maze runs faster"),
    "over": ("Game over", "Press Enter, or click, to play again"),
}


class HuntScreen(Screen):
    def __init__(self, window: Window, policy: Path | None = None) -> None:
        super().__init__(window)
        self.slots = {"file": Slot.of_file(KIND, policy, window.tell)} if policy else {}
        self.slots["shipped"] = Slot(KIND, "shipped", lambda: brain.load(shipped("hunt")), window.tell)
        self.slots["network"] = Slot(KIND, "network", lambda: brain.load(shipped("hunt-dqn")), window.tell)
        self.slots["blank"] = Slot(KIND, "blank", blank, window.tell)
        self.name, self.level, self.learning = next(iter(self.slots)), "normal", True
        self.turbo = self.paused = False
        self.watched, self.best, self.clock = 0, 0, 0.0
        self.captures: dict[str, list[float]] = {name: [] for name in self.slots}
        self.game = Game(self._pack(SKILLS[self.level]), None, self._happened)
        self._refresh()

    def commands(self) -> list[Command]:
        return [
            self.switch("P", "Resume" if self.paused else "Pause", "paused"),
            Command("T", "Turbo", self._turbo, self.turbo),
            Command("X", "Wipe memory", self._wipe),
            Command("B", f"Pack: {self.name}", self._next_pack),
            Command("L", f"Learning: {'on' if self.learning else 'off'}", self._switch_learning),
            Command("F", f"Level: {self.level}", self._next_level),
            Command("Tab", "Next hunter", lambda: self._watch((self.watched + 1) % HUNTERS)),
            Command("R", "Reset pack", self._reset),
            self.export(self.slots[self.name].export),
        ]

    def press(self, key: str) -> None:
        if key in _KEYS and not (self.turbo or self.paused):
            self.game.held.append(_KEYS[key])
            self.game.steer(_KEYS[key])
        elif key in ("ENTER", "RETURN", "SPACE") and self.game.phase == "over":
            self.game = Game(self.game.pack, None, self._happened)

    def release(self, key: str) -> None:
        self.game.held = [way for way in self.game.held if way != _KEYS.get(key)]

    def blur(self) -> None:
        self.paused = self.paused or (self.game.phase == "running" and not self.turbo)

    def update(self, dt: float) -> None:
        if self.paused:
            return
        self.clock += dt
        if self.turbo:
            turbo(self._practise)
        else:
            self.game.update(dt)
            self.best = max(self.best, self.game.score)

    def save(self) -> None:
        for slot in self.slots.values():
            slot.save()

    def draw(self, canvas: Canvas) -> None:
        self._draw_status(canvas)
        self._draw_maze(canvas)
        room = widgets.card(canvas, Box(872, 54, 392, 290), "Ticks to catch a scripted player")
        captures = self.captures[self.name]
        if len(captures) > 1:
            recent = captures[-max(1, min(200, len(captures) // 4)) :]
            canvas.text(
                f"now {sum(recent) / len(recent):.0f}",
                room.right,
                73,
                theme.SMALL,
                theme.GOOD,
                bold=True,
                align="right",
            )
            widgets.chart(canvas, room, [(captures, theme.GOOD)], "games", (0, TIME_LIMIT * 0.8))
        else:
            hint = "Press T for turbo: scripted players take over, and this chart follows the pack."
            hint += "\n\nPress X first to see it learn from nothing."
            canvas.text(hint, room.centre[0], room.y + 60, colour=theme.MUTED, align="center", wrap=320)
        pack = self._sparring if self.turbo else self.game.pack
        inspector(
            canvas, Box(872, 356, 392, 298), _HUNTERS[self.watched][0], pack.decision(self.watched), self._name_of
        )
        if self.paused:
            widgets.headline(canvas, "Paused", "Click a hunter to look inside its head")
        elif not self.turbo and self.game.phase != "running":
            widgets.headline(canvas, *_BANNERS[self.game.phase])

    def _draw_status(self, canvas: Canvas) -> None:
        game = self.game
        canvas.text("Hunt", 18, 28, theme.HEADING, theme.GOLD, bold=True)
        if self.turbo:
            canvas.text("Turbo: scripted players have taken over. Press T to play again.", 110, 28)
            return
        canvas.text(f"Round {game.round}", 92, 28, bold=True)
        canvas.text(f"Gems {game.gems} / {GEMS_PER_ROUND}", 182, 28, bold=True)
        canvas.text(f"Score {game.score:,}", 290, 28, bold=True)
        canvas.text(f"Best {self.best:,}", 402, 28, colour=theme.MUTED)
        for life in range(LIVES):
            colour = theme.BAD if life < game.lives else theme.RAISED
            canvas.picture(shape("heart"), (530 + 28 * life, 28), (24, 24), colour)

    def _draw_maze(self, canvas: Canvas) -> None:
        game = self.game
        chase = self._shown if self.turbo else game.chase
        spots = chase.maze.spots
        canvas.picture(_walls(chase.maze), _BOARD.centre, (_BOARD.width, _BOARD.height))
        canvas.clickable(_BOARD, self._click, drag=True)
        for gem in chase.gems:
            size = 50 + 4 * math.sin(4 * self.clock + gem)
            canvas.picture(art("items/gemYellow"), _place(spots[gem]), (size, size))
        x, y = _place(spots[chase.player] if self.turbo else game.player_place())
        pose = f"walk{int(self.clock * 14) % 8}" if game.phase == "running" and game.heading != (0, 0) else "idle"
        canvas.picture(shape("disc"), (x, y), (40, 40), theme.faded(theme.BLUE, 0.3))
        runner = art(f"animated_characters/female_adventurer/femaleAdventurer_{pose}")
        canvas.picture(runner, (x, y - 7), (-39 if game.heading[0] < 0 else 39, 52))
        places = [spots[cell] for cell in chase.hunters] if self.turbo else list(map(game.hunter_place, range(HUNTERS)))
        for hunter in range(HUNTERS):
            self._draw_hunter(canvas, hunter, places)

    def _draw_hunter(self, canvas: Canvas, hunter: int, places: Sequence[tuple[float, float]]) -> None:
        """Hunters that share a cell shrink and make room for one another."""
        nearest = sorted(math.dist(places[hunter], other) for other in places)[1]
        crowded, corner = max(0.0, 1 - nearest), 2 * math.pi * hunter / HUNTERS
        x, y = _place(places[hunter])
        x += 17 * crowded * math.sin(corner)
        y += 2 * math.sin(9 * self.clock + 2 * hunter) - 17 * crowded * math.cos(corner)
        size, picture = 38 - 11 * crowded, _HUNTERS[hunter][1]
        if hunter == self.watched:
            canvas.picture(shape("ring"), (x, y), (1.25 * size, 1.25 * size), theme.GOLD)
        canvas.picture(art(picture), (x, y), (size, size), angle=self.clock * 300 % 360 if "saw" in picture else 0)
        canvas.clickable(Box(x - size / 2, y - size / 2, size, size), partial(self._watch, hunter))

    def _name_of(self, action: object) -> str:
        """A cell is named by its place."""
        maze = (self._shown if self.turbo else self.game.chase).maze
        return "to {}, {}".format(*maze.spots[action % len(maze.spots)]) if isinstance(action, int) else str(action)

    def _click(self, x: float, y: float) -> None:
        across, down = (to - at for to, at in zip((x, y), _place(self.game.player_place()), strict=True))
        key = ("RIGHT" if across > 0 else "LEFT") if abs(across) > abs(down) else "DOWN" if down > 0 else "UP"
        self.press("ENTER" if self.game.phase == "over" else key)
        self.release(key)

    def _watch(self, hunter: int, *_: float) -> None:
        self.watched = hunter

    def _happened(self, event: str) -> None:
        self.window.sound(_SOUNDS[event])

    def _practise(self) -> None:
        self._shown = next(self._practice)
        self.captures[self.name].append(self._shown.ticks)

    def _pack(self, skill: float) -> Pack:
        return pack_of(self.slots[self.name].policy, learning=self.learning, skill=skill, seed=random.getrandbits(32))

    def _turbo(self) -> None:
        self.turbo, self.paused = not self.turbo, False

    def _next_pack(self) -> None:
        self.name = after(self.name, list(self.slots))
        self._refresh()

    def _switch_learning(self) -> None:
        self.learning = not self.learning
        self._refresh()

    def _next_level(self) -> None:
        self.level = after(self.level, list(SKILLS))
        self._refresh()

    def _refresh(self) -> None:
        self.game.change_pack(self._pack(SKILLS[self.level]))
        self._sparring = self._pack(1.0)
        self._practice, self._shown = practice(self._sparring, random.getrandbits(32)), self.game.chase

    def _reset(self) -> None:
        self.slots[self.name].reset()
        self.captures[self.name].clear()
        self._refresh()
        self.window.tell(f"The {self.name} pack has forgotten all that it learned here.")

    def _wipe(self) -> None:
        self.name, self.learning = "blank", True
        self._reset()
        self.window.tell("This pack knows nothing. Play against it, or press T and watch it learn.")


def _place(spot: tuple[float, float]) -> tuple[float, float]:
    return _BOARD.x + (spot[0] + 0.5) * _CELL, _BOARD.y + (spot[1] + 0.5) * _CELL


@lru_cache(maxsize=2)
def _walls(maze: Maze) -> arcade.Texture:
    """Walls are drawn thin, which leaves the corridors roomy."""
    image = Image.new("RGBA", (WIDTH * _CELL, HEIGHT * _CELL), theme.FLOOR)
    pen = ImageDraw.Draw(image)
    walls = {(x, y) for x in range(WIDTH) for y in range(HEIGHT)} - maze.cells.keys()
    for drop, colour in (5, theme.RAISED), (0, theme.WALL):
        for x, y in walls:
            for far_x, far_y in {(x, y), (x + 1, y), (x, y + 1)} & walls:
                corners = x * _CELL + 9, y * _CELL + 7 + drop, far_x * _CELL + 30, far_y * _CELL + 28 + drop
                pen.rounded_rectangle(corners, 6, colour)
    return arcade.Texture(
        image, hit_box_algorithm=arcade.hitbox.algo_bounding_box, hash=f"maze {hash(tuple(maze.spots))}"
    )
