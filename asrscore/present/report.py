"""One HTML file that opens offline and loads nothing: a page to act on, then the detail, folded."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import PurePosixPath

import jinja2
from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.select import Query, select
from asrscore.analysis.tradeoff import axes
from asrscore.errors import counted
from asrscore.plan.hints import names_only_references
from asrscore.present import (
    arm_tables,
    error_tables,
    leaderboard,
    markup,
    metric_tables,
    report_charts,
    review_tables,
    sections,
    sentences,
    tradeoffs,
    verdicts,
)
from asrscore.present.cards import card
from asrscore.present.coverage import about_facts, scored_utterances
from asrscore.present.export import printable
from asrscore.present.first_page import first_page
from asrscore.present.short_names import in_short
from asrscore.present.utterance import Showing
from asrscore.scoring import Benchmark, Scores, Standings
from asrscore.version import __version__

_DIFFS, _TERMS, _BEST_ARMS = 5, 40, 20

_Pair = tuple[str, str]
# Its heading and its content.
_Part = tuple[str, Markup]


def _title(scores: Standings) -> str:
    """The project's name, or else that of the set or the files' folder. No path of the machine is shown."""
    corpora = [own.corpus for own in scores.sets.values()]
    first, *others = (PurePosixPath(file) for corpus in corpora for file in corpus.inputs or [""])
    folders = (folder.name for folder in first.parents if all(folder in other.parents for other in others))
    whole = corpora[0].project_name or next(folders, "").strip(".")
    own = f"{len(corpora):,} sets" if len(corpora) > 1 else corpora[0].name
    is_named = whole and (
        len(corpora) > 1 or whole.lower() == own.lower() or own == "manifest" or names_only_references(own)
    )
    return whole if is_named else ": ".join(filter(None, [whole, own]))


def _all_arms(scores: Standings) -> Markup:
    rates = markup.heading("Error rates", "Lines are 95% intervals.") + report_charts.intervals(scores)
    if isinstance(scores, Benchmark):
        return arm_tables.cautions(scores) + leaderboard.by_set(scores) + (rates if scores.contenders else "")
    own = scores.sets[scores.name]
    kinds = markup.edits_heading(own) + report_charts.edits(own)
    return arm_tables.cautions(own) + arm_tables.ranked(own) + markup.side_by_side(rates, kinds)


def _key_to_the_best(scores: Standings, key: str) -> Markup:
    is_cut = len(scores.contenders) > _BEST_ARMS
    return markup.note(f"{key} The best {_BEST_ARMS} arms are shown." if is_cut else key)


def _pairs(scores: Standings) -> Markup:
    return _key_to_the_best(scores, arm_tables.MATRIX_KEY) + arm_tables.matrix(scores, _BEST_ARMS)


def _verdict(scores: Standings, x: str, y: str) -> Markup:
    pair = scores.compare(x, y)
    headline, detail = verdicts.comparison(scores, pair)
    return markup.heading(headline, f"{detail} X is {x} and Y is {y}.") + arm_tables.evidence(scores, pair)


def _on_one_set(scores: Scores, x: str, y: str) -> Markup:
    pair = scores.compare(x, y)
    draws = report_charts.bootstrap(scores, x, y) if pair.ci95 else markup.note("Too few utterances.")
    return markup.join(
        [
            markup.side_by_side(
                markup.heading("Resampled differences") + draws,
                markup.heading("From Y to X, by cause") + report_charts.waterfall(scores, x, y),
            ),
            markup.note(sentences.explanation(pair, analysis.explain(scores, x, y))),
            sections.slice_search(scores, x, y),
            sections.largest_changes(scores, x, y, _DIFFS),
        ]
    )


def _comparison(scores: Standings, x: str, y: str) -> Markup:
    if not isinstance(scores, Benchmark):
        return _verdict(scores, x, y) + _on_one_set(scores.sets[scores.name], x, y)
    if not scores.shared(x, y):
        return _verdict(scores, x, y)
    by_set = markup.side_by_side(report_charts.differences(scores, x, y), leaderboard.differences(scores, x, y))
    return _verdict(scores, x, y) + markup.heading(*verdicts.sets_disagree(scores, x, y)) + by_set


def _worst_utterances(scores: Scores) -> Markup:
    showing = Showing(Query(tuple(scores.ranked[:4]), show="errors"))
    cards = [card(scores, at, showing) for at in select(scores, showing.query).utterances[:_DIFFS].tolist()]
    return markup.join([sections.summary_line(""), *cards]) if cards else markup.NOTHING


def _one_of_several_sets(scores: Scores, pair: _Pair | None) -> Markup:
    if not (pair and all(arm in scores.arms for arm in pair)):
        return metric_tables.behind_the_rate(scores) + _worst_utterances(scores)
    why = sentences.explanation(scores.compare(*pair), analysis.explain(scores, *pair))
    return markup.heading(why) + sections.largest_changes(scores, *pair, 2) + metric_tables.behind_the_rate(scores)


def _without_folders_above(files: Iterable[str], message: str) -> str:
    """A report is passed on, so it does not say where on the machine these files lie."""
    above = {f"{folder}/" for file in files for folder in PurePosixPath(file).parent.parents if folder.name}
    for folder in sorted(above, key=len, reverse=True):
        message = re.sub(rf"(?<![\w/]){re.escape(folder)}", "", message)
    return message


def _inputs(scores: Standings) -> Markup:
    digests = {name: sha for own in scores.sets.values() for name, sha in own.corpus.inputs.items()}
    # A file's own folder tells the files of several sets apart.
    parts = 2 if len(scores.sets) > 1 else 1
    rows = (
        ([markup.text("/".join(name.split("/")[-parts:])), Markup("<code>{}</code>").format(sha)], markup.NOTHING)
        for name, sha in digests.items()
    )
    shorten = partial(_without_folders_above, digests)
    audits = (
        markup.heading(f"Audit of {name}") + arm_tables.audit(own, reword=shorten) for name, own in scores.sets.items()
    )
    return markup.join(
        [
            markup.note(f"{scored_utterances(scores)}, scored by asrscore {__version__}."),
            markup.table(["File", "SHA-256"], rows, text_columns=2, kind="wraps"),
            *audits,
        ]
    )


def _details(scores: Standings, pair: _Pair | None) -> Iterator[_Part]:
    yield "All arms", _all_arms(scores)
    if len(scores.contenders) > 1:
        yield "Pairwise differences", _pairs(scores)
    if pair:
        yield "{} against {}".format(*in_short(scores, *pair)), _comparison(scores, *pair)
        yield "Does it hold?", sections.robustness(scores, *pair)
    if axes(scores) or scores.facts:
        table = tradeoffs.table(scores, next(iter(axes(scores).values()), None))
        yield "Cost and time", table + markup.bullets(about_facts(scores))
    if scores.term_groups:
        groups = metric_tables.term_groups(scores) if isinstance(scores, Scores) else markup.NOTHING
        missed = metric_tables.terms_missed_most(scores, _TERMS) + metric_tables.terms_never_said(scores)
        yield "Key terms", groups + missed
    if isinstance(scores, Benchmark):
        sets = (markup.folded(own.name, _one_of_several_sets(own, pair), "part") for own in scores.averaged)
        yield "Each set", markup.join(sets)
    elif isinstance(scores, Scores):
        if not scores.metric.name.startswith("terms"):
            yield "Behind the rate", metric_tables.behind_the_rate(scores)
        yield "Causes", _key_to_the_best(scores, "Points of each arm's rate.") + error_tables.causes(scores, _BEST_ARMS)
        yield "Utterances with the most errors", _worst_utterances(scores)
    yield "Corrections and notes", review_tables.for_report(scores)
    yield "Inputs and audit", _inputs(scores)


def report(scores: Standings, x: str | None = None, y: str | None = None) -> str:
    """The report on one set or several. Its detail compares X with Y, which are by default the two best arms."""
    pair = (x or scores.ranked[0], y or scores.ranked[1]) if len(scores.arms) > 1 else None
    ranked_by = verdicts.in_a_sentence(scores) if scores.contenders else verdicts.uncapitalized_label(scores)
    source = files("asrscore.present").joinpath("report.html").read_text(encoding="utf-8")
    return (
        jinja2.Environment(autoescape=True, trim_blocks=True)
        .from_string(source)
        .render(
            title=_title(scores),
            facts=[counted(len(scores.arms), "arm"), scored_utterances(scores), f"ranked by {ranked_by}"],
            is_demo=any(own.corpus.is_demo for own in scores.sets.values()),
            styles=Markup(markup.stylesheet()),
            first_page=first_page(scores),
            signature=printable(scores.signature),
            details=[(heading, content) for heading, content in _details(scores, pair) if content],
        )
    )
