"""The commands that run an environment."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import brain

from .printing import Gamma, Json, Output, check_output, report, table

Env = Annotated[
    str, typer.Argument(help="module:play for your game's own loop, a Gymnasium id, module:Id, or module:factory.")
]
_BLANK_HELP = (
    "For module:play, module:name of a blank policy, or of a function that makes one; by default module:policy."
)
Workers = Annotated[int | None, typer.Option(help="Processes; by default all cores, where that helps.")]
Scheduler = Annotated[str | None, typer.Option(help="A Dask scheduler's address.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same result.")]
Network = Annotated[bool, typer.Option("--dqn", help="A neural network in place of a table.")]
Interval = Annotated[float | None, typer.Option(help="The game seconds that one step stands for; 0.2 if not given.")]
Choices = Annotated[str | None, typer.Option(help="Values to try, with commas between.")]


def train(
    env: Env,
    output: Output,
    steps: Annotated[int | None, typer.Option(help="The budget; 200,000 unless --seconds is given.")] = None,
    seconds: float | None = None,
    seed: Seed = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the output file.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh, replacing the output file.")] = False,
    checkpoint: Annotated[float, typer.Option(help="Seconds between saves.")] = 30.0,
    gamma: Gamma = None,
    interval: Interval = None,
    bins: Annotated[int | None, typer.Option(help="Bins for each number in a Box observation.")] = None,
    alpha: Annotated[float | None, typer.Option(help="A constant learning rate, in place of one that falls.")] = None,
    epsilon: Annotated[float | None, typer.Option(help="The chance of exploring.")] = None,
    rule: Annotated[str | None, typer.Option(help="q, sarsa or expected_sarsa.")] = None,
    traces: Annotated[float | None, typer.Option(help="Lambda.")] = None,
    planning: Annotated[int | None, typer.Option(help="Model backups per step.")] = None,
    dqn: Network = False,
    algorithm: Annotated[str | None, typer.Option(help="For continuous actions: sac, td3 or ddpg.")] = None,
    blank: Annotated[str | None, typer.Option("--policy", help=_BLANK_HELP)] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Train in your game's own loop, or in an environment. Stopping it saves."""
    from ..offline.training.recipes import Recipe, opened

    check_output(output)
    if resume and overwrite:
        raise ValueError("give --resume to go on, or --overwrite to start afresh, but not both")
    if not (resume or overwrite) and output.exists() and output.stat().st_size:
        raise ValueError(f"{output} exists; give --resume to go on from it, or --overwrite to replace it")
    recipe = Recipe(
        gamma=gamma, bins=bins, alpha=alpha, epsilon=epsilon, rule=rule, traces=traces, planning=planning, dqn=dqn,
        algorithm=algorithm, interval=interval,
    )  # fmt: skip
    steps = 200_000 if steps is None and seconds is None else steps
    with opened(env) as game:
        like = _blank(env, game, blank)
        if resume:
            policy = brain.load(output, interval=interval, **_shape(like))
        else:
            policy = recipe.policy(game, seed) if like is None else recipe.variant(like, seed)
        other_kind = dqn and policy.kind != brain.DQN.kind
        if resume and (bins or algorithm or gamma not in (None, policy.gamma) or other_kind):
            raise ValueError(f"--resume keeps the kind, algorithm, gamma and bins of {output}; leave those options out")
        before, npc = policy.decisions, recipe.controller(policy)
        try:
            history = brain.pretrain(
                npc, game, output, checkpoint=checkpoint, steps=steps, seconds=seconds, seed=seed, progress=not as_json,
                workers=workers, scheduler=scheduler,
            )  # fmt: skip
        except KeyboardInterrupt:
            print(f"Stopped. {output} has {policy.decisions:,} decisions; --resume goes on.", file=sys.stderr)
            raise typer.Exit(130) from None
    recent = brain.Score.of(history.returns[-100:]).mean if history.returns else None
    record = {"steps": policy.decisions - before, "episodes": len(history.returns), "recent_return": recent}
    text = f"Saved {output} after {record['steps']:,} steps and {len(history.returns):,} episodes"
    report(as_json, record, f"{text}. In a game it decides every {policy.interval:g} s (--interval).")


