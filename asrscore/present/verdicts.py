"""Who leads, how sure that is and what it covers, in plain words. Whoever shows them escapes them."""

from typing import TYPE_CHECKING

from asrscore import limits
from asrscore.corpus.model import Status
from asrscore.errors import counted, quoted
from asrscore.present.figures import Finding, interval, listed, number, percent, points
from asrscore.scoring import Comparison, Scores
from asrscore.stats.verdict import FEWEST_DIFFERING

if TYPE_CHECKING:
    import pandas as pd


_MOST_UNSEEN = 0.1
UNEVEN = (
    "Each arm's rate is on the utterances that it answered, so the rates cannot be compared. "
    "Arms are ranked pair by pair, on what both answered."
)


def scored_utterances(scores: Scores) -> str:
    scored, loaded = int(scores.scored().sum()), counted(len(scores.refs), "utterance")
    return loaded if scored == len(scores.refs) else f"{scored:,} of {loaded}"


def coverage(scores: Scores) -> list[str]:
    """What is not scored alike for all arms and utterances."""
    said, ids = [], scores.corpus.ids
    if left_out := [ids[at] for at in scores.never_given.nonzero()[0]]:
        failed = {
            arm: (scores.corpus.run(arm).status[scores.never_given] == Status.FAILED).sum() for arm in scores.arms
        }
        failures = "".join(f" {arm} failed on {count:,} of them." for arm, count in failed.items() if count)
        said.append(
            f"Left out for all arms: {counted(len(left_out), 'utterance')} that most were never given "
            f"({quoted(left_out)}).{failures} The missing policy “empty” scores every utterance."
        )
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


def few_blocks(scores: Scores, x: str, y: str) -> str:
    """The verdict for these speakers, where having few of them is the reason for doubt. Else nothing."""
    if not (within := scores.for_these_blocks(x, y)):
        return ""
    pair = scores.compare(x, y)
    return (
        f"The doubt comes from having only {pair.n_blocks} groups by {pair.block}. For these groups, {x} is "
        f"{within.verdict} than {y} ({interval(*within.ci95 or (None, None), signed=True)}); others may differ."
    )


def too_little_run(scores: Scores, x: str, y: str) -> str:
    """Why a gate cannot pass X, if much of what only Y answered is left out. Else nothing."""
    answered = scores[y].answered
    unseen = int((scores.never_given & answered & ~scores[x].answered).sum())
    if unseen <= _MOST_UNSEEN * answered.sum():
        return ""
    return (
        f"{x} has no output for {unseen:,} of the {answered.sum():,} utterances that {y} answered, and the verdict "
        "leaves them out. To judge it on the rest, give --missing shared."
    )


def _gap(scores: Scores, pair: Comparison) -> str:
    delta = pair.delta_pp or 0
    side = "ahead of" if delta <= 0 else "behind"
    covered = f" on the {counted(pair.n_utts, 'utterance')} that both answered" if scores.are_uneven else ""
    return f"It is {number(abs(delta))} points {side} {pair.y}{covered}"


def _doubt(scores: Scores, runner_up: Comparison, level: list[str]) -> str:
    gap, pairs = _gap(scores, runner_up), len(scores.all_pairs())
    if runner_up.verdict == "better":
        return f"{gap}, beyond chance; the gap to {listed(level)} is too uneven to be sure of."
    if not runner_up.ci95:
        return f"{gap}. There are too few utterances for an interval."
    if runner_up.verdict == "equivalent":
        return f"{gap}, which is within the margin."
    chance_could = f"With {counted(pairs, 'pair')} of arms compared, chance could" if pairs > 1 else "Chance could"
    return f"{gap}. {few_blocks(scores, runner_up.x, runner_up.y) or f'{chance_could} explain a gap like that.'}"


