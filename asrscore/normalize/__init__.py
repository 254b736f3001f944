"""Text to tokens: the named normalizers, annotations, units and equivalents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from itertools import compress

from asrscore.aloud.reading import JOINER, PAUSE
from asrscore.normalize import multilingual, raw
from asrscore.normalize.annotations import ANNOTATION_MODES, possible_captions
from asrscore.normalize.equivalents import Equivalents
from asrscore.normalize.number_tokens import NumberTokens
from asrscore.normalize.piecewise import Piecewise, Rules
from asrscore.normalize.splitting import WordSplitter
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.normalize.units import characters, split_unspaced
from asrscore.normalize.written import DROPPED, MARKS, Splitter


@dataclass(frozen=True)
class Normalizer:
    """`version` changes whenever the scores can, which a test enforces.

    `annotations` and `merges_compounds` are its defaults for the settings of those names.
    """

    rules: Callable[[str], Rules]
    version: str
    annotations: str
    merges_compounds: bool = False


def _imported_on_use(module: str, name: str) -> Callable[[str], Rules]:
    """whisper-normalizer takes a moment to import, and only English needs it."""
    return lambda language: getattr(import_module(f"{__name__}.{module}"), name)(language)


# The release of whisper-normalizer whose tokens `whisper.py` gives. Published figures rest on them, so they stay.
WHISPER_RULES = "0.1.15"

NORMALIZERS = {
    "english": Normalizer(_imported_on_use("english", "english"), f"3+{WHISPER_RULES}", "known", merges_compounds=True),
    "multilingual": Normalizer(multilingual.multilingual, "1", "known", merges_compounds=True),
    "raw": Normalizer(raw.raw, "1", "known"),
    "verbatim": Normalizer(raw.verbatim, "1", "keep"),
    "whisper": Normalizer(_imported_on_use("whisper", "stock"), WHISPER_RULES, "keep"),
    "whisper-basic": Normalizer(_imported_on_use("whisper", "basic"), WHISPER_RULES, "keep"),
    "whisper-transformers": Normalizer(_imported_on_use("whisper", "as_in_transformers"), WHISPER_RULES, "keep"),
}


def normalizer_for(choice: str, language: str) -> str:
    if choice != "auto":
        return choice
    return "english" if language == "en" else "multilingual"


def merges_compounds(choice: bool | None, normalizer: str) -> bool:
    if choice is not None:
        return choice
    return normalizer == "auto" or NORMALIZERS[normalizer].merges_compounds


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
        rules, annotations = NORMALIZERS[normalizer].rules(language), annotations_for(annotations, normalizer)
        self.reader, self._unit, self._language = rules.reader, unit, language
        self._drop_annotations, self._has_captions = ANNOTATION_MODES[annotations], annotations == "known"
        self._vocabulary = Vocabulary() if vocabulary is None else vocabulary
        self._piecewise = Piecewise(rules, str if unit == "word" else split_unspaced, self._vocabulary)
        self.characters = cache(self._characters)
        self._between_spaces = WordSplitter(str.split)
        self._join_numbers = NumberTokens(self.reader) if self.reader else None
        self._equivalents = Equivalents(map(self._normalize, equivalents), self.key) if equivalents else None

    def __call__(self, texts: Sequence[str]) -> Tokens:
        return self.in_units(self.words(texts))

    def in_units(self, words: Tokens) -> Tokens:
        return words.rewriting(self.characters, words.vocabulary) if self._unit == "char" else words

    def _normalize(self, texts: Sequence[str]) -> Tokens:
        tokens = self._piecewise(texts)
        return self._join_numbers(tokens) if self._join_numbers else tokens

    def words(self, texts: Sequence[str]) -> Tokens:
        """The tokens before any are split into characters."""
        tokens = self._normalize(list(map(self._drop_annotations, texts)))
        return self._equivalents(tokens) if self._equivalents else tokens

    @cached_property
    def _written_pieces(self) -> Callable[[str], Sequence[str]]:
        return cache(Splitter(self._language))

    def as_written(self, texts: Sequence[str]) -> Tokens:
        """The words in their own case, and the marks of `MARKS`. What is never scored is `DROPPED`."""
        between_spaces = self._between_spaces(list(map(self._drop_annotations, texts)))
        pieces = between_spaces.rewriting(self._written_pieces, Vocabulary())
        words = [piece for piece in pieces.vocabulary.words if piece not in MARKS]
        kept = {*MARKS, *compress(words, self._piecewise(words).lengths.tolist())}
        return pieces.rewriting(lambda piece: [piece if piece in kept else DROPPED], self._vocabulary)

    def _characters(self, word: str) -> Sequence[str]:
        return characters(word.removesuffix(PAUSE).replace(JOINER, "") if self.reader else word)

    def key(self, token: str) -> str:
        """What a phrase that the user gave is compared by, so that "type 2" finds "type two"."""
        return self.reader.key(token) if self.reader and self._unit != "char" else token

    def captions(self, output: str) -> frozenset[tuple[str, ...]]:
        """The words of each bracket that is left in an output. They may have been spoken, or be a caption."""
        if not (self.reader and self._has_captions):
            return frozenset()
        return frozenset(
            tuple(words) for words in self.words(possible_captions(self._drop_annotations(output))) if words
        )
