"""Facts about arms, such as a price, a size or a training step."""

import re
from collections.abc import Mapping, Sequence

from asrscore.corpus.model import Corpus, Run

# None where it is not known.
Fact = float | int | str | None

_UNKNOWN = frozenset(("", "-", "–", "—", "?", "n/a", "na", "nan", "none", "null", "tbd", "unknown", "#n/a"))
_CURRENCY = "[$€£¥₹]|USD|EUR|GBP"
_AMOUNT = re.compile(
    rf"[~≈]? ?(?P<before>{_CURRENCY})? ?(?P<number>[-+]?(?:\d[\d,.]*|\.\d+)(?:[eE][-+]?\d\d?)?) ?"
    rf"(?:(?P<scale>[kKmMbB])\b)? ?(?P<after>{_CURRENCY})?(?P<unit>\D*)"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}


def _amount(cell: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch("0" if cell.lower() == "free" else cell)


def _amounts(cells: Sequence[str]) -> list[float] | None:
    """None unless all are numbers in one unit. A currency may go without saying, and a zero needs no unit."""
    found = list(filter(None, map(_amount, cells)))
    currencies = {_SIGNS.get(sign, sign) for each in found if (sign := each["before"] or each["after"])}
    units = {each["unit"].strip().lower() for each in found if each["number"] != "0"}
    if len(found) < len(cells) or len(currencies) > 1 or len(units) > 1:
        return None
    is_grouped = all(_GROUPED.fullmatch(each["number"]) for each in found if "," in each["number"])
    try:
        numbers = [float(each["number"].replace(",", "" if is_grouped else ".")) for each in found]
    except ValueError:
        return None
    return [number * _SCALES[(each["scale"] or "").lower()] for number, each in zip(numbers, found, strict=True)]


def not_numbers(cells: Sequence[str]) -> list[str]:
    """Two cells that show why a fact that is mostly numbers is kept as text. Empty for any other fact.

    >>> not_numbers(["$3", "$5", "€4"]), not_numbers(["$3", "$5"])
    (['$3', '€4'], [])
    """
    known = [cell for cell in cells if cell.lower() not in _UNKNOWN]
    amounts = [cell for cell in known if _amounts([cell])]
    if not amounts or 2 * len(amounts) < len(known) or _amounts(known):
        return []
    return next(([first, cell] for first in amounts for cell in known if not _amounts([first, cell])), known[:2])


def as_facts(cells: Sequence[str]) -> list[Fact]:
    """One fact's cells as numbers, or else as they are.

    >>> as_facts(["$0.36", "0,258", "unknown"]), as_facts(["244M", "1.5B"]), as_facts(["2026-01-05", "7"])
    ([0.36, 0.258, None], [244000000, 1500000000], ['2026-01-05', '7'])
    """
    known = [cell for cell in cells if cell.lower() not in _UNKNOWN]
    values: Sequence[Fact] = known
    if amounts := _amounts(known):
        values = [int(amount) if amount.is_integer() else amount for amount in amounts]
    by_cell = dict(zip(known, values, strict=True))
    return [by_cell.get(cell) for cell in cells]


def written_facts(corpus: Corpus, run: Run) -> Mapping[str, str]:
    """A run's facts as text: from tables, under its present or its first name, overruled by what was typed in."""
    rows = (row for arm, row in corpus.facts.items() if arm.lower() in (run.id.lower(), run.name.lower()))
    return {name: cell for row in (*rows, run.facts) for name, cell in row.items()}
