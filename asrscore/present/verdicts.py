"""Who leads, and how sure that is, in plain words. Whoever shows them escapes them."""

from collections import Counter
from typing import TYPE_CHECKING

from asrscore.errors import counted
from asrscore.present.figures import Finding, interval, listed, number, percent, points, resampled_blocks
from asrscore.scoring import Benchmark, Comparison, Gap, Scores, Standings
from asrscore.stats.verdict import FEWEST_DIFFERING

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.analysis.robustness import Sensitivity


def few_blocks(scores: Standings, x: str, y: str) -> str:
    """The verdict for these speakers, where having few of them is the reason for doubt. Else nothing."""
    if not (isinstance(scores, Scores) and (within := scores.for_these_blocks(x, y))):
        return ""
    pair = scores.compare(x, y)
    return (
        f"The doubt comes from having only {resampled_blocks(pair.n_blocks, pair.block)}. For these groups, {x} is "
        f"{within.verdict} than {y} ({interval(*within.ci95 or (None, None), signed=True)}); others may differ."
    )


def _gap(scores: Standings, pair: Gap) -> str:
    delta = pair.delta_pp or 0
    side = "ahead of" if delta <= 0 else "behind"
    covered = ""
    if scores.are_uneven:
        covered = f" on the {counted(scores.compare(pair.x, pair.y).n_utts, 'utterance')} that both answered"
    return f"It is {number(abs(delta))} points {side} {pair.y}{covered}"


def _doubt(scores: Standings, runner_up: Gap, level: list[str]) -> str:
    gap, pairs = _gap(scores, runner_up), len(scores.gaps)
    if runner_up.verdict == "better":
        return f"{gap}, beyond chance; the gap to {listed(level)} is too uneven to be sure of."
    if not runner_up.ci95:
        return f"{gap}. There are too few utterances for an interval."
    if runner_up.verdict == "equivalent":
        return f"{gap}, which is within the margin."
    chance_could = f"With {counted(pairs, 'pair')} of arms compared, chance could" if pairs > 1 else "Chance could"
    return f"{gap}. {few_blocks(scores, runner_up.x, runner_up.y) or f'{chance_could} explain a gap like that.'}"


def uncapitalized_label(scores: Standings) -> str:
    """The metric's label as it stands within a sentence: "WER", "term WER" or "case error rate"."""
    is_acronym = scores.label[1:2].isupper()
    return scores.label if is_acronym else scores.label[0].lower() + scores.label[1:]


def in_a_sentence(scores: Standings) -> str:
    """What the arms are ranked by, such as "WER" or, over several sets, "average term WER"."""
    label = uncapitalized_label(scores)
    return f"average {label}" if isinstance(scores, Benchmark) else label


def standing(scores: Standings, arm: str) -> str:
    """Whether the arm leads, or cannot be told from the one that does. "" for any other."""
    if len(scores.contenders) < 2:
        return ""
    if arm == scores.contenders[0]:
        return "leader"
    if arm not in scores.level_with_leader:
        return ""
    return "could be best" if arm in scores.could_be_best else "likely behind"


def _sets_won(benchmark: Benchmark) -> str:
    best, sets = benchmark.ranked[0], benchmark.averaged
    lowest = {own.name: own.ranked[0] for own in sets if own.rate(own.ranked[0]) != own.rate(best)}
    if not lowest:
        return "No arm has a lower rate on any set."
    won = len(sets) - len(lowest)
    others = Counter(lowest.values()).most_common()
    rest = listed([f"{arm} on {count}" for arm, count in others], 4)
    return f"It has the lowest rate on {won or 'none'} of {counted(len(sets), 'set')}; {rest}."


def unaveraged_rivals(benchmark: Benchmark) -> list[str]:
    """The arms that lack a set, and are better than the leader on those that they have."""
    best = benchmark.contenders[0]
    others = (arm for arm in benchmark.ranked if benchmark.rate(arm) is None)
    return [arm for arm in others if benchmark.compare(arm, best).verdict == "better"]


