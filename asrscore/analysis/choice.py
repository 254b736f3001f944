"""Which arm to choose: the leader, or one that is shown to be close to it and is cheaper, smaller or faster."""

from typing import NamedTuple

import pandas as pd

from asrscore.analysis.tradeoff import Axis, axes, tradeoff
from asrscore.scoring import Comparison, Standings

# Another arm is chosen only if it makes at most this share of errors more than the leader, and saves this share.
_MOST_EXTRA_ERRORS, _LEAST_SAVING = 0.2, 0.1


class Choice(NamedTuple):
    arm: str
    # The cost by which it was preferred to the leader. None if it is the leader.
    saves_on: Axis | None
    # The arms close to the leader whose price is not known, where that of others is.
    unpriced: list[str]


def cheapest_first(table: pd.DataFrame, axis: Axis) -> list[str]:
    """`table` is `tradeoff`'s, or some of its rows."""
    return list(table.sort_values("value", ascending=axis.kind != "gain", kind="stable")["arm"])


def _is_close(pair: Comparison) -> bool:
    """A wide interval also fails to tell two arms apart, and that is no reason to take the cheaper."""
    is_narrow = pair.ci95 is not None and pair.ci95[1] <= _MOST_EXTRA_ERRORS * (pair.y_rate or 0)
    return pair.verdict == "equivalent" or pair.delta_pp == 0 or (pair.verdict == "inconclusive" and is_narrow)


def choice(scores: Standings) -> Choice:
    """Of the arms close to the leader, the first cost that is known for all of them decides."""
    leader = scores.contenders[0]
    close = [leader, *(arm for arm in scores.level_with_leader if _is_close(scores.compare(arm, leader)))]
    costs = [axis for axis in axes(scores).values() if axis.cost]
    unpriced = [arm for arm in close if arm not in costs[0].values] if costs and costs[0].cost == "price" else []
    if axis := next((axis for axis in costs if axis.values.keys() >= set(close)), None):
        table = tradeoff(scores, axis.name)
        cheapest = cheapest_first(table[table["arm"].isin(close)], axis)[0]
        if abs(axis.values[cheapest] - axis.values[leader]) > _LEAST_SAVING * abs(axis.values[leader]):
            return Choice(cheapest, axis, unpriced)
    return Choice(leader, None, unpriced)


def cheaper_rival(scores: Standings) -> tuple[str, Axis] | None:
    """The cheapest arm that could be best and costs less than the leader, with the prices."""
    leader, price = scores.contenders[0], next((axis for axis in axes(scores).values() if axis.cost == "price"), None)
    if price is None or leader not in price.values:
        return None
    limit = (1 - _LEAST_SAVING) * price.values[leader]
    rivals = [arm for arm in scores.could_be_best if price.values.get(arm, limit) < limit]
    return (min(rivals, key=price.values.__getitem__), price) if rivals else None
