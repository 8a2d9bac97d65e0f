"""From an environment's action mask to what is legal for a policy."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from ...spaces.actions import Actions
from ...spaces.environments import Space, is_standard
from ...spaces.masks import Flags, numbers_in, split
from ...spaces.states import Plain

_INT8 = np.dtype(np.int8)


class Masks:
    """order: the policy's part for each value in the space. numbers: by part, the space's number for each choice."""

    def __init__(
        self, actions: Actions, space: Space, order: Sequence[int], numbers: Sequence[dict[Plain, int] | None]
    ) -> None:
        self._actions, self._order, self._numbers = actions, order, numbers
        self._as_is = actions.listed and numbers[0] is None
        self._shape = (actions.first.count,)
        self._by_space: Callable[[Plain], Flags] | None = None
        if is_standard(space):
            from ...spaces import gym

            self._by_space = gym.mask_reader(space)

    def find(self, holder: Mapping[str, Plain]) -> Plain:
        """The mask in an `info` or an observation. A plain "mask" may be of something else, so it must fit."""
        mask = holder.get("action_mask")
        if mask is None and "mask" in holder:
            with suppress(ValueError):
                self._flags(holder["mask"])
                return holder["mask"]
        return mask

    def legal(self, mask: Plain) -> Plain:
        """A mask of zeros comes with a last state, and limits nothing."""
        if self._as_is and type(mask) is np.ndarray and mask.dtype is _INT8 and mask.shape == self._shape:
            return mask if 1 in mask.tobytes() else None
        if self._as_is and numbers_in(mask).dtype.kind not in "biuf":
            return mask  # the game's own names for what is legal
        legal = {}
        for at, flags in zip(self._order, self._flags(mask), strict=True):
            numbers = self._numbers[at]
            if flags is not None and numbers is not None:
                flags = flags[np.array(list(numbers.values())) - min(numbers.values())]
            legal[self._actions.names[at]] = flags if flags is not None and flags.any() else None
        return legal if self._actions.named else legal[None]

    def _flags(self, mask: Plain) -> Flags:
        """By the space; or with none, or under the names of the policy's own parts, by those."""
        actions = self._actions
        by_part = isinstance(mask, Mapping) and mask.keys() <= set(actions.names)
        if self._by_space is not None and not by_part:
            return self._by_space(mask)
        parts = [actions.parts[at] for at in self._order]
        sizes = [0 if actions.named and part.span else part.count for part in parts]
        if isinstance(mask, Mapping):
            actions.check_names(mask)
            return [split(mask.get(part.name), [size])[0] for part, size in zip(parts, sizes, strict=True)]
        return split(mask, sizes)
