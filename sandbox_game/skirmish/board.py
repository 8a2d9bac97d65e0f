"""Drawing the map, the squads, and what can be done on it."""

import math
from collections.abc import Mapping
from functools import cache

import arcade
from PIL import Image, ImageDraw

from ..ui import theme, widgets
from ..ui.canvas import Box, Canvas, art, image_of, shape, texture_of
from .commander import Thoughts
from .match import FADE, STRIKE, Match
from .rules import COVER, HEIGHT, PLAYER, ROCK, WIDTH, Battle, Role, Tile, Unit

CELL = 84
BOARD = Box(16, 60, WIDTH * CELL, HEIGHT * CELL)
COLOURS = theme.DEEP_BLUE, theme.DEEP_RED
_FIGURES = {
    "knight": "robot/robot",
    "archer": "female_adventurer/femaleAdventurer",
    "mage": "male_person/malePerson",
    "medic": "female_person/femalePerson",
    "ghoul": "zombie/zombie",
}


def on_page(place: tuple[float, float]) -> tuple[float, float]:
    return BOARD.x + (place[0] + 0.5) * CELL, BOARD.y + (place[1] + 0.5) * CELL


def tile_at(x: float, y: float) -> Tile:
    return int((x - BOARD.x) // CELL), int((y - BOARD.y) // CELL)


def figure(role: Role, pose: str = "idle") -> arcade.Texture:
    return art(f"animated_characters/{_FIGURES[role.name]}_{pose}")


def draw_ground(canvas: Canvas) -> None:
    canvas.picture(_grass(), BOARD.centre, (BOARD.width, BOARD.height))


def draw_reach(canvas: Canvas, match: Match) -> None:
    """The tiles that the player's unit can go to."""
    for tile in match.paths:
        lit = tile in (match.picked, tile_at(*canvas.mouse))
        canvas.panel(_square(tile), theme.faded(theme.WHITE, 0.6) if lit else theme.faded(theme.BLUE, 0.62))


def draw_values(canvas: Canvas, battle: Battle, thoughts: Thoughts) -> None:
    """From dark for the worst to gold for the best."""
    for tile, share in _ranks(thoughts.by_tile()).items():
        canvas.panel(_square(tile), theme.faded(theme.blend(theme.WALL, theme.GOLD, share**2), 0.85))
    for target, share in _ranks(thoughts.by_target()).items():
        colour = theme.blend(theme.WALL, theme.GOLD, share**2)
        canvas.picture(shape("ring"), on_page(battle.units[target].tile), (CELL, CELL), colour)
    start, stand = on_page(battle.actor.tile), on_page(thoughts.best.tile)
    canvas.line(start, stand, theme.WHITE, 4)
    canvas.picture(shape("disc"), stand, (16, 16))
    if thoughts.best.target is not None:
        canvas.line(stand, on_page(battle.units[thoughts.best.target].tile), theme.FIRE, 4)


def draw_pieces(canvas: Canvas, battle: Battle, match: Match | None, clock: float) -> None:
    """With no match, as they stand."""
    for tile, kind in battle.ground.items():
        x, y = on_page(tile)
        if kind == ROCK:
            canvas.picture(shape("disc"), (x + 3, y + 24), (76, 26), theme.SHADOW)
            canvas.picture(art("tiles/rock"), (x, y - 16), (86, 96))
        elif kind == COVER:
            for dx, dy, size in (-22, 14, 38), (22, 16, 36), (-4, -14, 40), (1, 22, 32):
                canvas.picture(art("topdown_tanks/treeGreen_small"), (x + dx, y + dy), (size, size), angle=x + dx)
    fading = {change.unit: change.age for change in match.changes} if match else {}
    for unit in sorted(battle.units, key=lambda unit: unit.tile[1]):
        if unit.health or unit in fading:
            _draw_unit(canvas, battle, unit, match, fading.get(unit), clock)
    if match is not None:
        _draw_blow(canvas, match)
        for change in match.changes:
            x, y = on_page(change.unit.tile)
            _draw_amount(canvas, change.amount, x, y - 20 - 26 * min(change.age, 0.5))


def draw_targets(canvas: Canvas, match: Match) -> None:
    """Whom the player can reach from the tile picked, and what that would do."""
    battle, actor = match.battle, match.battle.actor
    if match.picked and match.picked != actor.tile:
        x, y = on_page(match.picked)
        canvas.picture(figure(actor.role), (x, y - 14), (66, 88), theme.faded(theme.WHITE, 0.65))
    for target in battle.targets(match.picked or actor.tile):
        unit, amount = battle.effects(target)[0]
        x, y = on_page(unit.tile)
        canvas.picture(shape("ring"), (x, y), (CELL, CELL), theme.WHITE if amount > 0 else theme.GOLD)
        _draw_amount(canvas, amount, x + 26, y - 28)


def _draw_unit(
    canvas: Canvas, battle: Battle, unit: Unit, match: Match | None, hurt: float | None, clock: float
) -> None:
    x, y = on_page(match.place_of(unit) if match else unit.tile)
    acts = match is not None and unit is battle.actor and match.phase != "over"
    pose, facing = "idle" if unit.health else "fall", 1 if unit.side == PLAYER else -1
    if match is not None and acts and match.phase == "walking":
        pose = f"walk{int(clock * 16) % 8}"
    elif match is not None and acts and match.phase == "striking" and match.order.target is not None:
        to_x, to_y = on_page(battle.units[match.order.target].tile)
        lunge = math.sin(math.pi * min(match.waited / STRIKE, 1)) * (0.45 if unit.role.reach == 1 else 0.04)
        pose, facing = "jump", -1 if to_x < x else 1
        x, y = x + (to_x - x) * lunge, y + (to_y - y) * lunge
    opacity = 1.0 if unit.health or hurt is None else 1 - hurt / FADE
    x += 0 if hurt is None else 6 * math.sin(60 * hurt) * max(0.0, 1 - 4 * hurt)
    canvas.picture(shape("disc"), (x, y + 24), (62, 24), theme.faded(COLOURS[unit.side], opacity))
    canvas.picture(figure(unit.role, pose), (x, y - 14), (66 * facing, 88), theme.faded(theme.WHITE, opacity))
    if not unit.health:
        return
    canvas.fill(Box(x - 29, y + 31, 58, 10), theme.BACKGROUND)
    widgets.pips(
        canvas, Box(x - 28, y + 32, 57, 8), unit.health, unit.role.health, (theme.BLUE, theme.BAD)[unit.side], 1
    )
    if unit.guarding:
        canvas.picture(shape("shield"), (x - 26, y + 12), (24, 24), theme.BACKGROUND)
        canvas.picture(shape("shield"), (x - 26, y + 12), (18, 18), theme.ICE)
    if acts:
        canvas.picture(shape("arrow"), (x, y - 42 + 3 * math.sin(6 * clock)), (22, 18), theme.GOLD, 180)


def _draw_blow(canvas: Canvas, match: Match) -> None:
    actor, target = match.battle.actor, match.order.target
    if match.phase != "striking" or target is None or actor.role.reach == 1:
        return
    unit, along = match.battle.units[target], min(match.waited / STRIKE, 1)
    (x, y), (to_x, to_y) = on_page(match.order.tile), on_page(unit.tile)
    colour = theme.WHITE if unit.side == actor.side else theme.FIRE if actor.role.splash else theme.BACKGROUND
    for lag in 0.15, 0.1, 0.05, 0:
        at, size = max(along - lag, 0), (22 if actor.role.splash else 13) * (1 - 4 * lag)
        place = x + (to_x - x) * at, y + (to_y - y) * at - 40 * math.sin(math.pi * at)
        canvas.picture(shape("heart" if unit.side == actor.side else "disc"), place, (size, size), colour)


def _draw_amount(canvas: Canvas, amount: int, x: float, y: float) -> None:
    canvas.picture(shape("disc"), (x, y), (32, 32), theme.BACKGROUND)
    canvas.caption(f"{amount:+}", (x, y), theme.GOOD if amount > 0 else theme.GOLD)


def _square(tile: Tile) -> Box:
    return Box(BOARD.x + tile[0] * CELL, BOARD.y + tile[1] * CELL, CELL, CELL).inset(3)


def _ranks[Key](values: Mapping[Key, float]) -> dict[Key, float]:
    low, high = min(values.values(), default=0), max(values.values(), default=0)
    return {key: (value - low) / (high - low) if high > low else 1.0 for key, value in values.items()}


@cache
def _grass() -> arcade.Texture:
    image = Image.new("RGBA", (WIDTH * CELL, HEIGHT * CELL))
    shade = Image.new("RGBA", image.size)
    pen = ImageDraw.Draw(shade)
    for x in range(WIDTH):
        for y in range(HEIGHT):
            tile = image_of(f"topdown_tanks/tileSand{1 + (x * 3 + y * y) % 2}").resize((CELL, CELL))
            image.paste(tile, (x * CELL, y * CELL))
            pen.rectangle((x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL), (90, 60, 20, 22 * ((x + y) % 2)))
    return texture_of(Image.alpha_composite(image, shade))
