"""Controllers learning against one another in a PettingZoo environment."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, SupportsFloat

from ...control.controller import Controller
from ...spaces.actions import Action
from ...spaces.environments import Env, agents_of
from ...support.checks import fraction, show
from ...support.random_stream import RandomStream
from .adapter import Adapter, Info, reset
from .budget import stretches
from .openings import Opening
from .results import History


def self_play(
    controllers: Mapping[Any, Controller[Action]] | Sequence[Controller[Action]], env: Env, *, steps: int | None = None,
    seconds: float | None = None, seed: int | None = None, progress: bool = False, openings: float = 0.5,
) -> dict[Hashable, History]:  # fmt: skip
    """Play a turn-based (AEC) or parallel environment until `steps` or `seconds` run out.

    controllers: one per agent, by name or in the order of `env.possible_agents`. They may share a policy.
    openings: in turn-based games with action masks, the share of games in which those who learn start with a few
        random legal moves, to meet odd positions. Nobody learns from those moves, and the histories leave those
        games out.
    A step is one agent's turn, or in a parallel environment one move by all. Returns each agent's history.
    """
    agents = agents_of(env, seed)
    if isinstance(controllers, (list, tuple)) and len(controllers) == len(agents):
        controllers = dict(zip(agents, controllers, strict=True))
    if not isinstance(controllers, Mapping) or not all(isinstance(controllers.get(a), Controller) for a in agents):
        raise ValueError(f"self_play needs a controller for each of {show(agents)}; got {show(controllers)}")
    if not hasattr(env, "possible_agents"):  # others may join later
        agents = list(dict.fromkeys([*agents, *controllers]))
    if len({id(controllers[agent]) for agent in agents}) < len(agents):
        raise ValueError("each agent needs a controller of its own; to learn together, give them one policy")
    seats = _Seats({agent: _Seat(agent, controllers[agent], env) for agent in agents})
    budget = stretches(steps, seconds, progress, seats[agents[0]].history.returns)
    openings = fraction(openings, "openings")
    moves = _turns(seats, env, seed, openings) if hasattr(env, "agent_iter") else _rounds(seats, env, seed)
    try:
        for seat in seats.values():
            seat.controller.abandon()
        for stretch in budget:
            for _ in islice(moves, stretch):
                pass
    finally:
        budget.close()
        for seat in seats.values():
            seat.controller.abandon()
    return {agent: seat.history for agent, seat in seats.items()}


class _Seat:
    def __init__(self, agent: Hashable, controller: Controller[Action], env: Env) -> None:
        self.controller, self.history = controller, History()
        self.total, self.length = 0.0, 0
        try:
            self.adapter = Adapter(controller.policy, env, agent)
        except ValueError as error:
            raise ValueError(f"agent {show(agent)}: {error}") from None

    def act(self, state: object, legal: object, reward: SupportsFloat) -> object:
        self.total += float(reward)
        self.length += 1
        return self.adapter.send(self.controller.tick(state, float(reward), legal=legal))

    def leave(
        self, observation: object, info: Info, reward: SupportsFloat, cut_short: bool, counts: bool = True
    ) -> None:
        if cut_short:
            state, legal = self.adapter.read(observation, info)
            self.controller.interrupt(state, float(reward), legal=legal)
        else:
            self.controller.end(float(reward))
        if counts:
            self.history.returns.append(self.total + float(reward))
            self.history.lengths.append(self.length)
        self.total, self.length = 0.0, 0


class _Seats(dict[Hashable, _Seat]):
    def __missing__(self, agent: Hashable) -> _Seat:
        raise ValueError(f"agent {show(agent)} joined the game, and self_play has no controller for it")


def _turns(seats: _Seats, env: Env, seed: int | None, openings: float) -> Iterator[None]:
    stream = RandomStream(seed)
    env.reset(seed=seed)
    while True:
        opening = Opening(openings, stream)
        for agent in env.agent_iter():
            seat = seats[agent]
            observation, reward, terminated, truncated, info = env.last()
            if terminated or truncated:
                opening.stop()
                seat.leave(observation, info, reward, not terminated, counts=not opening.played)
                env.step(None)
                continue
            state, legal = seat.adapter.read(observation, info)
            if (move := opening.move(seat.controller, legal)) is not None:
                env.step(seat.adapter.send(move))
            else:
                env.step(seat.act(state, legal, reward))
                yield
        env.reset()


def _rounds(seats: _Seats, env: Env, seed: int | None) -> Iterator[None]:
    """`env.agents` says who is alive: the other dicts may be empty, or keep the dead."""
    while True:
        (observations, infos), seed = reset(env, seed), None
        if not env.agents:
            raise ValueError("the environment has no agents after a reset")
        rewards: dict[Hashable, float] = {}
        gone: set[Hashable] = set()
        while playing := [agent for agent in env.agents if agent not in gone]:
            actions = {}
            for agent in playing:
                state, legal = seats[agent].adapter.read(observations[agent], infos.get(agent, {}))
                actions[agent] = seats[agent].act(state, legal, rewards.get(agent, 0.0))
            observations, rewards, terminated, truncated, infos = env.step(actions)
            for agent in playing:
                if terminated.get(agent) or truncated.get(agent) or agent not in env.agents:
                    cut_short = truncated.get(agent) and not terminated.get(agent) and agent in observations
                    seats[agent].leave(
                        observations.get(agent), infos.get(agent, {}), rewards.get(agent, 0.0), cut_short
                    )
                    gone.add(agent)
            gone.intersection_update(env.agents)  # one that has left may come back
            yield
