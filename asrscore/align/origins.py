"""Where scored tokens came from. It is worked out on demand, for one text, so that scoring need not track it.

Each written word is tokenized alone, and the result is aligned with the tokens of the whole text. They differ only
where a rule looked across a space: "twenty five" gives 20 and 5 alone, so the whole text's 25 comes from both words.
"""

from collections.abc import Callable, Iterable, Sequence

import regex

from asrscore.align.alignment import Alignment, spans
from asrscore.align.levenshtein import edit_script
from asrscore.normalize.spelling import TITLES, bare
from asrscore.normalize.units import UNSPACED

# The tokens of each of some words, taken alone.
Tokenize = Callable[[Sequence[str]], Iterable[Sequence[str]]]

WRITTEN_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
# A word that ends a sentence, whatever quotes or brackets close after it.
SENTENCE_END = regex.compile(r"(?<!\b\L<titles>)[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*$", titles=TITLES)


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


def source_spans(text: str, tokens: Sequence[str], tokenize: Tokenize) -> list[slice]:
    """For each of a text's tokens, the stretch of the text that it was made from."""
    words = list(WRITTEN_WORD.finditer(text))
    return [
        slice(words[own[0]].start(), words[own[-1]].end()) if own else slice(0, len(text))
        for own in origins(tokens, tokenize([word[0] for word in words]))
    ]


def parts_of_words(words: Sequence[str], parts: Sequence[str]) -> list[int]:
    """For each written word of a text, which of the text's parts holds it: which turn, segment or timed word.

    The text may differ from its parts, as after a correction. A new word goes with the word before it, unless it
    starts a sentence.

    >>> parts_of_words(["Take", "two", "now.", "Oh,", "thanks"], ["take two", "Thanks!"])
    [0, 0, 0, 1, 1]
    """
    own = [(word, number) for number, part in enumerate(parts) for word in WRITTEN_WORD.findall(part)]
    if not own:
        return [0] * len(words)
    script = script_of_words([word for word, _ in own], words)
    found: list[int] = []
    done = 0
    for op in script:
        if op == "I" and found and not (done < len(own) and SENTENCE_END.search(words[len(found) - 1])):
            found.append(found[-1])
        elif op != "D":
            found.append(own[min(done, len(own) - 1)][1])
        done += op != "I"
    return found


def script_of_words(words: Sequence[str], others: Sequence[str]) -> str:
    """The edit script of two lists of written words, whatever their case and punctuation."""
    return Alignment.of(list(map(_compared, words)), list(map(_compared, others))).script


def _compared(word: str) -> str:
    return bare(word) or word
