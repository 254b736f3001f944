"""What goes wrong: causes, words, key terms, confidence, and what was forgiven."""

from functools import partial

from asrscore import analysis
from asrscore.analysis.confidence import arms_with_confidences
from asrscore.present import charts, error_tables, markup, metric_tables, sections, sentences
from asrscore.present.figures import token_name
from asrscore.present.view import View
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_ROWS = 40


def find_causes(scores: Scores) -> None:
    with display.progress_bar("Finding causes") as progress:
        for done, arm in enumerate(scores.arms):
            progress(done / len(scores.arms), arm)
            analysis.error_table(scores, arm)


def _causes(scores: Scores) -> None:
    if not scores.metric.split:
        find_causes(scores)
    finding = markup.finding(*sentences.causes(scores, analysis.causes(scores)))
    display.show(finding, sections.uneven(scores), error_tables.causes(scores), key="causes")


def _words(view: View, scores: Scores) -> None:
    arm = steps.one_arm(view, scores, scores.ranked)
    finding = markup.finding(*sentences.confusion(arm, analysis.confusions(scores, arm)))
    display.show(finding, error_tables.confusions(scores, arm), key="confusions")
    if scores.rate(arm) and not scores.metric.causes:
        key = f"Each point is a {token_name(scores)} that was missed. Low and to the right costs most."
        display.show(markup.heading("Accuracy against frequency", key))
        display.chart("The accuracy of each against its frequency", charts.word_accuracy, scores, arm)


def _key_terms(scores: Scores) -> None:
    if not scores.terms:
        advice = (
            "Paste names, products or drugs under Settings, upload a table of term,group on the Data page, "
            "or give the references a terms field."
        )
        display.show(markup.finding("There are no key terms yet.", advice))
        return
    finding, never_said = markup.finding(*sentences.key_terms(scores)), metric_tables.terms_never_said(scores)
    if analysis.key_terms(scores).empty:
        display.show(finding, never_said)
        return
    tables = metric_tables.term_groups(scores) + metric_tables.terms_missed_most(scores, _ROWS)
    display.show(finding, sections.uneven(scores), tables, key="key_terms")
    display.show(never_said, display.download("Download all as CSV", "key-terms.csv"), key="download")


def _confidence(view: View, scores: Scores) -> None:
    arm = steps.one_arm(view, scores, arms_with_confidences(scores))
    bands = analysis.confidence(scores, arm)
    if bands.empty:
        advice = "Give each row a words list, with a word and a prob from 0 to 1."
        display.show(markup.finding("These results carry no word confidences.", advice))
        return
    finding = markup.finding(*sentences.confidence(scores, bands))
    display.show(finding, error_tables.confidence(scores, arm, bands), key="confidence")


def _forgiven(scores: Scores) -> None:
    display.show(markup.finding(*sentences.forgiven(scores)))
    if not analysis.forgiven(scores).empty:
        display.show(
            markup.heading("By arm and reason", "Under each reason stand the errors that it would have counted as."),
            error_tables.forgiven_shares(scores),
            markup.heading("Forgiven most often", "Over all arms. A row opens an example."),
            error_tables.commonest_forgiven(scores, _ROWS),
            key="forgiven",
        )
        display.show(display.download("Download all as CSV", "forgiven.csv"), key="download")


def draw(visit: Visit, scores: Scores) -> None:
    tabs = {
        "causes": ("Causes", partial(_causes, scores)),
        "words": (markup.missed_heading(scores), partial(_words, visit.view, scores)),
        "terms": ("Key terms", partial(_key_terms, scores)),
        "confidence": ("Confidence", partial(_confidence, visit.view, scores)),
        "forgiven": ("Forgiven", partial(_forgiven, scores)),
    }
    if not arms_with_confidences(scores):
        del tabs["confidence"]
    steps.tabs(visit.view, tabs)
