"""Where a network's late reward goes."""

from dataclasses import dataclass
from typing import Any

from ..policy.agent import Mark
from ..support.checks import whole
from .experience import Step
from .layout import Layout
from .memory import Memory
from .steps_record import pack_steps, unpack_steps


@dataclass(eq=False)
class Claim(Mark):
    """It has the step itself, which may have left the memory, or have been left out of a slim file."""

    step: Step | None = None
    number: int = -1

    def pack(self) -> object:
        return {"number": self.number, "steps": pack_steps([] if self.step is None else [self.step])}


def unpack_claim(packed: Any, memory: Memory, layout: Layout) -> Claim:
    if not isinstance(packed, dict):  # format 2 had how many steps earlier memories held, and the number in this one
        number = whole(packed[0], "a mark") + whole(packed[1], "a mark")
        return Claim(memory.get(number), number)
    return Claim(next(iter(unpack_steps(packed["steps"], layout)), None), whole(packed["number"], "a mark", -1))
