"""One NPC's clock, rewards and episode: when it decides, and what it has earned since it last did."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..policy.agent import NO_LESSON, Agent, States
from ..policy.core import Core
from ..policy.transition import Transition
from ..spaces.actions import Action
from ..spaces.states import Plain
from ..support.buffers import Buffer
from ..support.checks import Record, finite, whole

if TYPE_CHECKING:
    from .decision import Decision
    from .receipt import Listener, Receipt

_NO_LESSON = NO_LESSON  # as a C number
_UNTIMED = -1.0  # no dt
_SLACK = 1e-9  # of an interval: twelve frames of 1/60 s add up to a hair under 0.2 s
# A frame is long from 4 seconds (240 fps in milliseconds) and 4 intervals. A loading screen may cause a few.
_LONG_FRAME, _LONG_FRAMES_IN_A_ROW = 4.0, 4


class Ticker:
    """The part of `Controller` that runs on every frame."""

    __slots__ = (
        "_action", "_agent", "_core", "_earned", "_elapsed", "_frame", "_heard", "_legal", "_listener", "_long_frames",
        "_playing", "_receipt", "_seen", "_waited", "decided",
    )  # fmt: skip

    def __init__(self, agent: Agent) -> None:
        self._agent, self._core = agent, agent.core
        self._action: Action = None  # None between episodes
        self._legal = agent.core.actions.everything
        self._earned = 0.0
        self._elapsed = _UNTIMED  # seconds since the decision
        self._waited = 0.0  # seconds towards the next one
        self._frame = 0.0  # the last dt
        self._long_frames = 0
        self._playing = False  # whether the core counts this episode
        self._receipt: Receipt | None = None  # if anyone has asked for the decision in effect
        self._listener: Listener | None = None
        self._heard: tuple[Plain, bool, Action] | None = None  # its state, force and suggestion, for the listener
        self._seen: Plain = None  # the state last looked at, for the listener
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

        reward: earned by the action in effect.
        dt: seconds of game time since the previous tick. With it, the NPC decides every
            `policy.interval` seconds and holds its action in between; without, on every tick.
        legal: the actions allowed now, or a mask of booleans in action order; with parts, those by name.
        force: take this action, and learn what it earns.
        suggest: what your script would do now. The NPC does that until it has evidence for something better.
        decide: decide now, without waiting for the interval.
        """
        return self._tick(state, finite(reward, "reward"), dt, legal, force, suggest, bool(decide))

    def reward(self, amount: float, *, to: Decision[Action] | None = None) -> None:
        """Reward the action in effect, or with `to` an earlier decision, even one of a past episode."""
        self._made()
        if to is None:
            self._earned += finite(amount, "reward")
        else:
            self._reward_decision(to, finite(amount, "reward"))

    def end(self, reward: float = 0.0) -> None:
        """The episode is over: learn at once, with no future value. The next tick starts a new episode."""
        self._close(None, finite(reward, "reward"), None)

    def interrupt(self, state: object, reward: float = 0.0, *, legal: object = None) -> None:
        """The episode was cut short (time limit, despawn), so the future value of `state` still counts."""
        self._made()
        self._close(state, finite(reward, "reward"), self._core.actions.mask(legal))

    def abandon(self) -> None:
        """Leave the episode without learning from the decision in effect."""
        self._made()
        if self._action is not None:
            self._agent.finish(0.0, _NO_LESSON, None)
            self._leave()

    def _reward_decision(self, decision: Decision[Action], amount: float) -> None:
        raise NotImplementedError

    def _check_made(self) -> None:
        self._made()

    def _made(self) -> Core:
        if self._core is None:
            raise TypeError(
                f"{type(self).__name__} never called super().__init__(policy). "
                "In a dataclass, call it in __post_init__."
            )
        return self._core

    def _tick(
        self, state: object, reward: float, dt: object, legal: object, force: Action, suggest: Action, decide: bool
    ) -> Action:
        if self._core is None:
            self._made()
        seconds = self._seconds(dt)
        # Plain calls have a branch of their own, here and below: compiled code counts each reference to None
        # that it passes round, and that shows in the benchmark.
        if legal is None and force is None and suggest is None:
            self._claimed_step(state, reward, seconds, self._core.actions.everything, None, None, decide)
        else:
            mask = self._core.actions.everything if legal is None else self._core.actions.mask(legal)
            forced = None if force is None else self._core.actions.forced(force, mask)
            suggestion = None if suggest is None else self._core.actions.suggested(suggest, mask)
            self._claimed_step(state, reward, seconds, mask, forced, suggestion, decide)
        return self._action

    def _claimed_step(
        self,
        state: object,
        reward: float,
        seconds: float,
        legal: bytes,
        forced: Action,
        suggestion: Action,
        decide: bool,
    ) -> None:
        if self._core.busy:
            self._core.enter()  # which raises
        self._core.busy = True
        try:
            self._step(state, None, reward, seconds, legal, forced, suggestion, decide)
            self._pass(seconds)
        finally:
            self._core.busy = False

    def _seconds(self, dt: object) -> float:
        if dt is None:
            return _UNTIMED
        seconds = finite(dt, "dt")
        if seconds < 0:
            raise ValueError(f"dt is the seconds since the previous tick and must be 0 or more, got {dt}")
        if self._long_frames >= _LONG_FRAMES_IN_A_ROW and self._is_long(seconds):
            raise ValueError(
                f"dt={dt} follows other frames as long, and looks like milliseconds. dt is in seconds: pass "
                "clock.tick(60) / 1000. If frames really last this long, raise the policy's interval."
            )
        return seconds

    def _is_long(self, seconds: float) -> bool:
        return seconds >= _LONG_FRAME and seconds >= _LONG_FRAME * self._core.interval

    def _pass(self, seconds: float) -> None:
        """What is done once a call, whether for one NPC or a crowd."""
        self._long_frames = self._long_frames + 1 if self._is_long(seconds) else 0
        if self._agent.practises:
            self._agent.practise(seconds)

    def _step(
        self, state: object, batch: object, reward: float, seconds: float, legal: bytes, forced: Action,
        suggestion: Action, decide: bool,
    ) -> None:  # fmt: skip
        early = decide or self._must_decide(seconds, legal, forced)
        if early or self._is_due(seconds):
            self._decide(state, batch, reward, seconds, legal, forced, suggestion)
            self._restart_clock(seconds, early)
        else:
            self._hold(reward, seconds)

    def _decide(
        self, state: object, batch: object, reward: float, seconds: float, legal: bytes, forced: Action,
        suggestion: Action,
    ) -> None:  # fmt: skip
        self._look(state, batch)
        self._hold(reward, seconds)
        discount = self._discount()
        if self._receipt is not None or self._listener is not None:
            self._report(discount, legal)
            self._heard = None if self._listener is None else (self._seen, forced is not None, suggestion)
        action = self._agent.decide(self._earned, discount, legal, forced, suggestion)
        if self._receipt is not None and (discount != _NO_LESSON or action != self._action):
            self._receipt = None  # only the same action after a pause is still the same decision
        self._core.decisions += self._agent.learns and (discount != _NO_LESSON or self._action is None)
        self._action = action
        self._earned, self.decided = 0.0, True
        if legal is not self._legal:
            self._legal = legal

    def _must_decide(self, seconds: float, legal: bytes, forced: Action) -> bool:
        if seconds == _UNTIMED or self._action is None:
            return True
        if forced is not None:
            return bool(forced != self._action)
        return legal is not self._core.actions.everything and self._core.actions.forbidden(legal, self._action) >= 0

    def _is_due(self, seconds: float) -> bool:
        return self._waited + seconds >= self._core.interval * (1 - _SLACK)

    def _look(self, state: object, batch: object) -> None:
        if batch is None:
            self._agent.look(state)
        else:
            self._agent.look_next(batch)
        if self._listener is not None:
            self._seen = self._listener.read(state)

    def _hold(self, reward: float, seconds: float) -> None:
        self._earned += reward
        self._elapsed = _UNTIMED if seconds == _UNTIMED else max(self._elapsed, 0.0) + seconds
        self._waited += seconds
        self._frame = seconds
        self.decided = False

    def _restart_clock(self, seconds: float, early: bool) -> None:
        self._elapsed = _UNTIMED if seconds == _UNTIMED else 0.0
        if seconds != _UNTIMED and not self._playing:
            self._playing, self._waited = True, self._core.arrive()
        elif early:
            self._waited = 0.0
        else:  # keep the remainder, or 144 fps would decide less often than 30 fps
            slack = self._core.interval * _SLACK
            self._waited = (self._waited + 2 * slack) % self._core.interval - 2 * slack

    def _discount(self) -> float:
        """On what follows the decision in effect."""
        if self._action is None:
            return _NO_LESSON
        if self._elapsed == _UNTIMED:
            return self._core.gamma
        if self._elapsed == 0 and self._earned == 0 and self._agent.is_unchanged():
            return _NO_LESSON  # a paused game: every action would seem worth as much as the best
        return float(self._core.gamma ** (self._elapsed / self._core.interval))

    def _report(self, discount: float, next_legal: bytes | None) -> None:
        """The decision in effect is over: tell the listener, and leave a way for late rewards to find it."""
        if discount == _NO_LESSON:
            return
        transition = None
        if self._listener is not None and self._heard is not None:
            state, forced, suggestion = self._heard
            next_state = None if next_legal is None else self._seen
            transition = Transition(
                state, self._action, self._earned, discount, next_state, next_legal, self._legal, forced, suggestion
            )
            self._listener.hear(transition, 1.0 if self._elapsed == _UNTIMED else self._elapsed / self._core.interval)
        if self._receipt is not None:
            self._receipt.mark = self._agent.mark() if self._agent.learns else None
            self._receipt.transition = transition

    def _close(self, state: object, reward: float, legal: bytes | None) -> None:
        self._made().enter()
        try:
            self._finish(state, None, reward, legal)
        finally:
            self._core.busy = False

    def _finish(self, state: object, batch: object, reward: float, legal: bytes | None) -> None:
        if self._action is None:
            return
        if legal is not None:
            self._look(state, batch)
        self._earned += reward
        if legal is not None and self._elapsed != _UNTIMED:  # the frame that led to this state had no tick
            self._elapsed += self._frame
        discount = 0.0 if legal is None else self._discount()
        if self._receipt is not None or self._listener is not None:
            self._report(discount, legal)
        self._agent.finish(self._earned, discount, legal)
        self._leave()

    def _leave(self) -> None:
        if self._playing:
            self._core.leave()
        self._action = self._receipt = self._heard = None
        self._playing = self.decided = False

    def _pack_life(self) -> Record:
        return {
            "action": None if self._action is None else self._core.actions.labels(self._action),
            "legal": self._legal,
            "earned": self._earned,
            "elapsed": self._elapsed,
            "waited": self._waited,
            "frame": self._frame,
            "long_frames": self._long_frames,
            "arrivals": self._core.arrivals if self._playing else 0,
            "decided": self.decided,
            "agent": self._agent.pack(self._action is not None),
        }

    def _read_life(self, record: Record, agent: Agent, marks: list[Plain]) -> tuple[Plain, ...]:
        """Check a record and restore a new agent from it. Returns the arguments of `_resume`."""
        actions = agent.core.actions
        action = None if record["action"] is None else actions.checked(record["action"])
        agent.restore(record["agent"], action, marks)
        elapsed = finite(record["elapsed"], "elapsed")
        return (
            agent,
            action,
            actions.checked_mask(record["legal"]),
            finite(record["earned"], "earned"),
            _UNTIMED if elapsed < 0 else elapsed,
            _seconds_within(record["waited"], agent.core.interval),
            max(finite(record.get("frame", 0), "frame"), 0.0),
            whole(record["long_frames"], "long_frames", 0, _LONG_FRAMES_IN_A_ROW),
            whole(record["arrivals"], "arrivals"),
            bool(record["decided"]),
        )

    def _resume(
        self, agent: Agent, action: Action, legal: bytes, earned: float, elapsed: float, waited: float, frame: float,
        long_frames: int, arrivals: int, decided: bool,
    ) -> None:  # fmt: skip
        self._leave()
        self._agent, self._core, self._action, self._legal, self.decided = agent, agent.core, action, legal, decided
        self._earned, self._elapsed, self._waited, self._long_frames = earned, elapsed, waited, long_frames
        self._frame = frame
        if arrivals and action is not None:
            self._playing = True
            self._core.playing += 1
            self._core.arrivals = arrivals


