"""The queue of suspect references: a card for each, to listen to and then accept, reject or edit."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from asrscore.analysis.suspects import KINDS, open_suspects
from asrscore.analysis.suspects.queue import OTHER_CLIP, Row, owner_of, suggested
from asrscore.analysis.suspects.wording import Suggestion
from asrscore.analysis.timeline import timeline
from asrscore.corpus.audio import Clip
from asrscore.errors import counted
from asrscore.normalize.finding import occurrences
from asrscore.present import controls, markup
from asrscore.present.direction import direction_of
from asrscore.present.figures import Finding
from asrscore.present.markup import NOTHING, go_to_utterances, join
from asrscore.present.view import View
from asrscore.review.actions import Correct, Reject, Respell
from asrscore.scoring import Scores

_SECONDS_BEFORE, _SECONDS_AFTER = 2.0, 2.0
_QUOTED_LETTERS = 400
_ARMS_SHOWN = 4


def queue(scores: Scores, kind: str = "") -> pd.DataFrame:
    """The suspects of one kind, or of all. A misspelling has one row for all its places."""
    table = open_suspects(scores)
    table = table[table["kind"] == kind] if kind in KINDS else table
    return table[~(table["is_misspelling"] & table.duplicated(["said", "heard"]))]


def finding(scores: Scores) -> Finding:
    if not (places := len(open_suspects(scores))):
        return "No reference is suspect.", "Nowhere do the arms agree against it, but where you have decided."
    return (
        f"In {counted(places, 'place')} the arms agree with each other against the reference.",
        "Arms also share mistakes, so listen before you accept. Your files are never changed.",
    )


def kinds(scores: Scores, view: View) -> Markup:
    """Links to the suspects of each kind, with the places that each has."""
    counts = open_suspects(scores)["kind"].value_counts()
    choices = [("", "all", "Those that matter most come first.", counts.sum())]
    choices += [(kind, kind, meaning, counts[kind]) for kind, meaning in KINDS.items() if kind in counts]
    chosen = view.kind if view.kind in counts else ""
    link = Markup('<a class="chip{0}" href="{1}" data-go="{1}" title="{2}">{3} <b>{4}</b></a>')
    links = (
        link.format(
            " better" if kind == chosen else "", replace(view, kind=kind, p=1).address(), meaning, label, f"{count:,}"
        )
        for kind, label, meaning, count in choices
    )
    return Markup('<p class="kinds">{}</p>').format(join(links))


def change(before: str, old: str, new: str, after: str) -> Markup:
    """A stretch of a reference, with what goes struck through and what comes marked."""

    def marked(op: str, text: str) -> Markup:
        shown = text.strip() if len(text) <= _QUOTED_LETTERS else text[:_QUOTED_LETTERS] + "…"
        return Markup(' <i class="{}">{}</i>').format(op, markup.text(shown)) if shown else NOTHING

    return Markup('<p class="change" dir="{}">{}{}{}{}{}</p>').format(
        direction_of(before + old + after) or "ltr",
        before,
        marked("D", old),
        marked("I", new),
        " " if new.endswith(" ") else "",
        after,
    )


def _play(scores: Scores, row: Row, own: Suggestion) -> Markup:
    at, utterance = row["utterance"], scores.corpus.ids[row["utterance"]]
    seconds = timeline(scores, at).seconds(np.array([own.place, own.place + len(own.old)]))
    if seconds is None or row["kind"] == OTHER_CLIP:
        return controls.play_button(utterance)
    start, stop = seconds.tolist()
    return controls.play_button(utterance, max(start - _SECONDS_BEFORE, 0), max(start, stop) + _SECONDS_AFTER)


def _buttons(scores: Scores, row: Row, own: Suggestion) -> Markup:
    utterance = scores.corpus.ids[row["utterance"]]
    places = sum(map(len, occurrences(scores.corpus.refs, own.old).values())) if row["is_misspelling"] else 0
    is_spelling = places > 1 and bool(own.new.strip())
    accept = Correct(utterance, own.start, own.passage, own.corrected)
    buttons = [
        controls.button(
            "Accept here" if is_spelling else "Accept", accept, "a", "decides" if is_spelling else "decides primary"
        )
    ]
    if is_spelling:
        # Each place keeps its own capital.
        new = (
            own.new.lower()
            if own.old[:1].isupper() and own.new[1:] in (own.new[1:].lower(), own.new[1:].upper())
            else own.new
        )
        buttons.append(
            controls.button(f"Accept in all {places:,} places", Respell(own.old, new), "Shift+A", "decides primary")
        )
    reject = Reject(utterance, own.start, own.passage, len(own.before), own.old if is_spelling else "")
    buttons += [
        controls.button("Reject all" if is_spelling else "Reject", reject, "x", "decides"),
        controls.opener("Edit", "correct", "e"),
    ]
    return join(buttons)


def card(scores: Scores, row: Row, clips: Mapping[int, Clip]) -> Markup:
    """For a row of `queue`."""
    at, utterance, own = row["utterance"], scores.corpus.ids[row["utterance"]], suggested(scores, row)
    other = owner_of(scores, row)
    whose = "" if other is None else f"What the arms heard is the reference of {scores.corpus.ids[other]}."
    return Markup(
        '<article class="card suspect" tabindex="-1"{}><header>{}<h3{}{}>{}</h3><span class="note" title="{}">{}</span>'
        '</header>{}{}<p class="buttons">{}{}</p>{}</article>'
    ).format(
        controls.audio_of(utterance, clips.get(at)),
        Markup('<span class="chip">{}</span>').format(markup.explained(row["kind"], KINDS[row["kind"]])),
        go_to_utterances(scores, scores.ranked[:_ARMS_SHOWN], utt=utterance, at=row["ref_at"]),
        controls.key("o"),
        markup.text(utterance),
        "" if row["kind"] == OTHER_CLIP else ", ".join(row["steps"]),
        f"{row['agree']} of {row['arms']} arms",
        change(own.before, own.old, own.new, own.after),
        markup.note(whose) if whose else "",
        _play(scores, row, own) if at in clips else "",
        _buttons(scores, row, own),
        controls.correction_form(utterance, own.start, own.passage, own.corrected),
    )
