"""The `brain-sandbox` command."""

import io
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    if missing := [name for name in ("arcade", "platformdirs", "rich", "typer") if not find_spec(name)]:
        sys.exit(f'brain-sandbox needs {missing[0]}: pip install "npc-brain[sandbox]"')
    from .cli import app

    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):  # so that they save, as Ctrl-C does
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may be outside the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (OSError, ValueError) as error:
        sys.exit(f"brain-sandbox: {error}")


if __name__ == "__main__":
    main()
