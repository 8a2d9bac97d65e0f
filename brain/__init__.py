"""Learning for game NPCs: describe what an NPC senses and can do, call it once per tick, and reward it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .control import ticking
from .control.controller import Controller
from .control.crowd import Crowd
from .control.decision import Decision
from .control.difficulty import Difficulty
from .control.presets import FrozenController, OfflineController, OnlineController
from .files.envelope import PolicyFileError
from .loading import from_bytes, load
from .policy.base import ENDED, Policy
from .policy.schedules import Decay, VisitDecay
from .spaces.bins import Bins
from .spaces.ranges import Range
from .spaces.shapes import Grid, Many, OneOf, Vector
from .table.qtable import QTable

__version__ = "0.3.0"

COMPILED = not ticking.__file__.endswith((".py", ".pyc"))
"""Whether the hot modules run compiled. If not, the same source runs interpreted, with the same results."""

__all__ = [
    "COMPILED",
    "DQN",
    "ENDED",
    "ActorCritic",
    "Bins",
    "Controller",
    "Coverage",
    "Crowd",
    "Decay",
    "Decision",
    "Difficulty",
    "FrozenController",
    "Grid",
    "History",
    "Many",
    "OfflineController",
    "OneOf",
    "OnlineController",
    "Policy",
    "PolicyFileError",
    "QTable",
    "Range",
    "Recorder",
    "Report",
    "Score",
    "Trial",
    "Vector",
    "VisitDecay",
    "evaluate",
    "export_table",
    "from_bytes",
    "import_table",
    "inspect",
    "learn",
    "load",
    "plot",
    "pretrain",
    "self_play",
    "solve",
    "train",
    "tune",
]  # fmt: skip

if TYPE_CHECKING:
    from .control.recorder import Recorder
    from .neural.actor_critic import ActorCritic
    from .neural.dqn import DQN
    from .offline.logs.learning import Coverage, learn
    from .offline.reports.plots import plot
    from .offline.reports.summary import Report, inspect
    from .offline.tables.exporting import export_table
    from .offline.tables.importing import import_table
    from .offline.tables.known_rules import solve
    from .offline.training.evaluation import evaluate
    from .offline.training.results import History, Score
    from .offline.training.self_play import self_play
    from .offline.training.train import pretrain, train
    from .offline.training.tuning import Trial, tune
else:  # loaded on first use, so that a shipped game does not pay for them
    _LAZY = {
        "control.recorder": ["Recorder"],
        "neural.actor_critic": ["ActorCritic"],
        "neural.dqn": ["DQN"],
        "offline.logs.learning": ["Coverage", "learn"],
        "offline.reports.plots": ["plot"],
        "offline.reports.summary": ["Report", "inspect"],
        "offline.tables.exporting": ["export_table"],
        "offline.tables.importing": ["import_table"],
        "offline.tables.known_rules": ["solve"],
        "offline.training.evaluation": ["evaluate"],
        "offline.training.results": ["History", "Score"],
        "offline.training.train": ["pretrain", "train"],
        "offline.training.self_play": ["self_play"],
        "offline.training.tuning": ["Trial", "tune"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module 'brain' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
