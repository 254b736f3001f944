"""What each command does. pandas, Altair and Streamlit are imported only by the commands that use them."""

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from asrscore.cli.options import audio_root_of, paths_and_arms, settings_of, tables_of
from asrscore.cli.output import emit, notice, show_progress
from asrscore.cli.selftest import run_controls
from asrscore.corpus.build import build
from asrscore.errors import InputError
from asrscore.present import sentences
from asrscore.present.export import Row, records
from asrscore.scoring import Scores, score

if TYPE_CHECKING:
    import pandas as pd

# The verdicts that fail each gate.
GATES = {"worse": ("worse",), "not-better": ("worse", "equivalent", "inconclusive")}


def _scored(options: Namespace, *, pair: bool = False) -> tuple[Scores, list[str]]:
    paths, arms = paths_and_arms(options.arguments, pair=pair)
    settings = settings_of(options)
    try:
        corpus = build(*tables_of(options, paths))
        corpus.check_arms(arms)
    except InputError as error:
        absent = [arm for arm in arms if Path(arm).suffix[1:2].isalpha() and not os.path.exists(arm)]
        raise InputError(f"{error}; {absent[0]}: no such file") if absent else error from error
    for message in corpus.audit.messages(arms or corpus.arms):
        notice(message)
    scores = score(corpus, settings, arms=arms, progress=show_progress)
    show_progress(1, "")
    return scores, arms


def _footer(scores: Scores, *lines: str) -> list[str]:
    if scores.caveat:
        notice(scores.caveat)
    return [*lines, scores.signature]


def _records(table: "pd.DataFrame", scores: Scores) -> list[Row]:
    return [row | {"metric": scores.metric, "signature": scores.signature} for row in records(table)]


def wer(options: Namespace) -> int:
    """Each arm's error rate, with its interval."""
    scores, arms = _scored(options)
    columns = ("arm", "wer", "ci95", "term_wer", "S", "D", "I", "ref_words", "utts", "missing", "empty_outputs", "ser")
    emit(map(scores.summary_row, scores.arms if arms else scores.ranked), options.format, columns, _footer(scores))
    return 0


def delta(options: Namespace) -> int:
    """The paired difference X minus Y, with a verdict on X."""
    scores, (x, y) = _scored(options, pair=True)
    comparison = scores.compare(x, y)
    columns = ("x", "y", "x_wer", "y_wer", "delta_pp", "ci95", "p", "verdict", "n_utts", "block", "n_blocks")
    emit(
        [comparison.row()], options.format, columns, _footer(scores, " ".join(sentences.comparison(scores, comparison)))
    )
    if comparison.verdict in GATES.get(options.fail_if, ()):
        notice(f"The gate --fail-if {options.fail_if} failed: the verdict on {x} is {comparison.verdict}.")
        return 1
    return 0


def utterances(options: Namespace) -> int:
    """The counts of every arm on every utterance."""
    scores, _ = _scored(options)
    tables = map(scores.utterance_columns, scores.arms)
    rows = (dict(zip(table, row, strict=True)) for table in tables for row in zip(*table.values(), strict=True))
    emit(rows, options.format, footer=[scores.signature])
    return 0


def explain(options: Namespace) -> int:
    """The difference X minus Y, split by cause."""
    from asrscore import analysis

    scores, (x, y) = _scored(options, pair=True)
    table = analysis.explain(scores, x, y)
    emit(
        _records(table, scores),
        options.format,
        list(table.columns),
        [sentences.explanation(scores.compare(x, y), table), scores.signature],
    )
    return 0


def slices(options: Namespace) -> int:
    """The difference X minus Y in every slice, corrected for the search."""
    from asrscore import analysis

    scores, (x, y) = _scored(options, pair=True)
    table = analysis.compare_slices(scores, x, y)
    columns = ("field", "value", "n_utts", "x_wer", "y_wer", "delta_pp", "ci95", "p", "verdict", "stands_out", "small")
    emit(_records(table, scores), options.format, columns, _footer(scores, *sentences.slice_search(x, table)))
    return 0


def report(options: Namespace) -> int:
    """One HTML file that opens offline."""
    from asrscore.present.report import report

    if any(Path(options.output).resolve() == Path(argument).resolve() for argument in options.arguments):
        raise InputError.at(options.output, None, "the report would overwrite an input")
    scores, arms = _scored(options)
    page = report(scores, *(arms if len(arms) == 2 else ()))
    try:
        Path(options.output).write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError.at(options.output, None, f"cannot be written: {str(error.strerror).lower()}") from error
    notice(f"Wrote {options.output}")
    return 0


def selftest(options: Namespace) -> int:
    """Score controls whose answers are known."""
    rows = run_controls(settings_of(options))
    emit(rows, options.format)
    return 0 if all(row["ok"] for row in rows) else 1


def app(options: Namespace) -> int:
    """Open the app, on the demo if no file is given."""
    from asrscore.ui.launch import Startup, serve

    settings = settings_of(options)
    tables, hints = tables_of(options, options.arguments) if options.arguments else ([], [])
    if tables:
        # Bad input is reported here, where it was named.
        build(tables, hints)
    serve(Startup(tuple(tables), tuple(hints), audio_root_of(options), settings), options.port)
    return 0
