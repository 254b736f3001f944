"""What each command does. pandas, Altair and Streamlit are imported only by the commands that use them."""

import os
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from asrscore.cli.options import audio_root_of, files_to_keep, paths_and_arms, reading_options, settings_given
from asrscore.cli.output import chosen_format, emit, notice, show_progress
from asrscore.cli.selftest import run_controls
from asrscore.corpus import Corpus, join
from asrscore.corpus.audio import audio_entries, match_audio, with_audio_root
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import account
from asrscore.plan.options import Reading
from asrscore.present import sentences, verdicts
from asrscore.present.export import Row, records
from asrscore.project import Project
from asrscore.project.loading import is_project, load, open_alone, planning_of
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.scoring import Scores, score
from asrscore.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

# The verdicts that fail each gate.
GATES = {"worse": ("worse",), "not-better": ("worse", "equivalent", "inconclusive")}


def _scored(options: Namespace, *, pair: bool = False) -> tuple[Scores, list[str]]:
    paths, arms = paths_and_arms(options.arguments, pair=pair)
    settings = settings_given(options)
    try:
        corpus = load(*paths, set=options.set, **reading_options(options))
        for arm in arms:
            corpus.run(arm)
    except InputError as error:
        raise _with_mistaken_file(error, arms, paths[0]) from None
    shown = arms or [run.name for run in corpus.runs if not run.hidden]
    for message in corpus.audit.messages(shown):
        notice(message)
    if not arms and (hidden := [run.name for run in corpus.runs if run.hidden]):
        notice(f"left out {quoted(hidden)}, which the project hides; name an arm to score it")
    scores = score(corpus, arms=arms, progress=show_progress, **settings)
    show_progress(1, "")
    for message in verdicts.coverage(scores):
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


def _footer(scores: Scores, *lines: str) -> list[str]:
    if scores.caveat:
        notice(scores.caveat)
    return [*lines, scores.signature]


def _records(table: pd.DataFrame, scores: Scores) -> list[Row]:
    return [row | {"metric": scores.label, "signature": scores.signature} for row in records(table)]


def inspect(options: Namespace) -> int:
    """How each file and column is read, and why."""
    planning = planning_of(options.arguments, Reading(**reading_options(options)))
    entries = [entry for planned in planning.tables for entry in account.entries(planned)]
    if not is_project(options.arguments[0]) and not planning.problems:
        for name in planning.sets:
            corpus = with_audio_root(join(planning, name), audio_root_of(options))
            entries += audio_entries(corpus, match_audio(corpus))
    elif not planning.problems:
        project = Project.open(Path(options.arguments[0]))
        state = project.state_when_settled()
        for name in state.sets:
            entries += audio_entries(project.corpus(state, name), project.audio(state, name))
    emit((entry._asdict() for entry in entries), options.format)
    if planning.problems:
        raise InputError.of_all(planning.problems)
    return 0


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
        [comparison.row()], options.format, columns, _footer(scores, " ".join(verdicts.comparison(scores, comparison)))
    )
    # A table's footer has said it already.
    if (doubt := verdicts.few_blocks(scores, x, y)) and chosen_format(options.format) != "table":
        notice(doubt)
    if comparison.verdict in GATES.get(options.fail_if, ()):
        notice(f"The gate --fail-if {options.fail_if} failed: the verdict on {x} is {comparison.verdict}.")
        return 1
    if options.fail_if and (unproven := verdicts.too_little_run(scores, x, y)):
        notice(f"The gate --fail-if {options.fail_if} failed: {unproven}")
        return 1
    return 0


def utterances(options: Namespace) -> int:
    """The counts of every arm on every utterance."""
    scores, _ = _scored(options)
    tables = map(scores.utterance_columns, scores.arms)
    rows = (dict(zip(table, row, strict=True)) for table in tables for row in zip(*table.values(), strict=True))
    emit(rows, options.format, footer=[scores.signature])
    return 0


def forgiven(options: Namespace) -> int:
    """Each difference that is only another way to write the same speech."""
    from asrscore import analysis

    scores, _ = _scored(options)
    emit(records(analysis.forgiven(scores)), options.format, footer=[scores.signature])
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
    from asrscore.analysis.fields import passed_over

    scores, (x, y) = _scored(options, pair=True)
    table = analysis.compare_slices(scores, x, y)
    if passed_over(scores):
        notice(sentences.passed_over(passed_over(scores)))
    columns = ("field", "value", "n_utts", "x_wer", "y_wer", "delta_pp", "ci95", "p", "verdict", "stands_out", "small")
    emit(_records(table, scores), options.format, columns, _footer(scores, *sentences.slice_search(x, table)))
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


def selftest(options: Namespace) -> int:
    """Score controls whose answers are known."""
    rows = run_controls(Settings(**settings_given(options)))
    emit(rows, options.format)
    return 0 if all(row["ok"] for row in rows) else 1


def add(options: Namespace) -> int:
    """Create a project, or add files and settings to one."""
    path, *files = options.arguments
    if not is_project(path):
        raise InputError.at(path, None, f"name the project first, as a file that ends in {PROJECT_SUFFIX}")
    settings, audio_root = settings_given(options), audio_root_of(options)
    project = Project.open(Path(path), new=True)
    given = files_to_keep(options, files, options.arm, options.set)
    messages = project.add(given, name=Path(path).stem, merge=options.merge, progress=show_progress, **settings)
    show_progress(1, "")
    if audio_root:
        project.look_for_audio_in(audio_root)
    state = project.state()
    corpora = project.corpora(state)
    audits = (message for corpus in corpora for message in corpus.audit.messages(corpus.arms))
    holds = "; ".join(_contents(corpus, is_named=len(corpora) > 1) for corpus in corpora)
    for message in (*dict.fromkeys(audits), *messages, f"Saved {path}: {holds}".removesuffix(": ")):
        notice(message)
    return 0


def _contents(corpus: Corpus, *, is_named: bool) -> str:
    said = f"{counted(len(corpus.arms), 'arm')} ({quoted(corpus.arms, 8)}) on {counted(len(corpus.ids), 'utterance')}"
    return f"{said} of {corpus.name!r}" if is_named else said


def app(options: Namespace) -> int:
    """Open the app: on a project, on files, or else where you left off."""
    from asrscore.server.start import Start
    from asrscore.ui.launch import serve

    paths, start = options.arguments, Start(overrides=settings_given(options))
    # Bad input is reported here, where it was named.
    if paths and is_project(paths[0]):
        project = open_alone(paths, Reading(**reading_options(options)))
        start = replace(start, project=project, audio_root=audio_root_of(options))
    elif paths:
        start = replace(start, files=files_to_keep(options, paths))
    serve(start, options.port)
    return 0