def leader(scores: Scores) -> Finding:
    best, *rest = scores.ranked
    rate, bounds = scores.rate(best), scores.estimate(best).interval
    if rate is None:
        return "The references hold no words, so there is no error rate.", ""
    score = f"{percent(rate)} {scores.label}"
    if not rest:
        within = f"The 95% interval is {interval(*bounds)}%. " if bounds else ""
        return f"{best} scores {score}.", f"{within}Add another arm to compare."
    pairs = [pair for pair in scores.all_pairs() if pair.x == best and pair.delta_pp is not None]
    if not pairs:
        return f"{best} scores {score}, and shares no utterance with another arm.", ""
    if lost := next((pair for pair in pairs if (pair.delta_pp or 0) > 0), None):
        return "No arm leads in all its pairs.", f"{best} is listed first. {_gap(scores, lost)}."
    if pairs[0].delta_pp == 0:
        tied = listed([best, *(pair.y for pair in pairs if pair.delta_pp == 0)])
        return f"{tied} tie {'on what they both answered' if scores.are_uneven else f'at {score}'}.", ""
    leads = f"{best} leads pair by pair" if scores.are_uneven else f"{best} leads with {score}"
    level = [pair.y for pair in pairs if pair.verdict != "better"]
    if not level and len(pairs) < len(rest):
        return f"{leads}, of the arms that it can be compared with.", f"{_gap(scores, pairs[0])}, beyond chance."
    if not level:
        return (
            f"{leads}, and the lead is established.",
            f"{_gap(scores, pairs[0])}, and better than every other arm beyond chance.",
        )
    if all(pair.verdict in ("better", "equivalent") for pair in pairs):
        closest = next(pair for pair in pairs if pair.verdict == "equivalent")
        return (
            f"{leads}, but is equivalent to {listed(level)}.",
            f"{_gap(scores, closest)}, which is within the margin.",
        )
    return f"{leads}, but its lead over {listed(level)} is not established.", _doubt(scores, pairs[0], level)


def normalizers(scores: Scores, ranking: pd.DataFrame) -> str:
    """`ranking` is `ranking_by_normalizer`'s."""
    ranks = {arm: rank for rank, arm in enumerate(scores.ranked, start=1)}
    moves = (ranking["rank"] != ranking["arm"].map(ranks)).any()
    return f"The ranking {'depends' if moves else 'does not depend'} on the normalizer."


def comparison(scores: Scores, pair: Comparison) -> Finding:
    x, y = pair.x, pair.y
    if pair.delta_pp is None:
        return f"{x} and {y} share no utterance with words in it.", ""
    headline = {
        "better": f"{x} is better than {y}.",
        "worse": f"{x} is worse than {y}.",
        "equivalent": f"{x} and {y} are equivalent, to within {scores.settings.margin:g} points.",
        "inconclusive": f"This test set cannot tell {x} and {y} apart.",
    }[pair.verdict]
    relative = (
        f", or {abs(pair.relative_pct):,.0f}% {'fewer' if pair.delta_pp < 0 else 'more'} errors"
        if pair.relative_pct and abs(pair.relative_pct) >= 0.5
        else ""
    )
    rates = f"{pair.metric} {percent(pair.x_rate)} against {percent(pair.y_rate)}"
    detail = f"{rates}: {points(pair.delta_pp)} points{relative}."
    if pair.n_utts < len(scores.refs):
        which = {"skip": "both answered", "shared": "all arms answered"}.get(scores.settings.missing, "most arms have")
        detail += f" That is on the {pair.n_utts:,} of {counted(len(scores.refs), 'utterance')} that {which}."
    differing = pair.utts_better + pair.utts_worse
    if not pair.ci95:
        return headline, f"{detail} There are too few utterances for an interval."
    if pair.verdict == "inconclusive" and 0 < differing < FEWEST_DIFFERING:
        return headline, f"{detail} They differ on only {counted(differing, 'utterance')}."
    detail += f" The 95% interval is {interval(*pair.ci95, signed=True)}."
    if doubt := few_blocks(scores, x, y):
        return f"This test set has too few groups to tell {x} and {y} apart.", f"{detail} {doubt}"
    if pair.verdict in ("better", "worse"):
        corrected = next(other for other in scores.all_pairs() if {other.x, other.y} == {x, y})
        if corrected.verdict == "inconclusive":
            detail += f" That holds for this pair alone, not once all {len(scores.all_pairs())} pairs are allowed for."
    return headline, detail
