"""The answer to "why did it do that?"."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..spaces.states import label


@dataclass(frozen=True)
class Decision:
    """One decision of one NPC. Print it, or keep it for `reward(amount, to=decision)`."""

    state: str
    """The state, in the features' words."""
    action: Any
    why: str
    """'best', 'explored', 'forced', 'state never seen', or below full skill 'mistake'."""
    values: dict[Any, float]
    """Each action's value when the record was asked for."""
    visits: dict[Any, int] | None
    """How often each action has been updated in this state. A network does not count."""
    legal: tuple[Any, ...]
    td_error: float | None
    """That of this controller's latest update, if it has made one."""
    _origin: Any = field(repr=False, compare=False)
    _logged: Any = field(default=None, repr=False, compare=False)  # its row in a Recorder's log

    def __str__(self) -> str:
        names = {action: str(label(action)) for action in self.values}
        width = max(map(len, names.values()))
        lines = [f"{self.state} -> {names[self.action]} ({self.why})"]
        for action, value in self.values.items():
            line = f"{'>' if action == self.action else ' '} {names[action]:<{width}} {value:>10.4g}"
            if self.visits is not None:
                line += f"  {self.visits[action]:,} visits"
            lines.append(line if action in self.legal else f"{line}  (not legal)")
        if self.td_error is not None:
            lines.append(f"last TD error {self.td_error:+.4g}")
        return "\n".join(lines)
