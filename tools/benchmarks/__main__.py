"""Every timing in one run: calls compiled and interpreted, the peers that are installed, commands, and networks."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(name, *arguments, first=ROOT):
    path = os.pathsep.join(map(str, [first, ROOT]))
    command = [sys.executable, "-P", "-m", f"tools.benchmarks.{name}", *arguments]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)


if __name__ == "__main__":
    run("calls")
    with tempfile.TemporaryDirectory() as plain:
        shutil.copytree(ROOT / "brain", Path(plain, "brain"), ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        run("calls", "ticks", first=plain)
    run("peers")
    run("commands")
    run("networks", "calls", "shapes")
    run("shipping", "frames")
