"""Screens describe every frame whole; the canvas keeps sprites and labels, and touches only those that changed."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import arcade
import numpy as np
import pyglet
from PIL import Image, ImageDraw, ImageFont

from . import theme
from .theme import Colour

Align = Literal["left", "center", "right"]
Click = Callable[[float, float], None]


@dataclass(frozen=True)
class Box:
    """A place on the page, from the top left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset(self, margin: float) -> Box:
        return Box(self.x + margin, self.y + margin, self.width - 2 * margin, self.height - 2 * margin)


def texture_of(image: Image.Image) -> arcade.Texture:
    return arcade.Texture(image, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def image_of(name: str) -> Image.Image:
    """One of the Kenney pictures (CC0) that come with Arcade."""
    return Image.open(arcade.resources.resolve(f":resources:images/{name}.png")).convert("RGBA")


@lru_cache(maxsize=256)
def art(name: str) -> arcade.Texture:
    return texture_of(image_of(name))


@lru_cache(maxsize=32)
def large_art(name: str) -> arcade.Texture:
    """Three times the size. The art has flat colours, so moving each blurred pixel to the nearer of the
    lightest and the darkest around it brings the edges back."""
    small = image_of(name)
    large = small.convert("RGBa").resize((6 * small.width, 6 * small.height), Image.Resampling.BICUBIC)
    pixels = np.asarray(large).astype(np.int16)
    light = pixels.sum(axis=2)
    darkest = lightest = pixels
    for shift in (-4, 0), (4, 0), (0, -4), (0, 4), (-3, -3), (3, 3), (-3, 3), (3, -3):
        near = np.roll(pixels, shift, (0, 1))
        darkest = np.where((near.sum(axis=2) < darkest.sum(axis=2))[..., None], near, darkest)
        lightest = np.where((near.sum(axis=2) > lightest.sum(axis=2))[..., None], near, lightest)
    nearer_dark = 2 * light < darkest.sum(axis=2) + lightest.sum(axis=2)
    sharp = np.where(nearer_dark[..., None], darkest, lightest).astype(np.uint8)
    return texture_of(Image.frombytes("RGBa", large.size, sharp.tobytes()).reduce(2).convert("RGBA"))


@lru_cache(maxsize=256)
def shape(kind: Literal["square", "disc", "ring", "arrow", "heart", "shield"]) -> arcade.Texture:
    """A white shape to tint. It is drawn large and shrunk, because the window does no antialiasing."""
    image = Image.new("RGBA", (256, 256), (255, 255, 255, 255 if kind == "square" else 0))
    pen = ImageDraw.Draw(image)
    if kind == "disc":
        pen.ellipse((4, 4, 252, 252), "white")
    elif kind == "ring":
        pen.ellipse((4, 4, 252, 252), outline="white", width=18)
    elif kind == "arrow":
        pen.polygon([(128, 20), (224, 220), (128, 168), (32, 220)], "white")
    elif kind == "shield":
        pen.polygon([(128, 8), (228, 44), (220, 140), (184, 204), (128, 250), (72, 204), (36, 140), (28, 44)], "white")
    elif kind == "heart":
        pen.ellipse((8, 24, 136, 152), "white")
        pen.ellipse((120, 24, 248, 152), "white")
        pen.polygon([(22, 128), (128, 90), (234, 128), (128, 240)], "white")
    return texture_of(image.resize((64, 64), Image.Resampling.LANCZOS))


@lru_cache(maxsize=128)
def _rounded(width: int, height: int) -> arcade.Texture:
    image = Image.new("RGBA", (width * 2, height * 2), (255, 255, 255, 0))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, width * 2 - 1, height * 2 - 1), 16, "white")
    return texture_of(image.reduce(2))


