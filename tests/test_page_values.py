"""The figures in the charts and on the pages, against counts made by hand."""

import re
from html import unescape

import pytest
from samples import scored
from test_app import Tab

import asrscore
from asrscore.present import benchmark_charts, charts
from asrscore.present.report import report

# Ten utterances of five words. The first five are by day, and the others by night.
REFS = ["please send the red parcel"] * 10
SHIFTS = ["day"] * 5 + ["night"] * 5
# One insertion: 2%.
NEW = ["please send the red parcel today", *REFS[1:]]
# By day 2 deletions, and by night 5 substitutions: 14%, or 8% and 20%.
OLD = ["please send red parcel"] * 2 + REFS[2:5] + ["please send the red truck"] * 5


@pytest.fixture(scope="module")
def scores():
    return scored(REFS, {"shift": SHIFTS}, new=NEW, old=OLD)


def values(chart, *columns):
    return [tuple(row) for row in chart.data[list(columns)].round(6).to_numpy()]


def test_the_chart_of_rates(scores):
    assert values(charts.intervals(scores), "arm", "estimate") == [("new", 2), ("old", 14)]
    ends = charts.intervals(scores).data[["low", "high"]].to_numpy().tolist()
    assert ends == [list(scores.estimate(arm).interval) for arm in ("new", "old")]


def test_the_bars_of_each_kind_of_error_stack_up_to_the_rate(scores):
    assert values(charts.edits(scores), "arm", "type", "start", "end", "label") == [
        ("new", "Substitutions", 0, 0, ""),
        ("new", "Deletions", 0, 0, ""),
        ("new", "Insertions", 0, 2, "2.00%"),
        ("old", "Substitutions", 0, 10, ""),
        ("old", "Deletions", 10, 14, ""),
        ("old", "Insertions", 14, 14, "14.00%"),
    ]


def test_the_waterfall_leads_from_one_rate_to_the_other(scores):
    assert values(charts.waterfall(scores, "new", "old"), "name", "start", "end") == [
        ("Y: old", 0, 14),
        ("other", 14, 6),
        ("function-word", 6, 2),
        ("X: new", 0, 2),
    ]


def test_the_scatter_counts_utterances_by_their_two_counts(scores):
    points = values(charts.scatter(scores, "new", "old"), "X", "Y", "utterances")
    assert sorted(points) == [(0, 0, 3), (0, 1, 6), (1, 1, 1)]


def test_the_histogram_holds_every_resample_around_the_difference(scores):
    bins = charts.bootstrap(scores, "new", "old").data
    assert bins["resamples"].sum() == 4_000
    assert ((bins["start"] + bins["end"]) / 2 * bins["resamples"]).sum() / 4_000 == pytest.approx(-12, abs=0.5)


def test_the_chart_of_slices(scores):
    assert sorted(values(charts.slices(scores, "shift"), "arm", "value", "estimate", "n_utts")) == [
        ("new", "day", 4, 5),
        ("new", "night", 0, 5),
        ("old", "day", 8, 5),
        ("old", "night", 20, 5),
    ]


def test_the_chart_of_word_accuracy(scores):
    points = values(charts.word_accuracy(scores, "old"), "word", "count", "accuracy")
    assert points == [("parcel", 10, 50), ("the", 10, 80)]


def test_the_chart_of_differences_by_set():
    ids = [f"u{at}" for at in range(5)]
    sets = [
        asrscore.Corpus.of(name, ids, REFS[half], {"new": NEW[half], "old": OLD[half]})
        for name, half in (("day", slice(5)), ("night", slice(5, 10)))
    ]
    chart = benchmark_charts.differences(asrscore.score_sets(sets), "new", "old")
    assert values(chart, "set", "estimate") == [("day", -4), ("night", -20), ("average", -12)]


def text_of(html):
    return " ".join(re.sub("[\u2066-\u2069]", "", unescape(re.sub("<[^>]+>", " ", html))).split())


def table_with(html, heading):
    """The rows of the first table that has this heading, each by its headings."""
    for table in re.findall("<table.*?</table>", html, re.DOTALL):
        header, *rows = (
            list(map(text_of, re.findall("<t[dh][ >].*?</t[dh]>", row))) for row in re.findall("<tr.*?</tr>", table)
        )
        if heading in header:
            return [dict(zip(header, row, strict=True)) for row in rows]
    raise AssertionError(f"no table has the heading {heading!r}")


def columns(rows, *headings):
    return [tuple(row[heading] for heading in headings) for row in rows]


