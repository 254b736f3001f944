"""One output's words under the reference's, with its errors marked on them.

The HTML here is plain strings with the users' text escaped, since a page has thousands of cells.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
import regex

from asrscore.align.written import WrittenAlignment
from asrscore.normalize.units import is_unspaced

_MAX_LETTERS = 200
_LETTER_OR_MARK = regex.compile(r"[\p{L}\p{P}]\p{M}*")


@dataclass(frozen=True)
class Line:
    """One output. `marks` are the steps in focus, or None with no focus; `found` are its words that a search hit."""

    name: str
    color: str
    written: WrittenAlignment
    marks: Collection[int] | None = None
    found: Collection[int] = ()
    short_name: str = ""
    is_missing: bool = False

    def words_in(self, slots: range) -> range:
        return range(*np.searchsorted(self.written.word_slots, [slots.start, slots.stop]).tolist())

    def steps_in(self, slots: range) -> list[int]:
        own = self.written.step_slots
        return list(np.flatnonzero((own >= slots.start) & (own < slots.stop)).tolist())

    def is_marked(self, step: int) -> bool:
        return self.marks is not None and step in self.marks

    def likeness(self, slots: range) -> Hashable:
        """Equal for lines whose words in these slots differ at most in what is not scored."""
        hyp, words, steps = self.written.hyp, self.words_in(slots), self.steps_in(slots)
        tokens = hyp.tokens[hyp.first_tokens[words.start] : hyp.first_tokens[words.stop]]
        marks = [(self.written.alignment.script[step], self.is_marked(step)) for step in steps]
        return tuple(tokens), tuple(marks), sum(word in self.found for word in words), self.is_missing


class Cell(NamedTuple):
    html: str
    text: str
    # Whether it has an error, something forgiven or a search's hit; and how many errors in focus.
    is_notable: bool = False
    marked: int = 0
    is_found: bool = False


class _Piece(NamedTuple):
    """Some characters of a cell. `op` is a step's, F for forgiven, or "" for what is not scored."""

    order: int
    text: str
    op: str = "="
    is_marked: bool = False
    title: str = ""
    is_found: bool = False


def shortened(text: str) -> str:
    return escape(text if len(text) <= _MAX_LETTERS else text[:_MAX_LETTERS] + "…")


def _html(piece: _Piece) -> str:
    html = shortened(piece.text)
    if piece.is_found:
        html = f"<mark>{html}</mark>"
    if piece.op == "=":
        return html
    if not piece.op:
        return f"<small>{html}</small>"
    title = f' title="{shortened(piece.title)}"' if piece.title else ""
    return f'<i class="{piece.op}{" hit" if piece.is_marked else ""}"{title}>{html}</i>'


def _token(line: Line, token: int, span: slice) -> _Piece:
    written = line.written
    step, text, scored = written.token_steps.item(token), written.hyp.text[span], written.hyp.tokens[token]
    if reason := written.reasons.get(token):
        return _Piece(step, text, "F", title=f"Forgiven: {reason}")
    title = "" if text.lower() == scored.lower() else f"Scored as “{scored}”"
    return _Piece(step, text, written.alignment.script[step], line.is_marked(step), title)


def _joined(pieces: Iterable[_Piece]) -> list[_Piece]:
    """Neighbours with one mark share it, as the halves of an inserted "what's" do. Each in focus has its own."""
    joined: list[_Piece] = []
    for piece in (piece for piece in pieces if piece.text):
        if joined and piece.op == joined[-1].op != "=" and not (piece.is_marked or joined[-1].is_marked):
            joined[-1] = joined[-1]._replace(text=joined[-1].text + piece.text, title="")
        else:
            joined.append(piece)
    return joined


def _word(line: Line, word: int) -> Iterator[_Piece]:
    written, hyp = line.written, line.written.hyp
    whole, tokens = hyp.span_of(word), hyp.tokens_of(word)
    if not tokens:
        yield _Piece(written.token_steps.item(tokens.start - 1) if tokens.start else -1, hyp.text[whole], "")
        return
    done, order = whole.start, written.token_steps.item(tokens.start)
    if len(tokens) == 1 and tokens.start not in written.reasons and written.alignment.script[order] == "=":
        yield _Piece(order, hyp.text[whole])
        return
    spans = zip(tokens, hyp.token_spans(word), strict=True)
    for span, sharing in groupby(spans, lambda pair: pair[1]):
        own = slice(max(span.start, done), max(span.stop, done))
        pieces = [_token(line, token, own) for token, _ in sharing]
        # Tokens that share their characters show the gravest mark among them.
        gravest = max(pieces, key=lambda piece: (piece.is_marked, piece.op in ("S", "I"), piece.op == "F"))
        order = pieces[0].order
        yield _Piece(order, hyp.text[done : own.start])
        yield gravest._replace(order=order, text=gravest.text or hyp.tokens[tokens[-1]])
        done = own.stop
    yield _Piece(order, hyp.text[done : whole.stop])


def _deletions(line: Line, slots: range) -> Iterator[tuple[int, _Piece]]:
    """The reference's own characters, for each run of lost tokens within a word."""
    written, ref = line.written, line.written.ref
    runs: list[list[int]] = []
    for step in (step for step in line.steps_in(slots) if written.alignment.script[step] == "D"):
        goes_on = runs and runs[-1][-1] == step - 1 and written.step_slots[step - 1] == written.step_slots[step]
        if goes_on and line.is_marked(step - 1) == line.is_marked(step):
            runs[-1].append(step)
        else:
            runs.append([step])
    tokens = written.alignment.ref_positions()
    for run in runs:
        slot = written.step_slots.item(run[0])
        spans = ref.token_spans(slot // 2)[tokens[run[0]] - ref.first_tokens[slot // 2] :]
        yield slot, _Piece(run[0], ref.text[spans[0].start : spans[len(run) - 1].stop], "D", line.is_marked(run[0]))


def _cell(pieces: list[_Piece]) -> Cell:
    pieces = sorted(pieces, key=lambda piece: piece.order)
    return Cell(
        "".join(map(_html, pieces)),
        "".join(piece.text for piece in pieces),
        any(piece.is_found or piece.op not in ("", "=") for piece in pieces),
        sum(piece.is_marked for piece in pieces),
        any(piece.is_found for piece in pieces),
    )


def cells(line: Line, slots: range, most_inserted: int) -> dict[int, list[Cell]]:
    """By slot: the one cell under a reference word, or a cell for each of the first words inserted in a gap."""
    by_slot: defaultdict[int, list[list[_Piece]]] = defaultdict(list)
    hyp = line.written.hyp
    for word in line.words_in(slots):
        own = by_slot[slot := line.written.word_slots.item(word)]
        if len(own) >= most_inserted:
            continue
        pieces = [
            piece._replace(is_found=True) if word in line.found else piece for piece in _joined(_word(line, word))
        ]
        if own and slot % 2:
            own[0] += [_Piece(pieces[0].order, " " if hyp.starts[word] > hyp.stops[word - 1] else ""), *pieces]
        else:
            own.append(pieces)
    for slot, piece in _deletions(line, slots):
        if by_slot[slot]:
            # A lost letter stays within its word, and a lost word stands apart.
            space = piece._replace(text="" if _LETTER_OR_MARK.fullmatch(piece.text) else " ", op="=", is_marked=False)
            by_slot[slot][0] += [space, piece, space]
        else:
            by_slot[slot].append([piece])
    return {slot: list(map(_cell, own)) for slot, own in by_slot.items()}


def as_paragraph(words: list[Cell]) -> str:
    return "".join(cell.html if is_unspaced(cell.text) else cell.html + " " for cell in words)
