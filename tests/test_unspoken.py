"""Labels and timestamps become structure, and speech that looks like them stays."""

import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrscore.plan.unspoken import find_labels, has_timestamps, spoken
from asrscore.read.transcript import Transcript, Turn


def cleaned(*cells):
    return spoken(cells, find_labels(cells), timestamps=has_timestamps(cells))


def cues(*texts):
    return Transcript.of_segments(Turn(None, text, at, at + 1) for at, text in enumerate(texts))


NOTICE = "Detecting language using up to the first 30 seconds. Use `--language` to specify the language\n"
NOTICE += "Detected language: English\n"


@pytest.mark.parametrize(
    "text",
    [
        NOTICE + "[00:01.000 --> 00:03.000]  red fox\n[00:03.000 --> 00:05.000]  10:30 is fine\n",
        "[00:00:01.000 --> 00:00:03.000]   red fox [00:00:03.000 --> 00:00:05.000]   10:30 is fine",
        "[1.00s -> 3.00s] red fox\r\n[3.00s -> 5.00s] 10:30 is fine",
        "<|en|><|1.00|> red fox<|3.00|><|3.00|> 10:30 is fine<|5.00|><|endoftext|>",
        "1\n00:00:01,000 --> 00:00:03,000\n<i>red</i> fox\n\n2\n00:00:03,000 --> 00:00:05,000\n10:30 is fine\n",
        "WEBVTT\n\n00:01.000 --> 00:03.000\nred fox\n\n00:03.000 --> 00:05.000\n10:30 is fine\n",
        "0:01\nred fox\n0:03\n10:30 is fine\n0:05",
        "0:01 red fox\n0:03 10:30 is fine\n[0:05]",
        "[00:00:01] red fox [00:00:03] 10:30 is fine [00:00:05]",
        "(00:01) red fox (00:03) 10:30 is fine (00:05)",
    ],
)
def test_timestamps(text):
    assert find_labels([text]) == []
    assert cleaned(text)[0].segments == ((None, "red fox", 1, 3), (None, "10:30 is fine", 3, 5))


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee  0:01  \nred fox\n\nBo  0:03  \nat 7:45\n\nTranscribed by https://otter.ai\n",
        "Ann Lee   0:01\nred fox\nBo   0:03\nat 7:45",
        "Ann Lee 0:01\nred fox\nBo 0:03\nat 7:45",
        "[Ann Lee] 00:00:01\nred fox\n\n[Bo] 00:00:03\nat 7:45",
        "0:0:1.0 --> 0:0:3.0\nAnn Lee\nred fox\n0:0:3.0 --> 0:0:4.5\nBo\nat 7:45",
        "Ann Lee    00:00:01    red fox\nBo    00:00:03    at 7:45",
        "Ann Lee (00:01):\nred fox\n\nBo (00:03): at 7:45",
    ],
)
def test_timed_headings(text):
    assert find_labels([text]) == ["Ann Lee", "Bo"]
    assert [each[:3] for each in cleaned(text)[0].segments] == [("Ann Lee", "red fox", 1), ("Bo", "at 7:45", 3)]


def test_a_spoken_time_under_a_timestamp():
    assert cleaned("0:01\nwhen\n0:03\n7:45\n0:05\nfine")[0].text == "when 7:45 fine"


def test_whispers_notice_for_silence():
    assert cleaned(NOTICE, "[00:01.000 --> 00:03.000] fox")[0].text == ""


