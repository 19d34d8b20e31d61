"""A number that is not known exactly."""

from dataclasses import dataclass

from scipy.special import ndtri

CONFIDENCE = 0.9
Z = float(ndtri(0.5 + CONFIDENCE / 2))


@dataclass(frozen=True)
class Estimate:
    """A value with its 90% interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.value, factor * self.low, factor * self.high)

    def spanning(self, other: "Estimate") -> "Estimate":
        """The same value, with an interval that holds the other's too."""
        return Estimate(self.value, min(self.low, other.low), max(self.high, other.high))


def proportion(share: float, rows: float, error: float = 0.0) -> Estimate:
    """A share of some rows, with Wilson's interval, widened by any further standard `error`."""
    share = min(max(share, 0.0), 1.0)
    spread = share * (1 - share) + 1 / rows
    n = spread / (spread / rows + error**2)
    centre = (share + Z**2 / (2 * n)) / (1 + Z**2 / n)
    half = Z * (share * (1 - share) / n + Z**2 / (4 * n**2)) ** 0.5 / (1 + Z**2 / n)
    return Estimate(share, min(max(centre - half, 0.0), share), max(min(centre + half, 1.0), share))
