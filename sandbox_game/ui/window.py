"""The window: it shows one screen, forwards input to it, and sees that what was learned is saved."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import arcade
from pyglet.window import key as keys

from . import theme
from .canvas import Box, Canvas, Click
from .widgets import MESSAGES, button

_AUTOSAVE = 20  # seconds
_TURBO_SLICE = 0.015  # seconds of each frame, so that input and drawing keep up
_SHORTCUT = keys.MOD_CTRL | keys.MOD_ALT | keys.MOD_COMMAND | keys.MOD_WINDOWS
_load_sound = cache(lambda name: arcade.load_sound(f":resources:sounds/{name}.wav"))


@dataclass(frozen=True)
class Command:
    """A button in the bottom bar, and its key."""

    key: str
    label: str
    run: Callable[[], None]
    lit: bool = False


class Screen:
    def __init__(self, window: Window) -> None:
        self.window = window

    def commands(self) -> list[Command]:
        return []

    def update(self, dt: float) -> None: ...

    def draw(self, canvas: Canvas) -> None: ...

    def press(self, key: str) -> None:
        """A key that no command has, by pyglet's name for it; or MOUSE, for a click that nothing else takes."""

    def release(self, key: str) -> None: ...

    def blur(self) -> None:
        """The window has lost the keyboard."""

    def save(self) -> None: ...

    def switch(self, key: str, label: str, flag: str) -> Command:
        """A command that turns one of the screen's attributes on and off, and is lit while it is on."""
        return Command(key, label, lambda: setattr(self, flag, not getattr(self, flag)), getattr(self, flag))

    def export(self, write: Callable[[], Path]) -> Command:
        return Command("E", "Export", lambda: self.window.tell(f"Exported to {write()}"))


def turbo(step: Callable[[], object]) -> None:
    """Repeat `step` for this frame's share of time."""
    deadline = time.perf_counter() + _TURBO_SLICE
    while time.perf_counter() < deadline:
        step()


def after(current: str, choices: list[str]) -> str:
    """For a command that goes round some choices."""
    return choices[(choices.index(current) + 1) % len(choices)]


class Window(arcade.Window):
    def __init__(self, home: Callable[[Window], Screen], size: tuple[int, int]) -> None:
        super().__init__(*size, "npc-brain sandbox", resizable=True, antialiasing=False)
        arcade.resources.load_liberation_fonts()
        self.set_minimum_size(640, 360)
        self.background_color = arcade.types.Color(*theme.BACKGROUND)
        self.canvas, self.muted = Canvas(), False
        self._home = home
        self._dragging: Click | None = None
        self._held: set[str] = set()
        self._notice, self._notice_left, self._unsaved = "", 0.0, 0.0
        self.screen_shown = home(self)

    def open(self, make: Callable[[Window], Screen]) -> None:
        self._notice_left = 0.0
        self._save()
        self.screen_shown = make(self)

    def tell(self, notice: str) -> None:
        self._notice, self._notice_left = notice, 3 + len(notice) / 20

    def sound(self, name: str) -> None:
        if not self.muted:
            _load_sound(name).play(volume=0.35)

    def commands(self) -> list[Command]:
        own = self.screen_shown.commands()
        leave = Command("Esc", "Menu", lambda: self.open(self._home)) if own else Command("Esc", "Quit", self.on_close)
        return [*own, Command("M", "Sound: off" if self.muted else "Sound: on", self._mute), leave]

    def screenshot(self, path: Path) -> None:
        self.on_draw()
        arcade.get_image().convert("RGB").save(path)

    def on_update(self, delta_time: float) -> None:
        self._notice_left -= delta_time
        self._unsaved += delta_time
        self.screen_shown.update(min(delta_time, 0.1))
        if self._unsaved > _AUTOSAVE:
            self._save()

    def on_draw(self) -> None:
        canvas, commands = self.canvas, self.commands()
        self.clear()
        canvas.start(self.width, self.height)
        width = min(130, (theme.WIDTH - 26) // len(commands))
        for place, command in enumerate(commands):
            box = Box((theme.WIDTH + 6 - width * len(commands)) / 2 + place * width, 664, width - 6, 44)
            button(canvas, box, command.key, command.label, self._guarded(command.run), lit=command.lit)
        self.screen_shown.draw(canvas)
        if self._notice_left > 0:
            canvas.above()
            canvas.panel(MESSAGES, theme.HOVER)
            x, y = MESSAGES.centre
            if len(self._notice) > 85:
                canvas.text(self._notice, x, MESSAGES.y + 3, theme.SMALL, align="center", wrap=MESSAGES.width - 16)
            else:
                canvas.text(self._notice, x, y, theme.SMALL, align="center")
        canvas.finish()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if modifiers & _SHORTCUT:  # Ctrl+X means "cut", and Alt+Tab is for the desktop
            return
        name = _name(symbol)
        command = {command.key.upper().replace("ESC", "ESCAPE"): command for command in self.commands()}.get(name)
        self._guarded(command.run if command else lambda: self._press(name))()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._release(_name(symbol))

    def on_deactivate(self) -> None:
        """No release will come for the keys that are down."""
        for name in list(self._held):
            self._release(name)
        self._dragging = None
        self.screen_shown.blur()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.canvas.mouse = self.canvas.to_page(x, y)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        at = self.canvas.to_page(x, y)
        self._dragging = None
        for box, click, drag in reversed(self.canvas.targets):
            if box.holds(*at):
                self._dragging = click if drag else None
                click(*at)
                return
        self._press("MOUSE")

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self._release("MOUSE")

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)
        if self._dragging:
            self._dragging(*self.canvas.mouse)

    def on_close(self) -> None:
        self.screen_shown.save()
        super().on_close()

    def _press(self, name: str) -> None:
        self._held.add(name)
        self.screen_shown.press(name)

    def _release(self, name: str) -> None:
        self._held.discard(name)
        self.screen_shown.release(name)

    def _mute(self) -> None:
        self.muted = not self.muted

    def _save(self) -> None:
        self._unsaved = 0.0
        self._guarded(self.screen_shown.save)()

    def _guarded(self, action: Callable[[], None]) -> Callable[[], None]:
        """A full disk or a bad file becomes a notice, and play goes on."""

        def run() -> None:
            try:
                action()
            except (OSError, ValueError) as error:
                self.tell(str(error))

        return run


def _name(symbol: int) -> str:
    return keys.symbol_string(symbol).lstrip("_")
