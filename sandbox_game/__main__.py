"""The `brain-sandbox` command."""

import sys
from importlib.util import find_spec


def main() -> None:
    if missing := [name for name in ("arcade", "platformdirs", "rich", "typer") if not find_spec(name)]:
        sys.exit(f"brain-sandbox needs {missing[0]}: pip install 'npc-brain[sandbox]'")
    from .cli import app

    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"brain-sandbox: {error}")


if __name__ == "__main__":
    main()
