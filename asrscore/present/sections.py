"""Parts of a comparison that the app and the report both show."""

from collections.abc import Mapping

import pandas as pd
from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.fields import passed_over
from asrscore.analysis.select import Query, select
from asrscore.corpus.audio import Clip
from asrscore.present import arm_tables, markup, sentences
from asrscore.present.cards import card
from asrscore.present.coverage import UNEVEN
from asrscore.present.diff import LEGEND
from asrscore.present.short_names import in_short
from asrscore.present.utterance import Showing
from asrscore.scoring import Scores, Standings

_SLICES_EACH_WAY = 8


def summary_line(content: object) -> Markup:
    """What a list of diffs holds, beside the key to its marks."""
    return Markup('<div class="summary"><span>{}</span>{}</div>').format(content, LEGEND)


def largest_changes(scores: Scores, x: str, y: str, count: int, clips: Mapping[int, Clip] | None = None) -> Markup:
    parts = []
    for title, amount, show, order in (
        ("regressions", "more", "worse", "worst"),
        ("gains", "fewer", "better", "best"),
    ):
        showing = Showing(Query((x, y), show=show, order=order), clips=clips or {})
        found = select(scores, showing.query).utterances[:count].tolist()
        where = summary_line(markup.note(*in_short(scores, f"Where {x} makes {amount} errors than {y}.")))
        parts += [markup.heading(f"Largest {title}"), where if found else markup.note("None.")]
        parts += [
            card(
                scores,
                at,
                showing,
                markup.go_to_utterances(scores, [x, y], utt=scores.corpus.ids[at], show=show, order=order),
            )
            for at in found
        ]
    return markup.join(parts)


def uneven(scores: Scores) -> Markup:
    """For wherever the arms' own rates stand side by side."""
    return markup.callout(UNEVEN) if scores.are_uneven else markup.NOTHING


def not_sliced(scores: Scores) -> Markup:
    said = sentences.passed_over(passed_over(scores))
    return markup.note(said) if said else markup.NOTHING


def slice_search(scores: Scores, x: str, y: str) -> Markup:
    """The slices that stand out, then the surest regressions and gains."""
    table = analysis.compare_slices(scores, x, y)
    telling = table.sort_values("stands_out", ascending=False, kind="stable")
    shown = pd.concat(
        [telling[side].head(_SLICES_EACH_WAY) for side in (telling["delta_pp"] > 0, telling["delta_pp"] < 0)]
    )
    rows = arm_tables.slice_differences(scores, scores.compare(x, y), shown.sort_values("delta_pp", ascending=False))
    headline, detail = sentences.slice_search(x, table)
    if len(shown) < (table["delta_pp"].abs() > 0).sum():
        detail += f" The surest {_SLICES_EACH_WAY} each way are listed."
    return markup.heading(headline, detail) + rows + not_sliced(scores)


def robustness(scores: Standings, x: str, y: str) -> Markup:
    return arm_tables.robustness(
        scores, scores.compare(x, y), analysis.robustness(scores, x, y), analysis.sensitivity(scores, x, y)
    )
