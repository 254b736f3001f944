"""A table of `id,ref`, and `set` where needed: references that replace the loaded ones."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from asrscore.corpus import Corpus
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import Plan, layout, unspoken
from asrscore.read import names
from asrscore.read.cells import FORMULA_START, SPREADSHEET_ERRORS, as_text, labels
from asrscore.read.source import Source
from asrscore.read.table import Format, Table
from asrscore.read.transcript import Transcript
from asrscore.review import changes
from asrscore.review.applying import with_reviews
from asrscore.review.edits import edited

# What an export puts before a cell that a spreadsheet would run as a formula.
_GUARD = re.compile(rf"\A'(?={FORMULA_START})")
# In these a null differs from an empty text, so it is a mistake and not a blank reference.
_FORMATS_WITH_NULL = (Format.JSON, Format.JSON_LINES, Format.PARQUET)
_CORRECTED = ("corrected", "correction", "corrected_ref", "corrected_reference", "corrected_text")


class Corrections(NamedTuple):
    """For each set in turn, the new reviews of the references that change."""

    reviews: list[changes.Reviews]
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
    beside_references = names.find(table.columns, _CORRECTED)
    ref_column = beside_references or names.find(table.columns, (*names.REF, *names.TEXT))
    if not id_column or not ref_column:
        cause = f"corrections need the columns 'id' and 'ref', and it has {quoted(table.columns, 12) or 'none'}"
        raise InputError.at(table.name, None, cause)
    if names.find(table.columns, ["suggested"]):
        cause = "it lists suspect words, and a correction is a whole reference; accept them on the app's Review page"
        raise InputError.at(table.name, None, cause)
    if names.find(table.columns, names.ARM) and names.canonical(ref_column) in names.TEXT:
        raise InputError.at(table.name, None, "it holds the outputs of arms, and no column 'ref'")
    set_column = names.find(table.columns, ["set"])
    sets = labels(table.columns[set_column]) if set_column else [""] * len(table)
    ids, cells = labels(table.columns[id_column]), table.columns[ref_column]
    for row, (utterance, cell) in enumerate(zip(ids, cells, strict=True)):
        text = None if isinstance(cell, list | dict | bytes) else as_text(cell)
        # Such a column is filled in only where something is to be corrected.
        if beside_references and not (text or "").strip():
            continue
        if text in SPREADSHEET_ERRORS or (text is None and table.format in _FORMATS_WITH_NULL):
            raise table.error(row, f"{ref_column!r} holds {text or 'no text'}")
        yield _Row(table, row, *(_GUARD.sub("", each) for each in (sets[row], utterance, text or "")))


def _text(corpus: Corpus, at: int, row: _Row) -> str:
    """The row's reference, without any timestamps that were copied with it from the loaded file."""
    loaded, text = corpus.as_loaded.references.detailed.get(at), row.text.strip()
    if "??" in text and text.isascii() and "??" not in corpus.refs[at] and not corpus.refs[at].isascii():
        raise row.error("its letters have become question marks; save the file as CSV UTF-8")
    if loaded and loaded.segments and unspoken.has_timestamps([text]):
        (parsed,) = unspoken.spoken([text], (), timestamps=True)
        return "\n".join(each.text for each in parsed.segments) if isinstance(parsed, Transcript) else text
    return text


def _positions(corpus: Corpus) -> dict[str, int]:
    """Each utterance's position by its id, and by the 7 that a spreadsheet makes of 007 if that is unambiguous."""
    numbers = {at: utterance.lstrip("0") or "0" for at, utterance in enumerate(corpus.ids) if utterance.isdecimal()}
    uses = Counter(numbers.values())
    by_number = {number: at for at, number in numbers.items() if uses[number] == 1}
    return by_number | {utterance: at for at, utterance in enumerate(corpus.ids)}


