import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrscore import diff
from asrscore.align import Alignment, edit_script, error_count, levenshtein
from asrscore.align.alternatives import closest_readings
from asrscore.align.batch import edit_scripts
from asrscore.normalize import Tokenizer
from asrscore.normalize.tokens import Tokens, Vocabulary


def oracle(ref, hyp):
    """S, D and I from the whole cost matrix, with the documented tie-break."""
    cost = [list(range(len(hyp) + 1))]
    for i, said in enumerate(ref, start=1):
        row = [i]
        for j, heard in enumerate(hyp, start=1):
            row.append(min(cost[-1][j - 1] + (said != heard), cost[-1][j] + 1, row[-1] + 1))
        cost.append(row)
    i, j, s, d, n = len(ref), len(hyp), 0, 0, 0
    while i or j:
        if i and j and cost[i][j] == cost[i - 1][j - 1] + (ref[i - 1] != hyp[j - 1]):
            s, i, j = s + (ref[i - 1] != hyp[j - 1]), i - 1, j - 1
        elif i and cost[i][j] == cost[i - 1][j] + 1:
            d, i = d + 1, i - 1
        else:
            n, j = n + 1, j - 1
    return s, d, n


def check_against_oracle(ref, hyp):
    alignment = Alignment.of(ref, hyp)
    assert alignment.counts == oracle(ref, hyp)
    assert [step.ref for step in alignment.steps if step.op != "I"] == ref
    assert [step.hyp for step in alignment.steps if step.op != "D"] == hyp
    assert all((step.op == "=") == (step.ref == step.hyp) for step in alignment.steps)


words = st.lists(st.sampled_from(["a", "an", "ant", "b", "bat"]), max_size=14)


@given(words, words)
def test_counts_and_steps_match_the_oracle(ref, hyp):
    check_against_oracle(ref, hyp)


@pytest.mark.parametrize("kept_cells", [0, 10**9])
def test_the_banded_path_matches_the_oracle(monkeypatch, kept_cells):
    monkeypatch.setattr(levenshtein, "_TILE", 4)
    monkeypatch.setattr(levenshtein, "_PAGE", 16)
    monkeypatch.setattr(levenshtein, "_MAX_KEPT_CELLS", kept_cells)
    rng = random.Random(1)
    for _ in range(500):
        vocabulary = [str(word) for word in range(rng.choice([2, 5, 50]))]
        ref = rng.choices(vocabulary, k=rng.randint(1, 60))
        hyp = list(ref)
        for _ in range(rng.randint(1, 6)):
            at = rng.randint(0, len(hyp))
            hyp[at : at + rng.choice([0, 1, 1, 15])] = rng.choices(vocabulary, k=rng.choice([0, 1, 1, 15]))
        cut = rng.choice([0, 0, len(hyp) // 2])
        check_against_oracle(ref, hyp[cut:] + hyp[:cut])


def test_a_long_transcript_matches_the_oracle():
    rng = random.Random(2)
    ref = [str(rng.randrange(200)) for _ in range(900)]
    check_against_oracle(ref, [word if rng.random() < 0.9 else "x" for word in ref if rng.random() < 0.95])


def test_ties_go_to_substitution():
    assert edit_script(["x", "y"], ["y", "z"]) == "SS"


def test_alike_words_face_each_other():
    alignment = Alignment.of(["take", "metformin", "daily"], ["take", "metforman", "in", "a", "daily"])
    assert alignment.script == "=SII="


@pytest.mark.parametrize(
    ("ref", "hyp", "errors"),
    [
        ("my rain coat", "my raincoat", 0),
        ("nevertheless we go", "never the less we go", 0),
        ("the sun flower died", "a sunflower dried", 2),
        ("an ice cube", "a nice cube", 2),
        ("room 1 2", "room 12", 2),
    ],
)
def test_compounds_are_respelled_as_in_the_reference(ref, hyp, errors):
    assert diff(ref, hyp, normalizer="verbatim", merge_compounds=True).errors == errors


@pytest.mark.parametrize("slots", [2, 12])
def test_the_closest_reading_is_chosen(slots):
    ref = [option for index in range(slots) for option in ((f"w{index}",), ("um", "uh", ""))]
    hyp = " ".join(f"w{index} {['uh', '', 'um'][index % 3]}" for index in range(slots))
    said, heard = closest_readings(ref, [(hyp,)], Tokenizer("verbatim", "keep", "en", "word"))
    assert said == heard


def test_among_many_alternatives_the_closest_reading_is_that_of_trying_all():
    rng, tokenize = random.Random(3), Tokenizer("verbatim", "keep", "en", "word")
    for _ in range(30):
        ref = [tuple(" ".join(rng.choices("abc", k=rng.randint(0, 2))) for _ in range(2)) for _ in range(9)]
        hyp = rng.choices("abc", k=rng.randint(0, 12))
        readings = (" ".join(picks).split() for picks in itertools.product(*ref))
        said, _ = closest_readings(ref, [(" ".join(hyp),)], tokenize)
        least = min((error_count(edit_script(each, hyp)), len(each)) for each in readings)
        assert (error_count(edit_script(said, hyp)), len(said)) == least


@pytest.mark.parametrize("longest", [3, 20, 70, 600])
def test_pairs_aligned_together_have_the_scripts_that_they_have_alone(longest):
    rng = random.Random(longest)
    refs = [rng.choices("abcdefgh"[: rng.choice([2, 8])], k=rng.randint(0, longest)) for _ in range(400)]
    hyps = [
        [
            heard
            for said in ref
            for heard in ([said] if rng.random() > rate else rng.choices("abz", k=rng.randint(0, 2)))
        ]
        for ref in refs
        for rate in [rng.choice([0, 0.02, 0.3, 1])]
    ]
    hyps[:20] = refs[20:40]
    together = edit_scripts(Tokens.of(refs, Vocabulary()), Tokens.of(hyps, Vocabulary()))
    assert together == ["" if ref == hyp else edit_script(ref, hyp) for ref, hyp in zip(refs, hyps, strict=True)]


def test_a_batch_in_which_one_side_is_always_empty():
    nothing, words = (Tokens.of([row] * 50, Vocabulary()) for row in ([], ["a", "b"]))
    assert (edit_scripts(nothing, words), edit_scripts(words, nothing)) == (["II"] * 50, ["DD"] * 50)
