"""Test the pure wheel on other platforms: `python -m tools.release.platforms [windows] [pyodide] [chromium]`.

Needs uv; for Windows, Wine 8 or later and micromamba; for the others, Node and npm, and Chromium on the path.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Not the commands: they import pydantic, which needs a system library that Wine 8 lacks.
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
PAGE = """<script type="module">
import { loadPyodide } from "./node_modules/pyodide/pyodide.mjs";
let said = "";
try {
  const python = await loadPyodide({ stdout: (line) => (said = line) });
  python.unpackArchive(await (await fetch("browser.zip")).arrayBuffer(), "zip");
  python.runPython(await (await fetch("game.py")).text());
} catch (error) {
  said = String(error);
}
fetch("said", { method: "POST", body: said });
</script>"""
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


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
        "python=3.14",
    )
    packages = f"{wheel}[train]", "pytest", "pytest-xdist", "hypothesis", "pygame-ce", "pettingzoo", "platformdirs"
    run(
        "uv", "pip", "install", "-q", "--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.14",
        "--only-binary", ":all:", "--target", "win/Lib/site-packages", *packages,
    )  # fmt: skip
    Path("win/DLLs/_wmi.pyd").unlink()  # `platform` does without it, and Wine 8 aborts in it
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
    print(run("wine", "win/python.exe", "workers.py", **wine), flush=True)
    return game, run("wine", "win/python.exe", "-m", "pytest", "-q", "-n0", *CORE, **wine)


def install_pyodide(wheel):
    run("npm", "install", "--prefix", ".", "pyodide")
    run(
        "uvx", "pip", "install", "-q", "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14",
        "--only-binary", ":all:", "--target", "browser", wheel, "pytest", "hypothesis",
    )  # fmt: skip


def pyodide(wheel):
    install_pyodide(wheel)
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
        "not (thread or a_log or torn or record_to)",
    ]
    return game, run("node", "run.js", f"import pytest; int(pytest.main({[*options, *tests]}))")


def chromium(wheel):
    """The seeded game, in a page that is served from this machine."""
    install_pyodide(wheel)
    shutil.make_archive("browser", "zip", "browser")
    Path("index.html").write_text(PAGE)
    said = []

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            said.append(self.rfile.read(int(self.headers["Content-Length"])).decode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        options = ["--headless", "--disable-gpu", "--no-first-run", "--user-data-dir=profile", *QUIET]
        options += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        page = f"http://127.0.0.1:{server.server_port}/"
        with subprocess.Popen(["chromium", *options, page], stderr=subprocess.DEVNULL) as browser:
            server.timeout = 1
            while not said and browser.poll() is None:
                server.handle_request()
            browser.terminate()
    return said[0], "the game ran"


def main(platforms):
    run("git", "clone", "-q", ROOT, "source")
    run("uv", "build", "-q", "source", "-o", "dist", BRAIN_PURE="1")
    [wheel] = Path("dist").glob("*-py3-none-any.whl")
    for folder in "tests", "tools":
        shutil.copytree(Path("source", folder), folder)
    shutil.copy("source/pyproject.toml", ".")
    for script in "game.py", "workers.py":
        shutil.copy(Path("tools/release", script), ".")
    checksum = run(sys.executable, "game.py").split()[1]
    for platform in platforms:
        game, tests = platform(wheel)
        print(f"{platform.__name__}: actions {game.split()[1]}, here {checksum}; {tests}", flush=True)
        assert game.split() == ["False", checksum]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.chdir(scratch)
        known = {platform.__name__: platform for platform in (windows, pyodide, chromium)}
        main([known[name] for name in sys.argv[1:] or known])
