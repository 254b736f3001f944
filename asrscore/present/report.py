"""One HTML file that opens offline and loads nothing."""

import altair as alt
from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.select import Query, select
from asrscore.present import arm_tables, charts, error_tables, markup, sections, sentences, verdicts
from asrscore.present.cards import card
from asrscore.present.export import printable
from asrscore.present.palette import NEUTRAL
from asrscore.scoring import Scores
from asrscore.version import __version__

_DIFFS, _CHART_WIDTH = 5, 520
_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }}
body {{ max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }}
svg {{ max-width: 100%; height: auto; }}
hr {{ margin: 2.5rem 0; border: 0; border-top: 1px solid var(--line); }}
{styles}
</style>
</head>
<body class="asrscore">{body}</body>
</html>
""")
_AXES = {"labelColor": "currentColor", "titleColor": "currentColor", "titleFontWeight": 400, "labelFontSize": 11}
_GRID = {"gridColor": NEUTRAL, "gridOpacity": 0.25, "domain": False, "ticks": False}


def _svg(chart: alt.LayerChart) -> Markup:
    import vl_convert

    spec = chart.to_dict(validate=False) | {
        "width": _CHART_WIDTH,
        "background": None,
        "config": {"axis": _AXES | _GRID, "view": {"stroke": None}},
    }
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))


def _ranking(scores: Scores) -> list[Markup]:
    return [
        markup.finding(*verdicts.leader(scores)),
        arm_tables.cautions(scores),
        arm_tables.ranked(scores),
        markup.side_by_side(
            markup.heading("Error rates", "Lines are 95% intervals.") + _svg(charts.intervals(scores)),
            markup.heading("Kinds of error", markup.edit_key()) + _svg(charts.edits(scores)),
        ),
        markup.heading("Causes", "Points of each arm's error rate."),
        error_tables.causes(scores),
    ]


def _comparison(scores: Scores, x: str, y: str) -> list[Markup]:
    pair = scores.compare(x, y)
    return [
        markup.heading("Pairwise differences", arm_tables.MATRIX_KEY),
        arm_tables.matrix(scores),
        Markup("<hr>"),
        markup.finding(*verdicts.comparison(scores, pair)),
        markup.note(f"X is {x} and Y is {y}."),
        arm_tables.evidence(scores, pair),
        markup.side_by_side(
            markup.heading("Resampled differences")
            + (_svg(charts.bootstrap(scores, x, y)) if pair.ci95 else markup.note("Too few utterances.")),
            markup.heading("From Y to X, by cause") + _svg(charts.waterfall(scores, x, y)),
        ),
        markup.note(sentences.explanation(pair, analysis.explain(scores, x, y))),
        sections.slice_search(scores, x, y),
        sections.largest_changes(scores, x, y, _DIFFS),
    ]


def _provenance(scores: Scores) -> list[Markup]:
    hashes = (
        ([markup.text(name.rpartition("/")[2]), Markup("<code>{}</code>").format(sha)], markup.NOTHING)
        for name, sha in scores.corpus.inputs.items()
    )
    return [
        Markup("<hr>"),
        markup.heading("Inputs", f"{verdicts.scored_utterances(scores)}, scored by asrscore {__version__}."),
        Markup("<code>{}</code>").format(printable(scores.signature)),
        markup.table(["File", "SHA-256"], hashes, text_columns=2, kind="wraps"),
        markup.heading("Audit"),
        arm_tables.audit(scores),
    ]


def report(scores: Scores, x: str | None = None, y: str | None = None) -> str:
    """The ranking, then X against Y: by default the two best arms."""
    parts = _ranking(scores)
    if len(scores.arms) > 1:
        parts += _comparison(scores, x or scores.ranked[0], y or scores.ranked[1])
    arms = tuple(scores.ranked[:4])
    worst = select(scores, Query(arms, show="errors")).utterances[:_DIFFS].tolist()
    if worst:
        parts += [
            markup.heading("Utterances with the most errors"),
            sections.summary_line(""),
            *(card(scores, arms, at) for at in worst),
        ]
    return str(
        _PAGE.format(
            title=f"asrscore report: {scores.corpus.name}",
            styles=Markup(markup.stylesheet()),
            body=markup.join([*parts, *_provenance(scores)]),
        )
    )
