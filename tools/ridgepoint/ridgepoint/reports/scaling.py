"""Speed-up, parallel efficiency, and each region's share of the efficiency that is lost."""

import statistics
from collections import defaultdict
from dataclasses import dataclass

from ridgepoint.reports.run_record import Repeats


@dataclass(frozen=True)
class Series:
    """One variant on several layouts, from the fewest cores. All figures are for a unit of work,
    so strong and weak scaling need no formulas of their own."""

    points: list[Repeats]

    @property
    def base(self) -> Repeats:
        return self.points[0]

    def speed_ups(self, point: Repeats) -> list[float]:
        return [rate / self.base.rate for rate in point.rates]

    def efficiencies(self, point: Repeats) -> list[float]:
        ideal = point.typical.cores / self.base.typical.cores
        return [speed_up / ideal for speed_up in self.speed_ups(point)]

    def losses_by_kind(self, point: Repeats) -> dict[str, float]:
        """As losses(), but work that only moves from one region to another cancels."""
        before, after = self.base.kind_costs(), point.kind_costs()
        return {kind: (after[kind] - before[kind]) / sum(after.values()) for kind in after}

    def losses(self, point: Repeats) -> dict[str, float]:
        """Each region's excess cost, as a share of the point's whole. They add up to one less the
        efficiency, as found from mean times."""
        before, after = (
            {path: statistics.fmean(costs) for path, costs in each.costs().items()}
            for each in (self.base, point)
        )
        whole = sum(after.values())
        return {p: (after.get(p, 0) - before.get(p, 0)) / whole for p in after | before}


def scaling_series(groups: list[Repeats]) -> list[Series]:
    by_variant = defaultdict(list)
    for each in sorted(groups, key=lambda each: (each.typical.cores, each.typical.threads)):
        by_variant[each.typical.app, each.typical.variant].append(each)
    return [Series(points) for points in by_variant.values() if len(points) > 1]


def ladders(groups: list[Repeats]) -> list[list[Repeats]]:
    """Several variants on one layout."""
    by_layout = defaultdict(list)
    for each in groups:
        by_layout[each.typical.app, each.typical.ranks, each.typical.threads].append(each)
    return [rungs for rungs in by_layout.values() if len(rungs) > 1]
