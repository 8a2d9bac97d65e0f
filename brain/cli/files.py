"""The commands that work on logs, tables and policy files."""

from pathlib import Path
from typing import Annotated

import typer

import brain

from .printing import Gamma, Json, Output, check_output, printable, report, table

Column = Annotated[str | None, typer.Option(help="The column's name, if it is not a usual one.")]
Columns = Annotated[list[str] | None, typer.Option(help="The columns' names, with commas between.")]
Like = Annotated[Path | None, typer.Option(help="A policy file whose actions and features to use.")]


def _split(texts: list[str] | None) -> list[str] | None:
    return [part.strip() for text in texts for part in text.split(",")] if texts else None


def learn(
    logs: Annotated[list[Path], typer.Argument(help="CSV, TSV, JSON Lines or Parquet.")],
    output: Output,
    gamma: Gamma = None,
    like: Like = None,
    state: Columns = None,
    action: Column = None,
    reward: Column = None,
    next_state: Columns = None,
    done: Column = None,
    truncated: Column = None,
    npc: Column = None,
    episode: Column = None,
    as_json: Json = False,
) -> None:
    """Solve the world that play logs describe."""
    check_output(output, like, *logs)
    columns = {"action": action, "reward": reward, "done": done, "truncated": truncated, "npc": npc, "episode": episode}
    states = {"state": _split(state), "next_state": _split(next_state)}
    policy, seen = brain.learn(
        logs, gamma=gamma, like=brain.load(like) if like else None, columns={**columns, **states}
    )
    policy.save(output)
    text = (
        f"Saved {output}: {seen.states:,} states and {seen.actions} actions from {seen.rows:,} rows.\n"
        f"Coverage: {seen.pairs / (seen.states * seen.actions):.0%} of states x actions; {seen.seen_once:,} pairs seen "
        f"only once; {seen.dead_ends:,} states never acted in; {seen.skipped:,} rows with no next state skipped."
    )
    if seen.unused_columns:
        text += f"\nColumns not used: {', '.join(map(printable, seen.unused_columns))}. See --help to give one a role."
    report(as_json, seen, text + f"\nStates look like {printable(policy.describe(policy.states()[0]))}")


def import_(
    table: Annotated[Path, typer.Argument(help=".npy, JSON, or wide or long CSV.")],
    output: Output,
    actions: Annotated[list[str] | None, typer.Option(help="Names for the actions, with commas between.")] = None,
    columns: Annotated[list[str] | None, typer.Option(help="Which action columns to keep, as in 0,1.")] = None,
    gamma: Gamma = None,
    like: Like = None,
    as_json: Json = False,
) -> None:
    """Make a policy from a table of values."""
    check_output(output, table, like)
    kept = _split(columns) or []
    if not all(place.isdecimal() for place in kept):
        raise ValueError(f"--columns takes positions from 0, as in 0,1; got {','.join(kept)}")
    policy = brain.import_table(
        table, actions=_split(actions), columns=[*map(int, kept)], gamma=gamma, like=brain.load(like) if like else None
    )
    policy.save(output)
    names = ", ".join(map(printable, policy.actions[:12]))
    text = f"Saved {output}: {len(policy):,} states, {len(policy.actions)} actions ({names})"
    text += f"\nStates look like {printable(policy.describe(policy.states()[0]))}" if len(policy) else ""
    report(as_json, {"states": len(policy), "actions": policy.actions}, text)


def export(file: Path, output: Output) -> None:
    """Write a table's values as .csv or .json."""
    check_output(output, file)
    brain.export_table(brain.load(file), output)
    print(f"Saved {output}")


def inspect(
    file: Path, top: Annotated[int, typer.Option(min=0, help="States per list.")] = 8, as_json: Json = False
) -> None:
    """Say what a policy has learned."""
    found = brain.inspect(brain.load(file), top=top)
    lines = [
        f"{found.kind}, gamma {found.gamma:g}, interval {found.interval:g} s, {found.decisions:,} decisions",
        f"actions: {', '.join(map(printable, found.actions))}",
        *(f"feature {printable(name)}: {kind}" for name, kind in (found.features or {}).items()),
    ]
    if found.states is not None:
        possible = f" of {found.possible_states:,}" if found.possible_states else ""
        lines.append(f"{found.states:,}{possible} states met; {found.tried:.0%} of their actions tried")
    for title, states in ("Most visited", found.most_visited), ("Least sure", found.unsure):
        if states and not as_json:
            rows = ((each.state, each.best, f"{each.lead:.3g}", f"{each.visits:,}") for each in states)
            lines.append(table(title, ["state", "best", "lead", "visits"], rows))
    if found.idle_features:
        lines.append(f"Features that never change the choice: {', '.join(map(printable, found.idle_features))}")
    report(as_json, found, "\n".join(lines))


def plot(
    file: Path,
    output: Output,
    features: Annotated[list[str] | None, typer.Option(help="The two to map, with a comma between.")] = None,
) -> None:
    """Draw the learning curve, choices and values as .png or .svg."""
    check_output(output, file)
    brain.plot(brain.load(file), output, features=_split(features))
    print(f"Saved {output}")
