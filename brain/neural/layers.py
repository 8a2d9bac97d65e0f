"""The modules that networks are made of. A batch has a row for each example.

`forward` keeps what `backward` needs. `backward` takes the loss's gradient at the module's outputs, writes
its parameters' gradients if `learning`, and returns the gradient at its inputs.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..support.threads import Threads

# Multiplications in one product. OpenBLAS starts a second thread at 2 ** 19, which then spins beside the game.
ONE_THREAD = 2**19 - 1
_RUN = 32
_TINY = 1e-20
_MAXIMUM = np.maximum


def product(left: np.ndarray, right: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`left @ right`, in pieces small enough to stay on this thread."""
    rows, inner = len(left), len(right)
    if rows == 1 or rows * right.size <= ONE_THREAD or Threads.limited:
        return left.dot(right) if out is None else left.dot(right, out)
    if out is None:
        out = np.empty((rows, right.shape[1]), left.dtype)
    if rows >= inner:
        step = max(2, ONE_THREAD // right.size)
        for start in range(0, rows, step):
            np.matmul(left[start : start + step], right, out[start : start + step])
    else:
        step = max(2, ONE_THREAD // out.size)
        np.matmul(left[:, :step], right[:step], out)
        for start in range(step, inner, step):
            out += left[:, start : start + step] @ right[start : start + step]
    return out


@lru_cache(maxsize=64)
def ones(count: int) -> np.ndarray:
    """A product with these adds rows up, several times as fast as `sum`."""
    return np.ones((1, count), np.float32)


@lru_cache(maxsize=64)
def shares(count: int) -> np.ndarray:
    """And with these it takes their mean."""
    return np.full((1, count), 1 / max(count, 1), np.float32)


@lru_cache(maxsize=16)
def _zeros(shape: tuple[int, ...]) -> np.ndarray:
    """NumPy compares with an array of the same shape three times as fast as with a number."""
    return np.zeros(shape, np.float32)


class Parameter:
    """`value` and `gradient` become views of a network's flat arrays. `spread` is that of its first values."""

    def __init__(self, rows: int, columns: int, spread: float) -> None:
        self.shape, self.size, self.spread = (rows, columns), rows * columns, spread
        self.value = self.gradient = np.empty((0, 0), np.float32)


class Module:
    def parameters(self) -> list[Parameter]:
        return []

    def multiplications(self) -> int:
        """For one example: a measure of its cost that is the same on every machine."""
        return sum([parameter.size for parameter in self.parameters()])

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        raise NotImplementedError


class Linear(Module):
    """blank: start at 0. needed: how many of the last inputs anything before it wants a gradient for."""

    def __init__(self, inputs: int, outputs: int, blank: bool = False, needed: int | None = None) -> None:
        self.weights = Parameter(inputs, outputs, 0.0 if blank else (inputs + 1) ** -0.5)
        self.biases = Parameter(1, outputs, self.weights.spread)
        self.skipped = 0 if needed is None else inputs - needed
        self.inputs = self.weights.value

    def parameters(self) -> list[Parameter]:
        return [self.weights, self.biases]

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        self.inputs = inputs
        outputs = product(inputs, self.weights.value)
        if len(outputs) < 2 * _RUN or len(outputs) % _RUN:
            outputs += self.biases.value
        else:  # NumPy is slow to add along many short rows, so they are taken in runs
            runs = outputs.reshape(-1, _RUN * outputs.shape[1])
            runs += self.biases.value.repeat(_RUN, 0).ravel()
        return outputs

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        if learning:
            product(self.inputs.T, gradient, self.weights.gradient)
            ones(len(gradient)).dot(gradient, self.biases.gradient)
        weights = self.weights.value
        return product(gradient, (weights[self.skipped :] if self.skipped else weights).T)

    def centre_gradient(self) -> np.ndarray:
        """Make it what it would be if the inputs had a mean of 0, and return their mean.

        Adam moves every weight alike, so the weights of inputs that are usually on would all push one way, and
        drown what tells one state from another.
        """
        mean: np.ndarray = shares(len(self.inputs)).dot(self.inputs)
        self.weights.gradient -= mean.T.dot(self.biases.gradient)
        return mean

    def uncentre_step(self, mean: np.ndarray) -> None:
        """For an optimiser's step that stands in the gradient's place: the biases make up for that mean."""
        self.biases.gradient -= mean.dot(self.weights.gradient)


class RMSNorm(Module):
    """Divides each example by its root mean square, which keeps values from running away as targets move."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.outputs = self.root = self.scalar = np.zeros((), np.float32)

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        if len(inputs) == 1:  # on so few numbers NumPy's calls cost more than their work, so a choice makes fewer
            self.scalar.fill((float(inputs.dot(inputs.T).item()) / self.size + _TINY) ** 0.5)
            self.root = self.scalar
        else:
            self.root = np.sqrt(np.vecdot(inputs, inputs)[:, None] / self.size + _TINY)
        inputs /= self.root
        self.outputs = inputs
        return inputs

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        gradient -= self.outputs * (np.vecdot(gradient, self.outputs)[:, None] / self.size)
        gradient /= self.root
        return gradient


class ReLU(Module):
    def __init__(self, size: int) -> None:
        self.outputs = self.zeros = np.zeros((1, size), np.float32)

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        if len(inputs) != len(self.zeros):
            self.zeros = _zeros(inputs.shape)
        outputs: np.ndarray = _MAXIMUM(inputs, self.zeros)
        self.outputs = outputs
        return outputs

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        gradient *= self.outputs > self.zeros
        return gradient


ACTIVATIONS = {"norm": RMSNorm, "relu": ReLU}
"""What may follow a hidden layer, by its name in files."""


class Sequential(Module):
    def __init__(self, modules: Sequence[Module]) -> None:
        self.modules = list(modules)
        self.linears = [module for module in modules if isinstance(module, Linear)]

    def parameters(self) -> list[Parameter]:
        return [parameter for module in self.modules for parameter in module.parameters()]

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        for module in self.modules:
            inputs = module.forward(inputs)
        return inputs

    def backward(self, gradient: np.ndarray, learning: bool) -> np.ndarray:
        for module in reversed(self.modules):
            gradient = module.backward(gradient, learning)
        return gradient


def hidden_layers(
    inputs: int, sizes: Sequence[int], activations: Sequence[Sequence[str]], needed: int | None
) -> list[Module]:
    """`activations` has the names of the modules after each layer."""
    modules: list[Module] = []
    for size, names in zip(sizes, activations, strict=True):
        modules += [Linear(inputs, size, needed=needed), *[ACTIVATIONS[name](size) for name in names]]
        inputs, needed = size, None
    return modules
