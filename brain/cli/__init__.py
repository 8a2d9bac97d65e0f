"""The `brain` command: arguments and printing, no logic."""

import io
import sys
import warnings

from ..support.extras import MissingExtraError, needs


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come from files, and consoles may be ASCII
    warnings.formatwarning = lambda message, *_, **__: f"brain: {message}\n"
    try:
        with needs("train"):
            from .app import run
        sys.exit(run())
    except (MissingExtraError, OSError, ValueError, TypeError) as error:
        if getattr(error, "__notes__", None):  # it is the game's own, and its traceback says where
            raise
        sys.exit(f"brain: {' '.join(str(error).splitlines())}")
