"""An utterance as a card: its id and counts, its diff, and the text as it was written."""

from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from asrscore.analysis.select import Marks
from asrscore.errors import counted
from asrscore.present import markup
from asrscore.present.diff import Line, diff
from asrscore.present.figures import TOKEN_NAMES, percent
from asrscore.present.markup import NOTHING, join, open_utterance
from asrscore.present.palette import arm_color
from asrscore.present.short_names import short_arms
from asrscore.read import names
from asrscore.scoring import Scores
from asrscore.scoring.standings import LONG_WORDS

_EXCERPT_WORDS, _WINDOW_WORDS, _LEAD_IN_WORDS = 40, 160, 6
_STRIP_BINS = 80
_ORIGINAL_LETTERS = 1_200
_MAX_FACTS, _MAX_FORGIVEN = 6, 12


def _line(scores: Scores, arm: str, at: int, marks: Marks | None) -> Line:
    """With no errors in focus, those that the metric counts are marked, unless it counts all."""
    marked, total = scores.marked(arm, at), scores.totals(arm)[at]
    counted_steps = marked.errors if marked else None
    return Line(
        arm,
        arm_color(scores, arm),
        marked.alignment if marked else scores.alignment(arm, scores.corpus.ids[at]),
        counted_steps if marks is None else marks.get((arm, at), ()),
        short_arms(scores)[arm],
        100 * scores.errors(arm)[at] / total if total else None,
    )


def _lines(scores: Scores, arms: Sequence[str], at: int, marks: Marks | None) -> list[Line]:
    shown = [arm for arm in arms if scores.settings.missing != "skip" or scores[arm].answered[at]] or arms
    return [_line(scores, arm, at, marks) for arm in shown]


def play_button(utterance: str) -> Markup:
    return Markup('<button class="play" data-play="{0}" aria-label="Play {0}">▶ Play</button>').format(utterance)


def _header(scores: Scores, arms: Sequence[str], at: int, link: Markup, *, playable: bool) -> Markup:
    corpus = scores.corpus
    facts = [
        (name, values[at])
        for name, values in corpus.meta.items()
        if values[at] and names.canonical(name) not in names.AUDIO
    ]
    shown_facts = (
        Markup("<span><small>{}</small> {}</span>").format(name[:30], markup.text(value[:40]))
        for name, value in facts[:_MAX_FACTS]
    )
    counts = (
        Markup('<span class="arm" style="--arm:{}" title="{}: {} S, {} D, {} I">{}</span>').format(
            arm_color(scores, arm),
            arm,
            *scores[arm].edits[:, at],
            f"{scores.errors(arm)[at]:,}" if scores[arm].answered[at] else "missing",
        )
        for arm in arms
    )
    return Markup(
        '<header><h3{}>{}</h3>{}<span class="facts">{}</span><span class="counts">'
        "<small>errors</small>{}</span></header>"
    ).format(link, markup.text(corpus.ids[at]), play_button(corpus.ids[at]) * playable, join(shown_facts), join(counts))


def _around(text: str, share: float) -> Markup:
    start = int(len(text) * share) if len(text) > _ORIGINAL_LETTERS else 0
    stop = start + _ORIGINAL_LETTERS
    return Markup('<div dir="auto">{}</div>').format("…" * (start > 0) + text[start:stop] + "…" * (stop < len(text)))


def _forgiven(scores: Scores, arms: Sequence[str], at: int, share: float) -> Markup:
    """The reasons, for those who cannot hover over the diff. In a long recording, from the place on show."""
    lines = []
    for arm in arms:
        ref = scores[arm].refs[at] if at in scores[arm].forgiven else []
        later = [each for each in scores[arm].forgiven.get(at, ()) if each.ref.stop >= share * len(ref)]
        said = (
            Markup("“{}”{} ({})").format(
                markup.text(" ".join(written)),
                Markup(" for “{}”").format(markup.text(" ".join(ref[own.start : own.stop]))) if own else "",
                reason,
            )
            for own, written, reason, _ in later[:_MAX_FORGIVEN]
        )
        if later:
            lines.append(Markup("Forgiven for {}: {}").format(markup.text(arm), join(said, ", ")))
    return markup.bullets(lines)


