import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrscore import InputError, diff
from asrscore.normalize import Tokenizer, english_repairs
from asrscore.normalize.english_repairs import REPAIRS, SPELLINGS
from asrscore.normalize.whisper import package_normalizer


def tokens(text, normalizer="english", annotations="auto"):
    return Tokenizer(normalizer, annotations, "en", "auto")([text]).text(0)


# A text, and exactly its tokens.
MORE_EXAMPLES = {
    "we don’t mind…": "we do not mind",
    "in\u00adter\u200bnal ﬁle, café": "internal file cafe",
    "ＡＢＣ １２": "abc 12",
    "“quoted” — text": "quoted text",
    "the fee (which is optional) applies": "the fee which is optional applies",
    "an (unclosed bracket": "an unclosed bracket",
    "left[noise]right": "left right",
    "x < y and y > z": "x y and y z",
    "umm, he's um been here": "he has been here",
    "5 mm, mm, and two mm hmm": "5 mm and two",
    "the root cause": "the root cause",
    "the neighbour's grey archaeology": "the neighbor's gray archeology",
    "Gen. Grant, a sales rep.": "gen. grant a sales rep",
    "Q3 2020: €2024 2.6 million": "q 3 2020 2024 € 2.6-million",
    "in twenty twenty, one hundred and five left": "in twenty-twenty, one-hundred-and-five left",
    "one second and oh no": "one second and oh no",
    "one hundred and five hundred": "one-hundred and five-hundred",
    "one and two and a half": "one and two-and-a-half",
    "-$20, $5-10, 5%-10% - so": "− 20 $ 5 – 10 $ 5 % – 10 % so",
    "COVID-19 1,2,30 3¼ 1990's": "covid 19 1 2 30 3 1/4 1990's",
    "70km/h and/or 5 m²": "70 km /h and or 5 m2",
    "\x1b[32mgreen\x1b[0m text": "green text",
    "क़ि": "क़ि",
}


@pytest.mark.parametrize(("text", "expected"), [*(repair[:2] for repair in REPAIRS), *MORE_EXAMPLES.items()])
def test_example(text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize("repair", REPAIRS, ids=lambda repair: repair.example)
def test_no_repair_is_needless(repair, monkeypatch):
    for table in ("TYPED", "WORDED", "EXPANDED"):
        monkeypatch.setattr(
            english_repairs, table, [each for each in getattr(english_repairs, table) if each != repair]
        )
    assert tokens(repair.example) != repair.becomes


def test_no_spelling_holds_markup_or_a_second_word():
    spellings = package_normalizer().standardize_spellings.mapping | SPELLINGS
    assert [word for word, spelled in spellings.items() if word.isalpha() and not spelled.isalpha()] == []


@pytest.mark.parametrize(
    "text",
    [
        "7" * 5_000,
        "(" * 20_000,
        "[<" * 10_000,
        "one " * 5_000,
        "1," * 5_000,
        "a'" * 10_000,
        "hundred " * 5_000,
        "1." * 5_000,
    ],
    ids=lambda text: text[:4],
)
def test_extreme_text_is_scored(text):
    assert diff(f"start {text} end", f"start {text} stop", normalizer="english").counts == (1, 0, 0)


@given(st.text(st.sampled_from("019.,$-' ()[]<>~%ǂapo½é") | st.characters(), max_size=30))
def test_any_text_gives_single_spaced_tokens(text):
    assert tokens(text) == " ".join(tokens(text).split())


@pytest.mark.parametrize(
    ("normalizer", "expected"),
    [
        ("english", "mr lee's color is kind of five dollars really"),
        ("multilingual", "mr lee's colour is um kinda five dollars really"),
        ("whisper", "mister lee is color is kind of $5"),
        ("whisper-transformers", "mister lee is colour is kinda $5"),
        ("whisper-basic", "mr lee s colour is um kinda five dollars"),
        ("raw", "mr lee's colour is um kinda five dollars really"),
        ("verbatim", "Mr. Lee's colour is, um, kinda five dollars (really)."),
    ],
)
def test_each_normalizer_has_a_fixed_output(normalizer, expected):
    assert tokens("Mr. Lee's colour is, um, kinda five dollars (really).", normalizer) == expected


def test_whisper_keeps_the_tokens_that_published_figures_rest_on():
    assert tokens("I dunno, 1.5 or $1, 'cause", "whisper") == "i do not know one.5 or one because"
    assert tokens("I dunno", "whisper-transformers") == "i dunno"


def test_text_that_crashes_the_package_names_its_utterance():
    with pytest.raises(InputError, match=r"utterance 'pair'.*whisper-normalizer fails"):
        diff("7" * 5_000, "seven", normalizer="whisper")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("known", "we (all of us) go"),
        ("short", "[noise] <unk> we (background laughter) go"),
        ("keep", "[noise] <unk> (um) we (all of us) (background laughter) g~ go"),
    ],
)
def test_annotation_modes(mode, expected):
    assert tokens("[noise] <unk> (um) we (all of us) (background laughter) g~ go", "verbatim", mode) == expected
