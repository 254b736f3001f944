"""A signature is worth nothing if a normalizer's version can stand for two sets of rules."""

import hashlib

import pytest
from test_normalize_english import MORE_EXAMPLES
from test_normalize_piecewise import FIXED_WORDS, ORACLES, random_texts, whole

from asrscore.normalize import NORMALIZERS, Tokenizer
from asrscore.normalize.english_repairs import REPAIRS, SPELLINGS

# When this fails, raise the normalizer's version and add its line. A line that is here never changes, unless the
# texts below did while no normalizer did.
TOKENS_BY_VERSION = {
    "english@3+0.1.15": "ca7cbdcc1bbf8688",
    "multilingual@1": "fc2acfe515129f8c",
    "raw@1": "3e1c5053fcff4955",
    "verbatim@1": "91ca8e0bf4de74cf",
    "whisper@0.1.15": "125fc27c3e533743",
    "whisper-basic@0.1.15": "e4348d681b0ee68d",
    "whisper-transformers@0.1.15": "d1f4f3f431d258c6",
}
OTHER_LANGUAGES = "İZMİR IRMAK c’est ‘élevé’ ＡＢＣ ४२ ٤٢ ไม้ใหม่ 我喜欢猫。 Straße (Musik) [bruit] w~ 2,5 €"
# What may be said for a token decides what is forgiven, so it belongs to the version too.
SPOKEN = "Dr. 21st 3. 1986 2.5 4.800 -5 5-10 1/2 7:45 007 $1.50 20 % 12 km XIV twenty five ещё 圖書館 sœur"


def texts(name):
    """Every rule of `english` has an example, so a new rule is among them."""
    made_up = (text for text in random_texts(3, 1_500, FIXED_WORDS) if whole(ORACLES["whisper"], text) is not None)
    examples = [*(repair.example for repair in REPAIRS), *sorted(SPELLINGS), *MORE_EXAMPLES]
    return [*made_up, OTHER_LANGUAGES, *(examples if name == "english" else [])]


def readings(name, language):
    tokenizer = Tokenizer(name, "auto", language, "auto")
    (tokens,) = tokenizer([SPOKEN])
    places = range(len(tokens)) if tokenizer.reader else []
    return [sorted({reading.letters for reading in tokenizer.reader.readings(tokens, at)}) for at in places]


def digest(name):
    tokens = [list(Tokenizer(name, "auto", language, "auto")(texts(name))) for language in ("en", "tr")]
    said = [readings(name, language) for language in ("en", "de", "fr", "ru", "zh")]
    return hashlib.sha256(ascii([tokens, said]).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", NORMALIZERS)
def test_tokens_change_only_with_the_version(name):
    assert digest(name) == TOKENS_BY_VERSION[f"{name}@{NORMALIZERS[name].version}"]
