"""The error rate on one class of words, such as negations, from a test that tells whether a token belongs to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from asrscore.align import Step
from asrscore.align.run import Mask
from asrscore.align.steps import Steps
from asrscore.metrics.metric import Counts, Evidence, Marked
from asrscore.normalize.tokens import Tokens

Test = Callable[[str], object]


@dataclass(frozen=True)
class WordClass:
    """`test_for` gives a language's test, or None for a language whose words it does not know."""

    plural: str
    test_for: Callable[[str], Test | None]
    # Tokens that are part of such a word: a wrong one makes it wrong.
    signs: frozenset[str] = frozenset()

    def _tests(self, run: Evidence) -> dict[str, Test]:
        return {language: cache(test) for language in set(run.languages) if (test := self.test_for(language))}

    def _by_language(self, tokens: Tokens, run: Evidence) -> Iterator[tuple[Mask, Tokens, Test]]:
        """Each language's utterances, their tokens and its test."""
        languages = np.array(run.languages)
        for language, test in run.once_for_set(self._tests).items():
            own = languages == language
            yield own, tokens if own.all() else tokens.take(own.nonzero()[0]), test

    def _flags(self, tokens: Tokens, run: Evidence) -> Mask:
        found = np.zeros(len(tokens.ids), dtype=bool)
        for utterances, own, test in self._by_language(tokens, run):
            found[np.repeat(utterances, tokens.lengths)] = own.flags(test)
        return found

    def _in_both_sides(self, run: Evidence) -> tuple[Mask, Mask]:
        return self._flags(run.words.refs, run), self._flags(run.words.hyps, run)

    def mark(self, run: Evidence, at: int) -> Marked:
        """An error counts if either side of it has such a word: "no" for "know" adds a negation."""
        alignment, (in_refs, in_hyps) = run.words.alignment(at), run.once(self._in_both_sides)
        said, written = in_refs[run.words.refs.starts[at] :], in_hyps[run.words.hyps.starts[at] :]

        def is_of_class(step: Step) -> bool:
            return bool((step.op != "I" and said[step.ref_at]) or (step.op != "D" and written[step.hyp_at]))

        def spoils_a_neighbour(number: int) -> bool:
            around = alignment.span(max(number - 1, 0), min(number + 2, len(alignment.script)))
            return any(step.op == "=" and is_of_class(step) for step in alignment.steps_in(around))

        errors = [
            number
            for number, step in alignment.numbered_errors
            if is_of_class(step) or (self.signs & {step.ref, step.hyp} and spoils_a_neighbour(number))
        ]
        return Marked(alignment, dict.fromkeys(errors, ""))

    def count(self, run: Evidence) -> Counts:
        words, steps = run.words, Steps.of(run.words)
        in_refs, in_hyps = run.once(self._in_both_sides)
        is_sign = self.signs.__contains__
        on_ref = steps.from_refs(in_refs | words.refs.flags(is_sign))
        on_hyp = steps.from_hyps(in_hyps | words.hyps.flags(is_sign))
        errors = steps.count(~steps.is_match & (on_ref | on_hyp))
        # A diff pairs alike words, which may join two of these errors into one.
        for at in np.flatnonzero(errors).tolist():
            errors[at] = len(self.mark(run, at).errors)
        return Counts(errors, words.refs.count(in_refs))

    def lacks(self, runs: Sequence[Evidence]) -> str:
        run = runs[0]
        if run.pipeline.unit == "char":
            return f"{self.plural} are words, and the unit is characters"
        if not run.once_for_set(self._tests):
            return f"the {self.plural} of this language are not known"
        has_any = any(any(map(test, own.frequencies())) for _, own, test in self._by_language(run.words.refs, run))
        return "" if has_any else f"the references have no {self.plural}"
