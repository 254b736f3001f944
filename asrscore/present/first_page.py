"""The report's first page: what to choose, how sure that is, what it costs, what fails, and whether it holds."""

from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.tradeoff import axes
from asrscore.errors import counted
from asrscore.present import arm_tables, benchmark_charts, leaderboard, markup, metric_tables, tradeoffs, verdicts
from asrscore.present.coverage import coverage
from asrscore.present.figures import Finding, amount, listed
from asrscore.present.short_names import in_short
from asrscore.present.svg import svg
from asrscore.scoring import Benchmark, Comparison, Standings

_ARMS, _SETS, _TERMS, _ARMS_BY_TERM, _NOTES = 8, 12, 6, 2, 3
_CHART_HEIGHT = 220
# Another arm is recommended only if it makes at most this share of errors more than the leader, and saves this share.
_MOST_EXTRA_ERRORS, _LEAST_SAVING = 0.2, 0.1


def _advice(scores: Standings) -> Finding:
    """Among arms that are shown to be close to the leader, the first cost that is known for all of them decides."""
    best, level = scores.contenders[0], scores.level_with_leader
    if not level:
        return f"Choose {best}.", ""
    close = [best, *(arm for arm in level if _is_close(scores.compare(arm, best)))]
    costs = (axis for axis in axes(scores).values() if axis.kind != "order" and axis.values.keys() >= set(close))
    if axis := next(costs, None):
        table = analysis.tradeoff(scores, axis.name)
        cheapest = tradeoffs.cheapest_first(table[table["arm"].isin(close)], axis)[0]
        if abs(axis.values[cheapest] - axis.values[best]) > _LEAST_SAVING * abs(axis.values[best]):
            own, other = (amount(axis.values[arm]) for arm in (cheapest, best))
            figures = f"{axis.label}: {own} against {other}"
            gain = "is faster" if axis.is_timing else "costs less"
            return f"Choose {cheapest}.", f"The data cannot tell it from {best}, and it {gain} ({figures})."
    return f"Choose {best}, though {in_short(scores, listed(level))[0]} may be as good.", ""


def _is_close(pair: Comparison) -> bool:
    """A wide interval also fails to tell two arms apart, and that is no reason to take the cheaper."""
    is_narrow = pair.ci95 is not None and pair.ci95[1] <= _MOST_EXTRA_ERRORS * (pair.y_rate or 0)
    return pair.verdict == "equivalent" or (pair.verdict == "inconclusive" and is_narrow)


def recommendation(scores: Standings) -> Finding:
    headline, detail = in_short(scores, *verdicts.leader(scores))
    has_a_choice = len(scores.contenders) > 1 and scores.rate(scores.contenders[0]) is not None
    if not has_a_choice or scores.are_uneven or not scores.estimate(scores.contenders[0]).interval:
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
    notes = [*filter(None, [scores.caveat]), *coverage(scores)]
    if len(notes) > _NOTES:
        notes[_NOTES - 1 :] = [f"{len(notes) - _NOTES + 1} more notes stand under “All arms”."]
    return markup.heading("Leaderboard", key) + table + markup.bullets(in_short(scores, *notes))


def _tradeoff(scores: Standings, width: int) -> Markup:
    axis = next(iter(axes(scores).values()), None)
    if axis is None or len(analysis.tradeoff(scores, axis.name)) < 2:
        return markup.NOTHING
    chart = svg(benchmark_charts.against(scores, axis.name, _CHART_HEIGHT), width)
    return tradeoffs.heading(scores, axis) + chart


def _failing_terms(scores: Standings) -> Markup:
    if analysis.key_terms(scores).empty:
        return markup.NOTHING
    heading = markup.heading("The terms that fail", metric_tables.TERMS_KEY)
    return heading + metric_tables.worst_terms(scores, _TERMS, _ARMS_BY_TERM)


def _holding(scores: Standings, x: str, y: str) -> Markup:
    pair, table = scores.compare(x, y), analysis.robustness(scores, x, y)
    if pair.delta_pp is None:
        return markup.NOTHING
    said = [verdicts.comparison(scores, pair)[0]]
    if isinstance(scores, Benchmark):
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


def first_page(scores: Standings, pair: tuple[str, str] | None) -> list[Markup]:
    terms = _failing_terms(scores)
    panels = list(filter(None, [_tradeoff(scores, 480 if terms else 720), terms]))
    return [
        markup.finding(*recommendation(scores)),
        _ranking(scores),
        markup.side_by_side(*panels) if panels else markup.NOTHING,
        _holding(scores, *pair) if pair else markup.NOTHING,
    ]
