"""Ratios of noisy timings, with their 90 % confidence intervals."""

import math
import statistics
from dataclasses import dataclass

# Student's t that is passed by chance one time in twenty, by degrees of freedom.
STUDENT = {1: 6.314, 2: 2.920, 3: 2.353, 4: 2.132, 5: 2.015, 7: 1.895, 10: 1.812, 20: 1.725}
NORMAL = 1.645


@dataclass(frozen=True)
class Change:
    """B over A."""

    ratio: float
    low: float
    high: float

    def __str__(self) -> str:
        if not 0.2 < self.ratio < 5:
            return f"{self.ratio:.2g} times ({self.low:.2g} to {self.high:.2g})"
        return f"{self.ratio - 1:+.1%} ({self.low - 1:+.1%} to {self.high - 1:+.1%})"

    def verdict(self, tolerance: float) -> str:
        """Of a speed. A change counts if it is certain, and larger than the `tolerance`."""
        if self.high < 1 and self.ratio < 1 - tolerance:
            return "WORSE"
        return "better" if self.low > 1 and self.ratio > 1 + tolerance else "no clear change"


def student(freedom: int) -> float:
    return STUDENT[max(known for known in STUDENT if known <= freedom)]


def around(middle: float, margin: float) -> Change:
    return Change(math.exp(middle), math.exp(middle - margin), math.exp(middle + margin))


def change(a: list[float], b: list[float], noise: float) -> Change:
    """From logarithms with a pooled variance. Two single runs are taken to scatter by `noise`."""
    sides = [[math.log(value) for value in side] for side in (a, b)]
    means = [statistics.fmean(side) for side in sides]
    spread, factor = noise, NORMAL
    if freedom := len(a) + len(b) - 2:
        squares = sum(
            (x - mean) ** 2 for side, mean in zip(sides, means, strict=True) for x in side
        )
        spread, factor = math.sqrt(squares / freedom), student(freedom)
    return around(means[1] - means[0], factor * spread * math.sqrt(1 / len(a) + 1 / len(b)))


def paired_change(a: list[float], b: list[float]) -> Change:
    """For two or more rounds, each of which has timed both."""
    logs = [math.log(y / x) for x, y in zip(a, b, strict=True)]
    margin = student(len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
    return around(statistics.fmean(logs), margin)
