"""A reference and any number of outputs, word under word."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from asrscore.align import Alignment
from asrscore.present.markup import join, named, stylesheet
from asrscore.present.palette import NEUTRAL
from asrscore.stats.spread import Indexes

LEGEND = Markup(
    '<p class="legend"><span><i class="S">substituted</i></span><span><i class="D">deleted</i></span>'
    '<span><i class="I">inserted</i></span><span><i class="F">forgiven</i></span></p>'
)

_MAX_INSERTED, _MAX_LETTERS = 14, 60
_FOLD_FROM, _FOLD_CONTEXT = 16, 4
_LETTERS_PER_NARROW_LINE = 12
_NOTEBOOK_WORDS = 2_000


@dataclass(frozen=True)
class Line:
    """One output. `marks` are the steps in focus, or None with no focus."""

    name: str
    color: str
    alignment: Alignment
    marks: Collection[int] | None = None
    short_name: str = ""
    rate: float | None = None

    def error_places(self) -> Indexes:
        """The reference position of each error in focus."""
        places = self.alignment.ref_positions()
        return places[self.alignment.is_error()] if self.marks is None else places[sorted(self.marks)]


class _Cell(NamedTuple):
    op: str
    word: str
    marked: bool = False
    # Why it was forgiven.
    reason: str = ""


_Column = tuple[str, list[_Cell | None]]


def _cells(line: Line, window: range) -> tuple[dict[int, list[_Cell]], list[_Cell]]:
    """The words inserted before each reference position, and the word facing each."""
    alignment = line.alignment
    first, last = 0, len(alignment.script)
    if len(window) < len(alignment.ref):
        ref_steps = alignment.ref_steps
        first = ref_steps[window.start - 1] + 1 if window.start else 0
        last = ref_steps[window.stop - 1] + 1 if window.stop < len(alignment.ref) else last
    inserted: defaultdict[int, list[_Cell]] = defaultdict(list)
    facing: list[_Cell] = []
    for number, step in enumerate(alignment.steps_in(alignment.span(first, last)), start=first):
        cell = _Cell(step.op, step.hyp or step.ref, line.marks is not None and number in line.marks)
        (inserted[step.ref_at] if step.op == "I" else facing).append(cell)
    for ref, written, reason, _ in alignment.forgiven:
        if not ref and window.start <= ref.start <= window.stop:
            inserted[ref.start].append(_Cell("F", " ".join(written), reason=reason))
        # Where the two sides have different words, the output's stand together under the first.
        words = written if len(written) == len(ref) else (" ".join(written), *[""] * len(ref))
        for at, word in zip(ref, words, strict=False):
            if at in window:
                facing[at - window.start] = _Cell("F", word, reason=reason)
    for at, cells in inserted.items():
        if len(cells) > _MAX_INSERTED + 1:
            inserted[at] = [*cells[:_MAX_INSERTED], cells[-1]._replace(word=f"{len(cells) - _MAX_INSERTED:,} more…")]
    return inserted, facing


def _columns(lines: Sequence[Line], window: range) -> list[_Column]:
    ref = lines[0].alignment.ref
    rows = [_cells(line, window) for line in lines]
    with_insertions = {at for inserted, _ in rows for at in inserted}
    columns: list[_Column] = []
    for at in range(window.start, window.stop + 1):
        if at in with_insertions:
            runs = [inserted.get(at, []) for inserted, _ in rows]
            columns += [
                ("", [run[nth] if nth < len(run) else None for run in runs]) for nth in range(max(map(len, runs)))
            ]
        if at < window.stop:
            columns.append((ref[at], [facing[at - window.start] for _, facing in rows]))
    return columns


def _word(word: str) -> str:
    return str(escape(word if len(word) <= _MAX_LETTERS else word[:_MAX_LETTERS] + "…"))


def _is_correct(column: _Column) -> bool:
    return all(cell and cell.op == "=" for cell in column[1])


def _cell(cell: _Cell | None) -> str:
    if cell is None:
        return "<i></i>"
    if cell.op == "=":
        return f"<i>{_word(cell.word)}</i>"
    if cell.op == "F":
        return f'<i class="F" title="Forgiven: {cell.reason}">{_word(cell.word)}</i>'
    kind = f"{cell.op} hit" if cell.marked else cell.op
    return f'<i class="{kind}">{_word(cell.word)}</i>'


def _column(column: _Column) -> str:
    ref, cells = column
    return f"<span><b>{_word(ref)}</b>{''.join(map(_cell, cells))}</span>"


def _fold(words: int) -> str:
    return f'<span class="fold"><b>{words:,} correct</b></span>'


def _grid(lines: Sequence[Line], window: range, *, fold: bool) -> Markup:
    columns = _columns(lines, window)
    parts = []
    for correct, group in groupby(columns, _is_correct):
        run = list(group)
        if fold and correct and len(run) >= _FOLD_FROM:
            parts += [
                *map(_column, run[:_FOLD_CONTEXT]),
                _fold(len(run) - 2 * _FOLD_CONTEXT),
                *map(_column, run[-_FOLD_CONTEXT:]),
            ]
        else:
            parts += map(_column, run)
    names = Markup("<span><b>reference</b>{}</span>").format(
        join(named(line.name, line.color, line.short_name) for line in lines)
    )
    # The browser wraps the words. The names repeat often enough for the narrowest screen, and the surplus is clipped.
    letters = sum(
        1 + min(_MAX_LETTERS, max(len(ref), *(len(cell.word) for cell in cells if cell))) for ref, cells in columns
    )
    repeats = min(len(parts), letters // _LETTERS_PER_NARROW_LINE)
    return Markup(
        '<div class="diff{}" style="--rows:{}"><div class="names"><div>{}<div aria-hidden="true">{}</div>'
        '</div></div><div class="words" dir="auto">{}</div></div>'
    ).format(
        " focused" * any(line.marks is not None for line in lines),
        len(lines) + 1,
        names,
        names * repeats,
        Markup("".join(parts) or '<span class="fold"><b>no words</b></span>'),
    )


def diff(lines: Sequence[Line], start: int = 0, words: int | None = None) -> Markup:
    """`words` reference words from `start`, with long correct stretches folded; or else all, unfolded.

    Outputs that chose different alternatives of the reference get a grid each.
    """
    by_reference = defaultdict(list)
    for line in lines:
        by_reference[tuple(line.alignment.ref)].append(line)
    return join(
        _grid(
            own,
            range(len(ref))[start : start + words] if words and start < len(ref) else range(len(ref)),
            fold=words is not None,
        )
        for ref, own in by_reference.items()
    )


def standalone(alignment: Alignment) -> str:
    """With its styles, for a notebook."""
    shown = diff(
        [Line("output", NEUTRAL, alignment)], words=_NOTEBOOK_WORDS if len(alignment.ref) > _NOTEBOOK_WORDS else None
    )
    return f'<style>{stylesheet()}</style><div class="asrscore">{shown}</div>'
