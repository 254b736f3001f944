"""Which language each reference is in, as far as the choice of rules depends on it."""

import re
from collections import Counter
from collections.abc import Sequence

import regex

UNKNOWN = "und"

# Common words that are rare in the other languages listed, and in English.
_COMMON_WORDS = {
    "en": """the and of that it you with this have are not they she his from what would were there been which their your
    can had him but for be my we he at by if or how when who about out up please thank thanks yes hello i'm it's don't
    one two three four five seven eight nine twenty hundred turn call play stop go right left off down good""",
    "de": """der das und ist nicht ich ein eine einen zu mit sich auf für dem sie wir auch nach bei wird sind haben aber
    oder wie noch nur bitte danke guten heute uhr zwei drei acht kommt geht habe wo von im zum zur uns ihr""",
    "fr": """le les et est une je que qui pas pour dans ce il elle nous vous sur avec au du mais sont c'est très bonjour
    merci""",
    "es": "el los las y es una que por con para del lo pero más como muy está yo hola gracias tengo donde hay",
    "pt": """os não uma que com para por mais você eu ele ela é são está muito isso tem foi na dos das em obrigado tenho
    quero dois meu minha comprei bom dia""",
    "it": "il che di è non una per sono con della gli anche più questo ho ciao grazie",
    "nl": "het een en niet ik dat zijn voor op ook maar naar heb wij jij deze wordt",
    "tr": "bir ve bu için ile çok değil ama daha gibi olarak evet hayır merhaba bugün",
    "sv": "och att det är jag inte som på för med har av",
    "pl": "nie się jest że na jak ale czy tak dla",
    "id": "yang dan di ini itu dengan untuk tidak saya dari akan",
}
_VOCABULARY = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_FOREIGN = frozenset().union(*(words for language, words in _VOCABULARY.items() if language != "en"))
_ALIASES = {"english": "en", "eng": "en", "turkish": "tr", "tur": "tr", "azerbaijani": "az", "aze": "az"}
_NO_TAG = ("", "auto", UNKNOWN, "unknown", "none", "null", "n/a", "na")
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Script=Latin}]")
_TURKISH_LETTER = re.compile("[ıİğĞ]")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 300, 2_000
_TOO_FEW_TO_TELL = 60


def language_of_tag(tag: object) -> str | None:
    """`en` for "en-US", "en_us" or "English"; None for a blank."""
    primary = re.split(r"[-_ (]", str(tag or "").strip().strip("<|>").lower())[0]
    return None if primary in _NO_TAG else _ALIASES.get(primary, primary)


def judge_language(texts: Sequence[str]) -> str:
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in texts[:: len(texts) // _SAMPLE_ROWS + 1])
    words = Counter(_WORD.findall(sample.lower().replace("’", "'")))
    total = words.total()
    accented = {word: count for word, count in words.items() if not word.isascii()}
    if sum(count for word, count in accented.items() if _OTHER_SCRIPT.search(word)) > total / 3:
        return UNKNOWN
    hits = {language: sum(words[word] for word in common) for language, common in _VOCABULARY.items()}
    hits["tr"] += len(_TURKISH_LETTER.findall(sample))
    likeliest = max(hits, key=hits.__getitem__)
    if hits[likeliest] > total / 12:
        return likeliest
    # Keyword lists and short tests have no common words to go by.
    few_words = len(words) < _TOO_FEW_TO_TELL
    return "en" if likeliest == "en" and not accented and (few_words or hits["en"] > total / 25) else UNKNOWN


def languages_of(refs: Sequence[str], tags: Sequence[object]) -> list[str]:
    """A language per reference: its tag, else that of the untagged references, unless it plainly is in another."""
    known = {tag: language_of_tag(tag) for tag in set(tags)}
    common = judge_language([ref for ref, tag in zip(refs, tags, strict=True) if not known[tag]])

    def untagged(ref: str) -> str:
        if common != "en":
            return common
        words = ref[:_SAMPLE_CHARACTERS].lower().split()
        if _FOREIGN.isdisjoint(words) or len(_FOREIGN.intersection(words)) < 2 + len(
            _VOCABULARY["en"].intersection(words)
        ):
            return common
        return judge_language([ref])

    return [known[tag] or untagged(ref) for ref, tag in zip(refs, tags, strict=True)]
