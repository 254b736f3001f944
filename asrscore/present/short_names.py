"""Long names, shortened to the parts that tell them apart."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from asrscore.errors import unused_name
from asrscore.scoring import Standings, cached

WIDTH = 26

_PART = re.compile(r"[\W_]*(?:[^\W\d_]+|\d+(?:\.\d+)?)|[\W_]+")
_GAP = "…"


def _joined(parts: list[str], kept: set[int]) -> str:
    pieces = []
    for at, part in enumerate(parts):
        if at in kept:
            pieces.append(part if at == 0 or at - 1 in kept else part.lstrip("-_/. "))
        elif at == 0 or at - 1 in kept:
            pieces.append(_GAP)
    return "".join(pieces)


def _by_rarest_parts(parts: list[str], uses: Mapping[str, int], width: int) -> str:
    kept: set[int] = set()
    for at in sorted(range(len(parts)), key=lambda at: uses[parts[at]]):
        # A number means little without the word before it.
        more = {at, at - 1} if at and parts[at][-1].isdigit() and parts[at - 1][-1].isalpha() else {at}
        kept = next((each for each in (kept | more, kept | {at}) if len(_joined(parts, each)) <= width), kept)
    return _joined(parts, kept)


def _shared_letters(name: str, other: str) -> int:
    return next((at for at, letter in enumerate(name) if other[at : at + 1] != letter), len(name))


def _around_difference(name: str, others: list[str], width: int) -> str:
    shared = max((_shared_letters(name, other) for other in others), default=0)
    start = max(min(shared - width // 3, len(name) - width + 1), 0)
    stop = start + width - 1 - bool(start)
    return _GAP * bool(start) + name[start:stop] + _GAP * (stop < len(name))


@cached()
def short_arms(scores: Standings) -> Mapping[str, str]:
    """The same in every set of a project."""
    return short_names(scores.all_arms)


def short_names(names: Collection[str], width: int = WIDTH) -> Mapping[str, str]:
    """No two are alike.

    >>> names = tuple(f"conformer-large-{rate}-specaugment-warmup-final" for rate in ("lr3", "lr5"))
    >>> list(short_names(names).values())
    ['conformer-large-lr3…final', 'conformer-large-lr5…final']
    """
    parts = {name: _PART.findall(name[:500]) for name in names}
    uses = Counter(part for own in parts.values() for part in set(own))
    short = {name: name if len(name) <= width else _by_rarest_parts(parts[name], uses, width) for name in names}
    clashes = Counter(short.values())
    taken = {name for name in names if len(name) <= width}
    for name, own in short.items():
        if len(name) > width:
            if clashes[own] > 1 or own == _GAP:
                own = _around_difference(name, [other for other in names if other != name], width)
            short[name] = unused_name(own, taken)
            taken.add(short[name])
    return short
