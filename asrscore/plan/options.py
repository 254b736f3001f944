"""The options that say how files are read, declared once for the command line and the library."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from asrscore.errors import InputError, quoted
from asrscore.plan.files import Given, read_paths
from asrscore.plan.model import MATCHES, READ_AS, Plan
from asrscore.read.disk import StrPath


def _option(help: str, default: Any = None, **details: Any) -> Any:
    return field(default=default, metadata={"help": help, **details})


@dataclass(frozen=True)
class Reading:
    """Each is left to the planner unless it is given. A field's metadata is what `argparse` needs."""

    ref_files: Sequence[StrPath] = _option(
        "A file or folder of references.", (), metavar="FILE", action="append", flag="--ref-file"
    )
    meta: StrPath | None = _option(
        "A table of metadata, joined by id or by speaker; or of facts about arms, with a column arm.", metavar="FILE"
    )
    read_as: str | None = _option("How to read text files, and tables of segments.", choices=READ_AS)
    sheet: str | None = _option("The one sheet of a workbook to read.", metavar="NAME")
    header_row: int | None = _option("The line that names a table's columns, or 0 for none.", metavar="N", type=int)
    id_column: str | None = _option("The column of utterance ids.", metavar="NAME")
    match: str | None = _option("Match rows by id or by order, whatever their texts suggest.", choices=MATCHES)
    ref_column: str | None = _option("The column of references.", metavar="NAME")
    hyp_columns: Sequence[str] = _option(
        "A column of outputs; repeat it for several arms.", (), metavar="NAME", action="append", flag="--hyp-column"
    )
    arm_column: str | None = _option("The column that names each row's arm.", metavar="NAME")
    keep_labels: bool = _option("Score speaker labels and timestamps as speech.", False, action="store_true")

    def __post_init__(self) -> None:
        for name, choices in (("read_as", READ_AS), ("match", MATCHES)):
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name} must be one of {quoted(choices, 9)}")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("the header's row cannot be negative")

    def read(
        self,
        paths: Sequence[StrPath],
        *,
        arm: str | None = None,
        set_name: str | None = None,
        short_names: bool = False,
    ) -> Given:
        """The files, with these options and names as what the user chose for each."""
        columns = {self.id_column: "id", self.arm_column: "arm", self.ref_column: "reference"}
        chosen = Plan.chosen(
            {name: role for name, role in columns.items() if name} | dict.fromkeys(self.hyp_columns, "output"),
            arm=arm,
            test_set=set_name,
            read_as=self.read_as,
            sheet=self.sheet,
            header=None if self.header_row is None else str(self.header_row),
            match=self.match,
            labels="" if self.keep_labels else None,
            timestamps="speech" if self.keep_labels else None,
        )
        chosen = replace(chosen, only_chosen_outputs=bool(self.hyp_columns))
        return read_paths(paths, chosen, meta=self.meta, ref_files=self.ref_files, short_names=short_names)
