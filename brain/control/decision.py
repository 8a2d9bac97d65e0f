"""The answer to "why did it do that?"."""

from dataclasses import dataclass, field
from typing import Any

from .receipt import Receipt

_LINES = 8  # of values in print
_WIDTH = 100


@dataclass(frozen=True)
class Decision[A = Any]:
    """One decision of one NPC. Print it, or keep it for `reward(amount, to=decision)`."""

    state: str
    """The state, in the features' words."""
    senses: dict[str, object]
    """Each feature's value; empty where states are plain values."""
    action: A
    why: str
    """'best', 'explored', 'forced', 'suggested', 'state never seen', or below full skill 'mistake'."""
    values: dict[A, float]
    """Each action's value when the record was asked for. With parts: this action and those one part away."""
    visits: dict[A, int] | None
    """How often each action has been updated in this state. A network does not count."""
    legal: tuple[A, ...]
    """Those of `values` that were legal."""
    td_error: float | None
    """That of this controller's latest update, if it has made one."""
    receipt: Receipt = field(repr=False, compare=False)
    suggestion: A | None = None
    """What the script said, if that was legal."""
    untried: tuple[A, ...] = ()
    """Those of `values` that have never been tried, so that their values are only guesses."""

    def __str__(self) -> str:
        legal, untried = set(self.legal), set(self.untried)

        def rank(action: A) -> tuple[object, ...]:
            return action != self.action, action != self.suggestion, action not in legal, action in untried

        ranked = sorted(self.values, key=lambda action: (rank(action), -self.values[action]))
        shown = set(ranked[:_LINES])
        names = {action: self._name(action) for action in self.values if action in shown}
        width = max(map(len, names.values()))
        lines = [f"{self.state} -> {self.receipt.policy.core.actions.words(self.action)} ({self.why})"]
        for action, name in names.items():
            line = f"{'>' if action == self.action else ' '} {name:<{width}} {self.values[action]:>10.4g}"
            if self.visits is not None:
                line += f"  {self.visits[action]:,} visits"
            notes = {"the script's": action == self.suggestion, "untried": action in untried}
            said = ", ".join([note for note, holds in notes.items() if holds]) if action in legal else "not legal"
            lines.append(f"{line}  ({said})" if said else line)
        if len(ranked) > _LINES:
            lines.append(f"  and {len(ranked) - _LINES:,} more")
        if self.td_error is not None:
            lines.append(f"last TD error {self.td_error:+.4g}")
        return "\n".join(lines)

    def _name(self, action: A) -> str:
        """With parts, only what differs from the action taken."""
        actions = self.receipt.policy.core.actions
        if not actions.named:
            return actions.words(action)[:_WIDTH]
        pairs = zip(actions.part_words(action), actions.part_words(self.action), strict=True)
        return ", ".join([own for own, taken in pairs if own != taken]) or "as chosen"