def _originals(scores: Scores, arms: Sequence[str], at: int, share: float) -> Markup:
    rows: list[tuple[Sequence[object], Markup]] = [
        (["reference", _around(scores.corpus.refs[at], share), _around(scores.refs.text(at), share)], NOTHING)
    ]
    for arm in arms:
        output = scores.corpus.run(arm).transcripts.texts[at]
        written = markup.chip("missing") if output is None else _around(output, share)
        rows.append(([markup.arm_name(scores, arm), written, _around(scores[arm].hyps.text(at), share)], NOTHING))
    table = markup.table(["", "As written", "As scored"], rows, text_columns=3, kind="originals")
    return Markup("<details><summary>Original text</summary>{}{}</details>").format(
        table, _forgiven(scores, arms, at, share)
    )


def _strips(lines: Sequence[Line], utterance: str, window: range) -> Markup:
    """Each arm's error density along the recording; a click opens that place."""
    strips = []
    for line in lines:
        words = max(len(line.alignment.ref), 1)
        counts = np.bincount(
            np.minimum(line.error_places() * _STRIP_BINS // words, _STRIP_BINS - 1), minlength=_STRIP_BINS
        )
        is_sparse = line.marks is not None and len(line.marks) < _STRIP_BINS
        heights = np.minimum(counts, 1) if is_sparse else np.sqrt(np.minimum(counts * _STRIP_BINS / words, 1))
        bins = Markup("".join(f'<i style="--height:{height:.0%}"></i>' for height in heights))
        strips.append(
            Markup(
                '{}<span class="strip" style="--arm:{};--from:{:.2%};--width:{:.2%}" '
                'data-words="{}"{}>{}</span><span>{}</span>'
            ).format(
                markup.named(line.name, line.color, line.short_name),
                line.color,
                window.start / words,
                len(window) / words,
                words,
                open_utterance(utterance),
                bins,
                percent(line.rate),
            )
        )
    return Markup('<div class="strips">{}</div>').format(join(strips))


def _jumps(places: np.ndarray, utterance: str, place: int, window: range, words: int) -> Markup:
    earlier, later = places[places < place], places[places > place]
    targets: dict[str, list[int]] = {
        "← Previous error": earlier[-1:].tolist(),
        "Next error →": later[:1].tolist(),
        "Read on ⇥": [window.stop] if window.stop < words else [],
    }
    buttons = (
        Markup("<button{}>{}</button>").format(open_utterance(utterance, to[0]) if to else Markup(" disabled"), label)
        for label, to in targets.items()
    )
    return Markup('<nav>{}<span class="note">{:,}–{:,} of {:,}</span></nav>').format(
        join(buttons), window.start + 1, window.stop, words
    )


def card(
    scores: Scores,
    arms: Sequence[str],
    at: int,
    *,
    marks: Marks | None = None,
    playable: bool = False,
    place: int | None = None,
    link: Markup | None = None,
) -> Markup:
    """A long recording shows an excerpt; opened at a `place`, it shows more, with jumps between errors."""
    lines, utterance = _lines(scores, arms, at, marks), scores.corpus.ids[at]
    words = len(lines[0].alignment.ref)
    link = link or (open_utterance(utterance) if place is None else NOTHING)
    body, start = NOTHING, 0
    if words <= LONG_WORDS:
        body = diff(lines)
    else:
        places = np.unique(np.concatenate([line.error_places() for line in lines]))
        centre = min(place or int(places[0] if len(places) else 0), words)
        start = max(centre - _LEAD_IN_WORDS, 0)
        window = range(words)[start : start + (_EXCERPT_WORDS if place is None else _WINDOW_WORDS)]
        body = _strips(lines, utterance, window)
        if place is not None:
            body += _jumps(places, utterance, centre, window, words)
        body += diff(lines, start, len(window))
        if place is None:
            body += Markup('<button class="more"{}>Read all {}</button>').format(
                link, counted(words, TOKEN_NAMES[scores.rate_name])
            )
    header = _header(scores, arms, at, link, playable=playable)
    return Markup('<article class="card">{}{}{}</article>').format(
        header, body, _originals(scores, arms, at, start / max(words, 1))
    )
