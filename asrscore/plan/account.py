"""A plan in words: a role and a reason for every file, sheet and column, and the notices among them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from asrscore.errors import quoted
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.texts import BETWEEN_LABELS
from asrscore.read.table import Notice

_ROLE_OF_FILE = {"references": "reference", "outputs": "output", "facts": "metadata", "terms": "metadata"}
_ROLE_OF_DECISION = {
    "arm": "arm",
    "test_set": "set",
    "part": "set",
    "match": "id",
    "repeats": "id",
    "labels": "ignored",
    "timestamps": "ignored",
}
_AS_ROLE = {"reference": "the references", "output": "outputs", "id": "the id", "arm": "part of the arm's name"}

# What each decision does, by field and value.
_EFFECTS = {
    ("read_as", "kaldi"): "each line is an id and a text",
    ("read_as", "trn"): "each line is a text and an id",
    ("read_as", "lines"): "each line is a transcript",
    ("read_as", "transcript"): "it is read as one transcript",
    ("read_as", "table"): "it is read as a table",
    ("read_as", "segments"): "each row is scored on its own",
    ("read_as", "recordings"): "each recording's segments are joined",
    ("header", "0"): "it has no header",
    ("match", "order"): "rows are matched by their order",
    ("match", "text"): "rows are matched by their references",
    ("repeats", "separate"): "rows with one id are separate utterances",
    ("repeats", "retries"): "of rows with one id, the last successful one counts",
    ("lists", "hypotheses"): "of each list, the first item is scored",
    ("lists", "parts"): "the items of each list are joined",
    ("labels", ""): "speaker labels are scored as speech",
    ("timestamps", "structure"): "timestamps are not scored",
    ("timestamps", "speech"): "timestamps are scored as speech",
}


class Entry(NamedTuple):
    """`column` is None for what concerns the file as a whole."""

    file: str
    column: str | None
    role: str
    why: str


def _effect(planned: PlannedTable, name: str, decision: Decision) -> str:
    value = decision.value
    if name == "read_as" and value == "transcript" and len(planned.table) > 1:
        return "each file is one transcript"
    if known := _EFFECTS.get((name, value)):
        return known
    if name == "arm" and planned.arm_names() != [value]:
        return f"its arms' names start with {value!r}"
    return {
        "arm": f"its arm is {value!r}",
        "test_set": f"its set is {value!r}",
        "part": f"its utterances are scored as the set {value!r}",
        "sheet": f"the sheet {value!r} is read",
        "header": f"the header is on line {value}",
        "match": "rows are matched by their ids",
        "read_as": f"it is read as {value}",
        "labels": f"the speaker labels {quoted(value.split(BETWEEN_LABELS), 8)} are not scored",
    }[name]


def sentence(planned: PlannedTable, name: str) -> str:
    """What one of the plan's decisions about the whole table does, and why."""
    decision = planned.plan.decisions[name]
    if name == "match" and decision.value == "id" and decision.basis == "contents":
        return decision.why
    return f"{_effect(planned, name, decision)}, since {decision.why}"


def unmatched_files(planned: PlannedTable) -> list[str]:
    table = planned.table
    if table.shape != "files" or not planned.plan.hyp_columns:
        return []
    return [table.file_of(row) for row, at in enumerate(planned.positions) if at == UNMATCHED]


def entries(planned: PlannedTable) -> Iterator[Entry]:
    """The table, each decision about it, each of its columns, and each file beside it that is left out."""
    plan, name = planned.plan, planned.table.name
    role = plan.role or Decision("ignored", "it cannot be scored yet")
    file_role = _ROLE_OF_FILE.get(role.value, role.value)
    yield Entry(name, None, file_role, planned.problem.cause if planned.problem else role.why)
    if plan.value("role") != "ignored":
        for field in plan.decisions:
            if field != "role":
                yield Entry(name, None, _ROLE_OF_DECISION.get(field, file_role), sentence(planned, field))
        for column in planned.table.columns:
            role_of_column = plan.columns.get(column) or Decision("ignored", "the file cannot be scored yet")
            yield Entry(name, column, role_of_column.value, role_of_column.why)
    yield from (Entry(file, None, "ignored", why) for file, why in planned.skipped.items())
    yield from (Entry(file, None, "ignored", "no reference matches it") for file in unmatched_files(planned))


def notices(planned: PlannedTable) -> list[Notice]:
    """What the reader had to say, and the decisions that the user could not foresee from the names."""
    plan, name = planned.plan, planned.table.name
    found = [Notice(file, f"skipped, since {why}") for file, why in planned.skipped.items()]
    if plan.role and plan.role.value == "ignored":
        return [*found, Notice(name, f"skipped, since {plan.role.why}")]
    if plan.role and plan.role.value == "terms":
        found.append(Notice(name, f"it holds key terms, since {plan.role.why}"))
    found += planned.table.notices
    found += (
        Notice(name, sentence(planned, field)) for field, each in plan.decisions.items() if each.basis == "contents"
    )
    by_role = defaultdict(list)
    for column, role in plan.columns.items():
        if role.basis == "contents":
            by_role[role].append(column)
    for role, columns in by_role.items():
        listed = quoted(columns, 40)
        did = f"read {listed} as {_AS_ROLE.get(role.value, role.value)}"
        if role.value == "ignored":
            did = f"left out {listed}"
        found.append(Notice(name, f"{did}, since {role.why}"))
    return found
