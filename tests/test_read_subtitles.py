"""Captions give what was said, once, with its speakers and times."""

import pytest

from asrscore import InputError
from asrscore.read.source import Source
from asrscore.read.subtitles import read_srt, read_vtt


def read(text, reader=read_vtt):
    return reader(Source("a", text.encode())).columns["text"][0]


def clock(time):
    return f"00:{int(time // 60):02}:{time % 60:06.3f}"


def from_srt(*texts, times=None):
    times = times or range(len(texts) + 1)
    cues = (f"{at + 1}\n{clock(times[at])} --> {clock(times[at + 1])}\n{text}\n" for at, text in enumerate(texts))
    return read("\n".join(cues), read_srt)


def from_vtt(*texts, times=None):
    times = times or range(len(texts) + 1)
    cues = (f"{clock(times[at])} --> {clock(times[at + 1])} align:start\n{text}\n" for at, text in enumerate(texts))
    return read("WEBVTT\nKind: captions\nLanguage: en\n\n" + "\n".join(cues))


def words(transcript):
    return [word[:3] for word in transcript.words]


both = pytest.mark.parametrize("captions", [from_srt, from_vtt])


@both
def test_cues_are_segments(captions):
    transcript = captions("<i>Red</i>\nfox &amp; {\\an8}hen", "42", "", "Ann: <unk>")
    assert transcript.segments == ((None, "Red fox & hen", 0, 1), (None, "42", 1, 2), (None, "Ann: <unk>", 3, 4))
    assert transcript.words == []


def test_voices_are_speakers():
    transcript = from_vtt("<v Ann Lee>Ready\nnow?</v> <v.loud Bo>Yes.", "Bang")
    assert transcript.segments == (("Ann Lee", "Ready now?", 0, 1), ("Bo", "Yes.", 0, 1), (None, "Bang", 1, 2))


def test_teams_times_names_and_comments():
    text = "WEBVTT\n  \nab-1/7-0\n0:0:0.0 --> 0:1:2.5\n<v Bo>Hi.</v>\n\nNOTE cut\n00:09.000 --> 00:10.000\nlost\n"
    assert read(text).segments == (("Bo", "Hi.", 0, 62.5),)


@pytest.mark.parametrize("time", ["00:01:02,500", "00:01:02.5", "00:01:02:500", "00.01.02.500", "01:02,500"])
def test_srt_as_editors_write_it(time):
    transcript = read(f"1\n\n00:00:01 --> {time}\nred\n\nfox\n2\n{time} --> {time}\nhen", read_srt)
    assert transcript.segments == ((None, "red fox", 1, 62.5), (None, "hen", 62.5, 62.5))


def test_ruby_is_not_speech():
    assert from_vtt("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp>京<rt>きょう</ruby>へ").text == "東京へ"


@pytest.mark.parametrize("blank", [" ", ""])
def test_youtube(blank):
    transcript = from_vtt(
        f"{blank}\nfeed<00:00:00.500><c> us</c>",
        f"feed us\n{blank}",
        "feed us\nfeed<00:00:03.000><c> us</c>",
        f"feed us\n{blank}",
        "feed us\nnow",
        times=[0, 1.99, 2, 3.99, 4, 5],
    )
    assert transcript.segments == ((None, "feed us", 0, 1.99), (None, "feed us", 2, 3.99), (None, "now", 4, 5))
    assert words(transcript) == [("feed", 0, 0.5), ("us", 0.5, 1.99), ("feed", 2, 3), ("us", 3, 3.99), ("now", 4, 5)]


def test_youtube_as_srt():
    assert (
        from_srt("\nso", "so\n ", "so\nwhat", "what", "\nwhat", times=[0, 1, 1.01, 2, 2.01, 3]).text == "so what what"
    )
    assert from_srt("so", "so", times=[0, 1, 1.01]).text == "so"


@both
@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["a", "a\nb", "b\nc", "c\nd"], ["a", "b", "c", "d"]),
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], ["a", "b", "c", "d"]),
        (["a\nNo.", "No.\nNo.", "No.\nNo.", "No.\nb"], ["a No.", "No.", "No.", "b"]),
        (["the fox is out", "the fox is out\nagain"], ["the fox is out", "again"]),
        (["we", "we go", "we go on", "we go on", "no", "no", "now", "now then"], ["we go on", "no", "no", "now then"]),
        (["so", "so we", "so we\nall", "so we\nall go", "all go\nhome"], ["so we", "all go", "home"]),
        (["今", "今天", "今天好"], ["今天好"]),
    ],
)
def test_rolling_and_growing_are_undone(captions, cues, said):
    assert [segment.text for segment in captions(*cues).segments] == said


def test_a_grown_caption_spans_its_cues():
    assert from_srt("we", "we go", "we go on").segments == ((None, "we go on", 0, 3),)


@both
@pytest.mark.parametrize(
    "cues",
    [
        ["No.", "No."],
        ["No.", "<i>No.</i>"],
        ["<u>No.</u>", "<u>No.</u>"],
        ["Go", "Go on"],
        ["Hello.", *["Thanks for watching."] * 50],
        ["row the boat\nrow it home"] * 4,
        ["one", "two\nrow the boat home", "row the boat home\nthree", "four", "five"],
        ["No", "No way", "Yes", "Yes please", "Fine"],
    ],
)
def test_repeated_speech_stays(captions, cues):
    assert len(captions(*cues).text.split()) == len(" ".join(cues).split())


@both
@pytest.mark.parametrize(("on", "off"), [("<u>", "</u>"), ('<font color="#00ff00">', "</font>")])
def test_highlighted_words(captions, on, off):
    sentence = [f"{on}go{off} on", "go on", f"go {on}on{off}"]
    transcript = captions(*sentence, *sentence, f"{on}No.{off}", f"{on}No.{off}")
    assert [each[1:] for each in transcript.segments] == [
        ("go on", 0, 3),
        ("go on", 3, 6),
        ("No.", 6, 7),
        ("No.", 7, 8),
    ]
    assert words(transcript)[:3] == [("go", 0, 1), ("on", 2, 3), ("go", 3, 4)]


def test_whisperx_and_karaoke():
    assert from_srt("[S]: <u>你</u> 好", "[S]: 你好", "[S]: 你 <u>好</u>").text == "[S]: 你好"
    assert words(from_srt("<b>go</b> on", "<b>go on</b>")) == [("go", 0, 1), ("on", 1, 2)]


@pytest.mark.parametrize(("text", "reader"), [("", read_srt), ("\n", read_vtt), ("WEBVTT\n\nNOTE x\n", read_vtt)])
def test_no_cues_are_an_empty_output(text, reader):
    assert read(text, reader) == ""


@pytest.mark.parametrize(
    ("text", "reader", "message"),
    [
        ("red fox\n", read_srt, "line 1: not a subtitle"),
        ("1\n00:00:01,000 --> 00:00:02,000\nfox\n\n2\n00:00:0x --> 3\nhen\n", read_srt, "line 6: not a subtitle"),
        ("WEBVTT\n\n00:01.000 --> soon\nfox\n", read_vtt, "line 3: not a cue"),
    ],
)
def test_a_malformed_line_is_named(text, reader, message):
    with pytest.raises(InputError, match=message):
        read(text, reader)
