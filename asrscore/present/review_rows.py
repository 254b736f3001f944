"""The references and the user's review of them, as rows to export."""

from collections.abc import Iterator, Sequence
from typing import Any

from asrscore.corpus import Corpus
from asrscore.errors import unused_name
from asrscore.present.export import Row
from asrscore.read.transcript import Transcript
from asrscore.review.speakers import with_labels


def _identity(corpus: Corpus, at: int, *, with_set: bool) -> dict[str, Any]:
    return {"set": corpus.name, "id": corpus.ids[at]} if with_set else {"id": corpus.ids[at]}


def corrections(corpora: Sequence[Corpus]) -> Iterator[Row]:
    """As `--corrections` reads them."""
    for corpus in corpora:
        for at in corpus.corrections:
            yield _identity(corpus, at, with_set=len(corpora) > 1) | {
                "ref": with_labels(corpus.references[at] or Transcript(""))
            }


def notes(corpora: Sequence[Corpus]) -> Iterator[Row]:
    for corpus in corpora:
        for at, review in corpus.reviews.items():
            if review.is_annotated:
                said = {"note": review.note, "tags": ", ".join(review.tags), "excluded": review.excluded}
                yield _identity(corpus, at, with_set=len(corpora) > 1) | said | {"ref": corpus.refs[at]}


def references(corpora: Sequence[Corpus], *, with_set: bool = False) -> Iterator[Row]:
    """Every reference as it is now, with its fields. It has its set if asked, or if there are several."""
    fields = dict.fromkeys(name for corpus in corpora for name in corpus.meta)
    has_notes = any(review.note or review.excluded for corpus in corpora for review in corpus.reviews.values())
    for corpus in corpora:
        for at in range(len(corpus.ids)):
            row = _identity(corpus, at, with_set=with_set or len(corpora) > 1) | {
                "ref": with_labels(corpus.references[at] or Transcript(""))
            }
            if has_notes:
                review = corpus.review(at)
                row |= {unused_name("note", fields): review.note, unused_name("excluded", fields): review.excluded}
            yield row | {
                name: corpus.meta[name][at] if name in corpus.meta else "" for name in fields if name not in row
            }
