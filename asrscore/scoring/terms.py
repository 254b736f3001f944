"""Key terms: where they occur in the scored tokens, and the errors that fall on them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from asrscore.align import Tokens
from asrscore.corpus import Corpus
from asrscore.scoring.arm import ArmScore, Mask
from asrscore.scoring.text import Tokenizers

# Each term's tokens, by its first token, longest first.
_Index = dict[str, list[list[str]]]


def _index(terms: Sequence[str]) -> _Index:
    index = defaultdict(list)
    for tokens in sorted(map(str.split, set(terms) - {""}), key=len, reverse=True):
        index[tokens[0]].append(tokens)
    return dict(index)


class Terms:
    """The user's list applies everywhere, and a row's own terms to that row."""

    def __init__(self, corpus: Corpus, listed: Sequence[str], languages: Sequence[str], tokenizers: Tokenizers) -> None:
        self._languages = languages
        self._listed = {language: _index(tokenizers[language](listed)) for language in set(languages) if listed}
        rows = [at for at, terms in enumerate(corpus.terms) for _ in terms]
        own = defaultdict(list)
        for at, term in zip(
            rows,
            tokenizers.each([term for terms in corpus.terms for term in terms], [languages[at] for at in rows]),
            strict=True,
        ):
            own[at].append(term)
        self._own = {at: _index(terms) for at, terms in own.items()}

    def __bool__(self) -> bool:
        return bool(self._listed or self._own)

    def apply_to(self, utterance: int) -> bool:
        return bool(self._listed) or utterance in self._own

    def occurrences(self, utterance: int, tokens: Tokens) -> Iterator[tuple[str, range]]:
        listed, own = self._listed.get(self._languages[utterance], {}), self._own.get(utterance, {})
        if listed.keys().isdisjoint(tokens) and own.keys().isdisjoint(tokens):
            return
        for start, token in enumerate(tokens):
            if token in listed or token in own:
                fitting = (
                    term
                    for term in listed.get(token, []) + own.get(token, [])
                    if tokens[start : start + len(term)] == term
                )
                yield from {" ".join(term): range(start, start + len(term)) for term in fitting}.items()

    def positions(self, utterance: int, tokens: Tokens) -> set[int]:
        return {at for _, span in self.occurrences(utterance, tokens) for at in span}


@dataclass
class TermTally:
    """Occurrences by term: in the references, in the outputs, and in both at one place."""

    words: int = 0
    errors: int = 0
    said: Counter[str] = field(default_factory=Counter)
    written: Counter[str] = field(default_factory=Counter)
    correct: Counter[str] = field(default_factory=Counter)

    @property
    def term_wer(self) -> float | None:
        return 100 * self.errors / self.words if self.words else None


def tally_terms(terms: Terms, arm: ArmScore, scored: Mask) -> TermTally:
    tally = TermTally()
    for utterance in filter(terms.apply_to, scored.nonzero()[0].tolist()):
        said = list(terms.occurrences(utterance, arm.refs[utterance].split()))
        written = list(terms.occurrences(utterance, arm.hyps[utterance].split())) if arm.scripts[utterance] else said
        if not said and not written:
            continue
        in_ref, in_hyp = ({at for _, span in found for at in span} for found in (said, written))
        script = arm.alignment(utterance).script if arm.scripts[utterance] else "=" * (max(in_ref) + 1)
        ref_steps = [step for step, op in enumerate(script) if op != "I"]
        hyp_ops = script.replace("D", "")
        tally.words += len(in_ref)
        tally.errors += sum(script[ref_steps[at]] != "=" for at in in_ref) + sum(hyp_ops[at] == "I" for at in in_hyp)
        for term, span in said:
            tally.said[term] += 1
            tally.correct[term] += script[ref_steps[span[0]] : ref_steps[span[-1]] + 1] == "=" * len(span)
        for term, _ in written:
            tally.written[term] += 1
    return tally
