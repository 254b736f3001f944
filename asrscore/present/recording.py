"""A long recording: its strips, excerpts of it in a list, and the conversation when it is opened."""

import json
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from markupsafe import Markup

from asrscore.analysis import places
from asrscore.errors import counted
from asrscore.present import controls, markup
from asrscore.present.figures import clock, percent, token_name
from asrscore.present.markup import NOTHING, join, open_utterance
from asrscore.present.utterance import Utterance
from asrscore.review.changes import Passage
from asrscore.review.speakers import label_of
from asrscore.stats.student import Floats

_STRIP_BINS = 80
_EXCERPT_WORDS, _CONTEXT_WORDS, _MOST_EXCERPTS = 40, 5, 30


def _seconds(utterance: Utterance, word: int) -> float | None:
    seconds = utterance.timeline.seconds(np.array([utterance.character_at(word)]))
    return None if seconds is None else float(seconds[0])


def _shares(utterance: Utterance) -> tuple[Floats, float]:
    """How far along each word and the end are, by time or else by words; and the recording's seconds, if known."""
    ref = utterance.ref
    seconds = utterance.timeline.seconds(np.append(ref.starts, len(ref.text)))
    if seconds is None or seconds.max() <= 0:
        return np.linspace(0, 1, len(ref) + 1), 0
    return np.maximum.accumulate(np.maximum(seconds, 0)) / seconds.max(), float(seconds.max())


