"""Tags in the names of a folder's transcripts, as in `call1_truth.txt` and `call1_tiny_v2.json`."""

import re
from collections import Counter
from collections.abc import Sequence

from asrscore.plan.hints import Hint, hint_of, names_only_references

_SEPARATOR = re.compile(r"[_.\- ]")

# A recording's name, and a tag.
_Cut = tuple[str, str]


def _cuts(stem: str, *, tag_first: bool) -> list[_Cut]:
    """Each way to part a stem, from the shortest tag on, which is none."""
    halves = [(stem[: found.start()], stem[found.end() :]) for found in _SEPARATOR.finditer(stem)]
    return [(stem, ""), *([(after, before) for before, after in halves] if tag_first else reversed(halves))]


def _telling_tag(cuts: Sequence[Sequence[_Cut]]) -> str | None:
    """The tag that most names have and that says what they hold: references if possible, and else outputs."""
    uses = Counter(tag for own in cuts for _, tag in own if tag)
    shared = [tag for tag, count in uses.most_common() if count > 1]
    references = [tag for tag in shared if names_only_references(tag)]
    if references:
        # Of "call1_ground_truth", both words are the tag.
        return max(references, key=lambda tag: (uses[tag], len(tag)))
    untagged = {own[0][0] for own in cuts}
    outputs = (tag for tag in shared if hint_of(tag) <= Hint.A_SYSTEM)
    return next(
        (tag for tag in outputs if any(name in untagged for own in cuts for name, other in own if other == tag)), None
    )


def tags_of(stems: Sequence[str]) -> list[str | None]:
    """Each stem's tag: "" for a recording's bare name, and None for a stem that fits no recording or tag.

    >>> tags_of(["a_truth", "b_truth", "a_tiny_v2", "c_tiny_v2", "b", "notes"])
    ['truth', 'truth', 'tiny_v2', 'tiny_v2', '', None]
    """
    for tag_first in (False, True):
        cuts = [_cuts(stem, tag_first=tag_first) for stem in stems]
        if not (telling := _telling_tag(cuts)):
            continue
        recordings = {name for own in cuts for name, tag in own if tag == telling}
        tags = [next((tag for name, tag in own if name in recordings), None) for own in cuts]
        usual = set(tags) - {"", None}
        # An output may have no reference.
        return [
            next((other for _, other in reversed(own) if other in usual), None) if tag is None else tag
            for tag, own in zip(tags, cuts, strict=True)
        ]
    return [None] * len(stems)