def _seconds_within(waited: object, interval: float) -> float:
    return max(-interval, min(finite(waited, "waited"), interval))


def listen(npc: Ticker, listener: Listener | None, in_place_of: Listener | None = None) -> None:
    """Tell `listener` of every transition from the next decision on."""
    if in_place_of is None or npc._listener is in_place_of:
        npc._listener, npc._heard = listener, None


def tick_all(
    leader: Ticker, npcs: list[Ticker], places: np.ndarray | None, states: States, rewards: Buffer, dt: object,
    masks: list[bytes] | None, forced: list[Action] | None, suggested: list[Action] | None,
    decide: list[bool] | None, columns: Buffer,
) -> None:  # fmt: skip
    """Tick a crowd's NPCs in turn, or those at `places`. It stands here so that the compiler can inline the tick.

    The leader never plays: it looks at all the states at once, and keeps the crowd's time.
    """
    core = leader._core
    seconds = leader._seconds(dt)
    everything = core.actions.everything
    active: Buffer = None if places is None else places.data
    count = len(npcs) if places is None else len(places)
    core.enter()
    try:
        if seconds != _UNTIMED:  # only those who will decide read their states
            due = []
            for turn in range(count):
                at = turn if active is None else active[turn]
                npc, legal = npcs[at], everything if masks is None else masks[at]
                urged = decide is not None and decide[at]
                if urged or npc._is_due(seconds) or npc._must_decide(seconds, legal, forced and forced[at]):
                    due.append(at)
            places = np.array(due, np.int64)
        batch = leader._agent.look_many(states, places)
        plain = masks is None and forced is None and suggested is None
        for turn in range(count):
            at = turn if active is None else active[turn]
            npc = npcs[at]
            urged = decide is not None and decide[at]
            if plain and npc._listener is None:
                npc._step(None, batch, rewards[at], seconds, everything, None, None, urged)
            else:
                legal = everything if masks is None else masks[at]
                action, suggestion = forced and forced[at], suggested and suggested[at]
                state = None if npc._listener is None else states[at]
                npc._step(state, batch, rewards[at], seconds, legal, action, suggestion, urged)
            columns[at] = npc._agent.column
        leader._pass(seconds)
    finally:
        core.busy = False


def finish_all(
    leader: Ticker, npcs: list[Ticker], states: States | None, rewards: Buffer, masks: list[bytes] | None
) -> None:
    """End each NPC's episode in turn or, given states, interrupt it."""
    core = leader._core
    core.enter()
    try:
        batch = None
        if states is not None:
            playing = [at for at in range(len(npcs)) if npcs[at]._action is not None]
            batch = leader._agent.look_many(states, np.array(playing, np.int64))
        for at in range(len(npcs)):
            npc = npcs[at]
            if states is None:
                npc._finish(None, None, rewards[at], None)
            else:
                state = None if npc._listener is None else states[at]
                npc._finish(state, batch, rewards[at], core.actions.everything if masks is None else masks[at])
    finally:
        core.busy = False


def actions_in_effect(npcs: list[Ticker]) -> list[Action]:
    return [npc._action for npc in npcs]
