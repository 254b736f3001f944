import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whisper_normalizer.english import EnglishTextNormalizer

from asrscore import InputError, diff
from asrscore.normalize import Tokenizer
from asrscore.normalize.english_repairs import REPAIRS, SPELLINGS, WORDLIKE_TITLES


def tokens(text, normalizer="english", annotations="auto"):
    return Tokenizer(normalizer, annotations, "en", "auto")([text]).text(0)


MORE_EXAMPLES = """\
we don’t mind = we don't mind
in\u00adter\u200bnal ﬁle = internal file
ＡＢＣ １２ = abc 12
“quoted” — text = quoted text
the fee (which is optional) applies = the fee which is optional applies
an (unclosed bracket = an unclosed bracket
left[noise]right = left right
x < y and y > z = x y and y z
one euro ≠ one cent
one pound ≠ one
-$20 ≠ $20
minus three degrees = -3°
fifty % = 50%
₹200 = two hundred rupees
10 km = ten kilometres
oh well ≠ 0 well
room four oh two = room 402
the point is moot ≠ the is moot
the root cause ≠ the root because
my sister's car ≠ my sister is car
the parcel's not here = the parcel is not here
at 9:05 pm = at nine oh five p.m.
6:00 = six o'clock
0800 ≠ 800
5 lbs = five pounds
$1.50 = a dollar fifty cents
a thousand = 1,000
the B.B.C. = the BBC
a sales rep ≠ a sales representative
archaeology = archeology
the colour grey = the color gray
May 12, 1856 = may twelve eighteen fifty six
\x1b[32mgreen\x1b[0m text = green text
क़ि ≠ क
""".splitlines()


@pytest.mark.parametrize("example", [*(repair.example for repair in REPAIRS), *MORE_EXAMPLES])
def test_example(example):
    left, relation, right = re.split(" ([=≠]) ", example)
    assert (tokens(left) == tokens(right)) == (relation == "=")


def test_no_spelling_holds_markup_or_a_second_word():
    spellings = EnglishTextNormalizer().standardize_spellings.mapping | SPELLINGS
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
        ("english", "mister lee's color is kind of $5 really"),
        ("whisper", "mister lee is color is kind of $5"),
        ("whisper-transformers", "mister lee is colour is kinda $5"),
        ("whisper-basic", "mr lee s colour is um kinda five dollars"),
        ("raw", "mr lee's colour is um kinda five dollars really"),
        ("verbatim", "Mr. Lee's colour is, um, kinda five dollars (really)."),
    ],
)
def test_each_normalizer_has_a_fixed_output(normalizer, expected):
    assert tokens("Mr. Lee's colour is, um, kinda five dollars (really).", normalizer) == expected


def test_the_package_has_the_rules_that_are_switched_off():
    words = ("kinda", "sorta", "dunno", "cause", *WORDLIKE_TITLES)
    assert {rf"\b{word}\b" for word in words} <= EnglishTextNormalizer().replacers.keys()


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
