"""A policy from play logs."""

import json
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.states import Plain
from ...support.checks import Record, fraction, options, show
from ..text.cells import lookalikes
from ..text.decoding import SavedFile, explaining
from ..text.sheets import Sheet
from .agreement import measure_agreement
from .blanks import blank_for, policy_for
from .grouping import group
from .opening import RECORDED, open_log
from .reading import Log, Vocabulary, experience
from .roles import HEADINGS, Columns, find_roles, known_headings

Name = str | os.PathLike[str]
Opened = list[tuple[Path, Sheet, Record | None]]
"""Each log, with its settings if a Recorder wrote it."""


@dataclass(frozen=True)
class Coverage:
    rows: int
    skipped: int
    """Rows with no known next state (the last of an NPC whose episode had not ended), rows with no state, action
    or reward, and torn lines."""
    states: int
    actions: int
    pairs: int
    """Of states times actions, how many were logged."""
    seen_once: int
    dead_ends: int
    """States that were reached but never acted in, so that their future is unknown."""
    unused_columns: tuple[str, ...] = ()
    lookalikes: tuple[tuple[Plain, ...], ...] = ()
    """Groups of states, or of actions, that differ only in letter case or Unicode form."""
    agreement: float | None = None
    """When imitating: on stretches held back from a first training, how often the whole action was the logged one."""
    example: str = field(default="", compare=False)
    """A state as it was read."""
    commonest: float | None = None
    """The agreement that always playing the commonest action scores on the same stretches."""


def learn(
    logs: Name | Sequence[Name], *, gamma: float | None = None, like: Policy[Action] | None = None,
    columns: Columns | None = None, dqn: bool = False, imitate: bool = False, encoding: str = "utf-8",
    header: int | None = None,
) -> tuple[Policy[Action], Coverage]:  # fmt: skip
    """The best policy for the world that CSV, TSV, JSON, Parquet or .npz logs describe.

    gamma: by default that of `like` or of a `Recorder`'s log, or else 0.75.
    like: a policy whose kind, actions, features and settings to use.
    columns: the column or columns of each role that has no usual heading: state, action, reward, next_state,
        done, truncated, npc, episode, legal, next_legal, suggestion. In separated text, a position from 0 will do.
    dqn: train a network. So does a `Recorder`'s log whose senses or actions a table cannot hold.
        Continuous actions give an `ActorCritic` either way.
    imitate: learn to play as the log does, which needs no rewards.
    encoding: that of text files with no byte-order mark. header: their header's line, from 1; 0 if there is none.
    """
    if wrong := [role for role in columns or () if role not in HEADINGS]:
        raise ValueError(f"columns names {show(wrong[0])}; the roles are {options(wrong[0], HEADINGS)}")
    paths = [Path(path) for path in ([logs] if isinstance(logs, (str, os.PathLike)) else logs)]
    with tempfile.TemporaryDirectory() as scratch:
        files: Opened = []
        for path in paths:
            with explaining(f"cannot read {path}"):
                files.append(
                    (path, *open_log(SavedFile(path, scratch), known_headings(columns or {}), encoding, header))
                )
        like = like or _recorded(files)
        _check_history(files, getattr(like, "history", 0))
        gamma = fraction((like.gamma if like else 0.75) if gamma is None else gamma, "gamma")
        read = _read(files, columns or {}, like, gamma, imitate)
        states, actions = Vocabulary(read, "state", "next_state"), Vocabulary(read, "action", "suggestion")
        like = blank_for(like, states, actions, network=dqn)
        policy = like.blank(like.actions, like.features, gamma, seed=0)
        keys = states.checked(policy.identify)
        logged, held = experience(read, states, actions, policy)

    agreement = commonest = None
    if imitate:
        agreement, commonest = measure_agreement(like.blank(like.actions, like.features, gamma, seed=0), logged, held)
        policy.imitate(logged)
    else:
        policy.study(logged)

    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    choices = {action: place for place, action in enumerate(dict.fromkeys(logged.actions))}
    state = np.array([places[key] for key in keys])[logged.state]
    action = np.array([choices[action] for action in logged.actions])[logged.action]
    counts = np.bincount(np.unique(state * len(choices) + action, return_inverse=True)[1], logged.count)
    first_lines = sum(settings is not None for _, _, settings in files)
    rows = int(sum(log.count.sum() + log.groups.empty for log in read)) - first_lines
    return policy, Coverage(
        rows=rows,
        skipped=rows - int(counts.sum()),
        states=len(places),
        actions=len(policy.actions) if policy.core.actions.listed else len(choices),
        pairs=int(np.count_nonzero(counts)),
        seen_once=int(np.sum(counts == 1)),
        dead_ends=len(places) - len(np.unique(state[logged.count > 0])),
        unused_columns=tuple(dict.fromkeys(name for log in read for name in _unused(log))),
        lookalikes=tuple(map(tuple, [*lookalikes(places), *lookalikes(choices)])),
        agreement=agreement,
        commonest=commonest,
        example=policy.describe(states.values[0]),
    )


def _read(files: Opened, chosen: Columns, like: Policy[Action] | None, gamma: float, imitate: bool) -> list[Log]:
    usual: dict[str, Sequence[str]] = {}
    if like is not None:
        usual = {"state": list(like.features or ()), "action": [name for name in like.core.actions.names if name]}
    logs = []
    for path, sheet, settings in files:
        with explaining(f"cannot read {path}"):
            roles = find_roles(
                sheet, chosen, {} if settings else usual, ["state", "action"] + ["reward"] * (not imitate)
            )
            if settings:
                roles |= {role: [sheet.place_of(role)] for role in ("late", "intervals")}
            groups = group(sheet, roles, gamma, hold_back=imitate)
        logs.append(Log(path, sheet, roles, groups, keep_all=imitate))
    if len({(len(log.roles["state"]), len(log.roles["action"])) for log in logs}) != 1:
        raise ValueError("give at least one log, and the same number of state and action columns in each")
    if not any(log.count[log.kept].any() for log in logs):
        raise ValueError(f"{logs[0].path} has no complete transitions to learn from")
    return logs


def _check_history(files: Opened, needed: int) -> None:
    for path, _, settings in files:
        if (held := (settings or {}).get("history", 0)) < needed:
            raise ValueError(
                f"{path} holds a history of {held} decisions, and the policy needs {needed}. "
                f"Record the log with a Recorder on a policy with history={needed}."
            )


def _unused(log: Log) -> list[str]:
    used = {log.sheet.names[place] for places in log.roles.values() for place in places}
    return [name for name in log.sheet.names if name not in {"", *used, *(RECORDED if "late" in log.roles else ())}]


def _recorded(files: Opened) -> Policy[Action] | None:
    """A policy for a Recorder's settings: a table, if one can hold them."""
    policies = []
    for path, _, settings in files:
        if settings is not None:
            try:
                policies.append(policy_for(settings))
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                raise ValueError(f"{path}: the recorder's first line is damaged ({error})") from None
    if len({json.dumps([policy.pack_settings()["features"], policy.interval]) for policy in policies}) > 1:
        raise ValueError("these logs were recorded with different features or intervals; learn from them apart")
    return policies[0] if policies else None
