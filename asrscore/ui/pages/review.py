"""Deciding suspect references, and what the corrections and notes have come to."""

from functools import partial

from markupsafe import Markup

from asrscore.analysis.suspects import open_suspects
from asrscore.errors import counted
from asrscore.present import controls, markup, review_tables, suspects
from asrscore.present.view import View
from asrscore.review.actions import Reopen, Undo
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import display, steps
from asrscore.ui.pages.errors import find_causes

_SUSPECTS_PER_PAGE, _ROWS_PER_PAGE = 15, 50


def _undo(visit: Visit) -> Markup:
    """For the project's latest step."""
    if not visit.state.history:
        return markup.NOTHING
    step = visit.state.history[-1]
    return controls.button(display.icon("undo") + "Undo", Undo(step.key), "u", "action", f"Undo: {step.label}")


def _queue(visit: Visit, scores: Scores) -> None:
    if len(scores.arms) < 2:
        advice = "You can still correct any reference on the Utterances page."
        display.show(markup.finding("Finding suspect references needs two arms or more.", advice))
        return
    find_causes(scores.by("wer"))
    view = visit.view
    table = suspects.queue(scores, view.kind)
    table = suspects.queue(scores) if table.empty else table
    page = steps.page_of(view, len(table), _SUSPECTS_PER_PAGE)
    actions = [_undo(visit)]
    if edits := sum(len(review.edits) for review in scores.corpus.reviews.values()):
        to_effect = View("review", tab="corrections").address()
        actions.append(display.link(f"See what {counted(edits, 'correction')} did", to_effect, "difference"))
    if rejected := sum(len(review.confirmed) for review in scores.corpus.reviews.values()):
        actions.append(
            controls.button(display.icon("restart_alt") + f"Reopen {rejected:,} rejected", Reopen(), kind="action")
        )
    if len(open_suspects(scores)):
        actions += [display.download("CSV", "suspect-references.csv", "Download all suspects."), controls.key_list()]
    cards = (suspects.card(scores, row, visit.audio.clips) for row in table[page.rows].to_dict("records"))
    toolbar = Markup('<div class="toolbar spread">{}{}</div>').format(
        suspects.kinds(scores, view) if len(table) else "", display.actions(*actions)
    )
    display.show(
        markup.finding(*suspects.finding(scores, of_several=len(visit.sets) > 1)), toolbar, *cards, key="suspects"
    )
    steps.pagination(page)


def _corrections(visit: Visit, scores: Scores) -> None:
    edits = review_tables.edits_of(scores.corpus)
    effect = markup.finding(
        "No reference has been corrected.",
        "Accept a suspect, press Edit on any utterance, or replace a misspelling here.",
    )
    actions = [_undo(visit)]
    if scores.is_corrected:
        effect = markup.finding(*review_tables.effect(scores)) + review_tables.before_and_after(scores)
    if outdated := sum(len(review.outdated) for review in scores.corpus.reviews.values()):
        effect += markup.callout(f"A newer file has put {counted(outdated, 'correction')} out of effect.", "warning")
    if any(corpus.corrections for corpus in visit.sets):
        actions.append(
            display.download("Corrections alone", "corrections.csv", "Those of all sets, as --corrections reads them.")
        )
    actions += [
        display.download("All references, CSV", "references.csv", "This set's, with the corrections made."),
        display.download("All references, JSON lines", "references.jsonl", "This set's, with the corrections made."),
        display.chooser("Import corrections", "upload_file", Markup("data-corrections")),
    ]
    page = steps.page_of(visit.view, len(edits), _ROWS_PER_PAGE)
    listed = [markup.heading(counted(len(edits), "correction")), review_tables.corrections(scores, edits[page.rows])]
    display.show(
        effect, controls.respelling_form(), display.actions(*actions), *(listed if edits else ()), key="corrections"
    )
    steps.pagination(page)


def _notes(visit: Visit, scores: Scores) -> None:
    positions = review_tables.annotated(scores.corpus)
    if not positions:
        advice = "Press Note on any utterance to write one, to tag it, or to exclude it."
        display.show(markup.finding("There are no notes yet.", advice), display.actions(_undo(visit)), key="notes")
        return
    page = steps.page_of(visit.view, len(positions), _ROWS_PER_PAGE)
    display.show(
        markup.finding(
            f"You have noted, tagged or excluded {counted(len(positions), 'utterance')}.",
            "A row opens it. Each tag is a field, to filter and slice by.",
        ),
        display.actions(_undo(visit), display.download("Notes", "notes.csv", "Those of all sets.")),
        review_tables.notes(scores, positions[page.rows]),
        key="notes",
    )
    steps.pagination(page)


def draw(visit: Visit, scores: Scores) -> None:
    tabs = {
        "suspects": ("Suspect references", partial(_queue, visit, scores)),
        "corrections": ("Corrections", partial(_corrections, visit, scores)),
        "notes": ("Notes", partial(_notes, visit, scores)),
    }
    steps.tabs(visit.view, tabs)
