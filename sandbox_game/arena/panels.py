"""The panels beside Arena's field."""

from collections.abc import Mapping

from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas
from .shots import Hits, rate
from .thoughts import Thoughts

_CHARTED, _AVERAGED = 300, 30  # shots


def draw_hit_rates(canvas: Canvas, hits: Hits, script: str) -> None:
    room = widgets.card(canvas, Box(872, 232, 392, 214), "Hit rate, %")
    canvas.text(f"its own {rate(hits.own):.0%}", room.x + 112, 251, theme.SMALL, theme.BAD, bold=True)
    canvas.text(
        f"{script} {rate(hits.script):.0%}", room.right, 251, theme.SMALL, theme.MUTED, bold=True, align="right"
    )
    curves = [(_running(hits.script), theme.MUTED), (_running(hits.own), theme.BAD)]
    widgets.chart(canvas, room, curves, "shots", (0, 100), len(hits.own))


def draw_values(canvas: Canvas, name: str, thoughts: Thoughts | None) -> None:
    room = widgets.card(canvas, Box(872, 458, 392, 196), f"Inside the {name}: each choice's worth")
    if thoughts is None:
        canvas.text("It is waiting for the round.", *room.centre, theme.SMALL, theme.MUTED, align="center")
        return
    half = room.height / 2
    _columns(canvas, Box(room.x, room.y, room.width, half), "drive", thoughts.move_values, thoughts.move)
    aims = {_angle(aim): value for aim, value in sorted(thoughts.aim_values.items())}
    _columns(canvas, Box(room.x, room.y + half + 4, room.width, half), "aim", aims, _angle(thoughts.aim))


def _columns(canvas: Canvas, box: Box, title: str, values: Mapping[str, float], chosen: str) -> None:
    canvas.text(title, box.x, box.y + 26, theme.SMALL)
    width, low = (box.width - 48) / len(values), min(values.values())
    spread = max(max(values.values()) - low, 0.1)
    for place, (name, value) in enumerate(values.items()):
        x, height = box.x + 48 + width * place, 4 + 42 * (value - low) / spread
        canvas.fill(Box(x + 4, box.y + 48 - height, width - 8, height), theme.GOLD if name == chosen else theme.HOVER)
        canvas.text(name, x + width / 2, box.y + 60, theme.SMALL, theme.MUTED, align="center")


def _angle(aim: float) -> str:
    return f"{aim * 57.3:+.0f}°" if round(aim, 3) else "0°"


def _running(hits: list[bool]) -> list[float]:
    """A long run is sampled, so that drawing it does not get slower as it grows."""
    step = max(3, len(hits) // 30)
    span = min(max(_AVERAGED, step), _CHARTED)
    return [100 * rate(hits[max(0, end - span) : end], span) for end in range(max(step, 6), len(hits) + 1, step)]
