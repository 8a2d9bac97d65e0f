"""Search for the numbers of Arena's best script, so that the veteran has a worthy baseline."""

from dataclasses import asdict
from itertools import islice

import numpy as np

from sandbox_game.arena import training
from sandbox_game.arena.players import STYLES
from sandbox_game.arena.scripts import Marksman, Scripted

STARTS = {  # a mean and a spread
    "near": (300, 120), "far": (400, 120), "lead": (0.8, 0.4), "lead_fade": (0.1, 0.15), "bias": (0, 0.02),
    "room": (40, 30), "clearance": (45, 15), "settle": (0.4, 0.4), "feint": (0.7, 0.3), "feint_from": (200, 150),
}  # fmt: skip


def wins(numbers, seed, count):
    script = Marksman(**dict(zip(STARTS, numbers.tolist(), strict=True)))
    battles = islice(training.rounds(Scripted(script), list(STYLES.values()), "tuning", seed), count)
    return np.mean([battle.lead > 0 for battle in battles])


def main(generations=14, size=48, kept=10, rounds=100):
    """The cross-entropy method."""
    rng, (mean, spread) = np.random.default_rng(0), np.array(list(STARTS.values())).T
    for generation in range(generations):
        tries = rng.normal(mean, spread, (size, len(mean)))
        best = tries[np.argsort([wins(numbers, generation, rounds) for numbers in tries])[-kept:]]
        mean, spread = best.mean(axis=0), (spread + best.std(axis=0)) / 2
        print(
            f"{wins(mean, -1, 800):.3f}",
            asdict(Marksman(**dict(zip(STARTS, mean.round(3).tolist(), strict=True)))),
            flush=True,
        )


if __name__ == "__main__":
    main()
