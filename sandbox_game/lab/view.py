"""The Lab on screen."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas, art, shape
from ..ui.inspector import inspector
from ..ui.window import Command, Screen, Window, turbo
from .bench import Bench
from .experiment import Agent
from .rules import FLOOR, GOAL, ICE, MOVES, PIT, PRESETS, START, WALL, Spot

_BRUSHES = {WALL: "Wall", GOAL: "Goal", PIT: "Pit", ICE: "Ice", START: "Start", FLOOR: "Erase"}
_SLIDERS = {
    "alpha": (1.0, 0.01),
    "gamma": (0.99, 0.01),
    "epsilon": (1.0, 0.01),
    "traces": (1.0, 0.05),
    "planning": (50, 1),
}
_NAMES = {"q": "Q-learning", "sarsa": "SARSA"}
_COLOURS = {"q": theme.GOLD, "sarsa": theme.VIOLET}
_ARROWS = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
_STEP = 0.1  # seconds


class LabScreen(Screen):
    def __init__(self, window: Window, policy: Path | None = None, world: Path | None = None) -> None:
        super().__init__(window)
        self.bench = Bench(policy, world, window.tell)
        self.brush, self.slider, self.preset, self.watched = WALL, 0, 0, 0
        self.cursor: Spot | None = None
        self.paused = self.turbo = False
        self._waited = 0.0

    def commands(self) -> list[Command]:
        return [
            Command("P", "Resume" if self.paused else "Pause", self._pause, self.paused),
            Command("N", "One step", self._single_step),
            Command("T", "Turbo", self._turbo, self.turbo),
            Command("W", "Next world", self._next_world),
            Command("Tab", "Other agent", lambda: self._watch(1 - self.watched)),
            Command("X", "Wipe memory", lambda: self.bench.reset(self.bench.experiment.world)),
            Command(
                "E", "Save", lambda: self.window.tell(f"Saved the world and both policies in {self.bench.export()}")
            ),
            Command("O", "Open last save", lambda: self.window.tell(f"Opened {self.bench.open_latest()}")),
        ]

    def press(self, key: str) -> None:
        experiment = self.bench.experiment
        if key in list("123456"):
            self.brush = list(_BRUSHES)[int(key) - 1]
        elif key in _ARROWS:
            row, column = self.cursor or experiment.world.start
            moved = row + _ARROWS[key][0], column + _ARROWS[key][1]
            self.cursor = moved if moved in experiment.world.spots() else (row, column)
        elif key == "SPACE" and self.cursor:
            self._paint(self.cursor)
        elif key == "S":
            self.slider = (self.slider + 1) % len(_SLIDERS)
        elif key in ("A", "D"):
            name = list(_SLIDERS)[self.slider]
            share = getattr(experiment.settings, name) / _SLIDERS[name][0]
            self._slide(self.slider, max(0.0, min(1.0, share + (0.05 if key == "D" else -0.05))))

    def update(self, dt: float) -> None:
        if self.paused:
            return
        if self.turbo:
            turbo(self._hurry)
        self._waited += dt
        if self._waited >= _STEP:
            self._waited %= _STEP
            self._step()

    def save(self) -> None:
        self.bench.save()

    def draw(self, canvas: Canvas) -> None:
        experiment = self.bench.experiment
        canvas.text("Lab", 18, 32, theme.HEADING, theme.GOLD, bold=True)
        for place, (tile, name) in enumerate(_BRUSHES.items()):
            box = Box(90 + 84 * place, 10, 78, 44)
            widgets.button(
                canvas, box, str(place + 1), name, partial(setattr, self, "brush", tile), lit=tile == self.brush
            )
        canvas.text(
            "Paint either grid with the mouse, or with the arrows and Space.", 624, 18, theme.SMALL, theme.MUTED
        )
        canvas.text("Green is worth most, red least. Arrows show the best move.", 624, 37, theme.SMALL, theme.MUTED)
        for number, agent in enumerate(experiment.agents):
            self._draw_agent(canvas, Box(16 + 630 * number, 64, 618, 364), number, agent)
        room = widgets.card(canvas, Box(16, 440, 300, 214), "Settings")
        canvas.text("S picks, A and D slide", room.right, 459, theme.SMALL, theme.MUTED, align="right")
        for line, (name, (top, _)) in enumerate(_SLIDERS.items()):
            value, box = getattr(experiment.settings, name), Box(room.x, room.y + 33 * line, room.width, 33)
            widgets.slider(
                canvas, box, name, f"{value:g}", value / top, partial(self._slide, line), line == self.slider
            )
        room = widgets.card(canvas, Box(328, 440, 306, 214), "Return per episode")
        widgets.chart(canvas, room, [(agent.returns, _COLOURS[agent.rule]) for agent in experiment.agents], "episodes")
        agent = experiment.agents[self.watched]
        self._draw_update(
            canvas, widgets.card(canvas, Box(646, 440, 300, 214), f"{_NAMES[agent.rule]}'s last update"), agent
        )
        inspector(canvas, Box(958, 440, 306, 214), _NAMES[agent.rule], agent.npc.decision())

    def _draw_agent(self, canvas: Canvas, box: Box, number: int, agent: Agent) -> None:
        experiment = self.bench.experiment
        world, answer = experiment.world, experiment.answer()
        canvas.panel(box)
        canvas.clickable(box, partial(self._watch, number))
        canvas.text(_NAMES[agent.rule], box.x + 14, box.y + 19, colour=_COLOURS[agent.rule], bold=True)
        gap = f"values are {experiment.distance(agent):.2f} from value iteration's, on average"
        canvas.text(gap, box.right - 14, box.y + 19, theme.SMALL, theme.MUTED, align="right")
        rows, columns = len(world.rows), len(world.rows[0])
        size = min((box.width - 28) // columns, (box.height - 48) // rows)
        grid = Box(
            box.centre[0] - size * columns / 2, box.centre[1] + 12 - size * rows / 2, size * columns, size * rows
        )
        canvas.clickable(
            grid, lambda x, y: self._paint((int((y - grid.y) // size), int((x - grid.x) // size))), drag=True
        )
        low, high = min(answer.values()), max(answer.values())

        def square(spot: Spot) -> Box:
            return Box(grid.x + size * spot[1], grid.y + size * spot[0], size, size).inset(1)

        for spot in world.spots():
            tile, place, values = world.tile(spot), square(spot), agent.policy.values(spot).tolist()
            known = spot in answer and any(values)
            heat = _heat((max(values) - low) / (high - low or 1)) if known else theme.FLOOR
            canvas.fill(place, {WALL: theme.WALL, PIT: theme.BACKGROUND}.get(tile, heat))
            if tile in (GOAL, PIT):
                canvas.picture(art("items/star" if tile == GOAL else "tiles/lava"), place.centre, (place.width,) * 2)
            elif tile in (ICE, START):
                colour = theme.faded(theme.ICE, 0.6) if tile == ICE else theme.TEXT
                canvas.picture(shape("square" if tile == ICE else "ring"), place.centre, (size * 0.8,) * 2, colour)
            if spot in answer:
                turn = 90 * list(MOVES).index(agent.policy.best(spot))
                canvas.picture(
                    shape("arrow"), place.centre, (size * 0.4,) * 2, theme.faded(theme.WHITE, 0.85 * known), turn
                )
        if self.cursor:
            canvas.fill(square(self.cursor), theme.faded(theme.WHITE, 0.35))
        place = square(agent.walk.spot)
        canvas.picture(
            shape("disc"),
            place.centre,
            (size * 0.9,) * 2,
            theme.faded(_COLOURS[agent.rule], 1 if number == self.watched else 0.6),
        )
        canvas.picture(
            art("animated_characters/robot/robot_idle"),
            (place.centre[0], place.centre[1] - size * 0.12),
            (size * 0.72, size * 0.96),
        )
        canvas.clickable(place, partial(self._watch, number))

    def _draw_update(self, canvas: Canvas, room: Box, agent: Agent) -> None:
        last, settings = agent.last, self.bench.experiment.settings
        if last is None:
            return
        following = "best next" if agent.rule == "q" else "next"
        new = last.before + settings.alpha * last.td_error
        future = f"{settings.gamma:g} · {_term(last.future)}"
        lines = [
            (f"Moved {last.move} from {last.spot}", theme.TEXT),
            (f"error = reward + gamma · {following} - old", theme.MUTED),
            (f"{last.td_error:z.2f} = {last.reward:g} + {future} - {_term(last.before)}", theme.TEXT),
            ("new = old + alpha · error", theme.MUTED),
            (f"{new:z.2f} = {last.before:z.2f} + {settings.alpha:g} · {_term(last.td_error)}", theme.TEXT),
            (f"planning then made it {last.after:.2f}" if settings.planning else "", theme.MUTED),
        ]
        for line, (text, colour) in enumerate(lines):
            canvas.text(
                text, room.x, room.y + 12 + 28 * line, theme.SMALL if colour == theme.MUTED else theme.BODY, colour
            )

    def _pause(self) -> None:
        self.paused = not self.paused

    def _turbo(self) -> None:
        self.turbo, self.paused = not self.turbo, False

    def _hurry(self) -> None:
        for agent in self.bench.experiment.agents:
            for _ in range(50):
                agent.step()

    def _step(self) -> None:
        for agent in self.bench.experiment.agents:
            agent.watched_step()

    def _single_step(self) -> None:
        self.paused = True
        self._step()

    def _watch(self, number: int, *_: float) -> None:
        self.watched = number

    def _paint(self, spot: Spot) -> None:
        experiment = self.bench.experiment
        if spot in experiment.world.spots() and experiment.world.tile(spot) != self.brush:
            experiment.repaint(experiment.world.painted(spot, self.brush))

    def _slide(self, line: int, share: float) -> None:
        experiment, self.slider = self.bench.experiment, line
        name, (top, notch) = list(_SLIDERS.items())[line]
        change: dict[str, Any] = {name: round(round(share * top / notch) * notch, 2)}
        if (settings := replace(experiment.settings, **change)) != experiment.settings:
            experiment.tune(settings)

    def _next_world(self) -> None:
        self.preset, self.cursor = (self.preset + 1) % len(PRESETS), None
        self.bench.reset(list(PRESETS.values())[self.preset])


def _term(number: float) -> str:
    return f"({number:.2f})" if number < -0.005 else f"{abs(number):.2f}"


def _heat(share: float) -> theme.Colour:
    share = max(0.0, min(1.0, share))
    return theme.blend(theme.RAISED, theme.BAD if share < 0.5 else theme.GOOD, abs(share - 0.5) * 1.4)
