"""Which language each reference is in: by its tag, or else by its text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import regex

UNKNOWN = "und"

# Plain English is told by these, which spares loading the model.
_ONLY_ENGLISH = frozenset(
    """the and that you with this have are not they she his from what would were there been which their your can him but
    how when who about out please it's don't i'm one two three four five seven eight nine twenty hundred""".split()
)
_PLAIN_SHARE, _PLAIN_SHARE_OF_A_ROW = 1 / 8, 1 / 25
_NO_TAG = ("", "auto", UNKNOWN, "unknown", "none", "null", "n/a", "na")
# Where CLDR spells a language's numbers under another code.
_SPELLED_AS = {"nb": "no", "tl": "fil"}
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 300, 2_000
# How much likelier English is for a text with no accents, such as a list of drugs, than the model makes it.
_ASCII_FAVOUR = 4
# A row is taken for another language than its set's only if it has so many words, and that one is so much likelier.
_ROW_WORDS, _ROW_ODDS = 5, 100
# In an English set, so many rows may lack the usual words before any is looked at.
_ODD_ROWS = 0.05


def _plain(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.lower()))


@cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale, core

    names = {str(code): str(name) for code, name in Locale("en").languages.items()}
    codes = {code: code for code in names if "_" not in code} | dict(core.get_global("language_aliases"))
    return (
        {"mandarin": "zh", "farsi": "fa", "castilian": "es", "普通话": "zh", "cn": "zh", "jp": "ja"}
        | {_plain(name): code for code, name in names.items()}
        | codes
    )


@cache
def _codes_by_own_name() -> dict[str, str]:
    from babel import Locale, localedata
    from unicode_rbnf import RbnfEngine

    codes = filter(localedata.exists, RbnfEngine.get_supported_languages())
    return {_plain(str(Locale.parse(code).language_name)): code for code in codes if "_" not in code}


def language_of_tag(tag: object) -> str | None:
    """`en` for "en-US", "eng" or "American English", and `de` for "Deutsch". None for what names no language."""
    text = _plain(str(tag or "")).strip().strip("<|>")
    if text in _NO_TAG:
        return None
    first, *words = re.split(r"[-_ (),]+", text)
    # A name's last word is the language, as in "Swiss French"; a tag starts with it.
    candidates = [text, *(word for word in reversed(words) if len(word) > 4), first]
    for known in (_codes_by_name, _codes_by_own_name):
        if code := next(filter(None, map(known().get, candidates)), None):
            code = code.partition("_")[0]
            return _SPELLED_AS.get(code, code)
    return None


@cache
def _model() -> tuple[Any, Mapping[str, float]]:
    """The identifier, and the weight of each language: how much of the countries where it is used speak it, by CLDR."""
    from babel.core import get_global
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    readers: Counter[str] = Counter()
    for languages in get_global("territory_languages").values():
        for code, about in languages.items():
            readers[code.partition("_")[0]] += about["population_percent"] * (2 if about["official_status"] else 0.1)
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True), readers


def _odds(text: str) -> dict[str, float]:
    identifier, readers = _model()
    odds = {
        code: chance * (readers[code] + 1) ** 0.5
        for code, chance in identifier.rank(text.lower() if text.isupper() else text)
    }
    odds["en"] *= _ASCII_FAVOUR if text.isascii() else 1
    return odds


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:_SAMPLE_CHARACTERS].lower().replace("’", "'"))


def _is_plain_english(words: Sequence[str], share: float) -> bool:
    return sum(map(_ONLY_ENGLISH.__contains__, words)) >= share * len(words)


def _of_a_row(text: str, usual: str) -> str:
    words = _words(text)
    is_short = len(words) < _ROW_WORDS and text.isascii()
    if is_short or not words or (usual == "en" and _is_plain_english(words, _PLAIN_SHARE_OF_A_ROW)):
        return usual
    odds = _odds(text[:_SAMPLE_CHARACTERS])
    likeliest = max(odds, key=odds.__getitem__)
    return likeliest if odds[likeliest] > _ROW_ODDS * odds[usual] else usual


def judge_languages(texts: Sequence[str]) -> list[str]:
    """That of the texts as a whole, but for those that are plainly in another."""
    sample = [text[:_SAMPLE_CHARACTERS] for text in texts[:: len(texts) // _SAMPLE_ROWS + 1]]
    rows = list(map(_words, sample))
    if _is_plain_english([word for row in rows for word in row], _PLAIN_SHARE):
        usual = "en"
        odd = sum(len(row) >= _ROW_WORDS and not _is_plain_english(row, _PLAIN_SHARE_OF_A_ROW) for row in rows)
        if odd + sum(not "".join(row[:3]).isascii() for row in rows) <= _ODD_ROWS * len(rows):
            return [usual] * len(texts)
    else:
        odds = _odds(" ".join(dict.fromkeys(sample))[: 10 * _SAMPLE_CHARACTERS])
        usual = max(odds, key=odds.__getitem__)
    if all(_of_a_row(text, usual) == usual for text in sample):
        return [_SPELLED_AS.get(usual, usual)] * len(texts)
    return [_SPELLED_AS.get(own := _of_a_row(text, usual), own) for text in texts]


def languages_of(refs: Sequence[str], tags: Sequence[object]) -> list[str]:
    """A language per reference: its tag's, or else one that is judged with the other untagged references."""
    known = {tag: language_of_tag(tag) for tag in set(tags)}
    judged = iter(judge_languages([ref for ref, tag in zip(refs, tags, strict=True) if not known[tag]]))
    return [known[tag] or next(judged) for tag in tags]
