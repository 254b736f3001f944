"""CLDR's rules for spelling a language's numbers, as unicode-rbnf runs them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

# A number to its spelling, or to "" where the ruleset has none.
Ruleset = Callable[[int | str], str]

# Rulesets that spell all of these alike are taken to be one.
_PROBES: tuple[int | str, ...] = (
    *range(101),
    *range(200, 1_001, 100),
    101,
    1_001,
    1_986,
    2_002,
    201_121,
    2_000_001,
    "2.5",
)


def _remembering(engine: RbnfEngine) -> RbnfEngine:
    """The engine spells a large number by calling itself on the small ones within it, which are worth keeping."""
    plain = engine.iter_format_number
    small = cache(lambda number, name: ("".join(plain(number, name)),))

    def spell(number: Any, ruleset_name: str, **_: Any) -> Iterable[str]:
        return small(number, ruleset_name) if type(number) is int and number < 1_000 else plain(number, ruleset_name)

    engine.iter_format_number = spell  # type: ignore[method-assign, assignment]
    return engine


@cache
def _engines(language: str) -> list[RbnfEngine]:
    """One for each region that has rules of its own."""
    regions = [name for name in RbnfEngine.get_supported_languages() if name.partition("_")[0] == language]
    return [_remembering(RbnfEngine.for_language(region)) for region in regions]


def _spelled(engine: RbnfEngine, name: str, number: int | str) -> str:
    with suppress(RbnfError):
        return "".join(engine.iter_format_number(number, name))
    return ""


@cache
def rulesets(language: str, names: str) -> list[Ruleset]:
    """The language's public rulesets whose names match the pattern `names`, without duplicates."""
    found = [
        partial(_spelled, engine, name)
        for engine in _engines(language)
        for name, ruleset in engine.rulesets.items()
        if not ruleset.is_private and re.fullmatch(names, name)
    ]
    return list({tuple(map(spell, _PROBES)): spell for spell in found}.values())
