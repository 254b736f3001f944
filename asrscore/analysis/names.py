"""Which words of a transcript are names, by its capitals and its tags."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import filterfalse, pairwise

from asrscore.align import Step
from asrscore.analysis.english_words import BACKCHANNELS, FILLED_PAUSE, FUNCTION_WORDS
from asrscore.normalize.spelling import TITLES, bare
from asrscore.read.transcript import Transcript

_CAPITALIZES_NOUNS = frozenset({"de", "gsw", "lb", "nds"})
_TITLES = frozenset(f"{title}." for title in TITLES)
# Where turns run together with no full stop, these begin one with a capital.
_OPENERS = frozenset("yes well hi hello hey bye sorry thanks thank please good great fine now let".split())
_NEVER_NAMES = FUNCTION_WORDS | BACKCHANNELS | _OPENERS
_LOWER_IN_TITLES = frozenset("a an the and or but nor as at by for from in into of on to with".split())
_LONGEST_PARTICLE = 3
_CLITIC = re.compile(r"(?:n't|'(?:s|m|d|ll|re|ve))$")
_JOINT = re.compile(r"[-'./]")


def _is_title_case(words: Sequence[str], language: str) -> bool:
    """Whether capitals say nothing, since only the smallest words lack one. So it is in a text all in capitals."""
    lower = (word for word in words if word.islower() and word[0].isalpha())
    if language == "en":
        return _LOWER_IN_TITLES.issuperset(lower)
    return all(len(word) <= _LONGEST_PARTICLE for word in lower)


def _capitalized_inside(line: str, language: str) -> list[str]:
    words = line.split()
    found = [
        word
        for before, word in pairwise(words)
        if not word.islower() and word[0].isalpha() and word != word.lower() and _goes_on(before)
    ]
    return found if found and not _is_title_case(words, language) else []


def _goes_on(word: str) -> bool:
    """Whether a sentence goes on after it. A vowel sign of an Indic script is a mark."""
    return word[-1] in ",;%" or unicodedata.category(word[-1])[0] in "LMN" or word in _TITLES


def may_be_name(token: str, language: str) -> bool:
    """False for a single letter, and for the English words that are next to never names, such as "I'm" and "OK"."""
    if language != "en":
        return len(token) > 1
    stem = _CLITIC.sub("", token)
    return len(stem) > 1 and stem not in _NEVER_NAMES and not FILLED_PAUSE.fullmatch(stem)


def _forms(word: str) -> Iterator[str]:
    """The tokens that the normalizers may make of a word in lower case."""
    word = word.replace("’", "'")
    yield word
    if not word.isalpha():
        yield from (word.removesuffix("'s"), word.replace(".", ""), *_JOINT.split(_CLITIC.sub("", word)))
    if not word.isascii():
        yield "".join(letter for letter in unicodedata.normalize("NFKD", word) if not unicodedata.combining(letter))


def _by_capitals(transcript: Transcript, language: str) -> list[str]:
    text = transcript.text
    if language in _CAPITALIZES_NOUNS or not _has_case(text):
        return []
    # A cue or a line may begin a sentence with no full stop before it.
    lines = [segment.text for segment in transcript.segments] or text.splitlines()
    found = [bare(word) for line in lines for word in _capitalized_inside(line, language)]
    found = [word for word in found if may_be_name(word, language)]
    if not found:
        return []
    # A word that is as often in lower case is an ordinary one: "GP at Hand", "my hand".
    written = Counter(text.split())
    return [
        word for word, count in Counter(found).items() if count > sum(written[word + mark] for mark in ("", *",.?"))
    ]


def _has_case(text: str) -> bool:
    """Whether it has both capitals and small letters."""
    return text != text.lower() and text != text.upper()


def name_tokens(transcript: Transcript, language: str) -> frozenset[str]:
    """The tokens, in lower case, of the words that are capitalized inside a sentence or tagged as names.

    >>> sorted(name_tokens(Transcript("Then I met Dr. Raman in Leeds, OK?"), "en"))
    ['dr', 'leeds', 'raman']
    """
    words = _by_capitals(transcript, language)
    if transcript.word_list:
        words += map(bare, transcript.tagged_names)
    return frozenset(form for word in words for form in _forms(word) if may_be_name(form, language))


class _NameTokens:
    """Those of one transcript. Most errors are on no name, so they are worked out only once one may be."""

    def __init__(self, transcript: Transcript, language: str) -> None:
        self._transcript, self._language = transcript, language
        self._with_capitals: str | None = None
        self._tokens: frozenset[str] | None = None

    def __contains__(self, token: object) -> bool:
        if self._with_capitals is None:
            words = filterfalse(str.islower, self._transcript.text.split()[1:])
            self._with_capitals = " ".join(words).lower().replace(".", "")
        is_plain = self._with_capitals.isascii() and not self._transcript.word_list
        if is_plain and str(token).replace(".", "") not in self._with_capitals:
            return False
        if self._tokens is None:
            self._tokens = name_tokens(self._transcript, self._language)
        return token in self._tokens


class Names:
    """The names of one utterance. The output's are taken only where the reference has no case to tell by."""

    def __init__(self, reference: Transcript, output: Transcript | None, language: str) -> None:
        self._language, has_case = language, _has_case(reference.text)
        self._said: Container[str] = _NameTokens(reference, language) if has_case or reference.word_list else ()
        self._heard: Container[str] = _NameTokens(output, language) if output and not has_case else ()

    def among(self, steps: Sequence[Step]) -> tuple[int, ...]:
        """Which of these errors fall on a name."""
        return tuple([number for number, step in enumerate(steps) if self._is_on_name(step)])

    def _is_on_name(self, step: Step) -> bool:
        word = bare(step.ref or step.hyp)
        if not may_be_name(word, self._language):
            return False
        return word in self._said or (step.op == "S" and bare(step.hyp) in self._heard)