@pytest.mark.parametrize(
    "text",
    [
        "at 7:45 we left",
        "7:45",
        "0:30",
        "10:30 is fine\n11:00 is better",
        "00:30 is late",
        "2:03:59 is the record",
        "John 3:16",
        "John 3:16\nis one\nJohn 3:17\nis another",
        "when\n7:45\nfine",
        "the train (7:45) is late",
        "Transcribed by https://otter.ai",
        "Note: take two",
        "I told the doctor: it hurts",
        "He said: go.\nShe said: no.\nHe said: please.",
        "[Music] red\n[Music] fox",
        "muffled: muffled: muffled: muffled:",
        "speaker 1",
        "x >> 2",
        "1.5 2.5 and 3.5 are the doses\n",
        "1.5 2.5 and 3.5 are the doses\n2.5 3.5 and 4.5 were before",
        "1.5 2.5 red\n2.5 3.5 fox\n3.5 4.5 hen\nare the doses\nthat we gave",
        "2.5 1.5 red\n3.5 2.5 fox\n4.5 3.5 hen",
        "0 46797 is the code",
        "1. red\n2. fox",
        "1. red\n2. fox\n5. hen",
        "Do this.\n1. red\n2. fox\n3. hen\nThat is all.",
        "A. Lincoln was there\nA. Johnson came next\nA. Jackson did not",
        "Yes\nred fox\nYes\na hen\nYes\nan owl",
        "Yes\nred fox\n\nNo\na hen\n\nYes\nan owl\n\nNo\nthe end",
        "Stop\nGo\nLeft\nStop\nStop\nLeft\nLeft\nGo",
        "Doctor\nNurse\nPatient\nDoctor",
        "Paris\nis far\nand large\nRome\nis old\nParis\nagain\nRome\ntoo",
        "Red\tfox\nOld\then\nWise\towl",
    ],
)
def test_speech_stays(text):
    assert (find_labels([text]), has_timestamps([text])) == ([], False)
    assert spoken([text], ["Doctor", "Speaker 1"], timestamps=True)[0] is text


@pytest.mark.parametrize("between", ["\n", " "])
@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("{}: ", "Doctor", "Patient"),
        ("{}: ", "Ann Lee", "Dr. Bo van Dam"),
        ("{}: ", "A", "B"),
        ("{}: ", "spk_0", "spk_1"),
        ("{}: ", "डॉक्टर", "मरीज़"),
        ("{} : ", "Éric", "Юля"),
        ("[{}]: ", "SPEAKER_00", "SPEAKER_01"),
        ("[{}] ", "Speaker 1", "Speaker 2"),
        ("**{}:** ", "Speaker A", "Speaker B"),
        ("- {}: ", "ANN", "BO"),
        ("{}：", "小王", "医生"),
    ],
)
def test_labels(form, one, other, between):
    turns = [(one, "Hello."), (other, "Note: take two."), (one, "Why?"), (other, "Just so.")]
    text = between.join(form.format(name) + said for name, said in turns)
    assert find_labels([text]) == sorted([one, other])
    assert [each[:2] for each in cleaned(text)[0].segments] == turns


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("Doctor: Hi.\nNote: take two\nPatient: Yes.", [("Doctor", "Hi. Note: take two"), ("Patient", "Yes.")]),
        ("Doctor: Hi.\nPlan: rest\nPatient: Yes.", [("Doctor", "Hi. Plan: rest"), ("Patient", "Yes.")]),
        ("A: red\nB: fox\nA: hen", [("A", "red"), ("B", "fox"), ("A", "hen")]),
        ("10:02:33 Ann Lee: red", [("Ann Lee", "red")]),
        ("doctor: hello patient: hi", [("doctor", "hello"), ("patient", "hi")]),
        ("Speaker 1\nred\nSpeaker 2\nfox", [("Speaker 1", "red"), ("Speaker 2", "fox")]),
        (">> Red. >> Fox.", [(None, "Red."), (None, "Fox.")]),
        (
            "10:02:33 Ann: red\n10:02:35 bo's pad: fox\n10:02:39 Ann: hen",
            [("Ann", "red"), ("bo's pad", "fox"), ("Ann", "hen")],
        ),
        (
            cues("Ann: red", "Lee, Bo (he/him): fox", "Ann: Bo: go"),
            [("Ann", "red"), ("Lee, Bo (he/him)", "fox"), ("Ann", "Bo: go")],
        ),
        (
            cues("Ann: red", "Plan: fox", "Ann: hen", "owl"),
            [("Ann", "red"), ("Ann", "Plan: fox"), ("Ann", "hen"), ("Ann", "owl")],
        ),
    ],
)
def test_turns(text, turns):
    assert [each[:2] for each in cleaned(text)[0].segments] == turns