@lru_cache(maxsize=32)
def _lettering(text: str) -> arcade.Texture:
    font = ImageFont.truetype(arcade.resources.resolve(theme.FONT_FILE), round(theme.SMALL * 2.5))
    image = Image.new("RGBA", (round(font.getlength(text)) + 4, 40), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((2, 20), text, "white", font, anchor="lm")
    return texture_of(image)


class _Layer:
    """Sprites, with text on top."""

    def __init__(self) -> None:
        self.sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self.shown: list[Any] = []
        self.wanted: list[Any] = []
        self.batch = pyglet.graphics.Batch()
        self.labels: dict[Any, pyglet.text.Label] = {}
        self.wanted_labels: dict[Any, None] = {}

    def draw(self) -> None:
        while len(self.shown) > len(self.wanted):
            self.shown.pop()
            self.sprites.pop()
        while len(self.shown) < len(self.wanted):
            self.shown.append(None)
            self.sprites.append(arcade.Sprite(shape("square")))
        for sprite, shown, wanted in zip(self.sprites, self.shown, self.wanted, strict=True):
            if shown != wanted:
                sprite.texture, sprite.position, sprite.size, sprite.angle, sprite.color = wanted
        for gone in self.labels.keys() - self.wanted_labels:
            self.labels.pop(gone).delete()
        for new in self.wanted_labels.keys() - self.labels:
            text, x, y, size, colour, bold, align, width = new
            self.labels[new] = pyglet.text.Label(
                text, x, y, font_name=theme.FONT, font_size=size, color=colour, weight="bold" if bold else "normal",
                anchor_x=align, anchor_y="top" if width else "center", width=width, multiline=bool(width),
                align=align, batch=self.batch,
            )  # fmt: skip
        self.sprites.draw()
        self.batch.draw()
        self.shown, self.wanted, self.wanted_labels = self.wanted, [], {}


class Canvas:
    def __init__(self) -> None:
        self._layers = _Layer(), _Layer(), _Layer()
        self._layer = 0
        self._scale, self._left, self._top = 1.0, 0.0, float(theme.HEIGHT)
        self.mouse = -1.0, -1.0
        self.targets: list[tuple[Box, Click, bool]] = []

    def start(self, width: int, height: int) -> None:
        self._scale = max(0.1, min(width / theme.WIDTH, height / theme.HEIGHT))
        self._left = (width - theme.WIDTH * self._scale) / 2
        self._top = (height + theme.HEIGHT * self._scale) / 2
        self._layer, self.targets = 0, []

    def above(self) -> None:
        """What follows covers the text so far too."""
        self._layer += 1

    def finish(self) -> None:
        for layer in self._layers:
            layer.draw()

    def to_page(self, x: float, y: float) -> tuple[float, float]:
        return (x - self._left) / self._scale, (self._top - y) / self._scale

    def to_window(self, x: float, y: float) -> tuple[float, float]:
        return self._left + x * self._scale, self._top - y * self._scale

    def clickable(self, box: Box, click: Click, *, drag: bool = False) -> bool:
        """Send clicks in the box to `click`. Returns whether the mouse is over it."""
        self.targets.append((box, click, drag))
        return box.holds(*self.mouse)

    def picture(
        self, texture: arcade.Texture, at: tuple[float, float], size: tuple[float, float],
        colour: Colour = theme.WHITE, angle: float = 0.0,
    ) -> None:  # fmt: skip
        """A negative width mirrors it."""
        scaled = size[0] * self._scale, size[1] * self._scale
        self._layers[self._layer].wanted.append((texture, self.to_window(*at), scaled, angle, (*colour, 255)[:4]))

    def fill(self, box: Box, colour: Colour) -> None:
        self.picture(shape("square"), box.centre, (max(box.width, 0.01), max(box.height, 0.01)), colour)

    def panel(self, box: Box, colour: Colour = theme.PANEL) -> None:
        self.picture(_rounded(round(box.width), round(box.height)), box.centre, (box.width, box.height), colour)

    def line(self, start: tuple[float, float], end: tuple[float, float], colour: Colour, width: float = 2) -> None:
        (x0, y0), (x1, y1) = start, end
        size, angle = (math.dist(start, end) + width / 2, width), math.degrees(math.atan2(y1 - y0, x1 - x0))
        self.picture(shape("square"), ((x0 + x1) / 2, (y0 + y1) / 2), size, colour, angle)

    def caption(self, text: str, at: tuple[float, float], colour: Colour) -> None:
        """Small text that moves. It is a picture, because a label is laid out again wherever it goes."""
        texture = _lettering(text)
        self.picture(texture, at, (texture.width / 2, texture.height / 2), colour)

    def text(
        self, text: str, x: float, y: float, size: int = theme.BODY, colour: Colour = theme.TEXT,
        *, bold: bool = False, align: Align = "left", wrap: float = 0,
    ) -> None:  # fmt: skip
        """`y` is the middle of a single line, or the top of text that wraps."""
        left, up = self.to_window(x, y)
        width = round(wrap * self._scale) or None
        label = text, round(left), round(up), size * self._scale, colour, bold, align, width
        self._layers[self._layer].wanted_labels[label] = None
