"""One play log, grouped by DuckDB into its distinct transitions. Cells stay text here."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from ...support.checks import MAX_NUMBER, Record, show
from ...support.extras import needs
from ..text.cells import heading
from ..text.decoding import as_utf8, unzipped
from ..text.sheets import Sheet
from .roles import Columns, find_roles, is_header

with needs("train"):
    import duckdb

_RECORDERS = {"intervals", "late", "forced"}  # columns that only a Recorder's log has


class LogFile:
    """`cells[role]` has a list per column, and each list an entry per transition; "" is an empty cell."""

    def __init__(self, path: Path, scratch: Path, chosen: Columns) -> None:
        self.path, self._scratch = path, scratch
        self.sheet: Sheet | None = None  # where there is none, cells are JSON
        self.settings: Record | None = None  # a Recorder's
        self.torn = 0  # lines of a Recorder's log that a crash cut short
        try:
            self._open(unzipped(path, scratch), chosen)
        except ValueError as error:
            raise ValueError(str(error) if str(path) in str(error) else f"cannot read {path}: {error}") from None

    def assign(self, chosen: Columns, usual: Mapping[str, Sequence[str]], required: Sequence[str]) -> None:
        """Give columns their roles; see `find_roles`."""
        self.roles = find_roles(self.path, self.names, chosen, usual, required)
        used = {place for places in self.roles.values() for place in places}
        own = {""} | (_RECORDERS if self.settings else set())
        self.unused = [name for place, name in enumerate(self.names) if place not in used and name not in own]

    def _open(self, path: Path, chosen: Columns) -> None:
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        if is_parquet:
            self._source = f"read_parquet({_literal(path)}, hive_partitioning=false)"
            with self._database() as database:
                self.names = database.sql(f"from {self._source}").columns
            self._sql = [_quoted(name, '"') for name in self.names]
            return
        path = as_utf8(path, self._scratch)
        with path.open(encoding="utf-8") as text:
            start = text.read(2**24).lstrip()
        if re.match(r"(\[\s*)?\{", start):
            self._open_json(_literal(path), start)
        else:
            self._open_text(Sheet(path, self.path), chosen)

    def _open_json(self, literal: str, start: str) -> None:
        if start.startswith('{"brain"'):
            self.settings = json.loads(start.partition("\n")[0])["brain"]
        form = "array" if start.startswith("[") else "newline_delimited" if self.settings else "auto"
        reading = f"format='{form}', ignore_errors={bool(self.settings)}, hive_partitioning=false"
        with self._database() as database:
            keys = database.sql(
                f"select json_keys(json), count(*) from read_json_objects({literal}, {reading}) group by 1"
            )
            counts = keys.fetchall()
        self.torn = sum(count for row, count in counts if row is None)
        names = {name for row, _ in counts for name in row or ()} - {"brain"}
        self.names = sorted(names | ({"state", "action", "reward", *_RECORDERS} if self.settings else set()))
        self._sql = [_quoted(name, '"') for name in self.names]
        types = ", ".join(f"{_quoted(name)}: 'JSON'" for name in self.names)
        self._source = f"read_json({literal}, columns={{{types}}}, {reading})"

    def _open_text(self, sheet: Sheet, chosen: Columns) -> None:
        self.sheet = sheet
        widest = max(sheet.top, key=lambda each: len(each[1]))
        self._header_line, self.names = max([widest, *sheet.top], key=lambda each: is_header(each[1], chosen))
        # One column more than the header has, to notice rows that are too long.
        self._sql = [f"c{place}" for place in range(len(self.names) + 1)]
        types = ", ".join(f"'{name}': 'VARCHAR'" for name in self._sql)
        # Padding, for short rows, rules out the parallel reader wherever a cell may hold a line break.
        self._source = (
            f"read_csv({_literal(sheet.path)}, auto_detect=false, header=false, columns={{{types}}}, "
            f"""delim='{sheet.separator}', quote='"', escape='"', null_padding=true, strict_mode=false, """
            f"hive_partitioning=false, parallel=false)"
        )
        # DuckDB counts empty lines and quoted line breaks in its own way, so it is asked where the header is.
        with self._database() as database:
            rows = database.sql(f"from {self._source} limit 200").fetchall()
        top, header = [[heading(cell or "") for cell in row[:-1]] for row in rows], [*map(heading, self.names)]
        self._source = f"(from {self._source} offset {top.index(header) + 1 if header in top else 1})"

    @property
    def separator(self) -> str:
        return "" if self.sheet is None else self.sheet.separator

    def read(self, gamma: float) -> None:
        sql = {role: [self._sql[place] for place in places] for role, places in self.roles.items()}
        blank = "coalesce(trim({}), '') = ''" if self.separator else "{} is null"
        empty = " and ".join(blank.format(name) for name in sql["action"] + sql["reward"] + sql["state"])
        if sql["next_state"]:
            rows = f"from {self._source} where not ({empty})"
        else:  # it is the same NPC's next row
            window = f"partition by {', '.join(sql['npc'] + sql['episode']) or 'null'} order by __row"
            ahead = sql["state"] + sql["legal"]
            later = [f"__next{place}" for place in range(len(ahead))]
            leads = ", ".join(f"lead({now}) over ({window}) as {name}" for now, name in zip(ahead, later, strict=True))
            sql["next_state"], sql["next_legal"] = later[: len(sql["state"])], later[len(sql["state"]) :]
            numbered = f"select *, row_number() over () as __row from {self._source}"
            rows = f"select *, {leads} from (from ({numbered}) where not ({empty}))"
        [written] = sql["reward"] or ["'0'"]
        reward = f"try_cast({written} as double)"
        usable = f"abs({reward}) <= {MAX_NUMBER}"
        keys = {role: columns for role, columns in sql.items() if role not in ("npc", "episode")}
        keys["reward"] = [f"if({usable}, null, coalesce({written}::varchar, ' '))"]  # what is left for Python
        keys["late"] = ["late"] if self.settings else []
        keys["extra"] = self._sql[-1:] if self.separator else []
        flat = [key for group in keys.values() for key in group]
        discount = (
            f"avg(pow({gamma!r}::double, coalesce(intervals::double, 1)))" if self.settings else f"{gamma!r}::double"
        )
        grouped = (
            f"select {', '.join(f'{key} as k{place}' for place, key in enumerate(flat))}, count(*) as count, "
            f"coalesce(fsum({reward}) filter ({usable}), 0) as total, {discount} as discount from ({rows}) group by all"
        )
        as_text = "coalesce({}, '')" if self.separator else "coalesce(nullif(to_json({})::varchar, 'null'), '')"
        texts = ", ".join(f"{as_text.format(f'k{place}')} as k{place}" for place in range(len(flat)))
        with self._database() as database:
            result = database.sql(f"select {texts}, count, total, discount from ({grouped})").fetchnumpy()
        columns = (result[f"k{place}"].tolist() for place in range(len(flat)))
        self.cells = {role: list(islice(columns, len(group))) for role, group in keys.items()}
        self.count, self.total, self.discount = (
            np.asarray(result[name], float) for name in ("count", "total", "discount")
        )

    def where_all(self, cells: dict[str, str]) -> str:
        """The first row that has each of these cells in the first column of its role."""
        for line, row in self.sheet.rows() if self.sheet else ():
            if all(_cell(row, self.roles[role][0]) == cell.strip() for role, cell in cells.items()):
                return f"{self.path}, line {line}"
        return f"{self.path}, the row with state {cells['state']} and action {cells['action']}"

    def where(self, role: str, cell: str) -> str:
        """The first place where this cell stands in a column of this role."""
        places = self.roles.get(role, [len(self.names)]) + (self.roles["next_state"] if role == "state" else [])
        if self.sheet is not None:
            for line, row in self.sheet.rows():
                for place in places:
                    if line > self._header_line and _cell(row, place) == cell.strip():
                        return f"{self.path}, line {line}, column {show([*self.names, place + 1][place])}"
        else:
            with self._database() as database:
                for place in places:
                    numbered = f"select row_number() over () as n, {self._sql[place]} as cell from {self._source}"
                    found = "trim(coalesce(to_json(cell)::varchar, ''), '\" ') = trim(?, '\" ')"
                    [(number,)] = database.execute(f"select min(n) from ({numbered}) where {found}", [cell]).fetchall()
                    if number:
                        return f"{self.path}, row {number}, column {show(self.names[place])}"
        return f"{self.path}, a {role} column"

    @contextmanager
    def _database(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with duckdb.connect(
                config={"temp_directory": str(self._scratch / "spill"), "autoinstall_known_extensions": False}
            ) as database:
                database.execute("set enable_progress_bar = false")
                yield database
        except duckdb.Error as error:
            cause = " ".join(str(error).splitlines()[:3]).replace(str(self._scratch / "text"), str(self.path))
            raise ValueError(f"cannot read {self.path}: {cause}") from None


def _cell(row: list[str], place: int) -> str:
    return row[place].strip() if place < len(row) else ""


def _literal(path: Path) -> str:
    return _quoted(re.sub(r"[*?[]", r"[\g<0>]", str(path.resolve())))  # DuckDB would expand these


def _quoted(text: str, quote: str = "'") -> str:
    return quote + text.replace(quote, quote * 2) + quote
