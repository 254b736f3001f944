"""The error rate on negations, whose loss turns a sentence into its opposite."""

import re
from functools import cache, partial

from asrscore.metrics.metric import Metric
from asrscore.metrics.word_class import Test, WordClass
from asrscore.normalize.spelling import bare

# A pattern for each word. Japanese, Thai and Turkish negate within a word or a phrase, so they are not here.
_NEGATIONS = {
    "ar": "[وف]?(لا|لم|لن|ليس|ليست) بدون أبدا",
    "cs": "ne není nejsou nikdy nic nikdo žádn[ýáé] bez ani",
    "da": "ikke nej ingen intet ingenting aldrig uden hverken",
    "de": "nicht nichts nein kein(e[mnrs]?)? nie niemals niemand(e[mn])? nirgends nirgendwo ohne weder",
    "en": r"no not never none nor neither nobody nothing nowhere without cannot nope nah aint \w+n['’]t",
    "es": "no ni nunca jamás nada nadie ningún ningun[oa] tampoco sin",
    "fr": r"ne n['’]\w* pas non jamais rien aucune? ni sans",
    "hi": "नहीं नही न ना मत बिना",
    "id": "tidak tak bukan belum jangan tanpa nggak",
    "it": "non no né mai niente nulla nessun[oa]? senza neanche nemmeno",
    "ko": r"안 못 (않|없|아니|아닌|아닙|못하|못했|못한)\w*",
    "nb": "ikke nei ingen intet ingenting aldri uten verken",
    "nl": "niet nee geen nooit niets niks niemand nergens zonder noch",
    "pl": "nie nigdy nic nikt żad(en|na|ne|nych) bez ani",
    "pt": "não nem nunca jamais nada ninguém nenhuma? sem",
    "ru": "не нет ни никогда ничего ничто никто нигде нельзя без",
    "sv": "inte nej ingen inget inga ingenting aldrig varken",
    "uk": "не ні немає ніколи нічого ніхто ніде без",
    "vi": "không chưa chẳng đừng",
    "zh": "不 没 沒 无 無",
}


@cache
def _pattern(language: str) -> re.Pattern[str]:
    return re.compile("|".join(_NEGATIONS[language].split()))


def is_negation(token: str, language: str) -> bool:
    """False in a language whose negations are not known.

    >>> is_negation("Don't,", "en"), is_negation("keine", "de"), is_negation("no", "ja")
    (True, True, False)
    """
    return language in _NEGATIONS and _pattern(language).fullmatch(bare(token)) is not None


def _test_for(language: str) -> Test | None:
    return partial(is_negation, language=language) if language in _NEGATIONS else None


_WORDS = WordClass("negations", _test_for)

METRIC = Metric(
    name="negation",
    label="Negation error rate",
    meaning="Negations such as no, not and never that are wrong, lost or added, per 100 in the references.",
    counted="negation",
    count=_WORDS.count,
    mark=_WORDS.mark,
    lacks=_WORDS.lacks,
)
