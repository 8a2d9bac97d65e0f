"""Rows from separated text as spreadsheets and NumPy save it."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_SEPARATORS = "\t;|,"  # the comma comes last among equals, as it may be a decimal one
_TOP = 30  # rows that the separator is judged by, and that titles may take up


class Sheet:
    """`path` holds UTF-8, and `name` is what the user calls it. `top` has its first rows with their lines."""

    def __init__(self, path: Path, name: Path) -> None:
        self.path, self._name = path, name
        best = max(_SEPARATORS, key=self._rows_split)
        self.separator = " " if not self._rows_split(best) and self._rows_split(" ") else best
        self.top = list(islice(self.rows(), _TOP))
        if not self.top:
            raise ValueError("it is empty")

    def rows(self, separator: str = "") -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with the line that it ends on."""
        with self.path.open(encoding="utf-8", newline="") as file:
            # NumPy marks a header with "# ", and a table pasted from a chat has a fence round it.
            lines = ("\n" if line.startswith("```") else line.removeprefix("# ") for line in file)
            reader = csv.reader(lines, delimiter=separator or self.separator, skipinitialspace=True)
            try:
                for row in reader:
                    if any(map(str.strip, row)):
                        yield reader.line_num, row
            except csv.Error as error:
                raise ValueError(f"{self._name}, line {reader.line_num}: {error}") from None

    def _rows_split(self, separator: str) -> int:
        """How many of the top rows it splits. A title may have a few cells, so only rows like the usual one count."""
        widths = [len(row) for _, row in islice(self.rows(separator), _TOP)]
        usual = Counter(reversed(widths)).most_common(1)[0][0] if widths else 0
        return sum(width >= usual > 1 for width in widths)
