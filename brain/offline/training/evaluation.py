"""Scoring a policy, and its script beside it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice

from ...control.crowd import Crowd
from ...control.presets import FrozenController
from ...policy.stagger import Stagger
from ...spaces.environments import Env
from ...support.checks import whole
from .cast import Cast, Player, Players, Seat, cast_like, players_of, policy_of
from .games import Several, as_play, is_play
from .results import Score
from .runner import NEVER_TICKED, Episode, Play, Runner, Stop, seeds_from
from .self_play import by_agent

_ENVIRONMENT_STEPS, _PLAY_STEPS = 2000, 20_000


def evaluate(
    policy: Players, env: Play | Env, *, episodes: int = 100, seed: int | None = None, skill: float = 1.0,
    max_steps: int | None = None, workers: int | None = None, scheduler: str | None = None,
) -> Score:  # fmt: skip
    """The mean score of frozen play, on seeds that training never uses. The policy does not change.

    policy: `play` gets a frozen controller for it, a list for a list, and a frozen crowd of the same size for a crowd.
    max_steps: decisions after which an episode is cut off, and scored by its rewards. By default 20,000 for each
        NPC, or in an environment 2,000.
    workers, scheduler: for a `play`, processes to share the episodes among. The result depends on neither.
    """
    players = players_of(policy)
    npcs = sum(max(len(player), 1) if isinstance(player, Crowd) else 1 for player in players)
    usual = (_PLAY_STEPS if is_play(env) else _ENVIRONMENT_STEPS) * npcs
    most = usual if max_steps is None else whole(max_steps, "max_steps", 1)
    seeds = list(islice(seeds_from(seed, evaluating=True), whole(episodes, "episodes", 1)))
    trial = _Trial(players, policy, env, skill, most)
    if not is_play(env):
        return trial.in_environment(seed, seeds).score()

    if workers is not None:
        whole(workers, "workers", 1, 4096)
    played = trial.spread(seeds, workers, scheduler)
    if not played.scripted:
        return played.score()
    # A policy that has learned nothing plays exactly as its script.
    blanks = [_blank(player) if at in played.scripted else player for at, player in enumerate(players)]
    by_script = replace(trial, players=blanks, skill=1.0).spread(seeds, workers, scheduler)
    return replace(played.score(), script=by_script.score())


def _blank(player: Player) -> Player:
    if isinstance(player, Crowd):
        return Crowd(player.policy.variant(0), len(player), controller=FrozenController)
    return player.variant(0)


@dataclass
class _Played:
    scores: list[float] = field(default_factory=list)
    cut_off: int = 0
    scripted: set[int] = field(default_factory=set)
    """The seats that had a script."""
    decisions: int = 0

    def add(self, other: _Played) -> None:
        self.scores += other.scores
        self.cut_off += other.cut_off
        self.scripted |= other.scripted
        self.decisions += other.decisions

    def score(self) -> Score:
        if not self.decisions:
            raise ValueError(NEVER_TICKED)
        return Score.of(self.scores, self.cut_off)


@dataclass(frozen=True)
class _Trial:
    players: list[Player]
    like: Players
    """As they were given: alone, in a list or by name."""
    game: Play | Env
    skill: float
    most: int

    def cast(self, seed: int | None) -> Cast:
        seats: list[Seat] = []
        for at, player in enumerate(self.players):
            own = None if seed is None else seed + at * 2**64
            if isinstance(player, Crowd):
                seats.append(Crowd(player.policy, len(player), controller=FrozenController, skill=self.skill, seed=own))
            else:
                seats.append(FrozenController(player, skill=self.skill, seed=own))
        return cast_like(self.like, seats)

    def in_environment(self, seed: int | None, seeds: list[int]) -> _Played:
        """One cast plays every episode, as the environment is seeded once."""
        cast = self.cast(seed)
        if isinstance(cast, (list, dict)):
            cast = seated = by_agent(cast, self.game, seed)
            play: Play = Several(self.game, seed, seated, 0.0)
        else:
            play = as_play(self.game, cast, seed)
        return replace(self, game=play).play(seeds, cast)

    def spread(self, seeds: list[int], workers: int | None, scheduler: str | None) -> _Played:
        if workers in (None, 1) and scheduler is None:
            return self.play(seeds)
        from .sending import Parcel, checked, result_of, run_job
        from .workers import executors

        job: Parcel[Callable[..., _Played]] = Parcel(self.play)
        played = _Played()
        with executors(workers, scheduler) as pool:
            size = math.ceil(len(seeds) / len(pool))
            shares = [seeds[start : start + size] for start in range(0, len(seeds), size)]
            for future in [each.submit(run_job, job, own) for each, own in zip(pool, shares, strict=False)]:
                played.add(checked(result_of(future)))
        return played

    def play(self, seeds: list[int], cast: Cast | None = None) -> _Played:
        runner, scores = Runner(self.game, _stop), []
        cut_off: list[Episode] = []
        for seed in seeds:
            runner.allow(self.most)
            try:
                with _own_frames(self.players):
                    episode = runner.episode(self.cast(seed) if cast is None else cast, seed, cut_off)
            except Stop:
                episode = cut_off[-1]
            assert episode is not None
            scores.append(episode.scores[0])
        return _Played(scores, len(cut_off), runner.suggested, runner.meter.decisions)


@contextmanager
def _own_frames(players: list[Player]) -> Iterator[None]:
    """The frames on which a crowd's NPCs decide must not depend on earlier episodes, nor change a live game's."""
    counts = {core.stagger: core.stagger.pack() for core in [policy_of(player).core for player in players]}
    for stagger in counts:
        stagger.restore(Stagger().pack())
    try:
        yield
    finally:
        for stagger, before in counts.items():
            stagger.restore(before)


def _stop() -> None:
    raise Stop
