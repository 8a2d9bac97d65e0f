"""Random first moves, so that learners also meet the odd positions that good play would never reach."""

from ...control.controller import Controller
from ...control.presets import LearningController
from ...spaces.actions import Action
from ...support.random_stream import RandomStream

_GOES_ON = 0.75  # the chance that an opening lasts one more turn


class Opening:
    """One game's. `share` of all games have one."""

    def __init__(self, share: float, stream: RandomStream) -> None:
        self._stream = stream
        self._lasts = stream.roll() < share
        self.played = False
        """Whether a move was made at random, so that the game's result says nothing of the players."""

    def move(self, controller: Controller[Action], legal: object) -> Action | None:
        """A random legal action for this turn, or None if the controller is to choose. A frozen one always is."""
        self._lasts = self._lasts and legal is not None and self._stream.roll() < _GOES_ON
        if not self._lasts or not isinstance(controller, LearningController):
            return None
        self.played = True
        actions, values = controller.policy.core.actions, []
        for part, mask in zip(actions.parts, actions.masks(actions.mask(legal)), strict=True):
            free = [member for member, allowed in zip(part.members, mask, strict=True) if allowed]
            values.append(free[int(self._stream.roll() * len(free))])
        return actions.join(values)

    def stop(self) -> None:
        self._lasts = False
