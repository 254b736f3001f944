"""The share of correctly recognized words that are in another letter case."""

from collections.abc import Sequence

import numpy as np

from asrscore.align import Alignment
from asrscore.align.run import Mask
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric
from asrscore.metrics.written import MARK_OF, WrittenRun, without_dots
from asrscore.normalize.tokens import Vocabulary

_CAUSES = {
    "sentence-start": "The word starts a sentence on either side, so its case may follow from the punctuation.",
    "lost-capital": "Within a sentence, the reference has a capital and the output none: Paris, paris.",
    "extra-capital": "Within a sentence, the output has a capital that the reference lacks, or has elsewhere.",
}
# Text in a script without case may still hold a few Latin names.
_LEAST_CASED = 0.5


def _is_miscased(run: Evidence) -> Mask:
    """By step."""
    written, vocabulary = run.once(WrittenRun.of), Vocabulary()
    said, heard = (
        side.words.rewriting(lambda word: [without_dots(word)], vocabulary).ids for side in (written.refs, written.hyps)
    )
    return np.asarray(written.steps.is_match & (written.steps.from_refs(said) != written.steps.from_hyps(heard)))


def _count(run: Evidence) -> Counts:
    steps = run.once(WrittenRun.of).steps
    return Counts(steps.count(run.once(_is_miscased)), steps.count(steps.is_match))


def _mark(run: Evidence, at: int) -> Marked:
    written = run.once(WrittenRun.of)
    sides = (written.refs, written.hyps)
    alignment = Alignment(written.refs.words[at], written.hyps.words[at], written.steps.script(at))
    steps, ops, errors = alignment.steps, list(alignment.script), {}
    for number in np.flatnonzero(run.once(_is_miscased)[written.steps.of_utterance(at)]).tolist():
        step, ops[number] = steps[number], "S"
        starts_sentence = any(
            place == 0 or MARK_OF[side.marks[side.words.starts[at] + place - 1]] not in ("", ",")
            for side, place in zip(sides, (step.ref_at, step.hyp_at), strict=True)
        )
        if starts_sentence and step.ref[1:] == step.hyp[1:]:
            errors[number] = "sentence-start"
        else:
            errors[number] = "lost-capital" if step.hyp.islower() else "extra-capital"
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
    "case",
    "Case error rate",
    "Of the words that were recognized correctly, the share in another letter case.",
    "correct word",
    _count,
    _mark,
    _lacks,
    _remark,
    _CAUSES,
)