SAID = ["Red fox", "Yes", "1.5 2.5 and 3.5", "A. Lincoln was"]


def dialogue(form, one="", other="", between="\n"):
    turns = enumerate(zip([one, other] * 2, SAID, strict=True))
    return between.join(form.format(at=at, to=at + 1, name=name, said=said) for at, (name, said) in turns) + between


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    ("form", "one", "other"),
    [
        ("{at}.00 {to}.00 {name} {said}", "SPEAKER_00", "SPEAKER_01"),
        ("{at}.00 {to}.00 {name}: {said}", "A", "B"),
        ("{at}.0\t{to}.0\t{name}\t{said}", "Ann", "Bo"),
        ("{at}.000000\t{to}.000000\t{said}", None, None),
        ("{at}.0 {to}.0 {said}", None, None),
    ],
)
def test_start_and_end_in_seconds(form, one, other, between):
    assert cleaned(dialogue(form, one, other, between))[0].segments == (
        (one, SAID[0], 0, 1),
        (other, SAID[1], 1, 2),
        (one, SAID[2], 2, 3),
        (other, SAID[3], 3, 4),
    )


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    ("form", "one", "other", "starts"),
    [
        ("{name}: {said} #00:00:0{at}-5#", "I", "B", [None, 0.5, 1.5, 2.5]),
        ("00:00:0{at} - {name} - {said}", "Ann Lee", "Dr. Bo Li", [0, 1, 2, 3]),
        ("{name}\t{said}", "Ann Lee", "Dr. Bo Li", [None] * 4),
        ("*{name}:\t{said}", "PAR", "INV", [None] * 4),
        ("{name}\n{said}", "AGENT", "CUSTOMER", [None] * 4),
        ("{name}\n{said}", "Ann", "Bo Li", [None] * 4),
        ("{name}. {said}", "Q", "A", [None] * 4),
        ("{to}. {name}: {said}", "Ann", "Bo", [None] * 4),
        ("{to}. {said}", None, None, [None] * 4),
    ],
)
def test_layouts(form, one, other, starts, between):
    text = dialogue(form, one, other, between)
    assert find_labels([text]) == sorted(filter(None, [one, other]))
    assert [each[:3] for each in cleaned(text)[0].segments] == list(zip([one, other] * 2, SAID, starts, strict=True))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("4.000000\t7.000000\tred fox", "red fox"),
        ("4.00 7.00 SPEAKER_01 red fox\n", "red fox"),
        ("[SPEAKER_00] red fox", "red fox"),
        ("Agent\nred\nfox\nCustomer\nYes\nAgent\nhen\nYes", "red fox Yes hen Yes"),
        ("Ann\nred\nfox\n\nBo\nParis\n\nAnn\nhen\n\nBo\nowl\nParis", "red fox Paris hen owl Paris"),
        ("0:01 - Well - red\n0:03 - Fox - hen", "Well - red Fox - hen"),
    ],
)
def test_short_and_uneven_layouts(text, said):
    assert cleaned(text)[0].text == said


def test_a_layout_loses_only_the_chosen_labels():
    assert spoken(["Q. red\nA. fox\nQ. hen"], ["q"], timestamps=False)[0].text == "red A. fox hen"
    assert cleaned("Q. red\nA. fox\nQ. hen", "A. Lincoln was\nthere")[1] == "A. Lincoln was\nthere"


def test_sample_ranges():
    assert cleaned("0 46797 Red fox.\n", None, "0 30105 A hen.", "") == ["Red fox.", None, "A hen.", ""]
    assert not has_timestamps(["0 46797 red fox", "0 30105 a hen", "an owl"])
    assert not has_timestamps(["0 800 is free", "0 900 is not"])