def _owner(row: _Row, holders: Sequence[int], corpora: Sequence[Corpus], preferred: str) -> int:
    """The index of the row's corpus, among the `holders` that have its id."""
    if not holders:
        where = f" in the set {row.set!r}" if row.set else ""
        raise row.error(f"there is no utterance {row.id[:80]!r}{where}")
    holders = [number for number in holders if corpora[number].name == preferred] or holders
    if len(holders) > 1:
        sets = quoted((corpora[number].name for number in holders), 12)
        raise row.error(f"the sets {sets} each have an utterance {row.id[:80]!r}; say which in a column 'set'")
    return holders[0]


def _placed(
    rows: Sequence[_Row], corpora: Sequence[Corpus], loaded_as: Mapping[str, str], preferred: str
) -> list[dict[int, _Row]]:
    """For each set in turn, its rows by position."""
    positions, errors = list(map(_positions, corpora)), []
    found: list[dict[int, _Row]] = [{} for _ in corpora]
    for row in rows:
        named = (number for number, own in enumerate(corpora) if not row.set or loaded_as[row.set] == own.name)
        try:
            number = _owner(row, [number for number in named if row.id in positions[number]], corpora, preferred)
            earlier = found[number].setdefault(positions[number][row.id], row)
            if earlier.text.split() != row.text.split():
                raise row.error(f"{row.id[:80]!r} has another correction on line {earlier.table.lines[earlier.row]}")
        except InputError as error:
            errors.append(error)
    if errors:
        raise InputError.of_all(errors)
    return found


def _surprises(corpus: Corpus, reviews: changes.Reviews) -> Iterator[str]:
    """What the rows do that their writer may not expect."""
    loaded = corpus.as_loaded.refs
    blanked = [corpus.ids[at] for at in reviews if not edited(loaded[at], reviews[at].edits)]
    if blanked:
        yield f"{counted(len(blanked), 'reference')} made blank, and scored as silence ({quoted(blanked, 10)})"
    replaced = [corpus.ids[at] for at in reviews if at in corpus.corrections]
    if replaced:
        yield f"{counted(len(replaced), 'reference')} replaced, earlier corrections included ({quoted(replaced, 10)})"


def read_corrections(
    source: Source, corpora: Sequence[Corpus], parts: Sequence[Corpus] = (), preferred: str = ""
) -> Corrections:
    """Read a table's corrections to `corpora`. A row may name one of those, or of the `parts` they are split into.

    A row that names no set, and whose id several have, is of the `preferred` one.
    """
    rows = [row for sheet in layout.read_sheets(source, Plan()) for row in _rows(sheet.table)]
    loaded_as = {part.name: part.part_of for part in parts if part.part_of} | {own.name: own.name for own in corpora}
    elsewhere = [row.set for row in rows if row.set and row.set not in loaded_as]
    if rows and len(elsewhere) == len(rows):
        raise rows[0].error(f"there is no set {rows[0].set[:80]!r}; the sets are {quoted(loaded_as, 20)}")
    reviews, notices = [], []
    if elsewhere:
        sets = quoted(dict.fromkeys(elsewhere), 12)
        notices.append(f"left out {counted(len(elsewhere), 'row')} of sets that are not loaded ({sets})")
    rows = [row for row in rows if not row.set or row.set in loaded_as]
    for corpus, own in zip(corpora, _placed(rows, corpora, loaded_as, preferred), strict=True):
        corrected = changes.corrected(corpus, {at: _text(corpus, at, row) for at, row in own.items()})
        reviews.append({at: new for at, new in corrected.items() if new.edits != corpus.review(at).edits})
        notices += _surprises(corpus, reviews[-1])
    return Corrections(reviews, [f"{source.name}: {notice}" for notice in notices])


def with_corrections(corpora: Sequence[Corpus], source: Source, parts: Sequence[Corpus] = ()) -> list[Corpus]:
    """The table's references take the place of the loaded ones, and of earlier corrections to those."""
    reviews, notices = read_corrections(source, corpora, parts)
    return [
        with_reviews(corpus, {**corpus.reviews, **own}, *notices) for corpus, own in zip(corpora, reviews, strict=True)
    ]
