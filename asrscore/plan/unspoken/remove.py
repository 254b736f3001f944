"""Labels and timestamps out of the text, and into a transcript's segments."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from asrscore.plan.unspoken.cells import holding
from asrscore.plan.unspoken.labels import NUMBERED, Place, Site, label_pattern, sites
from asrscore.plan.unspoken.layouts import layout_of
from asrscore.plan.unspoken.patterns import lazy
from asrscore.plan.unspoken.timestamps import MARKS, as_turns, without_sample_ranges, without_timestamps
from asrscore.read.transcript import Cell, Transcript, Turn

_NOTHING = "(?!)"
_LETTER = lazy(r"\w")
_FULL_STOP = lazy(r"[.?!]")
# The dash of "- Ann: text", which goes with its label
_DASH = lazy(r"(?<!\S)[-–—] ?\Z")


class _Labels(NamedTuple):
    """`signs` finds the labels that name nobody, such as ">>". A cell with a label has one of the `marks`."""

    names: frozenset[str]
    pattern: re.Pattern[str]
    signs: re.Pattern[str]
    marks: frozenset[str]


def _name(label: str) -> str:
    """The name in "[Ann]:" or "**Ann:**", as a user may type it."""
    name = label.strip().strip("*:： ")
    if name.startswith("[") and name.endswith("]"):
        name = name[1:-1]
    return " ".join(name.split())


def _compiled(labels: Collection[str]) -> _Labels:
    typed = sorted({name for label in labels if (name := _name(label))}, key=lambda name: (-len(name), name))
    names = [name for name in typed if _LETTER().search(name)]
    signs = [name for name in typed if not _LETTER().search(name)]
    any_name = "|".join(map(re.escape, names)) or _NOTHING
    any_sign = "|".join(f"{re.escape(sign)}{re.escape(sign[-1])}*+" for sign in signs) or _NOTHING
    return _Labels(
        frozenset(names),
        re.compile(label_pattern(f"(?i:{any_name})")),
        re.compile(rf"(?<!\S)(?:{any_sign})(?:(?!\S)|(?<=>>))"),
        frozenset([*":：[\n", *(sign[0] for sign in signs)]),
    )


def _named_sites(text: str, labels: _Labels, *, is_only_line: bool) -> Iterator[Site]:
    """Within a sentence, "I told the doctor: no" is speech, unless the turns of a transcript run together."""
    runs_together = False
    has_sentences = _FULL_STOP().search(text) is not None
    last_end = 0
    for site in sites(labels.pattern, text):
        is_numbered = NUMBERED().fullmatch(site.name) is not None
        if site.is_bare:
            is_label = not is_only_line and (is_numbered or " " in site.name)
        elif site.place is Place.WORD and not is_numbered:
            is_distinct = site.name in labels.names and not (len(site.name) == 1 and has_sentences)
            is_label = runs_together and is_distinct and site.start > last_end + 1
        else:
            is_label = True
        if is_label:
            runs_together = is_only_line
            last_end = site.end
            yield site


def _cuts(text: str, labels: _Labels, *, is_only_line: bool) -> list[tuple[int, int, str | None]]:
    """The start, end and speaker of each label."""
    cuts: list[tuple[int, int, str | None]] = [(*sign.span(), None) for sign in labels.signs.finditer(text)]
    cuts += [(site.start, site.end, site.name) for site in _named_sites(text, labels, is_only_line=is_only_line)]
    return sorted(cuts, key=lambda cut: cut[0])


def _with_colons(turns: Sequence[Turn], labels: _Labels) -> Sequence[Turn]:
    layout = layout_of("\n".join(turn.text.strip() for turn in turns))
    if layout is None:
        return turns
    chosen = layout._replace(names={name for name in layout.names if labels.pattern.fullmatch(f"{name}:")})
    return [turn._replace(text=chosen.with_colons(turn.text.strip())) for turn in turns]


def _without_labels(turns: Sequence[Turn], labels: _Labels) -> list[Turn] | None:
    """A label's speaker goes on until the next label. None if there is no label."""
    is_only_line = len(turns) == 1 and "\n" not in turns[0].text.strip()
    split = []
    speaker = None
    for turn in _with_colons(turns, labels):
        speaker = turn.speaker or speaker
        at = 0
        for start, end, name in _cuts(turn.text, labels, is_only_line=is_only_line):
            split.append(Turn(speaker, _DASH().sub("", turn.text[at:start]), turn.start, turn.end))
            speaker, at = name, end
        split.append(Turn(speaker, turn.text[at:], turn.start, turn.end))
    return split if len(split) > len(turns) else None


def _spoken(cell: Cell, labels: _Labels | None, *, timestamps: bool) -> Cell:
    turns = without_timestamps(cell) if timestamps else None
    if labels:
        turns = _without_labels(as_turns(cell) if turns is None else turns, labels) or turns
    if turns is None:
        return cell
    return Transcript.of_segments(turns, cell.word_list if isinstance(cell, Transcript) else ())


def spoken(cells: Sequence[Cell], labels: Collection[str], *, timestamps: bool) -> Sequence[Cell]:
    """The cells without those labels, and timestamps if asked, which become their segments' speakers and times.

    A label may be given with or without its colon, and in any case. A cell with nothing to remove is returned as it is.
    """
    if not labels and not timestamps:
        return cells
    compiled = _compiled(labels) if labels else None
    marks = set(MARKS if timestamps else "")
    if compiled:
        marks |= compiled.marks
    if timestamps:
        cells = without_sample_ranges(cells) or cells
    result = list(cells)
    for at in holding(cells, marks):
        result[at] = _spoken(cells[at], compiled, timestamps=timestamps)
    return result
