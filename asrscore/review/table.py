"""A table of `id,ref`, and `set` where needed: references that replace the loaded ones."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from asrscore.corpus import Corpus
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import Plan, layout, unspoken
from asrscore.read import names
from asrscore.read.cells import SPREADSHEET_ERRORS, as_text, labels
from asrscore.read.source import Source
from asrscore.read.table import Table
from asrscore.read.transcript import Transcript
from asrscore.review import changes
from asrscore.review.applying import with_reviews

# What an export puts before a cell that a spreadsheet would run as a formula.
_GUARD = re.compile(r"\A'(?=\s*[=+\-@＝＋－＠])")
_CORRECTED = ("corrected", "correction", "corrected_ref", "corrected_reference", "corrected_text")


class Corrections(NamedTuple):
    """For each set in turn, the new references by position."""

    texts: list[dict[int, Transcript]]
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
    sets = labels(table.columns.get(names.find(table.columns, ["set"]) or "", [""] * len(table)))
    for row, (utterance, cell) in enumerate(
        zip(labels(table.columns[id_column]), table.columns[ref_column], strict=True)
    ):
        text = None if isinstance(cell, list | dict | bytes) else as_text(cell)
        # Such a column is filled in only where something is to be corrected.
        if beside_references and not (text or "").strip():
            continue
        if text in SPREADSHEET_ERRORS or (text is None and table.format.startswith(("JSON", "Parquet"))):
            raise table.error(row, f"{ref_column!r} holds {text or 'no text'}")
        yield _Row(table, row, *(_GUARD.sub("", each) for each in (sets[row], utterance, text or "")))


def _speaker_label(name: str) -> str:
    """A bare number before a colon would be read as speech."""
    return f"Speaker {name}" if name.isdigit() else name


def with_speakers(corpus: Corpus, at: int) -> str:
    """The reference as it is now. Where it has speakers, each turn is a line behind its label."""
    turns = corpus.references.detailed[at].turns if at in corpus.references.detailed else []
    if len(turns) > 1 and all(turn.speaker for turn in turns):
        return "\n".join(f"{_speaker_label(str(turn.speaker))}: {turn.text}" for turn in turns)
    return corpus.refs[at]


def _as_spoken(corpus: Corpus, at: int, row: _Row) -> Transcript:
    """A row may be copied from a file whose speaker labels and timestamps were not scored."""
    loaded, text = corpus.as_loaded.references.detailed.get(at), row.text.strip()
    if "??" in text and text.isascii() and "??" not in corpus.refs[at] and not corpus.refs[at].isascii():
        raise row.error("its letters have become question marks; save the file as CSV UTF-8")
    if loaded and (loaded.segments or loaded.turns):
        speakers = {_speaker_label(turn.speaker) for turn in loaded.turns if turn.speaker}
        (spoken,) = unspoken.spoken([text], speakers, timestamps=unspoken.has_timestamps([text]))
        if isinstance(spoken, Transcript) and spoken.text.split() != corpus.refs[at].split():
            return spoken
        text = str(spoken)
    # A table does not keep the space around a text, and that alone is no correction.
    same = (own for own in (corpus.refs[at], corpus.as_loaded.refs[at]) if own.split() == text.split())
    return Transcript(next(same, text))


def _positions(corpus: Corpus) -> dict[str, int]:
    """Also by the number that a spreadsheet makes of an id such as 007, where only one id has it."""
    numbers = {at: utterance.lstrip("0") or "0" for at, utterance in enumerate(corpus.ids) if utterance.isdecimal()}
    uses = Counter(numbers.values())
    by_number = {number: at for at, number in numbers.items() if uses[number] == 1}
    return by_number | {utterance: at for at, utterance in enumerate(corpus.ids)}


def _owner(row: _Row, holders: Sequence[int], corpora: Sequence[Corpus], preferred: str) -> int:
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


def _surprises(corpus: Corpus, rows: Mapping[int, _Row], texts: Mapping[int, Transcript]) -> Iterator[str]:
    """What the rows do, or do not, that their writer may not expect."""
    changed = [at for at, own in texts.items() if own.text != corpus.refs[at]]
    relabelled = [
        at
        for at in texts.keys() - changed
        if rows[at].text.split() not in (corpus.refs[at].split(), with_speakers(corpus, at).split())
    ]
    for positions, what in (
        ([at for at in changed if not texts[at].text], "made blank, and scored as silence"),
        ([at for at in changed if at in corpus.corrections], "replaced, earlier corrections included"),
        (sorted(relabelled), "unchanged, since only words can be corrected, and not speakers or times"),
    ):
        if positions:
            yield f"{counted(len(positions), 'reference')} {what} ({quoted((corpus.ids[at] for at in positions), 10)})"


def read_corrections(
    source: Source, corpora: Sequence[Corpus], parts: Sequence[Corpus] = (), preferred: str = ""
) -> Corrections:
    """For the sets as they were loaded. A row may also name one of the `parts` that those are split into.

    A row that names no set, and whose id several have, is of the `preferred` one.
    """
    rows = [row for sheet in layout.read_sheets(source, Plan()) for row in _rows(sheet.table)]
    loaded_as = {part.name: part.part_of for part in parts if part.part_of} | {own.name: own.name for own in corpora}
    elsewhere = [row.set for row in rows if row.set and row.set not in loaded_as]
    if rows and len(elsewhere) == len(rows):
        raise rows[0].error(f"there is no set {rows[0].set[:80]!r}; the sets are {quoted(loaded_as, 20)}")
    texts, notices = [], []
    if elsewhere:
        sets = quoted(dict.fromkeys(elsewhere), 12)
        notices.append(f"left out {counted(len(elsewhere), 'row')} of sets that are not loaded ({sets})")
    rows = [row for row in rows if not row.set or row.set in loaded_as]
    for corpus, own in zip(corpora, _placed(rows, corpora, loaded_as, preferred), strict=True):
        texts.append({at: _as_spoken(corpus, at, row) for at, row in own.items()})
        notices += _surprises(corpus, own, texts[-1])
    return Corrections(texts, [f"{source.name}: {notice}" for notice in notices])


def with_corrections(corpora: Sequence[Corpus], source: Source, parts: Sequence[Corpus] = ()) -> list[Corpus]:
    """The table's references take the place of the loaded ones, and of earlier corrections to those."""
    texts, notices = read_corrections(source, corpora, parts)
    return [
        with_reviews(corpus, {**corpus.reviews, **changes.corrected(corpus, own)}, *notices)
        for corpus, own in zip(corpora, texts, strict=True)
    ]
