"""Rows find their references by the ids that the text vouches for, and those that collide are told apart."""

import pytest
from samples import SAID, WRONG, csv, lines, sentences, table, wers

from asrscore import InputError

NAMES = ["a.wav", "b.wav", "c.wav", "d.wav"]


@pytest.mark.parametrize("index", ["", "Unnamed: 0", "index", "id"])
def test_a_row_number_is_no_id(loaded, index):
    refs = table({index: range(4), "name": NAMES, "reference": SAID})
    outputs = table({index: range(4), "name": NAMES[::-1], "prediction": WRONG[::-1]})
    assert wers(loaded({"r.csv": refs, "h.csv": outputs})) == {"h": 20}


def test_an_index_that_was_shuffled_with_its_rows_does_match_them(loaded):
    files = {"r.csv": table({"": range(4), "ref": SAID}), "h.csv": table({"": [3, 2, 1, 0], "hyp": WRONG[::-1]})}
    assert wers(loaded(files)) == {"h": 20}


def test_row_numbers_that_slip_late_in_the_file_lose_to_real_ids(loaded):
    said, clips = sentences(200), [f"clip{at}.wav" for at in range(200)]
    kept = [at for at in range(200) if at != 190]
    outputs = csv(id=range(199), clip=[clips[at] for at in kept], hyp=[said[at] for at in kept])
    corpus = loaded({"r.csv": csv(id=range(200), clip=clips, ref=said), "h.csv": outputs})
    assert (wers(corpus), corpus.audit.arms["h"].absent) == ({"h": 0.5}, ("190",))


@pytest.mark.parametrize("times", [[1.5, 2.5, 3.5, 4.5], [1500, 2500, 3500, 4500]])
def test_a_duration_is_no_id(loaded, times):
    files = {"r.csv": csv(duration=times, ref=SAID), "h.csv": csv(latency=times[::-1], hyp=WRONG)}
    assert wers(loaded(files)) == {"h": 20}


def test_outputs_may_be_keyed_by_the_references_audio(loaded):
    refs = csv(id=["u1", "u2", "u3", "u4"], path=[f"/data/clips/{name}" for name in NAMES], ref=SAID)
    corpus = loaded({"r.csv": refs, "h.csv": csv(file=["d", "c", "b", "a"], hyp=WRONG[::-1])})
    assert (wers(corpus), corpus.ids[0]) == ({"h": 20}, "u1")


def test_two_ways_that_the_text_cannot_choose_between_are_refused(loaded):
    files = {"r.csv": csv(clip=NAMES, ref=SAID), "h.csv": csv(left=NAMES, right=NAMES[::-1], hyp="w x y z".split())}
    with pytest.raises(InputError, match=r"by 'left' or by 'right'.*--id-column"):
        loaded(files)
    assert loaded(files, id_column="right").outputs == {"h": tuple("zyxw")}


def test_rows_in_another_order_with_no_ids_are_refused(loaded):
    files = {"ref.txt": lines(*SAID), "hyp.txt": lines(*WRONG[::-1])}
    with pytest.raises(InputError, match=r"belong to other rows of ref.txt.*--match order"):
        loaded(files)
    assert wers(loaded(files, match="order"))["hyp"] > 90


def test_a_line_that_is_lost_in_a_long_file_is_refused(loaded):
    said = sentences(8_000)
    files = {"ref.txt": lines(*said), "hyp.txt": lines(*said[:5_000], *said[5_001:], "one more")}
    with pytest.raises(InputError, match="belong to other rows"):
        loaded(files)


@pytest.mark.parametrize("prefix", ["", "sample_"])
def test_another_data_sets_outputs_are_refused(loaded, prefix):
    ids = [f"{prefix}{at}" for at in range(30)]
    files = {"r.csv": csv(id=ids, ref=sentences(30)), "h.csv": csv(id=ids, hyp=sentences(30, seed=1))}
    with pytest.raises(InputError, match=r"h.csv: .* another test set.*--match id"):
        loaded(files)
    assert wers(loaded(files, match="id"))["h"] > 80


@pytest.mark.parametrize("outputs", [["thank you"] * 30, [""] * 30, [f"привет {'я' * at}" for at in range(30)]])
def test_a_broken_arm_is_scored(loaded, outputs):
    ids = [f"u{at}" for at in range(30)]
    assert wers(loaded({"r.csv": csv(id=ids, ref=sentences(30)), "h.csv": csv(id=ids, hyp=outputs)})) == {"h": 100}


def test_two_data_sets_with_the_same_ids_are_two_sets(loaded):
    files = {}
    for name, said in (("dev", sentences(4)), ("test", SAID)):
        files[f"{name}/manifest.csv"] = csv(id=range(4), text=said)
        files[f"{name}/tiny.csv"] = csv(id=range(4), text=WRONG if said is SAID else said)
    assert [wers(loaded(files, set=name)) for name in ("dev", "test")] == [{"tiny": 0}, {"tiny": 20}]
    with pytest.raises(InputError, match=r"2 test sets \('dev', 'test'\); pick one with --set"):
        loaded(files)


