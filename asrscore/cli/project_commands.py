"""The commands that print no scores. Streamlit is imported only by the one that uses it."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from asrscore.cli.options import audio_root_of, files_to_keep, reading_options, settings_given
from asrscore.cli.output import emit, notice, show_progress
from asrscore.cli.selftest import run_controls
from asrscore.corpus import Corpus, join
from asrscore.corpus.audio import audio_entries, match_audio, with_audio_root
from asrscore.corpus.model import arms_of
from asrscore.errors import InputError, counted, quoted
from asrscore.plan import account
from asrscore.plan.options import Reading
from asrscore.present.coverage import audit_messages
from asrscore.project import Project
from asrscore.project.loading import is_project, open_alone, planning_of
from asrscore.read.disk import source_at
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.settings import Settings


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
    corrections = source_at(options.corrections) if options.corrections else None
    messages = project.add(
        given, name=Path(path).stem, merge=options.merge, corrections=corrections, progress=show_progress, **settings
    )
    show_progress(1, "")
    if audio_root:
        project.look_for_audio_in(audio_root)
    state = project.state()
    corpora = project.scorer.sets(project.corpora(state), state.saved_settings) if state.sets else []
    arms = arms_of(corpora)
    saved = f"Saved {path}: {_contents(corpora, arms)}" if corpora else f"Saved {path}"
    for message in (*audit_messages(corpora, arms), *messages, saved):
        notice(message)
    return 0


def _contents(corpora: list[Corpus], arms: list[str]) -> str:
    utterances = counted(sum(len(corpus.ids) for corpus in corpora), "utterance")
    contents = f"{counted(len(arms), 'arm')} ({quoted(arms, 8)}) on {utterances}"
    if len(corpora) > 1:
        contents += f" in {len(corpora):,} sets ({quoted((corpus.name for corpus in corpora), 12)})"
    return contents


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
