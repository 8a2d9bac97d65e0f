"""What the sandbox keeps in the user's data folder. Nothing there is ever deleted, only set aside."""

import hashlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

import brain


@dataclass(frozen=True)
class Shape:
    actions: list[str] | dict[str, Any] | brain.OneOf
    features: dict[str, Any] | None

    def fits(self, policy: brain.Policy) -> bool:
        same_senses = (policy.features or {}).keys() == (self.features or {}).keys()
        if isinstance(self.actions, brain.OneOf) or isinstance(policy.actions, (brain.OneOf, brain.Range)):
            return same_senses and bool(policy.actions == self.actions)
        return same_senses and set(policy.actions) == set(self.actions)


class Kind:
    """The shapes that a mode's policies may have, the usual one first."""

    def __init__(self, mode: str, *shapes: Shape) -> None:
        self.mode, self._shapes = mode, shapes

    def load(self, path: Path) -> Any:
        policy, usual = brain.load(path), self._shapes[0]
        for shape in self._shapes:
            if shape.fits(policy):
                with warnings.catch_warnings(action="ignore"):  # the names match, so only order or bins can differ
                    return brain.load(path, actions=shape.actions, features=shape.features)
        actions = "that are its orders" if isinstance(usual.actions, brain.OneOf) else ", ".join(usual.actions)
        raise ValueError(
            f"{path} does not fit {self.mode}, which needs actions {actions} "
            f"and has senses {', '.join(usual.features or ()) or 'that are plain states'}"
        )


def shipped(name: str) -> Path:
    return Path(str(files("sandbox_game.policies") / f"{name}.brain"))


def folder() -> Path:
    return user_data_path("npc-brain", appauthor=False)


def unused(path: Path) -> Path:
    """`path` with the first number that nothing has yet. Its folder is made."""
    path.parent.mkdir(parents=True, exist_ok=True)
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())


def set_aside(path: Path) -> Path:
    return path.rename(unused(folder() / "set-aside" / path.name))


class Slot:
    """A policy that goes on learning from one run of the sandbox to the next."""

    def __init__(self, kind: Kind, name: str, origin: Callable[[], Any], report: Callable[[str], None]) -> None:
        self._path, self._origin = folder() / f"{kind.mode}-{name}.brain", origin
        self.policy = origin()
        try:
            if self._path.exists():
                self.policy = kind.load(self._path)
        except ValueError:
            report(f"The save was damaged, so it starts afresh. The old file is now {set_aside(self._path)}")
        self._saved = self.policy.to_bytes(slim=True)

    @classmethod
    def of_file(cls, kind: Kind, path: Path, report: Callable[[str], None]) -> Slot:
        """The user's file is only read; what is learned on top of it is kept under its checksum."""
        return cls(kind, hashlib.sha256(path.read_bytes()).hexdigest()[:12], lambda: kind.load(path), report)

    def save(self) -> None:
        if self.policy.to_bytes(slim=True) != self._saved:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self.policy.save(self._path)
            self._saved = self.policy.to_bytes(slim=True)

    def reset(self) -> None:
        self.save()
        if self._path.exists():
            set_aside(self._path)
        self.policy = self._origin()
        self._saved = self.policy.to_bytes(slim=True)

    def export(self) -> Path:
        path = unused(folder() / "exports" / self._path.name)
        self.policy.save(path, slim=True)
        return path
