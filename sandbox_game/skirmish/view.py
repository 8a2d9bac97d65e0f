"""Skirmish on screen."""

import random
from collections.abc import Iterator
from pathlib import Path

import brain

from ..saves import Slot, shipped
from ..ui import theme, widgets
from ..ui.canvas import Canvas
from ..ui.window import Command, Screen, Window, turbo
from . import board, panels
from .commander import KIND, Commander, recruit
from .match import Match
from .rules import ENEMY, PLAYER, ROUNDS, Battle
from .scripts import simple_script
from .training import turns

_SOUNDS = {"hit": "hit3", "heal": "coin2", "fall": "hurt3", "won": "upgrade1", "lost": "gameover3"}
_BLURBS = {
    "file": "Plays your file.",
    "veteran": "Learned by playing itself, and never met a script.",
    "recruit": "Starts knowing nothing, and learns as it fights.",
}


class SkirmishScreen(Screen):
    def __init__(self, window: Window, policy: Path | None = None) -> None:
        super().__init__(window)
        self.slots = {"file": Slot.of_file(KIND, policy, window.tell)} if policy else {}
        self.slots["veteran"] = Slot(KIND, "veteran", lambda: KIND.load(shipped("skirmish")), window.tell)
        self.slots["recruit"] = Slot(KIND, "recruit", recruit, window.tell)
        self.name, self.clock = next(iter(self.slots)), 0.0
        self.learning = self.thinking = True
        self.adaptive = self.advising = self.turbo = False
        self.wins: dict[str, list[float]] = {name: [] for name in self.slots}
        self._refresh()

    def commands(self) -> list[Command]:
        return [
            Command("G", "Guard", self.match.guard),
            self.switch("H", "Its advice", "advising"),
            self.switch("Tab", "See it think", "thinking"),
            self.switch("T", "Turbo", "turbo"),
            Command("X", "Wipe memory", self._wipe),
            Command("L", f"Learning: {'on' if self.learning else 'off'}", self._switch_learning),
            Command("F", f"Adaptive: {'on' if self.adaptive else 'off'}", self._switch_adaptive, self.adaptive),
            self.export(self.slots[self.name].export),
        ]

    def press(self, key: str) -> None:
        if key.isdigit() and 1 <= int(key) <= len(self.slots):
            self._choose(list(self.slots)[int(key) - 1])
        elif key in ("ENTER", "RETURN", "SPACE") and self.match.phase == "over":
            self.match.next_battle()

    def update(self, dt: float) -> None:
        self.clock += dt
        if self.turbo:
            turbo(self._spar)
        else:
            self.match.update(dt)

    def save(self) -> None:
        for slot in self.slots.values():
            slot.save()

    def draw(self, canvas: Canvas) -> None:
        match = self.match
        battle = self._shown if self.turbo else match.battle
        self._draw_status(canvas, battle)
        board.draw_ground(canvas)
        choosing = match.phase == "choosing" and not self.turbo
        if (choosing and self.advising) or (match.phase == "pondering" and self.thinking and not self.turbo):
            board.draw_values(canvas, battle, match.thoughts)
        elif choosing:
            board.draw_reach(canvas, match)
        board.draw_pieces(canvas, battle, None if self.turbo else match, self.clock)
        if choosing:
            board.draw_targets(canvas, match)
        canvas.clickable(board.BOARD, self._click)
        blurbs = {name: _BLURBS[name] for name in self.slots}
        widgets.roster(canvas, blurbs, self.name, self._choose, match.commander.npc.skill, self.adaptive)
        panels.draw_queue(canvas, battle, board.tile_at(*canvas.mouse))
        panels.draw_curve(canvas, self.wins[self.name])
        self._draw_message(canvas)

    def _draw_status(self, canvas: Canvas, battle: Battle) -> None:
        canvas.text("Skirmish", 18, 28, theme.HEADING, theme.GOLD, bold=True)
        canvas.text(f"Round {min(battle.round, ROUNDS)} of {ROUNDS}", 140, 28, bold=True)
        canvas.text(f"You {battle.health(PLAYER)}", 290, 28, colour=theme.BLUE, bold=True)
        canvas.text(f"Enemy {battle.health(ENEMY)}", 370, 28, colour=theme.BAD, bold=True)
        canvas.text(f"Won {self.match.won}, lost {self.match.lost}", 600, 28, colour=theme.MUTED, align="right")

    def _draw_message(self, canvas: Canvas) -> None:
        match, actor = self.match, self.match.battle.actor
        if self.turbo:
            widgets.headline(canvas, "Turbo", "A script has taken your side. Press T to play again.")
        elif match.phase == "over":
            lead = match.battle.lead(PLAYER)
            title, colour = ("Victory", theme.GOOD) if lead > 0 else ("Defeat" if lead else "A draw", theme.BAD)
            widgets.banner(canvas, board.BOARD, title, "Click, or press Enter, for another battle", colour)
        elif actor.side == ENEMY:
            widgets.headline(canvas, f"Their {actor.role.name}", "Gold is what it values most" * self.thinking)
        elif match.picked:
            widgets.headline(canvas, f"Your {actor.role.name}", "Click a ringed target, or the same tile to guard")
        else:
            widgets.headline(canvas, f"Your {actor.role.name}", "Click a tile to move to, or a ringed target")

    def _click(self, x: float, y: float) -> None:
        if self.turbo:
            return
        if self.match.phase != "over":
            self.match.pick(board.tile_at(x, y))
        elif self.match.waited > 0.5:
            self.match.next_battle()

    def _commander(self) -> Commander:
        policy = self.slots[self.name].policy
        npc = brain.OnlineController(policy, careful=True) if self.learning else brain.FrozenController(policy)
        return Commander(npc, ENEMY)

    def _sparring(self) -> Iterator[Battle]:
        commander, wins = self._commander(), self.wins[self.name]
        while True:
            battle = Battle(random.getrandbits(64))
            yield from turns(battle, [simple_script, commander])
            wins.append(100.0 * (battle.lead(ENEMY) > 0))

    def _spar(self) -> None:
        self._shown = next(self._bouts)

    def _refresh(self) -> None:
        self.match = Match(self._commander(), lambda event: self.window.sound(_SOUNDS[event]))
        self._bouts, self._shown = self._sparring(), self.match.battle
        self._adapt()

    def _adapt(self) -> None:
        npc = self.match.commander.npc
        npc.skill = 1.0
        self.match.difficulty = brain.Difficulty(npc) if self.adaptive else None

    def _choose(self, name: str) -> None:
        self.name = name
        self._refresh()

    def _switch_learning(self) -> None:
        self.learning = not self.learning
        self._refresh()

    def _switch_adaptive(self) -> None:
        self.adaptive = not self.adaptive
        self._adapt()

    def _wipe(self) -> None:
        self.name, self.learning = "recruit", True
        self.slots[self.name].reset()
        self.wins[self.name] = []
        self._refresh()
        self.window.tell("The recruit knows nothing. Play against it, or press T and watch it learn.")
