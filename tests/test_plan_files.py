"""Which file holds the references, how folders are taken apart, and what is said about it."""

import json
from itertools import permutations

import pytest
from samples import SAID, WRONG, csv, lines, uploaded, wers

from asrscore import InputError, load
from asrscore.cli import main

IDS = ["u1", "u2", "u3", "u4"]


def clips(pattern, texts, ids=IDS):
    return {pattern.format(key): text for key, text in zip(ids, texts, strict=True)}


@pytest.mark.parametrize(
    "name", ["ref.csv", "expected.csv", "Human.csv", "groundTruth.csv", "gold/test.csv", "manifest.csv"]
)
def test_a_name_for_references_outranks_position(write, name):
    files = {"tiny.csv": csv(id=IDS, text=WRONG), "large.csv": csv(id=IDS, text=SAID), name: csv(id=IDS, text=SAID)}
    for order in permutations(write(*file) for file in files.items()):
        corpus = load(*order)
        assert wers(corpus) == {"tiny": 20, "large": 0}
        assert corpus.audit.notices[0].endswith(": it holds the references, since its name says so")
    assert sorted(wers(uploaded(files)).values()) == [0, 20]


def test_position_counts_on_the_command_line_and_not_in_an_upload(loaded):
    files = {"monday.txt": lines(*SAID), "tuesday.txt": lines(*WRONG)}
    assert loaded(files).audit.notices == ("monday.txt: it holds the references, since it is named first",)
    assert loaded(files, ref_files=["tuesday.txt"]).arms == ("monday",)
    with pytest.raises(InputError, match=r"cannot tell which of 'monday.txt', 'tuesday.txt' holds the references"):
        uploaded(files)


@pytest.mark.parametrize("name", ["manifests/run.txt", "human_eval/run.txt", "target_speaker.txt", "asr_manifest.txt"])
def test_a_name_that_only_has_a_word_for_references_does_not_outrank_position(write, name):
    assert load(write("clinic.txt", lines(*SAID)), write(name, lines(*WRONG))).refs == tuple(SAID)


def test_a_folders_files_are_in_no_order(loaded):
    files = {"runs/a.csv": csv(id=IDS, text=SAID), "runs/b.csv": csv(id=IDS, text=WRONG)}
    with pytest.raises(InputError, match="--ref-file"):
        loaded(files)
    assert wers(loaded(files, ref_files=["runs/a.csv"])) == {"b": 20}


def test_the_one_file_that_is_no_output_holds_the_references(loaded):
    files = {"predictions.txt": lines(*WRONG), "clinic.txt": lines(*SAID)}
    assert wers(loaded(files)) == wers(uploaded(files)) == {"predictions": 20}


@pytest.mark.parametrize(
    "names", [("hyp1.txt", "hyp2.txt"), ("whisper.txt", "deepgram.txt"), ("whisper.txt", "ours.txt")]
)
def test_outputs_are_not_scored_against_each_other(loaded, names):
    with pytest.raises(InputError, match=r"references.*--ref-file"):
        loaded(dict(zip(names, (lines(*SAID), lines(*WRONG)), strict=True)))


@pytest.mark.parametrize(
    "content", ['{"id": "u1", "text": ', '{"id": "u1", "audio": "u1.wav"}\n', '{"id": "u1", "text": null}\n']
)
@pytest.mark.parametrize("name", ["clinic.jsonl", "reference.jsonl"])
def test_references_that_cannot_be_read_pass_their_role_to_no_other(loaded, name, content):
    files = {name: content, "tiny.csv": csv(id=IDS, text=WRONG), "predictions.csv": csv(id=IDS, text=SAID)}
    with pytest.raises(InputError, match=name):
        loaded(files)
    if name == "reference.jsonl":
        with pytest.raises(InputError, match=name):
            uploaded(files)


def test_all_problems_are_reported_at_once(loaded):
    files = {
        "ref.csv": csv(id=IDS, ref=SAID),
        "a.jsonl": "{",
        "b.csv": "id,hyp\nx9,fox\n",
        "c/u1.json": "[",
        "c/u2.txt": b"\xff",
    }
    with pytest.raises(InputError) as error:
        loaded(files)
    assert [part.file for part in error.value.parts] == ["a.jsonl", "b.csv", "c/u1.json", "c/u2.txt"]


