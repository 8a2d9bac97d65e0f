"""The Lab's files: the world and both policies, kept between runs and saved on request."""

from collections.abc import Callable
from pathlib import Path

from ..saves import Slot, folder, set_aside, unused
from .experiment import KIND, Experiment, Settings, blank
from .rules import RINK, World

RULES = "q", "sarsa"


def read_world(path: Path) -> World:
    try:
        return World.from_json(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"cannot load {path}: {error}") from None


class Bench:
    def __init__(self, policy: Path | None, world: Path | None, report: Callable[[str], None]) -> None:
        self._path = folder() / "lab-world.json"
        start = read_world(world) if world else RINK
        self.slots = {rule: Slot(KIND, rule, blank, report) for rule in RULES}
        if policy:
            self.slots["q"] = Slot.of_file(KIND, policy, report)
        try:
            kept = read_world(self._path) if self._path.exists() else RINK
        except ValueError:
            kept = RINK
            report(f"The saved world was damaged. It is now {set_aside(self._path)}")
        self._start(kept, Settings(gamma=min(self.slots["q"].policy.gamma, 0.99)))
        if world and start != kept:
            self.reset(start)

    def save(self) -> None:
        self._write_world(self._path)
        for slot in self.slots.values():
            slot.save()

    def reset(self, world: World) -> None:
        """Start learning afresh, in this world."""
        if world != self.experiment.world:
            self._write_world(self._path)
            set_aside(self._path)
        for slot in self.slots.values():
            slot.reset()
        self._start(world, self.experiment.settings)

    def export(self) -> Path:
        target = unused(folder() / "exports" / "lab")
        self._write_world(target / "world.json")
        for rule, slot in self.slots.items():
            slot.policy.save(target / f"{rule}.brain")
        return target

    def open_latest(self) -> Path:
        worlds = sorted(folder().glob("exports/lab-*/world.json"), key=lambda path: path.stat().st_mtime)
        if not worlds:
            raise ValueError("Nothing has been saved yet: press E to save this world and its policies.")
        world, policies = (read_world(worlds[-1]), [KIND.load(worlds[-1].with_name(f"{rule}.brain")) for rule in RULES])
        self.reset(world)
        for slot, policy in zip(self.slots.values(), policies, strict=True):
            slot.policy = policy
        self._start(world, self.experiment.settings)
        return worlds[-1].parent

    def _start(self, world: World, settings: Settings) -> None:
        self.experiment = Experiment(world, {rule: slot.policy for rule, slot in self.slots.items()}, settings)

    def _write_world(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(self.experiment.world.to_json(), encoding="utf-8")
        draft.replace(path)
