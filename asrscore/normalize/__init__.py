"""Text to tokens: the named normalizers, annotations, units and equivalents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import whisper_normalizer

from asrscore.normalize import english, raw, whisper
from asrscore.normalize.annotations import ANNOTATION_MODES
from asrscore.normalize.equivalents import Equivalents
from asrscore.normalize.piecewise import Piecewise, Rules
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.normalize.units import characters, split_unspaced

_PACKAGE_VERSION = whisper_normalizer.__version__


@dataclass(frozen=True)
class Normalizer:
    """`version` changes whenever the tokens can, which a test enforces. `annotations` is its default mode."""

    rules: Callable[[str], Rules]
    version: str
    annotations: str


NORMALIZERS = {
    "english": Normalizer(english.english, f"2+{_PACKAGE_VERSION}", "known"),
    "raw": Normalizer(raw.raw, "1", "known"),
    "verbatim": Normalizer(raw.verbatim, "1", "keep"),
    "whisper": Normalizer(whisper.stock, _PACKAGE_VERSION, "keep"),
    "whisper-basic": Normalizer(whisper.basic, _PACKAGE_VERSION, "keep"),
    "whisper-transformers": Normalizer(whisper.as_in_transformers, _PACKAGE_VERSION, "keep"),
}


def normalizer_for(choice: str, language: str) -> str:
    return choice if choice != "auto" else "english" if language == "en" else "raw"


def normalizers_for(choice: str, languages: Iterable[str]) -> list[str]:
    """Those that a corpus in these languages needs, sorted."""
    return sorted({normalizer_for(choice, language) for language in set(languages)})


def annotations_for(choice: str, normalizer: str) -> str:
    return choice if choice != "auto" else NORMALIZERS[normalizer].annotations


class Tokenizer:
    """Texts of one language to their scored tokens."""

    def __init__(
        self,
        normalizer: str,
        annotations: str,
        language: str,
        unit: str,
        equivalents: Sequence[Sequence[str]] = (),
        vocabulary: Vocabulary | None = None,
    ) -> None:
        normalizer = normalizer_for(normalizer, language)
        self._drop_annotations = ANNOTATION_MODES[annotations_for(annotations, normalizer)]
        self._normalize = Piecewise(
            NORMALIZERS[normalizer].rules(language),
            str if unit == "word" else split_unspaced,
            Vocabulary() if vocabulary is None else vocabulary,
        )
        self._equivalents = Equivalents(map(self._normalize, equivalents)) if equivalents else None
        self._unit = unit

    def __call__(self, texts: Sequence[str]) -> Tokens:
        tokens = self._normalize(list(map(self._drop_annotations, texts)))
        if self._equivalents:
            tokens = self._equivalents(tokens)
        if self._unit == "char":
            tokens = tokens.rewriting(characters, tokens.vocabulary)
        return tokens
