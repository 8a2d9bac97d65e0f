# cython: wraparound=True
"""The plain features, as one row: numbers as they are, a bool as 0 or 1, and categories one-hot."""

from collections.abc import Sequence

import numpy as np

from ...files.envelope import require
from ...policy.agent import located
from ...spaces.features import Feature, Features
from ...spaces.shapes import Vector
from ...spaces.states import is_sequence, label
from ...support.checks import MAX_INPUTS, number, show, whole
from .block import LARGEST, Block, Encoder, Prepared, as_given
from .row_refit import carry_row, inherit_row_scale
from .scale import Scale

_LARGEST = LARGEST  # as a C number
_ARRAY = np.ndarray


class Row(Block):
    """It needs no encoder: the network's first layer reads it."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.places: list[int] = []  # of its features, among all
        self.starts: list[int] = []  # of their columns
        numeric: list[bool] = []
        for place, feature in enumerate(features.each):
            if not feature.shaped or isinstance(feature.kind, Vector):
                self.places.append(place)
                self.starts.append(len(numeric))
                whole(len(numeric) + width_of(feature), "the number of inputs", 0, MAX_INPUTS)
                numeric += [feature.shaped or feature.binned] * width_of(feature)
        self.numeric, self.width = np.array(numeric, bool), len(numeric)
        self.compact = not any(numeric)
        self.dtype = np.dtype(np.uint8 if self.compact else np.float32)
        # Whether an array of numbers is already a row.
        self.direct = all([each.flag or each.binned or isinstance(each.kind, Vector) for each in features.each])
        self.scratch = bytearray(max(self.width, 1) * self.dtype.itemsize)
        self.numbers = memoryview(bytearray(4) if self.compact else self.scratch).cast("f")
        stops = [*self.starts[1:], self.width] if self.width else []
        spans = zip(self.places, self.starts, stops, strict=True)
        self.columns = {features.each[place]: slice(start, stop) for place, start, stop in spans}
        Block.__init__(self, None, Scale(self.numeric), bytes(self.width * self.dtype.itemsize))

    def read(self, values: tuple[object, ...]) -> bytes:
        for at in range(len(self.places)):
            feature, value, start = self.features.each[self.places[at]], values[self.places[at]], self.starts[at]
            if feature.binned:
                self.numbers[start] = _bounded(feature.amount(value), feature.title)
            elif feature.shaped:
                self.read_vector(feature, value, start)
            elif feature.flag:
                self.put(start, feature.level(value))
            else:
                level = feature.level(value)
                for other in range(feature.size):
                    self.put(start + other, other == level)
        return bytes(self.scratch) if self.width else b""

    def put(self, column: int, flag: int) -> None:
        if self.compact:
            self.scratch[column] = flag
        else:
            self.numbers[column] = flag

    def read_vector(self, feature: Feature, value: object, start: int) -> None:
        given, length = value, width_of(feature)
        if isinstance(value, _ARRAY):
            if value.ndim > 1 and value.size != max(value.shape):
                raise ValueError(f"{feature.title} needs {length} numbers, got an array of shape {value.shape}")
            given = value.ravel().tolist()
        if not is_sequence(given) or len(given) != length:
            got = f"{len(given)}: {show(given)}" if is_sequence(given) else show(given)
            raise ValueError(f"{feature.title} needs {length} numbers, got {got}")
        for at in range(len(given)):
            try:
                self.numbers[start + at] = _bounded(number(given[at], "it"), "it")
            except (TypeError, ValueError) as error:
                raise located(error, feature.title, at) from None

    def read_array(self, rows: np.ndarray) -> np.ndarray | None:
        """Many rows at once. None if they must be read one by one, which also finds what is wrong with them."""
        if not self.direct or rows.shape[1:] != (self.width,) or rows.dtype.kind not in "biuf":
            return None
        if rows.dtype.kind != "b":
            flags = rows[:, ~self.numeric]
            sound = float(rows.min(initial=0)) >= -_LARGEST and float(rows.max(initial=0)) <= _LARGEST
            if not sound or (flags.size and ((flags != 0) & (flags != 1)).any()):
                return None
        return np.ascontiguousarray(rows, self.dtype)

    def rows(self, pieces: Sequence[bytes]) -> np.ndarray:
        joined = b"".join(pieces)
        return _ARRAY((len(joined) // len(self.blank) if self.width else len(pieces), self.width), self.dtype, joined)

    def prepare(self, pieces: Sequence[bytes]) -> Prepared:
        return Prepared(self.scale.apply(self.rows(pieces)))

    def decode(self, piece: bytes) -> dict[str, object]:
        row = np.frombuffer(piece, self.dtype)
        senses: dict[str, object] = {}
        for feature, columns in self.columns.items():
            if feature.shaped or feature.binned:
                numbers = tuple(as_given(row[columns]))
                senses[feature.name] = numbers if feature.shaped else numbers[0]
            elif feature.flag:
                senses[feature.name] = bool(row[columns.start] > 0)
            else:
                senses[feature.name] = feature.members[row[columns].argmax()]
        return senses

    def words(self, piece: bytes) -> dict[str, str]:
        return {name: _words(value) for name, value in self.decode(piece).items()}

    def check(self, pieces: Sequence[bytes]) -> None:
        require(set(map(len, pieces)) <= {len(self.blank)}, "a state does not fit its features")
        self.check_numbers(self.rows(pieces))

    def check_numbers(self, rows: np.ndarray) -> None:
        require(abs(rows) <= 1.1 * LARGEST, "a state has a number out of range")

    def imagine(self, generator: np.random.Generator) -> bytes:
        """A piece that might have been read, if the features had nothing to do with one another."""
        scale, row = self.scale, np.zeros(self.width)
        for feature, columns in self.columns.items():
            usual = scale.usual[columns]
            if feature.shaped or feature.binned:
                spread = 0.5 / scale.factor[0, columns] * scale.varied[columns]
                row[columns] = generator.normal(scale.centre[0, columns], spread)
            elif feature.flag:
                row[columns] = generator.random() < usual
            else:
                level = np.searchsorted(usual.cumsum(), generator.random() * usual.sum())
                row[columns] = np.arange(len(usual)) == level
        return row.astype(self.dtype).tobytes()

    def encoder(self) -> Encoder:
        return Encoder(self.width)

    def inherit_scale(self, old: Block) -> None:
        inherit_row_scale(old, self)

    def carry(self, old: Block, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return carry_row(old, self, weights)


def width_of(feature: Feature) -> int:
    """The columns that it takes in a row."""
    if isinstance(feature.kind, Vector):
        return feature.kind.length
    return 1 if feature.flag or feature.binned else feature.size


def _words(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return show(value) if type(value) is tuple else str(label(value))


def _bounded(amount: float, name: str) -> float:
    if abs(amount) > _LARGEST:
        raise ValueError(f"{name} must be finite (at most 1e15 in size), got {amount}")
    return amount
