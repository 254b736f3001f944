"""An utterance as a card: its id and counts, the user's notes, its diff, and each text in full."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from asrscore.corpus.review import TAG_PREFIX, Review
from asrscore.present import controls, markup, recording
from asrscore.present.direction import direction_of
from asrscore.present.markup import NOTHING, join, open_utterance
from asrscore.present.palette import arm_color
from asrscore.present.utterance import Showing, Utterance
from asrscore.read import names
from asrscore.review.changes import Passage
from asrscore.review.speakers import with_labels
from asrscore.scoring import Scores

_FULL_TEXT_LETTERS = 2_000
_MAX_FACTS, _MAX_FORGIVEN = 6, 12


def _facts(utterance: Utterance) -> Markup:
    facts = [
        (name, values[utterance.at])
        for name, values in utterance.scores.corpus.meta.items()
        if values[utterance.at] and names.canonical(name) not in names.AUDIO and not name.startswith(TAG_PREFIX)
    ]
    fact = Markup("<span><small>{}</small> {}</span>")
    return join(fact.format(name[:30], markup.text(value[:40])) for name, value in facts[:_MAX_FACTS])


def _counts(utterance: Utterance) -> Markup:
    scores, at = utterance.scores, utterance.at
    return join(
        Markup('<span class="arm" style="--arm:{}" title="{}: {} S, {} D, {} I">{}</span>').format(
            arm_color(scores, arm),
            arm,
            *scores[arm].edits[:, at],
            f"{scores.errors(arm)[at]:,}" if scores[arm].answered[at] else "missing",
        )
        for arm in utterance.showing.query.arms
    )


def _header(utterance: Utterance, link: Markup) -> Markup:
    buttons = [controls.play_button(utterance.id)] if utterance.clip else []
    if utterance.showing.is_editable:
        if not utterance.is_edited_by_passage:
            buttons.append(controls.opener("Edit", "correct", "e", f"Correct the reference of {utterance.id}"))
        buttons.append(controls.opener("Note", "note", "t", f"Note, tag or exclude {utterance.id}"))
    return Markup(
        '<header><h3{}{}>{}</h3><span class="buttons">{}</span><span class="facts">{}</span><span class="counts">'
        "<small>errors</small>{}</span></header>"
    ).format(
        link,
        controls.key("o" if link else ""),
        markup.text(utterance.id),
        join(buttons),
        _facts(utterance),
        _counts(utterance),
    )


def tag_chips(review: Review) -> Markup:
    return join((Markup('<span class="chip">{}</span>').format(markup.text(tag)) for tag in review.tags), " ")


def _review(utterance: Utterance) -> Markup:
    corpus, at = utterance.scores.corpus, utterance.at
    review, said = corpus.review(at), []
    if review.excluded:
        said.append(Markup('<span class="chip warning">excluded</span> {}').format(markup.text(review.excluded)))
    if at in corpus.corrections:
        said.append(Markup('<span class="chip better">corrected</span>'))
    if review.tags:
        said.append(tag_chips(review))
    if review.note:
        said.append(markup.text(review.note))
    shown = Markup('<p class="reviewed">{}</p>').format(join(said, " ")) if said else NOTHING
    if not utterance.showing.is_editable:
        return shown
    if not utterance.is_edited_by_passage:
        text = with_labels(corpus.references[at])
        shown += controls.correction_form(controls.correction(utterance.id, Passage(0, corpus.refs[at]), text))
    return shown + controls.note_form(utterance.id, review)


def _forgiven(utterance: Utterance, shown: Sequence[range]) -> Markup:
    """The reasons, for those who cannot hover over the diff."""
    by_arm = defaultdict(list)
    for line, words, reason in utterance.forgiven_in(shown):
        by_arm[line.name].append(f"{words} ({reason})")
    return markup.bullets(f"Forgiven for {arm}: {', '.join(own[:_MAX_FORGIVEN])}" for arm, own in by_arm.items())


def _full_texts(utterance: Utterance) -> Markup:
    scores, at = utterance.scores, utterance.at
    direction = direction_of(scores.corpus.refs[at]) or "auto"

    def cell(text: str | None) -> Markup:
        if text is None:
            return markup.chip("missing")
        cut = text if len(text) <= _FULL_TEXT_LETTERS else text[:_FULL_TEXT_LETTERS] + "…"
        return Markup('<div dir="{}">{}</div>').format(direction, cut)

    rows: list[Sequence[object]] = [["reference", cell(scores.corpus.refs[at]), cell(scores.refs.text(at))]]
    if at in scores.corpus.corrections:
        rows.append(["as loaded", cell(scores.corpus.as_loaded.refs[at]), ""])
    for arm in utterance.showing.query.arms:
        output = scores.corpus.run(arm).transcripts.texts[at]
        rows.append([markup.arm_name(scores, arm), cell(output), cell(scores[arm].hyps.text(at))])
    headers = ["", "As written", "As scored"]
    return markup.table(headers, ((row, NOTHING) for row in rows), text_columns=3, kind="originals")


def _details(utterance: Utterance, shown: Sequence[range]) -> Markup:
    forgiven = _forgiven(utterance, shown)
    if not utterance.is_long:
        return markup.folded("Each text in full", _full_texts(utterance) + forgiven)
    return markup.folded("What was forgiven here", forgiven) if forgiven else NOTHING


def _article(utterance: Utterance, kind: str, link: Markup, body: Markup, shown: Sequence[range]) -> Markup:
    return Markup('<article class="{}" tabindex="-1"{}>{}{}{}{}</article>').format(
        kind,
        controls.audio_of(utterance.id, utterance.clip),
        _header(utterance, link),
        _review(utterance),
        body,
        _details(utterance, shown),
    )


def card(scores: Scores, at: int, showing: Showing, link: Markup | None = None) -> Markup:
    """For a list. A long recording shows excerpts."""
    utterance = Utterance(scores, at, showing)
    link = link or open_utterance(utterance.id)
    if utterance.is_long:
        shown = recording.excerpted(utterance)
        return _article(utterance, "card", link, recording.excerpts(utterance, shown, link), shown)
    whole = range(len(utterance.ref))
    return _article(utterance, "card", link, utterance.diff(whole), [whole])


def _current(utterance: Utterance, place: int) -> int | None:
    """The number of the stretch that starts at this token, or else that holds it."""
    slots = 2 * int(utterance.ref.word_of(place))
    numbered = list(enumerate(utterance.stretches))
    starting = (number for number, each in numbered if utterance.token_at(each.start // 2) == place)
    holding = (number for number, each in numbered if slots in each or slots + 1 in each)
    return next(starting, next(holding, None))


def _stepper(utterance: Utterance, place: int | None, current: int | None) -> Markup:
    starts, sought = [utterance.token_at(each.start // 2) for each in utterance.stretches], utterance.sought
    if current is not None:
        place = starts[current]
    earlier = [] if place is None else starts[: bisect_left(starts, place)]
    later = starts if place is None else starts[bisect_right(starts, place) :]
    buttons = (
        Markup("<button{}{}>{}</button>").format(
            open_utterance(utterance.id, to[0]) if to else Markup(" disabled"), controls.key(shortcut), label
        )
        for label, shortcut, to in ((f"← Previous {sought}", "p", earlier[-1:]), (f"Next {sought} →", "n", later[:1]))
    )
    count = f"{len(starts):,} in all" if current is None else f"{current + 1:,} of {len(starts):,}"
    return Markup('<nav>{}<span class="note" role="status">{}</span></nav>').format(join(buttons), count)


def opened_card(scores: Scores, at: int, showing: Showing, place: int | None = None) -> Markup:
    """At a token of the reference. With none, at the first place that the filters ask for, or else at the start."""
    utterance = Utterance(scores, at, showing)
    ref, stretches = utterance.ref, utterance.stretches
    if place is None and stretches and (utterance.is_narrowed or showing.query.show not in ("all", "errors")):
        place = utterance.token_at(stretches[0].start // 2)
    place = None if place is None else min(place, len(ref.tokens))
    number = None if place is None else _current(utterance, place)
    current = None if number is None else stretches[number]
    here = None if place is None else int(ref.word_of(place))
    if current:
        here = current.start // 2
    stepper = _stepper(utterance, place, number)
    if not utterance.is_long:
        whole = range(len(ref))
        body = (stepper if stretches else NOTHING) + utterance.diff(whole, current, here, is_opened=True)
        return _article(utterance, "card opened", NOTHING, body, [whole])
    parts, part = recording.part_at(utterance, here or 0)
    shown = range(parts[part][0].start, parts[part][-1].stop)
    body = recording.strips(utterance, shown) + stepper + recording.conversation(utterance, parts, part, current, here)
    return _article(utterance, "card opened", NOTHING, body, [shown])
