"""Transcribers' notes that nobody spoke: tags, sound events, filled pauses and word fragments."""

import re
from collections.abc import Callable, Sequence

import regex

from asrscore.normalize.units import UNSPACED

# Only in brackets, so it can take more than the `FILLERS` that the English normalizer drops anywhere: "(er)", "(äh)".
_FILLED_PAUSE = r"u+h+m*|u+m+|e+r+m*|a+h+|e+h+|h+m+|m+h+m+|mm+|huh|äh+m*|euh"
_SOUND = re.compile(
    rf"{_FILLED_PAUSE}|(?:laugh|cough|sigh|sniff|gasp|groan|grunt|yawn|clap|cheer|beep|ring|click|knock|whisper|scream"
    r"|shout|bark|slam|breath|sob|sobb|clapp|humm|buzz|chirp|sing|cry|crie|bleep|honk|stutter|scoff|whistl|chuckl|giggl"
    r"|sneez|mumbl|inhal|exhal|paus|nois|rustl|sniffl|typ(?=ing))(?:e|e?s|ed|ing|ter)?|applause|music|silence|static"
    r"|inaudible|unintelligible|indistinct|indiscernible|unclear|crosstalk|overlap(?:ping)?|throat|footsteps|chatter"
    r"|foreign|blank|unk|sic|ph|phonetic|lipsmack"
)
_SOUND_MODIFIER = re.compile(
    r"\d+|background|audience|crowd|all|both|people|phone|telephone|door|dog|baby|bell|line|clears?|clearing|long|short"
    r"|brief|loud(?:ly)?|soft(?:ly)?|quiet(?:ly)?|heav(?:y|ily)|deep(?:ly)?|nervous(?:ly)?|gentle|upbeat|dramatic|plays?"
    r"|playing|continues|stops|fades|speaks?|speaking|speech|language|audio|in|a|the|and|of"
)
_WORD = re.compile(r"[^\W_]+")
_BRACKETED = re.compile(r"\[[^\[\]<>]{1,200}\]|<(?=[^\W\d]|[/|!%])[^\[\]<>]{1,200}(?<!\s)>|[(（][^()（）]{1,80}[)）]")
_FRAGMENT = regex.compile(rf"(?<![\w'’-])(?=[^\P{{L}}{UNSPACED}])[\w'’-]++~(?!\w)")
_SHORT = re.compile(rf"\((?:(?:{_FILLED_PAUSE})\b[ ,.]*+)++\)|\([^)]{{1,15}}\)|\b\w++~", re.IGNORECASE)
_CAPTION = re.compile(r"[(（][^()（）]{1,200}[)）]|[\[【][^\[\]【】]{1,200}[\]】]|\*[^*]{1,80}\*|[♪♫][^♪♫]{1,200}[♪♫]")
_COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
_MAX_TAG_WORDS = {"[": 3, "<": 2}


def _is_note(bracketed: str) -> bool:
    words = _WORD.findall(bracketed.lower())
    others = [word for word in words if not _SOUND.fullmatch(word)]
    names_a_sound = len(others) < len(words)
    if bracketed[0] in _MAX_TAG_WORDS:
        return names_a_sound or len(bracketed.split()) <= _MAX_TAG_WORDS[bracketed[0]]
    return names_a_sound and all(map(_SOUND_MODIFIER.fullmatch, others))


def _without_notes(text: str) -> str:
    # A long transcript, or a recognizer that loops, has the same few notes many times.
    known: dict[str, str] = {}

    def unless_spoken(found: re.Match[str]) -> str:
        if (bracketed := found[0]) not in known:
            known[bracketed] = " " if _is_note(bracketed) else bracketed[0] + _without_notes(bracketed[1:])
        return known[bracketed]

    return _BRACKETED.sub(unless_spoken, text)


def _drop_known(text: str) -> str:
    if "\x1b" in text:
        text = _COLOR_CODE.sub("", text)
    if "(" in text or "[" in text or "<" in text or "（" in text:
        text = _without_notes(text)
    return _FRAGMENT.sub(" ", text) if "~" in text else text


def possible_captions(text: str) -> list[str]:
    """What stands in brackets, or between the asterisks or notes of "*door closes*" and "♪ la la ♪"."""
    return [found[0][1:-1] for found in _CAPTION.finditer(text)]


def may_have_captions(texts: Sequence[str]) -> list[int]:
    whole = "".join(texts)
    openers = [opener for opener in "(（[【*♪♫" if opener in whole]
    return sorted({at for opener in openers for at, text in enumerate(texts) if opener in text})


def _drop_short(text: str) -> str:
    return _SHORT.sub(" ", text) if "(" in text or "~" in text else text


ANNOTATION_MODES: dict[str, Callable[[str], str]] = {"known": _drop_known, "short": _drop_short, "keep": str}
