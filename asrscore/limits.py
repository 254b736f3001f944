"""The sizes beyond which input is refused, and keeping within the limit that a process is given."""

import os
import sys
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


def spare_address_space() -> None:
    """Under `ulimit -v`, have NumPy, SciPy and Arrow reserve little. It takes effect only before they are loaded.

    OpenBLAS reserves 40 MB for each core, which is 2.6 GB on a cluster's node, and Arrow's allocator another gigabyte.
    """
    if sys.platform != "win32":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
