"""Rows as CSV, JSON lines, Markdown, LaTeX or a terminal table. In each, users' text stays text."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from asrscore.corpus import Corpus
from asrscore.corpus.review import Review
from asrscore.errors import unused_name
from asrscore.present.coverage import coverage
from asrscore.read.cells import FORMULA_START
from asrscore.scoring import Benchmark, Scores, Standings
from asrscore.scoring.comparison import rounded

if TYPE_CHECKING:
    import pandas as pd

Row = Mapping[str, Any]

_FORMULA = re.compile(rf"{FORMULA_START}|[\t\r]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$!#:@]")
_ESCAPED = r"\\\g<0>"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
}
_LATEX_TABLE = str.maketrans(_LATEX | {mark: "\\" + mark for mark in "&%$#_{}"})


def printable(text: str) -> str:
    """With control characters spelled out, so that they cannot steer a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _inert(value: Any) -> Any:
    if isinstance(value, str):
        if not value.isprintable():
            value = _CONTROL.sub(lambda found: found[0] if found[0] in "\n\t" else printable(found[0]), value)
        return "'" + value if _FORMULA.match(value) else value
    return json.dumps(value) if isinstance(value, list) else value


def to_csv(rows: Iterable[Row]) -> str:
    """A cell that a spreadsheet would run as a formula starts with an apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_inert, row))
        writer.writerow(map(_inert, row.values()))
    return out.getvalue()


def for_spreadsheet(rows: Iterable[Row]) -> str:
    """The byte-order mark tells a spreadsheet that the file is UTF-8."""
    return "\ufeff" + to_csv(rows)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """With rates rounded, None for NaN, and `low` and `high` as `ci95`."""
    rows = []
    for record in table.astype(object).where(table.notna(), None).to_dict("records"):
        row = rounded({str(name): value for name, value in record.items()})
        if "low" in row:
            low, high = row.pop("low"), row.pop("high")
            row["ci95"] = None if low is None else [low, high]
        rows.append(row)
    return rows


def _json_escape(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"


def to_json_lines(rows: Iterable[Row]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = (line if line.isprintable() else _CONTROL.sub(_json_escape, line) for line in map(encode, rows))
    return "".join(line + "\n" for line in lines)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.001 or not value else f"{value:.1e}"
    return "-" if value is None else printable(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.category(each) in ("Mn", "Me", "Cf") else 1 + (unicodedata.east_asian_width(each) in "WF")
        for each in text
    )


def to_table(rows: Sequence[Row]) -> str:
    if not rows:
        return ""
    lines = [list(map(printable, rows[0])), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    at_left = [any(isinstance(row[name], str) for row in rows[:100]) for name in rows[0]]

    def padded(cell: str, width: int, left: bool) -> str:
        return cell + " " * (width - _width(cell)) if left else " " * (width - _width(cell)) + cell

    return "".join("  ".join(map(padded, line, widths, at_left, strict=True)).rstrip() + "\n" for line in lines)


def _rate(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _ranked_cells(scores: Standings) -> list[list[str]]:
    """After the rate come those of the sets, or else the counts behind it."""
    is_average = isinstance(scores, Benchmark)
    counts = ("S", "D", "I", "missing") if scores.metric.is_wer else ("errors", "total", "missing")
    title = f"Average {scores.label} %" if is_average else f"{scores.label} %"
    lines = [["Arm", title, "95% interval", *(scores.sets if is_average else map(str.capitalize, counts))]]
    for arm in scores.ranked:
        row = scores.figures(arm)
        if isinstance(scores, Benchmark):
            rest = [_rate(scores.rates(arm).get(name)) for name in scores.sets]
        else:
            rest = [str(row[key]) for key in counts]
        lines.append([arm, _rate(row["rate"]), "–".join(map(_rate, row["ci95"] or ())) or "–", *rest])
    return [list(map(printable, line)) for line in lines]


def _notes(scores: Standings) -> list[str]:
    return list(map(printable, [*coverage(scores), scores.signature]))


def ranked_markdown(scores: Standings) -> str:
    lines = _ranked_cells(scores)
    header, *body = ("| " + " | ".join(_MARKDOWN.sub(_ESCAPED, cell) for cell in line) + " |" for line in lines)
    rule = "|---" + "|--:" * (len(lines[0]) - 1) + "|"
    return "\n".join([header, rule, *body, *(f"\n{_MARKDOWN.sub(_ESCAPED, note)}" for note in _notes(scores))])


def ranked_latex(scores: Standings) -> str:
    lines = _ranked_cells(scores)
    header, *body = (" & ".join(cell.translate(_LATEX_TABLE) for cell in line) + r" \\" for line in lines)
    return "\n".join(
        [
            *(f"% {note}" for note in _notes(scores)),
            rf"\begin{{tabular}}{{l{'r' * (len(lines[0]) - 1)}}}",
            r"\hline",
            header,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}",
        ]
    )


def has_notes(corpus: Corpus) -> bool:
    return any(review.note or review.excluded for review in corpus.reviews.values())


def note_columns(review: Review, fields: Container[str]) -> dict[str, str]:
    """Under names that none of the user's own fields has."""
    return {unused_name("note", fields): review.note, unused_name("excluded", fields): review.excluded}


def transcript_rows(scores: Scores, arms: Sequence[str], utterances: Sequence[int]) -> Iterator[Row]:
    """A row per utterance and arm, which loads again as a table of id, arm, ref and hyp."""
    corpus, outputs, rows = scores.corpus, scores.corpus.outputs, np.array(utterances, dtype=np.intp)
    columns = {
        arm: (scores.scored(arm).tolist(), scores[arm].words.tolist(), scores[arm].edits.T.tolist()) for arm in arms
    }
    # Arms share their references' tokens, unless these have alternatives.
    sides = {tokens for arm in arms for tokens in (scores[arm].refs, scores[arm].hyps)}
    joined = {tokens: list(map(" ".join, tokens.take(rows))) for tokens in sides}
    scored_texts = {arm: (joined[scores[arm].refs], joined[scores[arm].hyps]) for arm in arms}
    with_notes = has_notes(corpus)
    for nth, at in enumerate(utterances):
        review, meta = corpus.review(at), {name: values[at] for name, values in corpus.meta.items()}
        if with_notes:
            meta |= note_columns(review, meta)
        for arm, (scored, words, edits) in columns.items():
            if scored[at] or review.excluded:
                scored_refs, scored_hyps = scored_texts[arm]
                row = {
                    "id": corpus.ids[at],
                    "arm": arm,
                    "ref": corpus.refs[at],
                    "hyp": outputs[arm][at],
                    "ref_words": words[at],
                    **dict(zip("SDI", edits[at], strict=True)),
                    "scored_ref": scored_refs[nth],
                    "scored_hyp": scored_hyps[nth],
                }
                yield row | {name: value for name, value in meta.items() if name not in row}
