"""The panels beside Skirmish's map."""

from collections.abc import Sequence

from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas
from .board import figure
from .rules import COVER, GUARD, SHELTER, Battle, Tile


def draw_queue(canvas: Canvas, battle: Battle, pointed: Tile) -> None:
    """Who acts next, and the stats of the unit under the mouse or else of the actor."""
    room, queue = widgets.card(canvas, Box(872, 232, 392, 214), "Order of play"), battle.living()
    for place, unit in enumerate(queue):
        box = Box(room.x + 36.5 * place, room.y, 34, 48)
        canvas.panel(box, (theme.DEEP_BLUE, theme.DEEP_RED)[unit.side])
        canvas.picture(figure(unit.role), (box.centre[0], box.y + 17), (39, 52))
    unit = next((unit for unit in queue if unit.tile == pointed), queue[0])
    role, whose = unit.role, ("Your", "Their")[unit.side]
    canvas.text(f"{whose} {role.name}", room.x, room.y + 72, colour=(theme.BLUE, theme.BAD)[unit.side], bold=True)
    canvas.text(f"Health {unit.health} of {role.health}", room.right, room.y + 72, align="right")
    canvas.text(f"Moves {role.move}, reaches {role.reach}, hits for {role.damage}", room.x, room.y + 98)
    traits = [f"splashes for {role.splash}"] * bool(role.splash) + [f"heals for {role.healing}"] * bool(role.healing)
    traits += ["on guard"] * unit.guarding + ["in cover"] * (battle.ground[unit.tile] == COVER)
    canvas.text(", ".join(traits).capitalize(), room.x, room.y + 122, colour=theme.GOLD)
    rule = f"Bushes take {SHELTER} off a shot. Guarding takes {GUARD} off any blow."
    canvas.text(rule, room.x, room.bottom - 8, theme.SMALL - 1, theme.MUTED)


def draw_curve(canvas: Canvas, wins: Sequence[float]) -> None:
    room = widgets.card(canvas, Box(872, 458, 392, 196), "Won against a simple script, %")
    if len(wins) < 2:
        hint = "Press T for turbo: a script takes your side, and this chart follows the commander."
        hint += "\n\nPress X first to see it learn from nothing."
        canvas.text(hint, room.centre[0], room.y + 14, colour=theme.MUTED, align="center", wrap=340)
        return
    running = [
        sum(wins[max(0, end - 30) : end]) / min(end, 30) for end in range(1, len(wins) + 1, 1 + len(wins) // 150)
    ]
    canvas.text(f"now {running[-1]:.0f}", room.right, 477, theme.SMALL, theme.GOOD, bold=True, align="right")
    widgets.chart(canvas, room, [(running, theme.GOOD)], "battles", (0, 100), len(wins))
