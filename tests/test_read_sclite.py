"""Where a test says "as in sclite", its numbers are those of SCTK 2.4.10."""

import pytest

from asrscore import InputError, load, score
from asrscore.read import sclite
from asrscore.read.source import Source
from asrscore.read.table import merge


def trn(text):
    return sclite.read_trn(Source("r.trn", text.encode()))


def stm(text, name="r.stm"):
    return sclite.read_stm(Source(name, text.encode()))


def ctm(text):
    return sclite.read_ctm(Source("h.ctm", text.encode()))


def errors_and_words(*paths):
    scores = score(load(*paths), normalizer="verbatim")
    return scores.errors(scores.arms[0]).sum(), scores.totals(scores.arms[0]).sum()


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("a {b/c} d", "a c d", (0, 3)),
        ("a {b /c} d", "a c d", (0, 3)),
        ("a {x/c}d", "a c d", (0, 3)),
        ("a {x/{y/c}} d", "a c d", (0, 3)),
        ("a {x y/c e} d", "a c d", (1, 4)),
        ("a {x/b}{c/y} d", "a c d", (1, 4)),
        ("a {b/@} d", "a c d", (1, 2)),
        ("a {b/} d", "a d", (1, 3)),
        ("a {b} d", "a c d", (1, 3)),
        ("a { and/or / c } d", "a and d", (0, 3)),
        ("a {b;t/c;u} d", "a c d", (0, 3)),
        ("a @ d", "a c d", (1, 2)),
        ("a @;t d", "a c d", (1, 2)),
        ("a c d", "a @ c;x {d/e}", (0, 3)),
    ],
)
def test_marks_count_as_in_sclite(write, ref, hyp, expected):
    hyps = write("h.trn", f"{hyp} (s_1)\n")
    assert errors_and_words(write("r.trn", f"{ref} (s_1)\n"), hyps) == expected


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("and/or / 1/2", "and/or / 1/2"),
        ("a@b.com @ann x@", "a@b.com @ann x@"),
        ("one; two", "one two"),
        (r"a;tag b;t;u c;;u d\;e;t", "a b c d;e"),
        ("a ; b ;c", "a ; b ;c"),
        ("a } b} @", "a } b}"),
        ("a (b c) d", "a (b c) d"),
        ("@", ""),
    ],
)
def test_words_are_read_alike_in_trn_and_stm(written, read):
    assert trn(f"{written} (u1)").columns["text"] == [read]
    assert stm(f"c A ann 0 1 {written}").columns["text"] == [read]


@pytest.mark.parametrize(
    ("written", "ids"),
    [
        (["call one", " call  two "], ["call one", "call two"]),
        (["call 1", "call 2"], ["call 1", "call 2"]),
        (["call 1"], ["call 1"]),
        (["call 1.5", "call 2.5"], ["call 1.5", "call 2.5"]),
        (["u1 -3456", "u2 0", "u 3 -12.5"], ["u1", "u2", "u 3"]),
    ],
)
def test_a_trn_id_may_have_spaces_and_loses_only_a_score(written, ids):
    assert trn("".join(f"fox ({each})\n" for each in written)).columns["id"] == ids


def test_a_remark_at_the_end_of_a_text_file_is_no_id(write):
    corpus = load(write("ref.txt", "red fox (inaudible 00:12)\n"), write("h.txt", "red fox\n"))
    assert corpus.references.texts == ("red fox (inaudible 00:12)",)


def test_a_ctm_drops_null_words_and_tags_and_keeps_times_and_confidences():
    table = ctm("c A 0.1 0.2 take;verb 0.9\nc A 0.4 0.1 @ 0.2\nc A 0.5 0.2 a\\;b\nd A 0 1 @\n")
    assert table.columns["text"] == ["take a;b", ""]
    assert table.columns["words"][0] == [
        {"word": "take", "start": 0.1, "end": 0.3, "prob": "0.9"},
        {"word": "a;b", "start": 0.5, "end": 0.7, "prob": None},
    ]


