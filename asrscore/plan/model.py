"""How a table is read, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from asrscore.errors import InputError
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table

# Facts about arms and key terms hold for every set.
SIDE_TABLES = ("facts", "terms")
WITHOUT_A_SET = (*SIDE_TABLES, "ignored")
TABLE_ROLES = ("references", "outputs", "metadata", *WITHOUT_A_SET)
COLUMN_ROLES = ("id", "reference", "output", "arm", "status", "measure", "audio", "metadata", "ignored")
READ_AS = ("kaldi", "trn", "lines", "transcript", "table", "segments", "recordings")
MATCHES = ("id", "order")

# What a decision rests on. Those that rest on `contents` are the ones that a user would not expect, and are announced.
Basis = Literal["user", "name", "contents", "position", "default"]


@dataclass(frozen=True)
class Decision:
    """What was decided, and the reason for the user to read: `why` continues the words "…, since"."""

    value: str
    why: str
    basis: Basis = "default"

    @classmethod
    def chosen(cls, value: str) -> Decision:
        return cls(value, "you chose it", "user")

    @classmethod
    def by_name(cls, value: str) -> Decision:
        return cls(value, "its name says so", "name")

    @property
    def is_chosen(self) -> bool:
        return self.basis == "user"


@dataclass(frozen=True)
class Plan:
    """Every decision about one table. What the user chose is a plan with gaps for the planner to fill."""

    # One of `TABLE_ROLES`.
    role: Decision | None = None
    # The name of its one arm, or else what comes before the names of its several arms.
    arm: Decision | None = None
    test_set: Decision | None = None
    # For references that are loaded with others, since one file of outputs covers them all: their own set's name.
    part: Decision | None = None
    # One of `READ_AS`, or another of `TEXT_READERS`.
    read_as: Decision | None = None
    sheet: Decision | None = None
    # The header's line, or "0" for none.
    header: Decision | None = None
    # One of `MATCHES`, or "text" where a row is known by its reference.
    match: Decision | None = None
    # The references' columns in which its ids are found, if not the references' own ids.
    against: tuple[str, ...] = ()
    # Rows with one id are "separate" utterances, or "retries" of one.
    repeats: Decision | None = None
    # A cell that is a list holds "hypotheses", of which the first counts, or the "parts" of one transcript.
    lists: Decision | None = None
    # Speaker labels, with "; " between them.
    labels: Decision | None = None
    # Times in the text are "structure" or "speech".
    timestamps: Decision | None = None
    # One of `COLUMN_ROLES` each. Several may be `id` or `arm`, and then count together.
    columns: dict[str, Decision] = field(default_factory=dict)
    only_chosen_outputs: bool = False

    @classmethod
    def chosen(cls, columns: Mapping[str, str] | None = None, **values: str | None) -> Plan:
        """What the user says, by field, and of columns by name. A column that a table lacks is passed over."""
        decisions: dict[str, Any] = {
            name: Decision.chosen(value) for name, value in values.items() if value is not None
        }
        return cls(columns={name: Decision.chosen(role) for name, role in (columns or {}).items()}, **decisions)

    @property
    def decisions(self) -> dict[str, Decision]:
        """Those about the table as a whole, by field."""
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {name: value for name, value in values if isinstance(value, Decision)}

    def value(self, decision: str) -> str:
        """The value of the decision in this field, or "" if it is not made."""
        found: Decision | None = getattr(self, decision)
        return found.value if found else ""

    def is_chosen(self, decision: str) -> bool:
        found = getattr(self, decision)
        return isinstance(found, Decision) and found.is_chosen

    def choices(self) -> Plan:
        """The part that the user chose."""
        decisions: dict[str, Any] = {name: each for name, each in self.decisions.items() if each.is_chosen}
        columns = {name: role for name, role in self.columns.items() if role.is_chosen}
        return Plan(columns=columns, only_chosen_outputs=self.only_chosen_outputs, **decisions)

    def overruled_by(self, other: Plan) -> Plan:
        decisions: dict[str, Any] = other.decisions
        return replace(
            self, columns=self.columns | other.columns, only_chosen_outputs=other.only_chosen_outputs, **decisions
        )

    def having(self, *roles: str) -> tuple[str, ...]:
        """The columns that have one of these roles."""
        return tuple(column for column, decision in self.columns.items() if decision.value in roles)

    @property
    def id_columns(self) -> tuple[str, ...]:
        return self.having("id")

    @property
    def ref_column(self) -> str | None:
        return next(iter(self.having("reference")), None)

    @property
    def arm_columns(self) -> tuple[str, ...]:
        return self.having("arm")

    @property
    def hyp_columns(self) -> tuple[str, ...]:
        return self.having("output")


@dataclass(frozen=True, eq=False)
class PlannedTable:
    """A table with its plan so far. One that `is_settled` keeps its plan, whatever comes beside it."""

    table: Table
    plan: Plan = field(default_factory=Plan)
    is_settled: bool = False
    # It was found in a folder or a workbook, so it is skipped if it does not fit.
    is_optional: bool = False
    # The command line named it before the others.
    is_first: bool = False
    # The files beside it that were not read, each with the reason.
    skipped: Mapping[str, str] = field(default_factory=dict)
    # Its place among the tables that are planned together.
    number: int = 0
    # Files given together share this number.
    addition: int = 0
    # In a project, the arm's id for each arm name in the table.
    arm_ids: Mapping[str, str] = field(default_factory=dict)
    # Each row's utterance. For metadata it is the other way round: each utterance's row.
    positions: Sequence[int] = field(default=(), repr=False)
    problem: InputError | None = None

    def deciding(self, **decisions: Any) -> PlannedTable:
        """With these fields of the plan, except any that the user chose."""
        open_ones = {name: value for name, value in decisions.items() if not self.plan.is_chosen(name)}
        return replace(self, plan=replace(self.plan, **open_ones))

    def giving(self, columns: Iterable[str | None], role: Decision) -> PlannedTable:
        """With this role for these columns. A None among them, for a column that was not found, is passed over."""
        return self.deciding(columns=self.plan.columns | {column: role for column in columns if column})

    def without(self, columns: Iterable[str]) -> PlannedTable:
        """With these columns' roles undecided again."""
        undecided = set(columns)
        return self.deciding(columns={name: role for name, role in self.plan.columns.items() if name not in undecided})

    @property
    def is_open_to_reading(self) -> bool:
        """Whether the files beside it may still change how it is read."""
        return not self.is_settled and not self.plan.is_chosen("read_as")

    @property
    def free_columns(self) -> list[str]:
        """The columns that have no role yet."""
        return [column for column in self.table.columns if column not in self.plan.columns]

    @property
    def spare_columns(self) -> list[str]:
        """The free columns, and those whose role only says that they are no arm. Any may yet become an id."""
        roles = self.plan.columns
        no_arms = {name for name in self.plan.having("metadata", "ignored") if roles[name].basis == "contents"}
        return [column for column in self.table.columns if column not in roles or column in no_arms]

    def keys(self, columns: Sequence[str]) -> list[str]:
        """Each row's cells in these columns as one text, such as `spk1/001` or, with a start, `call.wav@2.5`."""
        keys = labels(self.table.columns[columns[0]])
        for column in columns[1:]:
            pairs = zip(keys, labels(self.table.columns[column]), strict=True)
            if names.canonical(column) in names.START:
                keys = [f"{key}@{start.removesuffix('.0')}" if start.strip("0.") else key for key, start in pairs]
            else:
                keys = [f"{key}/{part}" if key and part else key or part for key, part in pairs]
        return keys

    def arm_keys(self) -> list[str]:
        """Each row's arm, as the table calls it, or "" throughout. A setting's number is named, as in `beam=5`."""
        parts = []
        for column in self.plan.arm_columns:
            cells = labels(self.table.columns[column])
            is_setting = names.canonical(column) not in names.ARM and not any(map(str.isalpha, cells[0]))
            if is_setting:
                cells = [f"{column}={cell}" if cell else "" for cell in cells]
            parts.append(cells)
        if len(parts) > 1:
            return ["/".join(cells) if all(cells) else "" for cells in zip(*parts, strict=True)]
        return parts[0] if parts else [""] * len(self.table)

    def arm_name(self, key: str, column: str) -> str:
        """The arm of one output column, on the rows with one of `arm_keys`."""
        parts = (self.plan.value("arm"), key, column if len(self.plan.hyp_columns) > 1 else "")
        return "/".join(filter(None, parts))

    def arm_names(self) -> list[str]:
        keys = dict.fromkeys(self.arm_keys())
        return [self.arm_name(key, column) for column in self.plan.hyp_columns for key in keys]
