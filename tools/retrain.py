"""Rebuild policies/ from fixed seeds: `python -m tools.retrain [NAME ...]`."""

import sys
from itertools import islice
from pathlib import Path

from sandbox_game.arena import enemy
from sandbox_game.arena import training as arena
from sandbox_game.hunt import pack
from sandbox_game.hunt import training as hunt

POLICIES = Path(__file__).parents[1] / "policies"


def best_checkpoint(policy, practice, checkpoints, games_between, cost):
    """Keep the checkpoint that does best on fields that are used for neither training nor scoring."""
    results = []
    for _ in range(checkpoints):
        for _ in islice(practice, games_between):
            pass
        results.append((cost(policy), policy.to_bytes(slim=True)))
        print(f"{len(results) * games_between:,} games: {results[-1][0]:.3g}", flush=True)
    return min(results)[1]


def hunters(policy, checkpoints, games_between, hinted):
    trial = list(islice(hunt.games("validation", 0), 3000))

    def ticks(policy):
        return hunt.time_to_capture(pack.Pack(policy, learning=False), trial).mean

    return best_checkpoint(policy, hunt.pretraining(policy, 0, hinted=hinted), checkpoints, games_between, ticks)


def veteran():
    def share_not_won(policy):
        styles = arena.EVERY_STYLE + arena.SPARRING
        battles = arena.rounds(enemy.veteran(policy, learning=False), styles, "validation", 0)
        return sum(battle.lead <= 0 for battle in islice(battles, 700)) / 700

    policy = enemy.blank_veteran(0)
    return best_checkpoint(policy, arena.pretraining(policy, 0), 8, 1500, share_not_won)


RECIPES = {
    "arena": veteran,
    "hunt": lambda: hunters(pack.blank(0, every_sense=True), 6, 5000, hinted=True),
    "hunt-dqn": lambda: hunters(pack.blank_network(0), 8, 2500, hinted=False),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        (POLICIES / f"{name}.brain").write_bytes(RECIPES[name]())
