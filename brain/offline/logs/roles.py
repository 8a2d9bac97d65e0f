"""Which of a log's columns is the state, the action, the reward and so on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...support.checks import options, show
from ..text.cells import heading

Columns = Mapping[str, str | Sequence[str] | None]

_SINGULAR = {
    "state": ["state", "s", "obs", "observation"],
    "action": ["action", "a"],
    "reward": ["reward", "r"],
    "next_state": ["nextstate", "sp", "s'", "s2", "newstate", "nextobs", "nextobservation"],
    "done": ["terminated", "termination", "terminal", "isterminal", "ended", "done", "isdone"],
    "truncated": ["truncated", "truncation", "timeout", "timedout", "timelimit", "timelimit.truncated", "istruncated"],
    "npc": ["npc", "npcid", "agent", "agentid"],
    "episode": ["episode", "episodeid"],
    "legal": ["legal", "legalaction", "actionmask"],
    "next_legal": ["nextlegal", "nextactionmask"],
    "suggestion": ["suggestion", "suggested", "suggest"],
}
HEADINGS = {role: [*names, *(f"{name}s" for name in names if len(name) > 2)] for role, names in _SINGULAR.items()}
EITHER_END = {"done", "dones", "isdone"}
"""Headings that by custom are true for a time limit too."""


def _asked(chosen: Columns, role: str) -> list[str]:
    asked = chosen.get(role) or []
    return [asked] if isinstance(asked, str) else list(asked)


def is_header(row: Sequence[str], chosen: Columns) -> int:
    """How many of the roles that every log has are named in the row."""
    cells = set(map(heading, row))
    wanted = [_asked(chosen, role) or HEADINGS[role] for role in ("state", "action", "reward")]
    return sum(not cells.isdisjoint(map(heading, names)) for names in wanted)


def find_roles(
    path: Path, names: Sequence[str], chosen: Columns, usual: Mapping[str, Sequence[str]], required: Sequence[str]
) -> dict[str, list[int]]:
    """The places of each role's columns. `usual` has a policy's own names for the state's and the action's."""
    headings = [heading(name) for name in names]
    free = set(headings) - {heading(name) for role in HEADINGS for name in _asked(chosen, role)}
    roles: dict[str, list[int]] = {}
    for role, customary in HEADINGS.items():
        asked = _asked(chosen, role)
        if missing := [name for name in asked if heading(name) not in headings]:
            raise ValueError(f"{path} has no column {show(missing[0])}; it has {options(missing[0], names)}")
        spread = [f"next{headings[place]}" for place in roles["state"]] if role == "next_state" else usual.get(role, ())
        found = [*map(heading, asked)] or [*map(heading, spread)]
        if not asked and not (found and free.issuperset(found)):
            found = [name for name in customary if name in free][:1]
        if not found and role in required:
            raise ValueError(f"{path} has no {role} column among {show(list(names))}; name it with --{role}")
        if twice := [name for name in found if headings.count(name) > 1]:
            raise ValueError(f"{path} has two columns called {show(twice[0])}")
        roles[role] = [headings.index(name) for name in found]
        free.difference_update(found)
    if len(roles["next_state"]) not in (0, len(roles["state"])):
        raise ValueError(f"{path}: give --next-state as many columns as --state")
    return roles