def strips(utterance: Utterance, shown: range | None = None) -> Markup:
    """Each arm's error density along the recording. A click opens that place."""
    scores, at = utterance.scores, utterance.at
    shares, length = _shares(utterance)
    bin_of_word = np.minimum(shares * _STRIP_BINS, _STRIP_BINS - 1).astype(int)
    frame = ""
    if shown:
        frame = f";--from:{shares[shown.start]:.2%};--width:{shares[shown.stop] - shares[shown.start]:.2%}"
    rows = []
    for line, slots in zip(utterance.lines, utterance.error_slots, strict=True):
        counts = np.bincount(bin_of_word[slots // 2], minlength=_STRIP_BINS)
        heights = np.sqrt(np.minimum(counts * _STRIP_BINS / len(utterance.ref.tokens), 1))
        if line.marks is not None and len(line.marks) < _STRIP_BINS:
            heights = np.minimum(counts, 1.0)
        total = scores.totals(line.name)[at]
        rows.append(
            Markup('{}<span class="strip{}" style="--arm:{}{}" aria-label="{}"{}>{}</span><span>{}</span>').format(
                markup.named(line.name, line.color, line.short_name),
                " framed" if shown else "",
                line.color,
                frame,
                f"Where {line.name} errs along the recording",
                open_utterance(utterance.id),
                Markup("".join(f'<i style="--height:{height:.0%}"></i>' for height in heights)),
                percent(100 * scores.errors(line.name)[at] / total if total else None),
            )
        )
    if length:
        ticks = (Markup("<span>{}</span>").format(clock(length * quarter / 4)) for quarter in range(5))
        rows.append(Markup('<span></span><span class="axis">{}</span>').format(join(ticks)))
    words = np.minimum(np.searchsorted(bin_of_word, np.arange(_STRIP_BINS)), len(utterance.ref) - 1)
    tokens = json.dumps(utterance.ref.first_tokens[words].tolist())
    return Markup('<div class="strips" data-places="{}">{}</div>').format(tokens, join(rows))


def _speakers(utterance: Utterance, words: range) -> Markup:
    """In the order in which they first speak there."""
    names = dict.fromkeys(utterance.timeline.speaker(utterance.character_at(word)) for word in words)
    labels = [markup.text(label_of(name)[:40]) for name in names if name]
    return markup.strong(join(labels, ", ")) if labels else NOTHING


def excerpted(utterance: Utterance) -> list[range]:
    """The words that a list shows: those around each place that is asked for, or else around the first error."""
    words, stretches = range(len(utterance.ref)), utterance.stretches
    if not (utterance.is_narrowed and stretches):
        start = max(stretches[0].start // 2 - _CONTEXT_WORDS, 0) if stretches else 0
        return [words[start : start + _EXCERPT_WORDS]]
    found: list[range] = []
    for stretch in stretches[:_MOST_EXCERPTS]:
        start = max(stretch.start // 2 - _CONTEXT_WORDS, 0)
        stop = min(stretch.stop // 2 + _CONTEXT_WORDS, start + 2 * _EXCERPT_WORDS)
        if found and start <= found[-1].stop:
            start = found.pop().start
        found.append(words[start:stop])
    return found


def excerpts(utterance: Utterance, shown: Sequence[range], link: Markup) -> Markup:
    parts = [strips(utterance)]
    for words in shown:
        seconds, token = _seconds(utterance, words.start), utterance.token_at(words.start)
        where = f"From word {words.start + 1:,}" if seconds is None else clock(seconds)
        first = next((each.start // 2 for each in utterance.stretches if each.start // 2 in words), None)
        head = Markup("<header><a{}>{}</a>{}</header>").format(
            open_utterance(utterance.id, token if first is None else utterance.token_at(first)),
            where,
            _speakers(utterance, words),
        )
        parts.append(Markup('<section class="passage">{}{}</section>').format(head, utterance.diff(words)))
    label = f"Read all {counted(len(utterance.ref.tokens), token_name(utterance.scores))}"
    if utterance.is_narrowed and (unshown := utterance.stretches[_MOST_EXCERPTS:]):
        label = f"Step through the other {counted(len(unshown), 'place')}"
        link = open_utterance(utterance.id, utterance.token_at(unshown[0].start // 2))
    return join([*parts, Markup('<button class="more"{}>{}</button>').format(link, label)])


def part_at(utterance: Utterance, word: int) -> tuple[list[list[range]], int]:
    """The recording's parts, each a list of passages, and which holds this word."""
    parts = places.parts(places.passages(utterance.ref, utterance.timeline))
    return parts, max(bisect_right([part[0].start for part in parts], word) - 1, 0)


def _passage(utterance: Utterance, words: range, current: range | None, here: int | None) -> Markup:
    seconds, span = _seconds(utterance, words.start), utterance.ref.span(words)
    head, form = [_speakers(utterance, words[:1])], NOTHING
    if seconds is not None and utterance.clip:
        play = Markup('<button class="time" data-play="{}" title="Play from here">▶ {}</button>')
        head.append(play.format(json.dumps([seconds, None]), clock(seconds)))
    elif seconds is not None:
        head.append(Markup("<span>{}</span>").format(clock(seconds)))
    if utterance.showing.is_editable and utterance.is_as_written:
        head.append(controls.opener("Edit", "correct", "e", "Correct this passage of the reference"))
        passage = Passage.of(utterance.scores.corpus, utterance.at, span)
        form = controls.correction_form(controls.correction(utterance.id, passage, passage.text))
    return Markup('<section class="passage"><header>{}</header>{}{}</section>').format(
        join(head), form, utterance.diff(words, current, here, is_opened=True)
    )


def _sources(utterance: Utterance) -> Markup:
    times, speakers = utterance.timeline.times, utterance.timeline.speakers
    said = [
        f"{what} are those of {known.arm}."
        for what, known in (("Speakers", speakers), ("Times", times))
        if known and known.arm
    ]
    return markup.note(" ".join(said)) if said else NOTHING


def conversation(
    utterance: Utterance, parts: Sequence[Sequence[range]], number: int, current: range | None, here: int | None
) -> Markup:
    """One part, turn by turn, between the links to the parts around it."""
    earlier = later = NOTHING
    if number:
        link = open_utterance(utterance.id, utterance.token_at(parts[number - 1][-1].start))
        earlier = Markup('<button class="more"{}>↑ Earlier</button>').format(link)
    if number + 1 < len(parts):
        start = parts[number + 1][0].start
        seconds = _seconds(utterance, start)
        later = Markup('<button class="more"{}{}>↓ Read on</button>').format(
            open_utterance(utterance.id, utterance.token_at(start)),
            "" if seconds is None else Markup(' data-follows-at="{:.2f}"').format(seconds),
        )
    turns = (_passage(utterance, words, current, here) for words in parts[number])
    return join([earlier, *turns, later, _sources(utterance)])
