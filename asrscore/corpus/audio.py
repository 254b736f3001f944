"""Finding an utterance's audio, among uploads or inside the folders that the user named."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from asrscore.corpus.model import Corpus
from asrscore.read import names
from asrscore.read.source import AUDIO_SUFFIXES

# Each folder is searched for every clip on a page.
MAX_AUDIO_FOLDERS = 20


@dataclass(frozen=True)
class Clip:
    """`file` is a path on this machine, or the name of an uploaded file."""

    file: Path | str
    start: float = 0
    end: float | None = None


def _tails(name: str) -> list[str]:
    """A path written on another machine may fit with its first folders cut off."""
    parts = [part for part in name.replace("\\", "/").split("/") if part]
    return ["/".join(parts[start:]) for start in range(max(len(parts) - 12, 0), len(parts))]


class AudioFinder:
    def __init__(self, corpus: Corpus, uploads: Iterable[str]) -> None:
        self._corpus = corpus
        self._uploads: dict[str, str | None] = {}
        for name in uploads:
            for tail in _tails(name):
                # A name that fits two uploads picks neither.
                self._uploads[tail] = None if tail in self._uploads else name

    def clip(self, utterance: int) -> Clip | None:
        corpus = self._corpus
        named = corpus.audio[utterance] if corpus.audio else ""
        for tail in _tails(named) + _tails(corpus.ids[utterance]):
            has_suffix = PurePosixPath(tail).suffix.lower() in AUDIO_SUFFIXES
            for name in [tail] if has_suffix else [tail + suffix for suffix in AUDIO_SUFFIXES]:
                if file := self._uploads.get(name) or self._on_disk(name):
                    start, duration = self._seconds("offset", utterance), self._seconds("duration", utterance)
                    # A file named by the utterance's own id is already cut.
                    if named and tail not in _tails(named):
                        return Clip(file)
                    return Clip(file, start or 0, (start or 0) + duration if duration else None)
        return None

    def _on_disk(self, name: str) -> Path | None:
        for root in self._corpus.audio_roots[:MAX_AUDIO_FOLDERS]:
            # Common Voice keeps its audio in clips/.
            for folder in (root, root / "clips"):
                try:
                    file = (folder / name).resolve()
                    if file.is_relative_to(root) and file.is_file():
                        return file
                except (OSError, ValueError, RuntimeError):
                    continue
        return None

    def _seconds(self, field: str, utterance: int) -> float | None:
        column = names.find(self._corpus.meta, (field,))
        try:
            seconds = float(self._corpus.meta[column][utterance]) if column else math.nan
        except ValueError:
            return None
        return seconds if math.isfinite(seconds) else None
