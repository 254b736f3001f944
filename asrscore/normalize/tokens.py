"""The tokens of many texts, held as one array of ids."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Indexes = NDArray[np.intp]


class Vocabulary(dict[str, int]):
    """Each token's id, given out on first sight. `words[id]` is the token."""

    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []

    def __missing__(self, word: str) -> int:
        self[word] = len(self.words)
        self.words.append(word)
        return self[word]

    def copy(self) -> Vocabulary:
        copied = Vocabulary()
        copied.words = self.words.copy()
        copied.update(zip(copied.words, range(len(copied.words)), strict=True))
        return copied


def _starts(lengths: Indexes) -> Indexes:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.intp)


def _ranges(starts: Indexes, lengths: Indexes) -> Indexes:
    """The numbers of all these ranges, one range after the other."""
    offsets = _starts(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


@dataclass(frozen=True, eq=False)
class Tokens:
    """A row of tokens per text. Row `at` is `ids[starts[at]:starts[at + 1]]`.

    >>> tokens = Tokens.of([["red", "fox"], [], ["fox"]], Vocabulary())
    >>> tokens.ids.tolist(), tokens.starts.tolist(), tokens[2]
    ([0, 1, 1], [0, 2, 2, 3], ['fox'])
    """

    vocabulary: Vocabulary
    ids: Ids
    starts: Indexes

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], vocabulary: Vocabulary) -> Tokens:
        ids: list[int] = []
        starts, id_of = [0], vocabulary.__getitem__
        for row in rows:
            ids += map(id_of, row)
            starts.append(len(ids))
        return cls(vocabulary, np.fromiter(ids, np.int32, len(ids)), np.array(starts, dtype=np.intp))

    @classmethod
    def stacked(cls, parts: Sequence[Tokens], vocabulary: Vocabulary) -> Tokens:
        """The rows of parts that share this vocabulary, one part under the other."""
        parts = [cls.of([], vocabulary), *parts]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(vocabulary, np.concatenate([part.ids for part in parts]), _starts(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, at: int) -> list[str]:
        words = self.vocabulary.words
        return [words[token] for token in self.ids[self.starts.item(at) : self.starts.item(at + 1)].tolist()]

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary.words, dtype=object)[self.ids].tolist()
        return (words[start:stop] for start, stop in pairwise(self.starts.tolist()))

    @property
    def lengths(self) -> Indexes:
        return np.diff(self.starts)

    def text(self, at: int) -> str:
        return " ".join(self[at])

    def ids_in(self, vocabulary: Vocabulary) -> Ids:
        """Its tokens' ids in another vocabulary, with -1 for those that it lacks."""
        if vocabulary is self.vocabulary:
            return self.ids
        return np.fromiter(map(vocabulary.get, self.vocabulary.words, repeat(-1)), dtype=np.int32)[self.ids]

    def id_rows(self, like: Tokens | None = None) -> Iterator[memoryview]:
        """Each row's ids. With `like`, they are those of that column's vocabulary."""
        flat = self.ids_in(self.vocabulary if like is None else like.vocabulary).data
        return (flat[start:stop] for start, stop in pairwise(self.starts.tolist()))

    def take(self, rows: Indexes) -> Tokens:
        """These rows, in this order."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        return Tokens(self.vocabulary, self.ids.take(_ranges(self.starts[rows], lengths)), _starts(lengths))

    def in_place_of(self, rows: Ids, starts: Indexes) -> Tokens:
        """A column with the ids `rows` and these `starts`, with each id replaced by the tokens of that row here.

        >>> words = Tokens.of([["can", "not"], ["go"], []], Vocabulary())
        >>> list(words.in_place_of(np.array([0, 1, 2, 1]), np.array([0, 2, 4])))
        [['can', 'not', 'go'], ['go']]
        """
        others = np.flatnonzero((self.lengths != 1).take(rows))
        if len(others) > len(rows) / 4:
            flat = self.take(rows.astype(np.intp))
            return Tokens(self.vocabulary, flat.ids, flat.starts[starts])
        # Where most rows have one token, it is quicker to take each row's first and then mend the others.
        firsts = np.append(self.ids, np.int32(0)).take(self.starts[:-1])
        one_each = Tokens(self.vocabulary, firsts.take(rows), starts)
        return one_each._spliced(others, others + 1, self.take(rows[others].astype(np.intp)))

    def replacing(self, rows: Mapping[int, Sequence[str]], vocabulary: Vocabulary) -> Tokens:
        """A copy with these rows rewritten, in any order. It gathers every token anew, which suits many rows.

        New tokens go into `vocabulary`, since this column's may be in use elsewhere.
        """
        if not rows:
            return self
        own = self if vocabulary is self.vocabulary else self.rewriting(lambda token: [token], vocabulary)
        order = np.arange(len(self))
        order[list(rows)] = len(self) + np.arange(len(rows))
        return Tokens.stacked([own, Tokens.of(list(rows.values()), vocabulary)], vocabulary).take(order)

    def with_rows(self, positions: Sequence[int], rows: Tokens) -> Tokens:
        """A copy with `rows` at these positions, which are in order. It has a vocabulary of its own.

        Unlike `replacing`, it copies what lies between them in blocks, which suits one correction in a large set.
        """
        vocabulary = self.vocabulary.copy()
        new = Tokens.of(list(rows), vocabulary)
        kept = np.split(self.ids, np.column_stack([self.starts[:-1], self.starts[1:]])[positions].ravel())[::2]
        pieces = zip(kept, [*np.split(new.ids, new.starts[1:-1]), new.ids[:0]], strict=True)
        lengths = self.lengths
        lengths[positions] = new.lengths
        return Tokens(vocabulary, np.concatenate(list(chain.from_iterable(pieces))), _starts(lengths))

    def splicing(self, stretches: Indexes, replacements: Sequence[Sequence[str]]) -> Tokens:
        """With stretches of `ids` replaced. Each is a start and a stop within one row, and they are in order."""
        return self._spliced(stretches[:, 0], stretches[:, 1], Tokens.of(replacements, self.vocabulary))

    def _spliced(self, starts: Indexes, stops: Indexes, new: Tokens) -> Tokens:
        removed = _starts(stops - starts)
        kept = np.delete(self.ids, _ranges(starts, stops - starts))
        ids = np.insert(kept, np.repeat(starts - removed[:-1], new.lengths), new.ids)
        return Tokens(self.vocabulary, ids, self.starts + (new.starts - removed)[np.searchsorted(starts, self.starts)])

    def rewriting(self, rewrite: Callable[[str], Sequence[str]], vocabulary: Vocabulary) -> Tokens:
        """With every token replaced by those that `rewrite` gives for it, which is asked once per distinct token."""
        counts = np.bincount(self.ids).tolist()
        rewritten = [rewrite(word) if count else () for word, count in zip(self.vocabulary.words, counts, strict=False)]
        return Tokens.of(rewritten, vocabulary).in_place_of(self.ids, self.starts)

    def frequencies(self) -> dict[str, int]:
        """How often each token occurs."""
        counts = np.bincount(self.ids).tolist()
        return {word: count for word, count in zip(self.vocabulary.words, counts, strict=False) if count}

    def flags(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each of `ids`, whether its token passes. Each distinct token is tested once."""
        counts = np.bincount(self.ids).tolist()
        passes = [bool(count and test(word)) for word, count in zip(self.vocabulary.words, counts, strict=False)]
        return np.asarray(np.array(passes, dtype=bool)[self.ids])

    def count(self, flags: NDArray[np.bool_]) -> Indexes:
        """How many of each row's tokens are flagged."""
        return np.diff(np.searchsorted(np.flatnonzero(flags), self.starts))

    def holding_any(self, keys: Collection[str], key: Callable[[str], str] = str) -> NDArray[np.bool_]:
        """Which rows hold a token with one of these keys."""
        return np.asarray(self.count(self.flags(lambda word: key(word) in keys)) > 0)

    def holding(self, phrase: Sequence[str], key: Callable[[str], str] = str) -> NDArray[np.bool_]:
        """Which rows hold these tokens one after the other, or tokens with their keys."""
        keys = np.array(list(map(key, self.vocabulary.words)), dtype=object)
        first, *rest = (keys == key(word) for word in phrase)
        places = np.flatnonzero(first[self.ids[: max(len(self.ids) - len(rest), 0)]])
        for ahead, is_wanted in enumerate(rest, start=1):
            places = places[is_wanted[self.ids[places + ahead]]]
        return self._rows_of(places, len(phrase))

    def _rows_of(self, places: Indexes, length: int) -> NDArray[np.bool_]:
        """Which rows hold, whole, a stretch of `length` tokens that starts at one of `places`."""
        rows = np.searchsorted(self.starts, places, side="right") - 1
        found = np.zeros(len(self), dtype=bool)
        found[rows[places + length <= self.starts[rows + 1]]] = True
        return found

    def differing_from(self, other: Tokens) -> NDArray[np.bool_]:
        pairs = zip(self.id_rows(), other.id_rows(like=self), strict=True)
        return np.array([own != theirs for own, theirs in pairs], dtype=bool)
