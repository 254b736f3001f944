"""The tables that rank and compare arms."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import pandas as pd
from markupsafe import Markup

from asrscore.analysis.ranking import runaways
from asrscore.analysis.robustness import Sensitivity
from asrscore.analysis.summaries import answered_percent
from asrscore.present import leaderboard, markup, verdicts
from asrscore.present.coverage import coverage
from asrscore.present.figures import (
    chance,
    interval,
    percent,
    points,
    probability,
    whole_percent,
)
from asrscore.present.markup import NOTHING, Cell, arm_name, go, go_to_utterances, join, ranked_name
from asrscore.present.palette import BETTER, WORSE
from asrscore.present.view import View, arm_ids, in_comparison
from asrscore.scoring import Comparison, Scores, Standings

MATRIX_KEY = (
    "Row minus column, in points. A tinted, bold difference is established after correcting for the number of pairs."
)

_NUMBERED_FROM = 7
_MOST_CAUTIONS = 3

# Each heading, with what gives an arm's cell.
_Columns = dict[str, Callable[[str], object]]


def _columns_of_words(scores: Scores, *, with_raw: bool) -> _Columns:
    raw, figures = scores.rescored(normalizer="raw") if with_raw else None, scores.figures
    columns: _Columns = {"Raw": lambda arm: percent(raw.rate(arm)) if raw else "…"}
    if any(scores[arm].forgiven for arm in scores.arms):
        columns["Forgiven"] = lambda arm: whole_percent(figures(arm)["forgiven_pct"])
    if scores.terms:
        columns[markup.metric_name(scores.by("terms"))] = lambda arm: percent(figures(arm)["term_wer"])
    columns |= {op: partial(_count, scores, op) for op in "SDI"}
    if not scores.has_long_recordings:
        columns["Sentences wrong"] = lambda arm: percent(figures(arm)["ser"])
    return columns


def _count(scores: Scores, key: str, arm: str) -> str:
    return f"{scores.figures(arm)[key]:,}"


def _columns_of_metric(scores: Scores) -> _Columns:
    return {
        "Errors": partial(_count, scores, "errors"),
        markup.counted_heading(scores): partial(_count, scores, "total"),
        scores.rate_name: lambda arm: percent(scores.wer(arm)),
    }


def _coverage(scores: Scores, arm: str) -> object:
    answered = answered_percent(scores.corpus.run(arm), scores)
    return percent(answered) if answered == 100 else markup.chip(percent(answered), "worse")


def ranked(scores: Scores, *, arms: int | None = None, is_brief: bool = False, with_raw: bool = True) -> Markup:
    """The best `arms`, or all. A brief table leaves out how the word errors came about.

    Without `with_raw`, the rates of the raw text, which take a scoring of their own, are shown as yet to come.
    """
    columns: _Columns = {
        "": partial(leaderboard.standing, scores),
        markup.metric_name(scores): lambda arm: markup.strong(percent(scores.rate(arm))),
        "95% interval": lambda arm: interval(*scores.estimate(arm).interval or (None, None)),
    }
    if not scores.metric.is_wer:
        columns |= _columns_of_metric(scores)
    elif not is_brief:
        columns |= _columns_of_words(scores, with_raw=with_raw)
    columns["Coverage"] = partial(_coverage, scores)
    rows = (
        (
            [ranked_name(scores, rank, arm), *(cell(arm) for cell in columns.values())],
            go_to_utterances(scores, [arm], show="errors"),
        )
        for rank, arm in enumerate(scores.ranked[:arms], start=1)
    )
    return markup.table(["Arm", *columns], rows, text_columns=2)


def cautions(scores: Standings) -> Markup:
    """What a reader of the ranking must know. Of many notes, the later ones are folded."""
    said = [markup.callout(each) for each in (*coverage(scores), scores.caveat) if each]
    if len(said) > _MOST_CAUTIONS + 1:
        rest = said[_MOST_CAUTIONS:]
        said[_MOST_CAUTIONS:] = [markup.folded(f"{len(rest):,} more notes", join(rest), "notes")]
    return join(said) + runaway_outputs(scores, scores.arms)


def runaway_outputs(scores: Standings, arms: Collection[str]) -> Markup:
    said = []
    for name, own in scores.sets.items():
        place = f" in {name}" if len(scores.sets) > 1 else ""
        for runaway in (each for each in runaways(own) if each.arm in arms):
            share = min(runaway.share, 0.99) if runaway.wer_without else runaway.share
            said.append(
                markup.callout(
                    f"One output of {runaway.arm} holds {share:.0%} of its errors{place}: "
                    f"{runaway.errors:,} on {runaway.utterance} (cause: {runaway.cause}). Without that utterance it "
                    f"scores {percent(runaway.wer_without)} and ranks {runaway.rank_without} of {len(own.arms)}"
                    f"{' there' if place else ''}.",
                    "warning",
                    go_to_utterances(own, [runaway.arm], utt=runaway.utterance, set=name if place else ""),
                )
            )
    return join(said)


def matrix(scores: Standings, arms: int | None = None) -> Markup:
    """Row minus column, for the best `arms` or all. Only established differences are tinted."""
    ids = dict(zip(scores.arms, arm_ids(scores, scores.arms), strict=True))
    numbered = len(scores.arms) >= _NUMBERED_FROM

    def cell(x: str, y: str) -> Cell:
        pair = scores.gap(x, y)
        if not pair or pair.delta_pp is None:
            return Cell("", NOTHING)
        delta = pair.delta_pp if pair.x == x else -pair.delta_pp
        kind: str = pair.verdict
        if kind in ("better", "worse"):
            kind = "better" if delta < 0 else "worse"
        title = f"{x} against {y}: {kind}, corrected p {chance(pair.p)}"
        return Cell(
            f"≈ {points(delta)}" if kind == "equivalent" else points(delta),
            Markup(' class="{}" title="{}"{}').format(kind, title, go(View("compare", x=ids[x], y=ids[y]))),
        )

    ranks = list(enumerate(scores.contenders[:arms], start=1))
    headers = [markup.explained(str(rank), arm) if numbered else arm_name(scores, arm) for rank, arm in ranks]
    rows = (
        (
            [
                ranked_name(scores, rank, x),
                *(cell(x, y) for _, y in ranks),
            ],
            NOTHING,
        )
        for rank, x in ranks
    )
    return markup.table(["", *headers], rows, kind="matrix")


def by_normalizer(scores: Standings, ranking: pd.DataFrame) -> Markup:
    normalizers = list(dict.fromkeys(ranking["normalizer"]))
    found = {(row["normalizer"], row["arm"]): row for row in ranking.to_dict("records")}

    def cell(normalizer: str, arm: str, rank: int) -> Markup:
        row = found[normalizer, arm]
        moved = rank - row["rank"]
        move = (
            markup.chip(f"{'▲' if moved > 0 else '▼'} to {row['rank']}", "better" if moved > 0 else "worse")
            if moved
            else ""
        )
        return Markup("{} {}").format(move, percent(row["rate"]))

    rows = (
        (
            [
                ranked_name(scores, rank, arm),
                *(cell(name, arm, rank) for name in normalizers),
            ],
            NOTHING,
        )
        for rank, arm in enumerate(scores.ranked, start=1)
    )
    return markup.table(["Arm", *normalizers], rows)


def evidence(scores: Standings, pair: Comparison) -> Markup:
    def link(show: str, order: str) -> Markup:
        is_one_set = isinstance(scores, Scores)
        return go_to_utterances(scores, [pair.x, pair.y], show=show, order=order) if is_one_set else NOTHING

    return markup.tiles(
        [
            ("Difference", points(pair.delta_pp), NOTHING),
            ("p-value", chance(pair.p), NOTHING),
            ("Chance X is better", probability(pair.p_improvement if pair.utts_tied < pair.n_utts else None), NOTHING),
            ("Utterances better", f"{pair.utts_better:,}", link("better", "best")),
            ("Utterances worse", f"{pair.utts_worse:,}", link("worse", "worst")),
            ("Utterances tied", f"{pair.utts_tied:,}", NOTHING),
        ]
    )


def slice_differences(scores: Scores, pair: Comparison, table: pd.DataFrame) -> Markup:
    largest = table["delta_pp"].abs().max()
    rows = (
        (
            [
                Markup("<small>{}</small> {} {}").format(
                    row["field"], markup.text(row["value"]), markup.chip("small") if row["small"] else ""
                ),
                join(
                    [markup.chip(row["verdict"]), markup.chip("stands out", "warning") if row["stands_out"] else ""],
                    " ",
                ),
                markup.bar(
                    points(row["delta_pp"]),
                    abs(row["delta_pp"]) / (largest or 1),
                    WORSE if row["delta_pp"] > 0 else BETTER,
                ),
                interval(row["low"], row["high"], signed=True),
                percent(row["x_rate"]),
                percent(row["y_rate"]),
                f"{row['n_utts']:,}",
            ],
            go_to_utterances(
                scores,
                [pair.x, pair.y],
                field=row["field"],
                values=(row["value"],),
                order="worst" if row["delta_pp"] > 0 else "best",
                focus=in_comparison(scores),
            ),
        )
        for row in table.to_dict("records")
    )
    return markup.table(["Slice", "X is", "Difference", "95% interval", "X", "Y", "Utterances"], rows, text_columns=2)


def robustness(scores: Standings, pair: Comparison, table: pd.DataFrame, sensitivity: Sensitivity | None) -> Markup:
    def link(field: str, value: str) -> Markup:
        if not isinstance(scores, Scores):
            return go(View("compare", set=value)) if field else NOTHING
        target: dict[str, object] = {"utt": value} if field == "utterance" else {"field": field, "values": (value,)}
        return go_to_utterances(scores, [pair.x, pair.y], focus=in_comparison(scores), **target) if field else NOTHING

    rows = (
        (
            [
                markup.text(row["variation"]),
                markup.chip(row["verdict"]) if pd.notna(row["delta_pp"]) else "",
                points(row["delta_pp"]),
                interval(row["low"], row["high"], signed=True),
            ],
            link(row["field"], row["value"]),
        )
        for row in table.to_dict("records")
    )
    return markup.heading(*verdicts.holding(pair, table, sensitivity)) + markup.table(
        ["Variation", "X is", "Difference", "95% interval"], rows, text_columns=2
    )


def audit(scores: Scores, *more: str, reword: Callable[[str], str] = str) -> Markup:
    """`more` are further lines for the list under the table. The audit's own lines pass through `reword`."""
    corpus, audited = scores.corpus, scores.corpus.audit
    kinds = {
        "failed": "A row with an error status or no text.",
        "absent": "A reference for which the arm has no row.",
        "duplicate": "A further row for one id; the last successful one counts.",
        "unmatched": "A row whose id is not among the references; it is not scored.",
        "empty": "An answer with no words, as scored.",
    }
    rows = []
    for arm, found in audited.arms.items():
        if arm in scores.arms:
            found = replace(found, empty=tuple(corpus.ids[at] for at in scores[arm].empty.nonzero()[0]))
        counts = (
            Cell(markup.chip(f"{len(ids):,}", "warning"), Markup(' title="{}"').format(", ".join(ids[:20])))
            if ids
            else "0"
            for ids in (getattr(found, kind) for kind in kinds)
        )
        rows.append(
            (
                [
                    arm_name(scores, arm),
                    percent(answered_percent(corpus.run(arm))),
                    *counts,
                ],
                NOTHING,
            )
        )
    table = markup.table(
        ["Arm", "Coverage", *(markup.explained(kind.title(), meaning) for kind, meaning in kinds.items())], rows
    )
    return table + markup.bullets([*map(reword, audited.messages(corpus.arms)), *more])
