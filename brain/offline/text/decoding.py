"""From a file as it was saved to plain bytes, and from those to UTF-8 text."""

from __future__ import annotations

import gzip
import math
import shutil
import zlib
from pathlib import Path

from ...support.extras import needs

_SAMPLE = 2**24  # bytes that the encoding is judged by
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what programs and Excel write


def unzipped(path: Path, scratch: Path) -> Path:
    with path.open("rb") as file:
        if file.read(2) != b"\x1f\x8b":
            return path
    try:
        with gzip.open(path) as packed, (scratch / "unzipped").open("wb") as copy:
            shutil.copyfileobj(packed, copy)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"its gzip is damaged: {error}") from None
    return scratch / "unzipped"


def as_utf8(path: Path, scratch: Path) -> Path:
    """A copy in UTF-8, with no byte-order mark and one kind of line end."""
    with needs("train"):
        from charset_normalizer import from_bytes
    with path.open("rb") as file:
        sample = file.read(_SAMPLE)
    # A character cut in two would pass for another encoding.
    sample = sample if len(sample) < _SAMPLE else sample.rstrip(bytes(range(128, 256)))
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=math.inf)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    best = matches.best()
    encoding = "utf_8_sig" if best is None or "utf_8" in fitting else best.encoding  # UTF-8 never fits by chance
    try:
        with path.open(encoding=encoding) as text, (scratch / "text").open("w", encoding="utf-8", newline="") as copy:
            shutil.copyfileobj(text, copy)
    except UnicodeError:
        raise ValueError("it is not text in UTF-8, UTF-16 or cp1252") from None
    return scratch / "text"
