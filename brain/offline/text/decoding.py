"""From a file as it was saved to text, or to NumPy's arrays."""

import codecs
import gzip
import shutil
import tempfile
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ...support.checks import MAX_FILE_BYTES, whole
from ...support.extras import needs

NAME_THE_ENCODING = "Say how it was saved, as in --encoding cp1252 (in Python, encoding=...)"
_DAMAGE = EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, SyntaxError, tokenize.TokenError
_CONVERT = (
    "it holds pickled objects, and opening those runs code. If you trust it, convert it: "
    "import json, numpy, pickle; path = {path!r}; "
    "plain = lambda v: {{str(k): plain(v[k]) for k in v}} if hasattr(v, 'keys') else plain(v.tolist()) "
    "if hasattr(v, 'tolist') else list(map(plain, v)) if isinstance(v, (list, tuple)) else v; "
    "json.dump(plain({opening}), open({output!r}, 'w'))"
)


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """Whatever is wrong with a file becomes a ValueError that begins with `failure`."""
    try:
        yield
    except _DAMAGE as error:
        raise ValueError(f"{failure}: it is damaged ({error})") from None
    except (ValueError, TypeError, OverflowError, RuntimeError, MemoryError) as error:
        raise ValueError(f"{failure}: {error}") from None


class SavedFile:
    """`path` is the file without its gzip, and `start` its first bytes. Copies go in a folder under `scratch`."""

    def __init__(self, name: Path, scratch: str) -> None:
        self.name, self.path, self.scratch = name, name, Path(tempfile.mkdtemp(dir=scratch))
        if _start(name).startswith(b"\x1f\x8b"):
            self.path = self.scratch / "unzipped"
            with gzip.open(name) as packed, self.path.open("wb") as copy:
                shutil.copyfileobj(packed, copy)
        self.start = _start(self.path)

    def as_utf8(self, encoding: str) -> Path:
        """A copy in UTF-8. A byte-order mark overrules `encoding`."""
        with needs("train"):
            import webencodings
        try:
            "".encode(encoding)  # raises for a codec that is not for text
            codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
            with self.path.open("rb") as file, (self.scratch / "text").open("w", encoding="utf-8", newline="") as copy:
                copy.writelines(webencodings.iter_decode(iter(lambda: file.read(2**20), b""), codec, "strict")[0])
        except UnicodeError, LookupError:
            raise ValueError(f"it is not text in {encoding}. {NAME_THE_ENCODING}") from None
        return self.scratch / "text"

    def arrays(self, output: str) -> dict[str, np.ndarray] | None:
        """None if it is not NumPy's. A pickle is refused, with a line of Python that converts it to `output`."""
        opening = "numpy.load(path, allow_pickle=True)"
        try:
            if self.start.startswith(b"\x93NUMPY"):
                return {"": np.load(self.path, mmap_mode="r")}  # mapped, so that a false shape allocates nothing
            if self.start.startswith(b"PK\x03\x04"):
                with np.load(self.path) as archive:
                    whole(sum(each.file_size for each in archive.zip.infolist()), "its size", 0, MAX_FILE_BYTES)
                    if not all(name.endswith(".npy") for name in archive.zip.namelist()):
                        raise ValueError("it is an archive, but not NumPy's; unpack it, or save a spreadsheet as CSV")
                    opening += f"[{archive.files[0]!r}]" if len(archive.files) == 1 else ""
                    return dict(archive)
        except ValueError as error:
            if "object" not in str(error).lower():  # NumPy has no error class for an array that it would unpickle
                raise
        else:
            if not b"\x80\x02" <= self.start < b"\x80\x09" and self.name.suffix.lower() not in (
                ".pkl",
                ".pickle",
                ".p",
            ):
                return None
            opening = "pickle.load(open(path, 'rb'))"
        raise ValueError(_CONVERT.format(path=str(self.name), opening=opening, output=output))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)
