"""A signature is worth nothing if a normalizer's version can stand for two sets of rules."""

import hashlib

import pytest
from test_normalize_english import MORE_EXAMPLES
from test_normalize_piecewise import ORACLES, random_texts, whole

from asrscore.normalize import NORMALIZERS, Tokenizer
from asrscore.normalize.english_repairs import REPAIRS, SPELLINGS

# When this fails, raise the normalizer's version and add its line. A line that is here never changes, unless the
# texts below did while no normalizer did.
TOKENS_BY_VERSION = {
    "english@2+0.1.15": "a907ddd412db4421",
    "raw@1": "caef20afdd644633",
    "verbatim@1": "f5008075bf787e7a",
    "whisper@0.1.15": "40c2c574c83c5846",
    "whisper-basic@0.1.15": "f5bb2b0f3f31c227",
    "whisper-transformers@0.1.15": "943418e6109e140a",
}
OTHER_LANGUAGES = "İZMİR IRMAK c’est ‘élevé’ ＡＢＣ ४२ ٤٢ ไม้ใหม่ 我喜欢猫。 Straße (Musik) [bruit] w~ 2,5 €"


def texts():
    """Every rule of `english` has an example, so a new rule is among them."""
    made_up = (text for text in random_texts(3, 1_500) if whole(ORACLES["whisper"], text) is not None)
    examples = (repair.example for repair in REPAIRS)
    return [*made_up, *examples, *sorted(SPELLINGS), OTHER_LANGUAGES, *MORE_EXAMPLES]


def digest(name):
    tokens = [list(Tokenizer(name, "auto", language, "auto")(texts())) for language in ("en", "tr")]
    return hashlib.sha256(ascii(tokens).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", NORMALIZERS)
def test_tokens_change_only_with_the_version(name):
    assert digest(name) == TOKENS_BY_VERSION[f"{name}@{NORMALIZERS[name].version}"]
