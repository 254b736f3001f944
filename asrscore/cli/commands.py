"""The commands that score. pandas and Altair are imported only by those that use them."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from asrscore.cli import terminal
from asrscore.cli.options import paths_and_arms, sets_named, settings_given
from asrscore.cli.output import chosen_format, emit, notice, show_progress
from asrscore.corpus.model import arms_of, no_such_arm
from asrscore.errors import InputError, quoted
from asrscore.present import sentences, verdicts
from asrscore.present.coverage import about_facts, audit_messages, coverage, of_each_set, too_little_run
from asrscore.present.export import Row, records
from asrscore.project.loading import is_project
from asrscore.scoring import Benchmark, Scores, Standings, score, score_sets
from asrscore.scoring.rows import by_utterance

if TYPE_CHECKING:
    import pandas as pd

# The verdicts that fail each gate.
GATES = {"worse": ("worse",), "not-better": ("worse", "equivalent", "inconclusive")}


def _scored(options: Namespace, *, pair: bool = False) -> tuple[Standings, list[str]]:
    """The scores of the one set, or else of all, and the arms that were named. Notices are printed."""
    paths, arms = paths_and_arms(options.arguments, pair=pair)
    settings = settings_given(options)
    try:
        corpora = sets_named(options, paths, settings.pop("set_by", None))
        known = arms_of(corpora)
        if unknown := [arm for arm in arms if arm not in known]:
            where = f"in the set {options.set!r}, " if options.set else ""
            raise InputError(f"{where}{no_such_arm(unknown[0], known)}")
    except InputError as error:
        raise _with_mistaken_file(error, arms, paths[0]) from None
    # An arm that is named is scored, hidden or not.
    hidden = {} if arms else dict.fromkeys(run.name for corpus in corpora for run in corpus.runs if run.hidden)
    shown = [arm for arm in arms or known if arm not in hidden]
    for message in audit_messages(corpora, shown):
        notice(message)
    if hidden:
        notice(f"left out {quoted(hidden)}, which the project hides; name an arm to score it")
    scores: Standings
    if len(corpora) > 1:
        scores = score_sets(corpora, arms=arms, progress=show_progress, **settings)
    else:
        scores = score(corpora[0], arms=arms, progress=show_progress, **settings)
    show_progress(1, "")
    if isinstance(scores, Benchmark) and not scores.contenders:
        notice(verdicts.leader(scores)[0])
    for message in (*coverage(scores), *about_facts(scores)):
        notice(message)
    return scores, arms


def _with_mistaken_file(error: InputError, arms: list[str], first: str) -> InputError:
    """An argument that was taken for an arm may have been meant as a file."""
    for arm in arms:
        if is_project(first) and os.path.isfile(arm):
            return InputError(f"{error}; to score {arm} too, put it into the project with `asrscore add`")
        if Path(arm).suffix[1:2].isalpha() and not os.path.exists(arm):
            return InputError(f"{error}; {arm}: no such file")
    return error


def _footer(scores: Standings, *lines: str) -> list[str]:
    """A table's last lines. Any caveat is printed as a notice, so that every format shows it."""
    if scores.caveat:
        notice(scores.caveat)
    return [*lines, scores.signature]


def _records(table: pd.DataFrame, scores: Scores) -> list[Row]:
    return [row | {"metric": scores.label, "signature": scores.signature} for row in records(table)]


def _each_set(scores: Standings, *arms: str) -> list[Scores]:
    """The sets that have all these arms, and something for the metric to count."""
    sets = [own for own in scores.having(*arms) if not own.lacks(scores.metric.name)]
    if not sets:
        raise InputError(f"no set that can be scored has {' and '.join(map(repr, arms))}")
    return sets


def _with_set(scores: Standings, own: Scores, rows: Iterable[Row]) -> Iterable[Row]:
    """The rows of the set `own`, each starting with its name if there are several sets."""
    return ({"set": own.name, **row} for row in rows) if len(scores.sets) > 1 else rows


def wer(options: Namespace) -> int:
    """Each arm's error rate, with its interval."""
    scores, arms = _scored(options)
    if chosen_format(options.format) == "table":
        emit(terminal.ranking(scores, arms), "table", footer=_footer(scores, *terminal.legend(scores)))
    else:
        emit(scores.summary_rows(arms), options.format, footer=_footer(scores))
    return 0


