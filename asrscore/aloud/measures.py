"""The names of common units and currencies, from CLDR."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

UNITS = """
    angle-degree area-hectare area-square-kilometer area-square-meter concentr-percent concentr-permille
    digital-gigabyte digital-kilobyte digital-megabyte digital-terabyte duration-day duration-hour duration-millisecond
    duration-minute duration-month duration-second duration-week duration-year electric-volt energy-kilocalorie
    energy-kilowatt-hour frequency-gigahertz frequency-hertz frequency-kilohertz frequency-megahertz length-centimeter
    length-foot length-inch length-kilometer length-meter length-mile length-millimeter length-nanometer length-yard
    mass-gram mass-kilogram mass-microgram mass-milligram mass-ounce mass-pound mass-tonne power-gigawatt power-kilowatt
    power-megawatt power-watt speed-mile-per-hour temperature-celsius temperature-fahrenheit volume-cubic-meter
    volume-deciliter volume-gallon volume-liter volume-milliliter
""".split()

# Each sign's currency and, where another country has one of that name, that one: what their names share is the noun.
CURRENCIES = {
    "$": ("USD", "AUD"),
    "€": ("EUR",),
    "£": ("GBP", "EGP"),
    "¥": ("JPY",),
    "₹": ("INR", "PKR"),
    "₩": ("KRW", "KPW"),
    "₽": ("RUB", "BYN"),
    "₺": ("TRY",),
    "₫": ("VND",),
    "฿": ("THB",),
    "₴": ("UAH",),
    "₪": ("ILS",),
}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _data(language: str) -> Any:
    from babel import localedata

    name = language if localedata.exists(language) else "root"
    data: Any = localedata.load(name)
    return localedata.LocaleDataDict(data)


def _shared_part(name: str, other: str) -> str:
    if " " in name:
        return " ".join(word for word in name.split() if word in other.split())
    found = SequenceMatcher(None, name, other).find_longest_match()
    return name[found.a : found.a + found.size]


class Measures:
    """Names are patterns, in which `{0}` stands for the number."""

    def __init__(self, language: str) -> None:
        self._language = language

    @cached_property
    def _own(self) -> Any:
        return _data(self._language)

    @cached_property
    def decimal_sign(self) -> str:
        return str(self._own["number_symbols"]["latn"]["decimal"])

    @cached_property
    def conjunction(self) -> str:
        """The word for "and"."""
        return _plain(self._own["list_patterns"]["standard"]["2"].format("", "")).strip()

    @cached_property
    def per(self) -> str:
        return _plain(self._own["compound_unit_patterns"]["per"]["long"]["compound"].format("", "")).strip()

    @cached_property
    def months(self) -> dict[str, set[str]]:
        """Each name of a month, and for an abbreviation the names that it stands for."""
        months = self._own["months"]
        names = {number: {_plain(months[use]["wide"][number]) for use in months} for number in range(1, 13)}
        short = {_plain(name).rstrip("."): names[number] for number, name in months["format"]["abbreviated"].items()}
        return short | {name: set() for own in names.values() for name in own}

    def _patterns(self, data: Any, unit: str, length: str) -> dict[str, str]:
        return {form: _plain(text) for form, text in data["unit_patterns"].get(unit, {}).get(length, {}).items()}

    def names(self, unit: str) -> set[str]:
        return {pattern for form, pattern in self._patterns(self._own, unit, "long").items() if form != "per"}

    def per_names(self, unit: str) -> set[str]:
        return {pattern for form, pattern in self._patterns(self._own, unit, "long").items() if form == "per"}

    @cached_property
    def abbreviations(self) -> dict[str, list[str]]:
        """The units that each may stand for, in this language or internationally."""
        units = defaultdict(list)
        for data in (self._own, _data("root")):
            for unit in UNITS:
                patterns = (text for form, text in self._patterns(data, unit, "short").items() if form != "per")
                for short in dict.fromkeys("".join(text.format("").replace(".", "").split()) for text in patterns):
                    units[short].append(unit)
        # After a number, "in" is far more often a word.
        return {short: own for short, own in units.items() if short != "in"}

    def currency_names(self, sign: str) -> Iterator[str]:
        """Such as "us dollars" and "dollars"."""
        own, *others = (
            {"name": self._own["currency_names"].get(code, code), **self._own["currency_names_plural"].get(code, {})}
            for code in CURRENCIES[sign]
        )
        for form, name in own.items():
            yield _plain(name)
            if others:
                yield _shared_part(_plain(name), _plain(others[0].get(form, others[0]["name"])))
            else:
                yield from _plain(name).split()
