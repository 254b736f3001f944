"""Files and folders on this machine, as sources."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from asrscore.errors import InputError
from asrscore.read.source import AUDIO_SUFFIXES, Source

StrPath = str | os.PathLike[str]


def is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def name_of(path: Path, among: Sequence[Path] = ()) -> str:
    """The path as it was typed. Given the paths that came with it, a long one is cut to what tells it from them."""
    if among and (path.is_absolute() or ".." in path.parts or not path.name):
        own = Path(os.path.abspath(path)).parts[1:]
        others = {Path(os.path.abspath(other)).parts[1:] for other in among} - {own}
        kept = 2
        while kept < len(own) and any(other[-kept:] == own[-kept:] for other in others):
            kept += 1
        return "/".join(own[-kept:])
    return Path(os.path.abspath(path) if path.name in ("", "..") else path).as_posix()


def _unreadable(error: OSError) -> NoReturn:
    raise InputError.at(str(error.filename), None, str(error.strerror).lower()) from error


def source_at(path: StrPath, name: str | None = None, folder: Path | None = None) -> Source:
    try:
        with open(path, "rb", buffering=0) as file:
            return Source(name or Path(path).as_posix(), file.read(), folder or Path(path).parent.resolve())
    except OSError as error:
        _unreadable(error)


def sources_under(root: Path, name: str) -> Iterator[Source]:
    """Every file in a folder but the hidden ones and the audio. `name` stands for the folder in their names."""
    for parent, subfolders, files in os.walk(root, onerror=_unreadable, followlinks=True):
        resolved = Path(parent).resolve()
        if any(resolved == above.resolve() for above in Path(parent).parents if above.is_relative_to(root)):
            raise InputError.at(parent, None, "the link leads back to a folder that holds it")
        subfolders[:] = [folder for folder in subfolders if not is_hidden([folder])]
        prefix = "/".join([name, *Path(parent).relative_to(root).parts])
        for file in files:
            path = os.path.join(parent, file)
            if not is_hidden([file]) and not file.lower().endswith(AUDIO_SUFFIXES) and os.path.isfile(path):
                yield source_at(path, f"{prefix}/{file}", resolved)
