"""The metric against another number about the arms: a cost to weigh it with, or a step to follow it along."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import pandas as pd

from asrscore.corpus.facts import Fact
from asrscore.corpus.timing import TIMING_KEYS
from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.scoring import Standings, cached

_TIMINGS = {"latency_p50": "median latency in seconds", "latency_p90": "90th percentile of latency in seconds"}
_ORDER_WORDS = frozenset("step steps epoch epochs iteration iterations iter checkpoint ckpt date day year".split())
_GAIN_WORDS = frozenset(("rtfx", "speed", "throughput"))
_COST_WORDS = {
    "price": frozenset("price cost usd eur gbp dollars".split()),
    "size": frozenset("size params parameters memory ram vram mb gb".split()),
    "time": _GAIN_WORDS | {"latency", "rtf"},
}
_STEPS = r"\d{1,3}(?:_\d{3})+(?!\d)|\d+(?:\.\d+(?=k))?"
_IN_NAMES = {
    "step": re.compile(rf"(?i)(?<![a-z])(?:steps?|checkpoint|ckpt|iter(?:ation)?)[-_= ]?({_STEPS})(k(?![a-z]))?"),
    "epoch": re.compile(r"(?i)(?<![a-z])(?:epoch|ep)[-_= ]?(\d+)()"),
    "date": re.compile(r"(?<!\d)(20\d\d[-_]?(?:0[1-9]|1[0-2])[-_]?[0-3]\d)(?!\d)()"),
}
# A checkpoint's name may also hold its scores, as in `step=800-val_wer=0.12`.
_NUMBERED_COPY = re.compile(r" \(\d+\)$")
_NUMBER = re.compile(r"=\d+(\.\d+)?")


@dataclass(frozen=True)
class Axis:
    """A number for each arm that has it. Of a `cost` less is better and of a `gain` more, while an `order` is time.

    A date is in days since 1970.
    """

    name: str
    label: str
    kind: Literal["cost", "gain", "order"]
    values: Mapping[str, float]
    is_date: bool = False

    @property
    def cost(self) -> str:
        """The kind of cost that its name says it is: "price", "size", "time", or else ""."""
        own = names.words(self.name)
        return next((cost for cost, words in _COST_WORDS.items() if own & words and self.kind != "order"), "")


def _days(text: Fact) -> float | None:
    try:
        return (datetime.fromisoformat(str(text)).replace(tzinfo=None) - datetime(1970, 1, 1)).total_seconds() / 86_400
    except ValueError:
        return None


def _of_fact(name: str, facts: Mapping[str, Fact]) -> Axis | None:
    """None unless the fact is a date or a number."""
    known, words = {arm: fact for arm, fact in facts.items() if fact is not None}, names.words(name)
    numbers = {arm: float(fact) for arm, fact in known.items() if not isinstance(fact, str)}
    days = {arm: day for arm, fact in known.items() if (day := _days(fact)) is not None}
    if days and len(days) == len(known) and (not numbers or "date" in words):
        return Axis(name, name, "order", days, is_date=True)
    if not numbers:
        return None
    if words & _ORDER_WORDS and not words & _COST_WORDS["price"]:
        return Axis(name, name, "order", numbers)
    return Axis(name, name, "gain" if words & _GAIN_WORDS else "cost", numbers)


def _in_names(scores: Standings, name: str) -> Axis | None:
    """The step, epoch or date in the arms' names. A renamed arm keeps that of the name that it came with."""
    facts: dict[str, Fact] = {}
    for arm in scores.arms:
        if found := _IN_NAMES[name].search(arm) or _IN_NAMES[name].search(scores.run(arm).id):
            digits = found[1].replace("_", "").replace("-", "")
            multiplier = 1_000 if found[2] else 1
            facts[arm] = digits if name == "date" else float(digits) * multiplier
    return _of_fact(name, facts) if len(set(facts.values())) > 1 else None


@cached()
def axes(scores: Standings) -> dict[str, Axis]:
    """What the metric can be set against, by name: a step first, then prices, other costs and the rest."""
    found = [_of_fact(name, facts) for name, facts in scores.facts.items()]
    found += [_in_names(scores, name) for name in _IN_NAMES if name not in scores.facts]
    timings = {arm: scores.timing(arm).figures() for arm in scores.arms}
    for name in TIMING_KEYS:
        if name not in scores.facts and (values := {arm: own[name] for arm, own in timings.items() if name in own}):
            found.append(Axis(name, _TIMINGS.get(name, "RTFx"), "cost" if name in _TIMINGS else "gain", values))
    # Vendors' names have dates too, which say nothing of a trend.
    in_order = sorted(
        filter(None, found),
        key=lambda axis: (axis.kind != "order" or axis.is_date, axis.cost != "price", not axis.cost),
    )
    return {axis.name: axis for axis in in_order}


