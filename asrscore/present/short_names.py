"""Long names, shortened to the parts that tell them apart."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import groupby

from asrscore.errors import unused_name
from asrscore.scoring import Standings, cached

WIDTH, _WIDTH_WITH_ROOM = 30, 40

# A word with the separator before it, and any numbers after it.
_PART = re.compile(r"[-_/ ]*[^-_/ ]+(?:[-_ ]\d+(?![^-_/ ]))*|[-_/ ]+")
_GAP = "…"


def _joined(parts: list[str], kept: set[int]) -> str:
    pieces = []
    for at, part in enumerate(parts):
        if at in kept:
            pieces.append(part if at == 0 or at - 1 in kept else part.lstrip("-_/ "))
        elif at == 0 or at - 1 in kept:
            pieces.append(_GAP)
    # One gap is enough to show that a name was shortened.
    return "".join(pieces[:-1] if pieces[-1:] == [_GAP] and _GAP in pieces[:-1] else pieces)


def _by_rarest_parts(parts: list[str], uses: Mapping[str, int], width: int) -> str:
    """Parts that equally many names have are kept or dropped together, so that like names are shortened alike."""
    kept: set[int] = set()
    for _, tier in groupby(sorted(range(len(parts)), key=lambda at: uses[parts[at]]), lambda at: uses[parts[at]]):
        more = list(tier)
        if len(_joined(parts, {*kept, *more})) > width:
            # Of the rarest, as many as fit.
            for at in more if not kept else ():
                kept |= {at} if len(_joined(parts, {*kept, at})) <= width else set()
            break
        kept.update(more)
    return _joined(parts, kept)


def _shared_letters(name: str, other: str) -> int:
    return next((at for at, letter in enumerate(name) if other[at : at + 1] != letter), len(name))


def _around_difference(name: str, others: list[str], width: int) -> str:
    shared = max((_shared_letters(name, other) for other in others), default=0)
    start = max(min(shared - width // 3, len(name) - width + 1), 0)
    opening = _GAP if start else ""
    stop = start + width - 1 - len(opening)
    return opening + name[start:stop] + (_GAP if stop < len(name) else "")


@cached()
def short_arms(scores: Standings) -> Mapping[str, str]:
    """The same in every set of a project."""
    return short_names(scores.all_arms)


def short_names(names: Collection[str], width: int = WIDTH) -> Mapping[str, str]:
    """No two are alike.

    >>> names = tuple(f"conformer-large-{rate}-specaugment-warmup-final" for rate in ("lr3", "lr5"))
    >>> list(short_names(names).values())
    ['…lr3', '…lr5']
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


@cached()
def arms_with_room(scores: Standings) -> Mapping[str, str]:
    """For a sentence or a box, where only a very long name is shortened."""
    return {arm: short if len(arm) > _WIDTH_WITH_ROOM else arm for arm, short in short_arms(scores).items()}


def in_short(scores: Standings, *sentences: str) -> tuple[str, ...]:
    """With the arms' very long names shortened."""
    short = arms_with_room(scores)
    long = sorted((arm for arm in short if short[arm] != arm), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, long)))
    return tuple(pattern.sub(lambda found: short[found[0]], each) if long else each for each in sentences)
