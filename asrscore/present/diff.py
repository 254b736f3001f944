"""A reference and any number of outputs, word under word."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from asrscore import limits
from asrscore.align import Alignment
from asrscore.align.written import WrittenAlignment
from asrscore.present.cells import Cell, Line, as_paragraph, cells, shortened
from asrscore.present.direction import direction_of
from asrscore.present.markup import NOTHING, join, named, stylesheet
from asrscore.present.palette import NEUTRAL
from asrscore.stats.student import Floats

LEGEND = Markup(
    '<p class="legend"><span><i class="S">substituted</i></span><span><i class="D">deleted</i></span>'
    '<span><i class="I">inserted</i></span><span><i class="F">forgiven</i></span></p>'
)

# Of the words inserted in one gap: the most that have columns, and how many do if there are more.
_MOST_IN_COLUMNS, _BEFORE_A_FOLD = 14, 4
# Of those in a fold: the most that a list holds, and the most in focus for which it starts open.
_FOLDED_IN_A_LIST, _UNFOLDED_AT_FIRST = 1_000, 300
_LETTERS_PER_NARROW_LINE, _WIDEST_COLUMN = 12, 60
_NOTEBOOK_WORDS = 2_000
_MOST_DOTS = 3


@dataclass(frozen=True)
class Overlay:
    """What is drawn on the reference's words, by their positions."""

    found: Collection[int] = ()
    # What each was before the user corrected it.
    corrected: Mapping[int, str] = field(default_factory=dict)
    seconds: Floats | None = None
    # The first words of the stretches that the keys step through, the words of the current one, and the word in view.
    stops: Collection[int] = ()
    current: range = range(0)
    here: int | None = None


class _Row(NamedTuple):
    """Arms that wrote the same, and the first one's cells by slot."""

    lines: Sequence[Line]
    cells: Mapping[int, Sequence[Cell]]


class _Column(NamedTuple):
    html: str
    direction: str
    letters: int


def _name(row: _Row) -> Markup:
    first, *others = row.lines
    state = " (no output)" if first.is_missing else ""
    if not others:
        return named(first.name + state, first.color, (first.short_name or first.name) + state)
    dots = (Markup('<i style="--arm:{}"></i>').format(line.color) for line in row.lines[:_MOST_DOTS])
    names = ", ".join(line.name for line in row.lines)
    return Markup('<span class="arms" title="{}">{}<bdi>{}</bdi><b>+{}</b></span>').format(
        f"{names}{state or '. They score alike here, and the first one’s writing is shown.'}",
        join(dots),
        (first.short_name or first.name) + state,
        len(others),
    )


def _reference_word(line: Line, word: int, overlay: Overlay) -> Cell:
    ref = line.written.ref
    text = ref.text[ref.span_of(word)]
    html = f"<mark>{shortened(text)}</mark>" if word in overlay.found else shortened(text)
    if not ref.tokens_of(word):
        html = f'<small title="Not scored">{html}</small>'
    if word in overlay.corrected:
        html = f'<ins title="{shortened(overlay.corrected[word])}">{html}</ins>'
    return Cell(html, text, word in overlay.found)


def _column(word: int, head: Cell, below: Sequence[Cell | None], overlay: Overlay) -> _Column:
    filled = [head, *filter(None, below)]
    is_notable = any(cell.is_notable for cell in filled)
    kinds = {"stop": is_notable and word in overlay.stops, "current": is_notable and word in overlay.current}
    kinds["here"] = word == overlay.here
    attributes = f' class="{" ".join(filter(kinds.get, kinds))}"' if any(kinds.values()) else ""
    if overlay.seconds is not None and len(overlay.seconds):
        # An inserted word lies between the words around its gap.
        around = overlay.seconds[word if head.text else max(word - 1, 0) : word + 1]
        attributes += f' data-t="{around.mean():.2f}"'
    body = "".join(f"<span>{cell.html if cell else ''}</span>" for cell in below)
    return _Column(
        f"<div{attributes}><b>{head.html}</b>{body}</div>",
        direction_of(next((cell.text for cell in filled if cell.text), "")),
        1 + min(max(len(cell.text) for cell in filled), _WIDEST_COLUMN),
    )


