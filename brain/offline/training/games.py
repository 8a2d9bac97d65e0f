"""Whatever a call was given to play, as a `play` function. Nothing else knows of environments' loops."""

from annotationlib import Format
from collections.abc import Hashable, Mapping
from inspect import signature
from typing import SupportsFloat

from ...control.controller import Controller
from ...spaces.actions import Action
from ...spaces.environments import Env, refuse_vector
from ...support.checks import show
from ...support.random_stream import RandomStream
from .adapter import OWN_LOOP, Adapter, Info, reset, step
from .openings import Opening
from .runner import Play, Stop, Uncounted


def takes(function: object, count: int) -> bool:
    """Whether it can be called with so many arguments."""
    if not callable(function):
        return False
    try:
        signature(function, annotation_format=Format.STRING).bind(*range(count))
    except TypeError, ValueError:
        return False
    return True


def is_play(game: object) -> bool:
    return takes(game, 2) and not isinstance(game, type)


def check_environment(game: object) -> None:
    refuse_vector(game)
    if isinstance(game, type) or not (hasattr(game, "reset") and hasattr(game, "step")):
        raise TypeError(f"{show(game)} is neither a play function nor an environment, with reset and step. {OWN_LOOP}")


class _Environment:
    """An environment has one stream of random numbers, so it is seeded once: with `seed`, or in a worker its own.

    An adapter cannot be pickled, so a worker makes the whole wrapper anew.
    """

    is_ours = True
    in_worker = False

    def __init__(self, env: Env, seed: int | None) -> None:
        self.env, self._seed, self._fresh = env, seed, True

    def reset_seed(self, episode_seed: int) -> int | None:
        if not self._fresh:
            return None
        self._fresh = False
        return episode_seed if self.in_worker else self._seed


class Single(_Environment):
    """`terminated` ends an episode, `truncated` interrupts it, and an action mask is obeyed."""

    def __init__(self, env: Env, seed: int | None, npc: object) -> None:
        super().__init__(env, seed)
        if not isinstance(npc, Controller):
            raise TypeError(f"an environment is played by one controller; for {show(npc)}, write a play function")
        self._npc, self._adapter = npc, Adapter(npc.policy, env)

    def __reduce__(self) -> tuple[object, ...]:
        return Single, (self.env, None, self._npc), {"in_worker": True}

    def __call__(self, npc: Controller[Action], seed: int) -> float:
        env, tick, read, send = self.env, npc.tick, self._adapter.read, self._adapter.send
        state, legal = read(*reset(env, self.reset_seed(seed)))
        reward = total = 0.0
        while True:
            try:
                action = tick(state, reward, legal=legal)
            except Stop:  # the budget is spent, and the last decision still has something to teach
                npc.interrupt(state, reward, legal=legal)
                raise
            observation, reward, terminated, truncated, info = step(env, send(action))
            total += reward
            if terminated:
                npc.end(reward)
                return total
            state, legal = read(observation, info)
            if truncated:
                npc.interrupt(state, reward, legal=legal)
                return total


class _Seat:
    def __init__(self, npc: Controller[Action], adapter: Adapter) -> None:
        self.npc, self.adapter, self.total = npc, adapter, 0.0

    def act(self, state: object, legal: object, reward: SupportsFloat) -> object:
        self.total += float(reward)
        return self.adapter.send(self.npc.tick(state, float(reward), legal=legal))

    def leave(self, observation: object, info: Info, reward: SupportsFloat, cut_short: bool) -> None:
        self.total += float(reward)
        if cut_short:
            state, legal = self.adapter.read(observation, info)
            self.npc.interrupt(state, float(reward), legal=legal)
        else:
            self.npc.end(float(reward))


class _Seats(dict[Hashable, _Seat]):
    def __missing__(self, agent: Hashable) -> _Seat:
        raise ValueError(f"agent {show(agent)} joined the game, and self_play has no controller for it")


class Several(_Environment):
    """A PettingZoo game, turn-based or parallel. Its cast is a controller for each agent, by name."""

    def __init__(
        self, env: Env, seed: int | None, cast: Mapping[Hashable, Controller[Action]], openings: float
    ) -> None:
        super().__init__(env, seed)
        self._cast, self._openings, self._stream, self._by_agent = cast, openings, RandomStream(seed), {}
        for agent, npc in cast.items():
            try:
                self._by_agent[agent] = Adapter(npc.policy, env, agent)
            except ValueError as error:
                raise ValueError(f"agent {show(agent)}: {error}") from None

    def __reduce__(self) -> tuple[object, ...]:
        return Several, (self.env, None, self._cast, self._openings), {"in_worker": True}

    def __call__(self, cast: Mapping[Hashable, Controller[Action]], seed: int) -> object:
        seats = _Seats({agent: _Seat(npc, self._by_agent[agent]) for agent, npc in cast.items()})
        loop = self._turns if hasattr(self.env, "agent_iter") else self._rounds
        counts = loop(seats, self.reset_seed(seed))
        return [seat.total for seat in seats.values()] if counts else Uncounted

    def _turns(self, seats: _Seats, seed: int | None) -> bool:
        env = self.env
        if seed is not None:
            self._stream = RandomStream(seed)
        env.reset(seed=seed)
        opening = Opening(self._openings, self._stream)
        for agent in env.agent_iter():
            seat = seats[agent]
            observation, reward, terminated, truncated, info = env.last()
            if terminated or truncated:
                opening.stop()
                seat.leave(observation, info, reward, not terminated)
                env.step(None)
                continue
            state, legal = seat.adapter.read(observation, info)
            move = opening.move(seat.npc, legal)
            env.step(seat.act(state, legal, reward) if move is None else seat.adapter.send(move))
        return not opening.played

    def _rounds(self, seats: _Seats, seed: int | None) -> bool:
        """`env.agents` says who is alive: the other dicts may be empty, or keep the dead."""
        env, tally = self.env, next(iter(seats.values())).npc._tally
        assert tally is not None
        observations, infos = reset(env, seed)
        if not env.agents:
            raise ValueError("the environment has no agents after a reset")
        rewards: dict[Hashable, float] = {}
        gone: set[Hashable] = set()
        while playing := [agent for agent in env.agents if agent not in gone]:
            actions = {}
            for agent in playing:
                state, legal = seats[agent].adapter.read(observations[agent], infos.get(agent, {}))
                actions[agent] = seats[agent].act(state, legal, rewards.get(agent, 0.0))
                tally.meter.decisions -= agent != playing[-1]  # one move by all is one step of the budget
            observations, rewards, terminated, truncated, infos = env.step(actions)
            for agent in playing:
                if terminated.get(agent) or truncated.get(agent) or agent not in env.agents:
                    cut_short = truncated.get(agent) and not terminated.get(agent) and agent in observations
                    seats[agent].leave(
                        observations.get(agent), infos.get(agent, {}), rewards.get(agent, 0.0), cut_short
                    )
                    gone.add(agent)
            gone.intersection_update(env.agents)  # one that has left may come back
        return True


def as_play(game: Play | Env, npc: object, seed: int | None) -> Play:
    """For a game with one seat, if it is an environment."""
    if is_play(game):
        return game
    check_environment(game)
    return Single(game, seed, npc)
