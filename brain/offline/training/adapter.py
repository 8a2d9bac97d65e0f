"""Between an environment and a policy: observations to states, masks to `legal`, and actions back."""

from annotationlib import Format
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from inspect import signature

from ...policy.base import Policy
from ...spaces.actions import Action
from ...spaces.environments import Env, Space, is_multi_agent, is_standard, spaces_of
from ...spaces.parts import Part
from ...spaces.states import Plain
from ...support.checks import show
from .masks import Masks
from .observations import renumberer, unwrapper

Info = Mapping[str, object]

OWN_LOOP = """For a game of your own, pass a function that plays one episode:
    def play(npc, seed):
        game = Game(seed)
        while not game.over:
            npc.reward(game.step(npc.tick(game.senses())))
        npc.end()"""
_OLD_API = (
    "this environment has the old Gym API, or one of its own; Gymnasium's reset(seed=) returns two values, "
    f"and its step five. {OWN_LOOP}"
)


def reset(env: Env, seed: int | None) -> tuple[Plain, Plain]:
    try:
        result = env.reset() if seed is None else env.reset(seed=seed)
    except TypeError:
        if not {"seed", "kwargs", "options"} & set(signature(env.reset, annotation_format=Format.STRING).parameters):
            raise ValueError(_OLD_API) from None
        raise
    if not isinstance(result, (tuple, list)) or len(result) != 2 or not isinstance(result[1], Mapping):
        raise ValueError(_OLD_API)
    return result[0], result[1]


def step(env: Env, action: object) -> tuple[object, float, bool, bool, Info]:
    result = env.step(action)
    if len(result) != 5:
        raise ValueError(_OLD_API)
    observation, reward, terminated, truncated, info = result
    return observation, float(reward), terminated, truncated, info


class Adapter:
    """For one agent, which in a PettingZoo game is named. With no standard space, actions pass as they are."""

    def __init__(self, policy: Policy[Action], env: Env, agent: Hashable = None) -> None:
        if agent is None and is_multi_agent(env):
            raise ValueError("this is a PettingZoo game, with a seat for each agent; play it with brain.self_play")
        space, observation_space = spaces_of(env, agent)
        self._actions = actions = policy.core.actions
        self._unwrap, self._renumber = unwrapper(policy), renumberer(policy, observation_space)
        self._is_one_feature = (
            policy.core.features is not None
            and policy.core.features.names == ("state",)
            and bool(policy.core.features.shaped)
        )
        self._ask_for_mask: Callable[[], object] | None = getattr(env, "action_masks", None)
        with suppress(AttributeError):  # sb3-contrib's convention, perhaps under wrappers
            self._ask_for_mask = env.get_wrapper_attr("action_masks")
        self._order = list(range(len(actions.parts)))  # the policy's part for each value in the space
        self._numbers: list[dict[Plain, int] | None] = [None] * len(actions.parts)  # by part
        self._build: Callable[..., object] | None = None
        if is_standard(space):
            self._fit(space)
        self._masks = Masks(actions, space, self._order, self._numbers)

    def _fit(self, space: Space) -> None:
        from ...spaces import gym

        singles, parts = gym.action_singles(space), self._actions.parts
        if len(singles) != len(parts):
            raise ValueError(f"the policy's actions have {len(parts)} parts, but {space} has {len(singles)}")
        if set(singles) == set(self._actions.names):
            self._order = [self._actions.names.index(name) for name in singles]
        for place, kind in zip(self._order, singles.values(), strict=True):
            self._numbers[place] = _numbering(parts[place], kind)
        build = gym.builder(space)
        self._build = None if build is next and not self._actions.named and self._numbers[0] is None else build

    def send(self, action: Action) -> object:
        if self._build is None:
            return action
        values, numbers = self._actions.split(action), self._numbers
        return self._build(
            iter([values[at] if (own := numbers[at]) is None else own[values[at]] for at in self._order])
        )

    def read(self, observation: Plain, info: Info) -> tuple[object, Plain]:
        """The state, and what is legal in it."""
        mask = None
        if type(observation) is not int and isinstance(observation, Mapping):
            mask = self._masks.find(observation)
            if mask is not None or "action_mask" in observation:
                observation = self._unwrap(observation)
        if mask is None and info:
            mask = self._masks.find(info)
        if mask is None and callable(self._ask_for_mask):
            mask = self._ask_for_mask()
        if self._renumber is not None:
            observation = self._renumber(observation)
        if self._is_one_feature:
            observation = (observation,)
        return observation, None if mask is None else self._masks.legal(mask)


def _numbering(part: Part, kind: range | tuple[float, float]) -> dict[Plain, int] | None:
    """The environment's number for each choice, or None where the choices are its own numbers in its order."""
    if isinstance(kind, tuple):
        slack = 1e-6 * max(abs(kind[0]), abs(kind[1]))
        if not all(isinstance(x, (int, float)) and kind[0] - slack <= x <= kind[1] + slack for x in part.members):
            raise ValueError(
                f"the policy's {part.title} must lie from {kind[0]:g} to {kind[1]:g}, got {show(part.kind)}"
            )
        return None
    if part.smooth or part.count != len(kind):
        amount = "continuous" if part.smooth else part.count
        whose = "actions" if part.name is None else f"choices for {part.title}"
        raise ValueError(f"the policy has {amount} {whose}, but the environment has {len(kind)}")
    if not part.flag and part.members == tuple(kind):
        return None
    own_numbers = set(part.members) == set(kind)
    return {member: int(member) if own_numbers else number for member, number in zip(part.members, kind, strict=True)}
