"""The roles of the columns that hold no id, transcript or arm."""

from asrscore.plan import contents, requests
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import duration


def with_other_roles(planned: PlannedTable) -> PlannedTable:
    """With a role for every column, in the table's order."""
    roles = planned.plan.columns | {column: _other_role(planned, column) for column in planned.free_columns}
    ids = {column: roles[column] for column in planned.plan.having("id", "arm")}
    # Several id or arm columns count in the order in which they were found.
    in_order = iter(ids)
    order = [next(in_order) if column in ids else column for column in planned.table.columns]
    return planned.deciding(columns={column: roles[column] for column in order})


def _holds_latencies(planned: PlannedTable, column: str) -> bool:
    """Some cells may say "timeout"."""
    cells = contents.sample(planned.table, column) if names.latencies([column]) else []
    return 2 * sum(duration(cell, column) is not None for cell in cells) > len(cells)


def arm_timed_by(planned: PlannedTable, column: str) -> str | None:
    """The column of outputs whose times this one holds. Of several, it must be named after one."""
    outputs, words = planned.plan.hyp_columns, names.words(column)
    # Beside the references, a bare `seconds` is the audio's length.
    is_bare = words <= {"seconds", "secs", "sec", "ms"}
    if not outputs or is_bare or not _holds_latencies(planned, column):
        return None
    if len(outputs) == 1:
        return outputs[0]
    own_words = {output: names.words(output) - names.OUTPUT_WORDS - names.TEXT_WORDS for output in outputs}
    namesakes = [output for output, own in own_words.items() if own and own <= words]
    return max(namesakes, key=lambda output: len(own_words[output]), default=None)


def _other_role(planned: PlannedTable, column: str) -> Decision:
    table, plan, name = planned.table, planned.plan, names.canonical(column)
    if plan.value("role") == "ignored":
        return Decision("ignored", "its table is skipped")
    if len(plan.hyp_columns) == 1 and requests.describes_requests(table, column, plan.hyp_columns[0]):
        return Decision("status", "its values are those of requests", "name")
    if plan.hyp_columns and name == "words":
        return Decision.by_name("measure")
    if contents.is_row_number(table, column):
        return Decision("ignored", "it only numbers the rows")
    if plan.hyp_columns and not plan.ref_column:
        if contents.holds_numbers(table, column) or _holds_latencies(planned, column):
            return Decision("measure", "it holds a number for each output")
        return Decision("ignored", "metadata comes with the references, or in a table of its own")
    if arm_timed_by(planned, column):
        return Decision("measure", "it holds the time that each output took", "name")
    if name in names.AUDIO and table.shape != "files":
        return Decision.by_name("audio")
    return Decision("metadata", "it has no other role")
