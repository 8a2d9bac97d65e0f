"""Controllers learning against one another in a PettingZoo environment."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from ...control.ticking import Controller
from ...support.checks import fraction, show
from ...support.random_stream import Dice
from .budget import stretches
from .episodes import History


def self_play(
    controllers: Mapping[Any, Controller],
    env: Any,
    *,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    progress: bool = False,
    openings: float = 0.5,
) -> dict[Any, History]:
    """Play a turn-based (AEC) or parallel environment until `steps` or `seconds` run out.

    controllers: one per agent, by name or in the order of `env.possible_agents`. They may share a policy.
    openings: in turn-based games with action masks, the share of games that start with a few random legal
        moves, which nobody learns from. Good play alone would hardly ever meet the odd positions.
    A step is one agent's turn, or in a parallel environment one move by all. Returns each agent's history.
    """
    agents = list(env.possible_agents)
    if isinstance(controllers, (list, tuple)) and len(controllers) == len(agents):
        controllers = dict(zip(agents, controllers, strict=True))
    if not isinstance(controllers, Mapping) or not all(isinstance(controllers.get(a), Controller) for a in agents):
        raise ValueError(f"self_play needs a controller for each of {show(agents)}; got {show(controllers)}")
    if len({id(controllers[agent]) for agent in agents}) < len(agents):
        raise ValueError("each agent needs a controller of its own; to learn together, give them one policy")
    seats = {agent: _Seat(controllers[agent]) for agent in agents}
    budget = stretches(steps, seconds, progress, seats[agents[0]].history.returns)
    openings = fraction(openings, "openings")
    moves = _turns(seats, env, seed, openings) if hasattr(env, "agent_iter") else _rounds(seats, env, seed)
    try:
        for stretch in budget:
            for _ in islice(moves, stretch):
                pass
    finally:
        budget.close()
        for seat in seats.values():
            seat.controller._abandon()
    return {agent: seat.history for agent, seat in seats.items()}


class _Seat:
    def __init__(self, controller: Controller) -> None:
        self.controller, self.history = controller, History()
        self.total, self.length = 0.0, 0
        controller._abandon()

    def act(self, state: Any, reward: float, terminated: bool, truncated: bool, info: Any) -> Any:
        """The agent's action, or None if its episode is over."""
        state, legal = _split(state, info)
        self.total += reward
        if not (terminated or truncated):
            self.length += 1
            return self.controller.tick(state, reward, legal=legal)
        if terminated:
            self.controller.end(reward)
        else:  # an agent that is not to move may have an empty mask
            self.controller.interrupt(state, reward, legal=legal if legal is not None and any(legal) else None)
        self.history.returns.append(float(self.total))
        self.history.lengths.append(self.length)
        self.total, self.length = 0.0, 0
        return None


def _split(observation: Any, info: Any) -> tuple[Any, Any]:
    """The state, and the mask if there is one."""
    if isinstance(observation, Mapping) and "observation" in observation and "action_mask" in observation:
        return observation["observation"], observation["action_mask"]
    return observation, info.get("action_mask")


def _turns(seats: dict[Any, _Seat], env: Any, seed: int | None, openings: float) -> Iterator[None]:
    dice = Dice(seed)
    env.reset(seed=seed)
    while True:
        opening = dice.roll() < openings
        for agent in env.agent_iter():
            observation, _, terminated, truncated, info = turn = env.last()
            legal = _split(observation, info)[1]
            opening = opening and legal is not None and not (terminated or truncated) and dice.roll() < 0.75
            if opening:
                values = seats[agent].controller._values
                env.step(values.actions.members[values.choose(0, values.actions.mask(legal), 0.0, dice.roll())])
                continue
            action = seats[agent].act(*turn)
            env.step(action)
            if action is not None:
                yield
        env.reset()


def _rounds(seats: dict[Any, _Seat], env: Any, seed: int | None) -> Iterator[None]:
    while True:
        states, infos = env.reset(seed=seed)
        actions = {
            agent: seats[agent].act(states[agent], 0.0, False, False, infos.get(agent, {})) for agent in env.agents
        }
        seed = None
        while actions:
            states, rewards, terminated, truncated, infos = env.step(actions)
            replies = {
                agent: seats[agent].act(
                    states.get(agent), reward, terminated[agent], truncated[agent], infos.get(agent, {})
                )
                for agent, reward in rewards.items()
            }
            actions = {agent: action for agent, action in replies.items() if action is not None}
            yield
