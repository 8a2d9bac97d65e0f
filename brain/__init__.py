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
    from .offline.solving import solve
    from .offline.training import History, Score, evaluate, train

COMPILED = not life.__file__.endswith((".py", ".pyc"))
"""Whether the hot modules run compiled. If not, the same source runs interpreted, with the same results."""

# Loaded on first use, so that a shipped game does not pay for them.
_LAZY = {
    "History": "offline.training",
    "Score": "offline.training",
    "evaluate": "offline.training",
    "solve": "offline.solving",
    "train": "offline.training",
}

__all__ = [
    "COMPILED", "ENDED", "Bins", "Controller", "Crowd", "Decay", "Decision", "FrozenController", "History",
    "OfflineController", "OnlineController", "Policy", "PolicyFileError", "QTable", "Score", "VisitDecay",
    "evaluate", "from_bytes", "load", "solve", "train",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'brain' has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
