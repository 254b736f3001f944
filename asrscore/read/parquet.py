"""Parquet tables."""

from asrscore.read.nested import with_audio_paths
from asrscore.read.source import Source
from asrscore.read.table import Columns, Format, Table, check_row_count, stack

_BATCH_ROWS = 2_000


def read(source: Source) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    parts: list[tuple[Columns, int]] = []
    unpacked = 0
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        check_row_count(source, file.metadata.num_rows)
        # A data set's embedded audio is no text, and can be most of the file.
        wanted = [column.path.split(".list.")[0] for column in file.schema if not column.path.endswith(".bytes")]
        # A thread for each column would gain little, and may not fit under `ulimit -v`.
        for batch in file.iter_batches(_BATCH_ROWS, columns=list(dict.fromkeys(wanted)), use_threads=False):
            unpacked += batch.nbytes
            source.check_unpacked_size(unpacked)
            parts.append((with_audio_paths(batch.to_pydict()), batch.num_rows))
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise source.error(None, f"not a readable Parquet file ({error})") from error
    return Table.of(source, Format.PARQUET, stack(parts), range(1, sum(rows for _, rows in parts) + 1))