def test_a_ctm_word_is_never_split():
    alternation = "c A * * <ALT_BEGIN>\nc A 1 1 and/or\nc A * * <ALT>\nc A * * @\nc A * * <ALT_END>\n"
    assert ctm("c A 0 1 {a/b}\n" + alternation).columns["text"][0].alternatives == (("{a/b}",), ("and/or", ""))


def test_a_ctm_alternation_must_be_opened():
    with pytest.raises(InputError, match="line 2: an <ALT_END> has no <ALT_BEGIN>"):
        ctm("c A 0 1 fox\nc A * * <ALT_END>\n")


def test_only_segments_with_the_same_times_have_the_speaker_in_their_id():
    table = stm("c A ann 0 2 a\nC a bob 0 2 b\nc A ann 0 2 c\nc A bob 1 3.0 d\n")
    assert table.columns["id"] == ["c_A_0-2_ann", "C_a_0-2_bob", "c_A_0-2_ann#2", "c_A_1-3.0"]
    assert table.columns["text"] == ["a", "b", "c", "d"]


def test_segments_that_touch_or_lie_on_other_channels_are_not_merged():
    table = stm("c A ann 0.1 0.3 a\nc A bob 0.3 2 b\nc B cy 0 2 c\nd A cy 0 2 d\n")
    assert sclite.merge_overlaps(table) is table


def test_a_chain_of_overlaps_becomes_one_row():
    lines = "c A bob 1 2 <o> yes\nc A ann 7 8 <o> bye\nc A ann 0 5 <o> take {two/2}\nC a cy 4 6.5 <x> no\n"
    table = sclite.merge_overlaps(stm(lines))
    joined, alone = table.columns["text"]
    assert (joined.text, alone) == ("take { two / 2 } yes no", "bye")
    assert joined.segments == (("ann", "take { two / 2 }", 0, 5), ("bob", "yes", 1, 2), ("cy", "no", 4, 6.5))
    assert joined.alternatives == (("take",), ("two", "2"), ("yes",), ("no",))
    assert {name: table.columns[name] for name in ("id", "speaker", "offset", "duration", "label")} == {
        "id": ["c_A_0-6.5", "c_A_7-8"],
        "speaker": ["ann+bob+cy", "ann"],
        "offset": [0, 7],
        "duration": [6.5, 1],
        "label": [None, "o"],
    }
    assert (table.lines, table.notices) == ([1, 2], (("r.stm", "joined 3 overlapping segments into 1"),))
    assert sclite.merge_overlaps(table) is table


def test_merged_rows_keep_their_files():
    parts = [stm("c A ann 0 2 a\nc A bob 1 3 b\n", "c.stm"), stm("d A ann 0 2 a\n", "d.stm")]
    assert sclite.merge_overlaps(merge("refs", "refs", parts)).files == ["c.stm", "d.stm"]


def test_words_within_a_long_segment_reach_the_speaker_who_interrupts_it():
    segments = sclite.merge_overlaps(stm("c A ann 0 5 take pills\nc A bob 2 3 yes\nc A ann 5 6 bye\n"))
    cut = sclite.cut_to_segments(ctm("c A 0 1 take\nc A 1 1 pills\nc A 2 1 yes\nc A 5 1 bye\n"), segments)
    assert (cut.columns["id"], cut.columns["text"]) == (["c_A_0-5", "c_A_5-6"], ["take pills yes", "bye"])


def test_an_ignored_segment_does_not_hide_a_scored_one_with_its_times():
    segments = stm("c A ann 0 2 fox\nc A gap 0 2 IGNORE_TIME_SEGMENT_IN_SCORING\n")
    assert sclite.cut_to_segments(ctm("c A 0 1 fox\n"), segments).columns["text"] == ["fox"]
