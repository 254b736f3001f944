import pytest

from asrscore import InputError, load, score


def errors(*paths):
    scores = score(load(*paths), normalizer="raw")
    return scores.errors(scores.arms[0]).tolist(), scores.totals(scores.arms[0]).tolist()


def test_kaldi_text_takes_speakers_from_the_utt2spk_beside_it(write):
    write("data/utt2spk", "alpha ann\nbeta bob\n")
    corpus = load(write("data/text", "alpha red fox\nbeta dog\n"), write("text.hyp", "beta\nalpha red box\n"))
    assert (corpus.outputs, corpus.meta) == ({"text": ("red box", "")}, {"speaker": ["ann", "bob"]})


def test_librispeech_chapters_are_one_set_of_references(write):
    write("test/1/2/1-2.trans.txt", "1-2-0000 RED FOX\n")
    write("test/3/4/3-4.trans.txt", "3-4-0000 BIG DOG\n")
    assert errors("test", write("a.txt", "1-2-0000 red fox\n3-4-0000 dog\n")) == ([0, 1], [2, 2])


def test_icefall_recogs(write):
    assert errors(write("recogs-test.txt", "u-1:\tref=['A', \"DOG'S\"]\nu-1:\thyp=['A']\n")) == ([1], [2])


def test_lhotse_says_which_supervisions_have_no_text(write):
    row = {"id": "s1", "recording_id": "r", "start": 1.5, "duration": 2, "text": "fox"}
    corpus = load(write("sup.jsonl", [row, row | {"id": "s2", "text": None}]), write("a.tsv", "s1\tbox\n"))
    assert (corpus.ids, corpus.meta["offset"]) == (("s1",), ["1.5"])
    assert "'s2'" in corpus.audit.notices[1]


def test_plain_files_match_line_by_line_and_keep_blank_lines(write):
    assert errors(write("r.txt", "red fox\nbig dog\ncat\n"), write("h.txt", "red fox\n\ncat\n\n")) == (
        [0, 2, 0],
        [2, 2, 1],
    )


def test_plain_files_of_unequal_length_are_refused(write):
    with pytest.raises(InputError, match=r"h\.txt: it has 2 lines and r\.txt has 3.*--read-as"):
        load(write("r.txt", "fox\ndog\ncat\n"), write("h.txt", "fox\ndog\n"))


def test_trn_honours_alternatives_and_optional_words_and_ignores_the_case_of_ids(write):
    refs = write("r.trn", "i { am / was / @ } here (A_1)\nso (uh) yes (a_2)\n{ all right / okay } then (a_3)\n")
    hyps = write("h.trn", "i here (a_1)\nso uh yes (A_2)\nall right them (a_3)\n")
    assert errors(refs, hyps) == ([0, 0, 1], [2, 3, 3])


def test_a_tie_between_alternatives_goes_to_the_shorter_as_in_sclite(write):
    assert errors(write("r.trn", "a { b- / @ } bee (u_1)\n"), write("h.trn", "a the bee (u_1)\n")) == ([1], [2])


def test_ctm_words_go_to_stm_segments_by_their_midpoints(write):
    stm = ";; note\ncall A ann 0 2 <o,f0> red fox\ncall A x 2 4 IGNORE_TIME_SEGMENT_IN_SCORING\ncall A bob 4 6 dog\n"
    ctm = "CALL a 0.1 0.4 red 0.9\nCALL a 1.5 0.8 fox 0.8\nCALL a 2.5 0.5 noise 0.1\nCALL a 3.9 0.5 log 0.4\n"
    corpus = load(write("r.stm", stm), write("h.ctm", ctm))
    assert corpus.outputs == {"h": ("red fox", "log")}
    assert "left out 1 word" in corpus.audit.notices[2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.trn", "fox (u_1)\nno id\n", "line 2: .* id in parentheses"),
        ("r.trn", "{ a / b (u_1)\n", "line 1: a { has no closing"),
        ("r.trn", "{ " * 9 + "} " * 9 + "(u_1)\n", "nested"),
        ("r.stm", "call A ann zero 2 fox\n", "line 1: 'zero' is not a time"),
        ("r.ctm", "call A 0 1\n", "line 1: expected file"),
        ("r.nlp", "token|speaker|ts|endTs|punctuation\nfox|1\n", "line 2"),
        (
            "r.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nfox\n\n2\n00:00:0x --> 3\n".replace("1\n", "junk\n\n1\n", 1),
            "line 1",
        ),
        ("r.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nfox\n\nlost words\n", "line 6: not a cue"),
    ],
)
def test_a_malformed_line_is_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content))
