"""A table of `id,ref`, and `set` where needed: references that replace the loaded ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrscore.corpus import Corpus
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import Plan, layout, unspoken
from asrscore.read import names
from asrscore.read.cells import SPREADSHEET_ERRORS, as_text, labels
from asrscore.read.source import Source
from asrscore.read.table import Table
from asrscore.review import changes
from asrscore.review.applying import with_reviews

# What an export puts before a cell that a spreadsheet would run as a formula.
_GUARD = re.compile(r"\A'(?=\s*[=+\-@＝＋－＠])")
_CORRECTED = ("corrected", "correction", "corrected_ref", "corrected_reference", "corrected_text")


class Corrections(NamedTuple):
    """For each set in turn, the new references by position."""

    texts: list[dict[int, str]]
    notices: list[str]


class _Row(NamedTuple):
    table: Table
    row: int
    set: str
    id: str
    text: str

    def error(self, cause: str) -> InputError:
        return self.table.error(self.row, cause)


def _rows(table: Table) -> Iterator[_Row]:
    if table.faults:
        raise InputError.of_all(table.faults)
    id_column = names.find(table.columns, names.ID)
    ref_column = names.find(table.columns, (*_CORRECTED, *names.REF, *names.TEXT))
    if not id_column or not ref_column:
        cause = f"corrections need the columns 'id' and 'ref', and it has {quoted(table.columns, 12) or 'none'}"
        raise InputError.at(table.name, None, cause)
    sets = labels(table.columns.get(names.find(table.columns, ["set"]) or "", [""] * len(table)))
    for row, (utterance, cell) in enumerate(
        zip(labels(table.columns[id_column]), table.columns[ref_column], strict=True)
    ):
        text = None if isinstance(cell, list | dict | bytes) else as_text(cell)
        if text in SPREADSHEET_ERRORS or (text is None and table.format.startswith(("JSON", "Parquet"))):
            raise table.error(row, f"{ref_column!r} holds {text or 'no text'}")
        yield _Row(table, row, *(_GUARD.sub("", each) for each in (sets[row], utterance, text or "")))


def _as_spoken(corpus: Corpus, at: int, text: str) -> str:
    """A row may be copied from a file whose speaker labels and timestamps were not scored."""
    loaded = corpus.as_loaded.references.detailed.get(at)
    if loaded and (loaded.segments or loaded.turns):
        own = {turn.speaker for turn in loaded.turns if turn.speaker}
        speakers = {f"Speaker {name}" if name.isdigit() else name for name in own}
        text = str(unspoken.spoken([text], speakers, timestamps=unspoken.has_timestamps([text]))[0])
    # A table does not keep the space around a text, and that alone is no correction.
    same = (own for own in (corpus.refs[at], corpus.as_loaded.refs[at]) if own.split() == text.split())
    return next(same, text.strip())


def _owner(row: _Row, holders: Sequence[int], corpora: Sequence[Corpus]) -> int:
    if not holders:
        where = f" in the set {row.set!r}" if row.set else ""
        raise row.error(f"there is no utterance {row.id[:80]!r}{where}")
    if len(holders) > 1:
        sets = quoted((corpora[number].name for number in holders), 12)
        raise row.error(f"the sets {sets} each have an utterance {row.id[:80]!r}; say which in a column 'set'")
    return holders[0]


def read_corrections(source: Source, corpora: Sequence[Corpus], parts: Sequence[Corpus] = ()) -> Corrections:
    """For the sets as they were loaded. A row may also name one of the `parts` that those are split into."""
    rows = [row for sheet in layout.read_sheets(source, Plan()) for row in _rows(sheet.table)]
    loaded_as = {part.name: part.part_of for part in parts if part.part_of} | {own.name: own.name for own in corpora}
    positions = [{utterance: at for at, utterance in enumerate(corpus.ids)} for corpus in corpora]
    elsewhere = [row for row in rows if row.set and row.set not in loaded_as]
    if rows and len(elsewhere) == len(rows):
        raise rows[0].error(f"there is no set {rows[0].set[:80]!r}; the sets are {quoted(loaded_as, 20)}")
    found: defaultdict[int, dict[int, _Row]] = defaultdict(dict)
    errors = []
    for row in (row for row in rows if not row.set or row.set in loaded_as):
        named = (number for number, own in enumerate(corpora) if not row.set or loaded_as[row.set] == own.name)
        try:
            number = _owner(row, [number for number in named if row.id in positions[number]], corpora)
        except InputError as error:
            errors.append(error)
            continue
        earlier = found[number].setdefault(positions[number][row.id], row)
        if earlier.text.split() != row.text.split():
            errors.append(
                row.error(f"{row.id[:80]!r} has another correction on line {earlier.table.lines[earlier.row]}")
            )
    if errors:
        raise InputError.of_all(errors)
    texts = [
        {at: _as_spoken(corpus, at, row.text) for at, row in found[number].items()}
        for number, corpus in enumerate(corpora)
    ]
    notices = []
    if elsewhere:
        sets = quoted(dict.fromkeys(row.set for row in elsewhere), 12)
        notices.append(f"{source.name}: left out {counted(len(elsewhere), 'row')} of sets that are not loaded ({sets})")
    emptied = [
        corpus.ids[at]
        for corpus, own in zip(corpora, texts, strict=True)
        for at, text in own.items()
        if not text and corpus.refs[at].strip()
    ]
    if emptied:
        notices.append(
            f"{source.name}: {counted(len(emptied), 'blank reference')}, scored as silence ({quoted(emptied, 10)})"
        )
    return Corrections(texts, notices)


def with_corrections(corpora: Sequence[Corpus], source: Source, parts: Sequence[Corpus] = ()) -> list[Corpus]:
    """The table's references take the place of the loaded ones, and of earlier corrections to those."""
    texts, notices = read_corrections(source, corpora, parts)
    return [
        with_reviews(corpus, {**corpus.reviews, **changes.corrected(corpus, own)}, *notices)
        for corpus, own in zip(corpora, texts, strict=True)
    ]
