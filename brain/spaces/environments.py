"""What kind of environment a call was given, and where its spaces are. It needs no Gymnasium."""

from collections.abc import Hashable
from typing import Any

from ..support.checks import options, show

Env = Any
"""Anything with Gymnasium's `reset` and `step`, or PettingZoo's."""
Space = Any

_NAMES = "action_space", "observation_space"


def is_multi_agent(env: Env) -> bool:
    return hasattr(env, "possible_agents") or callable(getattr(env, "action_space", None))


def refuse_vector(env: Env) -> None:
    if hasattr(env, "single_action_space") or hasattr(env, "step_async"):  # Gymnasium's, or Stable-Baselines3's
        raise ValueError(
            f"{type(env).__name__} is a vector environment, which plays many games at once. "
            "Pass a single one, as gymnasium.make gives."
        )


def agents_of(env: Env, seed: int | None = None) -> list[Hashable]:
    """Of a PettingZoo game. One that does not list them all is reset, and gives those that start."""
    refuse_vector(env)
    if not hasattr(env, "possible_agents"):
        env.reset(seed=seed)
    return list(getattr(env, "possible_agents", None) or env.agents)


def spaces_of(env: Env, agent: Hashable = None) -> tuple[Space, Space]:
    """The action space and the observation space, or None for one that it lacks. Each agent has its own."""
    refuse_vector(env)
    found = [getattr(env, name, None) for name in _NAMES]
    actions, observations = [space(agent) if callable(space) else space for space in found]
    return actions, observations


def required_spaces(env: Env, agent: Hashable = None) -> tuple[Space, Space]:
    """Both spaces, to make a policy from. In a PettingZoo game they are the first agent's, unless one is named."""
    if is_multi_agent(env):
        agents = agents_of(env)
        agent = agents[0] if agent is None else agent
        if agent not in agents and hasattr(env, "possible_agents"):
            raise ValueError(f"the game has no agent {show(agent)}; its agents are {options(agent, agents)}")
    elif agent is not None:
        raise ValueError(f"agent={show(agent)} is for a PettingZoo game, and this one has one player; leave it out")
    actions, observations = spaces_of(env, agent)
    if actions is None or observations is None:
        raise ValueError("the environment needs Gymnasium's action_space and observation_space")
    return actions, observations


def is_standard(space: Space) -> bool:
    """Whether it is one of Gymnasium's spaces of numbers, or a subclass of one, and not a kind of the game's own."""
    kinds = {kind.__name__ for kind in type(space).__mro__ if kind.__module__.startswith(("gymnasium.", "gym."))}
    return not kinds.isdisjoint({"Box", "Dict", "Discrete", "MultiBinary", "MultiDiscrete", "Tuple"})
