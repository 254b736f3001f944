"""The punctuation error rate: marks substituted, deleted or inserted, over the marks in the references."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from asrscore.align import Alignment
from asrscore.align.run import Mask
from asrscore.align.steps import Steps
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric, precision_and_recall
from asrscore.metrics.written import MARK_OF, Marks, WrittenRun
from asrscore.normalize.tokens import Indexes
from asrscore.normalize.written import count_with_marks

_NAMES = {".": "period", ",": "comma", "?": "question-mark", "!": "exclamation-mark"}
_CAUSES = {
    name: f"The reference's “{mark}” is lost or written as another mark, or the output adds one."
    for mark, name in _NAMES.items()
}
# An arm that writes no punctuation still has the odd dot, in an address or an initial.
_NEXT_TO_NONE = 0.02
# Of the references. Thai has a mark in a few, and a rate on those would be noise.
_FEWEST_PUNCTUATED = 0.2


def _uncertain_stretches(steps: Steps, said: Marks, heard: Marks) -> list[slice]:
    """A correct word with the errors after it, where words were lost or added and both sides have a mark."""
    is_first = steps.is_match.copy()
    is_first[steps.starts[:-1][np.diff(steps.starts) > 0]] = True
    firsts = np.flatnonzero(is_first)
    if not len(firsts):
        return []
    tests = (steps.is_gap, said > 0, heard > 0, said != heard)
    is_uncertain = np.logical_and.reduce([np.logical_or.reduceat(test, firsts) for test in tests])
    bounds: Indexes = np.column_stack([firsts, np.append(firsts[1:], len(is_first))])[is_uncertain]
    return [slice(start, stop) for start, stop in bounds.tolist()]


def _facing(said: list[int], heard: list[int]) -> list[int]:
    """The output's marks, moved to face like marks of the reference, or else any.

    >>> _facing([0, 1, 2], [2, 0, 0]), _facing([0, 1, 0], [2, 0, 3])
    ([0, 0, 2], [3, 2, 0])
    """
    spare, moved = [mark for mark in heard if mark], [0] * len(said)
    for at, mark in enumerate(said):
        if mark in spare:
            moved[at] = spare.pop(spare.index(mark))
    free = sorted((at for at, mark in enumerate(moved) if not mark), key=lambda at: (not said[at], not heard[at]))
    for at, mark in zip(free, spare, strict=False):
        moved[at] = mark
    return moved


def _marks_by_step(run: Evidence) -> Marks:
    """The mark after each step's words, in a row for the references and one for the outputs.

    Where words were lost or added, which boundary faces which is a guess, so a mark may stand at any of them.
    """
    written = run.once(WrittenRun.of)
    said, heard = written.steps.from_refs(written.refs.marks), written.steps.from_hyps(written.hyps.marks)
    # A mark that is in doubt counts where the other side has it.
    in_ref = written.steps.from_refs(written.refs.doubtful_marks)
    in_hyp = written.steps.from_hyps(written.hyps.doubtful_marks)
    said, heard = (
        np.where((said == 0) & (in_ref == heard), heard, said),
        np.where((heard == 0) & (in_hyp == said), said, heard),
    )
    for stretch in _uncertain_stretches(written.steps, said, heard):
        heard[stretch] = _facing(said[stretch].tolist(), heard[stretch].tolist())
    return np.array([said, heard])


def _count(run: Evidence) -> Counts:
    steps, (said, heard) = run.once(WrittenRun.of).steps, run.once(_marks_by_step)
    return Counts(steps.count(said != heard), steps.count(said > 0))


def _mark(run: Evidence, at: int) -> Marked:
    """The diff has each mark as a token of its own."""
    written = run.once(WrittenRun.of)
    words = Alignment(written.refs.words[at], written.hyps.words[at], written.steps.script(at))
    marks = run.once(_marks_by_step)[:, written.steps.of_utterance(at)].T.tolist()
    ref: list[str] = []
    hyp: list[str] = []
    ops, errors = [], {}
    for step, (own, other) in zip(words.steps, marks, strict=True):
        said, heard = MARK_OF[own], MARK_OF[other]
        ref += filter(None, (step.ref, said))
        hyp += filter(None, (step.hyp, heard))
        ops.append(step.op)
        if said != heard:
            errors[len(ops)] = _NAMES[said or heard]
        if said and heard:
            ops.append("=" if said == heard else "S")
        elif said or heard:
            ops.append("D" if said else "I")
    return Marked(Alignment(ref, hyp, "".join(ops)), errors)


def _by_mark(run: Evidence, among: Mask) -> list[dict[str, Any]]:
    steps = run.once(WrittenRun.of).steps
    said, heard = run.once(_marks_by_step)[:, np.repeat(among, np.diff(steps.starts))]
    counts = np.array([np.bincount(marks, minlength=len(MARK_OF)) for marks in (said, heard, said[said == heard])])
    return [
        {"mark": name, **precision_and_recall(*counts[:, MARK_OF.index(mark)].tolist())}
        for mark, name in _NAMES.items()
    ]


def _lacks(runs: Sequence[Evidence]) -> str:
    texts = [text for text in runs[0].references.texts if text]
    if (punctuated := count_with_marks(texts)) > _FEWEST_PUNCTUATED * len(texts):
        return ""
    return f"the references have {'next to ' if punctuated else ''}no punctuation"


def _remark(run: Evidence) -> str:
    said, heard = np.count_nonzero(run.once(_marks_by_step), axis=1)
    if heard > _NEXT_TO_NONE * said:
        return ""
    return "writes next to no punctuation" if heard else "writes no punctuation"


METRIC = Metric(
    name="punctuation",
    label="Punctuation error rate",
    meaning="Periods, commas, question and exclamation marks that are wrong, lost or added, per 100 in the references.",
    counted="mark",
    count=_count,
    mark=_mark,
    lacks=_lacks,
    remark=_remark,
    causes=_CAUSES,
    detail=_by_mark,
    diff_tokens="written",
)
