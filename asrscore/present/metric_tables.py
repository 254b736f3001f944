"""The tables behind a metric's rate: key terms by group, punctuation by mark, and speakers."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import pandas as pd
from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis import summaries
from asrscore.analysis.select import Focus
from asrscore.errors import counted
from asrscore.metrics.cpwer import WHO_SPOKE, WORDS
from asrscore.metrics.terms import GROUP_PREFIX
from asrscore.present import markup
from asrscore.present.figures import interval, listed, number, percent, whole_percent
from asrscore.present.markup import NOTHING, Cell, arm_name, go_to_utterances, text
from asrscore.present.palette import arm_color
from asrscore.present.short_names import in_short
from asrscore.scoring import Scores, Standings

_Row = Mapping[Hashable, Any]

TERMS_KEY = "The share that the arm got right when the term was said and, in parentheses, when it wrote the term."

_MOST_ARMS_ACROSS, _MOST_SPEAKERS, _MOST_NEVER_SAID = 8, 200, 200


def _group_totals(scores: Scores, group: str) -> Markup:
    own = scores.by(GROUP_PREFIX + group)
    sums = summaries.group_totals(scores, group).loc[own.ranked]
    if not sums["said"].any():
        return NOTHING
    rows = (
        (
            [
                arm_name(scores, row["arm"]),
                markup.with_aside(
                    percent(own.rate(row["arm"])), interval(*own.estimate(row["arm"]).interval or (None, None))
                ),
                whole_percent(row["recall"]),
                whole_percent(row["precision"]),
            ],
            go_to_utterances(scores, [row["arm"]], focus=Focus(term="", group=group)),
        )
        for row in sums.reset_index(names="arm").to_dict("records")
    )
    title = markup.with_aside(markup.strong(text(group)), f"said {counted(int(sums['said'].max()), 'time')}")
    return markup.table([title, markup.metric_name(scores.by("terms")), "Recall", "Precision"], rows)


def term_groups(scores: Scores) -> Markup:
    """A table for each group, with the terms that were listed without one first."""
    panels = [_group_totals(scores, group) for group in scores.term_groups]
    return markup.side_by_side(*filter(None, panels), kind="wide")


def _of_metric(scores: Standings) -> pd.DataFrame:
    """The terms of the metric's group, or else all."""
    table, name = analysis.key_terms(scores), scores.metric.name
    return table[table["group"] == name.removeprefix(GROUP_PREFIX)] if name.startswith(GROUP_PREFIX) else table


def worst_terms(scores: Standings, limit: int, arms: int = _MOST_ARMS_ACROSS) -> Markup:
    """Those that the best arms miss or invent most often."""
    shown, table = scores.ranked[:arms], _of_metric(scores)
    table = table[table["arm"].isin(shown)]
    found = {(row["group"], row["term"], row["arm"]): row for row in table.to_dict("records")}

    def cell(row: _Row | None) -> object:
        if row is None:
            return ""
        precision = f"({whole_percent(row['precision'])})" if row["written"] else ""
        label = markup.with_aside(whole_percent(row["recall"]), precision)
        has_errors = isinstance(scores, Scores) and row["said"] + row["written"] > 2 * row["correct"]
        focus = Focus(term=row["term"], group=row["group"])
        link = go_to_utterances(scores, [row["arm"]], focus=focus) if has_errors else NOTHING
        return Cell(markup.bar(label, row["recall"] / 100, arm_color(scores, row["arm"])), link)

    def cells(group: str, term: str) -> list[object]:
        by_arm = [found.get((group, term, arm)) for arm in shown]
        label = markup.with_aside(text(term), text(group)) if len(scores.term_groups) > 1 else text(term)
        return [label, max(row["said"] for row in by_arm if row), *map(cell, by_arm)]

    rows = ((cells(*key), NOTHING) for key in summaries.terms_missed_most(table, limit))
    headers = ["Term", "Said", *(arm_name(scores, arm) for arm in shown)]
    none = in_short(scores, f"None of these terms is missed by {listed(shown)}.")[0]
    return markup.table(headers, rows, kind="arms-across", empty=none)


def terms_missed_most(scores: Standings, limit: int) -> Markup:
    key = TERMS_KEY
    if len(scores.arms) > _MOST_ARMS_ACROSS:
        key += f" The best {_MOST_ARMS_ACROSS} arms are shown."
    return markup.heading("The terms missed most", key) + worst_terms(scores, limit)


