"""Normalizing word by word must equal normalizing whole texts. The words here aim at every place where text is cut."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whisper_normalizer.basic import BasicTextNormalizer

from asrscore.aloud import Reader
from asrscore.normalize import NORMALIZERS, Tokenizer, piecewise, splitting
from asrscore.normalize.english import English
from asrscore.normalize.english_repairs import REPAIRS
from asrscore.normalize.number_tokens import NumberTokens
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.normalize.whisper import package_normalizer

FIXED_WORDS = [
    *"""cannot shan't ok alright cuz etc etcetera vs lbs ninth per cent ph d ii iii lb ft mph oclock""".split(),
    *"""cat the a an and and half one two five nine ten twelve twenty thirty hundred thousand million first
    second ninth twenties oh o zero point double triple minus plus negative dollar dollars cent cents pound
    euros per percent st nd th s 's 'd 't n't 're it's he'd don fourn baker's won't let's been gone got done um
    uh uh um mm hmm mhm huh mr dr St. Gen. Rep. cause 'cause kinda colour 0 1 2 5 10 007 21 1,000 3.5 .5 5. 1st
    1990s $ $5 $0.50 € ¢ % 5% - -5 . , ... ' " ( ) [ ] < > (uh) [noise] <unk> (a b) [a qzxq é ß İ ’ … ½ ٣ 你好 क़
    & @ i b u f am pm p.m. 7:45 o'clock clock mg milligrams ph d June may 2020 ii this all right think is in
    555-1234 (212) ° 20°C *1 #5 .com""".split(),
]
WORDS = [*FIXED_WORDS, *(word for repair in REPAIRS for word in repair.example.split())]
ENGLISH, NUMBERS = English(Reader("en")), NumberTokens(Reader("en"))
VOCABULARY = Vocabulary()


def whole_english(text):
    return NUMBERS(Tokens.of([ENGLISH(text).split()], VOCABULARY)).text(0)


ORACLES = {"whisper": package_normalizer(), "whisper-basic": BasicTextNormalizer(), "english": whole_english}


def random_texts(seed, count, among=WORDS):
    rng = random.Random(seed)
    for _ in range(count):
        words = rng.choices(among[: rng.choice([50, 90, 160, len(among)])], k=rng.randint(0, 7))
        yield "".join(
            word + rng.choices([" ", ", ", ". ", "", "  ", "-", "\n"], [30, 3, 2, 1, 1, 1, 1])[0] for word in words
        )


def whole(oracle, text):
    try:
        return " ".join(oracle(text).split())
    except AssertionError:
        return None


def check(name, texts):
    expected = {text: tokens for text in texts if (tokens := whole(ORACLES[name], text)) is not None}
    got = map(" ".join, Tokenizer(name, "keep", "en", "word")(list(expected)))
    assert [(text, own) for (text, tokens), own in zip(expected.items(), got, strict=True) if own != tokens] == []


@pytest.mark.parametrize("name", ORACLES)
def test_tricky_neighbours_give_the_tokens_of_the_whole_text(name):
    check(name, random_texts(1, 4_000))


@pytest.mark.parametrize("name", ORACLES)
@given(texts=st.lists(st.text(max_size=20), max_size=4))
def test_any_characters_give_the_tokens_of_the_whole_text(name, texts):
    check(name, texts)


@pytest.mark.parametrize("name", NORMALIZERS)
def test_a_text_is_tokenized_alike_whatever_came_before(name):
    texts = [text for text in random_texts(2, 150) if whole(ORACLES["whisper"], text) is not None]
    together = list(Tokenizer(name, "auto", "en", "auto")(texts))
    one_by_one = Tokenizer(name, "auto", "en", "auto")
    assert [one_by_one([text])[0] for text in reversed(texts)] == together[::-1]


def always_in_arrays(monkeypatch):
    monkeypatch.setattr(splitting, "_WORTH_IMPORTING", 0)
    monkeypatch.setattr(splitting, "_WORTH_CALLING", 0)


ODD_CHARACTERS = "ab1_ \t\n\x1c\x85\xa0\u3000\0\ud800([<)]>'‘’‚.é\u0301\u0e33\u0e01"


@pytest.mark.parametrize("name", NORMALIZERS)
def test_cutting_in_arrays_gives_the_words_of_the_normalizers_own_split(name, monkeypatch):
    always_in_arrays(monkeypatch)
    rng, split = random.Random(3), NORMALIZERS[name].rules("th").split
    texts = [*random_texts(3, 2_000), "", " ", " a ", "a'b' c"]
    texts += ("".join(rng.choices(rng.sample(ODD_CHARACTERS, 4) + list("a '"), k=8)) for _ in range(20_000))
    assert list(splitting.WordSplitter(split)(texts)) == list(map(split, texts))


def test_tokens_do_not_depend_on_the_batches(monkeypatch):
    texts = list(random_texts(4, 600))
    whole = list(Tokenizer("english", "known", "en", "auto")(texts))
    always_in_arrays(monkeypatch)
    monkeypatch.setattr(piecewise, "_CHARACTERS_PER_BATCH", 500)
    assert list(Tokenizer("english", "known", "en", "auto")(texts)) == whole