STRAYS = {
    "notes.txt": "Ask about the second call.",
    "jfk_transcript.txt": "ask not",
    "config.json": '{"model": "tiny", "beam": 5}',
    "summary.csv": "files,wer\n4,0.2\n",
    "log.txt": b"\xff\xfe",
    "broken.json": "{",
    "plot.png": b"\x89PNG",
}


@pytest.mark.parametrize("folder", ["reference", "acme"])
@pytest.mark.parametrize("stray", STRAYS)
def test_a_stray_file_is_skipped_and_listed(loaded, folder, stray):
    files = clips("reference/{}_truth.txt", SAID) | clips("acme/{}_transcript.txt", WRONG)
    files[f"{folder}/{stray}"] = STRAYS[stray]
    for corpus in (loaded(files), uploaded(files)):
        assert wers(corpus) == {"acme": 20}
        assert stray in "\n".join(corpus.audit.messages(["acme"]))


def test_a_reference_that_no_arm_answered_is_no_stray(loaded):
    corpus = loaded(clips("reference/{}.txt", SAID) | clips("acme/{}.txt", WRONG[:3], IDS[:3]))
    assert corpus.audit.arms["acme"].absent == ("u4",)


def test_a_recording_with_an_odd_name_is_no_stray(loaded):
    ids = ["u1", "u2", "u3", "weather report"]
    assert wers(loaded(clips("reference/{}.txt", SAID, ids) | clips("acme/{}.txt", WRONG, ids))) == {"acme": 20}


def test_a_broken_table_of_outputs_in_a_folder_is_no_stray(loaded):
    with pytest.raises(InputError, match=r"set/large.csv, line 3"):
        loaded(
            {
                "set/ref.csv": csv(id=IDS, ref=SAID),
                "set/tiny.csv": csv(id=IDS, text=WRONG),
                "set/large.csv": "id,text\nu1,a\nu2,b,c\n",
            }
        )


