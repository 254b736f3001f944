"""What can be downloaded. Each file is made when it is asked for, from the address, and is kept nowhere."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import asdict

from asrscore import analysis
from asrscore.analysis.select import select
from asrscore.present import export, review_rows
from asrscore.present.report import report
from asrscore.project import Project
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.server.site import DEMO_FILES
from asrscore.server.visit import Visit


def _report(visit: Visit) -> str:
    _, scores = visit.all_scored()
    return report(scores, *visit.view.pair(scores) or ())


def _selection(visit: Visit) -> list[export.Row]:
    _, scores = visit.scored()
    query = visit.view.query(scores)
    return list(export.transcript_rows(scores, query.arms, select(scores, query).utterances.tolist()))


def _key_terms(visit: Visit) -> str:
    return export.for_spreadsheet(export.records(analysis.key_terms(visit.scored()[1])))


def _suspects(visit: Visit) -> str:
    return export.for_spreadsheet(export.records(analysis.suspect_references(visit.scored()[1])))


def _forgiven(visit: Visit) -> str:
    return export.for_spreadsheet(export.records(analysis.forgiven(visit.scored()[1])))


def _references(visit: Visit) -> list[export.Row]:
    return list(review_rows.references([visit.corpus], with_set=len(visit.sets) > 1))


def _examples(visit: Visit) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for path in DEMO_FILES:
            files.write(path, path.name)
    return archive.getvalue()


def _project(visit: Visit) -> bytes:
    """With the settings on screen. It may be passed on, so it holds no removed file and no path of this machine."""
    copy = Project.in_memory(visit.state.name)
    copy.copy_from(visit.project, keep_folders=False, keep_removed=False)
    copy.save_settings(**asdict(visit.settings))
    return copy.file.to_bytes()


DOWNLOADS: dict[str, Callable[[Visit], str | bytes]] = {
    "asrscore-report.html": _report,
    "utterances.csv": lambda visit: export.for_spreadsheet(_selection(visit)),
    "utterances.jsonl": lambda visit: export.to_json_lines(_selection(visit)),
    "key-terms.csv": _key_terms,
    "suspect-references.csv": _suspects,
    "corrections.csv": lambda visit: export.for_spreadsheet(review_rows.corrections(visit.sets)),
    "references.csv": lambda visit: export.for_spreadsheet(_references(visit)),
    "references.jsonl": lambda visit: export.to_json_lines(_references(visit)),
    "notes.csv": lambda visit: export.for_spreadsheet(review_rows.notes(visit.sets)),
    "forgiven.csv": _forgiven,
    "asrscore-example.zip": _examples,
    f"project{PROJECT_SUFFIX}": _project,
}


def file_name(download: str, visit: Visit) -> str:
    if DOWNLOADS[download] is _project:
        return (re.sub(r"[^\w ().-]+", "_", visit.state.name).strip(" .")[:100] or "project") + PROJECT_SUFFIX
    return download
