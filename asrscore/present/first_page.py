"""The report's first page: what to choose, how sure that is, what it costs, what fails, and whether it holds."""

from markupsafe import Markup

from asrscore import analysis
from asrscore.analysis.tradeoff import axes
from asrscore.errors import counted
from asrscore.present import arm_tables, benchmark_charts, leaderboard, markup, metric_tables, tradeoffs, verdicts
from asrscore.present.coverage import coverage
from asrscore.present.figures import Finding, amount, listed
from asrscore.present.svg import svg
from asrscore.scoring import Benchmark, Standings

_ARMS, _SETS, _TERMS, _ARMS_BY_TERM, _NOTES = 8, 12, 6, 2, 3
_CHART_HEIGHT = 220


def _advice(scores: Standings) -> str:
    """Among arms that the data cannot tell apart, a cost decides."""
    best, level = scores.contenders[0], scores.level_with_leader
    if not level:
        return f"Choose {best}."
    costs = (axis for axis in axes(scores).values() if axis.kind != "order")
    if axis := next((axis for axis in costs if all(arm in axis.values for arm in (best, *level))), None):
        table = analysis.tradeoff(scores, axis.name)
        cheapest = tradeoffs.cheapest_first(table[table["arm"].isin([best, *level])], axis)[0]
        # An arm may be level with the leader only once all pairs are allowed for.
        if cheapest == best or scores.compare(best, cheapest).verdict != "better":
            reason = f"it is the {tradeoffs.best_on(axis)} ({axis.label}: {amount(axis.values[cheapest])})"
            return f"Choose {cheapest}: of the arms that are level at the top, {reason}."
    return f"Choose {best}, though {listed(level)} may be as good."


def recommendation(scores: Standings) -> Finding:
    headline, detail = verdicts.leader(scores)
    has_a_choice = len(scores.contenders) > 1 and scores.rate(scores.contenders[0]) is not None
    if not has_a_choice or scores.are_uneven or not scores.estimate(scores.contenders[0]).interval:
        return headline, detail
    return _advice(scores), f"{headline} {detail}"


def _ranking(scores: Standings) -> Markup:
    key = f"{scores.label} in percent. Lower is better."
    if len(scores.arms) > _ARMS:
        key += f" These are the best {_ARMS} of {counted(len(scores.arms), 'arm')}."
    if scores.level_with_leader:
        key += " The data cannot tell a level arm from the leader."
    if isinstance(scores, Benchmark):
        table = leaderboard.by_set(scores, arms=_ARMS, with_sets=len(scores.sets) <= _SETS)
    else:
        table = arm_tables.ranked(scores.sets[scores.name], arms=_ARMS, is_brief=True)
    notes = [*filter(None, [scores.caveat]), *coverage(scores)]
    if len(notes) > _NOTES:
        notes[_NOTES - 1 :] = [f"{len(notes) - _NOTES + 1} more notes stand under “All arms”."]
    return markup.heading("Leaderboard", key) + table + markup.bullets(notes)


def _tradeoff(scores: Standings) -> Markup:
    axis = next(iter(axes(scores).values()), None)
    if axis is None or len(analysis.tradeoff(scores, axis.name)) < 2:
        return markup.NOTHING
    chart = svg(benchmark_charts.against(scores, axis.name, _CHART_HEIGHT), 480)
    return markup.heading(*tradeoffs.finding(scores, axis)) + chart


def _failing_terms(scores: Standings) -> Markup:
    if analysis.key_terms(scores).empty:
        return markup.NOTHING
    heading = markup.heading("The terms that fail", "Recall, with precision in parentheses.")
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
        markup.heading("Does it hold?") + Markup("<p>{}</p>").format(" ".join([*said, headline])) + markup.note(detail)
    )


def first_page(scores: Standings, pair: tuple[str, str] | None) -> list[Markup]:
    panels = list(filter(None, [_tradeoff(scores), _failing_terms(scores)]))
    return [
        markup.finding(*recommendation(scores)),
        _ranking(scores),
        markup.side_by_side(*panels) if panels else markup.NOTHING,
        _holding(scores, *pair) if pair else markup.NOTHING,
    ]
