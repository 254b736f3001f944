"""The references and the user's review of them, as rows to export."""

from collections.abc import Iterator, Sequence
from typing import Any

from asrscore.corpus import Corpus
from asrscore.present.export import Row, has_notes, note_columns
from asrscore.review.speakers import with_labels


def _identity(corpus: Corpus, at: int, *, with_set: bool) -> dict[str, Any]:
    return {"set": corpus.name, "id": corpus.ids[at]} if with_set else {"id": corpus.ids[at]}


def corrections(corpora: Sequence[Corpus]) -> Iterator[Row]:
    """As `--corrections` reads them."""
    for corpus in corpora:
        for at in corpus.corrections:
            yield _identity(corpus, at, with_set=len(corpora) > 1) | {"ref": with_labels(corpus.references[at])}


def notes(corpora: Sequence[Corpus]) -> Iterator[Row]:
    for corpus in corpora:
        for at, review in corpus.reviews.items():
            if review.is_annotated:
                said = {"note": review.note, "tags": ", ".join(review.tags), "excluded": review.excluded}
                yield _identity(corpus, at, with_set=len(corpora) > 1) | said | {"ref": corpus.refs[at]}


def references(corpora: Sequence[Corpus], *, with_set: bool = False) -> Iterator[Row]:
    """Every reference as it is now, with its fields. It has its set if asked, or if there are several."""
    fields = dict.fromkeys(name for corpus in corpora for name in corpus.meta)
    with_notes = any(map(has_notes, corpora))
    for corpus in corpora:
        for at in range(len(corpus.ids)):
            row = _identity(corpus, at, with_set=with_set or len(corpora) > 1)
            row["ref"] = with_labels(corpus.references[at])
            if with_notes:
                row |= note_columns(corpus.review(at), fields)
            yield row | {
                name: corpus.meta[name][at] if name in corpus.meta else "" for name in fields if name not in row
            }
