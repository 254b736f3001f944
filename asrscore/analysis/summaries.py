"""Totals over the tables of the other analyses, as the pages and the report show them."""

import pandas as pd

from asrscore.analysis.forgiveness import forgiven
from asrscore.analysis.terms import key_terms, with_shares
from asrscore.corpus import Run
from asrscore.scoring import Scores, Standings

_TERM_COUNTS = ["said", "written", "correct"]


def edit_rates(scores: Scores, arm: str) -> dict[str, float]:
    """Substitutions, deletions and insertions per 100 reference tokens, by their letters."""
    figures = scores.by("wer").figures(arm)
    return {op: 100 * figures[op] / max(figures["ref_words"], 1) for op in "SDI"}


def answered_percent(run: Run, scores: Scores | None = None) -> float:
    """The share of the set's utterances that the run answered. With `scores`, of those that are not left out."""
    answered = run.answered if scores is None else run.answered[~scores.left_out]
    return float(100 * answered.mean())


def group_totals(scores: Standings, group: str) -> pd.DataFrame:
    """Recall and precision over all of a group's terms, with a row for each arm."""
    table = key_terms(scores)
    sums = table[table["group"] == group].groupby("arm")[_TERM_COUNTS].sum()
    return with_shares(sums.reindex(list(scores.arms), fill_value=0))


def terms_missed_most(table: pd.DataFrame, limit: int) -> list[tuple[str, str]]:
    """Of some rows of `key_terms`, the group and text of the terms that are missed or invented most often."""
    # The root keeps one arm's loop from deciding the order.
    errors = (table["said"] + table["written"] - 2 * table["correct"]) ** 0.5
    by_term = errors.groupby([table["group"], table["term"]]).sum()
    return list(by_term[by_term > 0].nlargest(limit).index)


def forgiven_by_reason(scores: Scores) -> pd.Series[int]:
    """The errors that the forgiven stretches would have counted as, by arm and reason."""
    return forgiven(scores).groupby(["arm", "reason"])["errors"].sum()


def commonest_forgiven(scores: Scores, limit: int) -> pd.DataFrame:
    """A row for each pair of a `reference` and an `output`, with how many `times`, and where it first occurs."""
    pairs = forgiven(scores).groupby(["reference", "output", "reason"], sort=False)
    table = pairs.agg(times=("id", "size"), id=("id", "first"), at=("ref_at", "first"), arm=("arm", "first"))
    return table.nlargest(limit, "times").reset_index()
