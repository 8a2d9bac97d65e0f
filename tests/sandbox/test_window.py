"""The real window under Xvfb, driven by real key presses and clicks."""

import shutil
import subprocess
import sys
import time

import pytest
from PIL import Image

import brain
from sandbox_game import saves
from tools.screen import virtual_display

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool for a virtual display"
)


class Hands:
    def __init__(self, window):
        self.window = window

    @property
    def screen(self):
        return self.window.screen_shown

    def do(self, *command):
        subprocess.run(["xdotool", *map(str, command)], check=True)
        self.wait(0.05)

    def wait(self, seconds):
        for _ in range(max(2, round(seconds / 0.05))):
            time.sleep(0.01)
            self.window.dispatch_events()
            self.window.on_update(0.05)
            self.window.on_draw()

    def keys(self, names):
        for name in names.split():
            self.do("key", name)

    def point(self, x, y):
        x, y = self.window.canvas.to_window(x, y)
        self.do("mousemove", "--window", self.window._window, round(x), round(self.window.height - y))

    def click(self, x, y):
        self.point(x, y)
        self.do("click", 1)


@pytest.fixture(scope="session")
def window():
    with virtual_display():
        from sandbox_game.ui.menu import MenuScreen
        from sandbox_game.ui.window import Window

        window = Window(MenuScreen, (960, 600))
        yield window
        window.close()


@pytest.fixture
def hands(window, data):
    hands = Hands(window)
    hands.do("windowfocus", window._window)
    yield hands
    window.open(window._home)


def test_arena(hands, data):
    hands.keys("1")
    screen = hands.screen
    tank, start = screen.match.battle.player, screen.match.battle.player.place
    hands.do("keydown", "d")
    hands.point(440, 60)
    hands.do("mousedown", 1)
    hands.wait(1.2)
    hands.do("mouseup", 1, "keyup", "d")
    assert tank.place.real > start.real + 30 and tank.aim.imag < 0 < tank.reloading + 0.3
    assert screen.thoughts.why in ("suggested", "explored") and not screen.controls.held
    hands.keys("p")
    time = screen.match.battle.time
    hands.wait(0.3)
    assert screen.match.battle.time == time
    hands.keys("f t")
    hands.wait(1)
    hands.keys("t e")
    assert screen.match.difficulty and brain.load(data / "exports/arena-rookie-1.brain").decisions > 100
    hands.keys("x 2")
    assert (screen.name, screen.rivals["rookie"].slot.policy.decisions) == ("veteran", 0)
    hands.click(1190, 110)
    assert screen.name == "ghost" and screen.enemy.npc.policy.decisions > 0


def test_losing_focus_lets_go_of_the_keys_and_pauses(hands):
    hands.keys("1")
    hands.do("keydown", "w")
    assert hands.screen.controls.held == {"W"}
    hands.window.dispatch_event("on_deactivate")
    hands.wait(0.1)
    held, paused = set(hands.screen.controls.held), hands.screen.paused
    hands.do("keyup", "w")
    assert not held and paused


def test_hunt(hands, data):
    shipped = saves.shipped("hunt").read_bytes()
    hands.keys("2")
    game = hands.screen.game
    start, decisions = game.chase.player, game.pack.policy.decisions
    places = set()
    for key in "Left", "w", "Right", "s":
        hands.keys(key)
        hands.wait(0.3)
        places.add(game.chase.player)
    assert places - {start}
    hands.keys("p")
    ticks = game.chase.ticks
    x, y = game.hunter_place(2)
    hands.click(16 + 40 * x + 10, 54 + 40 * y + 26)
    hands.wait(0.3)
    assert (game.chase.ticks, hands.screen.watched) == (ticks, 2)
    hands.keys("f l")
    assert (hands.screen.level, hands.screen.learning) == ("hard", False)
    hands.keys("ctrl+x")
    assert len(game.pack.policy) > 0
    hands.keys("x")
    assert len(game.pack.policy) == 0
    hands.keys("t")
    hands.wait(1)
    hands.keys("t e Escape 2")
    assert hands.screen.slots["blank"].policy.decisions > 1000
    assert hands.screen.slots["shipped"].policy.decisions > decisions
    assert len(brain.load(data / "exports/hunt-blank-1.brain")) > 5
    assert saves.shipped("hunt").read_bytes() == shipped


def test_duel(hands):
    hands.click(640, 400)
    for key in ["a", "Left"] * 4:
        hands.keys(key)
        hands.wait(0.5)
    hands.click(440, 580)
    hands.wait(0.5)
    assert (len(hands.screen.match.results), hands.screen.match.fight.player_move) == (9, "block")
    hands.click(590, 340)
    assert hands.screen.inspecting
    hands.keys("m t t")
    assert hands.window.muted and len(hands.screen.match.results) > 20
    hands.keys("m x")
    assert len(hands.screen.slot.policy) == 0


