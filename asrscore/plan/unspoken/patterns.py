"""Regular expressions that are compiled on first use, since most columns need few of them or none."""

import re
from collections.abc import Callable
from functools import cache

Lazy = Callable[[], re.Pattern[str]]


def lazy(pattern: str, flags: int = 0) -> Lazy:
    return cache(lambda: re.compile(pattern, flags))
