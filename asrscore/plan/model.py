"""How a table is read, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from asrscore.errors import InputError
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table

TABLE_ROLES = ("references", "outputs", "metadata")
CHOSEN = "you chose it"


@dataclass(frozen=True)
class Decision:
    value: str
    why: str


@dataclass(frozen=True)
class Plan:
    """A table's role, the arm that its one output column belongs to, and each column's role.

    A column's role is `id`, `reference`, `output`, `arm`, `status`, `measure`, `audio`, `metadata` or `ignored`.
    With no id column, rows are matched by their order. What the user chose is a plan with gaps for the planner to fill.
    """

    role: Decision | None = None
    arm: Decision | None = None
    columns: dict[str, Decision] = field(default_factory=dict)

    @classmethod
    def chosen(
        cls,
        *,
        role: str | None = None,
        arm: str | None = None,
        id_column: str | None = None,
        ref_column: str | None = None,
        hyp_columns: Sequence[str] = (),
        arm_column: str | None = None,
    ) -> "Plan":
        """What the user says. A column that a table lacks is passed over."""
        return (
            cls(Decision(role, CHOSEN) if role else None, Decision(arm, CHOSEN) if arm else None)
            .giving("id", [id_column], CHOSEN)
            .giving("arm", [arm_column], CHOSEN)
            .giving("reference", [ref_column], CHOSEN)
            .giving("output", hyp_columns, CHOSEN)
        )

    def giving(self, role: str, columns: Iterable[str | None], why: str) -> "Plan":
        return replace(self, columns=self.columns | {column: Decision(role, why) for column in columns if column})

    def having(self, *roles: str) -> tuple[str, ...]:
        return tuple(column for column, decision in self.columns.items() if decision.value in roles)

    @property
    def id_column(self) -> str | None:
        return next(iter(self.having("id")), None)

    @property
    def ref_column(self) -> str | None:
        return next(iter(self.having("reference")), None)

    @property
    def arm_column(self) -> str | None:
        return next(iter(self.having("arm")), None)

    @property
    def hyp_columns(self) -> tuple[str, ...]:
        return self.having("output")


@dataclass(frozen=True, eq=False)
class PlannedTable:
    """A table with its plan.

    In a project, files given together share an `addition`, and `arm_ids` has the id for each arm name in the table.
    """

    table: Table
    plan: Plan
    addition: int = 0
    arm_ids: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for column in self.plan.columns.keys() - self.table.columns.keys():
            raise InputError.at(self.table.name, None, f"it has no column {column!r}")

    @property
    def other_columns(self) -> list[str]:
        """Those that hold no id, reference, output or arm."""
        used = self.plan.having("id", "reference", "output", "arm")
        return [column for column in self.table.columns if column not in used]

    def ids(self) -> list[str]:
        table, column = self.table, self.plan.id_column
        if not column:
            return [str(row + 1) for row in range(len(table))]
        ids = labels(table.columns[column])
        if "" in ids:
            raise table.error(ids.index(""), f"the row has no {column!r}")
        offsets = names.find(table.columns, ("offset",))
        if offsets and names.canonical(column) in names.AUDIO:
            # In NeMo, several segments share one audio file.
            pairs = zip(ids, labels(table.columns[offsets]), strict=True)
            return [f"{path}@{offset}" if offset.strip("0.") else path for path, offset in pairs]
        return ids

    def arm_names(self) -> list[str]:
        """The arms whose outputs it holds, as the file and the plan call them."""
        plan = self.plan
        if len(plan.hyp_columns) != 1:
            return list(plan.hyp_columns)
        if plan.arm_column:
            return list(dict.fromkeys(labels(self.table.columns[plan.arm_column])))
        return [plan.arm.value if plan.arm else self.table.stem]
