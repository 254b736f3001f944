"""Tables that hold no utterances and belong to no one set: facts about arms, and key terms."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.plan import claims, contents
from asrscore.plan.model import SIDE_TABLES, Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.lists import TermEntry, in_groups, parse_terms

_OF_UTTERANCES = (*names.ID, *names.AUDIO, *names.SPEAKER, *names.RECORDING, *names.TEXT, *names.REF, *names.HYP)
_OF_ARMS = (*names.ARM, "vendor", "provider", "checkpoint")
_FILES_OF_TERMS = frozenset(("terms", "keyterms", "keywords", "glossary"))


def _term_column(planned: PlannedTable) -> str | None:
    """A list with no header has one column."""
    table = planned.table
    return names.find(table.columns, names.TERM) or ("text" if table.shape == "lines" else None)


def _role(planned: PlannedTable) -> Decision | None:
    table, plan = planned.table, planned.plan
    # `--meta` names a table of either kind.
    if plan.role and plan.role.value != "metadata":
        return plan.role
    if table.shape == "lines" and not plan.role and names.words(table.stem) - {"key"} <= _FILES_OF_TERMS:
        return Decision.by_name("terms") if names.words(table.stem) & _FILES_OF_TERMS else None
    if table.shape != "rows" or plan.having("id", "reference", "output") or names.find(table.columns, _OF_UTTERANCES):
        return None
    if _term_column(planned) and (names.find(table.columns, names.TERM_GROUP) or len(table.columns) == 1):
        return Decision("terms", "it has a column of terms, and no utterances", "name")
    arm = names.find(table.columns, _OF_ARMS)
    if arm and not claims.is_stray(planned):
        is_one_each = len(set(labels(table.columns[arm]))) == len(table) and not contents.holds_prose(table, arm)
        if is_one_each or (plan.role and names.canonical(arm) == "arm"):
            return Decision("facts", "it has a row for each arm, and no utterances", "name")
    return None


def _as_facts(planned: PlannedTable) -> PlannedTable:
    table = planned.table
    if not (arm := next(iter(planned.plan.arm_columns), None) or names.find(table.columns, _OF_ARMS)):
        raise InputError.at(table.name, None, "a table of facts needs a column 'arm'")
    first_rows: dict[str, int] = {}
    for row, name in enumerate(labels(table.columns[arm])):
        if not name:
            raise table.error(row, f"the row has no {arm!r}")
        if (earlier := first_rows.setdefault(name.lower(), row)) != row:
            raise table.error(row, f"the arm {name!r} already has facts, on line {table.lines[earlier]}")
    roles = {
        column: Decision("ignored", "it only numbers the rows")
        if contents.is_row_number(table, column)
        else Decision("metadata", "it is a fact about each arm")
        for column in table.columns
    }
    return planned.deciding(columns=roles | planned.plan.choices().columns | {arm: Decision.by_name("arm")})


def _as_terms(planned: PlannedTable) -> PlannedTable:
    table = planned.table
    if not (term := _term_column(planned)):
        raise InputError.at(table.name, None, "a table of key terms needs a column 'term'")
    roles = dict.fromkeys(table.columns, Decision("ignored", "it is neither the term nor its group"))
    roles[term] = Decision("metadata", "it holds the key terms")
    if group := names.find(table.columns, names.TERM_GROUP):
        roles[group] = Decision("metadata", "it holds each term's group")
    return planned.deciding(columns=roles)


def recognized(planned: PlannedTable) -> PlannedTable:
    """With its whole plan if it is such a table, and else as it was."""
    role = None if planned.is_settled else _role(planned)
    if not role or role.value not in SIDE_TABLES:
        return planned
    if planned.table.faults:
        raise InputError.of_all(planned.table.faults)
    planned = replace(planned, plan=replace(planned.plan, role=role, arm=None, test_set=None))
    return _as_facts(planned) if role.value == "facts" else _as_terms(planned)


def _having_role(tables: Sequence[PlannedTable], role: str) -> list[PlannedTable]:
    return [each for each in tables if each.plan.value("role") == role and not each.problem]


def facts_in(tables: Sequence[PlannedTable]) -> dict[str, dict[str, str]]:
    """By arm and name. Where tables differ, the last counts."""
    facts: dict[str, dict[str, str]] = {}
    for planned in _having_role(tables, "facts"):
        columns = {name: labels(planned.table.columns[name]) for name in planned.plan.having("metadata", "measure")}
        for row, arm in enumerate(planned.keys(planned.plan.arm_columns)):
            facts.setdefault(arm, {}).update({name: cells[row] for name, cells in columns.items()})
    return facts


def terms_in(tables: Sequence[PlannedTable]) -> tuple[TermEntry, ...]:
    entries: list[TermEntry] = []
    for planned in _having_role(tables, "terms"):
        columns = planned.table.columns
        terms = labels(columns[str(_term_column(planned))])
        if planned.table.shape == "lines":
            entries += parse_terms("\n".join(terms))
        else:
            group = names.find(columns, names.TERM_GROUP)
            entries += in_groups(terms, labels(columns[group]) if group else [""] * len(terms))
    return tuple(dict.fromkeys(entries))
