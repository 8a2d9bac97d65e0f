"""The search by which the sandbox's best scripts got their numbers."""

import joblib
import numpy as np


def cross_entropy(wins, starts, generations, size, kept):
    """`wins(numbers, generation)` scores a dict of numbers; `starts` has a mean and a spread for each.

    Yields the mean after each generation.
    """
    rng, (mean, spread) = np.random.default_rng(0), np.array(list(starts.values())).T
    for generation in range(generations):
        tries = rng.normal(mean, spread, (size, len(mean)))
        named = [dict(zip(starts, numbers.tolist(), strict=True)) for numbers in tries]
        scores = joblib.Parallel(-1)(joblib.delayed(wins)(numbers, generation) for numbers in named)
        best = tries[np.argsort(scores)[-kept:]]
        mean, spread = best.mean(axis=0), (spread + best.std(axis=0)) / 2
        yield dict(zip(starts, mean.round(3).tolist(), strict=True))
