"""Texts to the words between their spaces. Large batches are cut in arrays, with no object for each word."""

from collections.abc import Callable, Sequence

import numpy as np
import regex

from asrscore.normalize.tokens import Tokens, Vocabulary

# In characters: Arrow repays its import only over so many in all, and its call only over so many at once.
_WORTH_IMPORTING, _WORTH_CALLING = 3_000_000, 100_000
# A word at which some normalizer's `split` departs from cutting at single spaces: an empty one, or one with other
# white space, an opening bracket or quote, or a mark that belongs to the letter before it.
_IRREGULAR = regex.compile(r"^$|[\s\x1c-\x1f(\[<‘‚]|(?<![\p{L}\d])'|^[\p{M}\u0e33\u0eb3]")


class WordSplitter:
    """It gives what `split` gives for each text, and calls it only for those with an irregular word.

    >>> list(WordSplitter(str.split)(["one two", "two\\tthree"]))
    [['one', 'two'], ['two', 'three']]
    """

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self.vocabulary = Vocabulary()
        self._is_irregular = np.zeros(0, dtype=bool)
        self._characters_seen = 0

    def __call__(self, texts: Sequence[str]) -> Tokens:
        size = sum(map(len, texts))
        self._characters_seen += size
        if self._characters_seen < _WORTH_IMPORTING or size < _WORTH_CALLING:
            return Tokens.of(map(self._split, texts), self.vocabulary)
        words = _cut_at_spaces(texts, self.vocabulary)
        new = self.vocabulary.words[len(self._is_irregular) :]
        self._is_irregular = np.append(self._is_irregular, np.fromiter(map(_IRREGULAR.search, new), dtype=bool))
        irregular = np.flatnonzero(words.count(self._is_irregular.take(words.ids))).tolist()
        return words.replacing({at: self._split(texts[at]) for at in irregular}, self.vocabulary)


def _cut_at_spaces(texts: Sequence[str], vocabulary: Vocabulary) -> Tokens:
    import pyarrow as pa

    encoded = [text.strip(" ").encode(errors="surrogatepass") for text in texts]
    # Each word keeps the space after it, so that the words lie end to end, as Arrow holds an array.
    data = b" ".join([*encoded, b""])
    offsets = np.concatenate([[0], np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == ord(" ")) + 1])
    words = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, data))])
    coded = words.dictionary_encode()
    distinct = b"".join(coded.dictionary.to_pylist()).decode(errors="surrogatepass").split(" ")[:-1]
    ids = np.fromiter(map(vocabulary.__getitem__, distinct), dtype=np.int32).take(np.from_dlpack(coded.indices))
    ends_of_texts = np.cumsum(np.fromiter(map(len, encoded), dtype=np.intp) + 1)
    return Tokens(vocabulary, ids, np.searchsorted(offsets, np.concatenate([[0], ends_of_texts])))
