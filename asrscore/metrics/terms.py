"""The error rate on key terms: their tokens substituted, deleted or inserted, over their tokens in the references."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from asrscore.align.run import Mask
from asrscore.errors import quoted
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric, precision_and_recall
from asrscore.metrics.term_finder import Term

GROUP_PREFIX = "terms:"


def _mark(group: str, run: Evidence, at: int) -> Marked:
    """As in the published rates on rare words, a term that is written for another word counts only in its precision."""
    alignment = run.words.alignment(at)
    said, written = (run.terms.positions(at, tokens, group) for tokens in (alignment.ref, alignment.hyp))
    errors = [
        number
        for number, step in alignment.numbered_errors
        if (step.hyp_at in written if step.op == "I" else step.ref_at in said)
    ]
    return Marked(alignment, dict.fromkeys(errors, ""))


def _count(group: str, run: Evidence) -> Counts:
    errors, total = np.zeros_like(run.words.words), np.zeros_like(run.words.words)
    for at in run.terms.candidates(run.words):
        total[at] = len(run.terms.positions(at, run.words.refs[at], group))
        if run.words.scripts[at]:
            errors[at] = len(_mark(group, run, at).errors)
    return Counts(errors, total)


def _lacks(group: str, runs: Sequence[Evidence]) -> str:
    words, terms = runs[0].words, runs[0].terms
    if not terms:
        return "there are no key terms"
    if group and group not in terms.groups:
        return f"there is no group {group[:80]!r}; the groups are {quoted(terms.groups, 20)}"
    if any(terms.positions(at, words.refs[at], group) for at in terms.candidates(words)):
        return ""
    return f"no term of {group!r} occurs in the references" if group else "no term occurs in the references"


def _by_term(group: str, run: Evidence, among: Mask) -> list[dict[str, Any]]:
    """A row of counts, recall and precision for each term. A phrase is correct only if all of it is."""
    said: Counter[Term] = Counter()
    written: Counter[Term] = Counter()
    correct: Counter[Term] = Counter()
    for at in filter(among.__getitem__, run.terms.candidates(run.words)):
        alignment = run.words.alignment(at)
        ref_steps = alignment.ref_steps
        for term, span in run.terms.occurrences(at, alignment.ref):
            said[term] += 1
            correct[term] += alignment.script[ref_steps[span[0]] : ref_steps[span[-1]] + 1] == "=" * len(span)
        written.update(term for term, _ in run.terms.occurrences(at, alignment.hyp))
    return [
        {"group": term.group, "term": term.text, **precision_and_recall(said[term], written[term], correct[term])}
        for term in run.terms.terms
        if group in ("", term.group)
    ]


@lru_cache(maxsize=256)
def of_group(group: str) -> Metric:
    """The metric for one group of terms or, given "", for all terms."""
    whose = f"the terms in {group}" if group else "key terms"
    # The label is a pattern.
    in_label = group.replace("{", "{{").replace("}", "}}")
    return Metric(
        name=GROUP_PREFIX + group if group else "terms",
        label=f"Term {{}} ({in_label})" if group else "Term {}",
        meaning=f"The words of {whose} that are wrong, lost or added, per 100 in the references.",
        counted="term word",
        count=partial(_count, group),
        mark=partial(_mark, group),
        lacks=partial(_lacks, group),
        detail=partial(_by_term, group),
    )


METRIC = of_group("")