def rows_of(refs, **more):
    return [{"id": f"u{at}", "ref": ref} | {name: own[at] for name, own in more.items()} for at, ref in enumerate(refs)]


@pytest.fixture(scope="module")
def tab():
    return Tab(scored=rows_of(REFS, shift=SHIFTS, hyp_new=NEW, hyp_old=OLD))


def test_overview(tab):
    html = tab.open("overview")
    assert columns(table_with(html, "Raw"), "Arm", "WER", "Raw", "S", "D", "I", "Sentences wrong", "Coverage") == [
        ("1 hyp_new", "2.00%", "2.00%", "0", "0", "1", "10.00%", "100%"),
        ("2 hyp_old", "14.00%", "14.00%", "5", "2", "0", "70.00%", "100%"),
    ]
    assert columns(table_with(html, "hyp_old"), "hyp_new", "hyp_old") == [("", "−12.00"), ("+12.00", "")]


def test_the_raw_rates_of_a_large_set_are_filled_in_last(monkeypatch):
    monkeypatch.setattr("asrscore.ui.pages.overview._MANY_TOKENS", 0)
    html = Tab(scored=rows_of(["twenty five red boxes"] * 5, hyp=["25 red boxes"] * 5)).open("overview")
    assert columns(table_with(html, "Raw"), "WER", "Raw") == [("0.00%", "50.00%")]


def test_compare(tab):
    html = tab.open("compare", tab="why")
    assert "WER 2.00% against 14.00%: −12.00 points, or 86% fewer errors." in text_of(html)
    assert "Utterances better 6 Utterances worse 0 Utterances tied 4" in text_of(html)
    assert columns(table_with(html, "Words that X fixed"), "Words that X fixed", "Fixed", "Broken") == [
        ("parcel", "5", "0"),
        ("the", "2", "0"),
    ]


def test_errors(tab):
    assert columns(table_with(tab.open("errors"), "hyp_old"), "", "hyp_new", "hyp_old") == [
        ("other", "2.00", "10.00"),
        ("function-word", "", "4.00"),
        ("WER", "2.00", "14.00"),
    ]
    html = tab.open("errors", tab="words", arms="hyp_old")
    assert columns(table_with(html, "Substitutions"), "Substitutions", "Times") == [("parcel → truck", "5")]
    assert columns(table_with(html, "Deletions"), "Deletions", "Times") == [("the", "2")]


def test_slices(tab):
    rows = table_with(tab.open("slices", field="shift"), "shift")
    rates = [(row["shift"].split()[0], row["hyp_new"].split()[0], row["hyp_old"].split()[0]) for row in rows]
    assert rates == [("day", "4.00%", "8.00%"), ("night", "0.00%", "20.00%")]


def test_utterances(tab):
    html = tab.open("utterances", show="deletions")
    assert [text_of(each) for each in re.findall("<h3.*?</h3>", html)] == ["u0", "u1"]


def test_labels_follow_the_unit_and_the_block(tab):
    assert "Kinds of character error" in text_of(tab.open("overview", unit="char"))
    assert "Characters that X fixed" in text_of(tab.open("compare", tab="why", unit="char"))
    assert "4,000 resamples of 10 utterances." in text_of(tab.open("compare"))
    tab.open("errors", unit="char")
    assert [each.label for each in tab.app.tabs] == ["Causes", "Characters", "Key terms", "Forgiven"]


def test_sets_with_no_arm_in_common_each_name_their_leader():
    tab = Tab(
        first=rows_of(REFS, hyp_new=NEW, hyp_old=OLD), second=rows_of(["call me at noon"] * 5, asr=["call me"] * 5)
    )
    html = tab.open("overview")
    leaders = columns(table_with(html, "Who leads"), "Set", "Who leads")
    assert [(name, said.split("%")[0]) for name, said in leaders] == [
        ("first", "hyp_new leads with 2.00"),
        ("second", "second scores 50.00"),
    ]
    assert list(table_with(html, "first")[0]) == ["Arm", "", "first", "second"]


def test_the_report_on_sets_with_no_arm_in_common_ranks_each():
    ids = [f"u{at}" for at in range(10)]
    sets = [
        asrscore.Corpus.of("first", ids, REFS, {"new": NEW, "old": OLD}),
        asrscore.Corpus.of("second", ids, REFS, {"other": OLD}),
    ]
    first_page = report(asrscore.score_sets(sets)).partition("</section>")[0]
    assert columns(table_with(first_page, "WER"), "Arm", "WER") == [("1 new", "2.00%"), ("2 old", "14.00%")]
    assert all(said in text_of(first_page) for said in ("first: Choose new", "second: other scores 14.00% WER."))
