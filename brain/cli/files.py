"""The commands that work on logs, tables and policy files."""

import warnings
from pathlib import Path
from typing import Annotated, Literal

import typer

import brain

from .printing import Gamma, Json, Output, check_output, named_alike, printable, report, table

Column = Annotated[str | None, typer.Option(help="The column's name if it is not a usual one, or its position from 0.")]
Columns = Annotated[list[str] | None, typer.Option(help="The columns' names or positions from 0, with commas between.")]
Like = Annotated[Path | None, typer.Option(help="A policy file whose actions, features and settings to use.")]
Encoding = Annotated[str, typer.Option(help="That of text with no byte-order mark, as in cp1252.")]
Header = Annotated[int | None, typer.Option(min=0, help="The header's line, from 1; 0 if there is none.")]


def _split(texts: list[str] | None) -> list[str] | None:
    return [part.strip() for text in texts for part in text.split(",")] if texts else None


def learn(
    logs: Annotated[list[Path], typer.Argument(help="CSV, TSV, JSON, Parquet or .npz.")],
    output: Output,
    gamma: Gamma = None,
    like: Like = None,
    state: Columns = None,
    action: Columns = None,
    reward: Column = None,
    next_state: Columns = None,
    done: Column = None,
    truncated: Column = None,
    npc: Column = None,
    episode: Column = None,
    dqn: Annotated[bool, typer.Option("--dqn", help="A neural network in place of a table.")] = False,
    imitate: Annotated[bool, typer.Option("--imitate", help="Learn to play as the logs do; needs no rewards.")] = False,
    encoding: Encoding = "utf-8",
    header: Header = None,
    as_json: Json = False,
) -> None:
    """Learn the best play from play logs, or imitate them."""
    check_output(output, like, *logs)
    columns = {"reward": reward, "done": done, "truncated": truncated, "npc": npc, "episode": episode}
    several = {"state": _split(state), "next_state": _split(next_state), "action": _split(action)}
    model = brain.load(like) if like else None
    policy, seen = brain.learn(
        logs,
        gamma=gamma,
        like=model,
        columns={**columns, **several},
        dqn=dqn,
        imitate=imitate,
        encoding=encoding,
        header=header,
    )
    policy.save(output)
    text = f"Saved {output}: a {type(policy).__name__} from {seen.rows:,} rows, "
    text += f"with {seen.states:,} states and {seen.actions:,} actions.\n"
    if not imitate:
        text += (
            f"Coverage: {seen.pairs / (seen.states * seen.actions):.0%} of states x actions; {seen.seen_once:,} pairs "
            f"seen only once; {seen.dead_ends:,} states never acted in; {seen.skipped:,} incomplete rows skipped."
        )
    elif seen.agreement is None:
        text += "The log is too short, or changes action too seldom, to hold stretches back and measure agreement."
    else:
        text += f"Agreement with the log on stretches held back: {seen.agreement:.1%}. "
        text += f"Always playing the commonest action scores {seen.commonest:.1%}."
    if seen.unused_columns:
        text += f"\nColumns not used: {', '.join(map(printable, seen.unused_columns))}. See --help to give one a role."
    report(as_json, seen, f"{text}\nStates look like {printable(seen.example)}{named_alike(seen.lookalikes)}")


def import_(
    table: Annotated[Path, typer.Argument(help="NumPy, JSON, a printed dict, or wide or long CSV.")],
    output: Output,
    actions: Annotated[list[str] | None, typer.Option(help="Names for the actions, with commas between.")] = None,
    columns: Annotated[list[str] | None, typer.Option(help="Which action columns to keep, as in 0,1.")] = None,
    state: Annotated[list[str] | None, typer.Option(help="The state's columns, as in x,y or 0,1; or none.")] = None,
    outer: Annotated[Literal["states", "actions"] | None, typer.Option(help="What a nested dict's keys are.")] = None,
    gamma: Gamma = None,
    like: Like = None,
    encoding: Encoding = "utf-8",
    header: Header = None,
    as_json: Json = False,
) -> None:
    """Make a policy from a table of values."""
    check_output(output, table, like)
    kept = _split(columns) or []
    if not all(place.isdecimal() for place in kept):
        raise ValueError(f"--columns takes positions from 0, as in 0,1; got {','.join(kept)}")
    model = brain.load(like) if like else None
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        policy = brain.import_table(
            table, actions=_split(actions), columns=[*map(int, kept)], gamma=gamma, like=model,
            state=[] if state == ["none"] else _split(state), outer=outer, encoding=encoding, header=header,
        )  # fmt: skip
    notes = [printable(warning.message) for warning in caught]
    policy.save(output)
    found = brain.inspect(policy, top=1)
    names = ", ".join(map(printable, found.actions[:12]))
    text = f"Saved {output}: {len(policy):,} states, {len(found.actions)} actions ({names})"
    text += f"\nStates look like {printable(policy.describe(policy.states()[0]))}" if len(policy) else ""
    record = {"states": len(policy), "actions": found.actions, "lookalikes": found.lookalikes, "notes": notes}
    text += "".join(f"\nNote: {note}" for note in notes)
    report(as_json, record, text + named_alike(found.lookalikes))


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
        lines.append(f"{found.states:,}{possible} states met; {found.tried:.0%} of their actions have a value")
    for title, states in ("Most visited", found.most_visited), ("Least sure", found.unsure):
        if states and not as_json:
            rows = ((each.state, each.best, f"{each.lead:.3g}", f"{each.visits:,}") for each in states)
            lines.append(table(title, ["state", "best", "lead", "visits"], rows))
    if found.idle_features:
        lines.append(f"Features that never change the choice: {', '.join(map(printable, found.idle_features))}")
    lines += [printable(each) for each in (found.earnings, *found.findings) if each]
    report(as_json, found, "\n".join(lines) + named_alike(found.lookalikes))


def plot(
    file: Path,
    output: Output,
    features: Annotated[list[str] | None, typer.Option(help="The two to map, with a comma between.")] = None,
) -> None:
    """Draw the learning curve, choices and values as .png or .svg."""
    check_output(output, file)
    brain.plot(brain.load(file), output, features=_split(features))
    print(f"Saved {output}")
