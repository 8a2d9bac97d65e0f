"""Duel on screen."""

from __future__ import annotations

import math
import random
from functools import partial
from pathlib import Path

import brain

from ..saves import Slot
from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas, art, shape
from ..ui.inspector import inspector
from ..ui.window import Command, Screen, Window, turbo
from .opponent import KIND, Opponent, blank, findings
from .players import HABITS
from .rules import BEATS, EXCHANGE, HEALTH, MOVES, Fight
from .training import share_won, sparring

_ARENA = Box(16, 54, 840, 452)
_GROUND = _ARENA.bottom - 56
_KEYS = {"A": "strike", "LEFT": "strike", "S": "block", "DOWN": "block", "D": "grab", "RIGHT": "grab"}
_COLOURS = {"strike": theme.BAD, "block": theme.BLUE, "grab": theme.GOOD}
_POSES = {"strike": "walk3", "block": "idle", "grab": "jump"}
_YOU = "animated_characters/female_adventurer/femaleAdventurer_"
_ROBOT = "animated_characters/robot/robot_"
_IMPACT = 0.25  # how far into an exchange the blow lands


class DuelScreen(Screen):
    def __init__(self, window: Window, policy: Path | None = None) -> None:
        super().__init__(window)
        self.slot = Slot.of_file(KIND, policy, window.tell) if policy else Slot(KIND, "opponent", blank, window.tell)
        if not isinstance(self.slot.policy, brain.QTable):
            raise ValueError(f"{policy} does not fit duel, which needs a table")
        self.fight, self.opponent = Fight(), Opponent(self.slot.policy)
        self.results: list[int] = []
        self.rounds = {"you": 0, "robot": 0}
        self.queued: str | None = None
        self.since = math.inf  # exchanges' worth of time since the last one
        self.clock, self.inspecting = 0.0, False
        self.stand_in: str | None = None
        self._found = findings(self.slot.policy)

    def commands(self) -> list[Command]:
        learning = self.opponent.learning
        return [
            Command("T", "Turbo", self._turbo, self.stand_in is not None),
            Command("L", f"Learning: {'on' if learning else 'off'}", lambda: self._replace(not learning)),
            Command("Tab", "Inspector", self._inspect, self.inspecting),
            Command("R", "Wipe memory", self._reset),
            Command("E", "Export", lambda: self.window.tell(f"Exported to {self.slot.export()}")),
        ]

    def press(self, key: str) -> None:
        if key in _KEYS:
            self._queue(_KEYS[key])

    def update(self, dt: float) -> None:
        before, self.since = self.since, self.since + dt / EXCHANGE
        self.clock += dt
        if self.stand_in:
            turbo(lambda: self.results.append(next(self._sparring)))
            self._found = findings(self.slot.policy)
        elif before < _IMPACT <= self.since:
            self.window.sound(("rockHit2", "hurt2", "hit3")[self.results[-1]])
        elif self.fight.over:
            self.queued = None
            if self.since > 4:
                self.rounds["you" if self.fight.player_health else "robot"] += 1
                self.fight.next_round()
        elif self.queued and self.since >= 1:
            move, self.queued, self.since = self.queued, None, 0.0
            self.results.append(self.opponent.exchange(self.fight, lambda: move))
            self._found = findings(self.slot.policy)

    def save(self) -> None:
        self.slot.save()

    def draw(self, canvas: Canvas) -> None:
        canvas.text("Duel", 18, 28, theme.HEADING, theme.GOLD, bold=True)
        status = f"Rounds: you {self.rounds['you']}, robot {self.rounds['robot']}"
        canvas.text(
            f"Turbo: a scripted {self.stand_in} has taken over." if self.stand_in else status, 110, 28, bold=True
        )
        self._draw_arena(canvas)
        self._draw_moves(canvas)
        room = widgets.card(canvas, Box(872, 54, 392, 290), "The robot's wins, % of decided exchanges")
        recent = self.results[-240:]
        shares = [100 * share_won(recent[max(0, end - 20) : end]) for end in range(4, len(recent) + 1, 4)]
        widgets.chart(canvas, room, [(shares, theme.BAD)], "exchanges", (0, 100), len(recent))
        if self.inspecting:
            inspector(canvas, Box(872, 356, 392, 298), "the robot, last exchange", self.opponent.decision)
        else:
            self._draw_findings(canvas, widgets.card(canvas, Box(872, 356, 392, 298), "What it has found out"))
        if self.fight.over and self.since > 1 and not self.stand_in:
            title, colour = (
                ("You win the round", theme.GOOD) if self.fight.player_health else ("The robot wins", theme.BAD)
            )
            widgets.banner(
                canvas, Box(16, 110, 840, 160), title, "It keeps what it has learned. Change your habits.", colour
            )

    def _draw_arena(self, canvas: Canvas) -> None:
        fight, outcome = self.fight, self.results[-1] if self.results else 0
        struck = _IMPACT <= self.since < 1
        shake = 7 * math.sin(60 * self.since) * (1 - self.since) if struck and outcome else 0
        canvas.panel(_ARENA)
        canvas.picture(shape("disc"), (436, 300), (250, 250), theme.faded(theme.VIOLET, 0.07))
        for tile in range(15):
            canvas.picture(art("tiles/stoneMid"), (_ARENA.x + 28 + 56 * tile, _GROUND + 28), (56.5, 56), theme.MUTED)
        fighters = (
            ("You", _YOU, fight.player_move, fight.player_health, 1),
            ("Robot", _ROBOT, fight.opponent_move, fight.opponent_health, -1),
        )
        for name, pictures, move, health, facing in fighters:
            hurt = outcome == facing
            gauge = Box(40 if facing > 0 else 472, 98, 360, 18)
            canvas.text(name, 436 - facing * 396, 80, bold=True, align="left" if facing > 0 else "right")
            health += hurt and self.since < _IMPACT
            widgets.bar(
                canvas,
                gauge,
                health / HEALTH,
                theme.WHITE if hurt and struck and self.since < 0.5 else theme.GOLD,
                from_right=facing < 0,
            )
            self._draw_fighter(canvas, pictures, move, facing, hurt, shake, down=not health)
        canvas.clickable(Box(500, 230, 200, 220), self._inspect)
        if struck and outcome:
            burst = 90 + 160 * (self.since - _IMPACT)
            canvas.picture(
                art("items/star"),
                (436 - outcome * 60, _GROUND - 100),
                (burst, burst),
                theme.faded(theme.WHITE, 1.6 - 2 * self.since),
                200 * self.since,
            )
        if self.results and self.since >= _IMPACT and not (fight.over and self.since > 1):
            mine, theirs = fight.player_move, fight.opponent_move
            verdicts = (f"Both {mine}: a draw", f"Its {theirs} beats your {mine}", f"Your {mine} beats its {theirs}")
            canvas.text(
                verdicts[outcome],
                436,
                160,
                theme.HEADING,
                (theme.MUTED, theme.BAD, theme.GOOD)[outcome],
                bold=True,
                align="center",
            )
        elif not self.results:
            canvas.text(
                "Pick a move. The robot chooses before it sees yours.", 436, 160, colour=theme.MUTED, align="center"
            )

    def _draw_fighter(
        self, canvas: Canvas, pictures: str, move: str | None, facing: int, hurt: bool, shake: float, *, down: bool
    ) -> None:
        acting = self.since < 1 and move is not None
        reeling = acting and hurt and self.since >= _IMPACT
        thrust = min(self.since / _IMPACT, (1 - self.since) / (1 - _IMPACT)) if acting else 0.0
        x = 436 - facing * (150 - thrust * (30 if move == "block" or reeling else 85)) + shake
        y = _GROUND - 128 + (0 if acting else 2 * math.sin(5 * self.clock + facing))
        pose = "fall" if reeling or down else _POSES[move] if acting and move else "idle"
        angle = -facing * (75 if down else 16 * thrust if reeling else 0)
        canvas.picture(
            art(pictures + pose), (x, y + 80 * down), (192 * facing, 256), theme.BAD if reeling else theme.WHITE, angle
        )
        if acting and move:
            _emblem(canvas, move, (x + facing * 72, y + 44), 50 + 40 * thrust, facing)

    def _draw_moves(self, canvas: Canvas) -> None:
        for place, move in enumerate(MOVES):
            box = Box(16 + 284 * place, 518, 272, 136)
            hovered = canvas.clickable(box, partial(self._queue, move))
            canvas.panel(
                box, theme.RAISED if hovered or (self.since < 1 and self.fight.player_move == move) else theme.PANEL
            )
            _emblem(canvas, move, (box.x + 58, box.centre[1]), 70, 1)
            canvas.text(move.title(), box.x + 112, box.y + 38, theme.HEADING, _COLOURS[move], bold=True)
            canvas.text("beats", box.x + 112, box.y + 70)
            canvas.text(BEATS[move], box.x + 161, box.y + 70, colour=_COLOURS[BEATS[move]], bold=True)
            keys = " or ".join(key.title() for key, bound in _KEYS.items() if bound == move)
            canvas.text(keys, box.x + 112, box.y + 102, theme.SMALL, theme.GOLD, bold=True)

    def _draw_findings(self, canvas: Canvas, room: Box) -> None:
        for line, finding in enumerate(self._found[:4]):
            y = room.y + 16 + 52 * line
            canvas.text(finding.words, room.x, y)
            canvas.text(f"{finding.chance:.0%}", room.right, y, colour=theme.GOLD, align="right")
            widgets.bar(canvas, Box(room.x, y + 16, room.width, 6), finding.chance, theme.GOLD)
        if not self._found:
            canvas.text("No habits yet. It is watching.", *room.centre, colour=theme.MUTED, align="center")
        canvas.text("Click the robot to look inside its head.", room.x, room.bottom - 5, theme.SMALL, theme.MUTED)

    def _queue(self, move: str, *_: float) -> None:
        self.queued = None if self.stand_in else move

    def _inspect(self, *_: float) -> None:
        self.inspecting = not self.inspecting

    def _turbo(self) -> None:
        self.stand_in, self.since = None if self.stand_in else random.choice(list(HABITS)), math.inf
        self.fight.next_round()
        self._replace(self.opponent.learning)

    def _replace(self, learning: bool) -> None:
        self.opponent = Opponent(self.slot.policy, learning=learning)
        if self.stand_in:
            self._sparring = sparring(self.opponent, self.fight, HABITS[self.stand_in], random.Random())

    def _reset(self) -> None:
        self.slot.reset()
        self.fight, self.results, self.since, self._found = Fight(), [], math.inf, findings(self.slot.policy)
        self._replace(self.opponent.learning)
        self.window.tell("The robot has forgotten your habits.")


def _emblem(canvas: Canvas, move: str, at: tuple[float, float], size: float, facing: int) -> None:
    """A spearhead, a shield or a snare."""
    if move == "block":
        canvas.picture(shape("disc"), at, (size, size), theme.faded(_COLOURS[move], 0.55))
    if move == "grab":
        canvas.picture(shape("ring"), at, (size * 0.55, size * 0.55), _COLOURS[move])
    canvas.picture(shape("arrow" if move == "strike" else "ring"), at, (size, size), _COLOURS[move], 90 * facing)
