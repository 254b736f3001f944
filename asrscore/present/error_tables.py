"""The tables of causes, words, terms and recordings. Each row links to the utterances behind it."""

from collections.abc import Sequence

import pandas as pd
from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis import summaries
from asrscore.analysis.breakdown import meanings
from asrscore.analysis.forgiveness import MEANINGS
from asrscore.analysis.select import Focus
from asrscore.present import controls, markup
from asrscore.present.figures import interval, number, percent, token_name, whole_percent
from asrscore.present.markup import NOTHING, Cell, arm_name, go_to_utterances, join, text
from asrscore.present.palette import BETTER, EDIT_KINDS, WORSE, arm_color
from asrscore.present.view import in_comparison
from asrscore.review.actions import AddEquivalent, AddTerm
from asrscore.scoring import Scores

_TOP, _MAX_ARMS_ACROSS = 15, 6


def causes(scores: Scores, best: int | None = None) -> Markup:
    """For the `best` arms, or all."""
    arms = scores.ranked[:best]
    points = analysis.causes(scores, best).pivot(index="cause", columns="arm", values="points")[arms]
    points = points[points.sum(axis=1) > 0].sort_values(arms, ascending=False)
    # One runaway arm must not flatten the other arms' bars.
    full_bar = min(points.max().max(), 4 * points.max().median()) or points.max().max()

    def cell(cause: str, arm: str, value: float) -> object:
        bar = markup.bar(number(value), value / full_bar, arm_color(scores, arm)) if value else ""
        return Cell(bar, go_to_utterances(scores, [arm], focus=Focus(cause=cause)) if value else NOTHING)

    if points.empty:
        return NOTHING
    grid: list[Sequence[object]] = [["", *(arm_name(scores, arm) for arm in arms)]]
    for cause, values in zip(points.index, points.to_numpy(), strict=True):
        label = markup.explained(cause, meanings(scores)[cause])
        grid.append([label, *(cell(cause, arm, value) for arm, value in zip(arms, values, strict=True))])
    totals = (scores.label, *(number(scores.rate(arm)) for arm in arms))
    grid.append([Markup("<strong>{}</strong>").format(total) for total in totals])
    # Many arms fit better down the page than across it.
    header, *rows = zip(*grid, strict=True) if len(arms) > _MAX_ARMS_ACROSS else grid
    return markup.table(header, ((row, NOTHING) for row in rows), kind="dense" if len(header) > 9 else "arms-across")


def _confuses_words(scores: Scores) -> bool:
    return scores.settings.unit != "char" and scores.metric.diff_tokens != "written"


def confusion_buttons(scores: Scores, said: str, heard: str, *, with_labels: bool = False) -> Markup:
    """To make the two sides equivalent, and the reference's a key term. Letters and marks can be neither."""
    if not said or not _confuses_words(scores):
        return NOTHING
    buttons = []
    if heard:
        about = f"Count “{heard}” and “{said}” as the same"
        label = "= Count as the same" if with_labels else "="
        buttons.append(controls.button(label, AddEquivalent(said, heard), about=about))
    if said not in (term.text.lower() for term in scores.terms.terms):
        label = "★ Make a key term" if with_labels else "★"
        buttons.append(controls.button(label, AddTerm(said), about=f"Make “{said}” a key term"))
    return Markup('<span class="buttons">{}</span>').format(join(buttons))


def confusions(scores: Scores, arm: str) -> Markup:
    table, panels = analysis.confusions(scores, arm), []
    for kind in EDIT_KINDS:
        top = table[table["op"] == kind.op].head(_TOP)
        rows = (
            (
                [
                    join([text(word) for word in (row["said"], row["heard"]) if word], " → "),
                    markup.bar(f"{row['count']:,}", row["count"] / top["count"].max(), kind.color),
                    confusion_buttons(scores, row["said"], row["heard"]),
                ],
                go_to_utterances(scores, [arm], focus=Focus(said=row["said"], heard=row["heard"])),
            )
            for row in top.to_dict("records")
        )
        panels.append(
            markup.table([kind.label, "Times", ""], rows, kind="wraps confusions", empty=f"No {kind.label.lower()}.")
        )
    key = "A row opens its errors. = counts the two as the same from now on, and ★ makes a key term."
    return markup.side_by_side(*panels) + (markup.note(key) if _confuses_words(scores) else NOTHING)


def fixed_and_broken(scores: Scores, x: str, y: str) -> Markup:
    table, panels = analysis.fixed_and_broken(scores, x, y), []
    tokens = markup.missed_heading(scores)
    for title, top, color, wrong in (
        (f"{tokens} that X fixed", table[table["net"] > 0], BETTER, y),
        (f"{tokens} that X broke", table[table["net"] < 0][::-1], WORSE, x),
    ):
        rows = (
            (
                [
                    text(row["word"]),
                    row["fixed"],
                    row["broken"],
                    markup.bar(abs(row["net"]), abs(row["net"]) / table["net"].abs().max(), color),
                ],
                go_to_utterances(
                    scores,
                    [x, y],
                    focus=in_comparison(scores, Focus(word=row["word"], only=scores.corpus.run(wrong).id)),
                ),
            )
            for row in top.head(10).to_dict("records")
        )
        headers = [
            title,
            markup.explained("Fixed", "Times that only Y missed it."),
            markup.explained("Broken", "Times that only X missed it."),
            "Net",
        ]
        panels.append(markup.table(headers, rows, kind="wraps", empty=f"{title}: none."))
    return markup.side_by_side(*panels)


