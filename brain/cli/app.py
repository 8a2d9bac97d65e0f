"""The list of commands."""

import sys

import typer

from . import files, simulators

# Plain help: Rich's takes longer to import than everything else together.
app = typer.Typer(
    help="Pretrain and look at NPC policies.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in simulators.train, simulators.evaluate, simulators.tune, files.learn:
    app.command()(command)
app.command("import")(files.import_)
for other in files.export, files.inspect, files.plot:
    app.command()(other)


def run() -> int:
    try:
        # Typer expands wildcards on Windows only when it reads the arguments itself.
        return app(None if sys.argv[1:] else ["--help"], "brain", standalone_mode=False) or 0
    except typer.TyperException as error:  # one line, as for every other mistake
        raise ValueError(f"{error.format_message()} (see --help)") from None
