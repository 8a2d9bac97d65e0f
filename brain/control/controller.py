"""One NPC: its settings, its policy, its decisions and its snapshots. The frame-by-frame part is in `ticking`."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import TYPE_CHECKING, Any, Self

from ..policy.agent import REASONS
from ..policy.base import Policy
from ..policy.options import Options
from ..spaces.actions import Action
from ..support.checks import Record, show
from ..support.random_stream import RandomStream
from . import lives, snapshots
from .decision import Decision
from .lives import Commit
from .receipt import Listener, Receipt
from .ticking import Ticker


class Controller[A = Any](Ticker):
    """What `OnlineController`, `OfflineController` and `FrozenController` have in common."""

    __slots__ = "__weakref__", "_enlisted", "_options", "_policy"  # so that a setting that does not exist raises

    def __new__(cls, *_: Any, **__: Any) -> Self:
        npc = super().__new__(cls)
        npc._core = None  # type: ignore[assignment]  # so that a subclass that skips __init__ is told so
        return npc

    def __init__(self, policy: Policy[A], options: Options, seed: int | None = None) -> None:
        _check(policy)
        stream = policy.core.stream if options.learns else RandomStream(seed)
        super().__init__(policy.make_agent(options, stream))
        self._policy, self._options, self._enlisted = policy, options, False

    if TYPE_CHECKING:  # a compiled class cannot be generic

        def tick(
            self, state: object, reward: float = 0.0, *, dt: float | None = None, legal: object = None,
            force: object = None, suggest: object = None, decide: bool = False,
        ) -> A: ...  # fmt: skip

    @property
    def policy(self) -> Policy[A]:
        """Setting it starts a new episode. Call `end` or `interrupt` first, to learn from the last decision."""
        return self._policy

    @policy.setter
    def policy(self, policy: Policy[A]) -> None:
        self._check_made()
        if policy is not self._policy:
            if self._enlisted:
                raise ValueError("the NPCs of a crowd share one policy: set crowd.policy")
            switching(self, policy)()

    @property
    def skill(self) -> float:
        """From 0, uniform, to 1, best play; small mistakes come before blunders. A learner still learns best play."""
        return self._options.skill

    @skill.setter
    def skill(self, skill: float) -> None:
        self._set(skill=skill)

    def decision(self) -> Decision[A] | None:
        """The decision in effect, as a printable record; None between episodes."""
        self._check_made()
        if self._action is None:
            return None
        if self._receipt is None:
            self._receipt = Receipt(self, self._policy, self._options)
        agent, actions, terms = self._agent, self._core.actions, self._terms
        seen = agent.explain(self._action, terms)
        legal = tuple(seen.values)
        if terms.legal is not actions.everything:
            legal = tuple([action for action in legal if actions.forbidden(terms, action) < 0])
        td_error = None if isnan(agent.td_error) else agent.td_error
        return Decision(
            seen.words, seen.senses, self._action, REASONS[agent.why], seen.values, seen.visits, legal, td_error,
            self._receipt, terms.suggestion, seen.untried,
        )  # fmt: skip

    def snapshot(self, *decisions: Decision[A]) -> bytes:
        """The life in progress. With the policy's own bytes, a game saved on any frame goes on exactly.

        decisions: any that still await a reward, such as those of bullets in flight.
        """
        snapshots.check_own(decisions, [self], self._policy)
        return snapshots.seal("controller", self._policy, [self], [pack(self, decisions)], decisions)

    def restore(self, data: bytes) -> list[Decision[A]]:
        """Go on from a snapshot, with the controller's settings as they are. Returns its decisions."""
        with snapshots.opened(data, self._policy, "controller") as record:
            [life] = record["lives"]
            receipts: list[Receipt] = []
            commit = restoring(self, life, receipts)
            decisions = snapshots.decisions(record, [receipts], self._policy)
        commit()
        return decisions

    def settle(self, receipt: Receipt, amount: float) -> None:
        """Pay a reward for one of its own decisions; games call `reward(amount, to=decision)`."""
        if receipt is self._receipt:
            self.reward(amount)
            return
        core, agent = receipt.policy.core, self._agent
        if receipt.policy is not self._policy:
            agent = receipt.policy.make_agent(receipt.options, core.stream)
        if receipt.mark is not None:
            core.enter()
            try:
                agent.credit(receipt.mark, amount)
                agent.book_late(receipt.side, amount)
                core.paid += amount != 0
            finally:
                core.busy = False
        if self._tally is not None:
            self._tally.reward += amount
        if receipt.heard is not None and self._listener is not None and agent is self._agent:
            self._listener.hear_late(receipt.heard, amount)

    def __copy__(self) -> Self:
        """A second NPC in the same situation, on the same policy."""
        twin: Self = _blank(type(self), self._policy, self._options)
        twin.__setstate__((pack(self, ()), None, False, getattr(self, "__dict__", {})))
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        state = pack(self, ()), self._receipt, self._enlisted, getattr(self, "__dict__", {})
        return _blank, (type(self), self._policy, self._options), state

    def __setstate__(self, state: tuple[Record, Receipt | None, bool, Record]) -> None:
        life, receipt, self._enlisted, own = state
        restoring(self, life, [])()
        self._receipt = receipt
        for name, value in own.items():
            object.__setattr__(self, name, value)

    def _set(self, **settings: Any) -> None:
        self._check_made()
        options = replace(self._options, **settings)
        self._agent.configure(options)
        self._options = options

    def _reward_decision(self, decision: Decision[Action], amount: float) -> None:
        if not isinstance(decision, Decision):
            raise TypeError(f"to must be a record from decision(), got {show(decision)}")
        receipt = decision.receipt
        if receipt.policy is not self._policy and receipt.owner is not self:
            raise ValueError(
                "that decision was made with another policy; reward it through its own controller. To keep "
                "decisions across a save, pass them to snapshot(), or pickle them together with their controller."
            )
        receipt.owner.settle(receipt, amount)


