"""Which of a log's columns is the state, the action, the reward and so on."""

from collections.abc import Mapping, Sequence

from ...support.checks import show
from ..text.cells import heading
from ..text.sheets import Sheet

Columns = Mapping[str, str | int | Sequence[str | int] | None]
"""For each role, its column or columns: by name or, in separated text, by position from 0."""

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


def _asked(chosen: Columns, role: str) -> Sequence[str | int]:
    asked = chosen.get(role)
    return [asked] if isinstance(asked, (str, int)) else asked or []


def known_headings(chosen: Columns) -> set[str]:
    """What the header may call the roles that every log has."""
    names = [name for role in ("state", "action", "reward") for name in _asked(chosen, role) or HEADINGS[role]]
    return {heading(str(name)) for name in names if not str(name).isdecimal()}


def find_roles(
    sheet: Sheet, chosen: Columns, usual: Mapping[str, Sequence[str]], required: Sequence[str]
) -> dict[str, list[int]]:
    """The places of each role's columns. `usual` has a policy's own names for the state's and the action's."""
    roles = {role: [sheet.place_of(column) for column in _asked(chosen, role)] for role in HEADINGS}
    for role, customary in HEADINGS.items():
        taken = {place for places in roles.values() for place in places}
        free = {heading(name) for place, name in enumerate(sheet.names) if place not in taken}
        spread = [f"next{sheet.names[at]}" for at in roles["state"]] if role == "next_state" else usual.get(role, ())
        if not spread or not free.issuperset(map(heading, spread)):
            spread = [name for name in customary if name in free][:1]
        roles[role] = roles[role] or [sheet.place_of(name) for name in spread]
        if not roles[role] and role in required:
            if not sheet.has_header:
                raise ValueError(
                    f"it has no header, and so no {role} column. Give the columns' positions from 0, as in "
                    "--state 0,1 --action 2 --reward 3, or the header's line with --header"
                )
            raise ValueError(f"it has no {role} column among {show(sheet.names)}; name it with --{role}")
    if len(roles["next_state"]) not in (0, len(roles["state"])):
        raise ValueError("give --next-state as many columns as --state")
    return roles
