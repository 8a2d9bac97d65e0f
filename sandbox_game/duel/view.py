"""Duel on screen."""

import math
from functools import partial
from pathlib import Path

import brain

from ..saves import Slot
from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas, art, large_art, shape
from ..ui.inspector import inspector
from ..ui.window import Command, Screen, Window, turbo
from .match import IMPACT, Match
from .opponent import KIND, Opponent, blank, findings
from .rules import BEATS, HEALTH, MOVES
from .training import share_won

_ARENA = Box(16, 54, 840, 452)
_GROUND = _ARENA.bottom - 56
_KEYS = {"A": "strike", "LEFT": "strike", "S": "block", "DOWN": "block", "D": "grab", "RIGHT": "grab"}
_COLOURS = {"strike": theme.BAD, "block": theme.BLUE, "grab": theme.GOOD}
_POSES = {"strike": "walk3", "block": "idle", "grab": "jump"}
_YOU = "animated_characters/female_adventurer/femaleAdventurer_"
_ROBOT = "animated_characters/robot/robot_"


class DuelScreen(Screen):
    def __init__(self, window: Window, policy: Path | None = None) -> None:
        super().__init__(window)
        self.slot = Slot.of_file(KIND, policy, window.tell) if policy else Slot(KIND, "opponent", blank, window.tell)
        if not isinstance(self.slot.policy, brain.QTable):
            raise ValueError(f"{policy} does not fit duel, which needs a table")
        self.match = Match(Opponent(self.slot.policy))
        self.clock, self.inspecting = 0.0, False
        self._found = findings(self.slot.policy)

    def commands(self) -> list[Command]:
        learning = self.match.opponent.learning
        return [
            Command("T", "Turbo", self.match.switch_stand_in, self.match.stand_in is not None),
            Command("L", f"Learning: {'on' if learning else 'off'}", lambda: self._replace(not learning)),
            Command("Tab", "Inspector", self._inspect, self.inspecting),
            Command("X", "Wipe memory", self._reset),
            Command("E", "Export", lambda: self.window.tell(f"Exported to {self.slot.export()}")),
        ]

    def press(self, key: str) -> None:
        if key in _KEYS:
            self._queue(_KEYS[key])

    def update(self, dt: float) -> None:
        match, exchanges = self.match, len(self.match.results)
        self.clock += dt
        if match.stand_in:
            turbo(match.spar)
        elif match.update(dt):
            self.window.sound(("rockHit2", "hurt2", "hit3")[match.results[-1]])
        if len(match.results) != exchanges:
            self._found = findings(self.slot.policy)

    def save(self) -> None:
        self.slot.save()

    def draw(self, canvas: Canvas) -> None:
        match = self.match
        canvas.text("Duel", 18, 28, theme.HEADING, theme.GOLD, bold=True)
        status = f"Rounds: you {match.rounds['you']}, robot {match.rounds['robot']}"
        canvas.text(
            f"Turbo: a scripted {match.stand_in} has taken over." if match.stand_in else status, 110, 28, bold=True
        )
        self._draw_arena(canvas)
        self._draw_moves(canvas)
        room = widgets.card(canvas, Box(872, 54, 392, 290), "The robot's wins, % of decided exchanges")
        recent = match.results[-240:]
        shares = [100 * share_won(recent[max(0, end - 20) : end]) for end in range(4, len(recent) + 1, 4)]
        widgets.chart(canvas, room, [(shares, theme.BAD)], "exchanges", (0, 100), len(recent))
        if self.inspecting:
            inspector(canvas, Box(872, 356, 392, 298), "the robot, last exchange", match.opponent.decision)
        else:
            self._draw_findings(canvas, widgets.card(canvas, Box(872, 356, 392, 298), "What it has found out"))
        if match.fight.over and match.since > 1 and not match.stand_in:
            title, colour = (
                ("You win the round", theme.GOOD) if match.fight.player_health else ("The robot wins", theme.BAD)
            )
            widgets.banner(
                canvas, Box(16, 110, 840, 160), title, "It keeps what it has learned. Change your habits.", colour
            )

    def _draw_arena(self, canvas: Canvas) -> None:
        match = self.match
        fight, outcome = match.fight, match.results[-1] if match.results else 0
        struck = IMPACT <= match.since < 1
        shake = 7 * math.sin(60 * match.since) * (1 - match.since) if struck and outcome else 0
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
            health += hurt and match.since < IMPACT
            widgets.bar(
                canvas,
                gauge,
                health / HEALTH,
                theme.WHITE if hurt and struck and match.since < 0.5 else theme.GOLD,
                from_right=facing < 0,
            )
            self._draw_fighter(canvas, pictures, move, facing, hurt, shake, down=not health)
        canvas.clickable(Box(500, 230, 200, 220), self._inspect)
        if struck and outcome:
            burst = 90 + 160 * (match.since - IMPACT)
            canvas.picture(
                art("items/star"),
                (436 - outcome * 60, _GROUND - 100),
                (burst, burst),
                theme.faded(theme.WHITE, 1.6 - 2 * match.since),
                200 * match.since,
            )
        if match.results and match.since >= IMPACT and not (fight.over and match.since > 1):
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
        elif not match.results:
            canvas.text(
                "Pick a move. The robot chooses before it sees yours.", 436, 160, colour=theme.MUTED, align="center"
            )

    def _draw_fighter(
        self, canvas: Canvas, pictures: str, move: str | None, facing: int, hurt: bool, shake: float, *, down: bool
    ) -> None:
        match = self.match
        acting = match.since < 1 and move is not None
        reeling = acting and hurt and match.since >= IMPACT
        thrust = min(match.since / IMPACT, (1 - match.since) / (1 - IMPACT)) if acting else 0.0
        x = 436 - facing * (150 - thrust * (30 if move == "block" or reeling else 85)) + shake
        y = _GROUND - 128 + (0 if acting else 2 * math.sin(5 * self.clock + facing))
        pose = "fall" if reeling or down else _POSES[move] if acting and move else "idle"
        angle = -facing * (75 if down else 16 * thrust if reeling else 0)
        canvas.picture(
            large_art(pictures + pose),
            (x, y + 80 * down),
            (192 * facing, 256),
            theme.BAD if reeling else theme.WHITE,
            angle,
        )
        if acting and move:
            _emblem(canvas, move, (x + facing * 72, y + 44), 50 + 40 * thrust, facing)

    def _draw_moves(self, canvas: Canvas) -> None:
        match = self.match
        for place, move in enumerate(MOVES):
            box = Box(16 + 284 * place, 518, 272, 136)
            hovered = canvas.clickable(box, partial(self._queue, move))
            canvas.panel(
                box, theme.RAISED if hovered or (match.since < 1 and match.fight.player_move == move) else theme.PANEL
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
        self.match.queue(move)

    def _inspect(self, *_: float) -> None:
        self.inspecting = not self.inspecting

    def _replace(self, learning: bool) -> None:
        self.match.opponent = Opponent(self.slot.policy, learning=learning)

    def _reset(self) -> None:
        self.slot.reset()
        self._replace(self.match.opponent.learning)
        self.match.start_over()
        self._found = findings(self.slot.policy)
        self.window.tell("The robot has forgotten your habits.")


def _emblem(canvas: Canvas, move: str, at: tuple[float, float], size: float, facing: int) -> None:
    """A spearhead, a shield or a snare."""
    if move == "block":
        canvas.picture(shape("disc"), at, (size, size), theme.faded(_COLOURS[move], 0.55))
    if move == "grab":
        canvas.picture(shape("ring"), at, (size * 0.55, size * 0.55), _COLOURS[move])
    canvas.picture(shape("arrow" if move == "strike" else "ring"), at, (size, size), _COLOURS[move], 90 * facing)
