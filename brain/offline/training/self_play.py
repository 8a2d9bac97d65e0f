"""Controllers learning against one another, and against their past selves."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from ...control.controller import Controller
from ...spaces.actions import Action
from ...spaces.environments import Env, agents_of, is_multi_agent
from ...support.checks import fraction, show
from .adapter import OWN_LOOP
from .budget import Budget
from .cast import Seat, check_cast
from .games import Several, check_environment, is_play
from .results import History
from .run import Run, Watch
from .runner import Play


def self_play(
    controllers: Mapping[Any, Seat] | Sequence[Seat], env: Play | Env, *, steps: int | None = None,
    seconds: float | None = None, seed: int | None = None, progress: bool = False, openings: float = 0.5,
    past: float = 0.25, watch: Watch | None = None, workers: int | None = None, scheduler: str | None = None,
) -> dict[Hashable, History]:  # fmt: skip
    """`train` for rivals, in `play(npcs, seed)` or a PettingZoo game. Returns each one's history, by name or position.

    controllers: one for each seat; they may share a policy. For PettingZoo, by agent or in the order of its agents.
    past: the share of games in which a frozen past self takes one learner's seat.
    openings: in turn-based PettingZoo games with action masks, the share of games in which those who learn start
        with a few random legal moves, to meet odd positions. The histories leave those games out.
    A step is one decision, or in a parallel PettingZoo game one move by all.
    """
    budget, past, openings = Budget(steps, seconds), fraction(past, "past"), fraction(openings, "openings")
    play = env
    if not is_play(env):
        controllers = by_agent(controllers, env, seed)
        play = Several(env, seed, controllers, openings)
    elif not isinstance(controllers, (list, tuple, Mapping)):
        raise TypeError(f"self_play needs a list with a controller for each seat; got {show(controllers)}")
    check_cast(controllers, must_learn=False)
    histories = Run(controllers, play, budget, seed, past, watch).go(workers, scheduler, progress, play is env)
    names = list(controllers) if isinstance(controllers, Mapping) else range(len(histories))
    return dict(zip(names, histories, strict=True))


def by_agent(controllers: object, env: Env, seed: int | None) -> dict[Hashable, Controller[Action]]:
    check_environment(env)
    if not (is_multi_agent(env) or hasattr(env, "agents")):
        raise TypeError(f"{show(env)} is not a PettingZoo game, with a seat for each agent. {OWN_LOOP}")
    agents = agents_of(env, seed)
    if isinstance(controllers, (list, tuple)) and len(controllers) == len(agents):
        controllers = dict(zip(agents, controllers, strict=True))
    if not isinstance(controllers, Mapping) or not all(isinstance(controllers.get(a), Controller) for a in agents):
        raise ValueError(f"this game needs a controller for each of {show(agents)}; got {show(controllers)}")
    if not hasattr(env, "possible_agents"):  # others may join later
        agents = list(dict.fromkeys([*agents, *controllers]))
    return {agent: controllers[agent] for agent in agents}
