"""Trying a grid of settings on several seeds, on all cores or a Dask cluster."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ...loading import from_bytes
from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.states import Plain
from ...support.checks import options, show, whole
from ...support.extras import needs
from . import cluster
from .episodes import evaluate, train
from .results import Score
from .runs import Recipe, Source, opened


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Plain]
    score: Score
    """Over seeds: each seed's policy counts once."""
    policy: Policy[Action]
    """That of the best seed."""


def tune(
    env: Source,
    grid: Mapping[str, Sequence[Plain]],
    *,
    steps: int,
    seeds: int = 3,
    seed: int = 0,
    episodes: int = 100,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Trial]:
    """Train every combination in `grid` on `seeds` seeds from `seed`, and rank them, best first.

    workers: processes; all cores by default. scheduler: a Dask scheduler's address, to run there instead.
    The result depends on neither.
    """
    for name, choices in grid.items():
        if name not in vars(Recipe()):
            raise ValueError(f"cannot tune {show(name)}; the settings are {options(name, vars(Recipe()))}")
        whole(len(choices), f"the number of values for {name}", 1)
    recipes = [Recipe(**dict(zip(grid, choice, strict=True))) for choice in product(*grid.values())]
    tried = range(whole(seed, "seed"), seed + whole(seeds, "seeds", 1))
    steps, episodes = whole(steps, "steps", 1), whole(episodes, "episodes", 1)
    with opened(env) as sample:
        for recipe in recipes:  # a bad setting is refused before any work is done
            recipe.controller(recipe.policy(sample, 0))
    jobs = [(env, recipe, each, steps, episodes) for recipe in recipes for each in tried]
    if scheduler is not None:
        results = cluster.run(_run, jobs, scheduler)
    else:
        with needs("train"):
            import joblib
        pool = joblib.Parallel(-1 if workers is None else whole(workers, "workers", 1), batch_size=1)
        results = pool(joblib.delayed(_run)(*job) for job in jobs)
    trials = []
    for number, recipe in enumerate(recipes):
        runs = results[number * seeds : (number + 1) * seeds]
        best = max(runs, key=lambda run: run[0])[1]
        trials.append(Trial(recipe.given(), Score.of([mean for mean, _ in runs]), from_bytes(best)))
    return sorted(trials, key=lambda trial: -trial.score.mean)


def _run(source: Source, recipe: Recipe, seed: int, steps: int, episodes: int) -> tuple[float, bytes]:
    with opened(source) as env:
        policy = recipe.policy(env, seed)
        train(recipe.controller(policy), env, steps=steps, seed=seed)
        return evaluate(policy, env, episodes=episodes, seed=seed + 1_000_000).mean, policy.to_bytes()
