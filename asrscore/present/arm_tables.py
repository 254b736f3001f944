"""The tables that rank and compare arms."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd
from markupsafe import Markup

from asrscore.analysis.ranking import runaways
from asrscore.analysis.robustness import Sensitivity
from asrscore.errors import counted
from asrscore.present import markup
from asrscore.present.figures import chance, interval, number, percent, points, probability, whole_percent
from asrscore.present.markup import NOTHING, Cell, arm_name, go, go_to_utterances, join
from asrscore.present.palette import BETTER, WORSE
from asrscore.present.verdicts import coverage
from asrscore.present.view import View, arm_ids, in_comparison
from asrscore.scoring import Comparison, Scores

MATRIX_KEY = (
    "Row minus column, in points. A tinted, bold difference is established after correcting for the number of pairs."
)

_NUMBERED_FROM = 7


def _ranked_name(scores: Scores, rank: int, arm: str) -> Markup:
    return Markup('<span class="rank">{}</span>{}').format(rank, arm_name(scores, arm))


def ranked(scores: Scores) -> Markup:
    raw, rows = scores.rescored(normalizer="raw"), []
    has_forgiven = any(scores[arm].forgiven for arm in scores.arms)
    for rank, arm in enumerate(scores.ranked, start=1):
        row = scores.figures(arm)
        cells = [
            _ranked_name(scores, rank, arm),
            Markup("<strong>{}</strong>").format(percent(scores.rate(arm))),
            interval(*scores.estimate(arm).interval or (None, None)),
            percent(raw.rate(arm)),
            *([whole_percent(row["forgiven_pct"])] if has_forgiven else []),
            *([percent(row["term_wer"])] if scores.terms else []),
            *(f"{row[op]:,}" for op in "SDI"),
            percent(row["ser"]),
            markup.chip(percent(100 * scores[arm].answered[~scores.never_given].mean()), "worse")
            if row["missing"]
            else "100%",
        ]
        rows.append((cells, go_to_utterances(scores, [arm], show="errors")))
    headers = [
        "Arm",
        scores.label,
        "95% interval",
        "Raw",
        *(["Forgiven"] if has_forgiven else []),
        *([scores.by("terms").label] if scores.terms else []),
        *"SDI",
        "Sentences wrong",
        "Coverage",
    ]
    return markup.table(headers, rows)


def cautions(scores: Scores) -> Markup:
    """What a reader of the ranking must know."""
    said = (markup.callout(each) for each in (*coverage(scores), scores.caveat) if each)
    return join(said) + runaway_outputs(scores, scores.arms)


def runaway_outputs(scores: Scores, arms: Collection[str]) -> Markup:
    said = []
    for runaway in (each for each in runaways(scores) if each.arm in arms):
        share = min(runaway.share, 0.99) if runaway.wer_without else runaway.share
        said.append(
            markup.callout(
                f"One output of {runaway.arm} holds {share:.0%} of its errors: "
                f"{runaway.errors:,} on {runaway.utterance} "
                f"(cause: {runaway.cause}). Without that utterance it scores {percent(runaway.wer_without)} and ranks "
                f"{runaway.rank_without} of {len(scores.arms)}.",
                "warning",
                go_to_utterances(scores, [runaway.arm], utt=runaway.utterance),
            )
        )
    return join(said)


def matrix(scores: Scores) -> Markup:
    """Row minus column. Only established differences are tinted."""
    pairs = {(pair.x, pair.y): pair for pair in scores.all_pairs()}
    ids = dict(zip(scores.arms, arm_ids(scores, scores.arms), strict=True))
    numbered = len(scores.arms) >= _NUMBERED_FROM

    def cell(x: str, y: str) -> Cell:
        pair = pairs.get((x, y)) or pairs.get((y, x))
        if not pair or pair.delta_pp is None:
            return Cell("", NOTHING)
        delta = pair.delta_pp if pair.x == x else -pair.delta_pp
        kind = pair.verdict if pair.verdict not in ("better", "worse") else "better" if delta < 0 else "worse"
        title = f"{x} against {y}: {kind}, corrected p {chance(pair.p)}"
        return Cell(
            "≈ " * (kind == "equivalent") + points(delta),
            Markup(' class="{}" title="{}"{}').format(kind, title, go(View("compare", x=ids[x], y=ids[y]))),
        )

    ranks = list(enumerate(scores.ranked, start=1))
    headers = [markup.explained(str(rank), arm) if numbered else arm_name(scores, arm) for rank, arm in ranks]
    rows = (
        (
            [
                _ranked_name(scores, rank, x),
                *(cell(x, y) for y in scores.ranked),
            ],
            NOTHING,
        )
        for rank, x in ranks
    )
    return markup.table(["", *headers], rows, kind="matrix")


def by_normalizer(scores: Scores, ranking: pd.DataFrame) -> Markup:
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
        return Markup("{} {}").format(move, percent(row["wer"]))

    rows = (
        (
            [
                _ranked_name(scores, rank, arm),
                *(cell(name, arm, rank) for name in normalizers),
            ],
            NOTHING,
        )
        for rank, arm in enumerate(scores.ranked, start=1)
    )
    return markup.table(["Arm", *normalizers], rows)


def evidence(scores: Scores, pair: Comparison) -> Markup:
    arms = [pair.x, pair.y]
    return markup.tiles(
        [
            ("Difference", points(pair.delta_pp), NOTHING),
            ("p-value", chance(pair.p), NOTHING),
            ("Chance X is better", probability(pair.p_improvement if pair.utts_tied < pair.n_utts else None), NOTHING),
            (
                "X better on",
                counted(pair.utts_better, "utterance"),
                go_to_utterances(scores, arms, show="better", order="best"),
            ),
            (
                "X worse on",
                f"{pair.utts_worse:,}",
                go_to_utterances(scores, arms, show="worse", order="worst"),
            ),
            ("Tied on", f"{pair.utts_tied:,}", NOTHING),
        ]
    )


def slice_differences(scores: Scores, pair: Comparison, table: pd.DataFrame) -> Markup:
    reach = table["delta_pp"].abs().max()
    rows = (
        (
            [
                Markup("<small>{}</small> {} {}").format(
                    row["field"], markup.text(row["value"]), markup.chip("small") * row["small"]
                ),
                join([markup.chip(row["verdict"]), markup.chip("stands out", "warning") * row["stands_out"]], " "),
                markup.bar(
                    points(row["delta_pp"]),
                    abs(row["delta_pp"]) / (reach or 1),
                    WORSE if row["delta_pp"] > 0 else BETTER,
                ),
                interval(row["low"], row["high"], signed=True),
                percent(row["x_wer"]),
                percent(row["y_wer"]),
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


def robustness(scores: Scores, pair: Comparison, table: pd.DataFrame, sensitivity: Sensitivity | None) -> Markup:
    scored = table.dropna(subset="delta_pp")
    changed = int((scored["verdict"] != pair.verdict).sum())
    variations = counted(max(len(scored) - 1, 0), "variation")
    headline = (
        f"The verdict changes under {changed} of {variations}."
        if changed
        else f"The verdict is the same under all {variations}."
    )
    detail = ""
    if sensitivity:
        detail = (
            f"This test set can detect a difference of about {number(sensitivity.detectable_pp)} "
            "points four times in five."
        )
        if sensitivity.data_factor and sensitivity.data_factor > 1:
            detail += (
                f" To be found as surely, the observed {number(abs(pair.delta_pp or 0))} would need about "
                f"{sensitivity.data_factor:,.1f} times as much data."
            )

    def link(field: str, value: str) -> Markup:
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
    return markup.heading(headline, detail) + markup.table(
        ["Variation", "X is", "Difference", "95% interval"], rows, text_columns=2
    )


def audit(scores: Scores, *more: str) -> Markup:
    """`more` are further lines for the list under the table."""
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
                    percent(100 - 100 * (len(found.failed) + len(found.absent)) / len(corpus.ids)),
                    *counts,
                ],
                NOTHING,
            )
        )
    table = markup.table(
        ["Arm", "Coverage", *(markup.explained(kind.title(), meaning) for kind, meaning in kinds.items())], rows
    )
    return table + markup.bullets([*audited.messages(corpus.arms), *more])
