"""One arm's tokens, edit scripts and counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from asrscore.align import Alignment, edit_script
from asrscore.align.compounds import respell_compounds
from asrscore.align.readings import Slots, closest_readings
from asrscore.corpus import Corpus
from asrscore.corpus.model import Outputs
from asrscore.read.table import Branching
from asrscore.scoring.text import Tokenizers
from asrscore.stats.spread import Indexes

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class ArmScore:
    """An entry per utterance, with a missing output scored as empty. A script is "" where nothing is wrong.

    `refs` is the arm's own only where a reference has alternatives.
    """

    outputs: Outputs
    refs: Sequence[str]
    hyps: Sequence[str]
    scripts: Sequence[str]
    answered: Mask
    words: Indexes
    # Substitutions, deletions and insertions, by utterance.
    edits: Indexes
    _paired: dict[int, str] = field(default_factory=dict)

    @property
    def empty(self) -> Mask:
        """The answers with no token left after normalization."""
        return np.asarray(self.answered & ~np.fromiter(map(bool, self.hyps), dtype=bool, count=len(self.hyps)))

    def alignment(self, utterance: int) -> Alignment:
        """Alike words are paired on first use, since the counts do not need it."""
        ref, hyp, script = self.refs[utterance].split(), self.hyps[utterance].split(), self.scripts[utterance]
        if len(ref) == len(hyp) == len(script) or not script:
            return Alignment(ref, hyp, script or "=" * len(ref))
        if utterance not in self._paired:
            self._paired[utterance] = Alignment.of(ref, hyp, script).script
        return Alignment(ref, hyp, self._paired[utterance])


def _counts(texts: Sequence[str], mark: str) -> Indexes:
    return np.fromiter(map(str.count, texts, repeat(mark)), dtype=np.intp, count=len(texts))


def token_counts(tokenized: Sequence[str]) -> Indexes:
    return _counts(tokenized, " ") + np.fromiter(map(bool, tokenized), dtype=np.intp, count=len(tokenized))


def _slots(text: str) -> Slots:
    return text.slots if isinstance(text, Branching) else ((text,),)


def score_arm(
    corpus: Corpus,
    arm: str,
    refs: Sequence[str],
    languages: Sequence[str],
    tokenizers: Tokenizers,
    *,
    merge_compounds: bool,
) -> ArmScore:
    outputs = corpus.outputs[arm]
    texts = [text or "" for text in outputs]
    hyps = tokenizers.checked(f"arm {arm!r}", corpus.ids, texts, languages)
    if Branching in {*map(type, corpus.refs), *map(type, texts)}:
        refs = list(refs)
        for at, pair in enumerate(zip(corpus.refs, texts, strict=True)):
            if Branching in map(type, pair):
                refs[at], hyps[at] = closest_readings(_slots(pair[0]), _slots(pair[1]), tokenizers[languages[at]])
    scripts = ["" if ref == hyp else edit_script(ref.split(), hyp.split()) for ref, hyp in zip(refs, hyps, strict=True)]
    if merge_compounds:
        for at, script in enumerate(scripts):
            if "D" in script or "I" in script or "SS" in script:
                ref, hyp = refs[at].split(), hyps[at].split()
                if (respelled := respell_compounds(ref, hyp, script)) != hyp:
                    hyps[at], scripts[at] = " ".join(respelled), "" if respelled == ref else edit_script(ref, respelled)
    answered = np.array([text is not None for text in outputs], dtype=bool)
    return ArmScore(
        outputs, refs, hyps, scripts, answered, token_counts(refs), np.array([_counts(scripts, op) for op in "SDI"])
    )
