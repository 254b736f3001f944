"""The references and the user's review of them, as rows to export."""

from collections.abc import Iterator, Sequence
from typing import Any

from asrscore.corpus import Corpus
from asrscore.errors import unused_name
from asrscore.present.export import Row


def _identity(corpus: Corpus, at: int, *, with_set: bool) -> dict[str, Any]:
    return {"set": corpus.name, "id": corpus.ids[at]} if with_set else {"id": corpus.ids[at]}


def corrections(corpora: Sequence[Corpus]) -> Iterator[Row]:
    """As `--corrections` reads them."""
    for corpus in corpora:
        for at, text in corpus.corrections.items():
            yield _identity(corpus, at, with_set=len(corpora) > 1) | {"ref": text}


def notes(corpora: Sequence[Corpus]) -> Iterator[Row]:
    for corpus in corpora:
        for at, review in corpus.reviews.items():
            if review.is_annotated:
                said = {"note": review.note, "tags": ", ".join(review.tags), "excluded": review.excluded}
                yield _identity(corpus, at, with_set=len(corpora) > 1) | said | {"ref": corpus.refs[at]}


def references(corpora: Sequence[Corpus]) -> Iterator[Row]:
    """Every reference as it is now, with its fields. Where it has speakers, each turn is a line behind its label."""
    fields = dict.fromkeys(name for corpus in corpora for name in corpus.meta)
    has_notes = any(review.note or review.excluded for corpus in corpora for review in corpus.reviews.values())
    for corpus in corpora:
        for at, text in enumerate(corpus.refs):
            turns = corpus.references.detailed[at].turns if at in corpus.references.detailed else []
            if len(turns) > 1 and all(turn.speaker for turn in turns):
                text = "\n".join(f"{_label(str(turn.speaker))}: {turn.text}" for turn in turns)
            row = _identity(corpus, at, with_set=len(corpora) > 1) | {"ref": text}
            if has_notes:
                review = corpus.review(at)
                row |= {unused_name("note", fields): review.note, unused_name("excluded", fields): review.excluded}
            yield row | {
                name: corpus.meta[name][at] if name in corpus.meta else "" for name in fields if name not in row
            }


def _label(speaker: str) -> str:
    """A bare number before a colon would be read as speech."""
    return f"Speaker {speaker}" if speaker.isdigit() else speaker
