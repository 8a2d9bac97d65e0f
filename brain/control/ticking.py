"""One NPC's life: when it decides, what it last did, and what it has earned since."""

from __future__ import annotations

from typing import Any

from ..policy.rates import Rate
from ..support.checks import finite, show
from ..support.random_stream import Dice
from ..table.q_learning import Learner
from .decision import Decision

_NONE = -1  # no action
_UNTIMED = -1.0  # no dt
_BEST, _EXPLORED, _FORCED, _UNSEEN, _MISTAKE = 0, 1, 2, 3, 4
_REASONS = ("best", "explored", "forced", "state never seen", "mistake")
_SLACK = 1e-9  # of an interval: twelve frames of 1/60 s add up to a hair under 0.2 s


def _seconds(dt: Any) -> float:
    if dt is None:
        return _UNTIMED
    seconds = finite(dt, "dt")
    if seconds < 0:
        raise ValueError(f"dt is the seconds since the previous tick and must be 0 or more, got {dt}")
    return seconds


class Controller:
    """What `OnlineController`, `OfflineController` and `FrozenController` have in common."""

    def __init__(self, learner: Learner, dice: Dice, epsilon: Rate, skill: float, first_tie: bool) -> None:
        self._learner = learner
        self._values = learner.values
        self._dice = dice
        self._epsilon = epsilon
        self._skill = skill
        self._first_tie = first_tie
        self._action = _NONE
        self._legal = learner.values.actions.everything
        self._why = _BEST
        self._serial = 0  # of the decision in effect
        self._td_error = float("nan")
        self._earned = 0.0
        self._elapsed = _UNTIMED  # seconds since the decision
        self._waited = 0.0  # seconds towards the next one
        self.decided = False

    def tick(
        self,
        state: Any,
        reward: float = 0.0,
        *,
        dt: float | None = None,
        legal: Any = None,
        force: Any = None,
        decide: bool = False,
    ) -> Any:
        """Learn from what happened and return the action to take now. Call it once per frame or turn.

        reward: earned by the action in effect.
        dt: seconds of game time since the previous tick. With it, the NPC decides every
            `policy.interval` seconds and holds its action in between; without, on every tick.
        legal: the actions allowed now, or a mask of booleans in action order.
        force: take this action, and learn from it.
        decide: decide now, without waiting for the interval.
        """
        return self._tick(state, finite(reward, "reward"), _seconds(dt), legal, force, bool(decide))

    def reward(self, amount: float, *, to: Decision | None = None) -> None:
        """Reward the action in effect, or with `to` an earlier decision, even one of a past episode."""
        value = finite(amount, "reward")
        if to is None:
            self._earned += value
            return
        if not isinstance(to, Decision):
            raise TypeError(f"to must be a record from decision(), got {show(to)}")
        owner, serial, mark = to._origin
        if owner._values is not self._values:
            raise ValueError("that decision was made with another policy; reward it through its own controller")
        if owner._serial == serial and owner._action != _NONE:
            owner._earned += value
        else:
            owner._learner.credit(mark, value)

    def end(self, reward: float = 0.0) -> None:
        """The episode is over: learn at once, with no future value. The next tick starts a new episode."""
        self._finish(0, finite(reward, "reward"), self._values.actions.everything)

    def interrupt(self, state: Any, reward: float = 0.0, *, legal: Any = None) -> None:
        """The episode was cut short (time limit, despawn), so the future value of `state` still counts."""
        amount, mask = finite(reward, "reward"), self._values.actions.mask(legal)
        if self._action != _NONE:
            self._finish(self._meet(self._values.find(state)), amount, mask)

    def decision(self) -> Decision | None:
        """The decision in effect, as a printable record; None between episodes."""
        if self._action == _NONE:
            return None
        actions, key = self._values.actions.members, self._learner.key()
        row = self._values.find_key(key)
        visits = self._values.row_visits(row)
        return Decision(
            state=self._values.words(key),
            action=actions[self._action],
            why=_REASONS[self._why],
            values=dict(zip(actions, self._values.row_values(row).tolist(), strict=True)),
            visits=None if visits is None else dict(zip(actions, visits.tolist(), strict=True)),
            legal=tuple([action for action, legal in zip(actions, self._legal, strict=True) if legal]),
            td_error=self._td_error if self._td_error == self._td_error else None,
            _origin=(self, self._serial, self._learner.mark()),
        )

    def _tick(self, state: Any, reward: float, seconds: float, legal: Any, force: Any, decide: bool) -> Any:
        actions = self._values.actions
        mask = actions.everything if legal is None else actions.mask(legal)
        forced = _NONE
        if force is not None:
            forced = actions.index(force)
            if not mask[forced]:
                raise ValueError(f"force={show(force)} is not among the legal actions, {show(legal)}")
        early = decide or self._must_decide(seconds, mask, forced)
        if early or self._is_due(seconds):
            self._decide(self._values.find(state), reward, seconds, mask, forced, early)
        else:
            self._hold(reward, seconds)
        return actions.members[self._action]

    def _must_decide(self, seconds: float, legal: bytes, forced: int) -> bool:
        if seconds == _UNTIMED or self._action == _NONE:
            return True
        return not legal[self._action] or (forced != _NONE and forced != self._action)

    def _is_due(self, seconds: float) -> bool:
        return self._waited + seconds >= self._values.interval * (1 - _SLACK)

    def _hold(self, reward: float, seconds: float) -> None:
        self._earned += reward
        self._elapsed = _UNTIMED if seconds == _UNTIMED else max(self._elapsed, 0.0) + seconds
        self._waited += seconds
        self.decided = False

    def _decide(self, row: int, reward: float, seconds: float, legal: bytes, forced: int, early: bool) -> None:
        unseen = row == 0
        row = self._meet(row)
        self._hold(reward, seconds)
        learner, values = self._learner, self._values
        epsilon = self._epsilon.at(values.decisions, 0)

        # SARSA learns from the action that comes next. The other rules learn first, and so choose better.
        if not learner.needs_next_action:
            self._learn(row, legal, _NONE, epsilon)
        action = self._choose(row, legal, forced, epsilon, unseen)
        if learner.needs_next_action:
            self._learn(row, legal, action, epsilon)

        learner.begin(row, action, legal)
        values.decisions += learner.learns
        self._action, self._earned, self.decided = action, 0.0, True
        self._legal = legal
        self._serial += 1
        self._elapsed = _UNTIMED if seconds == _UNTIMED else 0.0
        # Keep the remainder, or 144 fps would decide less often than 30 fps.
        slack = values.interval * _SLACK
        self._waited = 0.0 if early else (self._waited + 2 * slack) % values.interval - 2 * slack

    def _meet(self, row: int) -> int:
        return self._values.add() if row == 0 and self._learner.learns else row

    def _choose(self, row: int, legal: bytes, forced: int, epsilon: float, unseen: bool) -> int:
        values = self._values
        if forced != _NONE:
            self._why = _FORCED
            return forced
        # One random number serves twice: whether to explore and, stretched back to [0, 1), which action.
        roll = 0.0 if self._first_tie and self._skill == 1 else self._dice.roll()
        if self._learner.curious and epsilon and not unseen:
            untried = self._learner.untried(row, legal)
            if untried is not None:
                self._why = _EXPLORED
                return values.choose(row, untried, 0.0, roll)
        if roll < epsilon:
            self._why = _EXPLORED
            return values.choose(row, legal, 0.0, roll / epsilon)
        action = values.choose(row, legal, self._skill, (roll - epsilon) / (1 - epsilon))
        self._why = _UNSEEN if unseen else _BEST
        if self._skill < 1:
            if values.q[row * values.width + action] < values.best_value(row, legal):
                self._why = _MISTAKE
            elif self._first_tie and self._skill:
                return values.choose(row, legal, 1.0, 0.0)
        return action

    def _learn(self, row: int, legal: bytes, next_action: int, epsilon: float) -> None:
        if self._action != _NONE and self._learner.learns:
            discount = self._values.gamma
            if self._elapsed != _UNTIMED:
                discount = discount ** (self._elapsed / self._values.interval)
            self._td_error = self._learner.learn(self._earned, discount, row, legal, next_action, epsilon)

    def _finish(self, row: int, reward: float, legal: bytes) -> None:
        if self._action != _NONE:
            self._earned += reward
            self._learn(row, legal, _NONE, self._epsilon.at(self._values.decisions, 0))
            self._abandon()

    def _abandon(self) -> None:
        """Leave the episode without learning from the decision in effect."""
        self._action, self.decided = _NONE, False
        self._learner.finish()


