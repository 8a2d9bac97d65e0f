"""A policy's networks, and what they make of a state. Nothing here learns."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..policy.core import Core
from . import targets
from .actor import Actor, actor_network
from .experience import Observation
from .heads import Choice
from .imitator import Imitator, imitator_network
from .layout import Layout
from .network import Network
from .optimiser import Trained
from .rewards import RewardScale
from .scratch import Scratch
from .settings import Settings


def networks_of(layout: Layout, settings: Settings) -> dict[str, Callable[[], Network]]:
    """How to make each, by its name in files."""
    heads = layout.heads
    critic = partial(Network, layout, settings, heads.width, heads.continuous, True)
    makers: dict[str, Callable[[], Network]] = {
        "critic": critic,
        "imitator": partial(imitator_network, layout, settings),
    }
    if heads.continuous:
        makers["actor"] = partial(actor_network, layout, settings)
        if settings.twins:
            makers["twin"] = critic
    return makers


class Model:
    def __init__(self, core: Core, layout: Layout, settings: Settings) -> None:
        self.core, self.layout, self.heads, self.settings = core, layout, layout.heads, settings
        generator, makers = np.random.default_rng(core.stream.seed), networks_of(layout, settings)
        self.trained = {name: Trained(make, generator) for name, make in makers.items() if name != "imitator"}
        self.critics = [self.trained[name] for name in ("critic", "twin") if name in self.trained]
        self.critic = self.critics[0].average
        self.actor = None
        if settings.algorithm and "actor" in self.trained:
            self.actor = Actor(settings.algorithm, self.trained["actor"], self.heads.continuous, core.stream)
        self.imitator: Imitator | None = None  # made at the first suggestion
        self.scratch = Scratch(self.heads)
        self.rewards = RewardScale(core.gamma)
        self.noise = 0.0  # the mean squared TD error of new steps
        # Tries against the script: for each output of the fixed heads, and then for each other part.
        self.tries = [0] * (self.heads.width + len(self.heads.parts) - self.heads.fixed)

    def add_imitator(self, seed: int) -> Imitator:
        make = networks_of(self.layout, self.settings)["imitator"]
        trained = self.trained["imitator"] = Trained(make, np.random.default_rng(seed))
        self.imitator = Imitator(self.layout, trained)
        return self.imitator

    def values_of(self, observation: Observation, choices: list[Choice]) -> np.ndarray:
        return self.values_in([observation] * len(choices), choices)

    def values_in(self, observations: list[Observation], choices: list[Choice]) -> np.ndarray:
        """Of one action in each state, in the critic's units."""
        inputs = self.layout.inputs(observations, choices)
        positions, continuous = self.split(choices)
        return targets.value_of(self.critic.forward(inputs, continuous), targets.weights_of(positions, inputs.starts))

    def split(self, choices: list[Choice]) -> tuple[np.ndarray, np.ndarray | None]:
        """Into positions and continuous parts, for inputs that were made with `only=choices`."""
        heads, table = self.heads, np.array(choices, np.float32)
        positions = table[:, : heads.count].astype(np.intp)
        positions[:, heads.fixed :] = 0
        return positions, table[:, heads.count :] if heads.continuous else None
