"""Search for the numbers of Arena's best script, so that the veteran has a worthy baseline."""

from itertools import islice

import numpy as np

from sandbox_game.arena import training
from sandbox_game.arena.players import STYLES
from sandbox_game.arena.scripts import Marksman, Scripted
from tools.search import cross_entropy

STARTS = {  # a mean and a spread
    "near": (300, 120), "far": (400, 120), "lead": (0.8, 0.4), "lead_fade": (0.1, 0.15), "bias": (0, 0.02),
    "room": (40, 30), "clearance": (45, 15), "settle": (0.4, 0.4), "feint": (0.7, 0.3), "feint_from": (200, 150),
}  # fmt: skip


def wins(numbers, seed, count=100):
    battles = islice(training.rounds(Scripted(Marksman(**numbers)), list(STYLES.values()), "tuning", seed), count)
    return np.mean([battle.lead > 0 for battle in battles])


if __name__ == "__main__":
    for mean in cross_entropy(wins, STARTS, 14, 48, 10):
        print(f"{wins(mean, -1, 800):.3f}", mean, flush=True)
