"""A play log as a sheet, whatever form it has."""

import json
import re
from pathlib import Path

from ...spaces.states import Plain
from ...support.checks import Record, show
from ..text.cells import heading
from ..text.decoding import SavedFile
from ..text.delimited import DelimitedSheet
from ..text.sheets import JsonSheet, Sheet

RECORDED = ["brain", "state", "action", "reward", "intervals", "late", "forced"]
"""The keys that a Recorder's log is taken to have."""

_JSON = re.compile(r'((//|#|```).*\n)*\s*(\[\s*)?\{\s*["}]')  # under a comment it is bad JSON, but no CSV
_HEAD = 2**24  # characters, which is as long as DuckDB lets one JSON object be


def open_log(file: SavedFile, known: set[str], encoding: str, header: int | None) -> tuple[Sheet, Record | None]:
    """Also returns the settings, if a Recorder wrote it. `known` has headings of the state, action and reward."""
    if file.start.startswith(b"PAR1"):
        return Sheet(file.path, file.scratch), None
    if (arrays := file.arrays("log.json")) is not None:
        return _by_columns({name: array.tolist() for name, array in arrays.items()}, file.scratch), None
    path = file.as_utf8(encoding)
    with path.open(encoding="utf-8") as text:
        head = text.read(_HEAD).lstrip()
    if not _JSON.match(head):
        return DelimitedSheet(path, file.scratch, known, header), None
    if head.startswith('{"brain"'):
        return JsonSheet(path, file.scratch, True, RECORDED), json.loads(head.partition("\n")[0])["brain"]
    if head.startswith("{") and not re.search(r'\}\s*\{\s*"\w', head):  # no second object
        only = json.loads(path.read_text("utf-8"))
        if {isinstance(value, (list, dict)) for name, value in only.items() if heading(name) in known} == {True}:
            return _by_columns(only, file.scratch), None
    return JsonSheet(path, file.scratch), None


def _by_columns(data: dict[str, Plain], scratch: Path) -> Sheet:
    """Each column is a list or, as pandas writes it, a dict by row. A single value is no column, and is not used."""
    columns = {name: column for name, column in data.items() if isinstance(column, (list, dict))}
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) != 1:
        raise ValueError(f"it needs columns of one length, but has {show(list(lengths.items()))}")
    first = next(iter(columns.values()))
    try:
        keys = first if isinstance(first, dict) else range(len(first))
        return JsonSheet.of(({name: columns[name][key] for name in columns} for key in keys), scratch, data)
    except KeyError as error:
        raise ValueError(f"one of its columns lacks the row {error}") from None
