"""Where a late reward for one decision goes."""

from dataclasses import dataclass
from typing import Protocol

from ..policy.agent import Agent, Mark
from ..policy.base import Policy
from ..policy.options import Options
from ..policy.transition import Transition
from ..spaces.actions import Action


class Owner(Protocol):
    def settle(self, receipt: Receipt, amount: float) -> None: ...


class Listener(Protocol):
    """What it returns is text, so that a snapshot can keep it."""

    def read(self, state: object, agent: Agent) -> str:
        """The state that the agent has just looked at, as it should stand in a transition. It may raise."""

    def hear(self, transition: Transition) -> str:
        """Returns what `hear_late` will need."""

    def hear_late(self, heard: str, amount: float) -> None: ...


@dataclass(eq=False)
class Receipt:
    owner: Owner
    policy: Policy[Action]
    options: Options
    # The rest is filled in once the decision is over.
    mark: Mark | None = None
    side: int | None = None
    heard: str | None = None
