"""Where and why arms fail, in plain words. These are text, not markup: whoever shows them escapes them."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any

from asrscore.errors import counted
from asrscore.metrics.terms import GROUP_PREFIX
from asrscore.present.figures import Finding, listed, number, percent, points, token_name
from asrscore.present.verdicts import in_a_sentence
from asrscore.scoring import Comparison, Scores

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.analysis.select import Focus

_FEW_NAMED = 0.25


def _cause(row: Mapping[Hashable, Any]) -> str:
    name = "plain mishearing, “other”" if row["cause"] == "other" else f"“{row['cause']}”"
    return f"{name} ({points(row['delta_pp'])})"


def explanation(pair: Comparison, table: pd.DataFrame) -> str:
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


def slice_search(x: str, table: pd.DataFrame) -> Finding:
    """`table` is `analysis.compare_slices`'s."""
    if table.empty:
        return "There is nothing to slice by.", "Add fields such as speaker or accent to the references."
    searched = f"{counted(len(table), 'slice')} of {counted(table['field'].nunique(), 'field')}"
    worse, better = ((table["verdict"] == verdict).sum() for verdict in ("worse", "better"))
    found = f"Of {searched}, {x} is worse in {worse or 'none'} and better in {better or 'none'}."
    unlike = [f"{row['field']} {row['value']}" for row in table[table["stands_out"]].to_dict("records")]
    detail = f"Unlike the whole set: {listed(unlike)}." if unlike else "None is unlike the whole set."
    return found, f"{detail} Verdicts are corrected for the search; intervals are not."


def causes(scores: Scores, table: pd.DataFrame) -> Finding:
    """`table` is `analysis.causes`'s."""
    arm = scores.ranked[0]
    own = table[(table["arm"] == arm) & (table["errors"] > 0)]
    detail = f"An arm's causes add up to its {in_a_sentence(scores)}. A figure opens the errors behind it."
    if own.empty:
        return f"{arm} makes no errors.", detail if table["errors"].any() else ""
    named = own[own["cause"] != "other"]
    if named.empty:
        return f"None of the errors of {arm} has a named cause.", detail
    top = named.nlargest(1, "errors").to_dict("records")[0]
    share = f"{top['errors'] / own['errors'].sum():.0%}"
    if named["errors"].sum() < _FEW_NAMED * own["errors"].sum():
        largest = f"The largest named cause is “{top['cause']}”, with {share}."
        return f"Most errors of {arm} have no named cause.", f"{largest} {detail}"
    return f"The largest named cause for {arm} is “{top['cause']}”, with {share} of its errors.", detail


def confusion(arm: str, table: pd.DataFrame) -> Finding:
    """`table` is `analysis.confusions`'s."""
    if table.empty:
        return f"{arm} makes no errors.", ""
    op, said, heard, count = table.iloc[0]
    slip = {"S": f"writing “{heard}” for “{said}”", "D": f"dropping “{said}”", "I": f"adding “{heard}”"}[op]
    return f"The commonest error of {arm} is {slip}: {counted(count, 'time')}.", ""


def key_terms(scores: Scores) -> Finding:
    """Of the metric's group or else the first, which is that of the terms that were pasted."""
    names = [GROUP_PREFIX + group for group in scores.term_groups]
    spoken = [name for name in names if not scores.lacks(name)]
    if not spoken:
        return "None of the key terms occurs in the references.", ""
    by_terms = scores.by(scores.metric.name if scores.metric.name in spoken else spoken[0])
    arm, level = by_terms.ranked[0], by_terms.level_with_leader
    tokens, group = f"{token_name(scores)}s", by_terms.metric.name.removeprefix(GROUP_PREFIX)
    whose = f"the {tokens} in “{group}”" if len(names) > 1 else f"key-term {tokens}"
    own, overall = percent(by_terms.rate(arm)), percent(scores.wer(arm))
    headline = f"{arm} gets {own} of {whose} wrong, against {overall} of all {tokens}."
    if len(scores.arms) == 1:
        return headline, ""
    rivals = f"but the data cannot tell it from {listed(level)}" if level else "and it beats each beyond chance"
    return headline, f"No arm does better there, {rivals}."


def confidence(scores: Scores, bands: pd.DataFrame) -> Finding:
    """`bands` is `analysis.confidence`'s. The threshold named is the one that best parts wrong words from right."""
    token = token_name(scores)
    if not bands["wrong"].any():
        return f"No {token} with a confidence is wrong.", ""
    best = bands.assign(gain=bands["caught"] - bands["flagged"]).nlargest(1, "gain").to_dict("records")[0]
    return (
        f"Checking {token}s below {best['high']:.2f} confidence would catch {best['caught']:.0f}% of the wrong ones.",
        f"That is {best['flagged']:.0f}% of all {token}s.",
    )


def slices(field: str, arm: str, table: pd.DataFrame, target: float | None) -> Finding:
    """`table` is `analysis.slices`'s."""
    own = table[table["arm"] == arm].dropna(subset="rate").sort_values("rate")
    unscored = table["value"].nunique() - len(own)
    if len(own) < 2 or own["rate"].nunique() == 1:
        if len(own) > 1 and not unscored:
            return f"By {field}, {arm} scores the same throughout.", ""
        rate = f" of {percent(own['rate'].iloc[0])}" if len(own) else ""
        return (
            f"By {field}, {arm} has a rate{rate} in {len(own)} of {counted(len(own) + unscored, 'slice')}.",
            "The others have nothing to score.",
        )
    large = own[~own["small"]]
    rows = (large if large["rate"].nunique() > 1 else own).to_dict("records")
    best, worst = rows[0], rows[-1]
    headline = (
        f"By {field}, {arm} ranges from {percent(best['rate'])} ({best['value']}) "
        f"to {percent(worst['rate'])} ({worst['value']})."
    )
    if len(rows) < len(own):
        headline = f"{headline[:-1]}, small slices aside."
    elif best["small"] or worst["small"]:
        headline = f"{headline[:-1]}, in small slices."
    if target is None:
        return headline, "Lines are 95% intervals."
    return (
        headline,
        f"It misses the target in {(own['rate'] > target).sum()} of {counted(len(own), 'slice')}, "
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


def selection(utterances: int, times: int | None, on: Focus) -> Finding:
    """What a list holds. It starts with the number that was clicked: that of the errors in focus, if any."""
    among = counted(utterances, "utterance")
    if times is None:
        return among, _focus(on)
    is_confusion = on.said or on.heard or on.word
    return counted(times, "time" if is_confusion else "error"), f"in {among} {_focus(on)}"


def _focus(on: Focus) -> str:
    if on.said and on.heard:
        return f"with “{on.heard}” for “{on.said}”"
    if on.said or on.heard:
        return f"that drop “{on.said}”" if on.said else f"that add “{on.heard}”"
    who = f"{on.only} alone" if on.only else "an arm"
    terms = f"the terms in “{on.group}”" if on.group else "key terms"
    described = [
        (on.cause, f"with the cause “{on.cause}”"),
        (on.word, f"where {who} misses “{on.word}”"),
        (on.term, f"with errors on “{on.term}”" if on.term else f"with errors on {terms}"),
        (on.band, "with wrong words in that band of confidence"),
        (on.forgiven, f"with a forgiven difference in {on.forgiven}"),
        (on.shared, "with an answer from each arm"),
        (on.counts, f"with {(on.counts or '').replace(',', ' and ')} errors"),
    ]
    return " and ".join(words for asked, words in described if asked is not None)
