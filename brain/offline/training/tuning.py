"""Trying a grid of settings on several seeds, on all cores or a Dask cluster."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ...control.crowd import Crowd
from ...loading import from_bytes
from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.environments import Env
from ...spaces.states import Plain
from ...support.checks import options, show, whole
from .budget import Budget
from .cast import Cast, Player, Players, Seat, cast_like, players_of, policy_of, seats_of
from .evaluation import evaluate
from .games import is_play
from .recipes import Recipe, Source, opened
from .results import Score
from .runner import Play
from .train import train


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Plain]
    score: Score
    """Over seeds: each seed's policy counts once."""
    policy: Policy[Action]
    """That of the best seed."""


def tune(
    env: Source, grid: Mapping[str, Sequence[Plain]], *, steps: int | None = None, seconds: float | None = None,
    policy: Players | None = None, seeds: int = 3, seed: int = 0, episodes: int = 100,
    workers: int | None = None, scheduler: str | None = None,
) -> list[Trial]:  # fmt: skip
    """Train every combination in `grid` on `seeds` seeds from `seed`, and rank them, best first.

    policy: for a `play`, what it takes: a policy, a list of them or a crowd. Each run trains blank ones like them.
    workers: processes, each with one run at a time; all cores by default. scheduler: a Dask scheduler's address,
        to run there instead. With a budget of `steps`, the result depends on neither.
    """
    for name, choices in grid.items():
        if name not in vars(Recipe()):
            raise ValueError(f"cannot tune {show(name)}; the settings are {options(name, vars(Recipe()))}")
        if isinstance(choices, str) or not isinstance(choices, Sized):
            raise TypeError(f"the grid needs a list of values for {name}, got {show(choices)}")
        whole(len(choices), f"the number of values for {name}", 1)
    recipes = [Recipe(**dict(zip(grid, choice, strict=True))) for choice in product(*grid.values())]
    tried = range(whole(seed, "seed"), seed + whole(seeds, "seeds", 1))
    Budget(None if steps is None else whole(steps, "steps", 1), seconds)
    job = _Job(env, policy, steps, seconds, whole(episodes, "episodes", 1))
    with opened(env) as sample:
        for recipe in recipes:  # a bad setting is refused before any work is done
            job.cast(sample, recipe, 0)
    runs = [(recipe, each) for recipe in recipes for each in tried]
    if workers is not None and whole(workers, "workers", 1) == 1 and scheduler is None:
        results = [job.run(*run) for run in runs]
    else:
        from .workers import run_all

        results = run_all(job.run, runs, workers, scheduler)
    trials = [job.trial(recipe, results[at * seeds : (at + 1) * seeds]) for at, recipe in enumerate(recipes)]
    return sorted(trials, key=lambda trial: -trial.score.mean)


class _Result(NamedTuple):
    score: float
    policy: bytes


@dataclass(frozen=True)
class _Job:
    source: Source
    like: Players | None
    steps: int | None
    seconds: float | None
    episodes: int

    def cast(self, game: Play | Env, recipe: Recipe, seed: int) -> Cast:
        if self.like is None:
            if is_play(game):
                raise TypeError("to tune on a play function, say what to train: tune(play, grid, policy=blank_policy)")
            return recipe.controller(recipe.policy(game, seed))
        players = players_of(self.like)
        blanks = {policy: recipe.variant(policy, seed) for policy in map(policy_of, players)}
        seats: list[Seat] = []
        for player in players:
            if isinstance(player, Crowd):
                seats.append(Crowd(blanks[player.policy], len(player), controller=recipe.controller))
            else:
                seats.append(recipe.controller(blanks[player]))
        return cast_like(self.like, seats)

    def run(self, recipe: Recipe, seed: int) -> _Result:
        with opened(self.source) as game:
            cast = self.cast(game, recipe, seed)
            train(cast, game, steps=self.steps, seconds=self.seconds, seed=seed, workers=1)
            score = evaluate(_players_in(cast), game, episodes=self.episodes, seed=seed + 1_000_000)
            return _Result(score.mean, seats_of(cast)[0].policy.to_bytes())

    def trial(self, recipe: Recipe, results: list[_Result]) -> Trial:
        data = max(results, key=lambda result: result.score).policy
        if self.like is None:
            best = from_bytes(data)
        else:  # a file holds only the names of enum members
            like = policy_of(players_of(self.like)[0])
            best = from_bytes(data, actions=like.actions, features=like.features)
        return Trial(recipe.given(), Score.of([result.score for result in results]), best)


def _players_in(cast: Cast) -> Players:
    players: list[Player] = [seat if isinstance(seat, Crowd) else seat.policy for seat in seats_of(cast)]
    if isinstance(cast, Mapping):
        return dict(zip(cast, players, strict=True))
    return players if isinstance(cast, list) else players[0]
