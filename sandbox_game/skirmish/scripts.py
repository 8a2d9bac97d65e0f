"""Scripted commanders."""

from collections.abc import Callable
from dataclasses import dataclass

from .facts import Facts, describe
from .rules import Battle, Order

Script = Callable[[Battle], Order]


def simple_script(battle: Battle) -> Order:
    """Close in, and hit as hard as it can."""
    orders = describe(battle)
    return max(orders, key=lambda order: (orders[order].dealt, orders[order].healed, -orders[order].nearest_foe))


@dataclass(frozen=True)
class Tactician:
    """The best script that we could write. `python -m tools.tune_skirmish_script` found its weights."""

    kill: float = 4.666
    heal: float = 0.914
    focus: float = 0.227  # against the health that a target has left
    harm: float = 0.312  # for the target's damage
    healer: float = 0.129
    soon: float = -0.002  # against the turns that a target waits
    cover: float = 1.863
    threat: float = 0.113
    fatal: float = 1.267  # against a threat that could kill it
    approach: float = 0.277  # against the distance beyond its reach
    standoff: float = 0.237  # for the distance within it
    together: float = 0.211
    urge: float = 0.541  # more approach, as the rounds run out while it is not ahead

    def __call__(self, battle: Battle) -> Order:
        orders, actor = describe(battle), battle.actor
        approach = self.approach + self.urge * (battle.lead(actor.side) <= 0) * battle.round / 6

        def worth(facts: Facts) -> float:
            target = self.harm * facts.target_damage + self.healer * facts.target_healing
            target -= self.focus * facts.target_left + self.soon * facts.target_waits
            deed = facts.dealt + self.kill * facts.kills + self.heal * facts.healed + target * (facts.dealt > 0)
            danger = self.threat * facts.threat + self.fatal * (facts.threat >= actor.health)
            beyond = facts.nearest_foe - actor.role.reach
            spacing = self.standoff * min(beyond, 0) - approach * max(beyond, 0) - self.together * facts.nearest_friend
            return deed + self.cover * facts.cover - danger + spacing

        return max(orders, key=lambda order: worth(orders[order]))


best_script = Tactician()
