"""Figures and lists as text."""

import math
from datetime import datetime, timedelta
from typing import TypeGuard

from asrscore.errors import counted
from asrscore.scoring import Scores
from asrscore.scoring.blocks import UTTERANCE

# A headline, and the detail under it.
Finding = tuple[str, str]

_TOKEN_NAMES = {"WER": "word", "CER": "character", "MER": "token"}
_UNKNOWN = "–"


def token_name(scores: Scores) -> str:
    """What the set is scored in: "word", "character", or "token" where it has both."""
    return _TOKEN_NAMES[scores.rate_name]


def _is_known(value: float | None) -> TypeGuard[float]:
    return value is not None and not math.isnan(value)


def amount(value: float, *, is_date: bool = False) -> str:
    """A price, a time or a size, to three figures or as a whole number. A date is in days since 1970."""
    if is_date:
        return (datetime(1970, 1, 1) + timedelta(value)).isoformat(" ", "minutes").removesuffix(" 00:00")
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3g}".replace("1e+03", "1,000")


def number(value: float | None, sign: str = "") -> str:
    if not _is_known(value):
        return _UNKNOWN
    decimals = 2
    if abs(value) >= 100:
        decimals = 1
    elif 0 < abs(value) < 0.005:
        decimals = 3
    # Adding zero turns a negative zero into a plain one.
    return f"{value + 0.0:{sign},.{decimals}f}".replace("-", "−")


def percent(value: float | None) -> str:
    if not _is_known(value):
        return _UNKNOWN
    return "100%" if value == 100 else f"{number(value)}%"


def whole_percent(value: float | None) -> str:
    return f"{value:.0f}%" if _is_known(value) else _UNKNOWN


def points(value: float | None) -> str:
    return number(value, "+" if value else "")


def interval(low: float | None, high: float | None, *, signed: bool = False) -> str:
    if not _is_known(low):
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
    if p is None:
        return _UNKNOWN
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def probability(share: float | None) -> str:
    if share is None:
        return _UNKNOWN
    if share < 0.001:
        return "< 0.1%"
    return "> 99.9%" if share > 0.999 else f"{share:.1%}"


def resampled_blocks(count: int, block: str) -> str:
    """
    >>> resampled_blocks(40, "speaker"), resampled_blocks(2620, "utterance")
    ('40 groups by speaker', '2,620 utterances')
    """
    return counted(count, "utterance") if block == UTTERANCE else f"{counted(count, 'group')} by {block}"


def listed(names: list[str], limit: int = 3) -> str:
    names = names if len(names) <= limit else [*names[: limit - 1], f"{len(names) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
