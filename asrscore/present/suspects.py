"""The queue of suspect references: a card for each, to listen to and then accept, reject or edit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import regex
from markupsafe import Markup

from asrscore.analysis.suspects import KINDS, open_suspects
from asrscore.analysis.suspects.queue import OTHER_CLIP, Row, owner_of, speaker_of, suggested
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
from asrscore.review.changes import Passage, in_case_of
from asrscore.review.speakers import label_of
from asrscore.scoring import Scores

_SECONDS_BEFORE, _SECONDS_AFTER = 2.0, 2.0
_QUOTED_LETTERS = 400
_ARMS_SHOWN = 4
_OTHER_PLACES, _CONTEXT_LETTERS = 20, 40


def queue(scores: Scores, kind: str = "") -> pd.DataFrame:
    """The suspects of one kind, or of all. A misspelling has one row for all its places."""
    table = open_suspects(scores)
    table = table[table["kind"] == kind] if kind in KINDS else table
    return table[~(table["is_misspelling"] & table.duplicated(["said", "heard"]))]


def finding(scores: Scores, *, of_several: bool = False) -> Finding:
    others = " Each set has a queue of its own; choose one above." if of_several else ""
    if not (places := len(open_suspects(scores))):
        return (
            "No reference of this set is suspect.",
            f"The arms agree against none, except where you have decided.{others}",
        )
    return (
        f"In {counted(places, 'place')} the arms agree with each other against the reference.",
        f"Arms also share mistakes, so listen before you accept. Your files are never changed.{others}",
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


def in_context(text: str, start: int, stop: int) -> tuple[str, str, str]:
    """A few words before these characters, the characters, and a few words after."""
    before, after = text[:start], text[stop:]
    if len(before) > _CONTEXT_LETTERS:
        before = "…" + before[-_CONTEXT_LETTERS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_LETTERS:
        after = after[:_CONTEXT_LETTERS].rsplit(" ", 1)[0] + "…"
    return before, text[start:stop], after


def change(before: str, old: str, new: str, after: str) -> Markup:
    """A stretch of a reference, with what goes struck through and what comes marked."""
    if old and new.startswith(f"{old} "):
        before, old, new = before + old, "", new.removeprefix(old)

    def marked(op: str, text: str) -> Markup:
        shown = text.strip() if len(text) <= _QUOTED_LETTERS else text[:_QUOTED_LETTERS] + "…"
        return Markup(' <i class="{}">{}</i>').format(op, shown) if shown else NOTHING

    return Markup('<p class="change" dir="{}">{}{}{}{}{}</p>').format(
        direction_of(before + old + after) or "ltr",
        before,
        marked("D", old),
        marked("I", new),
        " " if (new or old).endswith(" ") else "",
        after,
    )


def _play(scores: Scores, row: Row, own: Suggestion) -> Markup:
    at, utterance = row["utterance"], scores.corpus.ids[row["utterance"]]
    seconds = timeline(scores, at).seconds(np.array([own.place, own.place + len(own.old)]))
    if seconds is None or row["kind"] == OTHER_CLIP:
        return controls.play_button(utterance)
    start, stop = seconds.tolist()
    return controls.play_button(utterance, max(start - _SECONDS_BEFORE, 0), max(start, stop) + _SECONDS_AFTER)


def _everywhere(scores: Scores, row: Row, own: Suggestion) -> list[tuple[int, regex.Match[str]]]:
    """Each place in the set's references that has the misspelt word, if it is one and has several."""
    found = occurrences(scores.corpus.refs, own.old) if row["is_misspelling"] and own.new.strip() else {}
    places = [(at, each) for at, matches in found.items() for each in matches]
    return places if len(places) > 1 else []


def _other_places(scores: Scores, at: int, own: Suggestion, places: Sequence[tuple[int, regex.Match[str]]]) -> Markup:
    """So that nobody accepts a change everywhere unseen."""
    if not places:
        return NOTHING
    others = [(other, found) for other, found in places if (other, found.start()) != (at, own.place)]
    quotes = (
        Markup("{} <small>{}</small>").format(
            markup.text("".join(in_context(found.string, found.start(), found.end()))),
            markup.text(scores.corpus.ids[other]),
        )
        for other, found in others[:_OTHER_PLACES]
    )
    rest = [f"and {len(others) - _OTHER_PLACES:,} more"] if len(others) > _OTHER_PLACES else []
    return markup.folded(f"Also in {counted(len(others), 'other place')}", markup.bullets([*quotes, *rest]))


def _buttons(accept: Correct, own: Suggestion, places: int) -> Markup:
    reject = Reject(accept.utt, accept.start, accept.old, accept.offset, len(own.before), own.old if places else "")
    buttons = [controls.button("Accept here" if places else "Accept", accept, "a", "decides primary")]
    if places:
        # Each place keeps its own capitals, so those that the suggestion has from this one are dropped.
        new = own.new.lower() if in_case_of(own.old, own.new.lower()) == own.new else own.new
        label = "Accept in both places" if places == 2 else f"Accept in all {places:,} places"
        buttons.append(controls.button(label, Respell(own.old, new), "Shift+A", "decides"))
    buttons.append(controls.button("Reject in all" if places else "Reject", reject, "x", "decides"))
    return join([*buttons, controls.opener("Edit", "correct", "e")])


def card(scores: Scores, row: Row, clips: Mapping[int, Clip]) -> Markup:
    """For a row of `queue`."""
    at, utterance, own = row["utterance"], scores.corpus.ids[row["utterance"]], suggested(scores, row)
    other, places = owner_of(scores, row), _everywhere(scores, row, own)
    passage = Passage.of(scores.corpus, at, slice(own.start, own.start + len(own.passage)))
    accept = controls.correction(utterance, passage, own.corrected, "" if own.old else speaker_of(scores, row))
    whose = f"These words go to {label_of(accept.speaker)}." if accept.speaker else ""
    if other is not None:
        whose = f"What the arms heard is the reference of {scores.corpus.ids[other]}."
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
        markup.note(whose) if whose else _other_places(scores, at, own, places),
        _play(scores, row, own) if at in clips else "",
        _buttons(accept, own, len(places)),
        controls.correction_form(accept, slice(len(own.before), len(own.before + own.new))),
    )
