"""Assemble a Hugging Face Space in build/space, and upload it with the token of HF_TOKEN or `hf auth login`."""

import json
import shutil
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import HfApi

import asrscore

ROOT = Path(__file__).parents[1]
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


def assemble(folder: Path, files: Sequence[Path] = (), audio_root: Path | None = None) -> None:
    """With `files`, the Space opens on them and not on the demo."""
    if files:
        asrscore.load(*files)
    for name in _SHIPPED:
        _copy(ROOT / name, folder / name)
    arguments = []
    for number, file in enumerate(map(Path.resolve, files)):
        # Files of one name take their arms' names from their folders.
        arguments.append(f"data/{number}/{file.parent.name}/{file.name}")
        _copy(file, folder / arguments[-1])
    if audio_root:
        arguments += ["--audio-root", "data/audio"]
        _copy(audio_root, folder / arguments[-1])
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
    parser.add_argument("files", nargs="*", type=Path, help="Runs to show in place of the demo, references first.")
    parser.add_argument("--audio-root", type=Path, metavar="FOLDER", help="Their audio.")
    parser.add_argument("--upload", metavar="OWNER/NAME")
    options, built = parser.parse_args(), ROOT / "build" / "space"
    shutil.rmtree(built, ignore_errors=True)
    try:
        assemble(built, options.files, options.audio_root)
    except asrscore.InputError as error:
        parser.error(str(error))
    print(upload(built, options.upload, HfApi()) if options.upload else built)
