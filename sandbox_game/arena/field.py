"""Drawing the field: ground, tanks, shells, and the enemy's thoughts among them."""

import cmath
import math
import random
from functools import cache

import arcade
from PIL import Image

from ..ui import theme
from ..ui.canvas import Box, Canvas, art, image_of, shape, texture_of
from .effects import TRACK_LIFE, Effects
from .rules import HEIGHT, TREE_RADIUS, WIDTH, Tank, direction
from .senses import MOVES, line_to_rival
from .thoughts import Thoughts

BOARD = Box(16, 54, WIDTH, HEIGHT)
_PAINT = {"player": ("blue", "Blue"), "rookie": ("red", "Red"), "ghost": ("blue", "Blue")}
_DARK = "dark", "Dark"


def on_page(place: complex) -> tuple[float, float]:
    return BOARD.x + place.real, BOARD.y + place.imag


def draw_field(canvas: Canvas, effects: Effects, enemy: str) -> None:
    battle = effects.battle
    canvas.picture(_ground(), BOARD.centre, (WIDTH, HEIGHT))
    for place, heading, when in effects.tracks:
        opacity = round(0.5 * (1 - (effects.clock - when) / TRACK_LIFE), 1)  # in steps, so most frames change none
        colour = theme.faded(theme.WHITE, opacity)
        canvas.picture(_tread(), on_page(place), (37, 17), colour, _degrees(heading) + 90)
    _tank(canvas, effects, battle.player, "player")
    _tank(canvas, effects, battle.enemy, enemy)
    for shell in battle.shells:
        colour = theme.DEEP_BLUE if shell.target is battle.enemy else theme.DEEP_RED
        tail = shell.place - shell.velocity * min(shell.age, 0.07)
        canvas.line(on_page(tail), on_page(shell.place), theme.faded(colour, 0.3), 5)
        canvas.picture(shape("disc"), on_page(shell.place), (12, 12), colour)
    size = 2 * TREE_RADIUS + 8
    for tree in battle.trees:
        canvas.picture(shape("disc"), on_page(tree + 5 + 6j), (size, size), theme.SHADOW)
        canvas.picture(art("topdown_tanks/treeGreen_large"), on_page(tree), (size, size), angle=tree.real)
    for puff in effects.puffs:
        left = 1 - puff.age / puff.life
        size = puff.size * (1.4 - 0.7 * left)
        canvas.picture(shape("disc"), on_page(puff.place), (size, size), theme.faded(puff.colour, 0.85 * left))


def draw_sight(canvas: Canvas, tank: Tank, aim: complex, pointer: complex | None) -> None:
    """The player's."""
    for step in range(2, 7):
        if BOARD.holds(*(dot := on_page(tank.place + aim * 24 * step))):
            canvas.picture(shape("disc"), dot, (5, 5), theme.faded(theme.DEEP_BLUE, 0.8 - step / 10))
    if pointer is not None and BOARD.holds(*on_page(pointer)):
        _crosshair(canvas, pointer, theme.DEEP_BLUE)


def draw_thoughts(canvas: Canvas, effects: Effects, thoughts: Thoughts, caption: str, colour: theme.Colour) -> None:
    battle = effects.battle
    tank, line = battle.enemy, line_to_rival(battle, battle.enemy)

    def spot(aim: float) -> complex:
        return _within(tank.place + (battle.player.place - tank.place) * cmath.rect(1, aim), 14, 14)

    if thoughts.script_aim is not None:
        canvas.picture(shape("ring"), on_page(spot(thoughts.script_aim)), (16, 16), theme.WHITE)
    target = spot(thoughts.aim)
    canvas.line(
        on_page(tank.place + direction(target - tank.place) * 36), on_page(target), theme.faded(theme.DEEP_RED, 0.2)
    )
    _crosshair(canvas, target, theme.DEEP_RED)
    if way := line * MOVES[thoughts.move]:
        tip = on_page(_within(tank.place + way * 44, 9, 9))
        canvas.picture(shape("arrow"), tip, (18, 18), theme.DEEP_RED, _degrees(way) + 90)
    x, y = on_page(_within(tank.place + (-68j if tank.place.imag > 90 else 68j), 70, 14))
    canvas.panel(Box(x - 66, y - 11, 132, 22), theme.SHADE)
    canvas.caption(caption, (x, y), colour)


def _tank(canvas: Canvas, effects: Effects, tank: Tank, who: str) -> None:
    hull, (body, barrel) = effects.hulls[tank], _PAINT.get(who, _DARK)
    place = tank.place + 3 * hull.flash * cmath.rect(1, 70 * effects.clock)
    tint = theme.blend(theme.WHITE, theme.FIRE, hull.flash) if tank.health else theme.SMOKE
    if who == "ghost":
        tint = theme.faded(theme.blend(tint, theme.VIOLET, 0.6), 0.62)
    else:
        canvas.picture(shape("square"), on_page(place + 3 + 4j), (40, 40), theme.SHADOW, _degrees(hull.heading))
    texture = art(f"topdown_tanks/tankBody_{body}_outline")
    canvas.picture(texture, on_page(place), (44, 44), tint, _degrees(hull.heading) - 90)
    texture = art(f"topdown_tanks/tank{barrel}_barrel1_outline")
    gun = on_page(place + tank.aim * (12 - 7 * hull.recoil))
    canvas.picture(texture, gun, (17, 34), tint, _degrees(tank.aim) - 90)


def _crosshair(canvas: Canvas, place: complex, colour: theme.Colour) -> None:
    canvas.picture(shape("ring"), on_page(place), (24, 24), colour)
    for way in 1, 1j, -1, -1j:
        canvas.line(on_page(place + 7 * way), on_page(place + 14 * way), colour)


def _within(place: complex, across: float, down: float) -> complex:
    return complex(max(across, min(WIDTH - across, place.real)), max(down, min(HEIGHT - down, place.imag)))


def _degrees(way: complex) -> float:
    return math.degrees(cmath.phase(way))


@cache
def _ground() -> arcade.Texture:
    ground, rng = Image.new("RGBA", (WIDTH, HEIGHT)), random.Random(0)
    tiles = [image_of(f"topdown_tanks/tileSand{number}") for number in (1, 2)]
    for x in range(0, WIDTH, 64):
        for y in range(0, HEIGHT, 64):
            ground.paste(rng.choice(tiles).rotate(90 * rng.randrange(4)), (x, y))
    return texture_of(ground)


@cache
def _tread() -> arcade.Texture:
    return texture_of(image_of("topdown_tanks/tracksSmall").crop((0, 0, 37, 17)))