def evaluate(
    file: Path,
    env: Env,
    episodes: int = 100,
    seed: Seed = None,
    skill: float = 1.0,
    max_steps: int | None = None,
    blank: Annotated[
        str | None, typer.Option("--policy", help="module:name of a policy with the game's own enums.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score a policy, beside random play."""
    from ..offline.training.recipes import opened

    with opened(env) as game:
        policy = brain.load(file, **_shape(_blank(env, game, blank, needed=False)))
        score, random = (
            brain.evaluate(policy, game, episodes=episodes, seed=seed, skill=each, max_steps=max_steps)
            for each in (skill, 0)
        )
    report(as_json, vars(score) | {"random": random}, f"policy {score}\nrandom {replace(random, script=None)}")


def tune(
    env: Env,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to save the best policy.")] = None,
    steps: Annotated[
        int | None, typer.Option(help="For each setting and seed; 50,000 unless --seconds is given.")
    ] = None,
    seconds: float | None = None,
    seeds: Annotated[int, typer.Option(help="How many seeds each setting gets.")] = 3,
    seed: Annotated[int, typer.Option(help="The first seed.")] = 0,
    episodes: int = 100,
    workers: Workers = None,
    scheduler: Scheduler = None,
    blank: Annotated[str | None, typer.Option("--policy", help=_BLANK_HELP)] = None,
    gamma: Choices = None,
    bins: Choices = None,
    alpha: Choices = None,
    epsilon: Choices = None,
    rule: Choices = None,
    traces: Choices = None,
    planning: Choices = None,
    algorithm: Choices = None,
    interval: Choices = None,
    hidden: Annotated[str | None, typer.Option(help="Layer sizes to try, as in 64x64,128x64.")] = None,
    learning_rate: Choices = None,
    batch: Choices = None,
    n_steps: Choices = None,
    train_every: Choices = None,
    history: Choices = None,
    dqn: Network = False,
    as_json: Json = False,
) -> None:
    """Rank a grid of settings. With none given, tries a few of epsilon and planning."""
    from ..offline.text.cells import read_names
    from ..offline.training.recipes import is_continuous, opened

    given = {
        "gamma": gamma,
        "bins": bins,
        "alpha": alpha,
        "epsilon": epsilon,
        "rule": rule,
        "traces": traces,
        "planning": planning,
        "algorithm": algorithm,
        "interval": interval,
        "learning_rate": learning_rate,
        "batch": batch,
        "n_steps": n_steps,
        "train_every": train_every,
        "history": history,
    }
    grid = {name: [read_names([each])[each] for each in text.split(",")] for name, text in given.items() if text}
    if hidden:
        grid["hidden"] = [_layers(sizes) for sizes in hidden.split(",")]
    with opened(env) as game:
        like = _blank(env, game, blank)
        if not grid:
            is_table = not (dqn or is_continuous(game)) if like is None else isinstance(like, brain.QTable)
            grid = {"epsilon": [0.1, 0.2, 0.4]} | ({"planning": [0, 10]} if is_table else {})
    grid |= {"dqn": [True]} if dqn else {}
    if output:
        check_output(output)
    trials = brain.tune(
        env, grid, steps=50_000 if steps is None and seconds is None else steps, seconds=seconds, policy=like,
        seeds=seeds, seed=seed, episodes=episodes, workers=workers, scheduler=scheduler,
    )  # fmt: skip
    if output:
        trials[0].policy.save(output)
    text = table(
        "Best first",
        [*trials[0].settings, "mean return"],
        ([*trial.settings.values(), trial.score] for trial in trials),
    )
    record = [{"settings": trial.settings, **vars(trial.score)} for trial in trials]
    report(as_json, record, text + (f"\nSaved the best policy as {output}" if output else ""))


def _layers(sizes: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, sizes.split("x")))
    except ValueError:
        raise ValueError(f"--hidden takes layer sizes, as in 64x64,128x64; got {sizes!r}") from None


def _blank(name: str, game: object, given: str | None, needed: bool = True) -> brain.Policy | None:
    """The policy that the game's module describes. An environment describes its own."""
    from ..offline.training.games import is_play
    from ..offline.training.recipes import blank_policy, named

    usual = f"{name.partition(':')[0]}:policy"
    if given is None and not (is_play(game) and (needed or named(usual))):
        return None
    return blank_policy(given or usual)


def _shape(like: brain.Policy | None) -> dict[str, Any]:
    """For `load`: a file holds only the names of enum members."""
    return {} if like is None else {"actions": like.actions, "features": like.features}
