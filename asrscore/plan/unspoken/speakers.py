"""Which of the things that are written like a label name a speaker."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from asrscore.plan.unspoken.cells import holding, text_of, written_lines
from asrscore.plan.unspoken.labels import (
    CHANGE,
    NAME,
    NUMBERED,
    NUMBERED_NAME,
    ROLE,
    WHOLE_NAME,
    Place,
    Site,
    is_usual,
    label_pattern,
    sites,
)
from asrscore.plan.unspoken.layouts import layout_of
from asrscore.plan.unspoken.patterns import lazy
from asrscore.plan.unspoken.timestamps import as_turns, may_have_timestamps, timed
from asrscore.read.transcript import Cell, Transcript

_LABEL = lazy(label_pattern(NAME))
# "ann's phone: text": a meeting's participant, who may be called anything
_ANY_LABEL = lazy(r"((?:[^\s:：?!]{1,30}+ ){0,5}[^\s:：?!]{1,30}+)(?:: |：)(.*)", re.DOTALL)
# "the thing is" · "Okay. Ann" · "[laughs] Ann"
_PROSE = lazy(r" [a-z]+ [a-z]|[a-z]{3}\. |\]")
# The end of "Speaker 1:" or "Speaker A:"
_NUMBER_AND_COLON = lazy(r":(?:(?<=\d:)|(?<= [A-Z]:))(?!\d)")
# "Speaker 1" on a line of its own
_NUMBERED_LINE = lazy(rf"^[ \t*]*+(?:{NUMBERED_NAME})[ \t\r*]*+$", re.IGNORECASE | re.MULTILINE)
# "**Ann Lee:" at the start of a text, but not "He said:" or "at 7:45". Looser than `NAME`, and far quicker to compile.
_OPENING = lazy(
    r"[\s*_–—-]{0,8}+(?:(?:[^\s:：]{1,40}+ ){1,12}(?![a-z]{2,}+\s?[:：]))?[^\s:：]{1,40}+\s?(?:：|(?<!\d):|:(?!\d))"
)
# [SPEAKER_00] · [laughs]
_BRACKETED = lazy(r"\[([^\[\]\n]{1,40}+)\]")
# >> text
_CHANGE = lazy(r"(?:^|[.?!\]] )[ \t]*+>>+(?=\s|[^\W\d])", re.MULTILINE)
# "Note:", "Step 2:" and "他说：" (he said) are read aloud, however often they come.
_SAID_ALOUD = lazy(
    r"(?:note|nb|ps|warning|caution|attention|important|reminder|remember|tip|example|step|chapter)(?: \d+)?"
    r"|.*[说說问問]道?",
    re.IGNORECASE,
)
_WORDS = lazy(r"\w+")
# "Ann" in "Ann:", "[Ann]" or "**Ann 2**:"
_BEFORE_COLON = lazy(r"(?<!\w)\w++(?: \d{1,3})?(?:\]|[*)]{0,3}\s?[:：])")
# Thai, Chinese or Japanese
_UNSPACED = lazy(r"[\u0e00-\u0eff\u3040-\u9fff]")

# Texts are compared by their starts. Up to `_ARMS` that are this alike may be transcripts of one sentence.
_COMPARED = 60
_ALIKE = 0.8
_ARMS = 12
# The share of its lines that a meeting's transcript has labels on: Zoom fails to name the odd one.
_NEARLY_ALL = 0.9
# The share of a name's labels that the other side must have as speech.
_AS_OFTEN = 0.6


class _Use(NamedTuple):
    """A candidate, and the start of the text after it."""

    name: str
    text: str


class _Findings(NamedTuple):
    """What one transcript shows.

    `known` labels need not recur, and `candidates` must. `roll_call` has the start of each timed line, if nearly
    all have a label.
    """

    known: Sequence[str] = ()
    candidates: Sequence[_Use] = ()
    opens_with_label: bool = False
    is_dialogue: bool = False
    roll_call: Sequence[_Use] = ()


def _use(name: str, text: str) -> _Use:
    return _Use(name, " ".join(_WORDS().findall(text[:_COMPARED].casefold())))


def _may_have_labels(cell: Cell) -> bool:
    """A quick test that most prose fails."""
    if isinstance(cell, Transcript) and cell.segments:
        return True
    text = text_of(cell)
    has_colon = ":" in text or "：" in text
    if CHANGE in text or may_have_timestamps(text):
        return True
    if "[" in text and (has_colon or any(map(is_usual, _BRACKETED().findall(text)))):
        return True
    if "\n" in text.strip() and (has_colon or _NUMBERED_LINE().search(text) or layout_of(text)):
        return True
    return has_colon and bool(_OPENING().match(text) or _NUMBER_AND_COLON().search(text))


def _is_known(site: Site, lines: int) -> bool:
    if NUMBERED().fullmatch(site.name):
        return lines > 1 or not site.is_bare
    return ROLE().fullmatch(site.name) is not None and not site.is_bare


def _plausible(found: Sequence[Site], lines: int) -> list[Site]:
    """Labels open lines. Only a transcript of one line, which opens with one, has its turns run together."""
    found = [site for site in found if _is_known(site, lines) or site.has_colon]
    found = [site for site in found if not _SAID_ALOUD().fullmatch(site.name)]
    if not any(site.place is Place.LINE for site in found):
        return [site for site in found if NUMBERED().fullmatch(site.name) and _stands_out(site)]
    is_punctuated = any(site.place is Place.SENTENCE for site in found)

    def is_plausible(site: Site) -> bool:
        if site.place is Place.LINE or NUMBERED().fullmatch(site.name):
            return True
        if site.place is Place.SENTENCE:
            return lines == 1 or _is_known(site, lines)
        return lines == 1 and not is_punctuated and site.name.islower() == found[0].name.islower()

    return list(filter(is_plausible, found))


def _stands_out(site: Site) -> bool:
    """Unlike the label in "the score of speaker 2: ten"."""
    return site.place is not Place.WORD or not site.has_colon


def _roll_call(lines: Sequence[str]) -> list[_Use]:
    matches = [match for line in lines if (match := _ANY_LABEL().match(line.lstrip("> -")))]
    if len(matches) < len(lines) * _NEARLY_ALL:
        return []
    uses = [_use(match[1].strip("[]*"), match[2]) for match in matches]
    return [use for use in uses if _WORDS().search(use.name) and not _SAID_ALOUD().fullmatch(use.name)]


def _is_dialogue(found: Sequence[Site], lines: int, *, opens_with_label: bool) -> bool:
    if len({site.name for site in found}) > 1:
        return opens_with_label or len(found) * 4 >= lines
    return opens_with_label and lines > 1 and len(found) * 2 >= lines


def _findings_in(cell: Cell) -> _Findings:
    stamped = timed(cell)
    turns = stamped.turns if stamped else as_turns(cell)
    said = [text for turn in turns if (text := turn.text.strip())]
    text = "\n".join(said)
    if layout := layout_of(text):
        text = layout.with_colons(text)
    lines = len(written_lines(text))
    found = _plausible(list(sites(_LABEL(), text)), lines)
    known = [site.name for site in found if _is_known(site, lines)]
    if stamped:
        known += stamped.names
    if CHANGE in text and _CHANGE().search(text):
        known.append(CHANGE)
    stops = [*(site.start for site in found[1:]), len(text)]
    candidates = [_use(site.name, text[site.end : stop]) for site, stop in zip(found, stops, strict=False)]
    opens = bool(found) and found[0].place is Place.LINE and "\n" not in text[: found[0].start]
    roll_call = _roll_call(said) if any(turn.start is not None for turn in turns) else []
    return _Findings(known, candidates, opens, _is_dialogue(found, lines, opens_with_label=opens), roll_call)


def _texts_by_name(uses: Iterable[_Use]) -> dict[str, set[str]]:
    texts = defaultdict(set)
    for name, text in uses:
        if text:
            texts[name].add(text)
    return texts


def _recurring_within(transcripts: Iterable[Sequence[_Use]]) -> set[str]:
    return {name for uses in transcripts for name, texts in _texts_by_name(uses).items() if len(texts) > 1}


def _differ(texts: set[str]) -> bool:
    first = min(texts)
    return len(texts) > _ARMS or any(SequenceMatcher(None, first, text).ratio() < _ALIKE for text in texts - {first})


def _recurring_across(transcripts: Iterable[Sequence[_Use]]) -> set[str]:
    by_name = _texts_by_name(use for uses in transcripts for use in uses)
    return {name for name, texts in by_name.items() if _differ(texts)}


def _lettered(dialogues: Iterable[Sequence[_Use]], names: set[str]) -> set[str]:
    """Where "A" is a speaker, so is "B", though it may speak only once."""
    letters = [{use.name for use in uses if len(use.name) == 1 and use.name.isupper()} for uses in dialogues]
    return {letter for each in letters if each & names for letter in each}


def _in_dialogues(findings: Sequence[_Findings], cells: Sequence[Cell]) -> set[str]:
    """Names that recur within a dialogue, or across a column that is made of dialogues or of their turns."""
    dialogues = [each.candidates for each in findings if each.is_dialogue]
    names = _recurring_within(dialogues)
    names |= _lettered(dialogues, names)
    labelled = [each.candidates for each in findings if each.is_dialogue or each.opens_with_label]
    if recurring := _recurring_across(labelled):
        total = sum(map(bool, cells))
        if sum(uses[0].name in recurring for uses in labelled) * 2 > total:
            return names | recurring
        # In a long table, one arm of several may write labels.
        if len(dialogues) * _ARMS >= total:
            return names | _recurring_across(dialogues)
    return names


def _looks_like_name(name: str) -> bool:
    return WHOLE_NAME().fullmatch(name) is not None or not _PROSE().search(name)


def _in_roll_calls(findings: Sequence[_Findings], known: set[str], cells: Sequence[Cell]) -> set[str]:
    """All the names of a meeting in which somebody speaks twice."""
    calls = [each.roll_call for each in findings if each.roll_call]
    regulars = known | _recurring_within(calls)
    if len(calls) * 2 > len(cells):
        regulars |= _recurring_across(calls)
    names = {use.name for uses in calls if any(use.name in regulars for use in uses) for use in uses}
    return {name for name in names if name in regulars or _looks_like_name(name)}


def _rates_in_speech(names: Iterable[str], cells: Sequence[Cell]) -> tuple[dict[str, float], int]:
    """How often each name comes with no colon, per character of speech, and the number of those characters."""
    texts = [text_of(cell) for cell in cells]
    for at in holding(cells, ":"):
        if stamped := timed(cells[at]):
            texts[at] = " ".join(turn.text for turn in stamped.turns)
    text = _BEFORE_COLON().sub(" ", "\n".join(texts).casefold())
    words = Counter(_WORDS().findall(text))
    size = max(sum(len(word) * count for word, count in words.items()), 1)

    def mentions(name: str) -> int:
        if _UNSPACED().match(name):
            return text.count(name)
        return min((words[word] for word in _WORDS().findall(name) if not word.isdigit()), default=0)

    return {name: mentions(name.casefold()) / size for name in names}, size


def _said_by_other_side(uses: Counter[str], cells: Sequence[Cell], counterparts: Sequence[Cell]) -> set[str]:
    """Names that the other side says as often as this side has them as labels, beyond what both sides say."""
    ours, size = _rates_in_speech(uses, cells)
    theirs, _ = _rates_in_speech(uses, counterparts)
    said = set()
    for name, count in uses.items():
        # Where the labels are speech, they are part of its length.
        expected = count / (size + count * len(name))
        if theirs[name] - ours[name] >= expected * _AS_OFTEN:
            said.add(name)
    return said


def find_labels(cells: Sequence[Cell], counterparts: Sequence[Cell] = ()) -> list[str]:
    """The speaker labels in a column, sorted, as written but for their colons, brackets and asterisks.

    A numbered speaker, a role and a name in a timed heading are labels at once. Any other must recur, with different
    text after it, in transcripts that look like a dialogue. `counterparts` are a sample of the other side's texts:
    "Question: what time is it" has no label if they say "question what time is it".
    """
    findings = [_findings_in(cells[at]) for at in holding(cells, ":：[>\n") if _may_have_labels(cells[at])]
    known = {name for each in findings for name in each.known}
    names = known | _in_dialogues(findings, cells) | _in_roll_calls(findings, known, cells)
    # The label "A" is no rarer than the word, and nobody says "SPEAKER_00".
    doubtful = {name for name in names if len(name) > 1 and not NUMBERED().fullmatch(name)}
    uses = Counter(use.name for each in findings for use in each.roll_call or each.candidates if use.name in doubtful)
    if uses and len(counterparts):
        names -= _said_by_other_side(uses, cells, counterparts)
    return sorted(names)
