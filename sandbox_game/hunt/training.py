"""Packs against scripted players: training, and scoring beside the baselines."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations_with_replacement, islice

import brain

from . import tactics
from .maze import Maze
from .pack import SKILLS, TABLE_LEARNING, Pack, blank, blank_network, pack_of
from .players import PLAYERS, Player
from .rules import HUNTERS, TIME_LIMIT, Chase

Game = tuple[Maze, Player, int]

# Hunters who wander at random never catch anyone, so a network's first lessons also pay for closing in. If that
# went on, it would chase where it should go round.
_CLOSING, _FIRST_LESSONS = 0.01, 0.1


def games(purpose: str, seed: int, per_maze: int = 1) -> Iterator[Game]:
    """Endless games, the styles of player in turn. Each purpose has mazes of its own."""
    rng = random.Random(f"{purpose} {seed}")
    while True:
        maze = Maze(rng.getrandbits(64))
        for player in PLAYERS * per_maze:
            yield maze, player, rng.getrandbits(32)


def play(hunting: tactics.Hunting, game: Game) -> Chase:
    maze, player, seed = game
    chase = Chase(maze, seed)
    while not chase.caught and chase.ticks < TIME_LIMIT:
        chase.advance(player(chase), hunting)
    if isinstance(hunting, Pack):
        hunting.finish(chase)
    return chase


def practice(pack: Pack, seed: int) -> Iterator[Chase]:
    """Finished chases, one after another, for as long as they are asked for."""
    return (play(pack, game) for game in games("training", seed, per_maze=8))


@lru_cache(maxsize=2)
def _training_maze(number: int) -> Maze:
    return Maze(number)


def episode(hunters: Sequence[brain.Controller], seed: int, closing: float = 0.0) -> int:
    """For `brain.train`. A maze takes longer to make than to play, so it serves for many seeds in a row."""
    return play(Pack(hunters, closing), (_training_maze(seed // 32), PLAYERS[seed // 2 % len(PLAYERS)], seed)).ticks


def pretrain(policy: brain.Policy, steps: int, seed: int, progress: bool = False) -> None:
    """From rewards alone."""
    is_table = isinstance(policy, brain.QTable)
    options = {"epsilon": 0.1, "alpha": brain.VisitDecay(0.1), **TABLE_LEARNING} if is_table else {}
    hunters = [brain.OfflineController(policy, **options) for _ in range(HUNTERS)]
    if not is_table:
        first = int(_FIRST_LESSONS * steps)
        brain.train(hunters, partial(episode, closing=_CLOSING), steps=first, seed=seed + 1, progress=progress)
        steps -= first
    brain.train(hunters, episode, steps=steps, seed=seed, progress=progress)


def time_to_capture(hunting: tactics.Hunting, trial: Iterable[Game]) -> brain.Score:
    chases = [play(hunting, game) for game in trial]
    return brain.Score.of([chase.ticks for chase in chases], sum(not chase.caught for chase in chases))


def fresh_games(seed: int, count: int) -> list[Game]:
    return list(islice(games("scoring", seed), count))


def best_fixed(trial: list[Game]) -> brain.Score:
    """Every choice of one tactic per hunter plays a heat; the best of the top three on all games counts."""
    choices = [tactics.fixed(choice) for choice in combinations_with_replacement(tactics.TACTICS, HUNTERS)]
    choices.sort(key=lambda hunting: time_to_capture(hunting, trial[: len(trial) // 8]).mean)
    return min((time_to_capture(hunting, trial) for hunting in choices[:3]), key=lambda score: score.mean)


def score(policy: brain.Policy, network: brain.Policy, seed: int, count: int) -> dict[str, brain.Score]:
    """Ticks to capture, every pack playing the same games."""
    trial = fresh_games(seed, count)
    return {
        "shipped": time_to_capture(pack_of(policy, learning=False), trial),
        "untrained": time_to_capture(pack_of(blank(), learning=False), trial),
        "chase": time_to_capture(tactics.fixed(["chase"] * HUNTERS), trial),
        "best_fixed": best_fixed(trial),
        "flanking": time_to_capture(tactics.flanking, trial),
        "hemming": time_to_capture(tactics.hemming, trial),
        "dqn": time_to_capture(pack_of(network, learning=False), trial),
        "dqn_untrained": time_to_capture(pack_of(blank_network(0), learning=False), trial[: max(8, count // 8)]),
    }


def score_skills(policy: brain.Policy, seed: int, count: int) -> dict[str, brain.Score]:
    trial = fresh_games(seed, count)
    return {
        name: time_to_capture(pack_of(policy, learning=False, skill=skill), trial) for name, skill in SKILLS.items()
    }