def axis_named(scores: Standings, name: str) -> Axis:
    if name not in axes(scores):
        raise InputError(f"the arms have no number {name!r}; they have {quoted(axes(scores), 20) or 'none'}")
    return axes(scores)[name]


def _points(scores: Standings, axis: Axis) -> pd.DataFrame:
    rows = [
        (arm, axis.values[arm], rate, *(scores.estimate(arm).interval or (None, None)))
        for arm in scores.ranked
        if arm in axis.values and (rate := scores.rate(arm)) is not None
    ]
    table = pd.DataFrame(rows, columns=["arm", "value", "rate", "low", "high"])
    return table.astype(dict.fromkeys(table.columns[1:], float))


@cached(8)
def tradeoff(scores: Standings, against: str) -> pd.DataFrame:
    """The arms' rates beside a cost or a gain, and which arms are on the Pareto front.

    Args:
        against: The name of a numeric fact about the arms, such as a price, or `latency_p50`, `latency_p90` or `rtfx`.

    Returns:
        A row per arm whose `value` is known, best `rate` first, with its interval from `low` to `high`. An arm is
        `unbeaten` unless another is at least as good on both counts, and better on one.

    Raises:
        InputError: If the arms have no such number.

    >>> from dataclasses import replace
    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("calls", ["u1"], ["call me"], {"big": ["call me"], "small": ["call"], "old": ["call"]})
    >>> prices = {"big": {"price": "5"}, "small": {"price": "1"}, "old": {"price": "2"}}
    >>> tradeoff(score(replace(corpus, facts=prices)), "price")[["arm", "value", "rate", "unbeaten"]]
         arm  value  rate  unbeaten
    0    big    5.0   0.0      True
    1  small    1.0  50.0      True
    2    old    2.0  50.0     False
    """
    axis = axis_named(scores, against)
    table = _points(scores, axis)
    costs, rates = (-table["value"] if axis.kind == "gain" else table["value"]).to_numpy(), table["rate"].to_numpy()
    is_no_worse = (costs[:, None] <= costs) & (rates[:, None] <= rates)
    return table.assign(unbeaten=~(is_no_worse & ~is_no_worse.T).any(axis=0))


def _series_of(arm: str) -> str:
    """What is left of a checkpoint's name without its numbers. Names with no step or date are all one series."""
    arm = rest = _NUMBERED_COPY.sub("", arm)
    for pattern in _IN_NAMES.values():
        rest = pattern.sub("", rest)
    return _NUMBER.sub("", rest).strip("-_/. ") if rest != arm else ""


@cached(8)
def trend(scores: Standings, along: str) -> pd.DataFrame:
    """The rate along a training run or over time, and where it regressed.

    Args:
        along: `step`, `epoch` or `date`, which are read from the arms' names, or the name of a numeric fact.

    Returns:
        A row per checkpoint, in order within each `series`, with the `previous` one and the `best` one before it.
        `worse_than_previous` and `worse_than_best` are verdicts, corrected for the number of such tests. An arm with
        no rate, as one that lacks a set, has no row. A date's `value` is in days since 1970.

    Raises:
        InputError: If the arms have no such number.

    >>> from asrscore import Corpus, score
    >>> outputs = {"step-1k": ["call"] * 10, "step-500": ["call me"] * 10}
    >>> scores = score(Corpus.of("calls", list("abcdefghij"), ["call me"] * 10, outputs))
    >>> trend(scores, "step")[["arm", "value", "rate", "previous", "worse_than_previous"]]
            arm   value  rate  previous  worse_than_previous
    0  step-500   500.0   0.0      None                False
    1   step-1k  1000.0  50.0  step-500                 True
    """
    table = _points(scores, axis_named(scores, along)).sort_values("value", kind="stable", ignore_index=True)
    series = table["arm"].map(_series_of)
    table["series"] = series if series.duplicated().any() else ""
    earlier: defaultdict[str, dict[str, float]] = defaultdict(dict)
    rivals: dict[str, list[str | None]] = {"previous": [], "best": []}
    for arm, rate, name in zip(table["arm"], table["rate"], table["series"], strict=True):
        rivals["previous"].append(next(reversed(earlier[name]), None))
        rivals["best"].append(min(earlier[name], key=earlier[name].__getitem__, default=None))
        earlier[name][arm] = rate
    by_kind = {kind: list(zip(table["arm"], own, strict=True)) for kind, own in rivals.items()}
    tests = dict.fromkeys((arm, rival) for pairs in by_kind.values() for arm, rival in pairs if rival)
    pairs = scores.holm_adjusted([scores.compare(*test) for test in tests])
    worse = {(pair.x, pair.y) for pair in pairs if pair.verdict == "worse"}
    for kind, own in rivals.items():
        table[kind] = pd.Series(own, dtype=object)
        table[f"worse_than_{kind}"] = pd.Series([pair in worse for pair in by_kind[kind]], dtype=bool)
    return table
