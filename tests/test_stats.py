from dataclasses import replace

import numpy as np
import pytest
import scipy.stats

from asrscore.stats import Bootstrap, difference_estimate, holm, rate_estimate, verdict
from asrscore.stats.student import critical_value, two_sided_tail


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def unequal_blocks(rng, blocks):
    """Two arms with true rates of 10% and 9%. Speakers differ in size, in difficulty and in the arm they favour."""
    sizes = np.ceil(rng.lognormal(2.5, 0.7, blocks)).astype(int)
    block = np.repeat(np.arange(blocks), sizes)
    words = rng.integers(3, 30, len(block))
    rates = np.array([[0.10], [0.09]]) * rng.gamma(8, 1 / 8, blocks) * rng.gamma(40, 1 / 40, (2, blocks))
    return rng.poisson(rates[:, block] * words), np.array([words, words]), block


@pytest.mark.parametrize("blocks", [5, 10, 20, 40, 100])
def test_a_95_percent_interval_covers_93_to_97_percent(blocks):
    rng = np.random.default_rng(blocks)
    runs = [Bootstrap(*unequal_blocks(rng, blocks), 400, seed) for seed in range(1_500)]
    assert 0.93 <= np.mean([covers(run.rate(0).interval, 10) for run in runs]) <= 0.97
    assert 0.93 <= np.mean([covers(run.difference(0, 1).interval, 1) for run in runs]) <= 0.97


def coverage_of_average(simulate, runs=1_500):
    """`simulate` gives each set's errors, words and blocks, and what identifies its blocks."""
    covered = []
    for seed in range(runs):
        sets = [(Bootstrap(*counts, 400, seed), identify) for counts, identify in simulate()]
        rates, differences = (
            [replace(own.resampled(*arms), identify_blocks=identify) for own, identify in sets]
            for arms in ([0], [0, 1])
        )
        covered.append(
            [covers(rate_estimate(*rates).interval, 10), covers(difference_estimate(*differences).interval, 1)]
        )
    return np.mean(covered, axis=0)


@pytest.mark.parametrize("blocks", [(5, 5), (5, 40), (10, 20, 40), (8,) * 12], ids=str)
def test_the_interval_of_an_average_over_sets_covers_93_to_98_percent(blocks):
    rng = np.random.default_rng(sum(blocks))
    coverage = coverage_of_average(lambda: [(unequal_blocks(rng, count), None) for count in blocks])
    assert all((coverage >= 0.93) & (coverage <= 0.98))


def test_speakers_who_are_in_several_sets_are_one_block():
    rng, block = np.random.default_rng(3), np.repeat(np.arange(12), 10)
    words = np.full((2, 120), 20)

    def simulate(identify):
        rates = np.array([[0.10], [0.09]]) * rng.gamma(8, 1 / 8, 12) * rng.gamma(20, 1 / 20, (2, 12))
        return [((rng.poisson(rates[:, block] * words), words, block), identify) for _ in range(4)]

    as_one, as_strangers = (coverage_of_average(lambda: simulate(each)) for each in (lambda: np.arange(12), None))  # noqa: B023
    assert all((as_one >= 0.93) & (as_one <= 0.98))
    assert all(as_strangers < 0.85)


def test_liu_and_pengs_coverage_is_reproduced():
    """Interspeech 2020: resampling utterances covers 41.2% and resampling blocks 95.9%."""
    rng, block = np.random.default_rng(0), np.repeat(np.arange(100), 30)
    words = np.full((2, 3_000), 100)
    # Binomial errors that a Gaussian copula correlates by 0.4 within a block.
    steps = [scipy.stats.norm.ppf(scipy.stats.binom.cdf(np.arange(40), 100, rate)) for rate in (0.10, 0.095)]
    covered = []
    for seed in range(500):
        normal = 0.4**0.5 * rng.normal(size=(2, 100))[:, block] + 0.6**0.5 * rng.normal(size=(2, 3_000))
        errors = np.array(list(map(np.searchsorted, steps, normal, strict=True)))
        intervals = (
            Bootstrap(errors, words, by, 200, seed).difference(0, 1).interval for by in (np.arange(3_000), block)
        )
        covered.append([covers(interval, 0.5) for interval in intervals])
    by_utterance, by_block = np.mean(covered, axis=0)
    assert by_utterance == pytest.approx(0.412, abs=0.045)
    assert by_block == pytest.approx(0.959, abs=0.02)


@pytest.mark.parametrize("degrees", [1, 2.5, 4, 30, 1_000])
def test_students_t_matches_scipy(degrees):
    t = np.array([0, 0.3, 2, 5, 12])
    assert two_sided_tail(t, np.full(5, degrees)) == pytest.approx(2 * scipy.stats.t.sf(t, degrees), rel=2e-3)
    assert critical_value(0.05, degrees) == pytest.approx(scipy.stats.t.isf(0.025, degrees), rel=1e-3)


def test_identical_arms_do_not_differ():
    errors, words, block = unequal_blocks(np.random.default_rng(1), 20)
    same = Bootstrap(errors[[0, 0]], words, block, 400, 7).difference(0, 1)
    least = 300 / words[0].sum()
    assert (same.value, same.interval, same.p) == (0, (-least, least), 1)


def test_the_p_value_agrees_with_the_interval_and_with_the_swapped_pair():
    rng = np.random.default_rng(2)
    for _ in range(100):
        bootstrap = Bootstrap(*unequal_blocks(rng, 12), 400, 7)
        forward, backward = bootstrap.difference(0, 1), bootstrap.difference(1, 0)
        assert (forward.p < 0.05) == (not covers(forward.interval, 0))
        assert (forward.p, *forward.interval) == pytest.approx(
            (backward.p, -backward.interval[1], -backward.interval[0])
        )


def test_a_few_utterances_that_lean_one_way_establish_nothing():
    errors = np.array([[1] * 5, [0] * 5])
    estimate = Bootstrap(errors, np.full((2, 5), 4), np.arange(5), 400, 7).difference(0, 1)
    assert verdict(estimate.interval, estimate.p, 0.1) == "inconclusive"


def test_holm_adjusts_in_order_and_passes_over_nan():
    assert holm([0.04, np.nan, 0.01, 0.03]) == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


@pytest.mark.parametrize(
    ("interval", "p", "expected"),
    [
        ((-2, -1), 0.01, "better"),
        ((1, 2), 0.01, "worse"),
        ((1, 2), 0.2, "inconclusive"),
        ((-1, 1), 0.5, "inconclusive"),
        ((0.01, 0.09), 0.01, "equivalent"),
        (None, None, "inconclusive"),
    ],
)
def test_verdicts(interval, p, expected):
    assert verdict(interval, p, margin=0.1) == expected
