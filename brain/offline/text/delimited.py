"""Separated text as spreadsheets and NumPy save it. Logs and tables are both read here."""

import csv
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ...support.checks import show
from .decoding import NAME_THE_ENCODING
from .headers import FENCE, find_header, width
from .sheets import Sheet, literal, path_literal

_SEPARATORS = "\t;|,"  # the comma comes last among equals, as it may be a decimal one
_TOP = 30  # rows that the separator is judged by, and that titles may take up


class DelimitedSheet(Sheet):
    """Without a header, its names are the positions from 0. See `find_header` for `known` and `header`.

    DuckDB reads the rows. It knows nothing of lines or titles, so the csv module finds those.
    """

    def __init__(self, path: Path, scratch: Path, known: set[str], header: int | None) -> None:
        self._text, self._path, self._scratch = path, scratch / "body", scratch
        best = max(_SEPARATORS, key=self._rows_split)
        self.separator = " " if not self._rows_split(best) and self._rows_split(" ") else best
        top = self._top(self.separator, _TOP + (header or 0))
        if not top:
            raise ValueError("it is empty")
        if any("\0" in row[0][:2] for row in top.values()):
            raise ValueError(f"it has zero bytes, which text does not. {NAME_THE_ENCODING}")
        self._header, self._first = find_header(top, known, header)
        self.has_header = bool(self._header)
        self._headings = top.get(self._header, [])
        if self.has_header:
            # NumPy marks a header with "# ", and pandas gives its index no name, even in the last column.
            names = self._headings[self._headings[0] == "#" and self.separator == " " :]
            count = max(width(names), width(top.get(self._first, [])[: len(names)]))
            self.names = [name.strip() for name in [names[0].removeprefix("# "), *names[1:count]]]
        else:
            self.names = [str(place) for place in range(max(len(top[self._first]), width(top[max(top)])))]
        self._write_body()

    def rows(self, places: Iterable[int], numbered: bool = False) -> str:
        """Empty rows are left out, and so is the header where runs were appended."""
        every = range(len(self.names))
        filled = []
        for place, name in zip(every, [*self._headings, *[""] * len(every)], strict=False):
            idle = "", FENCE, name.strip(), f"\N{BYTE ORDER MARK}{name}"
            filled.append(f"trim(c{place}) not in ({', '.join(map(literal, idle))})")
        return f"(from {super().rows(every, numbered)} where {' or '.join(filled)})"

    def text(self, cell: str) -> str:
        return f"coalesce(trim({cell}), '')"

    def _write_body(self) -> None:
        with self._text.open(encoding="utf-8") as text, self._path.open("w", encoding="utf-8", newline="") as body:
            if self.separator == " ":  # DuckDB would see empty cells between aligned columns
                csv.writer(body, delimiter=" ", lineterminator="\n").writerows(row for _, row in self._body())
            else:
                for _ in range(self._first - 1):
                    text.readline()
                shutil.copyfileobj(text, body, 2**20)
            # DuckDB lets a quote that is never closed swallow the rest. After one, this empty row is an error.
            body.write(f'\n"{FENCE}"\n')

    def _source(self, places: Sequence[int]) -> str:
        types = ", ".join(f"c{place}: 'VARCHAR'" for place in range(max(2, len(self.names))))
        # Padding, for short rows, rules out the parallel reader wherever a cell may hold a line break.
        return (
            f"read_csv({path_literal(self._path)}, auto_detect=false, header=false, columns={{{types}}}, "
            f"""delim='{self.separator}', quote='"', escape='"', null_padding=true, parallel=false, """
            "hive_partitioning=false)"
        )

    def _row_words(self, number: int) -> str:
        [(line, _)] = islice(self._body(), number - 1, number)
        return f"line {line}"

    def _check(self) -> None:
        for line, row in self._body(strict=True):
            if width(row) > len(self.names):
                raise ValueError(
                    f"line {line}: {show(row[width(row) - 1])} stands beyond the header's last column. "
                    f"Is a separator unquoted, or is line {self._header or self._first} one heading short?"
                )

    def _body(self, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        return self._records(self.separator, self._first, strict)

    def _top(self, separator: str, count: int) -> dict[int, list[str]]:
        return dict(islice(((line, row) for line, row in self._records(separator) if width(row)), count))

    def _records(self, separator: str, first: int = 1, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """The rows from line `first` on, each with the line that it begins on."""
        with self._text.open(encoding="utf-8") as text:
            reader = csv.reader(
                islice(text, first - 1, None), delimiter=separator, skipinitialspace=True, strict=strict
            )
            line = first
            try:
                for row in reader:
                    if row:
                        yield line, row
                    line = first + reader.line_num
            except csv.Error as error:
                raise ValueError(f"line {line}: a quote is not closed where its cell ends ({error})") from None

    def _rows_split(self, separator: str) -> int:
        """How many of the top rows it splits. A title may have a few cells, so only rows like the usual one count."""
        widths = [len(row) for row in self._top(separator, _TOP).values()]
        usual = Counter(reversed(widths)).most_common(1)[0][0] if widths else 0
        return sum(each >= usual > 1 for each in widths)
