"""What a diff shows: the words as written, and the places that a reader steps through."""

import html
import re
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import scored

import asrscore
from asrscore import analysis
from asrscore.analysis.select import Focus, Query, select
from asrscore.analysis.timeline import timeline
from asrscore.corpus.audio import Clip, Upload
from asrscore.present import markup, sentences
from asrscore.present.cards import card, opened_card
from asrscore.present.utterance import Showing
from asrscore.read.transcript import Transcript, Turn

LONG = [f"w{at}" for at in range(2_000)]


def plain(cell):
    """With each marked piece as [S:word], and as [S!:word] if it is outlined."""
    cell = re.sub(r'<i class="(\w)( hit)?"[^>]*>(.*?)</i>', lambda m: f"[{m[1]}{'!' if m[2] else ''}:{m[3]}]", cell)
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</?mark>", "*", cell))).strip()


def columns(shown, kind=""):
    """A diff's columns, or those of a class, each as its cells from top to bottom."""
    found = re.findall(r"<div([^>]*)><b>(.*?)</b>(.*?)</div>", str(shown))
    return [
        [plain(ref), *map(plain, re.findall("<span>(.*?)</span>", cells))] for own, ref, cells in found if kind in own
    ]


def showing(scores, **query):
    query = Query(scores.arms, **query)
    return Showing(query, select(scores, query).marks(range(len(scores.refs))))


def diff_of(ref, options=None, **arms):
    scores = scored([ref], options=options, **{arm: [text] for arm, text in arms.items()})
    return columns(card(scores, 0, showing(scores)))


def long_call(**changes):
    """Each arm has other words at some places, or none for ""."""
    arms = {arm: [" ".join(own.get(at, word) for at, word in enumerate(LONG))] for arm, own in changes.items()}
    return scored([" ".join(LONG)], options={"normalizer": "raw"}, **arms)


def next_place(shown):
    link = re.search(r'<button data-go="[^?]*\?([^"]*)"[^>]*>Next', str(shown))
    return link and int(parse_qs(html.unescape(link[1]))["at"][0])


def test_arms_line_up_under_the_words_as_written():
    assert diff_of("The red fox, sir.", a="the big red Box sir", b="Red fox. Sir!") == [
        ["The", "the", "[D:The]"],
        ["", "[I:big]", ""],
        ["red", "red", "Red"],
        ["fox,", "[S:Box]", "fox."],
        ["sir.", "sir", "Sir!"],
    ]


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "expected"),
    [
        ("I don't.", "I do.", {}, [["I", "I"], ["don't.", "do. [D:n't]"]]),
        ("We go", "We're go", {}, [["We", "We[I:'re]"], ["go", "go"]]),
        ("day-to-day", "day-by-day", {}, [["day-to-day", "day-[S:by]-day"]]),
        ("Um, twenty five", "Uh 25", {}, [["Um,", "Uh"], ["twenty five", "[F:25]"]]),
        ("打开门。", "打了门！", {}, [["打", "打"], ["开", "[S:了]"], ["门。", "门！"]]),
        ("Cart", "cat", {"unit": "char"}, [["Cart", "ca[D:r]t"]]),
        ("Yes, sir.", "Yes sir?", {"metric": "punctuation"}, [["Yes,", "Yes[D!:,]"], ["sir.", "sir[S!:?]"]]),
        ("Go to Paris.", "Go to paris", {"metric": "case"}, [["Go", "Go"], ["to", "to"], ["Paris.", "[S!:paris]"]]),
    ],
)
def test_a_mark_covers_the_part_of_a_word_that_is_wrong(ref, hyp, options, expected):
    assert diff_of(ref, options, a=hyp) == expected


TEXTS = st.lists(
    st.sampled_from(
        "Um, don't do not twenty five $25 dollars. note book notebook (door closes) [noise] — 打开 It's a".split()
    ),
    max_size=9,
).map(" ".join)


