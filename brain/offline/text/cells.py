"""States, actions and numbers as text in a cell: reading what people write, and writing what reads back."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Container, Iterable

from ...spaces.states import Plain, plain
from ...support.checks import MAX_NUMBER, show

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,1000}")
_WHOLE_TUPLE = re.compile(r"\(-?[0-9]{1,18}(, ?-?[0-9]{1,18})+\)")
_NUMPY = re.compile(
    r"""('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|np\.(True|False)_|(?:np\.\w+|array|tensor)(?=\()|,\s*dtype=[\w.]+"""
)
_UNSEPARATED = re.compile(r"""('(?:[^'\\]|\\.)*'|[^\s\[\]']+|\])(?=\s+[^\s\]])""")  # an item of [0 1] before another
_QUOTED = re.compile(r"'(?:[^'\\]|\\.)*'")
_DECIMAL = re.compile(r"-?((0|[1-9][0-9]*)\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|-?[1-9][eE][-+][0-9]+")
_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?|-?inf|nan?", re.IGNORECASE)
_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
NOTHING = {"na", "n/a", "<na>", "nan", "none", "null", "nil"}
"""Words for a missing value, in lower case."""
_FLAGS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
_FLAGS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", ""], False)


class BadCellError(ValueError):
    """Whoever knows where the cell stands adds that."""

    def __init__(self, cell: str, problem: str) -> None:
        super().__init__(show(cell.strip('"')) + f" {problem}")
        self.cell = cell


def heading(text: str) -> str:
    """`Next State`, `next_state` and `nextState` are one heading."""
    return re.sub(r"[\s_\-#]", "", text).casefold()


def is_number(cell: str) -> bool:
    """NaN, NA and infinities count, since they stand where numbers do."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_fraction(cell: str) -> bool:
    """Whether it is a number written with a decimal mark, as 2.0 is."""
    return is_number(cell) and ("." in cell or "," in cell)


def read_names(cells: Iterable[str], separator: str = "", judged: Container[str] | None = None) -> dict[str, Plain]:
    """The state or action that each cell of one column stands for.

    Bare numbers and booleans are text in a column that has other bare text, so 7 beside 007 is "7".
    A word for a missing value does not count as such text, nor does a cell that is not among `judged`.
    """
    names = {cell: _bracketed(cell.strip()) for cell in set(cells)}
    if separator and "" in names:
        raise BadCellError("", "is empty")
    bare = {cell: _bare(cell.strip()) for cell, name in names.items() if name is ...}
    words = {cell for cell, value in bare.items() if isinstance(value, str)}
    numbers = bare.keys() - words
    if (separator == ";" or numbers) and words and all(map(_COMMA.fullmatch, words)):
        raise BadCellError(min(words), "may have a decimal comma or be a pair; write it as 1.5 or as (1, 5)")
    words = {word for word in words if word.casefold() not in NOTHING and (judged is None or word in judged)}
    if words and numbers:
        warnings.warn(f"{show(min(numbers))} is read as text, as {show(min(words))} is in its column", stacklevel=1)
        bare = {cell: cell.strip() for cell in bare}
    return names | bare


def write_names(names: list[Plain]) -> list[str]:
    """Cells that `read_names` turns back into these. None of them is a formula to a spreadsheet."""
    has_words = any(isinstance(name, str) for name in names)
    cells = []
    for name in names:
        if isinstance(name, str):
            safe = name[:1].isalnum() and name.isprintable() and name == name.strip() and _bare(name) is name
            cells.append(name if safe and _bracketed(name) is ... else repr(name))
        else:
            text = _literal(name)
            bare = isinstance(name, (tuple, bytes)) or (not has_words and _bare(text) is not text)
            cells.append(text if bare else f"({text})")
    return cells


def read_numbers(cells: Iterable[str], separator: str) -> dict[str, float]:
    """The number in each cell, with a decimal point or a decimal comma."""
    numbers, doubtful, sure = {}, [], separator == ";"
    for cell in set(cells):
        text = cell.strip().strip('"').replace("\N{MINUS SIGN}", "-")
        if "," in text and _COMMA.fullmatch(text):
            if _THOUSANDS.fullmatch(text):
                doubtful.append(cell)
            else:
                sure = True
            text = text.replace(",", ".")
        try:
            numbers[cell] = math.nan if "_" in text else float(text)
        except ValueError:
            numbers[cell] = math.nan
    if bad := [cell for cell, number in numbers.items() if not abs(number) <= MAX_NUMBER]:
        raise BadCellError(min(bad), "is not a finite number" if min(bad).strip() else "is empty, and must be a number")
    if doubtful and not sure:
        raise BadCellError(min(doubtful), "may have a decimal comma or a thousands comma; write it with a point")
    return numbers


def read_flags(cells: Iterable[str]) -> dict[str, bool]:
    flags = {cell: _FLAGS.get(cell.strip(' "').casefold()) for cell in set(cells)}
    if bad := [cell for cell, flag in flags.items() if flag is None]:
        raise BadCellError(min(bad), "is not true or false")
    return {cell: bool(flag) for cell, flag in flags.items()}


def lookalikes(states: Iterable[Plain]) -> list[list[Plain]]:
    """Groups of states that differ only in letter case or Unicode form. Each counts as a state of its own."""
    groups: dict[str, list[Plain]] = {}
    for state in states:
        if isinstance(state, (str, tuple)) and ("'" in (text := repr(state)) or '"' in text):
            groups.setdefault(unicodedata.normalize("NFKC", text).casefold(), []).append(state)
    return [group for group in groups.values() if len(group) > 1]


def _bare(text: str) -> Plain:
    number = text.replace("\N{MINUS SIGN}", "-")
    if _WHOLE.fullmatch(number):
        return int(number)
    if _DECIMAL.fullmatch(number):
        return float(number)
    return {"true": True, "false": False}.get(text.casefold(), text)


def _bracketed(text: str) -> Plain:
    """A printed tuple, list or quoted string as its value; otherwise the ellipsis."""
    if _WHOLE_TUPLE.fullmatch(text):  # the usual state, at a tenth of literal_eval's cost
        return tuple(map(int, text[1:-1].split(",")))
    if text.startswith(("(", "[", "'", '"', "b'", 'b"', "array(", "tensor(", "np.")):
        if text.startswith("[") and "," not in _QUOTED.sub("", text):  # as NumPy prints an array
            if " ... " in text:
                raise BadCellError(text, "is an array that NumPy printed cut short; log array.tolist()")
            text = _UNSEPARATED.sub(r"\1,", text)
        for parse in json.loads, read_python:
            try:
                return plain(parse(text))
            except ValueError, TypeError, SyntaxError, RecursionError, MemoryError:
                pass
    return ...


def read_python(text: str) -> Plain:
    """NumPy prints its scalars as np.int64(3), which reads as (3) once the name is gone."""
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(_NUMPY.sub(r"\1\2", text))


def _literal(name: Plain) -> str:
    if isinstance(name, tuple):
        return f"({', '.join(map(_literal, name))}{',' * (len(name) == 1)})"
    return repr(name).replace("inf", "1e999") if isinstance(name, float) else repr(name)
