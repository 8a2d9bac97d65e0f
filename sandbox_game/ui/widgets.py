"""Buttons, sliders, charts and banners."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from . import theme
from .canvas import Box, Canvas, shape
from .theme import Colour

MESSAGES = Box(616, 6, 648, 42)
"""Every screen leaves this corner to headlines and notices, which then cover nothing."""


def card(canvas: Canvas, box: Box, title: str) -> Box:
    """A titled panel. Returns the room inside it."""
    canvas.panel(box)
    canvas.text(title.upper(), box.x + 14, box.y + 19, theme.SMALL, theme.MUTED, bold=True)
    return Box(box.x + 14, box.y + 36, box.width - 28, box.height - 48)


def button(canvas: Canvas, box: Box, key: str, label: str, press: Callable[[], None], *, lit: bool = False) -> None:
    hovered = canvas.clickable(box, lambda x, y: press())
    canvas.panel(box, theme.HOVER if hovered or lit else theme.RAISED)
    x, y = box.centre
    canvas.text(key, x, y - 9, theme.SMALL, theme.GOLD, bold=True, align="center")
    canvas.text(label, x, y + 9, theme.SMALL, align="center")


def bar(canvas: Canvas, box: Box, share: float, colour: Colour, *, from_right: bool = False) -> None:
    width = box.width * share
    canvas.fill(box, theme.RAISED)
    canvas.fill(Box(box.right - width if from_right else box.x, box.y, width, box.height), colour)


def pips(canvas: Canvas, box: Box, left: int, full: int, colour: Colour, gap: float = 3) -> None:
    """Health, a block for each point."""
    width = box.width / full
    for pip in range(full):
        canvas.fill(Box(box.x + width * pip, box.y, width - gap, box.height), colour if pip < left else theme.RAISED)


def roster(
    canvas: Canvas, blurbs: Mapping[str, str], chosen: str, choose: Callable[[str], None], skill: float, adaptive: bool
) -> None:
    """A button for each enemy on offer, and the chosen one's blurb and skill."""
    room = card(canvas, Box(872, 54, 392, 166), "Your enemy")
    width = (room.width + 6) // len(blurbs)
    for place, name in enumerate(blurbs):
        box = Box(room.x + width * place, room.y, width - 6, 44)
        button(canvas, box, str(place + 1), name.title(), partial(choose, name), lit=name == chosen)
    canvas.text(blurbs[chosen], room.x, room.y + 66, theme.SMALL)
    colour = theme.GOLD if adaptive else theme.MUTED
    canvas.text("Skill, adapting" if adaptive else "Skill", room.x, room.y + 102, theme.SMALL, colour)
    bar(canvas, Box(room.x + 108, room.y + 97, room.width - 158, 10), skill, colour)
    canvas.text(f"{skill:.0%}", room.right, room.y + 102, theme.SMALL, colour, align="right")


def slider(
    canvas: Canvas, box: Box, name: str, shown: str, share: float, slide: Callable[[float], None], lit: bool
) -> None:
    track = Box(box.x + 84, box.centre[1] - 2, box.width - 136, 4)
    reach = Box(track.x - 10, box.y, track.width + 20, box.height)
    canvas.clickable(reach, lambda x, y: slide(max(0.0, min(1.0, (x - track.x) / track.width))), drag=True)
    canvas.text(name, box.x, box.centre[1], colour=theme.GOLD if lit else theme.TEXT)
    canvas.text(shown, box.right, box.centre[1], align="right")
    bar(canvas, track, share, theme.BLUE)
    canvas.picture(
        shape("disc"), (track.x + share * track.width, box.centre[1]), (15, 15), theme.GOLD if lit else theme.TEXT
    )


def chart(
    canvas: Canvas,
    box: Box,
    curves: Sequence[tuple[Sequence[float], Colour]],
    noun: str,
    span: tuple[float, float] | None = None,
    count: int = 0,
) -> None:
    """Results in the order they came, averaged down to 30 points."""
    plot = Box(box.x + 36, box.y + 6, box.width - 38, box.height - 26)
    lines = [(_averaged(results), colour) for results, colour in curves if len(results) > 1]
    if not lines:
        canvas.text(f"The curve starts after a few {noun}.", *box.centre, theme.SMALL, theme.MUTED, align="center")
        return
    every = np.concatenate([points for points, _ in lines])
    low, high = span or (float(np.floor(np.percentile(every, 8))), float(np.floor(every.max())) + 1)
    for share in 0, 0.5, 1:
        y = plot.bottom - share * plot.height
        canvas.fill(Box(plot.x, y, plot.width, 1), theme.RAISED)
        canvas.text(f"{low + share * (high - low):.0f}", plot.x - 6, y, theme.SMALL, theme.MUTED, align="right")
    count = count or max(len(results) for results, _ in curves)
    canvas.text(
        f"{count:,} {noun}" + ", log scale" * (max(len(results) for results, _ in curves) > 200),
        plot.right,
        box.bottom - 6,
        theme.SMALL,
        theme.MUTED,
        align="right",
    )
    for points, colour in lines:
        xs = np.linspace(plot.x, plot.right, len(points)).tolist()
        ys = (plot.bottom - np.clip((points - low) / (high - low), 0, 1) * plot.height).tolist()
        for at in range(1, len(xs)):
            canvas.line((xs[at - 1], ys[at - 1]), (xs[at], ys[at]), colour)


def _averaged(results: Sequence[float]) -> np.ndarray:
    # In a long run the later points cover more results, or the steep start would vanish into the first.
    steps = np.linspace(0, 1, min(len(results), 30) + 1)
    edges = np.geomspace(100, 100 + len(results), len(steps)) - 100 if len(results) > 200 else steps * len(results)
    bounds = [round(edge) for edge in edges.tolist()]
    # A long run is sampled, so that drawing it does not get slower as it grows.
    samples = (results[start : end : 1 + (end - start) // 200] for start, end in pairwise(bounds))
    return np.array([sum(sample) / len(sample) for sample in samples])


def headline(canvas: Canvas, title: str, hint: str) -> None:
    canvas.panel(MESSAGES, theme.RAISED)
    canvas.text(title, MESSAGES.x + 16, MESSAGES.centre[1], theme.HEADING, theme.GOLD, bold=True)
    canvas.text(hint, MESSAGES.right - 16, MESSAGES.centre[1], align="right")


def banner(canvas: Canvas, over: Box, title: str, hint: str, colour: Colour = theme.GOLD) -> None:
    x, y = over.centre
    canvas.above()
    canvas.panel(Box(x - 250, y - 58, 500, 116), theme.SHADE)
    canvas.text(title, x, y - 16, theme.HEADING + 10, colour, bold=True, align="center")
    canvas.text(hint, x, y + 28, align="center")