@given(TEXTS, TEXTS, st.sampled_from([{}, {"unit": "char"}, {"normalizer": "whisper"}, {"normalizer": "verbatim"}]))
def test_a_diff_holds_every_written_character_and_marks_errors_only_where_there_are_any(ref, hyp, options):
    scores = scored([ref], options={"language": "en", **options}, a=[hyp])
    shown = [cells for cells in columns(card(scores, 0, showing(scores))) if cells[1:]]
    heard = re.sub(r"\[[SIF]:(.*?)\]", r"\1", re.sub(r"\[D:.*?\]", "", "".join(cells[1] for cells in shown)))
    assert "".join("".join(cells[0] for cells in shown).split()) == "".join(ref.split())
    assert sorted("".join(heard.split())) == sorted("".join(hyp.split()))
    assert any(re.search(r"\[[SDI]:", cells[1]) for cells in shown) == bool(scores.errors("a")[0])


def test_the_scored_tokens_are_the_same_alignment():
    scores = scored(["I don't."], a=["I do!"])
    shown = card(scores, 0, Showing(Query(("a",)), as_scored=True))
    assert columns(shown) == [["i", "i"], ["do", "do"], ["not", "[D:not]"]]


def test_arms_that_score_alike_share_a_row():
    arms = {f"arm{number}": "Red fox." if number % 2 else "red fox" for number in range(11)}
    assert diff_of("red fox", **arms, odd="red box") == [["red", "red", "red"], ["fox", "fox", "[S:box]"]]


def test_a_notebook_shows_an_alignment_as_its_escaped_diff():
    shown = asrscore.diff("a <b>", "a <unk>", normalizer="verbatim")._repr_html_()
    assert "<unk>" not in shown
    assert columns(shown.partition("</style>")[2]) == [["a", "a"], ["<b>", "[S:<unk>]"]]


def test_a_drill_down_states_the_clicked_number_and_outlines_all_of_it():
    scores = scored(["red fox", "blue fox"], a=["red " + "so and " * 20 + "fox", "blue and fox"])
    (times,) = analysis.confusions(scores, "a").query("heard == 'and'")["count"]
    focus = Focus(said="", heard="and")
    selection = select(scores, Query(("a",), focus=focus))
    assert sentences.selection(2, selection.times, focus) == ("21 times", "in 2 utterances that add “and”")
    cards = [card(scores, at, showing(scores, focus=focus)) for at in range(2)]
    assert (times, sum(each.count('class="I hit"') for each in cards)) == (21, 21)
    assert re.search(r'<details class="surplus focused" open>.*inserts 36 more', cards[0])


def test_a_list_shows_each_place_of_a_recording_that_is_asked_for():
    scores = long_call(a={100: "oops", 900: "other", 1_500: "oops"})
    hits = [cells for cells in columns(card(scores, 0, showing(scores, search="oops"))) if "[" in cells[1]]
    assert hits == [["w100", "[S:*oops*]"], ["w1500", "[S:*oops*]"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, [10, 700, 1_200, 1_900]),
        ({"show": "deletions"}, [700]),
        ({"show": "worse"}, [10, 700]),
        ({"show": "better"}, [1_900]),
        ({"show": "disagree"}, [10, 700, 1_900]),
        ({"focus": Focus(said="w1200", heard="same")}, [1_200]),
        ({"search": "w5 w6"}, [5]),
    ],
)
def test_next_error_steps_by_stretch_through_what_is_asked_for(query, expected):
    scores = long_call(a={10: "x", 11: "y", 12: "z", 700: "", 1_200: "same"}, b={1_200: "same", 1_900: "late"})
    places, place = [], 0
    while place := next_place(opened_card(scores, 0, showing(scores, **query), place)):
        places.append(place)
    assert places == expected


