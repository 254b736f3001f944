"""Searching the transcripts for words, as they were written and as they are scored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from asrscore.align.run import Mask
from asrscore.align.written_text import WrittenText
from asrscore.errors import InputError
from asrscore.normalize.finding import candidates, whole_words
from asrscore.scoring import Scores, cached
from asrscore.scoring.text import Tokenizers

_BETWEEN_WORDS = r"[\s\p{P}]+"


@dataclass(frozen=True, eq=False)
class Search:
    """`is_by_id` says that no transcript has the words, so that `utterances` are those with them in their ids."""

    utterances: Mask
    is_by_id: bool
    as_written: regex.Pattern[str]
    # By language: what its tokens are compared by, and the keys of the phrase's tokens.
    as_scored: Mapping[str, tuple[Callable[[str], str], list[str]]]

    def words_in(self, text: WrittenText, language: str) -> set[int]:
        """The words that are part of a hit."""
        found = {word for hit in self.as_written.finditer(text.text) for word in text.words_in(slice(*hit.span()))}
        if language in self.as_scored:
            key, phrase = self.as_scored[language]
            keys = list(map(key, text.tokens))
            starts = (at for at, own in enumerate(keys) if own == phrase[0] and keys[at : at + len(phrase)] == phrase)
            tokens = [token for start in starts for token in range(start, start + len(phrase))]
            found.update(text.word_of(np.array(tokens, dtype=np.intp)).tolist())
        return found


@cached(4)
def search(scores: Scores, arms: tuple[str, ...], phrase: str) -> Search:
    """Whole words in the references and in these arms' outputs, or a whole id."""
    corpus, pattern, tokenizers = scores.corpus, whole_words(phrase, _BETWEEN_WORDS), Tokenizers(scores.settings)
    found = np.zeros(len(corpus.ids), dtype=bool)
    for texts in (corpus.refs, *(corpus.run(arm).transcripts.texts for arm in arms)):
        found[[at for at, text in candidates(texts, phrase) if not found[at] and pattern.search(text)]] = True
    try:
        phrases = {language: tokenizers[language]([phrase])[0] for language in scores.language_counts}
    except InputError:
        phrases = {}
    as_scored, languages = {}, np.array(scores.languages)
    for language, tokens in phrases.items():
        if tokens:
            key = cache(tokenizers[language].key)
            as_scored[language] = (key, list(map(key, tokens)))
            for side in (scores.refs, *(scores[arm].hyps for arm in arms)):
                found |= side.holding(tokens, key) & (languages == language)
    folded, ids = phrase.lower(), list(map(str.lower, corpus.ids))
    if folded in ids or found.any():
        return Search(found | [folded == own for own in ids], False, pattern, as_scored)
    return Search(np.array([folded in own for own in ids], dtype=bool), True, pattern, as_scored)
