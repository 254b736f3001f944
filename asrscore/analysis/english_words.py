"""What the cause rules know about English."""

import re

FUNCTION_WORDS = frozenset(
    """a an the this that these those some any no each every all both such
    i me my mine we us our you your he him his she her it its they them their there here thee thou thy ye
    who whom whose which what when where why how
    am is are was were be been being do does did have has had will would shall should can could may might must
    and or but nor so if as than then because while though not yet too also just
    in on at to of for from with by about into onto upon over under up down out off through oh o ah""".split()
)
NUMBER_WORDS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
    first second third fourth fifth sixth seventh eighth ninth tenth percent""".split()
)
# What a listener says to show that they follow. "Yes" and "no" are left out, since they are mostly answers.
BACKCHANNELS = frozenset("ok okay yeah yep yup yah alright uhhuh mhm mmhmm aha right sure".split())
# Wider than the `FILLERS` that the English normalizer drops: "er", "ah" and "oh" are scored, and only named here.
FILLED_PAUSE = re.compile(r"u+m+|u+h+m*|er|erm+|a+h+|e+h+|o+h+|h+m+|mm+|m+h+m*|huh")
_DIGIT = re.compile(r"\d")
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """man men, woman women, child children, foot feet, come came, become became, begin began begun, run
    ran, sit sat, give gave given, know knew known, grow grew grown, throw threw thrown, draw drew drawn, see saw seen,
    take took taken, make made, say said, get got, hold held, fall fell, send sent, spend spent, build built, sing sang
    sung, drink drank drunk, write wrote written, speak spoke spoken, break broke broken, pay paid, lay laid, mean
    meant, hear heard, think thought, life lives, wife wives, learn learnt, dream dreamt, leap leapt, burn burnt, ring
    rang rung, spring sprang sprung, sink sank sunk, rise rose risen""".split(",")
    for form in forms.split()
}
_ENDINGS = ("'s", "s", "es", "d", "ed", "ing", "ly", "er", "est", "ies", "ied", "eth")
_DOUBLED = re.compile(r"([^aeiou])\1$")


def is_number(token: str) -> bool:
    return token in NUMBER_WORDS or _DIGIT.search(token) is not None


def _stems(word: str) -> set[str]:
    stems = {word, _IRREGULAR.get(word, word)}
    if word.endswith("men"):
        stems.add(word.removesuffix("men") + "man")
    for ending in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1 and (ending != "d" or stem[-1] == "e"):
            stems.add(stem + "y" if ending in ("ies", "ied") else stem)
            if ending in ("ing", "er", "est"):
                stems.add(stem + "e")
            if ending in ("ing", "ed", "er", "est"):
                stems.add(_DOUBLED.sub(r"\1", stem))
    return {stem for stem in stems if len(stem) > 2 and stem not in FUNCTION_WORDS}


def same_stem(word: str, other: str) -> bool:
    # Endings leave the first two letters alone.
    if word[:2] != other[:2] and word not in _IRREGULAR and other not in _IRREGULAR:
        return False
    return not _stems(word).isdisjoint(_stems(other))
