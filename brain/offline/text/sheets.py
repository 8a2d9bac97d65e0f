"""Rows from separated text as spreadsheets save it."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from pathlib import Path

SEPARATORS = "\t;|,"


def rows(path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line that it ends on."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        try:
            for row in reader:
                if any(map(str.strip, row)):
                    yield reader.line_num, row
        except UnicodeDecodeError:
            raise ValueError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
        except csv.Error as error:
            raise ValueError(f"{path}, line {reader.line_num}: {error}") from None
