"""What a table has seen."""

from ..policy.signs import Signs
from ..support.checks import show
from .store import Store


def signs_of(table: Store) -> Signs:
    actions, features, keys = table.core.actions, table.index.features, table.index.keys[1:]
    constant: list[str] = []
    if features is not None and keys:
        levels = features.split(keys)
        constant = [
            name
            for name, varies in zip(features.names, levels.max(axis=0) > levels.min(axis=0), strict=True)
            if not varies
        ]
    tried = [action for action, known in zip(table.members, table.matrices()[2].T, strict=True) if known.any()]
    untried = []
    for place, part in enumerate(actions.parts):
        seen = {actions.split(action)[place] for action in tried}
        untried += [f"{part.name or 'action'} {show(member)}" for member in part.members if member not in seen]
    # A reward that comes late is not among those noted.
    recent = [(*divmod(int(cell), table.width), reward) for cell, reward in table.recent.rows().tolist()]
    return Signs([] if table.late else recent, len(keys) == 1, constant, untried, len(keys))
