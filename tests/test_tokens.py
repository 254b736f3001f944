"""Columns of tokens behave as lists of lists do."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from asrscore.align.origins import origins
from asrscore.normalize.tokens import Tokens, Vocabulary

row = st.lists(st.sampled_from(["a", "b", "ab"]), max_size=5)
rows = st.lists(row, min_size=1, max_size=6)


@given(rows, row, st.randoms())
def test_taking_replacing_and_rewriting(rows, new, rng):
    tokens, order = Tokens.of(rows, Vocabulary()), rng.choices(range(len(rows)), k=4)
    assert list(tokens.take(np.array(order))) == [rows[at] for at in order]
    assert list(tokens.replacing({0: new}, Vocabulary())) == [new, *rows[1:]]
    assert list(tokens.rewriting(list, tokens.vocabulary)) == [list("".join(own)) for own in rows]


@given(rows, row.filter(bool))
def test_a_phrase_is_found_within_a_row_and_never_across_two(rows, phrase):
    expected = [any(own[at : at + len(phrase)] == phrase for at in range(len(own))) for own in rows]
    assert Tokens.of(rows, Vocabulary()).holding(phrase).tolist() == expected


@given(st.lists(st.tuples(row, row), min_size=1, max_size=6))
def test_columns_with_different_vocabularies_are_compared_by_their_words(pairs):
    left, right = (Tokens.of(side, Vocabulary()) for side in zip(*pairs, strict=True))
    assert left.differing_from(right).tolist() == [own != other for own, other in pairs]


@given(row, rows)
def test_every_token_has_an_origin_and_they_keep_their_order(tokens, by_word):
    found = origins(tokens, by_word)
    assert len(found) == len(tokens)
    assert [own.start for own in found] == sorted(own.start for own in found)