def leader(scores: Standings) -> Finding:
    if not isinstance(scores, Benchmark):
        return _leader(scores)
    if not scores.contenders:
        return (
            "No arm has a rate on every set, so there is no average.",
            "Open a set to rank its arms. An arm is the same in all sets if its files give it the same name.",
        )
    headline, detail = _leader(scores)
    if rivals := unaveraged_rivals(scores):
        headline = f"Of the arms that have every set, {headline}"
        detail += f" But {listed(rivals)} did better than it on fewer sets."
    return headline, f"{detail} {_sets_won(scores)}".strip() if len(scores.arms) > 1 else detail


def _leader(scores: Standings) -> Finding:
    best, *rest = scores.contenders
    rate, bounds = scores.rate(best), scores.estimate(best).interval
    if rate is None:
        return "The references hold no words, so there is no error rate.", ""
    score = f"{percent(rate)} {in_a_sentence(scores)}"
    if not rest:
        within = f"The 95% interval is {interval(*bounds)}%. " if bounds else ""
        advice = "No other arm has every set." if len(scores.arms) > 1 else "Add another arm to compare."
        return f"{best} scores {score}.", within + advice
    pairs = scores.leads
    if not pairs:
        return f"{best} scores {score}, and shares no utterance with another arm.", ""
    if lost := next((pair for pair in pairs if (pair.delta_pp or 0) > 0), None):
        return "No arm leads in all its pairs.", f"{best} is listed first. {_gap(scores, lost)}."
    if pairs[0].delta_pp == 0:
        tied = listed([best, *(pair.y for pair in pairs if pair.delta_pp == 0)])
        return f"{tied} tie {'on what they both answered' if scores.are_uneven else f'at {score}'}.", ""
    leads = f"{best} leads pair by pair" if scores.are_uneven else f"{best} leads with {score}"
    level = scores.level_with_leader
    if not level and len(pairs) < len(rest):
        return f"{leads}, of the arms that it can be compared with.", f"{_gap(scores, pairs[0])}, beyond chance."
    if not level:
        others = "arm" if len(rest) + 1 == len(scores.arms) else "arm with an average"
        return (
            f"{leads}, and the lead is established.",
            f"{_gap(scores, pairs[0])}, and better than every other {others} beyond chance.",
        )
    if all(pair.verdict in ("better", "equivalent") for pair in pairs):
        closest = next(pair for pair in pairs if pair.verdict == "equivalent")
        return (
            f"{leads}, but is equivalent to {listed(level)}.",
            f"{_gap(scores, closest)}, which is within the margin.",
        )
    return f"{leads}, but its lead over {listed(level)} is not established.", _doubt(scores, pairs[0], level)


def normalizers(scores: Standings, ranking: pd.DataFrame) -> str:
    """`ranking` is `ranking_by_normalizer`'s."""
    ranks = {arm: rank for rank, arm in enumerate(scores.ranked, start=1)}
    moves = (ranking["rank"] != ranking["arm"].map(ranks)).any()
    return f"The ranking {'depends' if moves else 'does not depend'} on the normalizer."


def sets_disagree(benchmark: Benchmark, x: str, y: str) -> Finding:
    """Where X is better and where it is worse, beyond chance."""
    pairs = benchmark.by_set(x, y)
    better, worse = ([pair.set for pair in pairs if pair.verdict == verdict] for verdict in ("better", "worse"))
    lower, higher = (sum(sign * (pair.delta_pp or 0) > 0 for pair in pairs) for sign in (-1, 1))
    detail = f"The rate of {x} is lower on {lower or 'none'} of {counted(len(pairs), 'set')}"
    detail += f" and higher on {higher or 'none'}."
    if largest := max(pairs, key=lambda pair: abs(pair.delta_pp or 0), default=None):
        detail += f" The largest gap is on {largest.set} ({points(largest.delta_pp)})."
    if better and worse:
        return f"The sets disagree: {x} is better on {listed(better, 5)}, and worse on {listed(worse, 5)}.", detail
    if not (better or worse):
        return f"No single set tells {x} and {y} apart.", detail
    side, other = ("better", "worse") if better else ("worse", "better")
    if len(better or worse) == len(pairs) > 1:
        return f"The sets agree: {x} is {side} on each.", ""
    return f"{x} is {side} on {listed(better or worse, 5)}, and no set shows it to be {other}.", detail