def delta(options: Namespace) -> int:
    """The paired difference X minus Y, with a verdict on X."""
    scores, (x, y) = _scored(options, pair=True)
    comparison = scores.compare(x, y)
    said = [" ".join(verdicts.comparison(scores, comparison))]
    if isinstance(scores, Benchmark) and comparison.n_sets:
        said.append(" ".join(verdicts.sets_disagree(scores, x, y)))
    columns = {"x": "x", "y": "y", **terminal.rate_columns(scores)}
    others = ("delta_pp", "ci95", "p", "verdict", "n_utts", "block", "n_blocks")
    emit([comparison.row()], options.format, columns | {name: name for name in others}, _footer(scores, *said))
    # A table's footer has said it already.
    if (doubt := verdicts.few_blocks(scores, x, y)) and chosen_format(options.format) != "table":
        notice(doubt)
    if comparison.verdict in GATES.get(options.fail_if, ()):
        notice(f"The gate --fail-if {options.fail_if} failed: the verdict on {x} is {comparison.verdict}.")
        return 1
    if options.fail_if and (unproven := too_little_run(scores, x, y)):
        notice(f"The gate --fail-if {options.fail_if} failed: {unproven}")
        return 1
    return 0


def utterances(options: Namespace) -> int:
    """The counts of every arm on every utterance."""
    scores, _ = _scored(options)

    def rows(own: Scores) -> Iterable[Row]:
        tables = (by_utterance(own, arm) for arm in own.arms if arm in scores.arms)
        return (dict(zip(table, row, strict=True)) for table in tables for row in zip(*table.values(), strict=True))

    found = (row for own in _each_set(scores) for row in _with_set(scores, own, rows(own)))
    emit(found, options.format, footer=[scores.signature])
    return 0


def _emit_by_arm(options: Namespace, table_of: Callable[[Scores], pd.DataFrame]) -> int:
    scores, _ = _scored(options)
    rows = (row for own in _each_set(scores) for row in _with_set(scores, own, records(table_of(own))))
    emit((row for row in rows if row["arm"] in scores.arms), options.format, footer=[scores.signature])
    return 0


def forgiven(options: Namespace) -> int:
    """Each difference that is only another way to write the same speech."""
    from asrscore import analysis

    return _emit_by_arm(options, analysis.forgiven)


def detail(options: Namespace) -> int:
    """The metric by key term, by punctuation mark or by speaker."""
    from asrscore import analysis

    return _emit_by_arm(options, analysis.detail)


def suspects(options: Namespace) -> int:
    """The places where the arms agree with each other against the reference."""
    from asrscore import analysis

    scores, _ = _scored(options)
    tables = {own: records(analysis.suspect_references(own)) for own in scores.sets.values()}
    rows = (row for own, table in tables.items() for row in _with_set(scores, own, table))
    columns = {name: name for name in ("set", "id", "kind", "reference", "suggested", "agree", "arms")}
    emit(rows, options.format, columns, [scores.signature])
    return 0


def explain(options: Namespace) -> int:
    """The difference X minus Y, split by cause."""
    from asrscore import analysis

    scores, (x, y) = _scored(options, pair=True)
    tables = {own: analysis.explain(own, x, y) for own in _each_set(scores, x, y)}
    rows = (row for own, table in tables.items() for row in _with_set(scores, own, _records(table, own)))
    said = {own.name: [sentences.explanation(own.compare(x, y), table)] for own, table in tables.items()}
    columns = {name: name for name in ("set", "cause", "x_errors", "y_errors", "delta_pp")}
    emit(rows, options.format, columns, [*of_each_set(said), scores.signature])
    return 0


def slices(options: Namespace) -> int:
    """The difference X minus Y in every slice, corrected for the search."""
    from asrscore import analysis
    from asrscore.analysis.fields import passed_over

    scores, (x, y) = _scored(options, pair=True)
    tables = {own: analysis.compare_slices(own, x, y) for own in _each_set(scores, x, y)}
    for message in of_each_set({own.name: filter(None, [sentences.passed_over(passed_over(own))]) for own in tables}):
        notice(message)
    rows = (row for own, table in tables.items() for row in _with_set(scores, own, _records(table, own)))
    said = of_each_set({own.name: sentences.slice_search(x, table) for own, table in tables.items()})
    before, after = ("set", "field", "value", "n_utts"), ("delta_pp", "ci95", "p", "verdict", "stands_out", "small")
    columns = {name: name for name in before} | terminal.rate_columns(scores) | {name: name for name in after}
    emit(rows, options.format, columns, _footer(scores, *said))
    return 0


def report(options: Namespace) -> int:
    """One HTML file that opens offline."""
    from asrscore.present.report import report

    if any(Path(options.output).resolve() == Path(argument).resolve() for argument in options.arguments):
        raise InputError.at(options.output, None, "the report would overwrite an input")
    if is_project(options.output):
        raise InputError.at(options.output, None, "the report is HTML, and must not take a project's name")
    scores, arms = _scored(options)
    page = report(scores, *(arms if len(arms) == 2 else ()))
    try:
        Path(options.output).write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError.at(options.output, None, f"cannot be written: {str(error.strerror).lower()}") from error
    notice(f"Wrote {options.output}")
    return 0
