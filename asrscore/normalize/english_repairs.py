"""The repairs that sit around Whisper's English normalizer, each with two spellings that it makes equal or keeps apart.

A repair that looks across a space needs a bond in `english.py`; a property test holds the two together.
"""

from collections.abc import Callable
from typing import NamedTuple

import regex
from whisper_normalizer.english import EnglishNumberNormalizer, EnglishTextNormalizer

_NUMBERS = EnglishNumberNormalizer()
_REPLACERS: dict[str, str] = EnglishTextNormalizer().replacers
_GUARD = "ǂ"
_TO_LETTERS = str.maketrans("0123456789", "ghijklmnop")
_TO_DIGITS = str.maketrans("ghijklmnop", "0123456789")
_DIGIT_NAMES = ("zero", *list(_NUMBERS.ones)[:9])
_MAX_NUMBER_WORDS = 30


class Repair(NamedTuple):
    """`example` is "a = b" or "a ≠ b"."""

    example: str
    pattern: str
    replacement: str | Callable[[regex.Match[str]], str]


def shield(text: str) -> str:
    """A word of letters that the package leaves alone, and that becomes `text` afterwards."""
    return f" {_GUARD}{text.encode(errors='replace').hex().translate(_TO_LETTERS)}{_GUARD} "


def unshield(text: str) -> str:
    return regex.sub(
        rf"{_GUARD}([a-p]*){_GUARD}", lambda found: bytes.fromhex(found[1].translate(_TO_DIGITS)).decode(), text
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _any_of(*groups: "tuple[str, ...] | dict[str, str]") -> str:
    return "(?:" + "|".join(word for group in groups for word in group) + r")\b"


BARRIER = shield("")
FILLERS = r"\b(?:u+m+|u+h+m*|erm|h+m+|mm+|m+h+m+)\b"
# Titles that are also words: a sales rep, next gen.
WORDLIKE_TITLES = _words("gen rep rev sen col hon pres gov prof")
# After a noun, 's before one of these is a verb.
AFTER_IS = _words(
    "a an the not been got gone going gonna here there in on at out up off over so too very just still already always"
    " never really now also about coming getting doing being my your his her our their no"
)
AFTER_PRONOUN_I = _words("am think mean guess know believe do did have would will can see want said thought")
BEFORE_NOUN_POINT = _words(
    "the this that a an any some which what each every my your his her our their no good main whole key"
)
AFTER_STREET = _words("and in on at to the is was near by from for with or but then apartment suite")
MONTHS = _words("january february march april may june july august september october november december")
UNIT_NAMES = {
    "mm": "millimet(?:er|re)", "cm": "centimet(?:er|re)", "km": "kilomet(?:er|re)", "kg": "kilogram",
    "mg": "milligram", "mcg": "microgram", "ml": "millilit(?:er|re)", "oz": "ounce", "kb": "kilobyte", "mb": "megabyte",
    "gb": "gigabyte",
}  # fmt: skip
VARIANTS = {
    "cannot": "can not", "shan't": "shall not", "ok": "okay", "alright": "all right", "cuz": "because",
    "etc": "et cetera", "etcetera": "et cetera", "vs": "versus", "lbs": "pounds", "ninth": "nineth",
    "per cent": "percent", "ph d": "phd", "ii": "2", "iii": "3", "lb": "pounds", "ft": "feet",
    "mph": "miles per hour", "oclock": "o'clock",
}  # fmt: skip
SPELLINGS = {
    "archaeology": "archeology", "pummelled": "pummeled", "pummelling": "pummeling", "snowploughs": "snowplows",
    "tranquilly": "tranquilly", "flyer": "flier", "flyers": "fliers", "oedema": "edema", "practising": "practicing",
    "diarise": "diarize", "enquire": "inquire", "enquired": "inquired", "enquiry": "inquiry", "enquiries": "inquiries",
}  # fmt: skip

_SYMBOLS = {
    "&": "and",
    "@": "at",
    "+": "plus",
    "=": "equals",
    "×": "times",
    "±": "plus or minus",
    "%": "percent",
    "°": "degrees",
}
_CURRENCIES = {
    "¥": "yen",
    "₹": "rupees",
    "₩": "won",
    "₽": "rubles",
    "$": "dollars",
    "€": "euros",
    "£": "pounds",
    "¢": "cents",
}
_MAGNITUDES = {"k": "thousand", "m": "million", "mm": "million", "mn": "million", "b": "billion", "bn": "billion"}
_NEVER_POSSESSIVE = _words(
    "it he she that there here what who where when why how let everyone everybody everything something nothing name"
)
_INITIALISMS_WITH_A = _words("abc abcd abs ac acl ad adhd aka ap api apr atm atv aws")
_INITIALISMS_WITH_I = _words("ai api cpi dui fbi kpi mri roi ui")
_SMALL = _any_of(tuple(_NUMBERS.ones))
_DIGIT_NAME = _any_of(_DIGIT_NAMES)
_SPOKEN = _any_of(("zero",), tuple(_NUMBERS.ones), tuple(_NUMBERS.tens))
_MULTIPLIER = _any_of(tuple(_NUMBERS.multipliers))
_ORDINAL = _any_of(tuple(_NUMBERS.ones_ordinal), tuple(_NUMBERS.tens_ordinal))
_AFTER_NUMBER = rf"(\d ?|\b(?:{_SPOKEN}|{_MULTIPLIER}) )"
_AMOUNT = rf"\d[\d,]*+(?:\.\d++)?(?: {_MULTIPLIER})?"
_UNIT_NAME = "|".join(f"(?P<{unit}>{name})" for unit, name in UNIT_NAMES.items())
_MERIDIEM = r" ?[ap]\.? ?m\b"


def _join_digits(found: regex.Match[str]) -> str:
    return " " + regex.sub(r"\D", "", found[0]) + " "


def _spell_digits(digits: str) -> str:
    return " " + " ".join(_DIGIT_NAMES[int(digit)] for digit in digits) + " "


def _clock(found: regex.Match[str]) -> str:
    hour, minutes = int(found[1]), found[2]
    if minutes != "00" or hour > 12:
        return f" {hour}{minutes} "
    return f" {hour} " if found[3] else f" {hour} o'clock "


def _spoken_digits(found: regex.Match[str]) -> str:
    """ "Oh" is zero between two digits, or beside two; a very long run is cut so that it stays cheap."""
    words = found[0].split()
    digits = [index for index, word in enumerate(words) if word not in ("o", "oh")]
    leads_in = words[0] in ("point", "double", "triple")
    if not leads_in and len(digits) < 2:
        words = [word if index in digits else shield(word) for index, word in enumerate(words)]
    return BARRIER.join(" ".join(words[at : at + _MAX_NUMBER_WORDS]) for at in range(0, len(words), _MAX_NUMBER_WORDS))


def _initialism(found: regex.Match[str]) -> str:
    letters, article, pronoun = found[1].replace(" ", ""), "", ""
    if set(letters) <= {"a", "i"} and letters != "ai":
        return found[0]
    # Before a letter whose name starts with a vowel the article would be "an".
    if letters[0] == "a" and letters[1] in "bcdgjkpqtuvwyz" and letters not in _INITIALISMS_WITH_A:
        article, letters = "a ", letters[1:]
    if letters[-1] == "i" and found[2] and letters not in _INITIALISMS_WITH_I:
        letters, pronoun = letters[:-1], " i"
    return article + ("okay" if letters == "ok" else letters) + pronoun


def _day(found: regex.Match[str]) -> str:
    return found[1].replace(" 1", " one") + " " if found[1].endswith(" 1") else found[1] + " "


def _title(found: regex.Match[str]) -> str:
    return _REPLACERS[rf"\b{found[1].lower()}\b"]


# On the text as typed.
TYPED = (
    Repair("2½ = two and a half", r"(?<=\d) ?½", ".5"),
    Repair("3¼ ≠ 31/4", r"(?<=\d)(?=[¼-¾⅐-⅞²³¹⁰-⁹])", " "),
    Repair("5 µg = 5 mcg", r"[µμ]g\b", "mcg"),
    Repair("Gen. Grant = general grant", rf"\b({_any_of(tuple(map(str.title, WORDLIKE_TITLES)))})\.(?= [A-Z])", _title),
)

# On lower-case text, while punctuation still shows what was meant.
PUNCTUATED = (
    Repair("well… = well", r"\.{2,}|--+|—", " "),
    Repair("'cause = because", r"(?<!\w)'cause\b(?!')", "because"),
    Repair("in 't' = in t", r"(?<!\w)'(?!(?:s|d|m|re|ve|ll)\b(?!'))|'(?!\w)", " "),
    Repair("it 's = it's", r"(?<=\w) (?=')", ""),
    Repair("U.S. = US", r"(?<![\w'.])[a-z](?:\.[a-z]\b)+", lambda found: found[0].replace(".", "")),
    Repair("example.com = example dot com", r"(?<=\w)\.(?=(?:com|org|net|edu|gov|io)\b)", " dot "),
    Repair("-5 ≠ 5", r"(?<![\w%.,)-])[-−–](?=[$€£]?\.?\d)|−", " minus "),
    Repair(
        "7:45 = seven forty five",
        rf"(?<![\d:.])([01]?\d|2[0-4])(?::|\.(?=\d\d{_MERIDIEM}))([0-5]\d)(?![\d:])(?=({_MERIDIEM}| o'clock)?)",
        _clock,
    ),
    Repair(
        "(212) 555-1234 = two one two five five five one two three four",
        r"(?<![\d.,$€£-])(?:(?:1[- .]?)?\(?\d{3}\)?[- .]?\d{3}[- .]\d{4}|\d{3}[- ]\d{4}"
        r"|\d++(?:-\d++){2,}|\d{4}(?: \d{4}){2,}|\d(?:,? \d\b){2,})(?![.,]?\d)",
        _join_digits,
    ),
    Repair(
        "$5m = five million dollars",
        rf"([$€£]\d[\d,.]*+)({_any_of(_MAGNITUDES)})",
        lambda found: f"{found[1]} {_MAGNITUDES[found[2]]}",
    ),
    Repair("5 € = five euros", r"(?<=\d) ?([$€£¢¥₹₩₽])(?! ?\.?\d)", lambda found: f" {_CURRENCIES[found[1]]} "),
    Repair("¥500 ≠ 500", rf"([¥₹₩₽]) ?({_AMOUNT})", lambda found: f" {found[2]} {_CURRENCIES[found[1]]} "),
    Repair("US$ 5 = US $5", r"([$€£]) ?(\.?\d)", lambda found: f" {found[1]}{'0' * (found[2][0] == '.')}{found[2]}"),
    Repair(
        "20°C = twenty degrees celsius",
        r"° ?([cf])\b",
        lambda found: " degrees " + ("celsius" if found[1] == "c" else "fahrenheit"),
    ),
    Repair("press *1 = press star one", r"(?<![\w*])\*(?=\d++(?!\*))", " star "),
    Repair(
        "<5 ≠ >5", r"(?<!\S)([<>])(?= ?[$€£]?\d)", lambda found: " less than " if found[1] == "<" else " more than "
    ),
    Repair("C# ≠ C", r"(?<=\b[a-g])#(?!\w)", " sharp "),
    Repair("#5 = number five", r"#(?=\d)", " number "),
    Repair("R&D = r and d", "[&@+=×±%°]", lambda found: f" {_SYMBOLS[found[0]]} "),
    Repair("2,5 ≠ 25", r"(?<=\d),(?!(?:\d\d,)*\d{3}(?!\d))", " "),
    Repair("1,000,000 = a million", r"(?<=\d),(?=\d)", ""),
    Repair("do not (ever) sign ≠ do not sign", r"[^\w\s'.$€£]|_|\.(?!\d)|(?<=[a-z])\.|[$€£](?!\d)", " "),
)

# On words and numbers with single spaces between them.
WORDED = (
    Repair("5 mm ≠ 5", rf"{_AFTER_NUMBER}mm\b(?! hm)", lambda found: found[1] + shield("mm")),
    Repair("uh-huh ≠ huh", r"\buh ?huh\b", "uhhuh"),
    Repair("umm yes = yes", FILLERS, ""),
    Repair("cannot = can't", rf"\b{_any_of(VARIANTS)}", lambda found: VARIANTS[found[0]]),
    Repair(
        "5 mg = five milligrams",
        rf"{_AFTER_NUMBER}(?:{_UNIT_NAME})s?\b",
        lambda found: found[1] + shield(str(found.lastgroup)),
    ),
    Repair("Main St. = main street", rf"(?<=\w )st\b(?= ?$| {_any_of(AFTER_STREET)})", "street"),
    Repair("the 1990's = the nineteen nineties", r"(?<=\d0)'s\b", "s"),
    Repair(
        "the baker's oven ≠ the baker is oven",
        rf"\b(?!{_any_of(_NEVER_POSSESSIVE)}')(\w++)'s\b(?! {_any_of(AFTER_IS)})",
        lambda found: found[1] + shield("'s"),
    ),
    Repair(
        "ten o'clock ≠ hundred clock",
        r"\bo(?:'| (?=clock))(?!(?:s|d|ll)\b)([a-z]+)",
        lambda found: shield(f"o'{found[1]}"),
    ),
    Repair("a hundred = 100", rf"\ba (?={_MULTIPLIER})", BARRIER + "one "),
    Repair("a dollar = $1", r"\ba (?=dollar\b)", BARRIER + "one "),
    Repair(
        "1-800-555-0199 = one eight hundred five five five oh one nine nine",
        rf"\b({_DIGIT_NAME}) hundred(?=(?: (?:{_DIGIT_NAME}|oh\b)){{3}})",
        r"\1 zero zero",
    ),
    Repair("2 and a half = 2.5", r"(?<![\d.])(\d++) and a half\b", r"\1.5"),
    Repair(
        "a good point and more ≠ a good and more",
        rf"\b({_any_of(BEFORE_NOUN_POINT)} )point\b|\bpoint\b(?! (?:{_SPOKEN}|oh?\b|\d))",
        lambda found: (found[1] or "") + shield("point"),
    ),
    Repair(
        "oh no ≠ zero no",
        rf"\b(?:(?:point|double|triple) )?(?:{_SPOKEN}|oh?\b)(?: (?:{_SPOKEN}|oh?\b))*+",
        _spoken_digits,
    ),
    Repair("in 2020 one left ≠ in 2021 left", rf"(?<=\d) (?={_SPOKEN}|{_ORDINAL})|(?<=\band) (?=\d)", BARRIER),
    Repair("$5 million one day ≠ $5000001 day", rf"(\d {_MULTIPLIER}) (?={_SPOKEN})", r"\1" + BARRIER),
    Repair("one second ≠ 12nd", rf"\b({_SMALL}) (?={_ORDINAL})", r"\1" + BARRIER),
    Repair("1234567890123456789012345678901 ≠ 1", r"(?<![\d.])[$€£]?[\d.]{31,}", lambda found: shield(found[0])),
    Repair(
        "agent 007 = agent zero zero seven",
        r"(?<![\d.$€£])0\d++(?!\.|st|nd|rd|th)",
        lambda found: _spell_digits(found[0]),
    ),
    Repair(
        "2.0 = two point oh",
        r"(?<![\d.$€£])(\d++)\.(0++)(?![\d.])",
        lambda found: f"{found[1]} point{_spell_digits(found[2])}",
    ),
)

# Around the package's last number rules, which rewrite cents and the digit 1.
BEFORE_CENTS = (Repair("$0.5 ≠ five cents", r"([$€£]\d+\.\d)(?![\d.])", r"\g<1>0"),)
AFTER_CENTS = (Repair("one dollar ≠ one percent", r"(?<=[$€£¢.])one\b|\bone(?=[.%])", "1"),)

# On the package's output.
SCORED = (
    Repair("point five = 0.5", r"(?<!\S)([$€£]?)\.(?=\d)", r"\g<1>0."),
    Repair("4.40% = 4.4%", r"(\.\d*?[1-9])0++%", r"\1%"),
    Repair(
        "June 30, 2020 = june thirty twenty twenty", rf"\b({_any_of(MONTHS)} [123]?\d)(?=(?:1[5-9]|20)\d\d(?!\S))", _day
    ),
    Repair("negative five = -5", r"\bnegative(?= (?:[$€£¢]?\d|one\b))", "minus"),
    Repair("f b i = FBI", rf"(?<!\S)([a-z](?: [a-z](?!\S))+)(?=( {_any_of(AFTER_PRONOUN_I)})?)", _initialism),
    Repair("the neighbour's dog = the neighbor's dog", r" (?='s\b)", ""),
)

REPAIRS = (*TYPED, *PUNCTUATED, *WORDED, *BEFORE_CENTS, *AFTER_CENTS, *SCORED)
