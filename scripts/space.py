"""Assemble a Hugging Face Space in build/space, and upload it with the token of HF_TOKEN or `hf auth login`."""

import json
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from hub import UploadError, upload
from huggingface_hub import HfApi

from asrscore import InputError, load_sets, score, score_sets
from asrscore.plan.files import read_paths
from asrscore.present.report import report
from asrscore.project import Project
from asrscore.project.loading import is_project, open_alone
from asrscore.read.source import AUDIO_SUFFIXES
from asrscore.server.memory_store import MemoryStore
from asrscore.server.site import DEMO, Site
from asrscore.server.start import Start

ROOT = Path(__file__).parents[1]
BUILT = ROOT / "build" / "space"
_PROJECT = "data/project.asrscore"
_SHIPPED = ("asrscore", ".streamlit", "app.py", "requirements.txt", "LICENSE")
# By SDK, what an upload deletes unless it brings it again. The Hub starts a static Space with a style sheet.
_REPLACED = {"docker": ("asrscore/*", "data/*"), "static": ("style.css",)}
_APP_README = """\
---
title: asrscore
emoji: 🎙️
colorFrom: green
colorTo: blue
sdk: docker
app_port: 7860
license: mit
short_description: Compare speech recognizers and see why they fail
---

Speech-recognition error analysis. Open the Data page to upload your own runs: they stay in the server's memory, for
you alone, and go within five minutes of your leaving.
"""
# It names no licence, since the transcripts in a report are the user's.
_REPORT_README = """\
---
title: asrscore report
emoji: 🎙️
colorFrom: green
colorTo: blue
sdk: static
app_file: index.html
short_description: Which speech recognizer is better, and why
---

A comparison of speech recognizers, written by asrscore. `index.html` is the whole report, and opens offline too.
"""


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)


def _not_audio(folder: str, names: list[str]) -> list[str]:
    def is_wanted(name: str) -> bool:
        return not name.startswith(".") and (name.lower().endswith(AUDIO_SUFFIXES) or Path(folder, name).is_dir())

    return [name for name in names if not is_wanted(name)]


def _project_of(files: Sequence[Path]) -> Project:
    if not files:
        return Site(Start(), MemoryStore(cap_bytes=0, seconds_kept=0), disk=None).open(None, DEMO).project
    if is_project(files[0]):
        return open_alone(files)
    project = Project.in_memory(Path(_PROJECT).name)
    name = files[0].resolve().name if files[0].is_dir() else ""
    project.add(read_paths(files, short_names=True), name=name, needs_outputs=True)
    return project


def _saved_copy(project: Project, path: Path) -> Project:
    """It names no path of this machine, and holds nothing that was removed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    copy = Project.open(path, new=True)
    copy.copy_from(project, keep_folders=False, keep_removed=False)
    return copy


def _ship_project(path: Path, files: Sequence[Path], audio_root: Path | None) -> None:
    """Audio comes only from `audio_root` and the folders among `files`."""
    own = _project_of(files)
    named_folders = [file.resolve() for file in files if file.is_dir()]
    roots = [
        root
        for corpus in own.corpora(own.state())
        for root in corpus.audio_roots
        if any(map(root.is_relative_to, named_folders))
    ]
    if audio_root:
        if not audio_root.is_dir():
            raise InputError.at(str(audio_root), None, "the audio's root is not a folder")
        roots.append(audio_root)
    shipped = _saved_copy(own, path)
    for number, root in enumerate(roots):
        shipped.look_for_audio_in(shutil.copytree(root, path.parent / "audio" / str(number), ignore=_not_audio))


def assemble_app(folder: Path, files: Sequence[Path] = (), audio_root: Path | None = None) -> None:
    """With `files`, which may be one project, the app opens on them and not on the demo."""
    arguments = [_PROJECT] if files else []
    if files:
        _ship_project(folder / _PROJECT, files, audio_root)
    for name in _SHIPPED:
        _copy(ROOT / name, folder / name)
    steps, _, command = (ROOT / "Dockerfile").read_text(encoding="utf-8").rpartition("CMD ")
    (folder / "Dockerfile").write_text(f"{steps}CMD {json.dumps(json.loads(command) + arguments)}\n", encoding="utf-8")
    (folder / "README.md").write_text(_APP_README, encoding="utf-8")


def assemble_report(folder: Path, files: Sequence[Path] = ()) -> None:
    """The report on `files`, which may be one project, or else on the demo."""
    with TemporaryDirectory() as scratch:
        _saved_copy(_project_of(files), path := Path(scratch, _PROJECT))
        sets = load_sets(path)
        page = report(score_sets(sets) if len(sets) > 1 else score(sets[0]))
    folder.mkdir(parents=True)
    (folder / "index.html").write_text(page, encoding="utf-8")
    (folder / "README.md").write_text(_REPORT_README, encoding="utf-8")


def main(arguments: Sequence[str], hub: HfApi, folder: Path = BUILT) -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="A project or runs to show in place of the demo.")
    parser.add_argument("--sdk", choices=_REPLACED, default="docker", help="docker for the app, static for the report.")
    parser.add_argument("--audio-root", type=Path, metavar="FOLDER", help="Their audio, for the app.")
    parser.add_argument("--upload", metavar="OWNER/NAME")
    options = parser.parse_args(arguments)
    shutil.rmtree(folder, ignore_errors=True)
    try:
        if options.sdk == "docker":
            assemble_app(folder, options.files, options.audio_root)
        elif options.audio_root:
            raise InputError("a report plays no audio, so a static Space takes no AUDIO")
        else:
            assemble_report(folder, options.files)
        print(upload(folder, options.upload, options.sdk, _REPLACED[options.sdk], hub) if options.upload else folder)
    except (InputError, UploadError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:], HfApi()))
