"""The error rate on numbers, in digits or in words."""

import string

from asrscore.aloud import Reader
from asrscore.aloud.digits import has_digits
from asrscore.aloud.reading import MINUS
from asrscore.metrics.metric import Metric
from asrscore.metrics.word_class import Test, WordClass

# The languages whose word for one is also their indefinite article.
_ONE_IS_AN_ARTICLE = frozenset("ca da de el es fr hu it nb nl nn no pt ro sv tr".split())
_SIGNS = frozenset((MINUS, "minus", "%", "‰", "percent", *"$€£¥₹"))
_MORE_OFTEN_WORDS = ("a", "o", "oh")


def _test_for(language: str) -> Test:
    reader = Reader(language)
    passed_over = (None, "1") if language in _ONE_IS_AN_ARTICLE else (None,)

    def is_number(token: str) -> bool:
        # The verbatim normalizer keeps case and punctuation.
        word = token.strip(string.punctuation).lower()
        return has_digits(word) or (word not in ("", *_MORE_OFTEN_WORDS) and reader.value(word) not in passed_over)

    return is_number


_WORDS = WordClass("numbers", _test_for, _SIGNS)

METRIC = Metric(
    name="numbers",
    label="Number error rate",
    meaning="Numbers that are wrong, lost or added, per 100 in the references.",
    counted="number",
    count=_WORDS.count,
    mark=_WORDS.mark,
    lacks=_WORDS.lacks,
)
