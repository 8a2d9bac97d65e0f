"""Scoring a policy, and its script beside it."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ...control.crowd import Crowd
from ...control.presets import FrozenController
from ...policy.base import Policy
from ...spaces.environments import Env
from ...support.checks import show, whole
from .cast import Cast, Player
from .games import Several, as_play, is_play
from .results import Score
from .runner import NEVER_TICKED, Episode, Play, Runner, Stop, seeds_from
from .self_play import by_agent

_ENVIRONMENT_STEPS, _PLAY_STEPS = 2000, 20_000


def evaluate(
    policy: Player | Sequence[Player], env: Play | Env, *, episodes: int = 100, seed: int | None = None,
    skill: float = 1.0, max_steps: int | None = None, workers: int = 1, scheduler: str | None = None,
) -> Score:  # fmt: skip
    """The mean score of frozen play, on seeds that training never uses. The policy does not change.

    policy: `play` gets a frozen controller for it, a list for a list, and a frozen crowd of the same size for a crowd.
    max_steps: decisions after which an episode is cut off, and scored by its rewards: 20,000, or in an environment 2,000.
    workers, scheduler: as in `train`, for a `play`. The result depends on neither.
    """
    players = list(policy) if isinstance(policy, (list, tuple)) else [policy]
    if not players or not all(isinstance(player, (Policy, Crowd)) for player in players):
        raise TypeError(f"evaluate needs a policy, or a list of them; got {show(policy)}")
    npcs = sum(len(player) if isinstance(player, Crowd) else 1 for player in players)
    usual = (_PLAY_STEPS if is_play(env) else _ENVIRONMENT_STEPS) * npcs
    most = usual if max_steps is None else whole(max_steps, "max_steps", 1)
    seeds = list(islice(seeds_from(seed, evaluating=True), whole(episodes, "episodes", 1)))
    trial = _Trial(players, isinstance(policy, (list, tuple)), env, skill, most)
    if not is_play(env):
        return trial.in_environment(seed, seeds)

    score, scripted = trial.spread(seeds, whole(workers, "workers", 1, 4096), scheduler)
    if not scripted:
        return score
    # A policy that has learned nothing plays exactly as its script.
    blanks = [_blank(player) if at in scripted else player for at, player in enumerate(players)]
    return replace(score, script=replace(trial, players=blanks, skill=1.0).spread(seeds, workers, scheduler)[0])


def _blank(player: Player) -> Player:
    if isinstance(player, Crowd):
        return Crowd(player.policy.variant(0), len(player), controller=FrozenController)
    return player.variant(0)


@dataclass(frozen=True)
class _Trial:
    players: list[Player]
    listed: bool
    game: Any
    skill: float
    most: int

    def cast(self, seed: int | None) -> Any:
        seats: list[Any] = []
        for at, player in enumerate(self.players):
            options: dict[str, Any] = {"skill": self.skill, "seed": None if seed is None else seed + at * 2**64}
            if isinstance(player, Crowd):
                seats.append(Crowd(player.policy, len(player), controller=FrozenController, **options))
            else:
                seats.append(FrozenController(player, **options))
        return seats if self.listed else seats[0]

    def in_environment(self, seed: int | None, seeds: list[int]) -> Score:
        cast = self.cast(seed)
        if self.listed:
            cast = by_agent(cast, self.game, seed)
        play = Several(self.game, seed, cast, 0.0) if self.listed else as_play(self.game, cast, seed)
        scores, cut_off, _ = self.played(play, seeds, cast)
        return Score.of(scores, cut_off)

    def spread(self, seeds: list[int], workers: int, scheduler: str | None) -> tuple[Score, set[int]]:
        """Returns the seats that had a script too."""
        if workers == 1 and scheduler is None:
            parts = [self.played(self.game, seeds)]
        else:
            from .workers import executors, result_of, sendable

            sent = sendable(self)
            with executors(None if workers == 1 else workers, scheduler) as pool:
                size = -(-len(seeds) // len(pool))
                shares = [seeds[start : start + size] for start in range(0, len(seeds), size)]
                futures = [each.submit(_played_there, sent, own) for each, own in zip(pool, shares, strict=False)]
                parts = [result_of(future) for future in futures]
        score = Score.of([each for scores, _, _ in parts for each in scores], sum(part[1] for part in parts))
        return score, {seat for part in parts for seat in part[2]}

    def played(self, play: Play, seeds: list[int], cast: Cast | None = None) -> tuple[list[float], int, set[int]]:
        """The scores, how many episodes were cut off, and the seats that had a script."""
        runner, scores, cut_off = Runner(play, _stop), [], []
        for seed in seeds:
            runner.allow(self.most)
            try:
                episode: Episode | None = runner.episode(self.cast(seed) if cast is None else cast, seed, cut_off)
            except Stop:
                episode = cut_off[-1]
            assert episode is not None
            scores.append(episode.scores[0])
        if not runner.meter.decisions:
            raise ValueError(NEVER_TICKED)
        return scores, len(cut_off), runner.suggested


def _stop() -> None:
    raise Stop


def _played_there(sent: bytes, seeds: list[int]) -> bytes:
    from .worker import pickled_error

    try:
        trial = pickle.loads(sent)
        return pickle.dumps(trial.played(trial.game, seeds))
    except Exception as error:
        return pickled_error(error)
