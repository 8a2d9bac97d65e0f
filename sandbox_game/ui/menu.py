"""The first screen."""

from functools import partial

from ..arena.view import ArenaScreen
from ..duel.view import DuelScreen
from ..hunt.view import HuntScreen
from ..lab.view import LabScreen
from ..skirmish.view import SkirmishScreen
from . import theme
from .canvas import Box, Canvas, large_art
from .window import Screen, Window

_MODES = [
    (ArenaScreen, "Arena", "topdown_tanks/tank_red", "A tank duel against an enemy that learns how you dodge."),
    (HuntScreen, "Hunt", "enemies/slimeBlock", "Collect gems while a pack that has learned to flank hunts you."),
    (DuelScreen, "Duel", "animated_characters/robot/robot_idle", "It finds your habits in a minute. Change them."),
    (LabScreen, "Lab", "items/star", "Paint a world while Q-learning and SARSA learn it, number by number."),
    (
        SkirmishScreen,
        "Skirmish",
        "animated_characters/female_adventurer/femaleAdventurer_idle",
        "Squad tactics against a commander that taught itself.",
    ),
]


class MenuScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.picked, self._mouse = 0, window.canvas.mouse

    def press(self, key: str) -> None:
        self.picked = (self.picked + (key in ("RIGHT", "D")) - (key in ("LEFT", "A"))) % len(_MODES)
        if key in ("1", "2", "3", "4", "5", "ENTER", "RETURN", "SPACE"):
            self._start(int(key) - 1 if key.isdigit() else self.picked)

    def draw(self, canvas: Canvas) -> None:
        canvas.text("npc-brain", 640, 88, theme.TITLE, theme.GOLD, bold=True, align="center")
        canvas.text(
            "Five small games whose NPCs learn while you play", 640, 146, theme.HEADING, theme.MUTED, align="center"
        )
        moved, self._mouse = canvas.mouse != self._mouse, canvas.mouse  # a resting mouse leaves it to the keys
        for number, (_, name, picture, blurb) in enumerate(_MODES):
            box = Box(36 + 245 * number, 205, 228, 400)
            if canvas.clickable(box, partial(self._start, number)) and moved:
                self.picked = number
            x, lit = box.centre[0], number == self.picked
            canvas.panel(box.inset(-2), theme.GOLD if lit else theme.PANEL)
            canvas.panel(box)
            texture = large_art(picture)
            height = min(150, texture.height * 0.8)
            canvas.picture(texture, (x, box.y + 100), (texture.width * height / texture.height, height))
            canvas.text(name, x, box.y + 218, theme.HEADING + 10, bold=True, align="center")
            canvas.text(blurb, x, box.y + 256, colour=theme.MUTED, align="center", wrap=196)
            canvas.text(f"Press {number + 1}, or click", x, box.bottom - 32, colour=theme.GOLD, align="center")

    def _start(self, number: int, *_: float) -> None:
        self.window.open(_MODES[number][0])
