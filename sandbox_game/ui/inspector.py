"""Inside an NPC's head: its state in words, each action's value, and why it chose."""

from collections.abc import Callable

import brain

from . import theme
from .canvas import Box, Canvas
from .widgets import card

_WHY = {
    "best": "the best that it knows",
    "explored": "exploring at random",
    "forced": "it was told to",
    "suggested": "its script said so",
    "state never seen": "a guess in a new state",
    "mistake": "a slip, at this skill",
}


def inspector(
    canvas: Canvas, box: Box, name: str, decision: brain.Decision | None, words: Callable[[object], str] = str
) -> None:
    room = card(canvas, box, f"Inside {name}")
    if decision is None:
        canvas.text("It has not decided anything yet.", *room.centre, theme.SMALL, theme.MUTED, align="center")
        return
    senses = decision.senses or {"state": decision.state}
    step = min(19, (room.height - 22 * len(decision.values) - 26) / len(senses))
    for line, (feature, level) in enumerate(senses.items()):
        y = room.y + 8 + step * line
        canvas.text(feature, room.x, y, theme.SMALL, theme.MUTED)
        canvas.text(_words(level), room.right, y, theme.SMALL, align="right")
    low, high = min(0.0, *decision.values.values()), max(1e-9, *decision.values.values())
    track = Box(room.x + 100, 0, room.width - 158, 12)
    for line, (action, value) in enumerate(decision.values.items()):
        y = room.bottom - 16 - 22 * (len(decision.values) - line)
        colour = theme.GOLD if action == decision.action else theme.MUTED
        start, end = sorted((mark - low) / (high - low) * track.width for mark in (0.0, value))
        canvas.text(words(action), room.x, y + 6, colour=colour)
        canvas.fill(Box(track.x, y, track.width, track.height), theme.RAISED)
        canvas.fill(Box(track.x + start, y, end - start, track.height), colour)
        canvas.text(
            f"{value:.2f}" if abs(value) < 100 else f"{value:.0f}",
            room.right,
            y + 6,
            theme.SMALL,
            colour,
            align="right",
        )
    canvas.text(
        f"Chose {words(decision.action)}: {_WHY[decision.why]}", room.x, room.bottom - 5, theme.SMALL, theme.GOLD
    )


def _words(level: object) -> str:
    if isinstance(level, bool):
        return "yes" if level else "no"
    if isinstance(level, float):
        return f"{level:.3g}"
    return "none" if level is None else str(level)
