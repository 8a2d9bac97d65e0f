"""Trying a grid of settings on several seeds, on all cores or a Dask cluster."""

from __future__ import annotations

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ...control.crowd import Crowd
from ...loading import from_bytes
from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.states import Plain
from ...support.checks import options, show, whole
from . import cluster
from .budget import Budget
from .cast import Player, seats_of
from .evaluation import evaluate
from .games import is_play
from .recipes import Recipe, Source, opened
from .results import Score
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
    policy: Player | Sequence[Player] | None = None, seeds: int = 3, seed: int = 0, episodes: int = 100,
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
        whole(len(choices), f"the number of values for {name}", 1)
    recipes = [Recipe(**dict(zip(grid, choice, strict=True))) for choice in product(*grid.values())]
    tried = range(whole(seed, "seed"), seed + whole(seeds, "seeds", 1))
    Budget(None if steps is None else whole(steps, "steps", 1), seconds)
    job = _Job(env, policy, steps, seconds, whole(episodes, "episodes", 1))
    with opened(env) as sample:
        for recipe in recipes:  # a bad setting is refused before any work is done
            job.cast(sample, recipe, 0)
    runs = [(recipe, each) for recipe in recipes for each in tried]
    if workers == 1 and scheduler is None:
        results = [job.run(*run) for run in runs]
    else:
        from .workers import joblib, sendable

        sent = sendable(job)
        if scheduler is not None:
            results = cluster.run(_run_there, [(sent, *run) for run in runs], scheduler)
        else:
            pool = joblib.Parallel(-1 if workers is None else whole(workers, "workers", 1), batch_size=1)
            results = pool(joblib.delayed(_run_there)(sent, *run) for run in runs)
    trials, like = (
        [],
        None if policy is None else _policy_of(policy[0] if isinstance(policy, (list, tuple)) else policy),
    )
    for number, recipe in enumerate(recipes):
        own = results[number * seeds : (number + 1) * seeds]
        data = max(own, key=lambda run: run[0])[1]
        best = from_bytes(data) if like is None else from_bytes(data, actions=like.actions, features=like.features)
        trials.append(Trial(recipe.given(), Score.of([mean for mean, _ in own]), best))
    return sorted(trials, key=lambda trial: -trial.score.mean)


@dataclass(frozen=True)
class _Job:
    source: Source
    like: Any
    steps: int | None
    seconds: float | None
    episodes: int

    def cast(self, game: Any, recipe: Recipe, seed: int) -> Any:
        if self.like is None:
            if is_play(game):
                raise TypeError("to tune on a play function, say what to train: tune(play, grid, policy=blank_policy)")
            return recipe.controller(recipe.policy(game, seed))
        players = self.like if isinstance(self.like, (list, tuple)) else [self.like]
        blanks = {policy: recipe.variant(policy, seed) for policy in map(_policy_of, players)}
        seats = [
            Crowd(blanks[player.policy], len(player), controller=recipe.controller)
            if isinstance(player, Crowd)
            else recipe.controller(blanks[player])
            for player in players
        ]
        return seats if players is self.like else seats[0]

    def run(self, recipe: Recipe, seed: int) -> tuple[float, bytes]:
        with opened(self.source) as game:
            cast = self.cast(game, recipe, seed)
            train(cast, game, steps=self.steps, seconds=self.seconds, seed=seed, workers=1)
            players = [seat if isinstance(seat, Crowd) else seat.policy for seat in seats_of(cast)]
            judged = players if isinstance(cast, list) else players[0]
            score = evaluate(judged, game, episodes=self.episodes, seed=seed + 1_000_000)
            return score.mean, _policy_of(players[0]).to_bytes()


def _policy_of(player: Player) -> Policy[Action]:
    if not isinstance(player, (Policy, Crowd)):
        raise TypeError(f"policy must be a policy, a list of them or a crowd; got {show(player)}")
    return player.policy if isinstance(player, Crowd) else player


def _run_there(sent: bytes, recipe: Recipe, seed: int) -> tuple[float, bytes]:
    job: _Job = pickle.loads(sent)
    return job.run(recipe, seed)