def test_references_under_other_names_with_more_recordings_are_another_set(loaded):
    files = {
        f"{side}/{name[0]}_{side}.txt": text
        for side, texts in (("ref", SAID), ("asr", WRONG))
        for name, text in zip(NAMES, texts, strict=True)
    }
    files["truth.csv"] = csv(id="abcdef", text=[*SAID, *sentences(2)])
    assert wers(loaded(files, set="ref")) == {"asr": 20}


def test_files_that_carry_different_references_are_two_sets(loaded):
    files = {
        "a.csv": csv(id=range(4), ref=sentences(4), hyp=sentences(4)),
        "b.csv": csv(id=range(4), ref=SAID, hyp=WRONG),
    }
    assert wers(loaded(files, set="b")) == {"b": 20}


def test_files_that_carry_their_references_and_no_ids_match_by_those(loaded):
    files = {"a.csv": csv(ref=SAID, hyp=WRONG), "b.csv": csv(ref=SAID[::-1], hyp=SAID[::-1])}
    assert wers(loaded(files)) == {"a": 20, "b": 0}


READINGS = {"id": [7, 7, 8], "ref": [SAID[0], SAID[0], SAID[1]]}
HEARD = ["take to tablets", SAID[0], SAID[1]]


@pytest.mark.parametrize("more", [{}, {"path": NAMES[:3]}, {"num_samples": [100, 200, 300]}])
def test_readings_of_one_sentence_are_all_scored(loaded, more):
    assert wers(loaded({"t.csv": table(READINGS | more | {"hyp": HEARD})})) == {"t": 10}


@pytest.mark.parametrize("key", [{"id": [7, 7, 8]}, {"id": [7, 7, 8], "path": NAMES[:3]}])
def test_readings_of_one_sentence_are_all_scored_from_two_files(loaded, key):
    files = {"r.csv": table(READINGS | {"path": NAMES[:3]}), "h.csv": table(key | {"hyp": HEARD})}
    assert wers(loaded(files)) == {"h": 10}


def test_a_retry_of_one_clip_counts_once(loaded):
    corpus = loaded({"t.csv": table(READINGS | {"path": ["a.wav", "a.wav", "b.wav"], "hyp": HEARD})})
    assert (wers(corpus), corpus.audit.arms["t"].duplicate) == ({"t": 0}, ("7",))


def test_repeated_base_names_are_told_apart_in_any_order_of_the_arms(loaded):
    rows = csv(model=list("xxyy"), file=["1.wav"] * 4, ref=[*SAID[:2], *SAID[1::-1]], hyp=[*SAID[:2], *WRONG[1::-1]])
    corpus = loaded({"t.csv": rows})
    assert (corpus.ids, corpus.outputs["y"]) == (("1.wav", "1.wav#2"), tuple(WRONG[:2]))


def test_repeated_ids_in_two_files_are_matched_only_in_the_same_order(loaded):
    refs = csv(id=["a1", "a2", "a1", "a2"], ref=SAID)
    assert wers(loaded({"r.csv": refs, "h.csv": csv(id=["a1", "a2", "a1", "a2"], hyp=WRONG)})) == {"h": 20}
    with pytest.raises(InputError, match="line 4: the id 'a1' already has a different reference, on line 2"):
        loaded({"r.csv": refs, "h.csv": csv(id=["a1", "a2"], hyp=WRONG[:2])})


def test_an_id_may_need_its_speaker(loaded):
    key = {"speaker": ["ann", "ann", "bob", "bob"], "id": [1, 2, 1, 2]}
    backwards = {name: cells[::-1] for name, cells in (key | {"hyp": WRONG}).items()}
    corpus = loaded({"r.csv": table(key | {"ref": SAID}), "h.csv": table(backwards)})
    assert (wers(corpus), corpus.ids[2], corpus.meta["speaker"][2]) == ({"h": 20}, "bob/1", "bob")


def test_paths_on_two_machines_match_by_their_ends(loaded):
    ends = ["spk1/001.wav", "spk1/002.wav", "spk2/001.wav", "spk2/002.wav"]
    outputs = csv(path=[f"C:\\eval\\{end}".replace("/", "\\") for end in ends[::-1]], hyp=WRONG[::-1])
    assert wers(loaded({"r.csv": csv(path=[f"/data/{end}" for end in ends], ref=SAID), "h.csv": outputs})) == {"h": 20}


def test_a_leftover_row_does_not_take_another_speakers_reference(loaded):
    refs = csv(id=["s1/a", "s1/b", "s1/c", "s1/d"], ref=SAID)
    corpus = loaded({"r.csv": refs, "h.csv": csv(id=["s1/a", "s1/b", "s1/c", "s2/d"], hyp=WRONG)})
    assert corpus.audit.arms["h"].unmatched == ("s2/d",)


