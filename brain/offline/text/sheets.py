"""Named columns of cells that DuckDB can query, whatever kind of file holds them."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ...support.checks import Record, options, show
from ...support.extras import needs
from .cells import heading


class Sheet:
    """As it stands, a Parquet file. In queries the columns are c0, c1 and so on."""

    separator = ""
    """Empty where cells have types, and their text is JSON."""
    has_header = True

    def __init__(self, path: Path, scratch: Path) -> None:
        self._path, self._scratch = path, scratch
        self.names: list[str] = self.query(f"describe from {self._source([])}")[0].tolist()

    def rows(self, places: Iterable[int], numbered: bool = False) -> str:
        """SQL for these columns. `numbered` adds the row's number as n, and keeps DuckDB to one core."""
        places = sorted(set(places))
        columns = [f"#{place + 1} as c{place}" for place in places] + ["row_number() over () as n"] * numbered
        return f"(select {', '.join(columns)} from {self._source(places)})"

    def text(self, cell: str) -> str:
        """SQL for a cell as text, which is "" where it is empty."""
        return f"coalesce(nullif(to_json({cell})::varchar, 'null'), '')"

    def query(self, sql: str, *values: str) -> list[np.ndarray]:
        with needs("train"):
            import duckdb
        spill = str(self._scratch / "spill")
        try:
            with duckdb.connect(config={"temp_directory": spill, "autoinstall_known_extensions": False}) as database:
                database.execute("set enable_progress_bar = false")
                return list(database.execute(sql, values).fetchnumpy().values())
        except duckdb.Error as error:
            self._check()
            raise ValueError(str(error).partition("\n")[0].replace(f' in file "{self._path}"', "")) from None

    def place_of(self, column: str | int) -> int:
        """By its exact name, by its heading, or in separated text by its position from 0."""
        named = [at for at, name in enumerate(self.names) if name == column]
        if not named and isinstance(column, str):
            named = [at for at, name in enumerate(self.names) if heading(name) == heading(column)]
        if len(named) > 1:
            raise ValueError(f"it has two columns called {show(column)}")
        if not named and not (self.separator and str(column).isdecimal() and int(column) < len(self.names)):
            raise ValueError(f"it has no column {show(column)}; it has {options(column, self.names)}")
        return named[0] if named else int(column)

    def find(self, cells: dict[int, str]) -> str:
        """Words for the first row with these cells at these places; empty if there is none."""
        same = " and ".join(f"{self.text(f'c{place}')} = ?" for place in cells)
        [found] = self.query(f"select n from {self.rows(cells, True)} where {same} limit 1", *cells.values())
        return self._row_words(found[0]) if len(found) else ""

    def _source(self, places: Sequence[int]) -> str:
        """SQL for a table that has at least these columns, each in its place."""
        return f"read_parquet({path_literal(self._path)}, hive_partitioning=false)"

    def _row_words(self, number: int) -> str:
        return f"row {number}"

    def _check(self) -> None:
        """Raise a plainer error than DuckDB's, if there is one."""


class JsonSheet(Sheet):
    """JSON objects in a row or in an array. `lenient` takes one from each line, and a torn line for an empty one."""

    def __init__(self, path: Path, scratch: Path, lenient: bool = False, names: Iterable[str] = ()) -> None:
        self._path, self._scratch = path, scratch
        form = "newline_delimited" if lenient else "auto"
        self._file = f"{path_literal(path)}, format='{form}', ignore_errors={lenient}, hive_partitioning=false"
        [keys] = self.query(f"select distinct unnest(json_keys(json)) from read_json_objects({self._file}) order by 1")
        self.names = list(dict.fromkeys([*names, *keys]))

    @classmethod
    def of(cls, rows: Iterable[Record], scratch: Path, names: Iterable[str]) -> JsonSheet:
        with (scratch / "rows").open("w", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        return cls(scratch / "rows", scratch, names=names)

    def _source(self, places: Sequence[int]) -> str:
        # Unused keys get stand-ins, because DuckDB refuses two names that differ only in case.
        keys = [name if place in places else f"unused key {place}" for place, name in enumerate(self.names)]
        types = ", ".join(f"{literal(key)}: 'JSON'" for key in keys)
        return f"read_json({self._file}, columns={{{types}}}, records=true)"


def path_literal(path: Path) -> str:
    return literal(re.sub(r"[*?[]", r"[\g<0>]", str(path.resolve())))  # DuckDB would expand these


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
