"""Colours, sizes and fonts. Screens are laid out on a 1280 by 720 page, which is scaled to the window."""

Colour = tuple[int, int, int] | tuple[int, int, int, int]

WIDTH, HEIGHT = 1280, 720
FONT = "Liberation Sans"
FONT_FILE = ":system:fonts/ttf/Liberation/Liberation_Sans_Regular.ttf"
SMALL, BODY, HEADING, TITLE = 11, 13, 18, 44

BACKGROUND = (17, 20, 33)
PANEL = (29, 34, 53)
RAISED = (46, 54, 82)
HOVER = (66, 77, 114)
FLOOR = (24, 28, 44)
WALL = (72, 84, 138)
SHADE = (10, 12, 22, 215)
TEXT = (236, 239, 248)
MUTED = (150, 160, 190)
GOLD = (255, 200, 87)
GOOD = (92, 214, 150)
BAD = (255, 107, 107)
BLUE = (100, 181, 255)
VIOLET = (196, 148, 255)
ICE = (170, 226, 245)
# On Arena's sand.
DEEP_BLUE = (24, 104, 190)
DEEP_RED = (204, 44, 36)
FIRE = (255, 128, 48)
SMOKE = (104, 98, 92)
SHADOW = (70, 52, 24, 56)
WHITE = (255, 255, 255)


def blend(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start[:3], end[:3], strict=True))
    return red, green, blue


def faded(colour: Colour, opacity: float) -> Colour:
    return colour[0], colour[1], colour[2], round(255 * max(0.0, min(1.0, opacity)))
