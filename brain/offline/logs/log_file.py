"""One play log, grouped by DuckDB into its distinct transitions. Cells stay text here."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from ...support.checks import MAX_NUMBER, options, show
from ...support.extras import needs
from ..text import sheets
from ..text.cells import heading

with needs("train"):
    import duckdb

Columns = Mapping[str, str | Sequence[str] | None]

HEADINGS = {
    "state": ["state", "s", "obs", "observation"],
    "action": ["action", "a"],
    "reward": ["reward", "r"],
    "next_state": ["nextstate", "sp", "s'", "s2", "newstate", "nextobs", "nextobservation"],
    "done": ["done", "terminated", "terminal", "ended", "isdone", "isterminal"],
    "truncated": ["truncated"],
    "npc": ["npc", "npcid", "agent", "agentid"],
    "episode": ["episode", "episodeid"],
}
_REQUIRED = "state", "action", "reward"


class LogFile:
    """`cells[role]` has a list per column, and each list an entry per transition; "" is an empty cell."""

    def __init__(self, path: Path, chosen: Columns) -> None:
        self.path, self._chosen = path, chosen
        self.separator = ""  # where there is none, cells are JSON
        self.settings: dict[str, Any] | None = None  # a Recorder's
        with path.open("rb") as file:
            start = file.read(64)
        literal = _quoted(re.sub(r"[*?[]", r"[\g<0>]", str(path.resolve())))  # DuckDB would expand these
        if start.startswith(b"PAR1"):
            self._source = f"read_parquet({literal}, hive_partitioning=false)"
            with self._database() as database:
                self._names = database.sql(f"from {self._source}").columns
            self._sql = [_quoted(name, '"') for name in self._names]
        elif start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            self._open_json(literal)
        else:
            self._open_text(literal)
        self.roles = self._roles(self._names)
        used = {place for places in self.roles.values() for place in places}
        own = {"", "intervals", "late"} if self.settings else {""}
        self.unused = [name for place, name in enumerate(self._names) if place not in used and name not in own]

    def _open_json(self, literal: str) -> None:
        with self.path.open("rb") as file:
            first = next(line for line in file if line.strip())
        if first.startswith(b"\xef\xbb\xbf"):
            raise ValueError(f"{self.path} starts with a byte-order mark, which JSON forbids; save it as plain UTF-8")
        with self._database() as database:
            keys = f"select distinct json_keys(json) from read_ndjson_objects({literal}, hive_partitioning=false)"
            names = {name for (row,) in database.sql(keys).fetchall() for name in row or ()}
        self.settings = json.loads(first).get("brain")
        self._names = sorted(names - {"brain"} | ({"intervals", "late"} if self.settings else set()))
        self._sql = [_quoted(name, '"') for name in self._names]
        types = ", ".join(f"{_quoted(name)}: 'JSON'" for name in self._names)
        self._source = f"read_ndjson({literal}, columns={{{types}}}, hive_partitioning=false)"

    def _open_text(self, literal: str) -> None:
        """The header is the first row, under any separator, that names an action or a reward column."""
        wanted = {heading(name) for role in ("action", "reward") for name in self._asked(role) or HEADINGS[role]}
        tops = {separator: list(islice(sheets.rows(self.path, separator), 30)) for separator in sheets.SEPARATORS}
        found = [
            (-len(wanted & set(map(heading, row))), line, separator, row)
            for separator, top in tops.items()
            for line, row in top
        ]
        if not found:
            raise ValueError(f"{self.path} is empty")
        _, self._header_line, self.separator, self._names = min(found, key=lambda each: (*each[:2], -len(each[3])))
        # One column more than the header has, to notice rows that are too long.
        self._sql = [f"c{place}" for place in range(len(self._names) + 1)]
        types = ", ".join(f"'{name}': 'VARCHAR'" for name in self._sql)
        # Padding, for short rows, rules out the parallel reader wherever a cell may hold a line break.
        self._source = (
            f"read_csv({literal}, auto_detect=false, header=false, columns={{{types}}}, "
            f"""delim='{self.separator}', quote='"', escape='"', null_padding=true, strict_mode=false, """
            f"hive_partitioning=false, parallel=false)"
        )
        # DuckDB counts empty lines and quoted line breaks in its own way, so it is asked where the header is.
        with self._database() as database:
            top = [
                [heading(cell or "") for cell in row[:-1]]
                for row in database.sql(f"from {self._source} limit 200").fetchall()
            ]
        wanted_row = [*map(heading, self._names)]
        self._source = f"(from {self._source} offset {top.index(wanted_row) + 1 if wanted_row in top else 1})"

    def _asked(self, role: str) -> list[str]:
        asked = self._chosen.get(role) or []
        return [asked] if isinstance(asked, str) else list(asked)

    def _roles(self, names: list[str]) -> dict[str, list[int]]:
        """The places of the columns that play each role."""
        headings, roles = [heading(name) for name in names], {}
        taken = {heading(name) for role in HEADINGS for name in self._asked(role)}
        for role, usual in HEADINGS.items():
            asked = self._asked(role)
            for name in asked:
                if heading(name) not in headings:
                    raise ValueError(f"{self.path} has no column {show(name)}; it has {options(name, names)}")
            if role == "next_state" and not asked and self._asked("state"):
                asked = [f"next {name}" for name in self._asked("state")]
                asked = asked if all(heading(name) in headings for name in asked) else []
            if role == "done" and "terminated" in headings:  # beside it, "done" means terminated or truncated
                usual = ["terminated"]
            found = [heading(name) for name in asked] or [name for name in usual if name in set(headings) - taken][:1]
            if not found and role in _REQUIRED:
                raise ValueError(f"{self.path} has no {role} column among {show(names)}; name it with --{role}")
            if twice := [name for name in found if headings.count(name) > 1]:
                raise ValueError(f"{self.path} has two columns called {show(twice[0])}")
            roles[role] = [headings.index(name) for name in found]
        if len(roles["next_state"]) not in (0, len(roles["state"])):
            raise ValueError(f"{self.path}: give --next-state as many columns as --state")
        return roles

    def read(self, gamma: float) -> None:
        sql = {role: [self._sql[place] for place in places] for role, places in self.roles.items()}
        blank = "coalesce(trim({}), '') = ''" if self.separator else "{} is null"
        empty = " and ".join(blank.format(name) for name in sql["action"] + sql["reward"] + sql["state"])
        rows = (
            f"select *, row_number() over () as __row from {self._source}"
            if not sql["next_state"]
            else f"from {self._source}"
        )
        rows = f"from ({rows}) where not ({empty})"
        if not sql["next_state"]:  # it is the same NPC's next row
            window = f"partition by {', '.join(sql['npc'] + sql['episode']) or 'null'} order by __row"
            sql["next_state"] = [f"__next{place}" for place in range(len(sql["state"]))]
            leads = [
                f"lead({now}) over ({window}) as {later}"
                for now, later in zip(sql["state"], sql["next_state"], strict=True)
            ]
            rows = f"select *, {', '.join(leads)} from ({rows})"
        reward = f"try_cast({sql['reward'][0]} as double)"
        usable = f"abs({reward}) <= {MAX_NUMBER}"
        keys = {role: sql[role] for role in ("state", "action", "next_state", "done", "truncated")}
        keys["reward"] = [f"if({usable}, null, coalesce({sql['reward'][0]}::varchar, ' '))"]  # what is left for Python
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
        for line, row in sheets.rows(self.path, self.separator) if self.separator else ():
            if all(_cell(row, self.roles[role][0]) == cell.strip() for role, cell in cells.items()):
                return f"{self.path}, line {line}"
        return f"{self.path}, the row with state {cells['state']} and action {cells['action']}"

    def where(self, role: str, cell: str) -> str:
        """The first place where this cell stands in a column of this role."""
        places = self.roles.get(role, [len(self._names)]) + (self.roles["next_state"] if role == "state" else [])
        if self.separator:
            for line, row in sheets.rows(self.path, self.separator):
                for place in places:
                    if line > self._header_line and _cell(row, place) == cell.strip():
                        return f"{self.path}, line {line}, column {show([*self._names, place + 1][place])}"
        else:
            with self._database() as database:
                for place in places:
                    numbered = f"select row_number() over () as n, {self._sql[place]} as cell from {self._source}"
                    found = "trim(coalesce(to_json(cell)::varchar, ''), '\" ') = trim(?, '\" ')"
                    [(number,)] = database.execute(f"select min(n) from ({numbered}) where {found}", [cell]).fetchall()
                    if number:
                        return f"{self.path}, row {number}, column {show(self._names[place])}"
        return f"{self.path}, a {role} column"

    @contextmanager
    def _database(self) -> Iterator[Any]:
        with tempfile.TemporaryDirectory() as spill:
            settings: Any = {"temp_directory": spill, "autoinstall_known_extensions": False}
            try:
                with duckdb.connect(config=settings) as database:
                    database.execute("set enable_progress_bar = false")
                    yield database
            except duckdb.Error as error:
                raise ValueError(f"cannot read {self.path}: {' '.join(str(error).splitlines()[:3])}") from None


def _cell(row: list[str], place: int) -> str:
    return row[place].strip() if place < len(row) else ""


def _quoted(text: str, quote: str = "'") -> str:
    return quote + text.replace(quote, quote * 2) + quote
