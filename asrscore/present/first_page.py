"""The report's first page: what to choose, how sure that is, what it costs, what fails, and whether it holds."""

from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.choice import Choice, cheaper_rival, choice
from asrscore.analysis.tradeoff import Axis, axes
from asrscore.errors import counted
from asrscore.present import arm_tables, leaderboard, markup, metric_tables, report_charts, tradeoffs, verdicts
from asrscore.present.coverage import about_facts, coverage
from asrscore.present.figures import Finding, amount, listed, number
from asrscore.present.short_names import in_short
from asrscore.scoring import Benchmark, Standings

_ARMS, _SETS, _TERMS, _ARMS_BY_TERM, _NOTES = 8, 12, 6, 2, 3
_SETS_ALONE = 3
_GAINS = {"price": "costs less", "size": "is smaller", "time": "is faster"}


def _has_a_choice(scores: Standings) -> bool:
    return len(scores.contenders) > 1 and scores.rate(scores.contenders[0]) is not None


def _against_the_leader(scores: Standings, arm: str, axis: Axis) -> str:
    return f"{axis.label}: {amount(axis.values[arm])} against {amount(axis.values[scores.contenders[0]])}"


def _reason(scores: Standings, chosen: Choice) -> str:
    leader = scores.contenders[0]
    caveat = f"The price of {listed(chosen.unpriced)} is not known." if chosen.unpriced else ""
    if axis := chosen.saves_on:
        figures = _against_the_leader(scores, chosen.arm, axis)
        return f"The data cannot tell it from {leader}, and it {_GAINS[axis.cost]} ({figures}). {caveat}".strip()
    if caveat or not (rival := cheaper_rival(scores)):
        return caveat
    arm, price = rival
    _, worst = scores.compare(arm, leader).ci95 or (None, None)
    figures = _against_the_leader(scores, arm, price)
    return f"{arm} costs less ({figures}), but may be up to {number(worst)} points worse; more data would tell."


def _advice(scores: Standings) -> Finding:
    if isinstance(scores, Benchmark) and (rivals := verdicts.unaveraged_rivals(scores)):
        return f"Run {listed(rivals)} on every set before you choose.", ""
    chosen = choice(scores)
    if not chosen.saves_on and (level := scores.could_be_best):
        headline = f"Choose {chosen.arm}, though {in_short(scores, listed(level))[0]} may be as good."
    else:
        headline = f"Choose {chosen.arm}."
    return headline, _reason(scores, chosen)


def recommendation(scores: Standings) -> Finding:
    headline, detail = in_short(scores, *verdicts.leader(scores))
    if not _has_a_choice(scores) or scores.are_uneven or not scores.estimate(scores.contenders[0]).interval:
        return headline, detail
    advice, reason = _advice(scores)
    likely_behind = len(scores.level_with_leader) - len(scores.could_be_best)
    aside = f"Compared alone, it beats {likely_behind:,} of those." if likely_behind else ""
    return advice, " ".join(filter(None, [*in_short(scores, reason), headline, aside, detail]))


def _ranking(scores: Standings) -> Markup:
    key = f"{scores.label} in percent. Lower is better."
    if len(scores.arms) > _ARMS:
        key += f" These are the best {_ARMS} of {counted(len(scores.arms), 'arm')}."
    if isinstance(scores, Benchmark):
        table = leaderboard.by_set(scores, arms=_ARMS, with_sets=len(scores.sets) <= _SETS)
    else:
        table = arm_tables.ranked(scores.sets[scores.name], arms=_ARMS, is_brief=True)
    notes = [*filter(None, [scores.caveat]), *coverage(scores), *about_facts(scores)]
    if len(notes) > _NOTES:
        notes[_NOTES - 1 :] = [f"{len(notes) - _NOTES + 1} more notes stand in the detail."]
    return markup.heading("Leaderboard", key) + table + markup.bullets(in_short(scores, *notes))


def _tradeoff(scores: Standings) -> Markup:
    """The cost that decided the choice is charted, or else a price. A trend then has only its sentence."""
    usable = [axis for axis in axes(scores).values() if len(analysis.tradeoff(scores, axis.name)) > 1]
    if not usable:
        return markup.NOTHING
    deciding = choice(scores).saves_on if _has_a_choice(scores) else None
    axis = deciding or next((axis for axis in usable if axis.cost == "price"), usable[0])
    trend = tradeoffs.finding(scores, usable[0]) if usable[0].kind == "order" and usable[0].name != axis.name else ()
    chart = report_charts.against(scores, axis.name)
    return tradeoffs.heading(scores, axis) + chart + markup.note(" ".join(in_short(scores, *trend)))


def _failing_terms(scores: Standings) -> Markup:
    if analysis.key_terms(scores).empty:
        return markup.NOTHING
    heading = markup.heading("The terms that fail", metric_tables.TERMS_KEY)
    return heading + metric_tables.worst_terms(scores, _TERMS, _ARMS_BY_TERM)


def _holding(scores: Standings) -> Markup:
    """The leader against the arm that is recommended in its place, or else against the next."""
    if not _has_a_choice(scores):
        return markup.NOTHING
    (x, runner_up, *_), chosen = scores.contenders, choice(scores).arm
    y = runner_up if chosen == x else chosen
    pair, table = scores.compare(x, y), analysis.robustness(scores, x, y)
    if pair.delta_pp is None:
        return markup.NOTHING
    said = [verdicts.comparison(scores, pair)[0], *filter(None, [verdicts.for_this_pair_alone(scores, pair)])]
    if isinstance(scores, Benchmark) and pair.n_sets > 1:
        said.append(verdicts.sets_disagree(scores, x, y)[0])
    headline, detail = verdicts.holding(pair, table, analysis.sensitivity(scores, x, y))
    changes = table[table["delta_pp"].notna() & (table["verdict"] != pair.verdict)].to_dict("records")
    if changes:
        variations = [f"{row['variation']} ({in_short(scores, x)[0]}: {row['verdict']})" for row in changes]
        headline = f"{headline.removesuffix('.')}: {listed(variations, 4)}."
    return (
        markup.heading("Does it hold?")
        + Markup("<p>{}</p>").format(" ".join(in_short(scores, *said, headline)))
        + markup.note(detail)
    )


def _each_set(benchmark: Benchmark) -> list[Markup]:
    """Where no arm has every set, each of the first few sets has a recommendation of its own."""
    pieces = [markup.finding(verdicts.leader(benchmark)[0], "Each set is ranked alone.")]
    for own in benchmark.averaged[:_SETS_ALONE]:
        advice, detail = recommendation(own)
        table = arm_tables.ranked(own, arms=_ARMS, is_brief=True)
        pieces.append(markup.heading(f"{own.name}: {advice}", detail) + table)
    if len(benchmark.averaged) > _SETS_ALONE:
        pieces.append(markup.heading("All sets") + leaderboard.each_leader(benchmark))
    return [*pieces, markup.bullets(in_short(benchmark, *coverage(benchmark)))]


def first_page(scores: Standings) -> list[Markup]:
    if isinstance(scores, Benchmark) and not scores.contenders:
        return _each_set(scores)
    panels = list(filter(None, [_tradeoff(scores), _failing_terms(scores)]))
    return [
        markup.finding(*recommendation(scores)),
        _ranking(scores),
        markup.side_by_side(*panels) if panels else markup.NOTHING,
        _holding(scores),
    ]
