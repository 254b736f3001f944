"""Files that are parts of one table."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from asrscore.plan import contents, layout
from asrscore.plan.model import PlannedTable
from asrscore.read import segments
from asrscore.read.source import SHARD
from asrscore.read.table import Table

_FEWEST_ROWS, _MOST_SETS = 5, 120
# `preds_rank0` may be one, and `lora_rank8` an arm.
_NUMBERED_PART = re.compile(r"[._-]?(rank|shard|part|job)[._-]?\d+(?=\.\w+$)", re.IGNORECASE)


def continue_one_another(tables: Sequence[Table]) -> bool:
    """Whether each has other ids, but for the few with which a distributed run pads its last batch."""
    ids = [set(contents.named_ids(table)) for table in tables]
    repeats = sum(map(len, ids)) - len(set().union(*ids))
    return all(ids) and repeats <= min(len(tables), min(map(len, ids)) // 4)


def are_named_as_sets(tables: Sequence[Table], names: Collection[str]) -> bool:
    """Parts of one table are numbered, while sets have names, as `de.jsonl` and `fr.jsonl` do."""
    words = {re.sub(r"\d+", "", name) for name in names}
    are_sets = all(len(table) >= _FEWEST_ROWS and not segments.are_of_recordings(table) for table in tables)
    return are_sets and len(tables) <= _MOST_SETS and len(words) > max(len(tables) / 2, 1)


def with_shards_merged(files: Sequence[PlannedTable]) -> list[PlannedTable]:
    """Such as Hugging Face's `test-00000-of-00002.parquet`, and the files of a run's ranks."""
    by_name: defaultdict[object, list[PlannedTable]] = defaultdict(list)
    for each in files:
        name = _NUMBERED_PART.sub("*", SHARD.sub("*", each.table.name))
        by_name[name if name != each.table.name and each.table.shape == "rows" else each].append(each)
    merged = []
    for pattern, own in by_name.items():
        tables = [each.table for each in own]
        if len(own) > 1 and (SHARD.search(tables[0].name) or continue_one_another(tables)):
            stem = _NUMBERED_PART.sub("", tables[0].stem + tables[0].sources[0].suffix).rpartition(".")[0]
            merged.append(layout.merged(str(pattern), stem or tables[0].stem, own))
        else:
            merged += own
    return merged