def terms_never_said(scores: Standings) -> Markup:
    if not (terms := analysis.terms_never_said(scores)):
        return NOTHING
    said = f"Never in the references ({len(terms):,}): {listed(terms, _MOST_NEVER_SAID)}."
    return markup.note(text(said))


def _terms(scores: Scores) -> Markup:
    return terms_missed_most(scores, 10)


def _marks(scores: Scores) -> Markup:
    table = analysis.detail(scores)
    table = table[(table["said"] + table["written"]).groupby(table["mark"]).transform("sum") > 0]

    def cell(row: _Row) -> Cell:
        shares = f"P {whole_percent(row['precision'])} · R {whole_percent(row['recall'])}"
        link = go_to_utterances(scores, [row["arm"]], focus=Focus(cause=row["mark"]))
        return Cell(markup.with_aside(markup.strong(whole_percent(row["f1"])), shares), link)

    by_arm = table.groupby("arm", sort=False)
    rows = (([arm_name(scores, str(arm)), *map(cell, own.to_dict("records"))], NOTHING) for arm, own in by_arm)
    said = table.groupby("mark", sort=False)["said"].max()
    headers = [
        markup.with_aside(str(mark).replace("-", " ").capitalize(), f"{count:,}") for mark, count in said.items()
    ]
    key = "F1, with precision and recall. Beside each mark stands how often the references have it."
    return markup.heading("By mark", key) + markup.table(["Arm", *headers], rows)


def _speaker(name: object, absent: str) -> Markup:
    return text(name) if isinstance(name, str) else markup.chip(absent, "warning")


def _speakers_of(scores: Scores, arm: str, table: pd.DataFrame) -> Markup:
    rows = (
        (
            [
                text(row["id"]),
                _speaker(row["speaker"], "extra"),
                _speaker(row["matched_to"], "missed"),
                f"{row['total']:,}",
                f"{row['errors']:,}",
                markup.bar(percent(row["rate"]), row["rate"] / 100, arm_color(scores, arm)),
            ],
            go_to_utterances(scores, [arm], utt=row["id"]),
        )
        for row in table.head(_MOST_SPEAKERS).to_dict("records")
    )
    headers = ["Recording", "Speaker", "Matched to", "In the reference", "Errors", scores.rate_name]
    rest = markup.note(f"The first {_MOST_SPEAKERS} are listed.") if len(table) > _MOST_SPEAKERS else NOTHING
    summary = Markup("Each speaker of {}").format(text(arm))
    return markup.folded(summary, markup.table(headers, rows, text_columns=3) + rest, "part")


def _speakers(scores: Scores) -> Markup:
    table, causes = analysis.detail(scores), analysis.causes(scores)
    points = {(row["arm"], row["cause"]): row["points"] for row in causes.to_dict("records")}
    by_arm = {arm: table[table["arm"] == arm] for arm in scores.ranked}
    rows = (
        (
            [
                arm_name(scores, arm),
                markup.strong(percent(scores.rate(arm))),
                *(number(points[arm, cause]) for cause in (WORDS, WHO_SPOKE)),
                *(f"{count:,}" for count in (own["speaker"].count(), *own[["matched_to", "speaker"]].isna().sum())),
            ],
            go_to_utterances(scores, [arm], show="errors"),
        )
        for arm, own in by_arm.items()
    )
    headers = [
        "Arm",
        markup.metric_name(scores),
        markup.explained("Words", scores.metric.causes[WORDS]),
        markup.explained("Who spoke", scores.metric.causes[WHO_SPOKE]),
        markup.explained("Speakers", "In the references, counted anew in each recording."),
        markup.explained("Missed", "Speakers of the references to whom none of the output's is matched."),
        markup.explained("Extra", "Speakers of the outputs who are matched to none of the reference's."),
    ]
    heading = markup.heading("The words, and who spoke", "The two parts are in points, and add up to the rate.")
    return heading + markup.table(headers, rows) + markup.join(_speakers_of(scores, *each) for each in by_arm.items())


_TABLES: dict[str, Callable[[Scores], Markup]] = {"terms": _terms, "punctuation": _marks, "cpwer": _speakers}


def behind_the_rate(scores: Scores) -> Markup:
    """Nothing for a metric that has only its rate."""
    draw = _TABLES.get(scores.metric.name.partition(":")[0])
    return draw(scores) if draw else NOTHING
