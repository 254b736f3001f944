"""Zip and gzip, unpacked in memory within the limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from asrscore import limits
from asrscore.errors import InputError
from asrscore.read.source import Source

_CHUNK_BYTES = 1 << 24


class Unpacker:
    """One budget of bytes and files for everything that is loaded together."""

    def __init__(self) -> None:
        self._unpacked, self._files_left = 0, limits.ARCHIVE_FILES

    def __call__(self, source: Source, depth: int = 0) -> Iterator[Source]:
        """The file itself or, for an archive, its files. A zip stands for a folder of its name."""
        if source.suffix not in (".zip", ".gz"):
            yield source
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise source.error(None, f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        try:
            for member in self._members(source):
                yield from self(member, depth + 1)
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError) as error:
            raise source.error(None, f"the archive cannot be unpacked ({error})") from error

    def _members(self, source: Source) -> Iterator[Source]:
        name = source.name[: -len(source.suffix)]
        if source.suffix == ".gz":
            with gzip.open(io.BytesIO(source.data)) as stream:
                yield Source(name, self._drain(source, stream), source.folder)  # type: ignore[arg-type]
            return
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            if not members:
                raise source.error(None, "the archive is empty")
            self._files_left -= len(members)
            if self._files_left < 0:
                raise source.error(None, f"it holds more than the limit of {limits.ARCHIVE_FILES:,} files")
            source.check_unpacked_size(self._unpacked + sum(member.file_size for member in members))
            for member in members:
                inner = [part for part in member.filename.replace("\\", "/").split("/") if part not in ("", ".", "..")]
                with archive.open(member) as member_stream:
                    yield Source("/".join([name, *inner]), self._drain(source, member_stream), source.folder)

    def _drain(self, source: Source, stream: IO[bytes]) -> bytes:
        chunks = []
        while chunk := stream.read(_CHUNK_BYTES):
            self._unpacked += len(chunk)
            source.check_unpacked_size(self._unpacked)
            chunks.append(chunk)
        return b"".join(chunks)
