"""What the commands share: their output, and the check that it can be written."""

import json
import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Gamma = Annotated[float | None, typer.Option(help="What a reward one decision later is worth.")]


def check_output(output: Path, *inputs: Path | None) -> None:
    """Before any work is done."""
    if output.is_dir() or not os.access(output.resolve().parent, os.W_OK):
        raise ValueError(f"cannot write {output}: give a file in a folder that exists and can be written to")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise ValueError(f"{output} is also an input; give another name to -o")


def named_alike(groups: Sequence[Sequence[object]]) -> str:
    """A line for a report, if there is anything to say."""
    listed = "; ".join(" and ".join(map(ascii, group)) for group in groups[:8]) + "; ..." * (len(groups) > 8)
    return f"\nThese differ only in letter case or Unicode form, and count as different: {listed}" * bool(groups)


def report(as_json: bool, record: object, text: str) -> None:
    print(json.dumps(_jsonable(record)) if as_json else text)


def table(title: str, headings: list[str], rows: Iterable[Iterable[object]]) -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid, console = Table(*headings, title=title, title_justify="left"), Console()
    for row in rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    with console.capture() as captured:
        console.print(grid)
    return captured.get().rstrip()


def printable(value: object) -> str:
    """Names come from files, and must not reach the terminal as control codes."""
    return str(value) if str(value).isprintable() else repr(value)


def _jsonable(value: object) -> object:
    if hasattr(value, "__dataclass_fields__"):
        value = vars(value)
    if isinstance(value, dict):
        return {name: _jsonable(part) for name, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [_jsonable(part) for part in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return repr(value) if isinstance(value, bytes) else value
