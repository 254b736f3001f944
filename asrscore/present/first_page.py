"""The report's first page: what to choose, how sure that is, what it costs, what fails, and whether it holds."""

from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.tradeoff import axes
from asrscore.errors import counted
from asrscore.present import arm_tables, leaderboard, markup, metric_tables, report_charts, tradeoffs, verdicts
from asrscore.present.coverage import about_facts, coverage
from asrscore.present.figures import Finding, amount, listed, number
from asrscore.present.short_names import in_short
from asrscore.scoring import Benchmark, Comparison, Standings

_ARMS, _SETS, _TERMS, _ARMS_BY_TERM, _NOTES = 8, 12, 6, 2, 3
_GAINS = {"price": "costs less", "size": "is smaller", "time": "is faster"}
# Another arm is recommended only if it makes at most this share of errors more than the leader, and saves this share.
_MOST_EXTRA_ERRORS, _LEAST_SAVING = 0.2, 0.1


def _has_a_choice(scores: Standings) -> bool:
    return len(scores.contenders) > 1 and scores.rate(scores.contenders[0]) is not None


def _close_to_leader(scores: Standings) -> list[str]:
    best = scores.contenders[0]
    return [best, *(arm for arm in scores.level_with_leader if _is_close(scores.compare(arm, best)))]


def _choice(scores: Standings) -> tuple[str, str]:
    """An arm and the reason. Of those close to the leader, the first cost that is known for all of them decides."""
    best, *_ = close = _close_to_leader(scores)
    costs = [axis for axis in axes(scores).values() if axis.cost]
    unpriced = [arm for arm in close for axis in costs[:1] if axis.cost == "price" and arm not in axis.values]
    caveat = f"The price of {listed(unpriced)} is not known." if unpriced else ""
    if axis := next((axis for axis in costs if axis.values.keys() >= set(close)), None):
        table = analysis.tradeoff(scores, axis.name)
        cheapest = tradeoffs.cheapest_first(table[table["arm"].isin(close)], axis)[0]
        if abs(axis.values[cheapest] - axis.values[best]) > _LEAST_SAVING * abs(axis.values[best]):
            figures = f"{axis.label}: {amount(axis.values[cheapest])} against {amount(axis.values[best])}"
            return cheapest, f"The data cannot tell it from {best}, and it {_GAINS[axis.cost]} ({figures}). {caveat}"
    return best, caveat or _cheaper_rival(scores)


def _cheaper_rival(scores: Standings) -> str:
    """An arm that could be best and costs less, but is not shown to be close."""
    best, price = scores.contenders[0], next((axis for axis in axes(scores).values() if axis.cost == "price"), None)
    if price is None or best not in price.values:
        return ""
    limit = (1 - _LEAST_SAVING) * price.values[best]
    rivals = [arm for arm in _could_be_best(scores) if price.values.get(arm, limit) < limit]
    if not rivals:
        return ""
    arm = min(rivals, key=price.values.__getitem__)
    figures = f"{price.label}: {amount(price.values[arm])} against {amount(price.values[best])}"
    _, worst = scores.compare(arm, best).ci95 or (None, None)
    return f"{arm} costs less ({figures}), but may be up to {number(worst)} points worse; more data would tell."


def _could_be_best(scores: Standings) -> list[str]:
    return [arm for arm in scores.level_with_leader if verdicts.standing(scores, arm) == "could be best"]


def _advice(scores: Standings) -> Finding:
    if isinstance(scores, Benchmark) and (rivals := verdicts.unaveraged_rivals(scores)):
        return f"Run {listed(rivals)} on every set before you choose.", ""
    arm, reason = _choice(scores)
    if arm == scores.contenders[0] and (level := _could_be_best(scores)):
        return f"Choose {arm}, though {in_short(scores, listed(level))[0]} may be as good.", reason
    return f"Choose {arm}.", reason.strip()


def _is_close(pair: Comparison) -> bool:
    """A wide interval also fails to tell two arms apart, and that is no reason to take the cheaper."""
    is_narrow = pair.ci95 is not None and pair.ci95[1] <= _MOST_EXTRA_ERRORS * (pair.y_rate or 0)
    return pair.verdict == "equivalent" or pair.delta_pp == 0 or (pair.verdict == "inconclusive" and is_narrow)


def recommendation(scores: Standings) -> Finding:
    headline, detail = in_short(scores, *verdicts.leader(scores))
    if not _has_a_choice(scores) or scores.are_uneven or not scores.estimate(scores.contenders[0]).interval:
        return headline, detail
    advice, reason = _advice(scores)
    return advice, " ".join(filter(None, [*in_short(scores, reason), headline, detail]))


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
    """A price is charted before a trend, which then has only its sentence."""
    usable = [axis for axis in axes(scores).values() if len(analysis.tradeoff(scores, axis.name)) > 1]
    if not usable:
        return markup.NOTHING
    axis = next((axis for axis in usable if axis.cost == "price"), usable[0])
    trend = tradeoffs.finding(scores, usable[0]) if usable[0].kind == "order" and usable[0] is not axis else ()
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
    (x, runner_up, *_), (chosen, _reason) = scores.contenders, _choice(scores)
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
        headline = f"{headline[:-1]}: {listed([f'{row["variation"]} ({row["verdict"]})' for row in changes], 4)}."
    return (
        markup.heading("Does it hold?")
        + Markup("<p>{}</p>").format(" ".join(in_short(scores, *said, headline)))
        + markup.note(detail)
    )


def first_page(scores: Standings) -> list[Markup]:
    panels = list(filter(None, [_tradeoff(scores), _failing_terms(scores)]))
    return [
        markup.finding(*recommendation(scores)),
        _ranking(scores),
        markup.side_by_side(*panels) if panels else markup.NOTHING,
        _holding(scores),
    ]
