"""The three controllers: settings over the one `Controller`."""

from __future__ import annotations

from typing import Literal

from ..policy.base import Policy
from ..policy.rates import rate
from ..policy.schedules import OFFLINE_ALPHA, ONLINE_ALPHA, Decay, VisitDecay
from ..support.checks import fraction, options, show
from ..support.random_stream import Dice
from ..table.q_learning import Learner
from .ticking import Controller

Rule = Literal["q", "sarsa", "expected_sarsa"]
Alpha = float | Decay | VisitDecay


def _checked(policy: Policy) -> Policy:
    if not isinstance(policy, Policy):
        raise TypeError(f"a controller needs a policy, such as QTable(...) or load(path); got {show(policy)}")
    return policy


class LearningController(Controller):
    """A controller that explores and learns."""

    def __init__(
        self, policy: Policy, epsilon: float | Decay, alpha: Alpha, rule: Rule, traces: float, planning: int
    ) -> None:
        exploration = rate(epsilon, "epsilon")
        learner = _checked(policy)._learner(alpha, rule, traces, planning)
        super().__init__(learner, learner.values.dice, exploration, 1.0, False)
        self.policy = policy

    @property
    def epsilon(self) -> float | Decay:
        """The chance of a random legal action."""
        setting: float | Decay = self._epsilon.setting
        return setting

    @epsilon.setter
    def epsilon(self, epsilon: float | Decay) -> None:
        self._epsilon = rate(epsilon, "epsilon")

    @property
    def alpha(self) -> Alpha:
        """How far an update moves a value towards its target."""
        setting: Alpha = self._learner.get_alpha()
        return setting

    @alpha.setter
    def alpha(self, alpha: Alpha) -> None:
        self._learner.set_alpha(alpha)


class OnlineController(LearningController):
    """An NPC that learns in front of the player: its learning rate is constant, so it keeps adapting.

    rule: what the next state is taken to be worth: the best action ("q"), the action taken ("sarsa"),
        or the mean under exploration ("expected_sarsa").
    traces: lambda, how much of each surprise reaches back to earlier decisions.
    planning: backups from a learned model per decision.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        epsilon: float | Decay = 0.1,
        alpha: Alpha = ONLINE_ALPHA,
        rule: Rule = "q",
        traces: float = 0.0,
        planning: int = 0,
    ) -> None:
        super().__init__(policy, epsilon, alpha, rule, traces, planning)


class OfflineController(LearningController):
    """An NPC in pretraining: it explores more, and its learning rate falls so that values converge.

    The options are those of `OnlineController`.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        epsilon: float | Decay = 0.2,
        alpha: Alpha = OFFLINE_ALPHA,
        rule: Rule = "q",
        traces: float = 0.0,
        planning: int = 0,
    ) -> None:
        super().__init__(policy, epsilon, alpha, rule, traces, planning)


class FrozenController(Controller):
    """An NPC that plays a policy and changes nothing in it.

    skill: 1 is best play and 0 is uniform; in between, small mistakes come before blunders.
    ties: "first" takes the first of equally good actions, as `argmax` does.
    """

    def __init__(
        self,
        policy: Policy,
        *,
        skill: float = 1.0,
        ties: Literal["random", "first"] = "random",
        seed: int | None = None,
    ) -> None:
        if ties not in ("random", "first"):
            raise ValueError(f"ties got {show(ties)}; it takes {options(ties, ['random', 'first'])}")
        learner = Learner(_checked(policy)._values)
        super().__init__(learner, Dice(seed), rate(0.0, "epsilon"), fraction(skill, "skill"), ties == "first")
        self.policy = policy

    @property
    def skill(self) -> float:
        """From 0, uniform, to 1, best play."""
        return self._skill

    @skill.setter
    def skill(self, skill: float) -> None:
        self._skill = fraction(skill, "skill")
