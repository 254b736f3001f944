"""One run's texts to its alignments: tokenized, aligned, forgiven and counted in the unit."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from asrscore.align import AlignedRun
from asrscore.align.alternatives import closest_readings
from asrscore.align.forgiving import Forgiver
from asrscore.align.run import Mask
from asrscore.corpus import Corpus, Run
from asrscore.normalize import Tokenizer
from asrscore.normalize.annotations import may_have_captions
from asrscore.normalize.language_tags import UNKNOWN
from asrscore.normalize.tokens import Tokens
from asrscore.read.transcript import Alternatives, Transcripts
from asrscore.scoring.text import Tokenizers
from asrscore.settings import Settings


class References(NamedTuple):
    """The references as `words`, which are compared, and as the `units` that are counted: words or characters."""

    words: Tokens
    units: Tokens


def _alternatives(transcripts: Transcripts, at: int) -> Alternatives:
    transcript = transcripts[at]
    if transcript is None:
        return (("",),)
    return transcript.alternatives or ((transcript.text,),)


class Aligner:
    def __init__(self, corpus: Corpus, settings: Settings, languages: Sequence[str], tokenizers: Tokenizers) -> None:
        self._corpus, self._settings, self._languages, self._tokenizers = corpus, settings, languages, tokenizers
        self._parts: dict[tuple[int, ...], tuple[Aligner, References]] = {}

    @property
    def _any_tokenizer(self) -> Tokenizer:
        """Units are the same in every language."""
        return self._tokenizers[next(iter(self._languages), UNKNOWN)]

    def _in_units(self, words: Tokens) -> Tokens:
        return self._any_tokenizer.in_units(words)

    @cached_property
    def _forgivers(self) -> list[tuple[Tokenizer, Mask, Forgiver]]:
        """For each language in which something is forgiven, with its utterances."""
        languages = np.array(self._languages)
        return [
            (self._tokenizers[language], languages == language, forgiver)
            for language in dict.fromkeys(self._languages)
            if (forgiver := self._tokenizers.forgiver(language))
        ]

    def references(self) -> References:
        words = self._tokenizers.of_references(self._corpus.ids, self._corpus.refs, self._languages)
        return References(words, self._in_units(words))

    def aligned(self, run: Run, refs: References) -> AlignedRun:
        texts = [text or "" for text in run.transcripts.texts]
        hyps, overflow = self._tokenizers.of_outputs(run.name, self._corpus.ids, texts, self._languages)
        own_refs, hyps = self._with_closest_readings(run, refs.words, hyps)
        aligned = self._forgiven(AlignedRun.of(own_refs, hyps, run.answered), texts)
        if self._settings.unit == "char":
            units = refs.units if own_refs is refs.words else self._in_units(own_refs)
            aligned = aligned.in_characters(units, self._any_tokenizer.characters)
        return aligned.with_overflow(overflow)

    def _part(self, positions: Sequence[int]) -> tuple[Aligner, References]:
        """An aligner for these utterances alone, and their references. All runs share them."""
        if (key := tuple(positions)) not in self._parts:
            ids = tuple(self._corpus.ids[at] for at in positions)
            corpus = Corpus(self._corpus.name, ids, self._corpus.references.taking(positions), ())
            aligner = Aligner(corpus, self._settings, [self._languages[at] for at in positions], self._tokenizers)
            self._parts[key] = aligner, aligner.references()
        return self._parts[key]

    def revised_references(self, earlier: References, positions: Sequence[int]) -> References:
        """`earlier`, with the references at these positions tokenized again."""
        _, part = self._part(positions)
        words = earlier.words.with_rows(positions, part.words)
        is_by_word = earlier.units is earlier.words
        return References(words, words if is_by_word else earlier.units.with_rows(positions, part.units))

    def realigned(self, run: Run, refs: References, earlier: AlignedRun, positions: Sequence[int]) -> AlignedRun:
        """`earlier`, with the utterances at these positions aligned again."""
        aligner, own_refs = self._part(positions)
        part = aligner.aligned(run.taking(positions, ()), own_refs)
        all_refs = earlier.refs.with_rows(positions, part.refs) if self._with_alternatives(run) else refs.units
        return earlier.with_utterances(positions, part, all_refs)

    def _with_alternatives(self, run: Run) -> set[int]:
        sides = (self._corpus.references, run.transcripts)
        return {at for side in sides for at, transcript in side.detailed.items() if transcript.alternatives}

    def _with_closest_readings(self, run: Run, refs: Tokens, hyps: Tokens) -> tuple[Tokens, Tokens]:
        sides = (self._corpus.references, run.transcripts)
        ref_readings, hyp_readings = {}, {}
        for at in self._with_alternatives(run):
            said, heard = (_alternatives(side, at) for side in sides)
            ref_readings[at], hyp_readings[at] = closest_readings(
                said, heard, self._tokenizers[self._languages[at]].words
            )
        return refs.replacing(ref_readings, hyps.vocabulary), hyps.replacing(hyp_readings, hyps.vocabulary)

    def _forgiven(self, run: AlignedRun, texts: Sequence[str]) -> AlignedRun:
        bracketed = may_have_captions(texts)
        for tokenizer, among, forgive in self._forgivers:
            captions = {at: tokenizer.captions(texts[at]) for at in bracketed if among[at] and run.scripts[at]}
            run = forgive(run, among, captions)
        return run
