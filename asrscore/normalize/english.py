"""English: the rules for any language, with Whisper's contractions and spellings, and without fillers or accents."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

import regex
from whisper_normalizer.basic import remove_symbols_and_diacritics

from asrscore.aloud import Reader
from asrscore.normalize import english_repairs as repairs
from asrscore.normalize.multilingual import Multilingual, plain_signs
from asrscore.normalize.piecewise import FILLER, WILD, Rules
from asrscore.normalize.whisper import CLITIC, SIMPLE_WORD, package_normalizer

_LATIN_ACCENTED = regex.compile(r"[^\P{Script=Latin}a-zA-Z]\p{M}*|[a-zA-Z]\p{M}+")
_FILLER = re.compile(repairs.FILLERS)
_compiled = cache(regex.compile)


def _repair(text: str, table: Iterable[repairs.Repair]) -> str:
    for repair in table:
        text = _compiled(repair.pattern).sub(repair.replacement, text)
    return text


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return _LATIN_ACCENTED.sub(lambda found: remove_symbols_and_diacritics(found[0]), plain_signs(text))


class English:
    def __init__(self, reader: Reader) -> None:
        package, self._reader = package_normalizer(without=["cause"]), reader
        # Titles are forgiven where the two sides differ, and a possessive is no "is".
        self._contractions = [
            (re.compile(pattern), spelled)
            for pattern, spelled in package.replacers.items()
            if not spelled.endswith(" ") and spelled != " is"
        ]
        self._spellings: dict[str, str] = package.standardize_spellings.mapping | repairs.SPELLINGS
        self._multilingual = Multilingual(
            reader, [token[:-1].title() for token in reader.phrases.tokens if token.endswith(".")]
        )

    def __call__(self, text: str) -> str:
        text = self._multilingual(_repair(" ".join(_plain(text).split()), repairs.TYPED))
        text = " ".join(self._without_fillers(_repair(text, repairs.WORDED).split()))
        for pattern, spelled in self._contractions:
            text = pattern.sub(spelled, text)
        return " ".join(map(self._spelled, _repair(text, repairs.EXPANDED).split()))

    def _without_fillers(self, tokens: list[str]) -> Iterator[str]:
        for at, token in enumerate(tokens):
            is_millimeters = token == "mm" and at > 0 and tokens[at + 1 : at + 2] not in (["hmm"], ["hm"])
            if not _FILLER.fullmatch(token) or (is_millimeters and self._reader.is_number(tokens[at - 1])):
                yield token

    def _spelled(self, token: str) -> str:
        stem = token.removesuffix("'s")
        return self._spellings.get(stem, stem) + token[len(stem) :]


_ACTS_ON_ANY_NEIGHBOUR = re.compile(rf"{repairs.FILLERS}|^[\W_]*(?:'|$)")
_PART = re.compile(r"[a-z]+")
_NO, _DIGITS = "<No.>", "<digits>"
_BONDS = (({CLITIC}, {"done", *repairs.AFTER_IS.split()}), ({"uh"}, {"huh"}), ({_NO}, {_DIGITS}))


def _describe(reader: Reader, word: str) -> tuple[str, Iterable[str]]:
    """As `Rules.describe`: the simplest spelling that normalizes alike, and the traits by which `_BONDS` join it."""
    plain = _plain(word).lower()
    simple = SIMPLE_WORD.fullmatch(plain)
    if simple and _FILLER.fullmatch(simple[1]):
        # After a number, "mm" is a unit and stays.
        return word, [WILD if simple[1] == "mm" else FILLER]
    if not simple and _ACTS_ON_ANY_NEIGHBOUR.search(plain):
        return word, [WILD]
    # Punctuation matters after a number or a title.
    if simple and (plain.isalpha() or not (reader.is_number(simple[1]) or f"{simple[1]}." in reader.phrases.tokens)):
        return simple[1], [simple[1]]
    traits = {CLITIC: "'" in plain, _NO: plain.endswith("no."), _DIGITS: plain[:1].isdigit()}
    return word, [*_PART.findall(plain)[:1], *(trait for trait, has_it in traits.items() if has_it)]


def english(language: str) -> Rules:
    reader = Reader("en")
    return Rules(English(reader), describe=partial(_describe, reader), bonds=_BONDS, reader=reader)