def _covered(scores: Standings, pair: Comparison) -> str:
    """What a comparison rests on, unless that is everything."""
    sets = scores.shared(pair.x, pair.y) if isinstance(scores, Benchmark) else list(scores.sets.values())
    said, loaded = "", sum(len(own.refs) for own in sets)
    if 1 < len(sets) < len(scores.sets):
        said = f" That is over the {len(sets):,} of {len(scores.sets):,} sets on which both have a rate."
    if pair.n_utts < loaded:
        which = {"skip": "both answered", "shared": "all arms answered"}.get(scores.settings.missing, "most arms have")
        said += f" That is on the {pair.n_utts:,} of {counted(loaded, 'utterance')} that {which}."
    return said


def comparison(scores: Standings, pair: Comparison) -> Finding:
    x, y, is_average = pair.x, pair.y, isinstance(scores, Benchmark)
    if pair.delta_pp is None:
        return f"{x} and {y} share no {'set' if is_average else 'utterance'} with anything to count.", ""
    over = " on average" if is_average else ""
    if isinstance(scores, Benchmark) and len(shared := scores.shared(x, y)) == 1:
        over = f" on {shared[0].name}"
    headline = {
        "better": f"{x} is better than {y}{over}.",
        "worse": f"{x} is worse than {y}{over}.",
        "equivalent": f"{x} and {y} are equivalent{over}, to within {scores.settings.margin:g} points.",
        "inconclusive": f"{'These sets' if is_average else 'This test set'} cannot tell {x} and {y} apart{over}.",
    }[pair.verdict]
    relative = ""
    if pair.relative_pct and abs(pair.relative_pct) >= 0.5:
        relative = f", or {abs(pair.relative_pct):,.0f}% {'fewer' if pair.delta_pp < 0 else 'more'} errors"
    rates = f"{pair.metric} {percent(pair.x_rate)} against {percent(pair.y_rate)}"
    detail = f"{rates}: {points(pair.delta_pp)} points{relative}.{_covered(scores, pair)}"
    differing = pair.utts_better + pair.utts_worse
    if not pair.ci95:
        return headline, f"{detail} There are too few utterances for an interval."
    if pair.verdict == "inconclusive" and 0 < differing < FEWEST_DIFFERING:
        return headline, f"{detail} They differ on only {counted(differing, 'utterance')}."
    detail += f" The 95% interval is {interval(*pair.ci95, signed=True)}."
    if doubt := few_blocks(scores, x, y):
        return f"This test set has too few groups to tell {x} and {y} apart.", f"{detail} {doubt}"
    return headline, f"{detail} {for_this_pair_alone(scores, pair)}".strip()


def for_this_pair_alone(scores: Standings, pair: Comparison) -> str:
    """Where Compare is more generous than Overview. Else nothing."""
    if pair.verdict not in ("better", "worse"):
        return ""
    corrected = scores.gap(pair.x, pair.y) or pair
    if corrected.verdict != "inconclusive":
        return ""
    return f"That holds for this pair alone, not once all {len(scores.gaps)} pairs are allowed for."


def holding(pair: Comparison, table: pd.DataFrame, sensitivity: Sensitivity | None) -> Finding:
    """`table` is `analysis.robustness`'s."""
    scored = table.dropna(subset="delta_pp")
    changed = int((scored["verdict"] != pair.verdict).sum())
    variations = counted(max(len(scored) - 1, 0), "variation")
    headline = (
        f"The verdict changes under {changed} of {variations}."
        if changed
        else f"The verdict is the same under all {variations}."
    )
    detail = ""
    if sensitivity:
        data = "These sets" if pair.n_sets > 1 else "This test set"
        detail = (
            f"{data} can detect a difference of about {number(sensitivity.detectable_pp)} points four times in five."
        )
        if sensitivity.data_factor and sensitivity.data_factor > 1.05:
            factor = "over 100" if sensitivity.data_factor >= 99.5 else f"about {sensitivity.data_factor:.2g}"
            observed = number(abs(pair.delta_pp or 0))
            detail += f" To be found as surely, the observed {observed} would need {factor} times as much data."
    return headline, detail
