"""The few words of each language that CLDR lacks. `phrases.toml` has them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Phrases:
    """In every value, `|` parts alternatives."""

    # How a token is read wherever it stands, and how one is read after a number.
    tokens: Mapping[str, str] = field(default_factory=dict)
    after_number: Mapping[str, str] = field(default_factory=dict)
    # What people also say for a part of CLDR's spelling of a number: a pattern, and its replacements.
    also_said: Mapping[str, str] = field(default_factory=dict)
    # Words that repeat the next digit.
    repeats: Mapping[str, int] = field(default_factory=dict)
    # What follows digits in a word, beyond CLDR's endings of ordinals.
    suffixes: str = ""
    # The case endings of units.
    endings: str = ""
    # Between a whole number and a fraction.
    plus_fraction: str = ""
    hour: str = ""
    minute: str = ""
    # Other ways to tell the time, by its minutes.
    times: Mapping[str, str] = field(default_factory=dict)
    fraction: str = ""
    # The word for one before a currency, where it is no number.
    article: str = ""
    # A pattern for words that mean something else when they are joined.
    never_joined: str = ""
    # Whether 1,500 is 1500 in some of its countries, though the comma is its usual decimal sign.
    comma_groups: bool = False
    # Whether 745 is also "seven forty-five".
    hundreds_as_pairs: bool = False
    # Whether bare digits may be an ordinal, though CLDR gives the ordinal an ending.
    bare_ordinals: bool = False


@cache
def _by_language() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def phrases_of(language: str) -> Phrases:
    return Phrases(**_by_language().get(language, {}))


def alternatives(value: str) -> list[str]:
    return value.split("|") if value else []