def test_prose_compiles_no_names():
    script = """
import re
from asrscore.plan.unspoken import find_labels, has_timestamps
cells = ["red fox", "He said: go", "at 7:45", "a hen [laughs] [1]", "two\\nlines"]
assert (find_labels(cells), has_timestamps(cells)) == ([], False)
print(sum("Prof|" in str(key) for key in re._cache))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "0\n"


def test_recurrence_across_cells():
    turns = ["Ann: red fox", "Bo: a hen", "Ann: good day", "Bo: not now", None]
    assert find_labels(turns) == find_labels(turns[::-1]) == ["Ann", "Bo"]
    assert find_labels(["Danger: ice", "Danger: hot tea", "Danger: bulls", *["red fox"] * 1997]) == []
    assert find_labels([cues("Danger: ice"), cues("Danger: hot tea"), *[cues("red fox")] * 9]) == []
    assert find_labels([cues("Ann: red", "so the thing is: fox", "Ann: hen")]) == ["Ann"]
    assert find_labels(["Hint: take two", "Hint: Take two.", "Hint: take too"] * 2) == []


def test_what_the_other_side_says_is_speech():
    questions = ["Question: what time is it", "Question: who is there"]
    assert find_labels(questions, ["who is there"]) == find_labels(questions, questions) == ["Question"]
    assert find_labels(questions, ["question where is the hen"]) == []
    assert find_labels(["Ann: Hi Bo.\nBo: Hi Ann.\nAnn: Go, Bo.\nBo: No, Ann."], ["hi bo hi ann go bo no ann"]) == [
        "Ann",
        "Bo",
    ]


def test_labels_and_timestamps_are_separate_choices():
    cell = "Ann Lee  0:01\nred fox"
    assert spoken([cell], [], timestamps=True)[0].segments == ((None, "Ann Lee: red fox", 1, None),)
    assert spoken([cell], ["Ann Lee"], timestamps=False)[0].segments == (("Ann Lee", "0:01 red fox", None, None),)
    cells = [cell]
    assert spoken(cells, [], timestamps=False) is cells


@pytest.mark.parametrize("label", ["C++ (dev)", " c++ (DEV): ", "[C++ (dev)]:"])
def test_typed_labels(label):
    assert spoken(["C++ (dev): fox"], [label, "", "(", ":"], timestamps=False)[0].turns[0][:2] == ("C++ (dev)", "fox")


def test_a_transcript_keeps_its_detail():
    words = [{"word": "fox"}]
    branching = Transcript("Doctor: fox", alternatives=(("Doctor: fox", "box"),))
    result = cleaned(Transcript.of_segments([Turn(None, "Doctor: fox", 1, 2)], words), branching, None)
    assert result == [Transcript("fox", words, segments=(("Doctor", "fox", 1, 2),)), branching, None]


PIECES = [
    "Ann",
    "Speaker 1",
    ":",
    "：",
    " ",
    "  ",
    "\n",
    "0:03",
    "00:00:01.000",
    " --> ",
    "[",
    "]",
    "(",
    ")",
    ">>",
    "**",
    ".",
]
texts = st.lists(st.sampled_from([*PIECES, "WEBVTT", "1", "<|0.00|>", "\t", "0.0 1.0", "Q. ", "2. "]), max_size=14).map(
    "".join
)


@given(st.lists(texts, max_size=4), st.lists(texts, max_size=2))
def test_any_cells_in_any_order(cells, typed):
    assert list(cleaned(*cells)) == list(cleaned(*cells[::-1]))[::-1]
    assert len(spoken(cells, typed, timestamps=True)) == len(cells)


@pytest.mark.parametrize(
    "piece", [*PIECES, "1", "A ", "A: ", "0:03\n", "<rt>", "<v ", "\t", "A\n", "A\t", "Q. \n", "1.0 "]
)
def test_long_runs_take_linear_time(piece):
    start = time.process_time()
    cleaned("Doctor: 0:03 " + piece * 20_000 + "x", "WEBVTT\n\n00:01.000 --> 00:02.000\n" + piece * 20_000)
    assert time.process_time() - start < 5
