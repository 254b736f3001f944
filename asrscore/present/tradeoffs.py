"""What the arms cost and how checkpoints follow each other, as sentences and tables."""

from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.choice import cheapest_first
from asrscore.analysis.tradeoff import Axis, axes
from asrscore.errors import counted
from asrscore.present import markup
from asrscore.present.figures import Finding, amount, interval, listed, number, percent, points
from asrscore.present.markup import NOTHING, Cell
from asrscore.present.short_names import in_short
from asrscore.present.verdicts import in_a_sentence
from asrscore.present.view import View, arm_ids, errors_of
from asrscore.scoring import Standings

_RIVALS = {"previous": "previous", "best": "best before it"}
_TIMINGS = {"latency_p50": "Median latency", "latency_p90": "90th percentile", "rtfx": "RTFx"}


def best_on(axis: Axis) -> str:
    usual = {"price": "cheapest", "size": "smallest", "time": "fastest"}
    return usual.get(axis.cost) or f"{'highest' if axis.kind == 'gain' else 'lowest'} in {axis.label}"


def _tradeoff(scores: Standings, axis: Axis) -> Finding:
    table = analysis.tradeoff(scores, axis.name)
    best, cheapest = table.loc[table["unbeaten"], "arm"].iloc[0], cheapest_first(table, axis)[0]
    values = {arm: amount(axis.values[arm]) for arm in (best, cheapest)}
    leader, beyond = scores.ranked[0], ""
    if leader not in axis.values:
        gap = scores.compare(cheapest, leader)
        bounds = interval(*gap.ci95 or (None, None), signed=True)
        beyond = f" It is {number(gap.delta_pp)} points behind the leader, {leader} ({bounds})."
    if best == cheapest:
        whose = "" if len(table) == len(scores.arms) else f", of the {counted(len(table), 'arm')} shown"
        return (
            f"{best} is both the most accurate and the {best_on(axis)}{whose}.",
            f"{axis.label}: {values[best]}.{beyond}",
        )
    pair = scores.compare(cheapest, best)
    sure = {"worse": "", "equivalent": ", which is within the margin"}.get(pair.verdict, ", which chance could explain")
    return (
        f"The {best_on(axis)}, {cheapest}, is {number(pair.delta_pp)} points behind {best}{sure}.",
        f"{axis.label}: {values[cheapest]} against {values[best]}. {pair.metric}: {percent(pair.x_rate)} against "
        f"{percent(pair.y_rate)}; the gap's 95% interval is {interval(*pair.ci95 or (None, None), signed=True)}."
        f"{beyond} Unbeaten on both: {listed(list(table.loc[table['unbeaten'], 'arm']), 6)}.",
    )


def _trend(scores: Standings, axis: Axis) -> Finding:
    table = analysis.trend(scores, axis.name)
    best = table.nsmallest(1, "rate").to_dict("records")[0]
    headline = f"The best checkpoint is {best['arm']}, with {percent(best['rate'])} {in_a_sentence(scores)}."
    said = [
        f"Worse than {than}: {listed(list(table.loc[table[column], 'arm']), 4)}."
        for column, than in (("worse_than_previous", "the one before"), ("worse_than_best", "the best before it"))
        if table[column].any()
    ]
    return headline, " ".join(said) or "None is worse than an earlier one beyond chance."


def heading(scores: Standings, axis: Axis) -> Markup:
    return markup.heading(*in_short(scores, *finding(scores, axis)))


def finding(scores: Standings, axis: Axis) -> Finding:
    shown = set(analysis.tradeoff(scores, axis.name)["arm"])
    if not shown:
        return f"No arm has both a rate and a known {axis.label}.", ""
    headline, detail = _trend(scores, axis) if axis.kind == "order" else _tradeoff(scores, axis)
    if unknown := [arm for arm in scores.ranked if arm not in axis.values]:
        detail += f" No {axis.label} is known for {listed(unknown)}."
    if unrated := [arm for arm in scores.ranked if arm in axis.values and arm not in shown]:
        detail += f" Left out for having no {in_a_sentence(scores)}: {listed(unrated)}."
    return headline, detail[0].upper() + detail[1:] if axis.name in _TIMINGS else detail


def _flags(scores: Standings, axis: Axis) -> dict[str, Cell]:
    """Of the arms that the chart marks. That of a checkpoint opens its comparison."""
    if axis.kind != "order":
        table = analysis.tradeoff(scores, axis.name)
        return dict.fromkeys(table.loc[table["unbeaten"], "arm"], Cell(markup.chip("unbeaten", "better"), NOTHING))
    flags = {}
    for row in analysis.trend(scores, axis.name).to_dict("records"):
        if kinds := [kind for kind in ("previous", "best") if row[f"worse_than_{kind}"]]:
            gaps = (points(scores.compare(row["arm"], row[kind]).delta_pp) for kind in kinds)
            chips = (
                markup.chip(f"{gap} on the {_RIVALS[kind]}", "worse") for gap, kind in zip(gaps, kinds, strict=True)
            )
            x, y = arm_ids(scores, (row["arm"], row[kinds[0]]))
            flags[row["arm"]] = Cell(markup.join(chips, " "), markup.go(View("compare", x=x, y=y)))
    return flags


def table(scores: Standings, axis: Axis | None) -> Markup:
    """Each arm's rate beside its times and facts. Along a step or a date, they are in that order."""
    numbers, arms = axes(scores), scores.ranked
    if axis and axis.kind == "order":
        arms = sorted(arms, key=lambda arm: (arm not in axis.values, axis.values.get(arm)))
    flags, names = _flags(scores, axis) if axis else {}, dict.fromkeys([*numbers, *scores.facts])

    def cell(name: str, arm: str) -> object:
        if name not in numbers:
            return markup.text(str(scores.facts[name][arm] or "–")[:40])
        if arm not in numbers[name].values:
            return Markup("<small>unknown</small>")
        unit = " s" if name.startswith("latency_p") else ""
        return amount(numbers[name].values[arm], is_date=numbers[name].is_date) + unit

    rows = (
        (
            [
                markup.arm_name(scores, arm),
                markup.with_aside(percent(scores.rate(arm)), interval(*scores.estimate(arm).interval or (None, None))),
                *(cell(name, arm) for name in names),
                flags.get(arm, ""),
            ],
            markup.go(errors_of(scores, arm)),
        )
        for arm in arms
    )
    headers = ["Arm", markup.metric_name(scores), *(_TIMINGS.get(name) or markup.text(name) for name in names), ""]
    return markup.table(headers, rows)
