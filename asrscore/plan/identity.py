"""Which columns tell the utterances of a table of references apart."""

from collections.abc import Sequence

from asrscore.plan import contents
from asrscore.plan.colliding_arms import with_colliding_arms
from asrscore.plan.keys import Key, Strength, complete_keys, possible_keys, spaced
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import FOLDER

_GROUP_WORDS = frozenset(("set", "dataset", "corpus", "split", "subset", "folder", "language", "lang", "speaker"))


class _Rows:
    """The rows of a table of references: each one's arm, and the facts that belong to its clip."""

    def __init__(self, planned: PlannedTable) -> None:
        self.planned, self.arms = planned, planned.arm_keys()
        self.arm_count = len(set(self.arms))

    def are_distinct(self, keys: Sequence[str]) -> bool:
        return len(set(zip(self.arms, keys, strict=True)) if self.arm_count > 1 else set(keys)) == len(keys)

    def clips(self) -> list[tuple[str, ...]]:
        """For each row, the cells that describe its clip: the reference, the audio, the speaker and so on."""
        table = self.planned.table
        about_clips = names.find_all(table.columns, (*names.AUDIO, *names.START, *names.TEST_SET, FOLDER))
        about_clips += [column for column in self.planned.spare_columns if names.words(column) & names.CLIP_WORDS]
        references = spaced(table.columns[str(self.planned.plan.ref_column)])
        return list(zip(references, *(labels(table.columns[column]) for column in about_clips), strict=True))

    def fit(self, keys: Sequence[str]) -> bool:
        """Whether rows with one key are one clip, and several arms' rows for a clip have one key."""
        if not self.are_distinct(keys):
            answers = list(zip(self.arms, keys, strict=True))
            return len(set(answers)) == len(set(zip(answers, self.clips(), strict=True)))
        if self.arm_count > 1 and len(set(keys)) == len(keys):
            return len(set(self.clips())) > len(keys) * 0.75
        return True


def identified(planned: PlannedTable) -> PlannedTable:
    """A table of references with its id columns, under which no two utterances collide."""
    if planned.plan.value("match") == "order":
        return planned.without(planned.plan.id_columns)
    if not planned.plan.id_columns:
        planned = _with_best_key(_Rows(planned))
    if not planned.plan.id_columns:
        return with_colliding_arms(planned, labels(planned.table.columns[str(planned.plan.ref_column)]))
    rows, keys = _Rows(planned), complete_keys(planned)
    if rows.are_distinct(keys):
        return planned
    if not rows.fit(keys):
        return planned.deciding(repeats=Decision("separate", "their references or their clips differ", "contents"))
    planned = with_colliding_arms(planned, keys)
    return planned if _Rows(planned).are_distinct(keys) else planned.deciding(repeats=_meaning_of_repeats(planned))


def _with_best_key(rows: _Rows) -> PlannedTable:
    """A column that is named as the id, unless utterances collide under it and other columns tell them apart."""
    planned = rows.planned
    keys = (key for key in possible_keys(planned, planned.spare_columns) if key.strength > Strength.ROW_NUMBER)
    colliding = None
    for key in keys:
        is_named, values = key.strength != Strength.IDENTIFIER, planned.keys(key.columns)
        if colliding is None:
            if is_named and rows.fit(values):
                return planned.giving(key.columns, Decision.by_name("id"))
            if is_named and not rows.are_distinct(values):
                colliding = key
            elif _tells_apart(rows, values, is_named=is_named):
                return planned.giving(key.columns, Decision("id", "its values are distinct"))
        elif not is_named and (qualified := _qualified(rows, colliding)):
            return qualified
        elif _tells_apart(rows, values, is_named=is_named):
            why = f"{colliding.columns[0]!r} does not tell the utterances apart"
            return planned.giving(key.columns, Decision("id", why, "contents"))
    if colliding is None:
        return planned
    return _qualified(rows, colliding) or planned.giving(colliding.columns, Decision.by_name("id"))


def _tells_apart(rows: _Rows, values: Sequence[str], *, is_named: bool) -> bool:
    return "" not in values and rows.fit(values) and (is_named or _looks_like_ids(rows, values))


def _looks_like_ids(rows: _Rows, values: Sequence[str]) -> bool:
    """A column of words may be an arm's outputs, and one that is distinct in a few rows may be anything."""
    is_coded = all(any(map(str.isdigit, value)) or "." in value or "_" in value for value in values[:50])
    first = next(iter(rows.planned.table.columns))
    is_first = labels(rows.planned.table.columns[first]) == values and not any(" " in value for value in values[:50])
    return (is_coded or is_first) and (len(set(values)) > 1 or len(values) == rows.arm_count)


def _qualified(rows: _Rows, key: Key) -> PlannedTable | None:
    """With the column that says whose id it is, as the speaker's folder does for `001`."""
    planned, table = rows.planned, rows.planned.table
    wanted = len(set(zip(planned.keys(key.columns), rows.clips(), strict=True)))
    qualifiers = [column for column in planned.spare_columns if column not in key.columns]
    for column in sorted(qualifiers, key=lambda column: (not names.words(column) & _GROUP_WORDS, column)):
        if not contents.could_identify(table, column) or contents.is_row_number(table, column):
            continue
        is_group = names.words(column) & _GROUP_WORDS or len(set(labels(table.columns[column]))) <= len(table) / 2
        values = planned.keys((column, *key.columns))
        if is_group and len(set(values)) == wanted and rows.fit(values):
            return planned.giving(
                (column, *key.columns), Decision("id", "only together they name one utterance", "contents")
            )
    return None


def _meaning_of_repeats(planned: PlannedTable) -> Decision:
    """Whether rows with one id and one reference are separate utterances or retries.

    FLEURS gives one id to all readings of a sentence. A retry has a status, or names the same audio file.
    """
    table, plan = planned.table, planned.plan
    is_log = any(names.words(column) & names.RETRY_WORDS for column in table.columns)
    if plan.hyp_columns and not is_log and not names.find(table.columns, names.AUDIO):
        rows = list(zip(planned.arm_keys(), planned.keys(plan.id_columns), strict=True))
        outputs = [labels(table.columns[column]) for column in plan.hyp_columns]
        if len(set(zip(rows, *outputs, strict=True))) > len(set(rows)) and all(map(all, outputs)):
            return Decision("separate", "their outputs differ, and nothing marks them as retries", "contents")
    return Decision("retries", "they are for one clip")
