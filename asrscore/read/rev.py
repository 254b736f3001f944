"""Rev's .nlp: a token a line, with its punctuation in a column that also holds the spoken "%"."""

from asrscore.read.source import Source
from asrscore.read.table import Table


def read(source: Source) -> Table:
    first, *lines = source.text().lstrip().split("\n")
    header = first.strip().lower().split("|")
    if header[0] != "token" or "punctuation" not in header:
        raise source.error(1, "expected the header token|speaker|ts|endTs|punctuation|case|tags")
    at = header.index("punctuation")
    words = []
    for number, line in enumerate(lines, start=2):
        cells = line.split("|", at + 1)
        if len(cells) > at:
            words.append(cells[0] + cells[at])
        elif line.strip():
            raise source.error(number, f"the row has {len(cells)} of the header's {len(header)} columns")
    return Table.of_transcript(source, "Rev NLP", " ".join(words))