def _columns(rows: Sequence[_Row], slot: int, overlay: Overlay) -> Iterator[_Column]:
    by_row = [row.cells.get(slot, ()) for row in rows]
    if slot % 2:
        head = _reference_word(rows[0].lines[0], slot // 2, overlay)
        yield _column(slot // 2, head, [own[0] if own else None for own in by_row], overlay)
        return
    longest = max(map(len, by_row))
    for nth in range(longest if longest <= _MOST_IN_COLUMNS else _BEFORE_A_FOLD):
        yield _column(slot // 2, Cell("", ""), [own[nth] if nth < len(own) else None for own in by_row], overlay)


def _in_reading_order(columns: Sequence[_Column], direction: str) -> str:
    """A phrase in a script that runs the other way keeps its own order. A number goes with the word before it."""
    directions = [direction]
    for column in columns:
        directions.append(column.direction or directions[-1])
    parts = []
    for own, run in groupby(zip(directions[1:], columns, strict=True), lambda pair: pair[0]):
        html = "".join(column.html for _, column in run)
        parts.append(html if own == direction else f'<span class="phrase" dir="{own}">{html}</span>')
    return "".join(parts)


def _grid(rows: Sequence[_Row], columns: Sequence[_Column], direction: str) -> Markup:
    names = Markup("<span><b>reference</b>{}</span>").format(join(map(_name, rows)))
    # The browser wraps the words. The names repeat often enough for the narrowest screen, and the surplus is clipped.
    repeats = min(len(columns), sum(column.letters for column in columns) // _LETTERS_PER_NARROW_LINE)
    return Markup(
        '<div class="diff{}" style="--rows:{}"><div class="names"><div>{}<div aria-hidden="true">{}</div>'
        '</div></div><div class="words" dir="{}">{}</div></div>'
    ).format(
        " focused" if any(row.lines[0].marks is not None for row in rows) else "",
        len(rows) + 1,
        names,
        names * repeats,
        direction,
        Markup(_in_reading_order(columns, direction) or "<div><b><small>no words</small></b></div>"),
    )


def _surplus(row: _Row, slot: int, direction: str) -> Markup:
    """The inserted words that have no columns. They are unfolded if they hold a few of what is looked for."""
    line, rest = row.lines[0], list(row.cells.get(slot, ())[_BEFORE_A_FOLD:])
    if not rest:
        return NOTHING
    words = len(line.words_in(range(slot, slot + 1))) - _BEFORE_A_FOLD
    marked, is_found = sum(cell.marked for cell in rest), any(cell.is_found for cell in rest)
    beyond = f"… Open the utterance for the other {words - len(rest):,}." if words > len(rest) else ""
    return Markup(
        '<details class="surplus{}"{}><summary>{} inserts {} more here</summary><p dir="{}">{}</p>{}</details>'
    ).format(
        "" if line.marks is None else " focused",
        Markup(" open") if is_found or 0 < marked <= _UNFOLDED_AT_FIRST else "",
        _name(row),
        f"{words:,}",
        direction,
        Markup(as_paragraph(rest)),
        beyond,
    )


def diff(
    lines: Sequence[Line], words: range | None = None, overlay: Overlay | None = None, *, is_opened: bool = False
) -> Markup:
    """These words of the reference that the lines share, or else all. Its main script decides the direction."""
    ref, overlay = lines[0].written.ref, overlay or Overlay()
    words = range(len(ref)) if words is None else words
    slots = range(2 * words.start, 2 * words.stop + (words.stop == len(ref)))
    alike = defaultdict(list)
    for line in lines:
        alike[line.likeness(slots)].append(line)
    most = limits.TRANSCRIPT_TOKENS if is_opened else _BEFORE_A_FOLD + _FOLDED_IN_A_LIST
    rows = [_Row(own, cells(own[0], slots, most)) for own in alike.values()]
    direction = direction_of(ref.text) or direction_of(lines[0].written.hyp.text) or "ltr"
    blocks: list[Markup] = []
    columns: list[_Column] = []
    for slot in slots:
        columns += _columns(rows, slot, overlay)
        if any(len(row.cells.get(slot, ())) > _MOST_IN_COLUMNS for row in rows):
            blocks += [_grid(rows, columns, direction), *(_surplus(row, slot, direction) for row in rows)]
            columns = []
    return join([*blocks, _grid(rows, columns, direction)] if columns or not blocks else blocks)


def standalone(alignment: Alignment) -> str:
    """With its styles, for a notebook."""
    words = range(min(len(alignment.ref), _NOTEBOOK_WORDS))
    shown = diff([Line("output", NEUTRAL, WrittenAlignment.of_tokens(alignment))], words)
    return f'<style>{stylesheet()}</style><div class="asrscore">{shown}</div>'
