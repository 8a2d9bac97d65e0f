"""Record docs/sandbox.gif under Xvfb, and report each mode's frame time and its speed in turbo."""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tools.screen import virtual_display


def steer_arena(screen, frame):
    """Scripted key presses: circle, and fire just ahead of the enemy."""
    battle = screen.match.battle
    way = (battle.enemy.place - battle.player.place) * complex(0.3, 1 if frame // 100 % 2 else -1)
    screen.controls.held.clear()
    for key in "SPACE", "D" if way.real > 0 else "A", "S" if way.imag > 0 else "W":
        screen.press(key)
    screen.controls.pointer = battle.enemy.place + battle.enemy.velocity * 0.3


def steer_hunt(screen, frame):
    from sandbox_game.hunt.players import planner

    chase = screen.game.chase
    (x, y), (to_x, to_y) = chase.maze.spots[chase.player], chase.maze.spots[planner(chase)]
    screen.game.steer((to_x - x, to_y - y))


def steer_duel(screen, frame):
    screen.press("ASD"[frame // 32 % 3] if random.random() < 0.98 else "A")


def steer_skirmish(screen, frame):
    from sandbox_game.skirmish.scripts import simple_script

    match = screen.match
    if match.phase == "choosing" and frame % 12 == 0:
        order = simple_script(match.battle)
        match.pick(
            order.tile if match.picked is None or order.target is None else match.battle.units[order.target].tile
        )


def run(window, steer, frames, film=None):
    import arcade

    times = []
    for frame in range(frames):
        if steer:
            steer(window.screen_shown, frame)
        start = time.perf_counter()
        window.on_update(1 / 60)
        window.on_draw()
        own = time.perf_counter()
        window.ctx.finish()
        times.append((own - start, time.perf_counter() - start))
        if film is not None and frame % 5 == 0:
            film.append(arcade.get_image().convert("RGB").resize((800, 450), resample=1))
        window.flip()
    return 1000 * np.array(times)


def main(stills, size):
    from pyglet.window import key

    from sandbox_game.arena.view import ArenaScreen
    from sandbox_game.duel.view import DuelScreen
    from sandbox_game.hunt.view import HuntScreen
    from sandbox_game.lab.view import LabScreen
    from sandbox_game.skirmish.view import SkirmishScreen
    from sandbox_game.ui.menu import MenuScreen
    from sandbox_game.ui.window import Window

    window, film = Window(MenuScreen, size), []
    window.muted = True
    window.screenshot(stills / "menu.png")
    modes = {
        "arena": (ArenaScreen, steer_arena, lambda screen: screen.rivals["rookie"].slot.policy.decisions),
        "skirmish": (SkirmishScreen, steer_skirmish, lambda screen: screen.slots["recruit"].policy.decisions),
        "hunt": (HuntScreen, steer_hunt, lambda screen: screen.slots["blank"].policy.decisions),
        "duel": (DuelScreen, steer_duel, lambda screen: screen.slot.policy.decisions),
        "lab": (LabScreen, None, lambda screen: sum(slot.policy.decisions for slot in screen.bench.slots.values())),
    }
    for name, (screen, steer, decisions) in modes.items():
        window.open(screen)
        window.screenshot(stills / f"{name}-start.png")
        times = run(window, steer, 3000 if name == "arena" else 700)
        while name == "arena" and window.screen_shown.match.phase != "countdown":
            run(window, steer, 1)
        run(window, steer, 90)
        run(window, steer, {"arena": 360, "skirmish": 300, "lab": 30}.get(name, 180), film)
        window.screenshot(stills / f"{name}.png")
        window.on_key_press(key.X, 0)
        window.on_key_press(key.T, 0)
        run(window, None, 60, film if name in ("hunt", "lab") else None)
        before, start = decisions(window.screen_shown), time.perf_counter()
        rushed = run(window, None, 200)
        rate = (decisions(window.screen_shown) - before) / (time.perf_counter() - start)
        window.screenshot(stills / f"{name}-turbo.png")
        own, whole = np.median(times, axis=0)
        slow = np.percentile(times[:, 1], 99)
        print(f"{name}: update and draw {own:.1f} ms, whole frame {whole:.1f} ms (99%: {slow:.1f});")
        print(f"  turbo {np.median(rushed[:, 1]):.0f} ms a frame, {rate:,.0f} decisions a second")
    sample = Image.fromarray(np.vstack([np.asarray(frame) for frame in film[::10]]))
    palette = sample.quantize(128, Image.Quantize.FASTOCTREE)
    film = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in film]
    film[0].save(
        Path(__file__).parents[1] / "docs/sandbox.gif", save_all=True, append_images=film[1:], duration=83, loop=0
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stills", type=Path, help="a folder for a screenshot of every screen")
    parser.add_argument("--size", type=int, nargs=2, default=(1280, 720))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, virtual_display():
        os.environ["XDG_DATA_HOME"] = scratch
        main(arguments.stills or Path(scratch), arguments.size)
