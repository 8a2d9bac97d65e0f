"""The list of commands."""

import typer

from . import files, simulators

# Plain help: Rich's takes longer to import than everything else together.
app = typer.Typer(
    help="Pretrain and look at NPC policies.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in simulators.train, simulators.evaluate, simulators.tune, files.learn:
    app.command()(command)
app.command("import")(files.import_)
for other in files.export, files.inspect, files.plot:
    app.command()(other)
