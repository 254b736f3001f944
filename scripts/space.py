"""Assemble a Hugging Face Space in build/space, and upload it with the token of HF_TOKEN or `hf auth login`."""

import json
import shutil
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import HfApi

from asrscore import InputError
from asrscore.plan.files import read_paths
from asrscore.project import Project
from asrscore.project.loading import is_project, open_alone
from asrscore.read.source import AUDIO_SUFFIXES

ROOT = Path(__file__).parents[1]
_PROJECT = "data/project.asrscore"
_SHIPPED = ("asrscore", ".streamlit", "app.py", "requirements.txt", "LICENSE")
_README = """\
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


def _ship_project(path: Path, files: Sequence[Path], audio_root: Path | None) -> None:
    """The project names no path of this machine. Audio comes only from `audio_root` and the folders among `files`."""
    if is_project(files[0]):
        own = open_alone(files)
    else:
        own = Project.in_memory(path.name)
        own.add(read_paths(files, short_names=True), needs_outputs=True)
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
    path.parent.mkdir(parents=True)
    shipped = Project.open(path, new=True)
    shipped.copy_from(own, keep_folders=False, keep_removed=False)
    for number, root in enumerate(roots):
        shipped.look_for_audio_in(shutil.copytree(root, path.parent / "audio" / str(number), ignore=_not_audio))


def assemble(folder: Path, files: Sequence[Path] = (), audio_root: Path | None = None) -> None:
    """With `files`, which may be one project, the Space opens on them and not on the demo."""
    arguments = [_PROJECT] if files else []
    if files:
        _ship_project(folder / _PROJECT, files, audio_root)
    for name in _SHIPPED:
        _copy(ROOT / name, folder / name)
    steps, _, command = (ROOT / "Dockerfile").read_text(encoding="utf-8").rpartition("CMD ")
    (folder / "Dockerfile").write_text(f"{steps}CMD {json.dumps(json.loads(command) + arguments)}\n", encoding="utf-8")
    (folder / "README.md").write_text(_README, encoding="utf-8")


def upload(folder: Path, space: str, hub: HfApi) -> str:
    """A new Space is private, since it may hold the user's transcripts."""
    address = hub.create_repo(space, repo_type="space", space_sdk="docker", private=True, exist_ok=True)
    hub.upload_folder(repo_id=space, repo_type="space", folder_path=folder, delete_patterns=["asrscore/*", "data/*"])
    return str(address)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="A project or runs to show in place of the demo.")
    parser.add_argument("--audio-root", type=Path, metavar="FOLDER", help="Their audio.")
    parser.add_argument("--upload", metavar="OWNER/NAME")
    options, built = parser.parse_args(), ROOT / "build" / "space"
    shutil.rmtree(built, ignore_errors=True)
    try:
        assemble(built, options.files, options.audio_root)
    except InputError as error:
        parser.error(str(error))
    print(upload(built, options.upload, HfApi()) if options.upload else built)
