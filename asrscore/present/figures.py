"""Figures and lists as text."""

import math
from datetime import datetime, timedelta

# A headline, and the detail under it.
Finding = tuple[str, str]

TOKEN_NAMES = {"WER": "word", "CER": "character", "MER": "token"}


def amount(value: float, *, is_date: bool = False) -> str:
    """A price, a time or a size, to three figures or as a whole number. A date is in days since 1970."""
    if is_date:
        return (datetime(1970, 1, 1) + timedelta(value)).isoformat(" ", "minutes").removesuffix(" 00:00")
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3g}".replace("1e+03", "1,000")


def number(value: float | None, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "–"
    decimals = 1 if abs(value) >= 100 else 3 if 0 < abs(value) < 0.005 else 2
    return f"{value + 0.0:{sign},.{decimals}f}".replace("-", "−")


def percent(value: float | None) -> str:
    return "100%" if value == 100 else number(value) + "%" * (number(value) != "–")


def whole_percent(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.0f}%"


def points(value: float | None) -> str:
    return number(value, "+" if value else "")


def interval(low: float | None, high: float | None, *, signed: bool = False) -> str:
    if number(low) == "–":
        return "no interval"
    return f"{points(low)} to {points(high)}" if signed else f"{number(low)}–{number(high)}"


def clock(seconds: float) -> str:
    """
    >>> clock(62.7), clock(3725)
    ('1:02', '1:02:05')
    """
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def chance(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def probability(share: float | None) -> str:
    return "–" if share is None else "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else f"{share:.1%}"


def listed(names: list[str], limit: int = 3) -> str:
    names = names if len(names) <= limit else [*names[: limit - 1], f"{len(names) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
