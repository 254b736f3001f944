"""A chart's axis: its title, where a value lies on it, and its ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import pandas as pd

# A value this many times the typical one gets a logarithmic or clipped axis.
OUTLIER_RATIO = 6

type Kind = Literal["linear", "log", "symlog", "date"]

_MOST_STEPS = 6
_SUFFIXES = {"T": 1e12, "G": 1e9, "M": 1e6, "k": 1e3}
_DAYS_A_YEAR = 365


def has_outlier(rates: pd.Series[float]) -> bool:
    return bool(rates.notna().any() and rates.max() > OUTLIER_RATIO * max(rates.median(), 1))


def _round_values(low: float, high: float, least_step: float = 0) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten.

    >>> _round_values(-3, 21)
    [0, 5, 10, 15, 20]
    """
    least = max((high - low) / _MOST_STEPS, least_step)
    if not least:
        return [low]
    power = 10 ** math.floor(math.log10(least))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
    return [count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _round_powers(low: float, high: float) -> list[float]:
    """1, 3, 10, 30 and so on, or fewer where those would crowd."""
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    values = [factor * 10**power for power in powers for factor in (1, 3) if low <= factor * 10**power <= high]
    if len(values) <= _MOST_STEPS + 1:
        return values
    return [10**power for power in powers[:: math.ceil(len(powers) / _MOST_STEPS)] if 10**power >= low]


@dataclass(frozen=True)
class Scale:
    """`symlog` is logarithmic but for the values near zero, which it holds too. A `date` is in days since 1970."""

    name: str
    low: float
    high: float
    kind: Kind = "linear"

    @classmethod
    def around(cls, name: str, values: Iterable[float], kind: Kind = "linear") -> Scale:
        known = [float(value) for value in values if not math.isnan(value)]
        return cls(name, min(known, default=0), max(known, default=0), kind)

    @property
    def title(self) -> str:
        return f"{self.name}, log scale" if self.kind in ("log", "symlog") else self.name

    @property
    def is_large(self) -> bool:
        return max(-self.low, self.high) >= 10_000

    def _stretched(self, value: float) -> float:
        if self.kind == "symlog":
            return math.copysign(math.log1p(abs(value)), value)
        return math.log(value) if self.kind == "log" else value

    def share(self, value: float) -> float:
        """From 0 at the low end to 1 at the high one. A scale of one value has it in the middle."""
        low, high = self._stretched(self.low), self._stretched(self.high)
        return (self._stretched(value) - low) / (high - low) if high > low else 0.5

    def _written(self, value: float) -> str:
        if self.kind == "date":
            day = date(1970, 1, 1) + timedelta(value)
            return f"{day:%b %Y}" if self.high - self.low > _DAYS_A_YEAR else f"{day:%b} {day.day}"
        large = (each for each in _SUFFIXES.items() if self.is_large and abs(value) >= each[1])
        suffix, unit = next(large, ("", 1))
        return f"{value / unit:,.10g}{suffix}".replace("-", "−")

    def ticks(self) -> dict[float, str]:
        """Round values, each with its label.

        >>> Scale("parameters", 39e6, 1.5e9, "log").ticks()
        {100000000: '100M', 300000000: '300M', 1000000000: '1G'}
        """
        if self.kind == "log":
            values = _round_powers(self.low, self.high)
        elif self.kind == "symlog":
            values = [value for value in (0, *_round_powers(1, self.high)) if value >= self.low]
        elif self.kind == "date":
            values = _round_values(self.low, self.high, least_step=1) or [self.low]
        else:
            values = _round_values(self.low, self.high)
        return {value: self._written(value) for value in values}
