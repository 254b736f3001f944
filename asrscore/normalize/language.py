"""Which language each reference is in: by its tag, or else by its text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import regex

from asrscore.normalize.language_tags import SPELLED_AS, language_of_tag

# Plain English is told by these, which spares loading the model.
_ONLY_ENGLISH = frozenset(
    """the and that you with this have are not they she his from what would were there been which their your can him but
    how when who about out please it's don't i'm one two three four five seven eight nine twenty hundred""".split()
)
_ALSO_ENGLISH = frozenset(
    "a all an as at be by for had he her i if in is it me my no of on or so to up was we will".split()
)
_PLAIN_SHARE, _PLAIN_SHARE_OF_A_ROW = 1 / 8, 1 / 25
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 300, 2_000
# How much likelier English is for a text with no accents, such as a list of drugs, than the model makes it.
_ASCII_FAVOUR = 4
# A row is taken for another language than its set's only if it has so many words, and that one is so much likelier.
_ROW_WORDS, _ROW_ODDS = 5, 100
# In an English set, so many rows may lack the usual words before any is looked at.
_ODD_ROWS = 0.015


@cache
def _model() -> tuple[Any, Mapping[str, float]]:
    """The identifier, and the weight of each language: how much of the countries where it is used speak it, by CLDR."""
    from babel.core import get_global
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    weights: Counter[str] = Counter()
    for languages in get_global("territory_languages").values():
        for code, about in languages.items():
            weights[code.partition("_")[0]] += about["population_percent"] * (2 if about["official_status"] else 0.1)
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True), weights


def _odds(text: str) -> dict[str, float]:
    """How likely each language is for this text, weighted by how widely it is spoken."""
    identifier, weights = _model()
    chances = identifier.rank(text.lower() if text.isupper() else text)
    odds = {code: chance * (weights[code] + 1) ** 0.5 for code, chance in chances}
    if text.isascii():
        odds["en"] *= _ASCII_FAVOUR
    return odds


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:_SAMPLE_CHARACTERS].lower().replace("’", "'"))


def _is_plain_english(words: Sequence[str], share: float) -> bool:
    return sum(map(_ONLY_ENGLISH.__contains__, words)) >= share * len(words)


def _is_odd_in_english(words: Sequence[str]) -> bool:
    is_telling = len(words) >= _ROW_WORDS or not all(map(str.isascii, words))
    return (
        is_telling and _ONLY_ENGLISH.isdisjoint(words) and sum(map(_ALSO_ENGLISH.__contains__, words)) < len(words) / 7
    )


def _of_a_row(text: str, usual: str) -> str:
    """The language of one text: `usual`, unless another is far likelier."""
    words = _words(text)
    is_short = len(words) < _ROW_WORDS and text.isascii()
    if is_short or not words or (usual == "en" and _is_plain_english(words, _PLAIN_SHARE_OF_A_ROW)):
        return usual
    odds = _odds(text[:_SAMPLE_CHARACTERS])
    likeliest = max(odds, key=odds.__getitem__)
    return likeliest if odds[likeliest] > _ROW_ODDS * odds[usual] else usual


def judge_languages(texts: Sequence[str]) -> list[str]:
    """A language for each text: that of the texts as a whole, unless it is plainly in another."""
    sample = [text[:_SAMPLE_CHARACTERS] for text in texts[:: len(texts) // _SAMPLE_ROWS + 1]]
    rows = list(map(_words, sample))
    if _is_plain_english([word for row in rows for word in row], _PLAIN_SHARE):
        usual = "en"
        if sum(map(_is_odd_in_english, rows)) <= _ODD_ROWS * len(rows):
            return [usual] * len(texts)
    else:
        odds = _odds(" ".join(dict.fromkeys(sample))[: 10 * _SAMPLE_CHARACTERS])
        usual = max(odds, key=odds.__getitem__)
    if all(_of_a_row(text, usual) == usual for text in sample):
        return [SPELLED_AS.get(usual, usual)] * len(texts)
    return [SPELLED_AS.get(own := _of_a_row(text, usual), own) for text in texts]


def languages_of(refs: Sequence[str], tags: Sequence[object]) -> list[str]:
    """A language per reference: its tag's, or else one that is judged with the other untagged references."""
    known = {tag: language_of_tag(tag) for tag in set(tags)}
    judged = iter(judge_languages([ref for ref, tag in zip(refs, tags, strict=True) if not known[tag]]))
    return [known[tag] or next(judged) for tag in tags]
