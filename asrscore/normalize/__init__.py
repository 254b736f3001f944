"""Text to tokens: the named normalizers, annotations, units and equivalents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import whisper_normalizer

from asrscore.normalize import english, raw, whisper
from asrscore.normalize.annotations import ANNOTATION_MODES
from asrscore.normalize.equivalents import Equivalents
from asrscore.normalize.piecewise import Piecewise, Rules
from asrscore.normalize.units import split_characters, split_unspaced

_PACKAGE_VERSION = whisper_normalizer.__version__


@dataclass(frozen=True)
class Normalizer:
    """`version` changes whenever the tokens can; `annotations` is the mode that it uses by default."""

    rules: Callable[[str], Rules]
    version: str
    annotations: str


NORMALIZERS = {
    "english": Normalizer(english.english, f"1+{_PACKAGE_VERSION}", "known"),
    "raw": Normalizer(raw.raw, "1", "known"),
    "verbatim": Normalizer(raw.verbatim, "1", "keep"),
    "whisper": Normalizer(whisper.stock, _PACKAGE_VERSION, "keep"),
    "whisper-basic": Normalizer(whisper.basic, _PACKAGE_VERSION, "keep"),
    "whisper-transformers": Normalizer(whisper.as_in_transformers, _PACKAGE_VERSION, "keep"),
}


def normalizer_for(choice: str, language: str) -> str:
    return choice if choice != "auto" else "english" if language == "en" else "raw"


def annotations_for(choice: str, normalizer: str) -> str:
    return choice if choice != "auto" else NORMALIZERS[normalizer].annotations


class Tokenizer:
    """Texts of one language to their scored tokens, joined by single spaces."""

    def __init__(
        self, normalizer: str, annotations: str, language: str, unit: str, equivalents: Sequence[Sequence[str]] = ()
    ) -> None:
        normalizer = normalizer_for(normalizer, language)
        self._drop_annotations = ANNOTATION_MODES[annotations_for(annotations, normalizer)]
        self._normalize = Piecewise(NORMALIZERS[normalizer].rules(language), str if unit == "word" else split_unspaced)
        self._finishers: list[Callable[[str], str]] = []
        if equivalents:
            self._finishers.append(Equivalents(map(self._normalize, equivalents)))
        if unit == "char":
            self._finishers.append(split_characters)

    def __call__(self, texts: Sequence[str]) -> list[str]:
        tokenized = self._normalize(list(map(self._drop_annotations, texts)))
        for finish in self._finishers:
            tokenized = list(map(finish, tokenized))
        return tokenized
