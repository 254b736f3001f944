"""trn: an utterance a line, followed by its id in parentheses."""

import re

from asrscore.read.sclite import markup
from asrscore.read.sclite.lines import uncommented_lines
from asrscore.read.source import Source
from asrscore.read.table import Columns, Format, Table

# The text, the id's first word and the rest of the id.
TRN_LINE = re.compile(r"(.*)\(\s*([^()\s]+)((?:\s[^()]*)?)\)")
_LAST_NUMBER = re.compile(r" -?\d+(?:\.\d*)?$")


def _without_scores(ids: list[str]) -> list[str]:
    """Sphinx writes `(id score)`. The numbers of `(call 1)` and `(call 2)` are no scores: they tell the ids apart."""
    numbers = [found[0] for found in map(_LAST_NUMBER.search, ids) if found]
    if not any("-" in number or "." in number for number in numbers):
        return ids
    bare = [_LAST_NUMBER.sub("", utterance) for utterance in ids]
    return bare if len(set(bare)) == len(set(ids)) else ids


def read_trn(source: Source) -> Table:
    ids, texts, numbers = [], [], []
    for number, line in uncommented_lines(source):
        if not (found := TRN_LINE.fullmatch(line)):
            raise source.error(number, "the line does not end with an id in parentheses")
        try:
            texts.append(markup.from_text(found[1].strip()))
        except ValueError as error:
            raise source.error(number, str(error)) from error
        ids.append(" ".join([found[2], *found[3].split()]))
        numbers.append(number)
    columns: Columns = {"id": _without_scores(ids), "text": texts}
    return Table.of(source, Format.TRN, columns, numbers)
