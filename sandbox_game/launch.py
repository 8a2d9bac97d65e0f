"""Opening the window."""

from __future__ import annotations

from pathlib import Path


class NoDisplayError(OSError):
    """There is nowhere to open a window."""


def launch(
    mode: str, policy: Path | None, world: Path | None, size: tuple[int, int], screenshot: Path | None, frames: int
) -> None:
    try:
        import arcade

        from .ui.menu import MenuScreen
        from .ui.window import Window

        window = Window(MenuScreen, size)
    except Exception as error:  # pyglet has an exception for each platform and each missing library
        raise NoDisplayError(f"no display to open a window on ({error})") from error
    from .duel.view import DuelScreen
    from .hunt.view import HuntScreen
    from .lab.view import LabScreen

    if mode == "lab":
        window.open(lambda window: LabScreen(window, policy, world))
    elif mode != "menu":
        window.open(lambda window: (HuntScreen if mode == "hunt" else DuelScreen)(window, policy))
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