def tick_all(
    npcs: list[Controller], rows: Any, unmet: dict[int, Any], rewards: Any, dt: Any, masks: Any, chosen: Any
) -> None:
    """Tick each controller of a crowd in turn. It stands here so that the compiler can inline the tick."""
    seconds = _seconds(dt)
    for at in range(len(npcs)):
        npc = npcs[at]
        legal = npc._values.actions.everything if masks is None else masks[at]
        early = npc._must_decide(seconds, legal, _NONE)
        if early or npc._is_due(seconds):
            # An NPC earlier in the crowd may just have met the same new state.
            row = rows[at] or npc._values.find_key(unmet[at])
            npc._decide(row, rewards[at], seconds, legal, _NONE, early)
        else:
            npc._hold(rewards[at], seconds)
        chosen[at] = npc._action


def finish_all(npcs: list[Controller], rows: Any, unmet: dict[int, Any] | None, rewards: Any, masks: Any) -> None:
    """End each controller's episode in turn or, given `unmet`, interrupt it in its row."""
    for at in range(len(npcs)):
        npc = npcs[at]
        if npc._action != _NONE:
            row = 0 if unmet is None else npc._meet(rows[at] or npc._values.find_key(unmet[at]))
            npc._finish(row, rewards[at], npc._values.actions.everything if masks is None else masks[at])
