"""Q-learning for game NPCs: describe what an NPC sees and can do, call it once per tick, and reward it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import life
from .bins import Bins
from .container import PolicyFileError
from .controllers import FrozenController, OfflineController, OnlineController
from .crowd import Crowd
from .decision import Decision
from .life import Controller
from .policy import Policy
from .schedules import Decay, VisitDecay
from .storage import from_bytes, load
from .table import ENDED, QTable

if TYPE_CHECKING:
    from .dqn.policy import DQN
    from .offline.exporting import export_table
    from .offline.importing import import_table
    from .offline.logs import Coverage, learn
    from .offline.plots import plot
    from .offline.reports import Report, inspect
    from .offline.rivals import self_play
    from .offline.runs import pretrain
    from .offline.solving import solve
    from .offline.training import History, Score, evaluate, train
    from .offline.tuning import Trial, tune
    from .recorder import Recorder

COMPILED = not life.__file__.endswith((".py", ".pyc"))
"""Whether the hot modules run compiled. If not, the same source runs interpreted, with the same results."""

# Loaded on first use, so that a shipped game does not pay for them.
_LAZY = {
    "dqn.policy": ["DQN"],
    "offline.exporting": ["export_table"],
    "offline.importing": ["import_table"],
    "offline.logs": ["Coverage", "learn"],
    "offline.plots": ["plot"],
    "offline.reports": ["Report", "inspect"],
    "offline.rivals": ["self_play"],
    "offline.runs": ["pretrain"],
    "offline.solving": ["solve"],
    "offline.training": ["History", "Score", "evaluate", "train"],
    "offline.tuning": ["Trial", "tune"],
    "recorder": ["Recorder"],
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
