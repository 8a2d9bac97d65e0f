"""The three controllers: settings over the one `Controller`."""

from typing import Any

from ..policy.base import Policy
from ..policy.options import Options, Rule, Ties
from ..policy.schedules import Decay, Setting, VisitDecay
from .controller import Controller

_ONLINE_ALPHA = 0.3
_OFFLINE_ALPHA = VisitDecay(0.3)


class Usual(float):
    """A default that a training run may change, where a number that was given is obeyed."""


OFFLINE_EPSILON = Usual(0.2)


class LearningController[A = Any](Controller[A]):
    """A controller that explores and learns."""

    __slots__ = ()

    @property
    def epsilon(self) -> float | Decay:
        """The chance of a random legal action."""
        return self._options.epsilon

    @epsilon.setter
    def epsilon(self, epsilon: float | Decay) -> None:
        self._set(epsilon=epsilon)

    @property
    def alpha(self) -> Setting | None:
        """How far an update moves a table's value towards its target. A network has none."""
        self._check_made()
        return self._agent.alpha_setting()

    @alpha.setter
    def alpha(self, alpha: Setting | None) -> None:
        self._set(alpha=alpha)

    @property
    def careful(self) -> bool:
        """Whether it skips the exploring moves that experience has shown to be blunders."""
        return self._options.careful

    @careful.setter
    def careful(self, careful: bool) -> None:
        self._set(careful=careful)


class OnlineController[A = Any](LearningController[A]):
    """An NPC that learns in front of the player: its learning rate is constant, so it keeps adapting.

    alpha: a table's learning rate, 0.3 unless given.
    rule: what the next state is taken to be worth: the best action ("q"), the action taken ("sarsa"),
        or the mean under exploration ("expected_sarsa").
    traces: lambda, how much of each surprise reaches back to earlier decisions.
    planning: backups from a learned model per decision.
    careful: skip most exploring moves that experience has shown to be blunders.
    skill: below 1 it makes mistakes on purpose, and goes on learning best play.
    """

    __slots__ = ()

    def __init__(
        self, policy: Policy[A], *, epsilon: float | Decay = 0.1, alpha: Setting | None = None, rule: Rule = "q",
        traces: float = 0.0, planning: int = 0, careful: bool = False, skill: float = 1.0,
    ) -> None:  # fmt: skip
        super().__init__(policy, Options(True, epsilon, alpha, _ONLINE_ALPHA, rule, traces, planning, careful, skill))


class OfflineController[A = Any](LearningController[A]):
    """An NPC in pretraining: it explores more, and a table's alpha is `VisitDecay(0.3)`, so that values converge.

    The options are those of `OnlineController`. While `train` runs a network, the default epsilon falls.
    """

    __slots__ = ()

    def __init__(
        self, policy: Policy[A], *, epsilon: float | Decay = OFFLINE_EPSILON, alpha: Setting | None = None,
        rule: Rule = "q", traces: float = 0.0, planning: int = 0, careful: bool = False, skill: float = 1.0,
    ) -> None:  # fmt: skip
        super().__init__(policy, Options(True, epsilon, alpha, _OFFLINE_ALPHA, rule, traces, planning, careful, skill))


class FrozenController[A = Any](Controller[A]):
    """An NPC that plays a policy and changes nothing in it.

    skill: 1 is best play and 0 is uniform; in between, it picks among the actions that lose little.
    ties: "first" takes the first of equally good actions, as `argmax` does.
    """

    __slots__ = ()

    def __init__(
        self, policy: Policy[A], *, skill: float = 1.0, ties: Ties = "random", seed: int | None = None
    ) -> None:
        super().__init__(policy, Options(False, skill=skill, ties=ties), seed)
