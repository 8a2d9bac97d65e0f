"""Test the pure wheel under Windows CPython and in Pyodide: `python -m tools.release.platforms [windows] [browser]`.

Needs uv; for Windows, Wine 8 or later and micromamba; for the browser, Node and npm.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
CORE = ["tests/control", "tests/files", "tests/policy", "tests/spaces", "tests/table", "tests/neural"]
NODE = """
const { loadPyodide } = require("pyodide");
loadPyodide().then((python) => {
  python.FS.mkdir("/game");
  python.FS.mount(python.FS.filesystems.NODEFS, { root: "." }, "/game");
  python.runPython("import os, sys; os.chdir('/game'); sys.path.insert(0, '/game/browser')");
  process.exitCode = python.runPython(process.argv[2]) || 0;
});
"""


def run(*command, **environment):
    """Through pipes, because Wine's Python cannot use every kind of standard stream."""
    done = subprocess.run(
        list(map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        text=True, errors="replace", env=os.environ | environment,
    )  # fmt: skip
    if done.returncode:
        sys.exit(done.stdout)
    return done.stdout.strip().rpartition("\n")[2]


def windows(wheel):
    run(
        "micromamba",
        "create",
        "-qy",
        "-p",
        Path("win").absolute(),
        "--platform",
        "win-64",
        "-c",
        "conda-forge",
        "python=3.11",
    )
    packages = f"{wheel}[train]", "pytest", "pytest-xdist", "hypothesis", "pygame-ce", "pettingzoo", "platformdirs"
    run(
        "uv", "pip", "install", "-q", "--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11",
        "--only-binary", ":all:", "--target", "win/Lib/site-packages", *packages,
        "pydantic==2.5.3",  # the commands import it, and later ones do not load under Wine 8
    )  # fmt: skip
    wine = {
        "WINEPREFIX": str(Path("prefix").absolute()),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEPATH": "Z:" + str(Path("win/Library/bin").absolute()).replace("/", "\\"),
    }
    run("wineboot", "-i", **wine)
    run("wine", "winecfg", "-v", "win10", **wine)
    wine["WINEDLLOVERRIDES"] += ";ucrtbase=n"  # Wine's own C runtime lacks functions that NumPy calls
    game = run("wine", "win/python.exe", "game.py", **wine)
    return game, run("wine", "win/python.exe", "-m", "pytest", "-q", "-n0", *CORE, "tests/cli", **wine)


def browser(wheel):
    run("npm", "install", "--prefix", ".", "pyodide")
    run(
        "uvx", "pip", "install", "-q", "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14",
        "--only-binary", ":all:", "--target", "browser", wheel, "pytest", "hypothesis",
    )  # fmt: skip
    Path("run.js").write_text(NODE)
    game = run("node", "run.js", "exec(open('game.py').read())")
    # A browser has no threads or processes, and Gymnasium, DuckDB and pygame-ce do not import there.
    tests = ["tests/control", "tests/policy", "tests/table/test_table.py", "tests/neural/test_arithmetic.py"]
    options = [
        "-q",
        "-o",
        "addopts=--import-mode=importlib",
        "-p",
        "no:faulthandler",
        "--capture=sys",
        "-k",
        "not (threads or a_log or torn or record_to)",
    ]
    return game, run("node", "run.js", f"import pytest; int(pytest.main({[*options, *tests]}))")


def main(platforms):
    run("git", "clone", "-q", ROOT, "source")
    run("uv", "build", "-q", "source", "-o", "dist", BRAIN_PURE="1")
    [wheel] = Path("dist").glob("*-py3-none-any.whl")
    for folder in "tests", "tools":
        shutil.copytree(Path("source", folder), folder)
    shutil.copy("source/pyproject.toml", ".")
    shutil.copy("tools/release/game.py", ".")
    checksum = run(sys.executable, "game.py").split()[1]
    for platform in platforms:
        game, tests = platform(wheel)
        print(f"{platform.__name__}: actions {game.split()[1]}, here {checksum}; {tests}", flush=True)
        assert game.split() == ["False", checksum]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main([{"windows": windows, "browser": browser}[name] for name in sys.argv[1:] or ("windows", "browser")])
