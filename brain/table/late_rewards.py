"""What one state and action earns late, per use.

Adding a late reward straight to a value fails: the updates in between pull the value towards a target
without it, and a burst piles up. So each update adds the mean late reward to its own, and a credit only
corrects that mean. Uses are numbered as the cell's visits are.
"""

_PATIENCE = 3.0  # the mean covers this many delays, so that the few uses still unpaid cannot sway it


class LateReward:
    def __init__(self, mean: float, weight: float, settled: int, delay: float) -> None:
        self.mean = mean
        self.weight = weight  # how many uses the mean stands for
        self.settled = settled  # the last of them
        self.delay = delay  # the most uses that have lately come between a use and its reward

    def expire(self, uses: int, alpha: float) -> None:
        """Count the uses whose reward is overdue as having earned nothing."""
        self.settle(uses - int(self.delay + 0.5), self.rate(alpha))

    def credit(self, use: int, uses: int, amount: float, alpha: float) -> None:
        self.delay = max(float(uses - use), self.delay * (1 - self.rate(alpha)))
        rate = self.rate(alpha)
        self.settle(use, rate)
        reach = weight_of(self.settled - use + 1, rate)
        if self.weight < reach:  # it is later than any before, and the mean had all but forgotten that use
            self.mean, self.weight = self.mean * self.weight / reach, reach
        self.mean += amount * (1 - rate) ** (self.settled - use) / self.weight

    def rate(self, alpha: float) -> float:
        """With no delay, the mean forgets exactly as the value does."""
        return alpha / (1 + _PATIENCE * self.delay)

    def settle(self, use: int, rate: float) -> None:
        if use > self.settled:
            kept = self.weight * (1 - rate) ** (use - self.settled)
            self.weight = kept + weight_of(use - self.settled, rate)
            self.mean *= kept / self.weight
            self.settled = use


def weight_of(uses: int, rate: float) -> float:
    """The sum of (1 - rate) ** age over the last few uses."""
    return float(uses) if uses <= 1 or rate < 1e-12 else float((1 - (1 - rate) ** uses) / rate)
