"""What the figures cover and what they leave out, in plain words. Whoever shows them escapes them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from asrscore import limits
from asrscore.corpus import Corpus
from asrscore.corpus.audit import grouped
from asrscore.corpus.facts import not_numbers
from asrscore.corpus.model import Status
from asrscore.errors import counted, quoted
from asrscore.present.figures import listed, percent
from asrscore.read.table import Notice
from asrscore.scoring import Benchmark, Scores, Standings

_MOST_UNSEEN = 0.1
UNEVEN = (
    "Each arm's rate is on the utterances that it answered, so the rates cannot be compared. "
    "Arms are ranked pair by pair, on what both answered."
)


def scored_utterances(scores: Standings) -> str:
    sets = scores.sets.values()
    scored, loaded = sum(int(own.scored().sum()) for own in sets), sum(len(own.refs) for own in sets)
    said = counted(loaded, "utterance") if scored == loaded else f"{scored:,} of {counted(loaded, 'utterance')}"
    return f"{said} in {len(sets):,} sets" if len(sets) > 1 else said


def of_each_set(messages: Mapping[str, Iterable[str]]) -> list[str]:
    """`messages` are by set. Each is given once, after the names of its sets unless those are all."""
    about = defaultdict(list)
    for name, own in messages.items():
        for message in dict.fromkeys(own):
            about[message].append(name)
    return [
        message if len(names) == len(messages) else f"In {listed(names, 6)}: {message}"
        for message, names in about.items()
    ]


def audit_messages(corpora: Sequence[Corpus], arms: Sequence[str]) -> list[str]:
    """What reading the files of these sets found. A notice starts with its file's name, so like ones share a line."""
    audits = {corpus.name: corpus.audit for corpus in corpora}
    notices = list(dict.fromkeys(notice for audit in audits.values() for notice in audit.notices))
    if len(corpora) > 1:
        parts = [notice.partition(": ") for notice in notices]
        notices = grouped(Notice(file, text) for file, _, text in parts if text)
        notices += (whole for whole, _, text in parts if not text)
    return notices + of_each_set({name: audit.problems(arms) for name, audit in audits.items()})


def _each_of(arms: list[str]) -> str:
    return f"Each of {listed(arms, 6)}" if arms[1:] else arms[0]


def _remarks(scores: Scores) -> list[str]:
    if scores.lacks(scores.metric.name):
        return []
    arms = defaultdict(list)
    for arm in filter(scores.remark, scores.ranked):
        arms[scores.remark(arm)].append(arm)
    return [f"{_each_of(own)} {remark}." for remark, own in arms.items()]


def _not_averaged(benchmark: Benchmark) -> list[str]:
    sets = defaultdict(list)
    for name, why in benchmark.left_out.items():
        sets[why].append(name)
    said = [f"The average leaves out {listed(names, 6)}, since {why}." for why, names in sets.items()]
    if not benchmark.contenders:
        return said
    arms = defaultdict(list)
    for arm in benchmark.ranked:
        if lacking := [name for name, rate in benchmark.rates(arm).items() if rate is None]:
            arms[listed(lacking, 4)].append(arm)
    return said + [f"{_each_of(own)} has no rate on {lacking}, and so no average." for lacking, own in arms.items()]


def coverage(scores: Standings) -> list[str]:
    """What is not scored alike for all arms, sets and utterances."""
    said = _not_averaged(scores) if isinstance(scores, Benchmark) else []
    sets = scores.averaged if isinstance(scores, Benchmark) else scores.sets.values()
    return _corrections(scores) + said + of_each_set({own.name: [*_remarks(own), *_coverage(own)] for own in sets})


def _corrections(scores: Standings) -> list[str]:
    if not scores.is_corrected:
        return []
    corpora, before = [own.corpus for own in scores.sets.values()], scores.uncorrected()
    references = sum(len(corpus.corrections) for corpus in corpora)
    places = sum(len(corpus.review(at).edits) for corpus in corpora for at in corpus.corrections)
    leader = before.ranked[0]
    earlier = f"{leader} {'led with' if before.ranked[1:] else 'had'} {percent(before.rate(leader))}"
    return [f"Corrected: {counted(places, 'place')} in {counted(references, 'reference')}. Before that, {earlier}."]


def _coverage(scores: Scores) -> list[str]:
    said, ids = [], scores.corpus.ids
    if left_out := [ids[at] for at in scores.never_given.nonzero()[0]]:
        failed = {
            arm: (scores.corpus.run(arm).status[scores.never_given] == Status.FAILED).sum() for arm in scores.arms
        }
        failures = "".join(f" {arm} failed on {count:,} of them." for arm, count in failed.items() if count)
        said.append(
            f"Left out for all arms: {counted(len(left_out), 'utterance')} that most were never given "
            f"({quoted(left_out)}).{failures} To score them too, choose the missing policy “empty”."
        )
    if exclusions := scores.corpus.exclusions:
        which = listed([f"{ids[at]} ({reason[:80]})" for at, reason in exclusions.items()], 4)
        said.append(f"The figures exclude {which}.")
    if scores.are_uneven:
        said.append(UNEVEN)
    for arm in scores.arms:
        if overflow := scores[arm].overflow:
            said.append(
                f"{arm} runs past the limit of {limits.TRANSCRIPT_TOKENS:,} tokens on "
                f"{quoted(ids[at] for at in overflow)}. The {sum(overflow.values()):,} beyond it count as insertions, "
                "and no diff shows them."
            )
    return said


def too_little_run(scores: Standings, x: str, y: str) -> str:
    """Why a gate cannot pass X, if much of what only Y answered is left out. Else nothing."""
    if lacking := [own.name for own in scores.having(y) if x not in own.arms]:
        return f"{x} was not run on {listed(lacking)}, and {y} was. To judge it on one set, give --set."
    for own in scores.having(y):
        answered = own[y].answered
        unseen = int((own.never_given & answered & ~own[x].answered).sum())
        if unseen > _MOST_UNSEEN * answered.sum():
            where = f" in {own.name}" if len(scores.sets) > 1 else ""
            return (
                f"{x} has no output for {unseen:,} of the {answered.sum():,} utterances that {y} answered{where}, and "
                "the verdict leaves them out. To judge it on the rest, give --missing shared."
            )
    return ""


def about_facts(scores: Standings) -> list[str]:
    """Those that fit no arm, and those that cannot be set against the metric."""
    known = {name.lower() for own in scores.sets.values() for run in own.corpus.runs for name in (run.id, run.name)}
    known |= set(map(str.lower, scores.all_arms))
    said = []
    if unknown := [arm for arm in next(iter(scores.sets.values())).corpus.facts if arm.lower() not in known]:
        said.append(f"The table of facts names {counted(len(unknown), 'arm')} that no run has ({quoted(unknown, 6)}).")
    for name in scores.facts:
        if cells := not_numbers([scores.written_facts(arm).get(name, "") for arm in scores.arms]):
            said.append(f"The fact {name!r} is kept as text, since {quoted(cells)} are not numbers in one unit.")
    return said
