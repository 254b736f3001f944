"""What the user's review has come to: the scores before and after it, the corrections, and the notes."""

from collections.abc import Sequence

from markupsafe import Markup

from asrscore.corpus import Corpus
from asrscore.corpus.review import Edit
from asrscore.errors import counted
from asrscore.present import controls, markup, verdicts
from asrscore.present.cards import tag_chips
from asrscore.present.figures import Finding, percent, points
from asrscore.present.markup import NOTHING, go, join
from asrscore.present.short_names import in_short
from asrscore.present.suspects import change, in_context
from asrscore.present.view import View
from asrscore.review.actions import Revert
from asrscore.review.speakers import label_of
from asrscore.scoring import Scores, Standings

_ROWS_IN_REPORT = 500


def effect(scores: Standings) -> Finding:
    """Of the corrections on the ranking."""
    before = scores.uncorrected()
    leader, earlier = scores.ranked[0], before.ranked[0]
    if len(scores.arms) == 1:
        headline = (
            f"Your corrections take {leader} from {percent(before.rate(leader))} to {percent(scores.rate(leader))}."
        )
    elif leader != earlier:
        headline = f"With your corrections {leader} leads, where {earlier} did."
    elif moved := sum(own != other for own, other in zip(scores.ranked, before.ranked, strict=True)):
        headline = f"{leader} still leads, but your corrections move {counted(moved, 'arm')} in the ranking."
    else:
        headline = "Your corrections leave the ranking as it was."
    detail = "Accepting the arms' own words flatters them, so report both figures."
    return in_short(scores, headline)[0], detail


def before_and_after(scores: Standings) -> Markup:
    before = scores.uncorrected()

    def row(rank: int, arm: str) -> list[object]:
        earlier, now, earlier_rank = before.rate(arm), scores.rate(arm), before.ranked.index(arm) + 1
        moved = markup.chip(f"was {earlier_rank}", "better" if rank < earlier_rank else "worse")
        return [
            markup.ranked_name(scores, rank, arm),
            "" if rank == earlier_rank else moved,
            percent(earlier),
            markup.strong(percent(now)),
            points(None if earlier is None or now is None else now - earlier),
        ]

    rows = ((row(rank, arm), NOTHING) for rank, arm in enumerate(scores.ranked, start=1))
    table = markup.table(["Arm", "", f"{scores.label} before", "After", "Change"], rows, text_columns=2, kind="dense")
    if len(scores.arms) == 1:
        return table
    said = (f"{when}: {verdicts.leader(own)[0]}" for when, own in (("Before", before), ("After", scores)))
    return table + markup.bullets(in_short(scores, *said))


def edits_of(corpus: Corpus) -> list[tuple[int, Edit]]:
    """Those in effect, and those that no longer fit their reference."""
    return [(at, edit) for at, review in corpus.reviews.items() for edit in (*review.outdated, *review.edits)]


def _in_context(corpus: Corpus, at: int, edit: Edit) -> Markup:
    if edit in corpus.review(at).outdated:
        shown = change(edit.before, edit.old, edit.new, edit.after)
        return shown + markup.note("Not in effect: the reference has changed there since.")
    before, _, after = in_context(corpus.as_loaded.refs[at], edit.start, edit.stop)
    speakers = ", ".join(map(label_of, dict.fromkeys(edit.speakers)))
    return change(before, edit.old, edit.new, after) + (markup.note(f"Said by {speakers}") if speakers else NOTHING)


def corrections(scores: Scores, edits: Sequence[tuple[int, Edit]]) -> Markup:
    corpus = scores.corpus

    def row(at: int, edit: Edit) -> tuple[list[object], Markup]:
        take_back = controls.button("Take back", Revert(corpus.ids[at], edit.start, edit.new))
        sought = " ".join(edit.new.split()[:3])
        link = go(View("utterances", utt=corpus.ids[at], search=sought if edit in corpus.review(at).edits else ""))
        return [_in_context(corpus, at, edit), markup.text(corpus.ids[at]), take_back], link

    return markup.table(
        ["Correction", "Utterance", ""], (row(*each) for each in edits), text_columns=2, kind="wraps changes"
    )


def annotated(corpus: Corpus) -> list[int]:
    return [at for at, review in corpus.reviews.items() if review.is_annotated]


def notes(scores: Scores, positions: Sequence[int]) -> Markup:
    def row(at: int) -> tuple[list[object], Markup]:
        review, utterance = scores.corpus.review(at), scores.corpus.ids[at]
        cells: list[object] = [
            markup.text(utterance),
            markup.text(review.note),
            tag_chips(review),
            markup.text(review.excluded),
        ]
        return cells, go(View("utterances", utt=utterance))

    headers = ["Utterance", "Note", "Tags", "Excluded, since"]
    return markup.table(headers, map(row, positions), text_columns=4, kind="wraps notes")


def _heading(title: str, scores: Scores, rows: int, *, of_several: bool) -> Markup:
    cut = f"The first {_ROWS_IN_REPORT} of {rows:,}." if rows > _ROWS_IN_REPORT else ""
    return markup.heading(f"{title} in {scores.name}" if of_several else title, cut)


def for_report(scores: Standings) -> Markup:
    parts = [markup.heading(*effect(scores)), before_and_after(scores)] if scores.is_corrected else []
    of_several = len(scores.sets) > 1
    for own in scores.sets.values():
        if edits := edits_of(own.corpus):
            parts += [
                _heading("Corrections", own, len(edits), of_several=of_several),
                corrections(own, edits[:_ROWS_IN_REPORT]),
            ]
        if positions := annotated(own.corpus):
            parts += [
                _heading("Notes", own, len(positions), of_several=of_several),
                notes(own, positions[:_ROWS_IN_REPORT]),
            ]
    return join(parts)
