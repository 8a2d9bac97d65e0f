"""Which row of separated text is its header."""

import warnings

from ...support.checks import show
from .cells import heading, is_fraction, is_number

FENCE = "```"
"""It stands round a table that was pasted from a chat, and counts as an empty cell."""

Top = dict[int, list[str]]
"""The first rows that are not empty, by line."""


def width(row: list[str]) -> int:
    """Up to its last cell that is not empty."""
    return max((place for place, cell in enumerate(row, 1) if cell.strip() not in ("", FENCE)), default=0)


def find_header(top: Top, known: set[str], given: int | None) -> tuple[int, int]:
    """The header's line, or 0 if there is none; and the line of the first row of data.

    known: headings that the caller looks for. given: the header's line, if the user named it.
    """
    if given and given not in top:
        raise ValueError(f"--header names line {show(given)}, which has no cells")
    header = _header(top, known) if given is None else given
    if header:
        return header, min((line for line in top if line > header), default=header + 1)
    first = next((line for line, row in top.items() if width(row) > 1 or _has_number(row)), min(top))
    if first > min(top):
        warnings.warn(f"line {min(top)}, {show(top[min(top)][0])}, is left out as a title", stacklevel=1)
    return 0, first


def _header(top: Top, known: set[str]) -> int:
    """It stands no lower than the first full row with a number. It has known headings, or else words over numbers."""
    last = top[max(top)]
    numeric = next((line for line, row in top.items() if width(row) >= width(last) and _has_number(row)), None)
    rows = {line: row for line, row in top.items() if line <= (numeric or line) and width(row) >= min(2, width(last))}
    named = max(rows, key=lambda line: (_known_in(rows[line], known), width(rows[line])))
    if _known_in(rows[named], known):
        return named
    worded = [line for line, row in rows.items() if width(row) >= width(last) - 1 and not _has_number(row)]
    widest = [line for line in worded if width(rows[line]) == max(width(rows[other]) for other in worded)]
    if numeric is None or len(widest) > 1:
        raise _unsure(top, min(widest or rows))
    if not widest and (lower := [line for line, row in top.items() if _known_in(row, known) and not _has_number(row)]):
        raise _unsure(top, lower[0])  # the rows above it may be data
    return numeric if _numbers_columns(top, numeric) else max(widest, default=0)


def _numbers_columns(top: Top, line: int) -> bool:
    """Whether a row of numbers is pandas' names for the columns: beside its unnamed index, or 0, 1, … over floats."""
    cells, last = [cell.strip() for cell in top[line]], top[max(top)]
    if not cells[0] and line == min(top):
        return not any(map(is_fraction, cells))
    counting = [str(place) for place in range(width(cells))]
    if cells[: len(counting)] == counting and len(counting) > 1:
        if all(map(is_fraction, last[: len(counting)])):
            return True
        raise _unsure(top, line)
    if len(cells) > 2 and cells[1:] == counting[:-1] and not is_number(cells[0]) and any(map(is_fraction, last)):
        raise _unsure(top, line)
    return False


def _known_in(row: list[str], known: set[str]) -> int:
    """A heading of one letter may as well be a key that was pressed, so it counts only beside others."""
    found = known.intersection(heading(cell.partition(":")[0]) for cell in row)
    return len(found) if any(len(name) > 1 for name in found) or (len(found) > 1 and not _has_number(row)) else 0


def _has_number(row: list[str]) -> bool:
    return any(map(is_number, row))


def _unsure(top: Top, line: int) -> ValueError:
    return ValueError(
        f"line {line}, {show(top[line])}, may or may not be the header. Name its columns with --state, or give the "
        f"header's line, as in --header {line}, or --header 0 for none (in Python, header=...)"
    )
