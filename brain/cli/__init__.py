"""The `brain` command: arguments and printing, no logic."""

import sys

from ..extras import MissingExtraError, needs


def main() -> None:
    try:
        with needs("train"):
            from .app import app
        app()
    except (MissingExtraError, OSError, ValueError, TypeError) as error:
        sys.exit(f"brain: {' '.join(str(error).splitlines())}")
