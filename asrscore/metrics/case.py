"""The share of correctly recognized words that are in another letter case."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from asrscore.align import Alignment
from asrscore.align.run import Mask
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric
from asrscore.metrics.written import WrittenRun, without_dots
from asrscore.normalize.tokens import Vocabulary

_CAUSES = {
    "sentence-start": "The word starts a sentence on either side, so its case may follow from the punctuation.",
    "lost-capital": "Within a sentence, the reference has a capital and the output none: Paris, paris.",
    "extra-capital": "Within a sentence, the output has a capital that the reference lacks, or has elsewhere.",
}
# Text in a script without case may still hold a few Latin names.
_LEAST_CASED = 0.5
_NO_ERROR, _AT_SENTENCE_START, _WITHIN_SENTENCE = range(3)


def _differs(written: WrittenRun, form: Callable[[str], str]) -> Mask:
    """For each step, whether its two words differ in this form."""
    vocabulary = Vocabulary()
    said, heard = (
        side.words.rewriting(lambda word: [form(word)], vocabulary).ids for side in (written.refs, written.hyps)
    )
    return np.asarray(written.steps.from_refs(said) != written.steps.from_hyps(heard))


def _causes(run: Evidence) -> NDArray[np.uint8]:
    """For each step, `_NO_ERROR`, `_AT_SENTENCE_START` or `_WITHIN_SENTENCE`."""
    written = run.once(WrittenRun.of)
    steps, refs, hyps = written.steps, written.refs, written.hyps
    is_wrong = steps.is_match & _differs(written, without_dots)
    is_first_letter = ~_differs(written, lambda word: without_dots(word)[1:])
    at_start = is_first_letter & (steps.from_refs(refs.starts_sentence) | steps.from_hyps(hyps.starts_sentence))
    # In "Um, we left" the capital went to the filler.
    in_doubt = at_start & (steps.from_refs(refs.follows_filler) | steps.from_hyps(hyps.follows_filler))
    return np.select([~is_wrong | in_doubt, at_start], [_NO_ERROR, _AT_SENTENCE_START], _WITHIN_SENTENCE).astype(
        np.uint8
    )


def _count(run: Evidence) -> Counts:
    steps = run.once(WrittenRun.of).steps
    return Counts(steps.count(run.once(_causes) != _NO_ERROR), steps.count(steps.is_match))


def _mark(run: Evidence, at: int) -> Marked:
    written = run.once(WrittenRun.of)
    alignment = Alignment(written.refs.words[at], written.hyps.words[at], written.steps.script(at))
    causes = run.once(_causes)[written.steps.of_utterance(at)]
    steps, ops, errors = alignment.steps, list(alignment.script), {}
    for number in np.flatnonzero(causes != _NO_ERROR).tolist():
        ops[number] = "S"
        if causes[number] == _AT_SENTENCE_START:
            errors[number] = "sentence-start"
        elif steps[number].hyp.islower():
            errors[number] = "lost-capital"
        else:
            errors[number] = "extra-capital"
    return Marked(Alignment(alignment.ref, alignment.hyp, "".join(ops)), errors)


def _lacks(runs: Sequence[Evidence]) -> str:
    text = " ".join(filter(None, runs[0].references.texts))
    letters = list(filter(str.isalpha, text[:: max(len(text) // 10_000, 1)]))
    if sum(letter.lower() != letter.upper() for letter in letters) <= _LEAST_CASED * len(letters):
        return "the references' script has no letter case"
    return "the references are all in one case" if text.islower() or text.isupper() else ""


def _remark(run: Evidence) -> str:
    text = " ".join(filter(None, run.outputs.texts))
    if text.isupper():
        return "writes only capitals"
    return "writes no capitals" if text.islower() else ""


METRIC = Metric(
    name="case",
    label="Case error rate",
    meaning="Of the words that were recognized correctly, the share in another letter case.",
    counted="correct word",
    count=_count,
    mark=_mark,
    lacks=_lacks,
    remark=_remark,
    causes=_CAUSES,
    diff_tokens="written",
)
