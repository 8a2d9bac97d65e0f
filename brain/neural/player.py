"""What a neural policy thinks of a state, and the action that it prefers there. Nothing here learns."""

from __future__ import annotations

from math import tanh

import numpy as np

from ..policy.values import Values
from ..spaces.actions import Action
from ..support.buffers import Buffer
from .actor import with_amounts
from .trainer import Trainer

Choice = tuple[list[int], list[float]]
"""An action as `Heads.encode` gives it."""

_SURE = 1.75  # standard errors of gain, for leaving the script
_FEWEST = 5  # tries against the script that can be evidence
_CHUNK = 64  # states in one product


class Outlook:
    """One state's raw inputs, the actor's outputs and amounts, and the critic's outputs at those."""

    def __init__(self, vector: list[float], urges: list[float], amounts: list[float], outputs: list[float]) -> None:
        self.vector, self.urges, self.amounts, self.outputs = vector, urges, amounts, outputs


class Player:
    def __init__(self, trainer: Trainer) -> None:
        self.trainer, self.inputs, self.heads = trainer, trainer.inputs, trainer.heads
        self.actions = trainer.core.actions
        self.starts, self.count, self.share = self.heads.starts, self.heads.count, self.heads.share
        self.rows = [Values(part.everything) for part in self.heads.parts]
        self.free = [part.everything for part in self.heads.parts]
        self.size = len(self.heads.smooth)
        self.state_inputs = np.ones(self.inputs.size + 1, np.float32)
        self.critic_inputs = np.ones(self.inputs.size + self.size + 1, np.float32)
        self.state_cells: Buffer = self.state_inputs.data
        self.critic_cells: Buffer = self.critic_inputs.data
        self.critic = trainer.critic.average.one
        self.actor = None if trainer.actor is None else trainer.actor.student.average.one

    def outlook(self, vector: list[float]) -> Outlook:
        urges: list[float] = []
        if self.actor is not None:
            self.inputs.scale_into(vector, self.state_cells)
            urges = self.actor(self.state_inputs)
        amounts = [tanh(urge) for urge in urges[: self.size]]
        return Outlook(vector, urges, amounts, self.outputs_at(vector, amounts))

    def outputs_at(self, vector: list[float], amounts: list[float]) -> list[float]:
        self.inputs.scale_into(vector, self.critic_cells)
        for at in range(self.size):
            self.critic_cells[self.inputs.size + at] = amounts[at]
        return self.critic(self.critic_inputs)

    def outlooks(self, vectors: np.ndarray) -> list[Outlook]:
        """`outlook` for a crowd, the last first."""
        trainer, count = self.trainer, len(vectors)
        if not count:
            return []
        chunk = min(count, _CHUNK)
        padded = np.resize(vectors, ((count + chunk - 1) // chunk, 1, chunk, self.inputs.size))
        inputs = self.inputs.scaled(padded)
        urges = amounts = np.empty((len(padded), 1, 0, chunk))
        if trainer.actor is not None:
            urges = trainer.actor.student.average.forward(inputs).outputs
            amounts = np.tanh(urges[:, :, : self.size])
            inputs = with_amounts(inputs, amounts)
        outputs = trainer.critic.average.forward(inputs).outputs
        rows = [
            each[:, 0].swapaxes(1, 2).reshape(len(padded) * chunk, each.shape[2]) for each in (urges, amounts, outputs)
        ]
        lists: list[list[list[float]]] = [each.tolist() if each.size else [[]] * count for each in rows]
        outlooks = list(map(Outlook, vectors.tolist(), *lists))
        outlooks.reverse()
        return outlooks

    def masks(self, legal: bytes) -> list[bytes]:
        """Each head's."""
        if legal is self.actions.everything:
            return self.free
        masks = self.actions.masks(legal)
        return [masks[place] for place in self.heads.places]

    def among_tried(self, masks: list[bytes]) -> list[bytes]:
        untried = self.trainer.untried
        if not untried:
            return masks
        tried = []
        for start, mask in zip(self.starts, masks, strict=True):
            own = bytes([free and start + at not in untried for at, free in enumerate(mask)])
            tried.append(own if 1 in own else mask)
        return tried

    def pick(self, outputs: list[float], head: int, mask: bytes, skill: float, roll: float) -> int:
        row, start = self.rows[head], self.starts[head]
        row.show(outputs, start)
        return int(start + row.choose(0, mask, skill, roll))

    def greedy(self, outputs: list[float], masks: list[bytes]) -> list[int]:
        return [self.pick(outputs, head, masks[head], 1.0, 0.0) for head in range(self.count)]

    def worth(self, outputs: list[float], chosen: list[int]) -> float:
        """In the critic's units."""
        value = outputs[0]
        for output in chosen:
            value += outputs[output] * self.share
        return value

    def worth_of(self, outlook: Outlook, choice: Choice) -> float:
        chosen, amounts = choice
        outputs = outlook.outputs if amounts == outlook.amounts else self.outputs_at(outlook.vector, amounts)
        return self.worth(outputs, chosen)

    def habit(self, outlook: Outlook, masks: list[bytes]) -> Choice | None:
        """What the script would probably do, if there has been one."""
        mimic = self.trainer.mimic
        if mimic is None or not mimic.average.layers[len(mimic.average.layers) - 1].any():
            return None
        self.inputs.scale_into(outlook.vector, self.state_cells)
        outputs = mimic.average.one(self.state_inputs)
        return self.greedy(outputs, masks), [max(-1.0, min(1.0, amount)) for amount in outputs[self.heads.width :]]

    def verdict(self, outlook: Outlook, masks: list[bytes], script: Choice) -> Choice:
        """The script's action, but for the parts where another choice is better beyond the noise."""
        chosen, amounts = list(script[0]), script[1]
        outputs = outlook.outputs
        if self.size:
            outputs = self.outputs_at(outlook.vector, amounts)
            gain = self.worth(outlook.outputs, chosen) - self.worth(outputs, chosen)
            if self.is_sure(gain, min(self.trainer.ventures[self.heads.width :])):
                outputs, amounts = outlook.outputs, outlook.amounts
        for head, best in enumerate(self.greedy(outputs, self.among_tried(masks))):
            if self.is_sure((outputs[best] - outputs[chosen[head]]) * self.share, self.trainer.ventures[best]):
                chosen[head] = best
        return chosen, amounts

    def is_sure(self, gain: float, tries: int) -> bool:
        return bool(tries >= _FEWEST and gain * self.trainer.unit > _SURE * (self.trainer.noise / tries) ** 0.5)

    def best(self, outlook: Outlook, legal: bytes) -> Choice:
        masks = self.masks(legal)
        script = self.habit(outlook, masks)
        if script is not None:
            return self.verdict(outlook, masks, script)
        return self.greedy(outlook.outputs, self.among_tried(masks)), outlook.amounts

    def values_around(self, outlook: Outlook, action: Action) -> list[float]:
        """The value of each of `Actions.around(action)`."""
        chosen, amounts = self.heads.encode(action)
        outputs, unit = self.outputs_at(outlook.vector, amounts), self.trainer.unit
        value, values = self.worth(outputs, chosen), []
        for place, part in enumerate(self.actions.parts):
            if part.smooth:
                near = [self.heads.encode(self.actions.varied(action, place, step)) for step in part.members]
                values += [self.worth_of(outlook, choice) for choice in near]
            else:
                head = self.heads.places.index(place)
                start, without = self.starts[head], value - outputs[chosen[head]] * self.share
                values += [without + output * self.share for output in outputs[start : start + part.count]]
        return [each * unit for each in values]
