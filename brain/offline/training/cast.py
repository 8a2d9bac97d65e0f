"""Who plays: one controller or crowd, or a seat for each of several, in a list or by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...control.controller import Controller
from ...control.crowd import Crowd
from ...control.presets import LearningController
from ...policy.base import Policy
from ...spaces.actions import Action
from ...support.checks import show

Seat = Controller[Action] | Crowd[Action]
Cast = Seat | Sequence[Seat] | Mapping[Any, Seat]
"""What `play` is given."""
Player = Policy[Action] | Crowd[Action]
Players = Player | Sequence[Player] | Mapping[Any, Player]
"""What `evaluate` and `tune` make a cast from."""


def seats_of(cast: Cast) -> list[Seat]:
    if isinstance(cast, (Controller, Crowd)):
        return [cast]
    return list(cast.values() if isinstance(cast, Mapping) else cast)


def controllers_of(seat: Seat) -> list[Controller[Action]]:
    """A crowd's leader comes first; those who join the crowd later take after it."""
    return [seat._leader, *seat] if isinstance(seat, Crowd) else [seat]


def npcs_of(cast: Cast) -> list[Controller[Action]]:
    return [npc for seat in seats_of(cast) for npc in controllers_of(seat)]


def learners_of(cast: Cast) -> dict[Policy[Action], list[Controller[Action]]]:
    """The learning NPCs, by policy."""
    learners: dict[Policy[Action], list[Controller[Action]]] = {}
    for npc in npcs_of(cast):
        if isinstance(npc, LearningController):
            learners.setdefault(npc.policy, []).append(npc)
    return learners


def cast_like(like: Cast | Players, seats: list[Seat]) -> Cast:
    """The seats by name, in a list or alone, as `like` has its own."""
    if isinstance(like, Mapping):
        return dict(zip(like, seats, strict=True))
    return seats if isinstance(like, (list, tuple)) else seats[0]


def check_cast(cast: Cast, must_learn: bool) -> None:
    seats = seats_of(cast) if isinstance(cast, (Controller, Crowd, list, tuple, Mapping)) else []
    all_seats = bool(seats) and all(isinstance(seat, (Controller, Crowd)) for seat in seats)
    if not all_seats or (must_learn and not learners_of(cast)):
        raise TypeError(f"training needs a controller that learns, such as OfflineController(policy); got {show(cast)}")
    if len(set(map(id, seats))) < len(seats):
        raise ValueError("each seat needs a controller of its own; to learn together, give them one policy")


def players_of(given: Players) -> list[Player]:
    found = (
        list(given.values()) if isinstance(given, Mapping) else given if isinstance(given, (list, tuple)) else [given]
    )
    players = [each for each in found if isinstance(each, (Policy, Crowd))]
    if not players or len(players) < len(found):
        raise TypeError(f"policy must be a policy, a list of them or a crowd; got {show(given)}")
    return players


def policy_of(player: Player) -> Policy[Action]:
    return player.policy if isinstance(player, Crowd) else player
