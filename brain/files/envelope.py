"""The envelope of policy files and snapshots: magic, version, checksum, length and a msgpack body."""

import io
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgpack
import numpy as np

from ..support.checks import MAX_FILE_BYTES, Record, show, whole

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAGIC = b"NPCBRAIN"
VERSION = 3
HEADER = struct.Struct("<8sIIQ")  # magic, version, CRC-32 of the body, length of the body
_BIG_INTEGER = 1  # a msgpack extension type
_FAULTS = ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, msgpack.UnpackException


class PolicyFileError(ValueError):
    """A policy file or a snapshot is damaged, foreign, too large or from a newer release."""


def seal(record: Record, version: int = VERSION) -> bytes:
    body = msgpack.packb(record, default=_pack_other, unicode_errors="surrogatepass")
    check_size(HEADER.size + len(body))
    return b"".join([HEADER.pack(MAGIC, version, zlib.crc32(body), len(body)), body])


def unseal(data: bytes) -> Record:
    check_size(len(data))
    check_start(data[: HEADER.size])
    _, _, checksum, length = HEADER.unpack_from(data)
    body = memoryview(data)[HEADER.size :]
    if len(body) < length:
        raise PolicyFileError(f"it is truncated: {len(body):,} of {length:,} bytes are there")
    if len(body) > length or zlib.crc32(body) != checksum:
        raise PolicyFileError("it is damaged: the checksum does not match")
    # Room is made for a list before it is read, so first see that each holds as much as it claims.
    msgpack.Unpacker(io.BytesIO(body), max_buffer_size=MAX_FILE_BYTES - 1).skip()
    record: Record = msgpack.unpackb(body, use_list=False, ext_hook=_unpack_other, unicode_errors="surrogatepass")
    return record


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Whatever is wrong with what is read inside becomes one `PolicyFileError`."""
    try:
        yield
    except PolicyFileError as error:
        raise PolicyFileError(f"cannot load {name}: {error}") from None
    except _FAULTS as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error) or "it cannot be unpacked"
        raise PolicyFileError(f"cannot load {name}: it is damaged: {cause}") from None


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise PolicyFileError(f"it has {size:,} bytes, and a policy file holds at most 2 GiB")


def check_start(start: bytes) -> None:
    if not MAGIC.startswith(start[: len(MAGIC)]):
        raise PolicyFileError("it is not a brain policy file")
    if len(start) < HEADER.size:
        raise PolicyFileError("it is truncated" if start else "it is empty")
    version = HEADER.unpack_from(start)[1]
    if version > VERSION:
        raise PolicyFileError(f"it has the newer format {version}, and this release reads {VERSION}; upgrade npc-brain")
    if version < 1:
        raise PolicyFileError("it is damaged: there is no format 0")


def raw(array: ArrayLike, dtype: str) -> memoryview:
    """An array as it is stored: little-endian bytes, row by row."""
    return np.ascontiguousarray(array, dtype).ravel().view(np.uint8).data


def array(data: bytes, dtype: str, *shape: int) -> np.ndarray:
    """A stored array. Its bytes must all be there, so a small file cannot ask for much memory."""
    return np.frombuffer(data, dtype).reshape(shape)


def listed(value: object, name: str) -> Sequence[Any]:
    """A stored list. Text or a map would iterate too, and a number may be taken for a length."""
    if not isinstance(value, (tuple, list)):
        raise ValueError(f"{name} must be a list, got {show(value)}")
    return value


def counter(value: object, name: str) -> int:
    """A stored count that play goes on raising. One at the limit is lowered, so that the next save opens too."""
    return min(whole(value, name), 2**61)


def within(numbers: np.ndarray, low: float, high: float) -> bool:
    return not numbers.size or bool(low <= numbers.min() and numbers.max() <= high)


def require(condition: ArrayLike, cause: str) -> None:
    if not np.all(condition):
        raise ValueError(cause)


def _pack_other(value: int | np.generic) -> object:
    if isinstance(value, np.generic):  # in the key of a choice on offer
        return value.item()
    return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True))


def _unpack_other(kind: int, data: bytes) -> int:
    if kind != _BIG_INTEGER:
        raise ValueError(f"unknown extension type {kind}")
    return int.from_bytes(data, "little", signed=True)
