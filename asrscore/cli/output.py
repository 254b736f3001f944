"""Results on standard output, and everything else on standard error."""

import sys
from collections.abc import Iterable, Mapping, Sequence

from asrscore.present import export
from asrscore.present.export import Row

FORMATS = ("table", "json", "csv")
_CLEAR_LINE = "\r\x1b[K"


def notice(message: str) -> None:
    print(export.printable(message), file=sys.stderr)


def show_progress(done: float, arm: str) -> None:
    """On a terminal, rewrite the line of progress. It is cleared once `done` is 1."""
    if sys.stderr.isatty():
        line = f"{done:4.0%} scoring {export.printable(arm)[:60]}" if done < 1 else ""
        print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)


def chosen_format(format: str | None) -> str:
    return format or ("table" if sys.stdout.isatty() else "json")


def emit(
    rows: Iterable[Row], format: str | None, headings: Mapping[str, str] | None = None, footer: Sequence[str] = ()
) -> None:
    """A table shows only the keys that have `headings`, if those are given, and ends with the footer's lines."""
    format = chosen_format(format)
    if format != "table":
        sys.stdout.write(export.to_csv(rows) if format == "csv" else export.to_json_lines(rows))
        return
    if headings:
        rows = ({heading: row[key] for key, heading in headings.items() if key in row} for row in rows)
    sys.stdout.write(export.to_table(list(rows)))
    if footer:
        sys.stdout.write("\n" + "".join(export.printable(line) + "\n" for line in footer))
