"""Where a late reward for one decision goes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from ..policy.base import Policy
from ..policy.options import Options
from ..policy.transition import Transition
from ..spaces.actions import Action
from ..spaces.states import Plain


class Owner(Protocol):
    def settle(self, receipt: Receipt, amount: float) -> None: ...


class Listener(Protocol):
    def read(self, state: object) -> Plain:
        """The state as it should stand in a transition. It may raise: nothing has changed yet."""

    def hear(self, transition: Transition, intervals: float) -> None: ...

    def hear_late(self, transition: Transition, amount: float) -> None: ...


@dataclass(eq=False)
class Receipt:
    owner: Owner
    policy: Policy[Action]
    options: Options
    mark: Plain = None
    """The agent's, once the decision has been learned from."""
    transition: Transition | None = None
    """As a listener heard it."""
