"""What the enemy has in mind, for showing. Asking changes nothing in it."""

from dataclasses import dataclass

import brain

from .enemy import Enemy
from .senses import MOVES


@dataclass(frozen=True)
class Thoughts:
    move: str
    aim: float
    """Where it would fire if it were loaded now."""
    script_aim: float | None
    why: str
    """As in `Decision.why`."""
    move_values: dict[str, float]
    aim_values: dict[float, float]


def read_mind(enemy: Enemy) -> Thoughts | None:
    now = enemy.npc.decision()
    if now is None:
        return None
    senses = enemy.eyes.senses | {"loaded": True}
    suggestion = enemy.script(senses) if enemy.script else None
    double = brain.FrozenController(enemy.npc.policy, ties="first")
    double.tick(senses, suggest=suggestion)
    shot = double.decision()
    assert shot is not None
    move, aim, fire = shot.action
    return Thoughts(
        move=now.action.move,
        aim=aim,
        script_aim=suggestion[1] if suggestion else None,
        why=shot.why if now.why == "suggested" else now.why,
        move_values={name: now.values[now.action._replace(move=name)] for name in MOVES},
        aim_values={each.aim: value for each, value in shot.values.items() if (each.move, each.fire) == (move, fire)},
    )
