"""A log's distinct transitions, counted by DuckDB. Cells stay text here."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...support.checks import MAX_NUMBER
from ..text.sheets import Sheet

_STRETCHES, _HOLD_EVERY = 20, 5


@dataclass(frozen=True)
class Groups:
    """Each list and array has an entry per transition."""

    cells: dict[str, list[list[str]]]
    """For each role, a list per column. The reward's is "0" wherever `total` has it already."""
    count: np.ndarray
    total: np.ndarray
    discount: np.ndarray
    empty: int
    """How many rows have no state, action or reward, and are left out."""


def group(sheet: Sheet, roles: dict[str, list[int]], gamma: float, hold_back: bool) -> Groups:
    """`hold_back` adds the role "held", which is true in the stretches that an imitation is judged on."""
    keys = {role: [f"c{place}" for place in places] for role, places in roles.items()}
    # An NPC's life. A row with no state or action is kept apart, as it is nobody's next.
    empty = " and ".join(f"{sheet.text(keys[role][0])} = ''" for role in ("action", "state"))
    life = ", ".join([*keys.pop("npc"), *keys.pop("episode"), empty])
    rows = sheet.rows(
        [place for places in roles.values() for place in places], numbered=hold_back or not keys["next_state"]
    )
    if not keys["next_state"]:  # it is the same NPC's next row
        leads = (f"lead({now}) over life as next_{now}" for now in keys["state"] + keys["legal"])
        rows = f"(select *, {', '.join(leads)} from {rows} window life as (partition by {life} order by n))"
        keys |= {f"next_{role}": [f"next_{now}" for now in keys[role]] for role in ("state", "legal")}
    if hold_back:
        rows, keys["held"] = _with_stretches(rows, life, keys["action"]), ["held::varchar"]

    [written] = keys["reward"] or ["null"]
    reward = f"try_cast({written} as double)"
    usable = f"abs({reward}) <= {MAX_NUMBER}"
    keys["reward"] = [f"if({usable}, '0', {cell})" for cell in keys["reward"]]  # the rest is left for Python
    discount = f"{gamma!r}::double"
    for intervals in keys.pop("intervals", ()):
        discount = f"avg(pow({discount}, coalesce({intervals}::double, 1)))"
    named = {f"k{place}": key for place, key in enumerate(key for own in keys.values() for key in own)}
    grouped = (
        f"select {', '.join(f'{key} as {name}' for name, key in named.items())}, count(*)::double as count, "
        f"coalesce(fsum({reward}) filter ({usable}), 0) as total, {discount} as discount from {rows} group by all"
    )
    texts = ", ".join(f"{sheet.text(name)} as {name}" for name in named)
    count, total, discounts, *columns = sheet.query(f"select count, total, discount, {texts} from ({grouped})")

    remaining = iter(columns)
    cells = {role: list(islice(remaining, len(own))) for role, own in keys.items()}
    kept = np.any([column != "" for role in ("state", "action", "reward") for column in cells[role]], axis=0)
    lists = {role: [column[kept].tolist() for column in own] for role, own in cells.items()}
    return Groups(lists, count[kept], total[kept], discounts[kept], int(count[~kept].sum()))


def _with_stretches(rows: str, life: str, action: list[str]) -> str:
    """Neighbouring frames are nearly alike, so stretches are long, and none begins while an NPC keeps to one action."""
    window = f"over (partition by {life} order by n)"
    changed = " or ".join(f"{part} is distinct from lag({part}) {window}" for part in action)
    changes = f"(select *, if({changed}, n, null) as change from {rows})"
    stretch = f"(max(change) {window} - 1) * {_STRETCHES} // max(n) over ()"
    return f"(select *, {stretch} % {_HOLD_EVERY} = {_HOLD_EVERY - 1} as held from {changes})"
