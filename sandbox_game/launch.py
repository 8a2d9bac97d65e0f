"""Opening the window."""

from collections.abc import Callable
from pathlib import Path


class NoDisplayError(OSError):
    """There is nowhere to open a window."""


def launch(
    mode: str, policy: Path | None, world: Path | None, size: tuple[int, int], screenshot: Path | None, frames: int
) -> None:
    try:
        import arcade
        import pyglet

        pyglet.display.get_display()
    except Exception as error:  # pyglet has an exception for each platform and each missing library
        raise NoDisplayError(f"no display to open a window on ({error})") from error
    from .arena.view import ArenaScreen
    from .duel.view import DuelScreen
    from .hunt.view import HuntScreen
    from .lab.view import LabScreen
    from .skirmish.view import SkirmishScreen
    from .ui.menu import MenuScreen
    from .ui.window import Screen, Window

    try:
        window = Window(MenuScreen, size)
    except (pyglet.window.WindowException, pyglet.gl.ContextException, arcade.application.NoOpenGLException) as error:
        raise NoDisplayError(f"no display with OpenGL 3.3 to open a window on ({error})") from error
    screens: dict[str, Callable[[Window, Path | None], Screen]] = {
        "arena": ArenaScreen,
        "hunt": HuntScreen,
        "duel": DuelScreen,
        "skirmish": SkirmishScreen,
        "lab": lambda window, policy: LabScreen(window, policy, world),
    }
    if mode != "menu":
        window.open(lambda window: screens[mode](window, policy))
    if screenshot is None:
        try:
            arcade.run()
        finally:
            window.screen_shown.save()  # also after Ctrl-C
        return
    for _ in range(frames):
        window.dispatch_events()
        window.on_update(1 / 60)
        window.on_draw()
        window.flip()
    window.screenshot(screenshot)
