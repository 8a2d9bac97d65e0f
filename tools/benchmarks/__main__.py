"""Every timing in one run: calls compiled and interpreted, the peers that are installed, commands, and the DQN."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).parent


def run(script, *arguments, **environment):
    subprocess.run([sys.executable, TOOLS / script, *arguments], env=os.environ | environment, check=True)


if __name__ == "__main__":
    run("benchmark.py")
    with tempfile.TemporaryDirectory() as plain:
        shutil.copytree(TOOLS.parent / "brain", Path(plain, "brain"), ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        run("benchmark.py", PYTHONPATH=plain)
    run("benchmark_peers.py")
    run("benchmark_commands.py")
    run("benchmark_dqn.py", "calls")
