import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

COMPILER = """#!/bin/sh
case "$*" in *"$BROKEN"*) exit 1;; esac
while [ "$1" != -o ]; do shift; done
touch "$2"
"""


@pytest.mark.skipif(sys.platform == "win32", reason="its compiler is a shell script")
@pytest.mark.parametrize(("broken", "built"), [("no module", 6), ("second.c", 0)])
def test_a_build_compiles_every_module_or_none(tmp_path, broken, built):
    """Compiled modules call one another in C, so some alone would import and then fail. Each is built, then copied."""
    shutil.copy(Path(__file__).parents[1] / "setup.py", tmp_path)
    for name in "brain/__init__.py", "brain/first.py", "brain/first.pxd", "brain/second.py", "brain/second.pxd":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    compiler = tmp_path / "cc"
    compiler.write_text(COMPILER)
    compiler.chmod(0o755)
    environment = os.environ | {"CC": str(compiler), "LDSHARED": str(compiler), "BROKEN": broken, "BRAIN_PURE": ""}
    subprocess.run([sys.executable, "setup.py", "build_ext", "--inplace"], cwd=tmp_path, env=environment, check=True)
    assert len(list(tmp_path.rglob("*.so"))) == built
