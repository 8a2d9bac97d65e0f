"""Compiles each module that has a .pxd beside it. If any does not compile, the same source runs interpreted.

BRAIN_PURE=1 compiles nothing, and so builds the py3-none-any wheel.
"""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# No fused multiply-add: it rounds differently, and a seeded run must take the same actions everywhere.
# Rows are a few actions wide, so vectorised loops cost more to enter than they save.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off", "-fno-tree-vectorize"]
SHARED = "brain._cython"  # Cython's own support code, compiled once and not into every module
DIRECTIVES = {
    "boundscheck": False,
    "initializedcheck": False,
    "annotation_typing": False,
    "wraparound": False,
    "cpow": True,
    "auto_pickle": False,
}


class AllOrNothing(build_ext):
    """Compiled modules call one another in C, so none of them works beside an interpreted one."""

    def build_extensions(self) -> None:
        self.parallel = os.cpu_count()
        try:
            super().build_extensions()
        except (BaseError, CCompilerError) as error:
            self.warn(f"every module will run interpreted, because one did not compile: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []


hot = [] if os.environ.get("BRAIN_PURE") else [path.with_suffix("") for path in sorted(Path("brain").rglob("*.pxd"))]
for stale in [*Path("brain").rglob("*.so"), *Path("brain").rglob("*.pyd")]:
    stale.unlink()  # it would shadow the edited source if this build failed

modules = [Extension(".".join(path.parts), [f"{path.as_posix()}.py"], extra_compile_args=FLAGS) for path in hot]
if modules:
    modules.append(Extension(SHARED, [], extra_compile_args=FLAGS))
extensions = cythonize(
    modules, build_dir="build/cython", compiler_directives=DIRECTIVES, shared_utility_qualified_name=SHARED
)

setup(
    packages=[*find_packages(include=["brain*", "sandbox_game*"]), "sandbox_game.policies"],
    package_dir={"sandbox_game.policies": "policies"},
    package_data={"brain": ["py.typed"], "": ["*.pxd"], "sandbox_game.policies": ["*.brain"]},
    include_package_data=False,
    ext_modules=extensions,
    cmdclass={"build_ext": AllOrNothing},
)
