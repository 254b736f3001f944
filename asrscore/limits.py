"""The sizes beyond which input is refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

UPLOAD_MEGABYTES = 200
UNPACKED_BYTES = 1_000_000_000
ARCHIVE_DEPTH = 3
ARCHIVE_FILES = 200_000
OUTPUTS = 5_000_000
SETS = 200
TRANSCRIPT_TOKENS = 100_000
ALTERNATIVE_DEPTH = 5
ALTERNATIVES = 1_000
TAGS = 100
TAG_LETTERS = 40
NOTE_LETTERS = 10_000

make_room: ContextVar[Callable[[int], None]] = ContextVar("make_room", default=lambda size: None)


@contextmanager
def told_of_unpacking(listener: Callable[[int], None]) -> Iterator[None]:
    """Meanwhile, `listener` hears how many bytes a compressed file has come to, and may refuse it by raising."""
    token = make_room.set(listener)
    try:
        yield
    finally:
        make_room.reset(token)
