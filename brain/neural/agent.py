"""One NPC's link to a network: it stores that NPC's transitions, in a chain of their own."""

from __future__ import annotations

from typing import Any

from ..policy.schedules import OFFLINE_ALPHA, ONLINE_ALPHA
from ..support.checks import show
from ..table.q_learning import Learner
from .trainer import NetworkValues


class NetworkLearner(Learner):
    def __init__(self, network: NetworkValues, alpha: Any, rule: str, traces: float, planning: int) -> None:
        super().__init__(network)
        for name, given, allowed, instead in (
            ("rule", rule, "q", "it learns off-policy, from replay"),
            ("traces", traces, 0, "use DQN(n_steps=...)"),
            ("planning", planning, 0, "its replay memory does that job"),
        ):
            if given != allowed:
                raise ValueError(f"{name}={show(given)} is for tables and does not apply to a DQN: {instead}")
        if alpha not in (ONLINE_ALPHA, OFFLINE_ALPHA):
            self.set_alpha(alpha)
        self.network, self.learns, self._alpha = network, True, alpha
        self._previous = -1  # the number of this episode's last transition
        self._number = [-1]  # filled in once the decision in effect is stored, for late rewards
        self._action, self._value = 0, 0.0

    def begin(self, row: int, action: int, legal: bytes) -> None:
        self.state_key, self._number = self.network.key(row), [-1]
        self._action, self._value = action, self.network.q[row * self.network.width + action]

    def learn(self, reward: float, discount: float, row: int, legal: bytes, action: int, epsilon: float) -> float:
        network = self.network
        after, discount = (network.key(row), discount) if row else (self.state_key, 0.0)
        stored = network.replay.add(self._previous, self.state_key, self._action, reward, discount, after, legal)
        self._previous = self._number[0] = stored
        network.note_reward(reward)
        network.practise()
        return reward + discount * network.best_value(row, legal) - self._value

    def finish(self) -> None:
        self._previous = -1

    def mark(self) -> Any:
        return self._number

    def credit(self, mark: Any, amount: float) -> None:
        replay = self.network.replay
        if replay.holds(mark[0]):
            replay.reward[mark[0] % replay.capacity] += amount
            self.network.note_reward(amount)

    def get_alpha(self) -> Any:
        return self._alpha

    def set_alpha(self, alpha: Any) -> None:
        raise ValueError(f"alpha={show(alpha)} is a table's rate; a network has DQN(learning_rate=...) instead")
