"""The commands that print references and what the user has decided about them."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence

from asrscore.cli.options import sets_named
from asrscore.cli.output import emit, notice
from asrscore.corpus import Corpus
from asrscore.present import review_rows
from asrscore.present.coverage import audit_messages
from asrscore.present.export import Row


def _emit(options: Namespace, rows_of: Callable[[Sequence[Corpus]], Iterable[Row]]) -> int:
    corpora = sets_named(options, options.arguments)
    for message in audit_messages(corpora, ()):
        notice(message)
    emit(rows_of(corpora), options.format)
    return 0


def corrections(options: Namespace) -> int:
    """The corrected references alone, as --corrections reads them."""
    return _emit(options, review_rows.corrections)


def references(options: Namespace) -> int:
    """Every reference, with its corrections made."""
    return _emit(options, review_rows.references)


def notes(options: Namespace) -> int:
    """The notes, tags and exclusions."""
    return _emit(options, review_rows.notes)
