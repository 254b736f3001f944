"""A file's name and bytes, from disk or from an upload."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from asrscore import limits
from asrscore.errors import InputError

PROJECT_SUFFIX = ".asrscore"
AUDIO_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".aac", ".webm")

_SECOND_SUFFIX = re.compile(r"\.(trans|seglst)$|(?<=\d)\.(original|normalized)$")
SHARD = re.compile(r"-\d{5}-of-\d{5}(-[0-9a-f]{16})?")


@dataclass(frozen=True, eq=False)
class Source:
    """`folder` is where the file lies on this machine; an upload has none."""

    name: str
    data: bytes
    folder: Path | None = None

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def stem(self) -> str:
        """Without a shard's number or a second suffix."""
        return _SECOND_SUFFIX.sub("", SHARD.sub("", self.path.stem)) or self.path.stem

    def text(self) -> str:
        """The contents, with every line ended by a line feed alone."""
        text = self.decoded(self.data, 1)
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def decoded(self, part: bytes, first_line: int) -> str:
        try:
            text = part.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = first_line + part.count(b"\n", 0, error.start)
            raise self.error(line, "the text encoding is not UTF-8; save the file as UTF-8") from error
        if "\0" in text:
            line = first_line + text.count("\n", 0, text.index("\0"))
            raise self.error(line, "a NUL byte is not text; save the file as UTF-8")
        return text

    def check_unpacked_size(self, size: int) -> None:
        if size > limits.UNPACKED_BYTES:
            raise self.error(None, f"it unpacks to more than the limit of {limits.UNPACKED_BYTES // 10**9} GB")
        limits.make_room.get()(size)

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError.at(self.name, line, cause)


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, stripped."""
    return [(number, line) for number, line in enumerate(map(str.strip, text.split("\n")), start=1) if line]