def test_lab(hands):
    hands.keys("Right Right Right Return p 3")
    hands.point(77, 128)
    hands.do("mousedown", 1)
    hands.point(122, 128)
    hands.do("mouseup", 1)
    hands.keys("2 Up space")
    experiment = hands.screen.bench.experiment
    assert (experiment.world.rows[0][:3], experiment.world.tile((5, 0))) == ("PP.", "G")
    hands.click(250, 624)
    hands.keys("s d")
    assert (experiment.settings.planning, experiment.settings.alpha) == (50, 0.35)
    decisions = experiment.agents[0].policy.decisions
    hands.keys("n")
    assert experiment.agents[0].policy.decisions == decisions + 1
    hands.keys("t p e w")
    assert hands.screen.bench.experiment.world.rows[-1] == "SPPPPPPPPPPG"
    hands.keys("o Escape 4")
    assert hands.screen.bench.experiment.world == experiment.world
    assert len(hands.screen.bench.slots["q"].policy) > 0


def test_a_whole_battle_of_skirmish_by_clicks(hands, data, monkeypatch):
    from sandbox_game.skirmish import board, match
    from sandbox_game.skirmish.scripts import simple_script

    for pause in "STEP", "STRIKE", "PONDER":
        monkeypatch.setattr(match, pause, 0.01)
    hands.keys("5 h")
    screen, game = hands.screen, hands.screen.match
    game.battle.units[6:] = []  # three a side
    while game.phase != "over":
        if game.phase == "choosing":
            order = simple_script(game.battle)
            hands.point(*board.on_page(order.tile))
            hands.do("click", 1)
            assert game.picked == order.tile
            hands.click(*board.on_page(order.tile if order.target is None else game.battle.units[order.target].tile))
            assert game.phase != "choosing" or game.picked is None
        else:
            screen.update(0.1)
    assert game.won + game.lost == bool(game.battle.lead(0)) and screen.advising
    hands.keys("Return f x t")
    hands.wait(1)
    hands.keys("t e")
    assert game.battle.round == 1 and screen.match.difficulty
    assert brain.load(data / "exports/skirmish-recruit-1.brain").decisions > 20


def test_the_runner_examples_window_plays_a_race(window):
    code = """if True:
        import arcade, brain, runpy
        def run(window):
            window.keyboard.on_key_press(arcade.key.RIGHT, 0)
            window.on_key_press(arcade.key.RIGHT, 0)
            for _ in range(30):
                window.on_update(1 / 60)
            window.on_draw()
            print(window.you.x)
        arcade.Window.run = run
        example = runpy.run_path("examples/runner.py")
        example["race"](brain.FrozenController(brain.DQN(example["ACTIONS"], example["FEATURES"])))"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert float(result.stdout) == pytest.approx(1.5 + 6 / 2)


def test_a_fault_in_a_view_is_not_taken_for_a_missing_display(window):
    code = "import sys; sys.modules['sandbox_game.lab.view'] = None; import sandbox_game.__main__ as m; m.main()"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ModuleNotFoundError" in result.stderr and "no display" not in result.stdout + result.stderr


def test_closing_saves_and_a_given_file_is_only_read(window, data, tmp_path):
    from sandbox_game.duel.opponent import blank

    blank().save(tmp_path / "mine.brain")
    before = (tmp_path / "mine.brain").read_bytes()
    code = """if True:
        import sys, pathlib
        from sandbox_game.ui.window import Window
        from sandbox_game.duel.view import DuelScreen
        window = Window(lambda window: DuelScreen(window, pathlib.Path(sys.argv[1])), (640, 360))
        window.screen_shown.press("A")
        window.on_update(0.1)
        window.on_close()"""
    subprocess.run([sys.executable, "-c", code, tmp_path / "mine.brain"], check=True)
    assert [brain.load(path).decisions for path in data.glob("*.brain")] == [1]
    assert (tmp_path / "mine.brain").read_bytes() == before


@pytest.mark.parametrize("mode", ["menu", "arena", "hunt", "duel", "lab", "skirmish"])
def test_screenshot(window, tmp_path, mode):
    command = [sys.executable, "-m", "sandbox_game", "play", mode, "--frames", "3", "--screenshot", tmp_path / "s.png"]
    subprocess.run(command, check=True)
    with Image.open(tmp_path / "s.png") as picture:
        assert picture.size == (1280, 720) and len(picture.getcolors(10**6)) > 200
