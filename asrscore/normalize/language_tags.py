"""The language that a tag or a name stands for."""

import re
import unicodedata
from functools import cache

UNKNOWN = "und"

_NO_TAG = ("", "auto", UNKNOWN, "unknown", "none", "null", "n/a", "na")
# Where CLDR spells a language's numbers under another code.
SPELLED_AS = {"nb": "no", "tl": "fil"}
_OTHER_NAMES = {"mandarin": "zh", "farsi": "fa", "castilian": "es", "普通话": "zh", "cn": "zh", "jp": "ja"}


def _plain(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.lower()))


@cache
def _codes_by_name() -> dict[str, str]:
    from babel import Locale, core

    names = {str(code): str(name) for code, name in Locale("en").languages.items()}
    codes = {code: code for code in names if "_" not in code} | dict(core.get_global("language_aliases"))
    return _OTHER_NAMES | {_plain(name): code for code, name in names.items()} | codes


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
            return SPELLED_AS.get(code, code)
    return None
