"""One NPC on a network: how it chooses, and the chain of transitions that it leaves in the replay memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..policy.agent import BEST, EXPLORED, FORCED, MISTAKE, SUGGESTED, Agent, Explanation, States
from ..policy.exploring import chance_to_try
from ..policy.options import Options
from ..policy.transition import Transition
from ..spaces.actions import Action
from ..spaces.states import Plain, label
from ..support.checks import Record, finite, show, whole
from ..support.random_stream import RandomStream
from .player import Choice, Outlook, Player

_TRIES_COUNTED = 30  # by careful exploring
_DECISIONS_PER_TRY = 100  # a network counts no visits, so careful exploring takes them to grow with its experience


class NeuralAgent(Agent):
    def __init__(self, player: Player, options: Options, stream: RandomStream) -> None:
        Agent.__init__(self, player.trainer.core, options, stream)
        self.player, self.trainer, self.practises = player, player.trainer, options.learns
        self.outlook = Outlook([], [], [], [])  # of the state looked at
        # The decision in effect.
        self.vector: list[float] = []
        self.choice: Choice = [], []
        self.suggestion: Choice | None = None
        self.legal, self.value = self.core.actions.everything, 0.0
        self.before = -1  # the transition whose return goes on through it
        self.time = self.trainer.clock.now  # so that a run saved between episodes trains on the same frames

    def configure(self, options: Options) -> None:
        for name, given, allowed, instead in (
            ("alpha", options.alpha, None, "it has learning_rate=..."),
            ("rule", options.rule, "q", "it learns off-policy, from replay"),
            ("traces", options.traces, 0, "it has n_steps=..."),
            ("planning", options.planning, 0, "its replay memory does that job"),
        ):
            if given != allowed:
                raise ValueError(f"{name}={show(given)} is for tables and does not apply to a network: {instead}")
        Agent.configure(self, options)

    def look(self, state: object) -> None:
        self.outlook = self.player.outlook(self.player.inputs.encode(state))

    def look_many(self, states: States, places: np.ndarray | None) -> object:
        return self.player.outlooks(self.player.inputs.encode_many(states, places))

    def look_next(self, batch: Plain) -> None:
        self.outlook = batch.pop()

    def is_unchanged(self) -> bool:
        return self.vector == self.outlook.vector

    def decide(self, reward: float, discount: float, legal: bytes, forced: Action, suggestion: Action) -> Action:
        player, outlook = self.player, self.outlook
        masks = player.masks(legal)
        suggested = None if suggestion is None else player.heads.encode(suggestion)
        script = suggested or player.habit(outlook, masks)
        if forced is not None:
            self.why, choice = FORCED, player.heads.encode(forced)
        elif script is not None:
            choice = self.choose_by_script(masks, script, suggested is not None)
        else:
            choice = self.choose(masks)
        if self.learns:
            greedy = player.greedy(outlook.outputs, masks)
            number = self.before
            if discount >= 0:
                number = self.learn(reward, discount, legal, player.worth(outlook.outputs, greedy))
            # Watkins's cut: what follows any other move says nothing about best play before it.
            on_course = self.why == BEST and script is None
            self.before = number if on_course or (self.why != FORCED and choice == (greedy, outlook.amounts)) else -1
            if script is not None and (self.why != BEST or suggested is not None):
                self.count_ventures(choice, script)
            self.value = player.worth_of(outlook, choice)
        self.vector, self.choice, self.suggestion, self.legal = outlook.vector, choice, suggested, legal
        if self.core.actions.listed:
            self.column = choice[0][0] - 1
            return self.core.actions.first.members[self.column]
        if forced is not None or choice == suggested:  # as given, to the last digit
            return suggestion if forced is None else forced
        return player.heads.decode(choice[0], choice[1])

    def finish(self, reward: float, discount: float, legal: bytes | None) -> None:
        if self.learns and discount >= 0:
            player, outputs = self.player, self.outlook.outputs
            future = 0.0 if legal is None else player.worth(outputs, player.greedy(outputs, player.masks(legal)))
            self.learn(reward, discount, legal, future)
        self.before = -1

    def learn(self, reward: float, discount: float, legal: bytes | None, future_value: float) -> int:
        transition = Transition(
            self.vector, self.choice, reward, discount, self.outlook.vector, legal, self.legal, self.why == FORCED,
            self.suggestion,
        )  # fmt: skip
        number: int = self.trainer.remember(transition, self.before)
        self.td_error = reward + (discount * future_value - self.value) * self.trainer.unit
        self.trainer.note_error(self.td_error)
        return number

    def practise(self, seconds: float) -> None:
        clock = self.trainer.clock
        if seconds >= 0:
            self.time = clock.advance(self.time + seconds)
        for _ in range(clock.take(seconds >= 0)):
            self.trainer.step()

    def choose(self, masks: list[bytes]) -> Choice:
        player, outlook = self.player, self.outlook
        epsilon = self.epsilon.at(self.core.decisions, 0)
        considered = masks if self.learns else player.among_tried(masks)
        best = self.draw(considered, 1.0, outlook.amounts)
        if epsilon and self.stream.roll() < epsilon:
            choice = self.draw(masks, 0.0, outlook.amounts)
            if not self.careful or self.dares(choice, best):
                self.why = EXPLORED
                return choice
        self.why = BEST
        if self.skill < 1:
            choice = self.draw(considered if self.skill else masks, self.skill, outlook.amounts)
            if (
                not self.skill
                or player.worth_of(outlook, choice) < player.worth_of(outlook, best)
                or choice[1] != best[1]
            ):
                self.why = BEST if choice == best else MISTAKE
                return choice
        elif epsilon and self.trainer.actor is not None:
            choice = best[0], self.trainer.actor.explore(outlook.urges, self.stream)
            if not self.careful or self.dares(choice, best):
                return choice
        return best

    def draw(self, masks: list[bytes], skill: float, amounts: list[float]) -> Choice:
        """Each head's choice at this skill, and amounts that stray as far towards random ones as skill falls short."""
        chosen = []
        for head in range(len(masks)):
            roll = 0.0 if self.first_tie and skill == 1 else self.stream.roll()
            chosen.append(self.player.pick(self.outlook.outputs, head, masks[head], skill, roll))
        if skill < 1:
            amounts = [amount + (1 - skill) * (2 * self.stream.roll() - 1 - amount) for amount in amounts]
        return chosen, amounts

    def choose_by_script(self, masks: list[bytes], script: Choice, suggested: bool) -> Choice:
        preferred = self.player.verdict(self.outlook, masks, script)
        epsilon = self.epsilon.at(self.core.decisions, 0)
        if epsilon and self.stream.roll() < epsilon:
            choice = self.one_part_off(preferred, masks)
            if choice != preferred and self.dares(choice, preferred):
                self.why = EXPLORED
                return choice
        if self.skill < 1 and self.stream.roll() >= self.skill:
            choice = self.draw(masks, self.skill, preferred[1])
            if choice != preferred:
                self.why = MISTAKE
                return choice
        self.why = SUGGESTED if suggested and preferred == script else BEST
        return preferred

    def one_part_off(self, choice: Choice, masks: list[bytes]) -> Choice:
        chosen, amounts = list(choice[0]), list(choice[1])
        random_chosen, random_amounts = self.draw(masks, 0.0, amounts)
        free = [head for head, mask in enumerate(masks) if mask.count(1) > 1]
        free += range(len(chosen), len(chosen) + len(amounts))
        if not free:
            return choice
        part = free[int(self.stream.roll() * len(free))]
        if part < len(chosen):
            chosen[part] = random_chosen[part]
        else:
            amounts[part - len(chosen)] = random_amounts[part - len(chosen)]
        return chosen, amounts

    def dares(self, choice: Choice, best: Choice) -> bool:
        trainer, player = self.trainer, self.player
        regret = (player.worth_of(self.outlook, best) - player.worth_of(self.outlook, choice)) * trainer.unit
        tries = min((self.core.decisions / _DECISIONS_PER_TRY) ** 0.5, _TRIES_COUNTED)
        return self.stream.roll() < chance_to_try(tries, regret, trainer.noise)

    def count_ventures(self, choice: Choice, script: Choice) -> None:
        ventures = self.trainer.ventures
        for output, usual in zip(choice[0], script[0], strict=True):
            ventures[output] += output != usual
        for at in range(len(choice[1])):
            ventures[self.player.heads.width + at] += choice[1][at] != script[1][at]

    def mark(self) -> Plain:
        return self.trainer.missed, self.trainer.replay.added

    def credit(self, mark: Plain, amount: float) -> None:
        missed, number = mark
        if missed == self.trainer.missed:  # or it names a transition in a memory that was left behind
            self.trainer.credit(number, amount)

    def explain(self, action: Action) -> Explanation:
        player = self.player
        outlook = player.outlook(self.vector)
        values = dict(zip(self.core.actions.around(action), player.values_around(outlook, action), strict=True))
        values[action] = player.worth_of(outlook, self.choice) * self.trainer.unit
        return Explanation(player.inputs.words(self.vector), player.inputs.decode(self.vector), values, None)

    def pack(self, in_episode: bool) -> Record:
        if not in_episode:
            return {"time": self.time}
        return {
            "time": self.time,
            "state": [label(value) for value in self.player.inputs.decode(self.vector).values()],
            "amounts": self.choice[1],
            "suggestion": self.suggestion,
            "legal": self.legal,
            "value": self.value,
            "before": self.before,
            "memory": self.mark(),
        }

    def restore(self, record: Record, action: Action, marks: Sequence[Plain]) -> None:
        heads = self.player.heads
        for missed, number in marks:
            whole(missed, "a mark")
            whole(number, "a mark")
        self.time = min(finite(record["time"], "time"), self.trainer.clock.now)
        if action is None:
            return
        self.vector = self.player.inputs.encode(record["state"])
        self.choice = heads.checked(heads.encode(action)[0], record["amounts"])
        self.suggestion = record["suggestion"] and heads.checked(*record["suggestion"])
        self.legal, self.value = self.core.actions.checked_mask(record["legal"]), finite(record["value"], "value")
        if tuple(record["memory"]) == self.mark():  # else the policy is not the one saved on that frame
            self.before = whole(record["before"], "before", -1)
        self.column = self.choice[0][0] - 1 if self.core.actions.listed else 0
