"""Rebuild everything in policies/ from fixed seeds."""

from itertools import islice
from pathlib import Path

from sandbox_game.hunt import pack, training

POLICIES = Path(__file__).parents[1] / "policies"


def best_checkpoint(policy, checkpoints, games_between):
    """Learning wanders, as hunters adapt to one another, so keep the checkpoint that does best on mazes
    that are used for neither training nor scoring."""
    trial = list(islice(training.games("validation", 0), 3000))
    chases, results = training.pretraining(policy, 0), []
    for _ in range(checkpoints):
        for _ in islice(chases, games_between):
            pass
        ticks = training.time_to_capture(pack.Pack(policy, learning=False), trial).mean
        results.append((ticks, policy.to_bytes(slim=True)))
        print(f"{len(results) * games_between:,} games: {ticks:.1f} ticks", flush=True)
    return min(results)[1]


if __name__ == "__main__":
    (POLICIES / "hunt.brain").write_bytes(best_checkpoint(pack.blank(0), 16, 8000))
    (POLICIES / "hunt-dqn.brain").write_bytes(best_checkpoint(pack.blank_network(0), 6, 4000))
