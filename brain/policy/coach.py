"""The seam for training runs: how a kind of policy learns on a budget, and from workers in other processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .options import Options

if TYPE_CHECKING:
    from ..control.receipt import Listener


@dataclass(frozen=True)
class Prospect:
    """What a run expects of itself."""

    decisions: float
    """How many it could play, if it did nothing else."""
    timed: bool
    """Whether its budget is seconds. If not, nothing that it learns may depend on the clock."""
    npcs: int


class Coach:
    """One policy's learning during a run. This one leaves all of it to the controllers."""

    wants_workers = False
    round: int | None = None
    """The decisions between calls of `learn`; None if any number will do."""

    def plan(self, prospect: Prospect) -> None:
        """Called once, before the first `learn`."""

    def epsilon(self, usual: float, progress: float) -> float:
        """For a controller that was given none. `progress` goes from 0 to 1."""
        return usual

    def learn(self, progress: float, seconds: float) -> None:
        """From what has been played since the last call. In a timed run, that took `seconds`."""

    def close(self) -> None:
        """Hand the policy back to live play."""

    def briefing(self) -> object:
        """What a worker needs to play as the policy now would."""

    def absorb(self, worker: int, report: object, options: Sequence[Options]) -> None:
        """Take in a scout's report. `options` has those of each of the policy's learning NPCs."""
        raise NotImplementedError


class Scout:
    """A worker's side, on its own copy of the policy."""

    def brief(self, briefing: object) -> None:
        """Take up what `Coach.briefing` returned."""

    def listener(self, npc: int) -> Listener | None:
        """What the policy's nth learning NPC must tell of its transitions, if anything."""
        return None

    def report(self) -> object:
        """What has been played since the last report."""
        raise NotImplementedError
