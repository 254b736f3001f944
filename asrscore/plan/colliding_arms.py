"""What tells arms apart where one arm seems to have several rows for an utterance."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels


def with_colliding_arms(planned: PlannedTable, utterances: Sequence[object]) -> PlannedTable:
    """With a further arm column, if each of its values answers most utterances once, as two providers of a model do."""
    table, arms = planned.table, planned.arm_keys()
    if any(role.is_chosen for column, role in planned.plan.columns.items() if role.value == "arm"):
        return planned
    pairs = len(set(zip(arms, utterances, strict=True)))
    if pairs == len(table):
        return planned
    for column in sorted(planned.spare_columns, key=lambda column: (not names.words(column) & names.ARM_WORDS, column)):
        if names.words(column) & (names.RETRY_WORDS | names.CLIP_WORDS):
            continue
        values = labels(table.columns[column])
        is_request_mode = names.canonical(column) == "mode" and "acc" in values
        if not is_request_mode and "" not in values and _splits_into_runs(arms, values, utterances, pairs):
            why = Decision("arm", "it tells apart rows that would otherwise repeat", "contents")
            earlier = {name: planned.plan.columns[name] for name in planned.plan.arm_columns}
            split = planned.without(earlier).giving([column], why)
            return split.deciding(columns=split.plan.columns | earlier)
    return planned


def _splits_into_runs(arms: Sequence[str], values: Sequence[str], utterances: Sequence[object], pairs: int) -> bool:
    """Whether each value covers most of its arm's utterances. `pairs` counts the distinct (arm, utterance)."""
    if len(set(values)) > max(len(values) // 2, 2) or max(map(len, values)) > 100:
        return False
    runs: defaultdict[tuple[str, str], set[object]] = defaultdict(set)
    for arm, value, utterance in zip(arms, values, utterances, strict=True):
        runs[arm, value].add(utterance)
    whole = Counter(arm for arm, _ in set(zip(arms, utterances, strict=True)))
    is_crossed = all(len(own) > whole[arm] / 2 for (arm, _), own in runs.items())
    # Two retries of one utterance differ in any column that varies.
    return is_crossed and max(whole.values()) > 1 and sum(map(len, runs.values())) > pairs
