"""Facts about arms, such as a price, a size or a training step."""

import re
from collections.abc import Mapping, Sequence

from asrscore.corpus.model import Corpus, Run

# None where it is not known.
Fact = float | int | str | None

_UNKNOWN = frozenset(("", "-", "–", "—", "?", "n/a", "na", "nan", "none", "null", "tbd", "unknown", "#n/a"))
_AMOUNT = re.compile(r"([$€£¥₹]?) ?([-+]?(?:\d[\d,.]*|\.\d+)(?:[eE][-+]?\d{1,2})?) ?(?:([kKMB])\b)?(\D*)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SCALES = {None: 1, "k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}


def _amounts(cells: Sequence[str]) -> list[float] | None:
    """None unless all are numbers in one unit."""
    found = [amount for cell in cells if (amount := _AMOUNT.fullmatch(cell))]
    units = ({amount[part].strip() for amount in found} - {""} for part in (1, 4))
    if len(found) < len(cells) or any(len(own) > 1 for own in units):
        return None
    is_grouped = all(_GROUPED.fullmatch(amount[2]) for amount in found if "," in amount[2])
    try:
        return [float(each[2].replace(",", "" if is_grouped else ".")) * _SCALES[each[3]] for each in found]
    except ValueError:
        return None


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
    """A table may call the arm by its name or by the one that it came with. What was typed in counts last."""
    rows = (row for arm, row in corpus.facts.items() if arm.lower() in (run.id.lower(), run.name.lower()))
    return {name: cell for row in (*rows, run.facts) for name, cell in row.items()}
