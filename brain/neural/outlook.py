"""What a policy's networks make of one state, or of a crowd's."""

import numpy as np

from ..policy.agent import Batch
from ..policy.values import Values
from .experience import Observation
from .heads import Choice, Keys
from .layout import Inputs
from .model import Model
from .scratch import Scratch

_CHUNK = 256  # states at a time, whose layers then stay in the CPU's cache
_NO_OUTPUTS = np.empty((0, 0), np.float32)


class Outlook(Batch):
    """Each state has a row of the critic's outputs in `values`, from `first[index]`; its heads begin at `starts`."""

    def __init__(self, model: Model, observations: list[Observation], keys: list[Keys] | None) -> None:
        self.model, self.observations, self.keys = model, observations, keys
        self.values: Scratch | None = None  # left until they are needed, which a frozen actor's never are
        self.chunks: list[Inputs] = []
        self.firsts = [0]  # where each chunk's rows begin
        self.prepare()

    def prepare(self) -> None:
        model, observations, layout, first = self.model, self.observations, self.model.layout, 0
        while first < len(observations):
            inputs = layout.inputs(observations[first : first + _CHUNK])
            self.firsts.append(self.firsts[len(self.chunks)] + inputs.count * inputs.starts[len(inputs.starts) - 1])
            self.chunks.append(inputs)
            first += _CHUNK
        self.habits: list[Choice] | None = None
        self.actions: np.ndarray | None = None  # the continuous parts, and below as the actor gave them and as lists
        self.actor_outputs, self.continuous = _NO_OUTPUTS, []
        if model.actor is not None:
            outputs = [model.actor.trained.average.forward(inputs) for inputs in self.chunks]
            self.actor_outputs = outputs[0] if len(outputs) == 1 else np.concatenate(outputs)
            self.actions = np.tanh(self.actor_outputs[:, : model.heads.continuous])
            self.continuous = self.actions.tolist()

    def valued(self) -> Values:
        if self.values is None:
            critic, outputs = self.model.critic, []
            for at in range(len(self.chunks)):
                actions = None if self.actions is None else self.actions[at * _CHUNK : (at + 1) * _CHUNK]
                outputs.append(critic.forward(self.chunks[at], actions))
            self.values = self.model.scratch if len(self.observations) == 1 else Scratch(self.model.heads)
            self.values.show(outputs, self.firsts[len(self.chunks)])
        return self.values

    def starts(self, index: int) -> list[int]:
        """Of that state's heads, within its row; and then the row's length."""
        inputs = self.chunks[index // _CHUNK]
        return inputs.starts

    def first(self, index: int) -> int:
        """Where that state's row begins."""
        starts = self.starts(index)
        return self.firsts[index // _CHUNK] + index % _CHUNK * starts[len(starts) - 1]

    def habit(self, index: int) -> Choice:
        if self.habits is None:
            assert self.model.imitator is not None
            self.habits = self.model.imitator.choices(self.observations)
        return self.habits[index]


NOWHERE = Outlook.__new__(Outlook)
"""What an NPC looks at between decisions, so that it keeps no crowd's batch alive."""
