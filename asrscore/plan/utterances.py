"""One test set's utterances, and where each table's rows belong among them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from asrscore.errors import InputError
from asrscore.plan import ids
from asrscore.plan.ids import UNMATCHED, Keys
from asrscore.plan.keys import complete_keys, different_references, occurrences, row_ids, spaced
from asrscore.plan.model import PlannedTable
from asrscore.plan.resemblance import letters


@dataclass(eq=False)
class Utterances:
    """`texts` are the references as their files have them. `tables` are those placed so far, references first."""

    name: str
    ids: list[str] = field(default_factory=list)
    texts: list[Any] = field(default_factory=list)
    tables: list[PlannedTable] = field(default_factory=list)
    # Each utterance's table of references, and its row there.
    _origins: list[tuple[PlannedTable, int]] = field(default_factory=list)

    @property
    def first(self) -> PlannedTable:
        return self.tables[0]

    def keys(self, columns: Sequence[str]) -> list[str]:
        """Each utterance's cells in these columns of the references or their metadata. With none, its id."""
        if not columns:
            return self.ids
        for planned in self.tables:
            further_columns = planned.table.columns.keys() - self.first.table.columns.keys()
            if planned.plan.value("role") == "metadata" and set(columns) <= further_columns:
                own = planned.keys(columns)
                return ["" if row == UNMATCHED else own[row] for row in planned.positions]
        sources = dict.fromkeys(planned for planned, _ in self._origins)
        by_table = {each: each.keys(columns) for each in sources if set(columns) <= each.table.columns.keys()}
        pairs = zip(self._origins, self.ids, strict=True)
        return [by_table[planned][row] if planned in by_table else own_id for (planned, row), own_id in pairs]

    def place(self, planned: PlannedTable, positions: Sequence[int] | None = None) -> PlannedTable:
        """Take a table whose plan says how it is matched. Its references, if it has new ones, extend the set."""
        if positions is None:
            positions = self.positions(planned)
        if planned.plan.ref_column:
            positions = self._extended(planned, positions)
        self.tables.append(replace(planned, positions=positions))
        return self.tables[-1]

    def positions(self, planned: PlannedTable) -> list[int]:
        """Each row's utterance, matched as the plan says. For metadata, each utterance's row."""
        plan = planned.plan
        if not self.tables or not plan.match:
            return [UNMATCHED] * len(planned.table)
        if plan.value("role") == "metadata" and plan.value("match") == "id":
            return ids.positions(self.comparable_fields(planned))
        if plan.value("match") == "order":
            return self._by_order(planned)
        return self.by_keys(planned, self.comparable(planned))

    def comparable(self, planned: PlannedTable) -> Keys:
        """The keys of the utterances and of the table's rows, in a form in which those that match are equal."""
        plan = planned.plan
        if plan.value("match") == "text":
            own = planned.table.columns[str(plan.ref_column)]
            return Keys(list(map(letters, self.texts)), list(map(letters, own)))
        are_files = "files" in (self.first.table.shape, planned.table.shape)
        return ids.comparable(self.keys(plan.against), complete_keys(planned), are_files=are_files)

    def comparable_fields(self, metadata: PlannedTable) -> Keys:
        """As `comparable`, but each utterance looks up a row, since many may share one, as a speaker's do."""
        are_files = self.first.table.shape == "files"
        return ids.comparable(complete_keys(metadata), self.keys(metadata.plan.against), are_files=are_files)

    def by_keys(self, planned: PlannedTable, keys: Keys) -> list[int]:
        """Each row's utterance. Utterances that share a key are told apart by their references, then by order."""
        if len(set(keys.known)) == len(keys.known):
            return ids.positions(keys)
        known: Sequence[object] = keys.known
        wanted: Sequence[object] = keys.wanted
        if planned.plan.ref_column:
            known = list(zip(known, map(letters, self.texts), strict=True))
            wanted = list(zip(wanted, map(letters, planned.table.columns[planned.plan.ref_column]), strict=True))
        sharing = defaultdict(list)
        for at, key in enumerate(known):
            sharing[key].append(at)
        self._check_that_order_settles(planned, keys, sharing)
        are_repeats_new = planned.plan.value("match") == "text" or planned.plan.value("repeats") == "separate"

        def position(key: object, earlier_rows: int) -> int:
            """An arm's second row with a key is for the second utterance that has it. Further rows may be retries."""
            places = sharing.get(key, [])
            if earlier_rows < len(places):
                return places[earlier_rows]
            return places[-1] if places and not are_repeats_new else UNMATCHED

        return list(map(position, wanted, occurrences(planned.arm_keys(), wanted), strict=True))

    def _check_that_order_settles(self, planned: PlannedTable, keys: Keys, sharing: dict[object, list[int]]) -> None:
        """Different references under one id are told apart only by a file with the same ids in the same order."""
        by_arm = defaultdict(list)
        for arm, key in zip(planned.arm_keys(), keys.wanted, strict=True):
            by_arm[arm].append(key)
        if all(own == list(keys.known) for own in by_arm.values()):
            return
        for key in dict.fromkeys(keys.wanted):
            first, *later = sharing.get(key) or [0]
            for at in later:
                if letters(self.texts[at]) != letters(self.texts[first]):
                    (own, row), (earlier, earlier_row) = self._origins[at], self._origins[first]
                    written = self.keys(planned.plan.against)[at]
                    raise different_references(written, own.table, row, earlier.table, earlier_row)

    def _by_order(self, planned: PlannedTable) -> list[int]:
        table, arms = planned.table, planned.arm_keys()
        if len(self.ids) > 1 and not any(source.data for source in table.sources):
            raise InputError.at(table.name, None, "the file is empty")
        for rows in Counter(arms).values():
            if rows == len(self.ids):
                continue
            other = f"{self.first.table.name} has {len(self.ids):,}"
            if table.shape == "lines":
                cause = f"it has {rows:,} lines and {other}, so they cannot be matched line by line"
                option = (
                    "--read-as transcript scores each file as one transcript, "
                    "and --read-as kaldi takes each line's first word as its id"
                )
                raise InputError.at(table.name, None, cause, option)
            cause = f"with no ids, rows are matched by their order, but it has {rows:,} and {other}"
            raise InputError.at(table.name, None, cause, "name an id column with --id-column")
        return occurrences(arms)

    def _extended(self, planned: PlannedTable, positions: Sequence[int]) -> list[int]:
        """The positions, with a new utterance for each reference that matches none."""
        table, column = planned.table, str(planned.plan.ref_column)
        texts, keys = table.columns[column], row_ids(planned)
        if None in texts:
            raise table.error(texts.index(None), f'the row has no {column!r}; write "" for a clip with no speech')
        first_rows: dict[str, int] = {}
        for row, key in enumerate(keys):
            earlier = first_rows.setdefault(key, row)
            if texts[row] != texts[earlier] and len(set(spaced([texts[row], texts[earlier]]))) > 1:
                raise different_references(key, table, row, table, earlier)
        taken = set(self.ids)
        places = {}
        for key, row in first_rows.items():
            places[key] = positions[row]
            if positions[row] == UNMATCHED:
                places[key] = len(self.ids)
                self.ids.append(f"{key}#{len(self.ids) + 1}" if key in taken else key)
                self.texts.append(texts[row])
                self._origins.append((planned, row))
        return list(map(places.__getitem__, keys))