NESTED = ["spk1/001", "spk1/002", "spk2/001", "spk2/002"]
LAYOUTS = {
    "a folder a speaker": clips("ref/{}.txt", SAID, NESTED) | clips("acme/{}.txt", WRONG, NESTED),
    "speakers under an arm under outputs": clips("ref/{}.txt", SAID, NESTED)
    | clips("outputs/acme/{}.txt", WRONG, NESTED),
    "a table and speakers' folders": {"ref.csv": csv(path=[f"{key}.wav" for key in NESTED], text=SAID)}
    | clips("acme/{}.txt", WRONG, NESTED),
    "a folder a clip": clips("set/{}/reference.txt", SAID) | clips("set/{}/acme.txt", WRONG),
    "a folder a clip in each arm": clips("ref/{}/transcript.txt", SAID) | clips("acme/{}/transcript.txt", WRONG),
    "tags after the name": clips("set/{}_ground_truth.txt", SAID)
    | clips("set/{}_acme.txt", WRONG)
    | {"set/notes.txt": "x"},
    "tags before the name": clips("set/ref-{}.txt", SAID) | clips("set/acme-{}.txt", WRONG),
    "lines in a folder": {"set/ref.txt": lines(*SAID), "set/acme.txt": lines(*WRONG), "set/notes.txt": "one\ntwo\n"},
    "a manifest among clips": {"acme/manifest.csv": csv(id=IDS, text=SAID)} | clips("acme/{}.txt", WRONG),
    "an object a clip": clips("ref/{}.txt", SAID)
    | clips("acme/{}.json", [json.dumps({"id": f"job-{hash(text)}", "transcript": text}) for text in WRONG]),
    "both texts in an object a clip": clips(
        "acme/{}.json", [json.dumps({"ref": ref, "hyp": hyp}) for ref, hyp in zip(SAID, WRONG, strict=True)]
    ),
    "segments a clip": clips("ref/{}.txt", SAID)
    | clips("acme/{}.csv", [csv(start=[9, 0], speaker="ab", text=text.split(" ", 1)[::-1]) for text in WRONG]),
    "Kaldi's folders": {
        f"{folder}/text": lines(*(f"{key} {text}" for key, text in zip(IDS, texts, strict=True)))
        for folder, texts in (("data", SAID), ("acme", WRONG))
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_of_folders(loaded, layout):
    assert wers(loaded(LAYOUTS[layout])) == {"acme": 20}


def test_speakers_who_read_the_same_sentences_are_not_arms(loaded):
    corpus = loaded(clips("ref/{}.txt", SAID[:2] * 2, NESTED) | clips("acme/{}.txt", SAID[:2] + WRONG[:2], NESTED))
    assert (corpus.ids, wers(corpus)) == (tuple(NESTED), {"acme": 14.3})


@pytest.mark.parametrize("second", [SAID, ["um", "er", "oh", "so"]], ids=["alike", "unalike"])
def test_folders_with_the_references_stems_are_arms(loaded, second):
    corpus = loaded(clips("ref/{}.txt", SAID) | clips("runs/one/{}.txt", WRONG) | clips("runs/two/{}.txt", second))
    assert list(corpus.outputs.values()) == [tuple(WRONG), tuple(second)]


def test_arms_folders_may_each_have_their_own_tag(loaded):
    files = clips("ref/{}.txt", SAID) | clips("runs/one/{}_one.txt", WRONG) | clips("runs/two/{}_two.txt", SAID)
    assert wers(loaded(files)) == {"one": 20, "two": 0}


def test_files_that_share_a_name_are_called_by_the_folder_that_differs(write):
    paths = [write(f"exp/{run}/decode/hyp.csv", csv(id=IDS, text=WRONG)) for run in ("ckpt3", "ckpt4")]
    assert load(write("ref.csv", csv(id=IDS, text=SAID)), *paths).arms == ("ckpt3", "ckpt4")


def test_like_notices_are_grouped(loaded):
    ids = [f"u{at}" for at in range(30)]
    files = clips("reference/{}_truth.txt", ["take two tablets"] * 30, ids)
    for arm in range(20):
        files |= clips(f"outputs/arm{arm}/{{}}_arm{arm}.txt", ["take two tablets"] * (29 - arm), ids[arm + 1 :])
        files[f"outputs/arm{arm}/run.log"] = ""
    corpus = loaded(files)
    assert (len(corpus.arms), len(corpus.audit.messages(corpus.arms))) == (20, 6)


DIALOGUE = "take two tablets every morning yes"


@pytest.mark.parametrize(
    "text",
    [
        "Doctor: Take two tablets.\nPatient: Every morning?\nDoctor: Yes.\n",
        "[00:00.000 --> 00:02.000]  Take two tablets.\n[00:02.000 --> 00:04.000]  Every morning? Yes.\n",
        "Ann Lee  0:01\nTake two tablets.\n\nBob  0:04\nEvery morning?\n\nAnn Lee  0:06\nYes.\n",
        "Speaker1: Take two tablets.\nSpeaker2: Every morning? Yes.\n",
        "1\n00:00:00,000 --> 00:00:02,000\nTake two tablets.\n\n"
        "2\n00:00:02,000 --> 00:00:04,000\nEvery morning? Yes.\n",
    ],
    ids=["labels", "Whisper's console", "Otter", "numbered speakers", "SRT"],
)
@pytest.mark.parametrize("other", [DIALOGUE, "take two\ntablets every\nmorning\nyes\n"], ids=["one line", "wrapped"])
def test_what_nobody_spoke_is_not_scored_and_is_kept(loaded, text, other):
    corpus = loaded({"ref.txt": text, "acme.txt": other})
    assert (wers(corpus), corpus.references[0].segments[0].text) == ({"acme": 0}, "Take two tablets.")


def test_labels_can_be_kept_and_a_note_is_speech(loaded):
    files = {"t.csv": csv(ref=["Doctor: take two", "Note: take two"], hyp=["take two", "note take two"])}
    assert (wers(loaded(files)), wers(loaded(files, keep_labels=True))) == ({"t": 0}, {"t": 16.7})


def test_a_formatted_document_is_refused(loaded):
    for name in ("r.rtf", "r.txt"):
        with pytest.raises(InputError, match="save it as plain text"):
            loaded({name: r"{\rtf1\ansi take two}", "h.txt": "take two"})


def test_inspect_gives_every_file_and_column_a_role_and_a_reason(write, capsys):
    write("acme/notes.pdf", "x"), write("clips/u1.wav", "RIFF"), write("clips/u9.wav", "RIFF")
    for name, text in clips("acme/{}.txt", [*WRONG, "stray"], [*IDS, "u7"]).items():
        write(name, text)
    assert main(["inspect", write("t.csv", csv(file=IDS, expected=SAID, room="abab", wer=[0.5] * 4)), "acme"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert all(row["why"] for row in rows)
    assert {(row["file"].rpartition("/")[2], row["column"], row["role"]) for row in rows} == {
        *(("t.csv", None, role) for role in ("reference", "set")),
        ("t.csv", "file", "id"),
        ("t.csv", "expected", "reference"),
        ("t.csv", "room", "metadata"),
        ("t.csv", "wer", "metadata"),
        *(("acme", None, role) for role in ("output", "arm", "set", "id")),
        ("acme", "file", "id"),
        ("acme", "text", "output"),
        *((file, None, "ignored") for file in ("notes.pdf", "u7.txt", "u9.wav")),
        ("*", None, "audio"),
    }


def test_inspect_shows_what_it_can_of_files_that_cannot_be_scored(write, capsys):
    assert main(["inspect", write("ref.csv", csv(id=IDS, ref=SAID)), write("h.jsonl", "{")]) == 2
    out, err = capsys.readouterr()
    assert ('"column": "ref", "role": "reference"' in out, "h.jsonl, line 1" in err) == (True, True)


def test_arms_that_each_have_the_speakers_folders(loaded):
    files = clips("runs/one/{}.txt", WRONG, NESTED) | clips("runs/two/{}.txt", SAID, NESTED)
    for order in (files | clips("ref/{}.txt", SAID, NESTED), clips("ref/{}.txt", SAID, NESTED) | files):
        assert wers(loaded(order)) == {"one": 20, "two": 0}


def test_untagged_files_beside_a_systems_are_the_references(loaded):
    assert wers(loaded(clips("all/{}.txt", SAID) | clips("all/{}.whisper.txt", WRONG))) == {"whisper": 20}


def test_tagged_files_that_a_shell_spelled_out(loaded):
    assert wers(loaded(clips("{}_acme.txt", WRONG) | clips("{}_truth.txt", SAID))) == {"acme": 20}


def test_a_clip_may_have_a_word_for_references_in_its_name(loaded):
    ids = ["gold_prices", "gold_rush", "human_rights", "the_truth"]
    assert wers(loaded(clips("ref/{}.txt", SAID, ids) | clips("acme/{}.txt", WRONG, ids))) == {"acme": 20}


def test_a_broken_file_of_an_arm_is_an_error_whatever_the_other_arms_are(loaded):
    files = (
        clips("set/ref/{}.txt", SAID)
        | clips("set/one/{}.txt", SAID)
        | clips("set/two/{}.json", ['{"text": "a"}', "{"] * 2)
    )
    with pytest.raises(InputError) as error:
        loaded(files)
    assert [part.file for part in error.value.parts] == ["set/two/u2.json", "set/two/u4.json"]


def test_several_files_of_references_can_be_named(write):
    sets = {"dev": (["d1", "d2"], SAID[:2]), "test": (IDS, SAID)}
    references = [write(f"{name}/text", lines(*map("{} {}".format, *sets[name], strict=True))) for name in sets]
    outputs = [write("a.csv", csv(id=["d1", "d2"], text=SAID[:2])), write("b.csv", csv(id=IDS, text=WRONG))]
    assert wers(load(*outputs, ref_files=references, set="test")) == {"b": 20}
