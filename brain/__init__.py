"""Q-learning for game NPCs: describe what an NPC sees and can do, call it once per tick, and reward it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .control import ticking as life
from .control.controllers import FrozenController, OfflineController, OnlineController
from .control.crowd import Crowd
from .control.decision import Decision
from .control.ticking import Controller
from .files.envelope import PolicyFileError
from .files.loading import from_bytes, load
from .policy.base import Policy
from .policy.schedules import Decay, VisitDecay
from .spaces.bins import Bins
from .table.qtable import ENDED, QTable

if TYPE_CHECKING:
    from .control.recorder import Recorder
    from .neural.dqn import DQN
    from .offline.logs.learning import Coverage, learn
    from .offline.reports.plots import plot
    from .offline.reports.summary import Report, inspect
    from .offline.tables.exporting import export_table
    from .offline.tables.importing import import_table
    from .offline.tables.solving import solve
    from .offline.training.episodes import History, Score, evaluate, train
    from .offline.training.runs import pretrain
    from .offline.training.self_play import self_play
    from .offline.training.tuning import Trial, tune

COMPILED = not life.__file__.endswith((".py", ".pyc"))
"""Whether the hot modules run compiled. If not, the same source runs interpreted, with the same results."""

# Loaded on first use, so that a shipped game does not pay for them.
_LAZY = {
    "neural.dqn": ["DQN"],
    "offline.tables.exporting": ["export_table"],
    "offline.tables.importing": ["import_table"],
    "offline.logs.learning": ["Coverage", "learn"],
    "offline.reports.plots": ["plot"],
    "offline.reports.summary": ["Report", "inspect"],
    "offline.training.self_play": ["self_play"],
    "offline.training.runs": ["pretrain"],
    "offline.tables.solving": ["solve"],
    "offline.training.episodes": ["History", "Score", "evaluate", "train"],
    "offline.training.tuning": ["Trial", "tune"],
    "control.recorder": ["Recorder"],
}

__all__ = [
    "COMPILED", "DQN", "ENDED", "Bins", "Controller", "Coverage", "Crowd", "Decay", "Decision", "FrozenController",
    "History", "OfflineController", "OnlineController", "Policy", "PolicyFileError", "QTable", "Recorder", "Report",
    "Score", "Trial", "VisitDecay", "evaluate", "export_table", "from_bytes", "import_table", "inspect", "learn",
    "load", "plot", "pretrain", "self_play", "solve", "train", "tune",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module 'brain' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
