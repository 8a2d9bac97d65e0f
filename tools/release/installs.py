"""Install the committed checkout in fresh environments, in each way that a user might, and play a seeded game.

Needs uv. `python -m tools.release.installs [NEWEST_PYTHON]`
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
GAME = Path(__file__).with_name("game.py").read_text()
INSTALLED = """
from importlib.metadata import distributions
from importlib.resources import files
assert {each.name for each in distributions()} == {"npc-brain", "numpy", "msgpack"}
assert (files("brain") / "py.typed").is_file() and len(brain.load(files("sandbox_game.policies") / "hunt.brain"))
"""


def run(*command, **environment):
    return subprocess.check_output(list(map(str, command)), text=True, env=os.environ | environment).strip()


def wheel_test_step(wheel):
    """cibuildwheel's, with only its packages and its sources."""
    step = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["cibuildwheel"]
    folder = Path("wheel-test").absolute()
    run("uv", "venv", "-q", "-p", "3.14", folder / ".venv")
    run("uv", "pip", "install", "-q", "-p", folder / ".venv", wheel, *step["test-requires"])
    for name in step["test-sources"]:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    said = run("sh", "-c", f"cd wheel-test && . .venv/bin/activate && {step['test-command']}")
    print("cibuildwheel's test step:", said.splitlines()[-1], flush=True)


def main(newest):
    run("git", "clone", "-q", ROOT, "source")
    run("uv", "build", "-q", "source", "-o", "dist", "-p", "3.14")
    [wheel], [sdist] = Path("dist").glob("*.whl"), Path("dist").glob("*.tar.gz")
    wheel_test_step(wheel)
    run("uv", "build", "-q", "--wheel", sdist, "-o", "pure", BRAIN_PURE="1")
    [pure] = Path("pure").glob("*-py3-none-any.whl")
    git, no_compiler = f"git+{Path('source').resolve().as_uri()}", {"CC": "no-such-compiler"}
    cases = [
        ("wheel, oldest dependencies", "3.14", [wheel, "numpy==2.6.0", "msgpack==1.2.0"], {}),
        ("pure wheel", "3.14", [pure], no_compiler),
        ("sdist, newest", newest, [sdist], {}),
        ("sdist, no compiler", "3.14", [sdist], no_compiler),
        ("git URL, no compiler", newest, [git], no_compiler),
        ("git URL", "3.14", [git], {}),
    ]
    checksums = set()
    for number, (name, version, packages, environment) in enumerate(cases):
        python = Path(f"env{number}/bin/python").absolute()
        run("uv", "venv", "-q", "-p", version, f"env{number}")
        run("uv", "pip", "install", "-q", "--no-cache", "-p", python, *packages, **environment)
        compiled, checksum = run(python, "-c", GAME + INSTALLED).split()
        assert compiled == str(not environment), name
        checksums.add(checksum)
        versions = run(python, "-c", "import sys, numpy; print(sys.version.split()[0], numpy.__version__)")
        print(f"{name} ({versions}): compiled {compiled}, actions {checksum}", flush=True)
    Path("game.py").write_text(GAME)
    run("uv", "pip", "install", "-q", "-p", python, "pyinstaller", f"{wheel}[sandbox,train]")
    print(run(python.with_name("brain-sandbox"), "score", "duel", "--games", 10, "--json"))
    run(python, "-m", "PyInstaller", "--log-level", "ERROR", "game.py")
    print("PyInstaller:", frozen := run("dist/game/game"))
    assert checksums == {frozen.split()[1]}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1] if len(sys.argv) > 1 else "3.15")
