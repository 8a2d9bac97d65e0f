"""Arguments and printing for `brain-sandbox`."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console
from rich.table import Table

import brain

from .arena import enemy
from .arena import training as arena
from .duel import training as duel
from .hunt import pack
from .hunt import training as hunt
from .launch import NoDisplayError, launch
from .recipes import RECIPES
from .saves import shipped
from .skirmish import commander
from .skirmish import training as skirmish

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
PolicyFile = Annotated[Path | None, typer.Option(help="A policy file to play against; it is only read.")]


@app.callback(invoke_without_command=True)
def sandbox(context: typer.Context, policy: PolicyFile = None) -> None:
    """Five small games whose NPCs learn while you play. With no command, opens the menu."""
    if context.invoked_subcommand is None:
        try:
            play("hunt" if policy else "menu", policy)
        except NoDisplayError as error:
            print(f"There is {error}.\nA blank pack will learn to hunt here in the terminal instead.\n")
            _terminal_demo()


@app.command()
def play(
    mode: Annotated[Literal["menu", "arena", "hunt", "duel", "lab", "skirmish"], typer.Argument()] = "menu",
    policy: PolicyFile = None,
    world: Annotated[Path | None, typer.Option(help="A Lab world to open.")] = None,
    size: Annotated[tuple[int, int], typer.Option(help="The window's width and height.")] = (1280, 720),
    screenshot: Annotated[Path | None, typer.Option(help="Run --frames frames, save a picture and exit.")] = None,
    frames: Annotated[int, typer.Option(min=0)] = 60,
) -> None:
    """Open a mode."""
    if (policy and mode == "menu") or (world and mode != "lab"):
        raise ValueError("--policy needs a mode, as in 'play hunt --policy FILE', and --world needs 'play lab'")
    launch(mode, policy, world, size, screenshot, frames)


@app.command()
def score(
    mode: Literal["arena", "hunt", "duel", "skirmish"],
    seed: Seed = 0,
    games: Annotated[int | None, typer.Option(min=8, help="800, or in Arena and Skirmish 400.")] = None,
    policy: Annotated[Path | None, typer.Option(help="Score this policy in place of the shipped one.")] = None,
    levels: Annotated[bool, typer.Option("--levels", help="Score Hunt's easy, normal and hard instead.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the means as JSON.")] = False,
) -> None:
    """Measure a mode's NPCs against scripted players. Needs no display."""
    if levels and mode != "hunt":
        raise ValueError("--levels is for hunt")
    if mode == "duel":
        if policy:
            raise ValueError("--policy is not for duel: the duel's opponent always starts blank")
        title, scores = "Share of decided exchanges won in the first minute", duel.score(seed, games or 800)
    elif mode == "arena":
        title = "Share of rounds won against four scripted players"
        scores = arena.score(enemy.KIND.load(policy or shipped("arena")), seed, games or 400)
    elif mode == "skirmish":
        title = "Share of battles won against the best script"
        scores = skirmish.score(commander.KIND.load(policy or shipped("skirmish")), seed, games or 400)
    else:
        title, games = "Ticks to capture on new mazes, at most 300", games or 800
        scored, network = pack.KIND.load(policy or shipped("hunt")), brain.load(shipped("hunt-dqn"))
        scores = hunt.score_skills(scored, seed, games) if levels else hunt.score(scored, network, seed, games)
    if as_json:
        print(json.dumps({name: round(result.mean, 4) for name, result in scores.items()}))
        return
    table = Table("", "mean", "95% interval", title=title, min_width=56)
    for name, result in scores.items():
        table.add_row(name, f"{result.mean:.3g}", f"{result.low:.3g} to {result.high:.3g}")
    Console().print(table)


@app.command()
def train(
    mode: Literal["arena", "hunt", "skirmish"],
    output: Annotated[Path, typer.Option("--output", "-o", help="The policy file to write.")],
    games: Annotated[int | None, typer.Option(min=1, help="About so many; by default as for the shipped one.")] = None,
    seed: Seed = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the output file.")] = False,
) -> None:
    """Pretrain a veteran, a pack or a commander. Needs no display; stopping it saves what has been learned."""
    if not output.parent.is_dir() or output.is_dir():
        raise ValueError(f"cannot write {output}: give a file in a folder that exists")
    if not overwrite and output.exists() and output.stat().st_size:
        raise ValueError(f"{output} exists; give --overwrite to replace it")
    recipe = RECIPES[mode]
    policy = recipe.blank(seed)
    try:
        recipe.pretrain(policy, games * recipe.per_game if games else recipe.steps, seed, True)
    finally:
        policy.save(output)
    print(f"Saved {output} after {policy.decisions:,} decisions")


def _terminal_demo() -> None:
    policy, trial = pack.blank(0), hunt.fresh_games(0, 200)
    before = hunt.time_to_capture(pack.pack_of(policy, learning=False), trial)
    chases = hunt.practice(pack.pack_of(policy, learning=True), 0)
    played = 0
    for batch in 50, 50, 100, 200, 400, 800, 1600:
        played += batch
        ticks = brain.Score.of([chase.ticks for chase in islice(chases, batch)]).mean
        print(f"{played:>5} games {'#' * round(ticks / 5):<50} {ticks:.0f} ticks to capture", flush=True)
    after = hunt.time_to_capture(pack.pack_of(policy, learning=False), trial)
    print(f"\nOn new mazes: {before.mean:.0f} ticks to capture before, {after.mean:.0f} after.")