def forgiven_shares(scores: Scores) -> Markup:
    errors = summaries.forgiven_by_reason(scores)
    reasons = [reason for reason in MEANINGS if reason in errors.index.get_level_values("reason")]

    def row(arm: str) -> list[object]:
        share = scores.forgiven_share(arm)
        counts = ((reason, errors.get((arm, reason), 0)) for reason in reasons)
        return [
            arm_name(scores, arm),
            Cell(whole_percent(share), go_to_utterances(scores, [arm], show="forgiven") if share else NOTHING),
            *(
                Cell(f"{count:,}", go_to_utterances(scores, [arm], focus=Focus(forgiven=reason))) if count else ""
                for reason, count in counts
            ),
        ]

    headers = ["Arm", "Forgiven", *(markup.explained(reason.title(), MEANINGS[reason]) for reason in reasons)]
    return markup.table(headers, ((row(arm), NOTHING) for arm in scores.ranked))


def commonest_forgiven(scores: Scores, limit: int) -> Markup:
    """Each row opens its first occurrence."""
    rows = (
        (
            [text(row["reference"]), text(row["output"]), markup.chip(row["reason"]), f"{row['times']:,}"],
            go_to_utterances(scores, [row["arm"]], utt=row["id"], at=row["at"]),
        )
        for row in summaries.commonest_forgiven(scores, limit).to_dict("records")
    )
    return markup.table(["Reference", "Output", "Reason", "Times"], rows, text_columns=3)


def confidence(scores: Scores, arm: str, bands: pd.DataFrame) -> Markup:
    rows = (
        (
            [
                f"{row['low']:.2f}–{row['high']:.2f}",
                f"{row['words']:,}",
                markup.bar(percent(row["error_rate"]), row["error_rate"] / 100, arm_color(scores, arm)),
                percent(row["flagged"]),
                percent(row["caught"]),
            ],
            go_to_utterances(scores, [arm], focus=Focus(band=str(row["band"]))),
        )
        for row in bands.to_dict("records")
    )
    tokens = f"{token_name(scores)}s"
    headers = [
        "Confidence",
        tokens.capitalize(),
        "Wrong",
        markup.explained(
            f"{tokens.capitalize()} to check", f"The share of all {tokens} that are in this band or below."
        ),
        markup.explained(
            "Errors caught",
            f"The share of all wrong {tokens} that are in this band or below. Deleted ones have no confidence.",
        ),
    ]
    return markup.table(headers, rows)


def slices(scores: Scores, arms: Sequence[str], field: str, table: pd.DataFrame, values: Sequence[str]) -> Markup:
    rows = []
    for value in filter(set(table["value"]).__contains__, values):
        own = table[table["value"] == value]
        by_arm = {row["arm"]: row for row in own.to_dict("records")}
        figures = (
            Markup("{} <small>{}</small>").format(percent(row["rate"]), interval(row["low"], row["high"]))
            if (row := by_arm.get(arm))
            else ""
            for arm in arms
        )
        label = Markup("{} {}").format(text(str(value)), markup.chip("small") if own["small"].any() else "")
        rows.append(
            (
                [
                    label,
                    "–".join(f"{count:,}" for count in sorted({own["n_utts"].min(), own["n_utts"].max()})),
                    *figures,
                ],
                go_to_utterances(scores, list(arms), field=field, values=(value,)),
            )
        )
    return markup.table([text(field), "Utterances", *(arm_name(scores, arm) for arm in arms)], rows)


def recordings(scores: Scores, arms: Sequence[str], table: pd.DataFrame) -> Markup:
    """`table` is `worst_recordings`'s."""
    full_bar = min(table[list(range(len(arms)))].max().max(), 100) or 1
    rows = (
        (
            [
                text(row["recording"]),
                f"{row['total']:,}",
                *(
                    markup.bar(percent(row[at]), row[at] / full_bar, arm_color(scores, arm))
                    for at, arm in enumerate(arms)
                ),
            ],
            go_to_utterances(
                scores,
                list(arms),
                **(
                    {"field": row["field"], "values": (row["recording"],)}
                    if row["field"]
                    else {"utt": row["recording"]}
                ),
            ),
        )
        for row in table.to_dict("records")
    )
    return markup.table(
        [
            "Recording",
            markup.counted_heading(scores),
            *(arm_name(scores, arm) for arm in arms),
        ],
        rows,
        empty="There are no errors.",
    )
