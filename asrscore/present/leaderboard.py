"""The table of arms by sets, and of arms by metrics."""

from collections.abc import Callable, Sequence
from functools import partial

from markupsafe import Markup

from asrscore.present import markup, verdicts
from asrscore.present.direction import prose
from asrscore.present.figures import interval, number, points
from asrscore.present.markup import NOTHING, Cell
from asrscore.present.short_names import in_short, short_names
from asrscore.present.view import View, arm_ids
from asrscore.scoring import Benchmark, Standings

KEY = "Rates in percent, with each set's lowest in bold. A heading sorts, and a cell opens its set."

_AVERAGE, _ARM, _SET, _DESCENDING = "average", "arm", "set:", "-"
# Beyond so many letters in all, the sets' names are turned on their side.
_SET_LETTERS, _LETTERS_ACROSS = 22, 64


def _set_rate(benchmark: Benchmark, name: str, arm: str) -> float | None:
    own = benchmark.sets[name]
    return own.rate(arm) if arm in own.arms and name not in benchmark.left_out else None


def _in_order(benchmark: Benchmark, sort: str) -> list[str]:
    """Arms with no rate in the column come last, either way."""
    column, is_descending = sort.removeprefix(_DESCENDING), sort.startswith(_DESCENDING)
    if column == _ARM:
        return sorted(benchmark.arms, key=str.casefold, reverse=is_descending)
    name = column.removeprefix(_SET)
    is_set = column.startswith(_SET) and name in benchmark.sets
    rates = {arm: _set_rate(benchmark, name, arm) if is_set else benchmark.rate(arm) for arm in benchmark.ranked}
    known = {arm: rate for arm, rate in rates.items() if rate is not None}
    return [*sorted(known, key=known.__getitem__, reverse=is_descending), *(arm for arm in rates if arm not in known)]


def _heading(label: object, column: str, sort: str) -> Cell:
    direction = {column: "ascending", _DESCENDING + column: "descending"}.get(sort or _AVERAGE)
    link = markup.go(View(sort=_DESCENDING + column if direction == "ascending" else column)) + Markup(" data-stay")
    return Cell(label, link + Markup(' aria-sort="{}"').format(direction) if direction else link)


def _rate_cell(rate: float | None, lowest: float | None, link: Markup) -> Cell:
    if rate is None:
        return Cell(Markup("<small>–</small>"), NOTHING)
    return Cell(number(rate), link + Markup(' class="lowest"') if rate == lowest else link)


def _lowest(arms: Sequence[str], rate: Callable[[str], float | None]) -> float | None:
    known = [own for own in map(rate, arms) if own is not None]
    return min(known) if len(known) > 1 else None


def standing(scores: Standings, arm: str) -> Markup:
    """Beside arms that may be level with the leader, a blank would read as the better mark, so it is "behind"."""
    said = verdicts.standing(scores, arm)
    if not said and arm in scores.contenders[1:] and scores.level_with_leader:
        return markup.chip("behind", "plain")
    return markup.chip(said, "better" if arm == scores.contenders[0] else "plain") if said else NOTHING


def by_set(benchmark: Benchmark, sort: str = "", *, arms: int | None = None, with_sets: bool = True) -> Markup:
    """`sort` is "average", "arm" or "set:NAME", after a minus for the other way round."""
    names, ranks = short_names(list(benchmark.sets) if with_sets else [], _SET_LETTERS), benchmark.contenders
    lowest = {name: _lowest(benchmark.arms, partial(_set_rate, benchmark, name)) for name in names}
    has_units = len({own.label for own in benchmark.sets.values()}) > 1

    def average(arm: str) -> list[object]:
        rate, bounds = benchmark.rate(arm), benchmark.estimate(arm).interval
        to_compare = markup.go(View("compare", x=benchmark.run(arm).id)) if len(benchmark.arms) > 1 else NOTHING
        return [
            Cell(markup.strong(number(rate)), to_compare),
            Markup("<small>{}</small>").format("lacks a set" if rate is None else interval(*bounds or (None, None))),
        ]

    def row(arm: str) -> list[object]:
        return [
            markup.ranked_name(benchmark, ranks.index(arm) + 1 if arm in ranks else "", arm),
            standing(benchmark, arm),
            *(average(arm) if ranks else ()),
            *(_rate_cell(_set_rate(benchmark, name, arm), lowest[name], markup.go(View(set=name))) for name in names),
        ]

    def set_label(name: str) -> Markup:
        unit = Markup("<small>{}</small>").format(benchmark.sets[name].rate_name) if has_units else ""
        return Markup('<bdi title="{}">{}</bdi>{}').format(name, names[name], unit)

    headers = [
        _heading("Arm", _ARM, sort),
        "",
        *((_heading(markup.explained("Average"), _AVERAGE, sort), "95% interval") if ranks else ()),
        *(_heading(set_label(name), _SET + name, sort) for name in names),
    ]
    rows = ((row(arm), NOTHING) for arm in _in_order(benchmark, sort)[:arms])
    is_crowded = (
        sum(max(len(name), 5) for name in names.values()) > _LETTERS_ACROSS and max(map(len, names.values())) > 5
    )
    kinds = {"leaderboard": True, "averaged": bool(ranks), "turned": is_crowded}
    return markup.table(headers, rows, text_columns=2, kind=" ".join(filter(kinds.get, kinds)))


def each_leader(benchmark: Benchmark) -> Markup:
    """What Overview says of each set, for where the sets have no average. A row opens its set."""
    rows = (
        ([markup.text(own.name), prose(in_short(own, verdicts.leader(own)[0])[0])], markup.go(View(set=own.name)))
        for own in benchmark.averaged
        if own.arms
    )
    return markup.table(["Set", "Who leads"], rows, text_columns=2, kind="wraps")


def differences(benchmark: Benchmark, x: str, y: str) -> Markup:
    """X against Y on each set. A row opens that set's comparison."""
    x_id, y_id = arm_ids(benchmark, (x, y))
    rows = (
        (
            [
                markup.text(pair.set),
                markup.chip(pair.verdict),
                points(pair.delta_pp),
                interval(*pair.ci95 or (None, None), signed=True),
                number(pair.x_rate),
                number(pair.y_rate),
            ],
            markup.go(View("compare", set=pair.set, x=x_id, y=y_id)),
        )
        for pair in benchmark.by_set(x, y)
    )
    return markup.table(["Set", "X is", "Difference", "95% interval", "X", "Y"], rows, text_columns=2)


def by_metric(scores: Standings) -> Markup:
    """Every metric on offer, and why each other one is not. A figure ranks the arms by its metric."""
    offered = [scores.by(name) for name, why in scores.metrics.items() if not why]
    lowest = [_lowest(own.arms, own.rate) for own in offered]
    links = [markup.go(View(settings=(("metric", own.metric.name),))) for own in offered]
    rows = (
        (
            [
                markup.arm_name(scores, arm),
                *map(_rate_cell, (own.rate(arm) for own in offered), lowest, links, strict=True),
            ],
            NOTHING,
        )
        for arm in scores.ranked
    )
    headers = ["Arm", *(Cell(markup.metric_name(own), link) for own, link in zip(offered, links, strict=True))]
    lacking = (f"{scores.by(name).label} is not on offer, since {why}." for name, why in scores.metrics.items() if why)
    return markup.table(headers, rows, kind="leaderboard metrics") + markup.bullets(lacking)