# What a crowd needs of a controller, kept off the class that games subclass.


def enlist[A](npc: Controller[A], leader: Controller[A]) -> None:
    """Make it one of a crowd. Frozen NPCs with one seed would move in step, so they draw from one stream."""
    npc._agent.stream, npc._tally, npc._enlisted = leader._agent.stream, leader._tally, True


def switching[A](npc: Controller[A], policy: Policy[A]) -> Commit:
    if npc._listener is not None:
        raise ValueError("a Recorder's log holds one policy's settings: close it before setting another policy")
    _check(policy)
    stream = policy.core.stream if npc._options.learns else npc._agent.stream
    agent = policy.make_agent(npc._options, stream)

    def commit() -> None:
        npc.abandon()
        tally = npc._tally
        Ticker.__init__(npc, agent)
        npc._policy, npc._tally = policy, tally

    return commit


def pack[A](npc: Controller[A], decisions: Sequence[Decision[A]]) -> Record:
    """Its life, with the receipts of those decisions that are its own."""
    npc._check_made()
    receipts = [decision.receipt for decision in decisions if decision.receipt.owner is npc]
    return lives.pack(npc, receipts, own_stream=not (npc._options.learns or npc._enlisted))


def restoring[A](npc: Controller[A], life: Record, receipts: list[Receipt]) -> Commit:
    return lives.restoring(npc, Receipt(npc, npc._policy, npc._options), life, receipts)


def listen[A](npc: Controller[A], listener: Listener | None, in_place_of: Listener | None = None) -> None:
    """Tell `listener` of every transition from the next decision on."""
    if in_place_of is None or npc._listener is in_place_of:
        if npc._listener is not None:
            npc._heard = None
        npc._listener, npc._seen = listener, None


def _blank[A](kind: Any, policy: Policy[A], options: Options) -> Any:
    npc = kind.__new__(kind)
    Controller.__init__(npc, policy, options)
    return npc


def _check(policy: object) -> None:
    if not isinstance(policy, Policy):
        raise TypeError(f"a controller needs a policy, such as QTable(...) or load(path); got {show(policy)}")
