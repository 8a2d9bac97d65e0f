"""One network: an encoder for each block of features, a body, the fixed heads, and a scorer for each `OneOf`."""

from collections.abc import Sequence

import numpy as np

from ..support.checks import whole
from .bumps import Bumps
from .layers import Linear, Sequential, hidden_layers
from .layout import Inputs, Layout, Offered
from .senses.block import Block, Prepared, positions
from .settings import Settings

MAX_WEIGHTS = 50_000_000


class Trunk:
    """Blocks' encoders, side by side and followed by `extra` inputs, and the hidden layers on top of them."""

    def __init__(self, blocks: Sequence[Block], frames: int, extra: int, settings: Settings) -> None:
        self.blocks, self.frames, self.extra = list(blocks), frames, extra
        self.encoders = [block.encoder() for block in blocks]
        self.sizes = [encoder.width * frames for encoder in self.encoders]
        # The layers are asked for the gradient of the inputs from the first encoder that learns, on.
        self.first = next((at for at, each in enumerate(self.encoders) if each.layers is not None), len(blocks))
        self.inputs, self.needed = sum(self.sizes) + extra, sum(self.sizes[self.first :]) + extra
        self.layers = Sequential(hidden_layers(self.inputs, settings.hidden, settings.activations, self.needed))
        self.width = settings.hidden[len(settings.hidden) - 1] if settings.hidden else self.inputs

    def linears(self) -> list[Linear]:
        stacks = [encoder.layers for encoder in self.encoders if encoder.layers is not None]
        return [linear for stack in [*stacks, self.layers] for linear in stack.linears]

    def multiplications(self) -> int:
        return self.frames * sum([each.multiplications() for each in self.encoders]) + self.layers.multiplications()

    def forward(self, prepared: list[Prepared], count: int, extra: np.ndarray | None) -> np.ndarray:
        codes = []
        for at in range(len(prepared)):
            encoder = self.encoders[at]
            code = encoder.forward(prepared[at])
            codes.append(code if self.frames == 1 else code.reshape(count, self.sizes[at]))
        if extra is not None:
            codes.append(extra)
        return self.layers.forward(codes[0] if len(codes) == 1 else np.concatenate(codes, 1))

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        """Returns the gradient at the extra inputs."""
        gradient = self.layers.backward(gradient, learning)
        start = gradient.shape[1] - self.needed
        for at in range(self.first, len(self.encoders)):
            if learning and self.encoders[at].layers is not None:
                self.encoders[at].backward(
                    gradient[:, start : start + self.sizes[at]].reshape(-1, self.encoders[at].width)
                )
            start += self.sizes[at]
        return gradient[:, start:]


class Scorer:
    """The head of a `OneOf` part: it scores each choice by its description and what the body made of the state."""

    def __init__(self, blocks: Sequence[Block], state: int, settings: Settings) -> None:
        self.trunk = Trunk(blocks, 1, state, settings)
        self.output = Linear(self.trunk.width, 1, blank=True)

    def forward(self, offer: Offered, state: np.ndarray) -> np.ndarray:
        """Where an example has fewer choices than another, zeros fill its row."""
        self.offer = offer
        states = state.repeat(offer.total if len(state) == 1 else offer.counts, 0)
        scores = self.output.forward(self.trunk.forward(offer.inputs, offer.total, states))
        if offer.total == len(state) * offer.width:
            return scores.reshape(len(state), offer.width)
        outputs = np.zeros((len(state), offer.width), scores.dtype)
        outputs[positions(offer.counts)] = scores[:, 0]
        return outputs

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        """Returns the gradient at the state."""
        counts, is_single = self.offer.counts, self.offer.width == 1
        at_scores = gradient if is_single else gradient[positions(counts)][:, None]
        by_choice = self.trunk.backward(self.output.backward(at_scores, learning), learning)
        return by_choice if is_single else np.add.reduceat(by_choice, np.cumsum(counts) - counts)


class Network:
    """All its weights lie in `flat`. Its outputs are `outputs` from one layer, and then if `scored` the scorers'.

    continuous: how many continuous parts it takes as inputs. Nothing is allocated until `allocate`.
    """

    def __init__(self, layout: Layout, settings: Settings, outputs: int, continuous: int, scored: bool) -> None:
        self.body = Trunk(layout.blocks, layout.frames, continuous, settings)
        self.output = Linear(self.body.width, outputs, blank=True)  # so a new policy values every action alike
        self.scorers = [Scorer(senses.blocks, self.body.width, settings) for senses in layout.described if scored]
        self.bumps = Bumps(self.body.width, continuous, settings.bumps) if continuous and settings.bumps else None
        self.linears = [*self.body.linears(), self.output]
        for scorer in self.scorers:
            self.linears += [*scorer.trunk.linears(), scorer.output]
        self.linears += [self.bumps.heights] if self.bumps else []
        self.parameters = [each for linear in self.linears for each in linear.parameters()]
        self.size = whole(sum([each.size for each in self.parameters]), "the number of weights", 1, MAX_WEIGHTS)
        self.flat = self.gradient = np.empty(0, np.float32)

    def allocate(self, flat: np.ndarray, gradient: np.ndarray) -> None:
        self.flat, self.gradient, start = flat, gradient, 0
        for parameter in self.parameters:
            parameter.value = flat[start : start + parameter.size].reshape(parameter.shape)
            parameter.gradient = gradient[start : start + parameter.size].reshape(parameter.shape)
            start += parameter.size

    def randomise(self, generator: np.random.Generator) -> None:
        for parameter in self.parameters:
            parameter.value[:] = generator.normal(0, parameter.spread, parameter.shape)

    def multiplications(self) -> int:
        """For one example with a few choices on offer."""
        return self.body.multiplications() + sum([4 * scorer.trunk.multiplications() for scorer in self.scorers])

    def forward(self, inputs: Inputs, continuous: np.ndarray | None = None) -> np.ndarray:
        state = self.body.forward(inputs.senses, inputs.count, continuous)
        outputs = self.output.forward(state)
        if self.bumps is not None and continuous is not None:
            outputs[:, 0] += self.bumps.forward(state, continuous)
        if not self.scorers:
            return outputs
        scores = [scorer.forward(offer, state) for scorer, offer in zip(self.scorers, inputs.offers, strict=True)]
        return np.concatenate([outputs, *scores], axis=1)

    def backward(self, gradient: np.ndarray, inputs: Inputs, learning: bool = True) -> np.ndarray:
        """Returns the gradient at the continuous parts."""
        start = self.output.biases.size
        at_state = self.output.backward(gradient[:, :start] if self.scorers else gradient, learning)
        for scorer, offer in zip(self.scorers, inputs.offers, strict=False):
            at_state += scorer.backward(gradient[:, start : start + offer.width], learning)
            start += offer.width
        if self.bumps is None:
            return self.body.backward(at_state, learning)
        more, at_action = self.bumps.backward(gradient[:, :1], learning)
        at_action += self.body.backward(at_state + more, learning)
        return at_action