@pytest.mark.parametrize("with_references", [False, True])
def test_two_providers_of_one_model_in_one_table(loaded, with_references):
    rows = {"provider": ["groq"] * 4 + ["acme"] * 4, "model": ["large"] * 8, "id": NAMES * 2, "hyp": SAID + WRONG}
    files = (
        {"t.csv": table(rows | {"ref": SAID * 2})}
        if with_references
        else {"r.csv": csv(id=NAMES, ref=SAID), "t.csv": table(rows)}
    )
    assert wers(loaded(files)) == {"groq/large": 0, "acme/large": 20}


def test_two_providers_of_one_model_in_two_files(loaded):
    files = {
        f"{name}.csv": csv(model=["large"] * 4, id=NAMES, hyp=hyps) for name, hyps in (("groq", SAID), ("acme", WRONG))
    }
    assert wers(loaded({"r.csv": csv(id=NAMES, ref=SAID)} | files)) == {"groq/large": 0, "acme/large": 20}


def test_a_file_of_retries_completes_its_arm(loaded):
    first = csv(model=["large"] * 3, id=NAMES[:3], hyp=WRONG[:3])
    files = {
        "r.csv": csv(id=NAMES, ref=SAID),
        "a.csv": first,
        "b.csv": csv(model=["large"], id=NAMES[3:], hyp=WRONG[3:]),
    }
    assert wers(loaded(files)) == {"large": 20}


def test_a_numbered_attempt_is_no_arm(loaded):
    rows = csv(attempt=[1] * 4 + [2] * 4, id=NAMES * 2, hyp=SAID + WRONG)
    assert wers(loaded({"r.csv": csv(id=NAMES, ref=SAID), "h.csv": rows})) == {"h": 20}


@pytest.mark.parametrize("pattern", ["{}.wav\t{}", "LJ00{}|{}", "u{}: {}", "{} {}", "clip_{},{}", "take{}.wav {}"])
def test_an_id_before_the_text_is_not_scored(loaded, pattern):
    refs, hyps = ([pattern.format(at, text) for at, text in enumerate(side, start=1)] for side in (SAID, WRONG))
    assert wers(loaded({"ref.txt": lines(*refs), "hyp.txt": lines(*hyps[::-1])})) == {"hyp": 20}


def test_a_first_word_is_an_id_where_the_references_have_it(loaded):
    ids = ["alpha", "beta", "gamma", "delta"]
    outputs = lines(*(f"{key} {text}" for key, text in zip(ids, WRONG, strict=True)))
    assert wers(loaded({"r.csv": csv(id=ids, ref=SAID), "h.txt": outputs})) == {"h": 20}


def test_numbers_that_may_be_ids_or_speech_are_refused(loaded):
    files = dict.fromkeys(("r.txt", "h.txt"), lines("10 downing street", "221 baker street", "5 main road"))
    with pytest.raises(InputError, match="--read-as kaldi takes them as ids, and --read-as lines as speech"):
        loaded(files)
    assert [loaded(files, read_as=kind).refs[0] for kind in ("lines", "kaldi")] == [
        "10 downing street",
        "downing street",
    ]
    assert loaded(files | {"h.txt": lines("ten downing street", "221 baker street", "5 main road")}).ids == (
        "1",
        "2",
        "3",
    )


def test_ids_that_lost_their_zeros_match(loaded):
    files = {"r.csv": csv(id=["001", "002", "003", "004"], ref=SAID), "h.csv": csv(id=[4, 3, 2], hyp=WRONG[:0:-1])}
    assert loaded(files).outputs == {"h": (None, *WRONG[1:])}


def test_a_number_on_the_line_above_is_an_id(loaded):
    sides = {"log_targets.txt": SAID, "log_predictions.txt": WRONG}
    files = {name: lines(*(f"{at}\n{text}" for at, text in enumerate(texts))) for name, texts in sides.items()}
    assert wers(loaded(files)) == {"log_predictions": 20}


def test_the_files_of_a_runs_ranks_are_one_arm_and_a_models_ranks_are_arms(loaded):
    ids, said = [f"u{at}" for at in range(15)], sentences(15)
    padded = [*range(15), 0]
    ranks = {
        f"preds_rank{rank}.csv": csv(id=[ids[at] for at in padded[rank::2]], text=[said[at] for at in padded[rank::2]])
        for rank in (0, 1)
    }
    models = {f"lora_rank{rank}.csv": csv(id=ids, text=said) for rank in (8, 16)}
    assert wers(loaded({"ref.csv": csv(id=ids, text=said), **ranks, **models})) == {
        "preds": 0,
        "lora_rank8": 0,
        "lora_rank16": 0,
    }