def test_the_current_stretch_is_marked_within_its_part_of_the_recording():
    scores = long_call(a={1_000: "x", 1_001: "y", 1_010: "z"})
    shown = opened_card(scores, 0, showing(scores), 1_001)
    assert columns(shown, "current") == [["w1000", "[S:x]"], ["w1001", "[S:y]"]]
    assert (len(columns(shown)), "1 of 2" in shown) == (420, True)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("bank", ["bank-1"]),
        ("dollars", ["bank-2", "bank-3"]),
        ("five dollars", ["bank-2", "bank-3"]),
        ("um", ["bank-1"]),
        ("DON’T", ["bank-3"]),
        ("don", []),
        ("bank-2", ["bank-2"]),
        ("ank-", ["bank-1", "bank-2", "bank-3"]),
    ],
)
def test_search_finds_whole_words_as_written_and_as_scored(phrase, expected):
    refs = ["Um, the Bank's shut.", "Banking costs $5.", "I don't have five dollars."]
    scores = asrscore.score(asrscore.Corpus.of("s", ["bank-1", "bank-2", "bank-3"], refs, {"a": refs}))
    assert [scores.corpus.ids[at] for at in select(scores, Query(("a",), phrase)).utterances] == expected


def test_a_recording_reads_turn_by_turn_along_its_time():
    turns = [
        Turn("Ann", " ".join(LONG[:20]), 0, 10),
        Turn("7", "Mm-hmm.", 10, 11),
        Turn("Ann", " ".join(LONG[20:200]), 70, 160),
    ]
    scores = scored([Transcript.of_segments(turns)], options={"language": "en"}, a=[" ".join(LONG[:200])])
    shown = opened_card(scores, 0, showing(scores))
    heads = [plain(head) for head in re.findall(r'"passage"><header>(.*?)</header>', shown)]
    assert heads[:3] == ["Ann0:00", "Speaker 70:10", "Ann1:10"]
    assert re.findall(r"<span>([\d:]+)</span>", shown.partition('"axis"')[2])[:5] == [
        "0:00",
        "0:40",
        "1:20",
        "2:00",
        "2:40",
    ]


@pytest.mark.parametrize("offset", [0, 60])
def test_a_word_has_the_time_of_any_arm_from_the_clips_start(offset):
    words = [
        {"word": word, "start": offset + at, "end": offset + at + 0.5} for at, word in enumerate(["so", "red", "box"])
    ]
    meta = {"offset": ["60"], "duration": ["3"]}
    scores = scored(["Red fox."], meta, plain=["red fox"], timed=[Transcript("so red box", words)])
    shown = card(scores, 0, Showing(Query(("plain",)), clips={0: Clip(Upload("b", "u0.wav"), 60, 63)}))
    assert (re.findall(r'data-t="(.*?)"', shown), timeline(scores, 0).times.arm) == (["1.00", "2.00"], "timed")


def test_direction_follows_the_references_main_script():
    scores = scored(["iPhone هاتف جديد", "Say مرحبا to them"], a=["OK iPhone هاتف جديد", "مرحبا to them"])
    directions = [re.search(r'class="words" dir="(\w+)"', card(scores, at, showing(scores)))[1] for at in range(2)]
    assert directions == ["rtl", "ltr"]


def test_a_headline_isolates_what_it_quotes_from_right_to_left():
    assert str(markup.finding("Writing “في 2” for “من”: 3 times <b>.")) == (
        '<header class="finding"><h1>Writing “<bdi dir="rtl">في 2</bdi>” for “<bdi dir="rtl">من</bdi>”: '
        "3 times &lt;b&gt;.</h1></header>"
    )


def test_an_arms_word_time_yields_to_the_references_segment():
    turns = [Turn("A", "come on Tuesday", 0, 3), Turn("B", "fine then", 9, 11)]
    words = [
        {"word": word, "start": start}
        for word, start in zip("come on to fine then".split(), (0, 1, 9, 9.5, 10), strict=True)
    ]
    scores = scored([Transcript.of_segments(turns)], a=[Transcript("come on to fine then", words)])
    assert timeline(scores, 0).seconds([5, 8, 16]).tolist() == pytest.approx([1, 1.7, 9.5], abs=0.1)


def test_an_inserted_word_is_timed_between_its_neighbours():
    words = [{"word": word, "start": at} for at, word in enumerate(["red", "big", "fox", "too"])]
    scores = scored(["red fox"], a=[Transcript("red big fox too", words)])
    shown = card(scores, 0, Showing(Query(("a",)), clips={0: Clip(Upload("b", "u0.wav"))}))
    assert re.findall(r'data-t="(.*?)"', shown) == ["0.00", "1.00", "2.00", "2.00"]
