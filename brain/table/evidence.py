"""How each action has done in one state when the script suggested one action there.

A value with a constant alpha stays as noisy as a few rewards, so it cannot show that a script is wrong; these
sums can. They are kept per suggestion because a script may know more than the state says.
"""

import numpy as np

from ..support.buffers import filled

_KEPT = 1 - 1 / 2000  # of the sums at each decision, so that they follow a changing world
_QUICKEST = 0.1  # the least rate at which `value` and `baseline` follow their targets
_SURE = 3.5  # standard errors: two would leave the script by chance in one state of twenty
_FEWEST = 2.5  # tries that can be evidence
_PRIOR = 2.0  # tries' worth of the whole table's noise, for states with few of their own

# The columns of `sums`. A gain is a target less the baseline; late rewards are summed apart.
TRIES, GAIN, GAIN_SQUARED, LATE, LATE_SQUARED, COLUMNS = 0, 1, 2, 3, 4, 5


class Evidence:
    def __init__(self, suggestion: int, width: int) -> None:
        self.suggestion, self.width = suggestion, width
        self.times = 0.0  # how often it has lately been suggested
        self.runs = 0  # decisions recorded that did not explore
        self.value = 0.0  # what the state has been worth when played so
        self.baseline = 0.0  # the suggestion's recent target, which takes the trend out of the sums
        self.sums = filled(COLUMNS * width, np.float64)

    def record(self, action: int, target: float, late: float, preferred: bool) -> float:
        """`late` is the late reward expected on top of the target. Returns the surprise."""
        for at in range(COLUMNS * self.width):
            self.sums[at] *= _KEPT
        if not self.runs:
            self.baseline = target
        gain = target - self.baseline
        at = COLUMNS * action
        surprise = gain - self.sums[at + GAIN] / self.sums[at + TRIES] if self.sums[at + TRIES] > 1e-9 else 0.0
        self.sums[at + TRIES] += 1
        self.sums[at + GAIN] += gain
        self.sums[at + GAIN_SQUARED] += gain * gain
        # Others are played just when the suggestion has been unlucky. Were the baseline to stay low meanwhile,
        # they would seem better than they are; so it follows what is new in their targets too.
        if action == self.suggestion:
            self.baseline += gain * max(1 / self.sums[at + TRIES], _QUICKEST)
        else:
            self.baseline += surprise * _QUICKEST
        if preferred:
            self.runs += 1
            self.value += (target + late - self.value) * max(1 / self.runs, _QUICKEST)
        return float(surprise)

    def credit(self, action: int, amount: float) -> None:
        self.sums[COLUMNS * action + LATE] += amount
        self.sums[COLUMNS * action + LATE_SQUARED] += amount * amount

    def tries(self, action: int) -> float:
        return float(self.sums[COLUMNS * action + TRIES])

    def mean(self, action: int) -> float:
        return float((self.sums[COLUMNS * action + GAIN] + self.sums[COLUMNS * action + LATE]) / self.tries(action))

    def variance(self, action: int, noise: float) -> float:
        at, tries = COLUMNS * action, self.tries(action)
        squares = self.sums[at + GAIN_SQUARED] + self.sums[at + LATE_SQUARED]
        explained = (self.sums[at + GAIN] * self.sums[at + GAIN] + self.sums[at + LATE] * self.sums[at + LATE]) / tries
        return float((max(squares - explained, 0.0) + _PRIOR * noise) / (max(tries - 1, 0.0) + _PRIOR))

    def lead(self, action: int, other: int, errors: float, noise: float) -> float:
        """How much more `action` has earned than `other`, less so many standard errors; 0 on too few tries."""
        if self.tries(action) < _FEWEST or self.tries(other) < _FEWEST:
            return 0.0
        variance = max(self.variance(action, noise), self.variance(other, noise))
        error = (variance / self.tries(action) + variance / self.tries(other)) ** 0.5
        return float(self.mean(action) - self.mean(other) - errors * error)

    def verdict(self, legal: bytes, noise: float) -> int:
        """The suggestion, unless a legal action has done better beyond the noise."""
        chosen, surest = self.suggestion, 0.0
        for action in range(self.width):
            lead = self.lead(action, self.suggestion, _SURE, noise) if legal[action] else 0.0
            if lead > surest:
                chosen, surest = action, lead
        return chosen
