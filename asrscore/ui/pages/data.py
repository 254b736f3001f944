"""Loading runs, and what the audit found in them."""

from pathlib import PurePosixPath

from markupsafe import Markup

from asrscore.errors import WhichReferencesError, counted, only_waits, quoted
from asrscore.present import arm_tables, markup
from asrscore.present.view import View
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.scoring import Scores
from asrscore.server.site import DEMO
from asrscore.server.visit import Visit
from asrscore.ui import arms_panel, display, file_panel, steps
from asrscore.ui.pages.projects import keeping


def _finding(visit: Visit, scores: Scores | None) -> Markup:
    kept = keeping(visit.visitor)
    if visit.state.is_demo:
        return markup.finding("Drop in your references and your systems' outputs.", f"They start a new project. {kept}")
    if scores:
        loaded = f"{counted(len(scores.corpus.arms), 'arm')} on {counted(len(scores.refs), 'utterance')}."
        advice = "Drop in another run to add it."
        if len(sets := visit.sets) > 1:
            advice = (
                f"That is {scores.name!r}, one of {len(sets):,} test sets; choose another in the box above. {advice}"
            )
        return markup.finding(loaded, f"{advice} {kept}")
    if visit.state.inputs or visit.state.audio:
        return markup.finding("There is nothing to score yet.", kept)
    return markup.finding("Drop in your references and your systems' outputs.", kept)


def _uploader(visit: Visit) -> Markup:
    about = "Tables, toolkit files, transcripts, subtitles, audio, zip, gzip or a project."
    dropzone = Markup('<div class="dropzone"><div><strong>Drop files or folders here</strong>{}</div>{}</div>').format(
        markup.note(about),
        display.actions(
            display.chooser("Choose files", "upload_file", Markup("multiple")),
            display.chooser("Choose a folder", "drive_folder_upload", Markup("webkitdirectory")),
        ),
    )
    actions = [display.download("Example files", "asrscore-example.zip")]
    if visit.state.inputs:
        holds = "One file with the data, names and settings."
        actions.append(display.download("Download the project", f"project{PROJECT_SUFFIX}", holds))
    if visit.opened.id != DEMO:
        actions.append(display.link("Return to the demo", View("data", DEMO).address(), "undo"))
    if visit.opened.is_shared:
        for latest in visit.site.listed(visit.visitor)[:1]:
            if latest.state:
                address = visit.site.entry(visit.visitor, latest.id, latest.state).on("data").address()
                actions.append(display.link(f"Return to {latest.state.name[:40]}", address, "redo"))
    return dropzone + display.actions(*actions)


def _waiting(visit: Visit) -> None:
    state = visit.state
    waiting = [each.id for each in state.having("waiting")]
    if not (waiting and state.problem):
        return
    problems = [each.problem for each in visit.project.reader.planning(state.having("used", "waiting")).tables]
    if any(isinstance(problem, WhichReferencesError) for problem in problems):
        display.show(
            markup.callout(
                "Which file holds the references? Choose it below, or give its column the role Reference.",
                "warning",
            )
        )
    advice = "Add, replace or correct files below." + (" Until then, the pages show the others." if state.sets else "")
    asked = {problem.problem for problem in problems if isinstance(problem, WhichReferencesError)}
    if causes := [f"{cause}." for cause in state.problem.split("\n") if cause not in asked]:
        all_wait = all(map(only_waits, filter(None, problems)))
        lines = markup.join([*causes, advice], Markup("<br>"))
        display.show(markup.callout(lines, "warning" if all_wait and any(problems) else "error"))
    if state.sets:
        steps.button(
            "Move the waiting files to a new project", lambda: steps.follow(visit.split_off(waiting).address())
        )


def _about_audio(visit: Visit) -> list[str]:
    """Of the whole set as it was loaded, since that is what the audio was given for."""
    audio, ids = (
        visit.project.audio(visit.state, visit.loaded_set),
        visit.project.corpus(visit.state, visit.loaded_set).ids,
    )
    if not (audio.clips or audio.unmatched):
        return []
    said = f"Audio: {len(audio.clips):,} of {counted(len(ids), 'utterance')} can be played"
    if silent := [utterance for at, utterance in enumerate(ids) if at not in audio.clips]:
        said += f"; none for {quoted(silent)}"
    if audio.unmatched:
        files = (PurePosixPath(file.name).name for file in audio.unmatched)
        said += f"; no utterance for {counted(len(audio.unmatched), 'audio file')} ({quoted(files)})"
    return [said]


def draw(visit: Visit, scores: Scores | None) -> None:
    display.show(_finding(visit, scores), _uploader(visit), key="uploader")
    _waiting(visit)
    if scores:
        arms_panel.later_runs(visit, scores)
        display.show(markup.heading("Audit"), arm_tables.audit(scores, *_about_audio(visit)))
        arms_panel.names(visit, scores)
    file_panel.files(visit)
    file_panel.removed_files(visit)
