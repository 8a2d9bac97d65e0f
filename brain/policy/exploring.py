"""Careful exploring: how often to go through with an exploring move that experience speaks against."""

_LEAST_CHANCE = 0.005  # no action is ruled out for ever, or a change in the world would go unnoticed


def chance_to_try(tries: float, regret: float, noise: float) -> float:
    """regret: how much worse than the best it looks. noise: the mean squared error of such estimates."""
    doubt = tries * max(regret, 0.0)
    if doubt == 0:
        return 1.0
    return max(noise / (noise + doubt * doubt + 1e-300), _LEAST_CHANCE)
