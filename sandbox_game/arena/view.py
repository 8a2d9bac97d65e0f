"""Arena on screen."""

import math
import random
from pathlib import Path

import brain

from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas
from ..ui.window import Command, Screen, Window, turbo
from . import field, panels
from .controls import KEYS, Controls
from .effects import Effects
from .ghost import Watched
from .match import COUNTDOWN, Match
from .players import STYLES, Player
from .roster import roster
from .rules import ENEMY_HEALTH, LONGEST_STEP, PLAYER_HEALTH, TIME_LIMIT
from .scripts import simple_script
from .shots import Hits, Shadowed, rate
from .thoughts import Thoughts, read_mind

_CAPTIONS = {
    "suggested": ("following its script", theme.TEXT),
    "best": ("its own idea", theme.GOLD),
    "explored": ("trying something", theme.VIOLET),
    "mistake": ("going easy", theme.GOOD),
}
_GHOST_NEEDS = 150  # decisions watched: half a minute


class ArenaScreen(Screen):
    effects: Effects
    thoughts: Thoughts | None
    _skill_shown: float

    def __init__(self, window: Window, policy: Path | None = None) -> None:
        super().__init__(window)
        self.rivals, self.controls = roster(policy, window.tell), Controls()
        self.name = next(iter(self.rivals))
        self.learning = self.thinking = True
        self.adaptive = self.paused = False
        self.stand_in: str | None = None  # the scripted player who has taken over
        self._mouse = window.canvas.mouse
        self._new_match()

    def commands(self) -> list[Command]:
        return [
            self.switch("P", "Resume" if self.paused else "Pause", "paused"),
            Command("T", "Turbo", self._turbo, self.stand_in is not None),
            Command("X", "Wipe memory", self._wipe),
            Command("L", f"Learning: {'on' if self.learning else 'off'}", self._switch_learning),
            Command("F", f"Adaptive: {'on' if self.adaptive else 'off'}", self._switch_adaptive, self.adaptive),
            self.switch("Tab", "See it think", "thinking"),
            self.export(self.rivals[self.name].slot.export),
        ]

    def press(self, key: str) -> None:
        if key.isdigit() and 1 <= int(key) <= len(self.rivals):
            self._choose(list(self.rivals)[int(key) - 1])
        elif key in KEYS and not self.stand_in:
            self.controls.press(key)
            self.paused = False
            self.match.start()

    def release(self, key: str) -> None:
        self.controls.held.discard(key)

    def blur(self) -> None:
        self.paused = self.paused or (self.match.phase != "waiting" and not self.stand_in)

    def update(self, dt: float) -> None:
        if (mouse := self.window.canvas.mouse) != self._mouse:
            self._mouse, self.controls.pointer = mouse, complex(mouse[0] - field.BOARD.x, mouse[1] - field.BOARD.y)
        if self.paused:
            return
        match, senses, phase = self.match, self.enemy.eyes.senses, self.match.phase
        if self.stand_in:
            turbo(lambda: match.update(LONGEST_STEP))
        else:
            match.update(dt)
        if self.stand_in or self.effects.battle is not match.battle:
            self.effects = Effects(match.battle)
        if not self.stand_in:
            self._play_sounds(self.effects.update(dt), phase)
        if self.enemy.eyes.senses is not senses:
            self.thoughts = read_mind(self.enemy) or self.thoughts
        self._skill_shown += (self.enemy.npc.skill - self._skill_shown) * min(1.0, 4 * dt)

    def save(self) -> None:
        for rival in self.rivals.values():
            rival.slot.save()

    def draw(self, canvas: Canvas) -> None:
        match, rival = self.match, self.rivals[self.name]
        self._draw_status(canvas)
        field.draw_field(canvas, self.effects, self.name)
        if match.phase != "aftermath" and not self.stand_in:
            field.draw_sight(canvas, match.battle.player, self.controls.aim(match.battle), self.controls.pointer)
        if self.thinking and self.thoughts and match.phase == "fighting":
            caption, colour = _CAPTIONS[self.thoughts.why]
            if self.name == "ghost" and self.thoughts.why == "best":
                caption = "as you would"
            field.draw_thoughts(canvas, self.effects, self.thoughts, caption, colour)
        if self.effects.pain:
            self._draw_hurt(canvas)
        blurbs = {name: each.blurb for name, each in self.rivals.items()}
        widgets.roster(canvas, blurbs, self.name, self._choose, self._skill_shown, self.adaptive)
        panels.draw_hit_rates(
            canvas, rival.hits, "simple script" if rival.yardstick is simple_script else "best script"
        )
        panels.draw_values(canvas, self.name, self.thoughts)
        self._draw_message(canvas)

    def _draw_status(self, canvas: Canvas) -> None:
        match, battle = self.match, self.match.battle
        canvas.text("Arena", 18, 28, theme.HEADING, theme.GOLD, bold=True)
        sides = (
            (110, self.stand_in or "you", battle.player.health, PLAYER_HEALTH, theme.BLUE),
            (420, self.name, battle.enemy.health, ENEMY_HEALTH, theme.BAD),
        )
        for x, name, health, full, colour in sides:
            canvas.text(name.upper(), x, 17, theme.SMALL, colour, bold=True)
            widgets.pips(canvas, Box(x, 30, 180, 13), health, full, colour)
        canvas.text(f"{match.won} : {match.lost}", 354, 20, theme.HEADING, bold=True, align="center")
        if not self.stand_in:
            left = math.ceil(max(0.0, TIME_LIMIT - battle.time))
            canvas.text(f"{left} s", 354, 42, theme.SMALL, theme.BAD if left <= 10 else theme.MUTED, align="center")

    def _draw_hurt(self, canvas: Canvas) -> None:
        board, colour = field.BOARD, theme.faded(theme.DEEP_RED, 0.5 * self.effects.pain)
        for x in board.x, board.right - 10:
            canvas.fill(Box(x, board.y + 10, 10, board.height - 20), colour)
        for y in board.y, board.bottom - 10:
            canvas.fill(Box(board.x, y, board.width, 10), colour)

    def _draw_message(self, canvas: Canvas) -> None:
        match = self.match
        if self.paused:
            widgets.headline(canvas, "Paused", "The red sight is where it would fire; the white ring, its script")
        elif self.stand_in:
            widgets.headline(canvas, "Turbo", f"A scripted {self.stand_in} has taken over. Press T to play again.")
        elif match.phase == "waiting":
            widgets.headline(canvas, "No mouse?", "The gun follows the enemy; J and K swing it, Space fires")
            widgets.banner(canvas, field.BOARD, "Ready?", "Drive with WASD or the arrows. Aim and click to fire.")
        elif match.phase == "countdown":
            count = math.ceil(3 * (1 - match.waited / COUNTDOWN))
            widgets.banner(canvas, field.BOARD, f"Round {match.round}", f"{count}")
        elif match.phase == "aftermath" and match.waited > 0.7:
            widgets.banner(canvas, field.BOARD, *self._verdict())

    def _verdict(self) -> tuple[str, str, theme.Colour]:
        match, hits = self.match, self.rivals[self.name].hits
        hint = f"Lately it hits {rate(hits.own):.0%} of its shots, where a script would hit {rate(hits.script):.0%}."
        if match.battle.lead >= 0:
            return (f"The {self.name} wins", hint, theme.BAD) if match.battle.lead else ("A draw", hint, theme.GOLD)
        return f"{match.streak} in a row!" if match.streak > 1 else "You win", hint, theme.GOOD

    def _play_sounds(self, sounds: list[str], phase_before: str) -> None:
        if phase_before == "fighting" and self.match.phase == "aftermath":
            sounds.append("upgrade1" if self.match.battle.lead < 0 else "gameover3")
        for sound in sounds:
            self.window.sound(sound)

    def _new_match(self) -> None:
        rival, style = self.rivals[self.name], self.stand_in
        self.enemy = rival.make(rival.slot.policy, learning=self.learning)
        shadowed = Shadowed(self.enemy, rival.yardstick, rival.hits)
        if style:
            self.match = Match(lambda: Player(STYLES[style], random.getrandbits(32)), shadowed)
            self.match.start()
        else:
            player = Watched(self.controls, self.rivals["ghost"].slot.policy) if self.learning else self.controls
            self.match = Match(lambda: player, shadowed)
        self.match.difficulty = brain.Difficulty(self.enemy.npc) if self.adaptive else None
        self.effects, self.paused, self._skill_shown = Effects(self.match.battle), False, 1.0
        self.thoughts = None

    def _choose(self, name: str) -> None:
        self.name = name
        self._new_match()
        if name == "ghost" and self.rivals[name].slot.policy.decisions < _GHOST_NEEDS:
            self.window.tell("The ghost has hardly seen you play. It will pick up your ways as you fight.")

    def _turbo(self) -> None:
        self.stand_in = None if self.stand_in else random.choice(list(STYLES))
        self._new_match()

    def _switch_learning(self) -> None:
        self.learning = not self.learning
        self._new_match()

    def _switch_adaptive(self) -> None:
        self.adaptive, self.enemy.npc.skill = not self.adaptive, 1.0
        self.match.difficulty = brain.Difficulty(self.enemy.npc) if self.adaptive else None

    def _wipe(self) -> None:
        rival = self.rivals[self.name]
        rival.slot.reset()
        rival.hits, self.learning = Hits(), True
        self._new_match()
        self.window.tell(f"The {self.name} has forgotten all that it learned here.")
