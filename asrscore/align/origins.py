"""Where scored tokens came from. It is worked out on demand, for one text, so that scoring need not track it.

Each written word is tokenized alone, and the result is aligned with the tokens of the whole text. They differ only
where a rule looked across a space: "twenty five" gives 20 and 5 alone, so the whole text's 25 comes from both words.
"""

from collections.abc import Callable, Iterable, Sequence

import regex

from asrscore.align.alignment import spans
from asrscore.align.levenshtein import edit_script
from asrscore.normalize.tokens import Tokens
from asrscore.normalize.units import UNSPACED

_WRITTEN_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")


def origins(tokens: Sequence[str], by_word: Iterable[Sequence[str]]) -> list[range]:
    """For each token, the written words that it came from, given the tokens of each word alone."""
    alone = [(token, number) for number, own in enumerate(by_word) for token in own]
    if not alone:
        return [range(0)] * len(tokens)
    word_of = [number for _, number in alone]
    found: list[range] = []
    done = 0
    for run in spans(edit_script([token for token, _ in alone], tokens)):
        found += (range(number, number + 1) for number in word_of[done : run.ref.start])
        # A token that no word gives alone goes with the word before it.
        words = word_of[run.ref] or [word_of[max(run.ref.start - 1, 0)]]
        found += [range(words[0], words[-1] + 1)] * (run.hyp.stop - run.hyp.start)
        done = run.ref.stop
    return found + [range(number, number + 1) for number in word_of[done:]]


def source_spans(text: str, tokens: Sequence[str], tokenize: Callable[[Sequence[str]], Tokens]) -> list[slice]:
    """For each of a text's tokens, the stretch of the text that it was made from."""
    words = list(_WRITTEN_WORD.finditer(text))
    return [
        slice(words[own[0]].start(), words[own[-1]].end()) if own else slice(0, len(text))
        for own in origins(tokens, tokenize([word[0] for word in words]))
    ]
