"""One utterance as it is on show: its arms' lines, what is marked on them, and the places to step through."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from asrscore.align.written import WrittenAlignment
from asrscore.align.written_text import WrittenText
from asrscore.analysis import places
from asrscore.analysis.select import EDITS, Marks, Query
from asrscore.analysis.timeline import Timeline, timeline
from asrscore.corpus.audio import Clip
from asrscore.normalize.tokens import Indexes
from asrscore.present.cells import Line
from asrscore.present.diff import Overlay, diff
from asrscore.present.markup import join
from asrscore.present.palette import arm_color
from asrscore.present.short_names import short_arms
from asrscore.review.edits import edited_spans
from asrscore.scoring import Scores
from asrscore.scoring.standings import LONG_WORDS


@dataclass(frozen=True)
class Showing:
    """How utterances are shown. `marks` are the errors in the query's focus. Only the app can play and edit."""

    query: Query
    marks: Marks | None = None
    as_scored: bool = False
    clips: Mapping[int, Clip] = field(default_factory=dict)
    is_editable: bool = False


class _Group(NamedTuple):
    """Lines that chose the same alternatives of the reference. `characters` says where each shown word was written."""

    lines: list[Line]
    characters: Indexes
    overlay: Overlay


class Utterance:
    """Words and slots count in `ref`, which is the reference as the first arm's alignment cuts it."""

    def __init__(self, scores: Scores, at: int, showing: Showing) -> None:
        self.scores, self.at, self.showing, self.id = scores, at, showing, scores.corpus.ids[at]
        self._search = showing.query.searched(scores)
        arms = showing.query.arms
        answering = [arm for arm in arms if scores.settings.missing != "skip" or scores[arm].answered[at]]
        self.lines = list(map(self._line, answering or arms))
        self.ref = self.lines[0].written.ref
        self.clip = showing.clips.get(at)
        # A sentence that is scored by its characters has many tokens, and is still no recording.
        self.is_long = min(len(self.ref), len(self.ref.tokens)) > LONG_WORDS
        # A metric that orders the words in its own way has lost their places in the text.
        self.is_as_written = scores.metric.diff_tokens != "rearranged"
        self.is_edited_by_passage = self.is_long and self.is_as_written

    def _found(self, text: WrittenText) -> Collection[int]:
        return self._search.words_in(text, self.scores.languages[self.at]) if self._search else ()

    def _marks(self, arm: str, written: WrittenAlignment) -> Collection[int] | None:
        """The errors in focus, or else those that the metric counts; of the kind that is asked for."""
        marked, show = self.scores.marked(arm, self.at), self.showing.query.show
        steps: Collection[int] | None = marked.errors if marked else None
        if self.showing.marks is not None:
            steps = self.showing.marks.get((arm, self.at), ())
        if show not in EDITS:
            return steps
        of_kind = set(np.flatnonzero(written.alignment.has_op(show[0].upper())).tolist())
        return of_kind if steps is None else of_kind.intersection(steps)

    def _line(self, arm: str) -> Line:
        scores, written = self.scores, self.scores.written(arm, self.at)
        marks, found, is_missing = (
            self._marks(arm, written),
            self._found(written.hyp),
            not scores[arm].answered[self.at],
        )
        return Line(arm, arm_color(scores, arm), written, marks, found, short_arms(scores)[arm], is_missing)

    @cached_property
    def timeline(self) -> Timeline:
        is_of_use = self.is_as_written and (self.is_long or self.clip)
        return timeline(self.scores, self.at) if is_of_use else Timeline(None, None)

    @cached_property
    def error_slots(self) -> list[Indexes]:
        """For each line, those of its errors in focus."""
        return [self._own(line, places.error_slots(line.written, line.marks)) for line in self.lines]

    def _own(self, line: Line, slots: Indexes) -> Indexes:
        return places.in_words_of(self.ref, line.written, slots)

    @cached_property
    def _hits(self) -> list[range]:
        in_outputs = (self._own(line, line.written.word_slots[sorted(line.found)]) for line in self.lines)
        return places.stretches(self.ref, [2 * np.array(sorted(self._found(self.ref)), dtype=np.intp) + 1, *in_outputs])

    @property
    def sought(self) -> str:
        """What `stretches` are."""
        query = self.showing.query
        if self._hits:
            return "hit"
        return "forgiven place" if query.show == "forgiven" or query.focus.forgiven else "error"

    @property
    def is_narrowed(self) -> bool:
        """Whether the reader asked for particular places, and so wants to see each."""
        return self.showing.marks is not None or self.sought != "error"

    @cached_property
    def stretches(self) -> list[range]:
        """The slots of each place that the search, the focus and the filter ask for."""
        query, written = self.showing.query, [line.written for line in self.lines]
        if self.sought == "hit":
            return self._hits
        if self.sought == "forgiven place":
            forgiven = (
                self._own(line, places.forgiven_slots(line.written, query.focus.forgiven)) for line in self.lines
            )
            return places.stretches(self.ref, list(forgiven))
        if query.show in ("disagree", "worse", "better"):
            return places.where_arms_differ(written, self.error_slots, query.show)
        return places.stretches(self.ref, self.error_slots)

    def token_at(self, word: int) -> int:
        """What the address calls the place of this word."""
        return self.ref.first_tokens.item(word)

    def character_at(self, word: int) -> int:
        return self.ref.starts.item(word) if word < len(self.ref) else len(self.ref.text)

    def _corrected(self, written: WrittenText) -> dict[int, str]:
        corpus = self.scores.corpus
        edits = corpus.review(self.at).edits if self.at in corpus.corrections and self.is_as_written else ()
        return {
            word: f"Corrected from “{edit.old.strip()}”" if edit.old.strip() else "Added by a correction"
            for edit, span in zip(edits, edited_spans(edits), strict=True)
            for word in (written.words_in(span) if edit.new.strip() else ())
        }

    def _group(self, lines: list[Line]) -> _Group:
        written = lines[0].written.ref
        found, corrected, characters = self._found(written), self._corrected(written), written.starts
        if self.showing.as_scored:
            scored = (WrittenAlignment.of_tokens(line.written.alignment) for line in lines)
            lines = [
                replace(line, written=own, found=self._found(own.hyp)) for line, own in zip(lines, scored, strict=True)
            ]
            characters = written.starts[written.word_of(np.arange(len(written.tokens)))]
            found, corrected = self._found(lines[0].written.ref), {}
        stops = np.searchsorted(characters, [self.character_at(stretch.start // 2) for stretch in self.stretches])
        seconds = self.timeline.seconds(characters) if self.clip else None
        return _Group(lines, characters, Overlay(found, corrected, seconds, set(stops.tolist())))

    @cached_property
    def _groups(self) -> list[_Group]:
        by_reference = defaultdict(list)
        for line in self.lines:
            by_reference[tuple(line.written.ref.tokens)].append(line)
        return list(map(self._group, by_reference.values()))

    def diff(
        self, words: range, current: range | None = None, here: int | None = None, *, is_opened: bool = False
    ) -> Markup:
        """Of these words. `current` is the stretch to mark, and `here` the word to bring into view."""
        grids = []
        for lines, characters, overlay in self._groups:
            if current:
                marked = self._among(characters, range(current.start // 2, current[-1] // 2 + 1))
                # The gap after the last word counts as a word.
                overlay = replace(
                    overlay, current=range(marked.start, marked.stop + (current[-1] == 2 * len(self.ref)))
                )
            if here is not None:
                overlay = replace(overlay, here=self._among(characters, range(here, here)).start)
            grids.append(diff(lines, self._among(characters, words), overlay, is_opened=is_opened))
        return join(grids)

    def _among(self, characters: Indexes, words: range) -> range:
        """The same words in another cutting of the text, whose words start at these characters."""
        start, stop = np.searchsorted(characters, list(map(self.character_at, (words.start, words.stop)))).tolist()
        return range(start, stop)

    def forgiven_in(self, shown: Sequence[range]) -> list[tuple[Line, str, str]]:
        """Each forgiven stretch of the outputs among these words: its line, its words and the reason."""
        found = []
        for line in self.lines:
            for ref, written, reason, _ in line.written.alignment.forgiven:
                word = int(self.ref.word_of(min(ref.start, len(self.ref.tokens))))
                if any(words.start <= word <= words.stop for words in shown):
                    said = " ".join(line.written.alignment.ref[ref.start : ref.stop])
                    found.append((line, f"“{' '.join(written)}”" + (f" for “{said}”" if said else ""), str(reason)))
        return found
