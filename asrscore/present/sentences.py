"""Findings in plain words. These are text, not markup: whoever shows them escapes them."""

import math
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

from asrscore import limits
from asrscore.corpus.model import Status
from asrscore.errors import counted, quoted
from asrscore.scoring import Comparison, Scores
from asrscore.stats.verdict import FEWEST_DIFFERING

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.analysis.select import Focus

# A headline, and the detail under it.
Finding = tuple[str, str]

TOKEN_NAMES = {"WER": "word", "CER": "character", "MER": "token"}

UNEVEN = (
    "Each arm's rate is on the utterances that it answered, so the rates cannot be compared. "
    "Arms are ranked pair by pair, on what both answered."
)


def number(value: float | None, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "–"
    decimals = 1 if abs(value) >= 100 else 3 if 0 < abs(value) < 0.005 else 2
    return f"{value + 0.0:{sign},.{decimals}f}".replace("-", "−")


def percent(value: float | None) -> str:
    return "100%" if value == 100 else number(value) + "%" * (number(value) != "–")


def points(value: float | None) -> str:
    return number(value, "+" if value else "")


def interval(low: float | None, high: float | None, *, signed: bool = False) -> str:
    if number(low) == "–":
        return "no interval"
    return f"{points(low)} to {points(high)}" if signed else f"{number(low)}–{number(high)}"


def chance(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def probability(share: float | None) -> str:
    return "–" if share is None else "< 0.1%" if share < 0.001 else "> 99.9%" if share > 0.999 else f"{share:.1%}"


def listed(names: list[str], limit: int = 3) -> str:
    names = names if len(names) <= limit else [*names[: limit - 1], f"{len(names) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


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


def normalizers(scores: Scores, ranking: "pd.DataFrame") -> str:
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


def _cause(row: Mapping[Hashable, Any]) -> str:
    name = "plain misheard words, “other”" if row["cause"] == "other" else f"“{row['cause']}”"
    return f"{name} ({points(row['delta_pp'])})"


def explanation(pair: Comparison, table: "pd.DataFrame") -> str:
    """`table` is `analysis.explain`'s."""
    if not pair.delta_pp:
        return "There is no difference to explain."
    along = table[table["delta_pp"] * pair.delta_pp > 0]
    first, *others = along.to_dict("records")
    side = "behind" if pair.delta_pp > 0 else "ahead of"
    second = f", then {_cause(others[0])}" if others else ""
    against = table[table["delta_pp"] * pair.delta_pp < 0].to_dict("records")[:1]
    offset = "".join(f" The other way goes {_cause(row)}." for row in against)
    return (
        f"{pair.x} is {number(abs(pair.delta_pp))} points {side} {pair.y}. "
        f"The largest cause is {_cause(first)}{second}.{offset}"
    )


def slice_search(x: str, table: "pd.DataFrame") -> Finding:
    """`table` is `analysis.compare_slices`'s."""
    if table.empty:
        return "There is nothing to slice by.", "Add fields such as speaker or accent to the references."
    searched = f"{counted(len(table), 'slice')} of {counted(table['field'].nunique(), 'field')}"
    worse, better = ((table["verdict"] == verdict).sum() for verdict in ("worse", "better"))
    found = f"Of {searched}, {x} is worse in {worse or 'none'} and better in {better or 'none'}."
    unlike = [f"{row['field']} {row['value']}" for row in table[table["stands_out"]].to_dict("records")]
    detail = f"Unlike the whole set: {listed(unlike)}." if unlike else "None is unlike the whole set."
    return found, f"{detail} Verdicts are corrected for the search; intervals are not."


def causes(scores: Scores, table: "pd.DataFrame") -> Finding:
    """`table` is `analysis.causes`'s."""
    arm = scores.ranked[0]
    own = table[(table["arm"] == arm) & (table["errors"] > 0)]
    detail = (
        f"Each error has one cause, so an arm's causes add up to its {scores.label}. "
        "A figure opens the errors behind it."
    )
    if own.empty:
        return f"{arm} makes no errors.", detail * bool(table["errors"].any())
    named = own[own["cause"] != "other"]
    if named.empty:
        return f"None of the errors of {arm} has a named cause.", detail
    top = named.nlargest(1, "errors").to_dict("records")[0]
    return (
        f"The largest named cause for {arm} is “{top['cause']}”, "
        f"with {top['errors'] / own['errors'].sum():.0%} of its errors.",
        detail,
    )


def confusion(arm: str, table: "pd.DataFrame") -> Finding:
    """`table` is `analysis.confusions`'s."""
    if table.empty:
        return f"{arm} makes no errors.", ""
    op, said, heard, count = table.iloc[0]
    slip = {"S": f"writing “{heard}” for “{said}”", "D": f"dropping “{said}”", "I": f"adding “{heard}”"}[op]
    return f"The commonest error of {arm} is {slip}: {counted(count, 'time')}.", ""


def key_terms(scores: Scores) -> Finding:
    by_terms = scores.by("terms")
    arm = by_terms.ranked[0]
    rates = f"{percent(by_terms.rate(arm))} of key-term words wrong, against {percent(scores.wer(arm))} of all words"
    return f"{arm} gets {rates}.", "No arm does better on key terms." if len(scores.arms) > 1 else ""


def confidence(bands: "pd.DataFrame") -> Finding:
    """`bands` is `analysis.confidence`'s. The threshold named is the one that best parts wrong words from right."""
    if not bands["wrong"].any():
        return "No word with a confidence is wrong.", ""
    best = bands.assign(gain=bands["caught"] - bands["flagged"]).nlargest(1, "gain").to_dict("records")[0]
    return (
        f"Checking words below {best['high']:.2f} confidence would catch {best['caught']:.0f}% of the wrong ones.",
        f"That is {best['flagged']:.0f}% of all words.",
    )


def slices(field: str, arm: str, table: "pd.DataFrame", target: float | None) -> Finding:
    """`table` is `analysis.slices`'s."""
    own = table[table["arm"] == arm].dropna(subset="wer").sort_values("wer")
    unscored = table["value"].nunique() - len(own)
    if len(own) < 2 or own["wer"].nunique() == 1:
        if len(own) > 1 and not unscored:
            return f"By {field}, {arm} scores the same throughout.", ""
        rate = f" of {percent(own['wer'].iloc[0])}" if len(own) else ""
        return (
            f"By {field}, {arm} has a rate{rate} in {len(own)} of {counted(len(own) + unscored, 'slice')}.",
            "The others have nothing to score.",
        )
    large = own[~own["small"]]
    rows = (large if large["wer"].nunique() > 1 else own).to_dict("records")
    best, worst = rows[0], rows[-1]
    headline = (
        f"By {field}, {arm} ranges from {percent(best['wer'])} ({best['value']}) "
        f"to {percent(worst['wer'])} ({worst['value']})."
    )
    if len(rows) < len(own):
        headline = f"{headline[:-1]}, small slices aside."
    elif best["small"] or worst["small"]:
        headline = f"{headline[:-1]}, in small slices."
    if target is None:
        return headline, "Lines are 95% intervals."
    return (
        headline,
        f"It misses the target in {(own['wer'] > target).sum()} of {counted(len(own), 'slice')}, "
        f"beyond chance in {(own['low'] > target).sum()}.",
    )


def passed_over(reasons: Mapping[str, str]) -> str:
    """`reasons` is `analysis.fields.passed_over`'s."""
    listing = "; ".join(f"{name}, since {why}" for name, why in reasons.items())
    return f"Not sliced: {listing}." if reasons else ""


def forgiven(scores: Scores) -> Finding:
    shares = {arm: scores.forgiven_share(arm) or 0 for arm in scores.ranked}
    most, least = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
    if not shares[most]:
        return "Nothing was forgiven.", "The english and multilingual normalizers forgive what can be read aloud alike."
    others = f" For {least} it is {shares[least]:.0f}%." if shares[least] < shares[most] else ""
    return (
        f"{shares[most]:.0f}% of the differences of {most} are only another way to write the same speech.",
        f"They are not errors.{others}",
    )


def focus(on: "Focus") -> str:
    """What the marked errors are, to follow a count of utterances."""
    if on.said and on.heard:
        return f"with “{on.heard}” for “{on.said}”"
    if on.said or on.heard:
        return f"that drop “{on.said}”" if on.said else f"that add “{on.heard}”"
    who = f"{on.only} alone" if on.only else "an arm"
    described = [
        (on.cause, f"with the cause “{on.cause}”"),
        (on.word, f"where {who} misses “{on.word}”"),
        (on.term, f"with errors on “{on.term}”" if on.term else "with errors on key terms"),
        (on.band, "with wrong words in that band of confidence"),
        (on.forgiven, f"with a forgiven difference in {on.forgiven}"),
        (on.shared, "with an answer from each arm"),
        (on.counts, f"with {(on.counts or '').replace(',', ' and ')} errors"),
    ]
    return " and ".join(words for asked, words in described if asked is not None)
