"""One NPC's episode, frame by frame: whether it decides now, and what it has earned since it last did."""

from typing import TYPE_CHECKING

from ..policy.agent import NO_LESSON, Agent
from ..policy.core import Core
from ..policy.transition import Transition
from ..spaces.actions import Action, Terms
from ..support.checks import finite
from .clock import UNTIMED, Clock

if TYPE_CHECKING:
    from .decision import Decision
    from .meter import Tally
    from .receipt import Listener, Receipt

HOLD, DUE, EARLY = range(3)
"""What a tick does: keep the action, decide because the interval is up, or decide before it is."""

_HOLD, _DUE, _EARLY, _NO_LESSON, _UNTIMED = HOLD, DUE, EARLY, NO_LESSON, UNTIMED  # as C numbers


class Ticker(Clock):
    """The part of `Controller` that runs on every frame."""

    __slots__ = (
        "_action",
        "_agent",
        "_earned",
        "_heard",
        "_listener",
        "_receipt",
        "_seen",
        "_tally",
        "_terms",
        "decided",
    )

    def __init__(self, agent: Agent) -> None:
        Clock.__init__(self, agent.core)
        self._agent = agent
        self._action: Action = None  # None between episodes
        self._terms = agent.core.actions.free  # of the decision in effect
        self._earned = 0.0
        self._receipt: Receipt | None = None  # if anyone has asked for the decision in effect
        self._tally: Tally | None = None  # during a training run
        self._listener: Listener | None = None
        self._heard: str | None = None  # what the listener read at the decision in effect
        self._seen: str | None = None  # and in the state last looked at
        self.decided = False

    def tick(
        self,
        state: object,
        reward: float = 0.0,
        *,
        dt: float | None = None,
        legal: object = None,
        force: object = None,
        suggest: object = None,
        decide: bool = False,
    ) -> Action:
        """Learn from what happened and return the action to take now. Call it once per frame or turn.

        state: what the NPC senses, or a function that returns it and is called only if the NPC decides.
        reward: earned by the action in effect.
        dt: seconds of game time since the previous tick. With it, the NPC decides every
            `policy.interval` seconds and holds its action in between; without, on every tick.
        legal: the actions allowed now, or a mask of booleans in action order; with parts, those by name.
            For `OneOf`, a mapping from each choice on offer to its description.
        force: take this action, and learn what it earns.
        suggest: what your script would do now. The NPC does that, except where its own play has earned more.
        decide: decide now, without waiting for the interval.
        """
        return self._tick(state, finite(reward, "reward"), dt, legal, force, suggest, bool(decide))

    def reward(self, amount: float, *, to: Decision[Action] | None = None) -> None:
        """Reward the action in effect, or with `to` an earlier decision, even one of a past episode."""
        self._made()
        if to is None:
            self._earn(finite(amount, "reward"))
        else:
            self._reward_decision(to, finite(amount, "reward"))

    def end(self, reward: float = 0.0) -> None:
        """The episode is over: learn at once, with no future value. The next tick starts a new episode."""
        self._close(None, finite(reward, "reward"), None)

    def interrupt(self, state: object, reward: float = 0.0, *, legal: object = None) -> None:
        """The episode was cut short (time limit, despawn), so the future value of `state` still counts."""
        actions = self._made().actions
        terms = actions.free if legal is None else actions.terms(legal)
        self._close(state, finite(reward, "reward"), terms)

    def abandon(self) -> None:
        """Leave the episode without learning from the decision in effect."""
        self._made()
        if self._action is not None:
            self._agent.finish(0.0, _NO_LESSON, None)
            self._leave()

    def _reward_decision(self, decision: Decision[Action], amount: float) -> None:
        raise NotImplementedError

    def _made(self) -> Core:
        if self._core is None:
            raise TypeError(
                f"{type(self).__name__} never called super().__init__(policy). "
                "In a dataclass, call it in __post_init__."
            )
        return self._core

    def _check_made(self) -> None:
        self._made()

    def _tick(
        self, state: object, reward: float, dt: object, legal: object, force: object, suggest: object, decide: bool
    ) -> Action:
        if self._core is None:
            self._made()
        seconds = _UNTIMED if dt is None else self._seconds(dt)
        if legal is None and force is None and suggest is None and not self._core.actions.offered:
            terms = self._core.actions.free
        else:
            terms = self._core.actions.terms(legal, force, suggest)
        if self._tally is not None:
            self._tally.meter.admit()
        if self._core.busy:
            self._core.enter()  # which raises
        self._core.busy = True
        try:
            when = self._when(seconds, terms, decide)
            if when != _HOLD:
                self._look(state, terms)
            self._step(when, reward, seconds, terms)
            if self._long_frames or seconds != _UNTIMED:
                self._count_frame(seconds)
            if self._agent.practises:
                self._agent.practise(seconds)
        finally:
            self._core.busy = False
        return self._action

    def _when(self, seconds: float, terms: Terms, decide: bool) -> int:
        """Who decides now: the one rule, for single NPCs and for crowds. It changes nothing."""
        if seconds == _UNTIMED or decide or self._action is None:
            return _EARLY
        if terms is not self._core.actions.free and self._is_overruled(terms):
            return _EARLY
        return _DUE if self._is_due(seconds) else _HOLD

    def _is_overruled(self, terms: Terms) -> bool:
        actions = self._core.actions
        if terms.forced is not None:
            return bool(terms.forced != self._action)
        if self._agent.following and terms.suggestion is not None:
            return actions.differ_in_a_choice(terms.suggestion, self._action)
        return actions.forbidden(terms, self._action) >= 0

    def _look(self, state: object, terms: Terms) -> None:
        if callable(state):
            state = state()
        self._agent.look(state, terms)
        if self._listener is not None:
            self._seen = self._listener.read(state, self._agent)

    def _step(self, when: int, reward: float, seconds: float, terms: Terms) -> None:
        """The rest of a tick, once the agent has looked."""
        self._earn(reward)
        if seconds == _UNTIMED:
            self._elapsed = _UNTIMED
        else:
            self._advance(seconds)
        self.decided = when != _HOLD
        if self.decided:
            first = self._action is None
            self._decide(terms)
            if seconds != _UNTIMED:
                self._restart(first, when == _EARLY)
        elif self._agent.following and terms.suggestion is not None and terms.forced is None:
            self._action = terms.suggestion  # only a continuous part can have moved

    def _earn(self, reward: float) -> None:
        self._earned += reward
        if self._tally is not None:
            self._tally.reward += reward

    def _decide(self, terms: Terms) -> None:
        intervals = self._intervals()
        if self._receipt is not None or self._listener is not None:
            self._report(intervals, terms)
            if intervals != _NO_LESSON or self._heard is None:  # a pause adds nothing to a logged history
                self._heard = self._seen
        elif self._heard is not None:
            self._heard = None
        action = self._agent.decide(self._earned, intervals, terms)
        if intervals != _NO_LESSON or self._action is None:
            self._core.decisions += self._agent.learns
            self._core.paid += self._agent.learns & (self._earned != 0)
            if self._tally is not None:
                self._tally.count(terms.suggestion is not None)
        if self._receipt is not None and (intervals != _NO_LESSON or action != self._action):
            self._receipt = None  # only the same action after a pause is still the same decision
        self._action, self._earned = action, 0.0
        if terms is not self._terms:
            self._terms = terms.kept() if terms.offers else terms

    def _intervals(self) -> float:
        """How long the decision in effect has lasted."""
        if self._action is None:
            return _NO_LESSON
        if self._elapsed == _UNTIMED:
            return 1.0
        if self._elapsed == 0 and self._earned == 0 and self._agent.is_unchanged():
            return _NO_LESSON  # a paused game: every action would seem worth as much as the best
        return self._elapsed / self._core.interval

    def _report(self, intervals: float, next_terms: Terms | None) -> None:
        """The decision in effect is over: tell the listener, and leave a way for late rewards to find it."""
        if intervals == _NO_LESSON:
            return
        heard = None
        if self._listener is not None and self._heard is not None:
            seen = None if next_terms is None else self._seen
            transition = Transition(self._heard, self._terms, self._action, self._earned, intervals, seen, next_terms)
            heard = self._listener.hear(transition)
        if self._receipt is not None:
            self._receipt.mark = self._agent.mark() if self._agent.learns else None
            self._receipt.side, self._receipt.heard = self._agent.side(), heard

    def _close(self, state: object, reward: float, terms: Terms | None) -> None:
        self._made().enter()
        try:
            if terms is not None and self._action is not None:
                self._look(state, terms)
            self._finish(reward, terms)
        finally:
            self._core.busy = False

    def _finish(self, reward: float, terms: Terms | None) -> None:
        """With `terms`, the agent has looked at the state that follows."""
        if self._action is None:
            return
        self._earn(reward)
        if self._elapsed != _UNTIMED:  # the frame that led here had no tick
            self._elapsed += self._last_dt
        intervals = self._intervals() if terms is not None or self._elapsed else 0.0
        if intervals == 0 and terms is not None:  # a first tick may pass dt=0, yet something has happened since
            intervals = 1.0
        if self._receipt is not None or self._listener is not None:
            self._report(intervals, terms)
        self._agent.finish(self._earned, intervals, terms)
        self._core.paid += self._agent.learns & (self._earned != 0)
        self._core.endings += self._agent.learns
        self._leave()

    def _leave(self) -> None:
        self._action = self._receipt = self._heard = self._seen = None
        self.decided = False

    def _resume(
        self, agent: Agent, action: Action, terms: Terms, earned: float, heard: str | None, decided: bool
    ) -> None:
        self._leave()
        self._agent, self._action, self._terms = agent, action, terms
        self._earned, self._heard, self.decided = earned, heard, decided
