"""The report's charts, many arms, and the limit that clusters set on the address space."""

import random
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from samples import HOSTILE, MANIFEST, RESULTS, csv, jsonl, scored, sentences

import asrscore
from asrscore.present import report_charts
from asrscore.present.report import report
from asrscore.present.scales import Scale

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")


def limited(*arguments):
    """What Python prints under the limit."""
    command = ["sh", "-c", 'ulimit -v 4000000 && exec "$@"', "sh", sys.executable, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@on_linux
def test_the_report_comes_out_whole_under_a_limit_on_the_address_space(tmp_path):
    paths = [tmp_path / name for name in ("manifest.parquet", "results.parquet", "facts.csv")]
    pd.DataFrame(MANIFEST).to_parquet(paths[0])
    pd.DataFrame(RESULTS).to_parquet(paths[1])
    paths[2].write_text(csv(arm=["new", "old"], price=[2, 1]))
    limited("-m", "asrscore", "report", *paths, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count('<figure class="chart"') == 5
    assert page == report(asrscore.score(asrscore.load(*paths)))


@on_linux
def test_under_a_limit_no_library_reserves_for_each_core(monkeypatch):
    """That fits on a laptop, and not on a cluster's node."""
    for name in ("OPENBLAS_NUM_THREADS", "ARROW_DEFAULT_MEMORY_POOL"):
        monkeypatch.delenv(name, raising=False)
    threads = "import asrscore, os; print(len(os.listdir('/proc/self/task')))"
    allocator = "import pyarrow; print(pyarrow.default_memory_pool().backend_name)"
    assert limited("-c", f"{threads}; {allocator}").split() == ["1", "system"]


def many_arms(count, name="sample", *, absent=0.0):
    rng, refs = random.Random(name), sentences(24)

    def output(ref, rate):
        words = (word if rng.random() > rate else "wrong" for word in ref.split())
        return " ".join(words) if rng.random() >= absent else None

    outputs = {f"arm{at}": [output(ref, at / 100) for ref in refs] for at in range(count)}
    speakers = {"speaker": [f"s{at % 7}" for at in range(len(refs))]}
    return asrscore.Corpus.of(name, [f"u{at}" for at in range(len(refs))], refs, outputs, speakers)


@pytest.mark.parametrize(("arms", "sets", "absent"), [(36, "a", 0), (8, "abc", 0), (5, "ab", 0.2)])
def test_pairs_worked_out_together_are_those_worked_out_alone(arms, sets, absent):
    corpora = [many_arms(arms, name, absent=absent) for name in sets]
    benchmark = asrscore.score_sets(corpora, missing="skip", resamples=200)
    scores = benchmark if len(sets) > 1 else benchmark.sets["a"]
    assert {gap.verdict for gap in scores.gaps.values()} >= {"inconclusive"}
    for gap, pair in zip(scores.gaps.values(), scores.all_pairs(), strict=True):
        assert (gap.x, gap.y, gap.verdict) == (pair.x, pair.y, pair.verdict)
        assert (gap.delta_pp, *gap.ci95, gap.p) == pytest.approx((pair.delta_pp, *pair.ci95, pair.p))


def test_of_many_arms_all_are_ranked_and_charted_and_the_best_are_detailed():
    page = report(asrscore.score(many_arms(30), resamples=200))
    parts = dict(re.findall(r'^<details class="part"><summary>(.*?)</summary>(.*)', page, re.MULTILINE))
    shown = {heading: len(set(re.findall(r"<bdi>(arm\d+)<", part))) for heading, part in parts.items()}
    assert [shown[heading] for heading in ("All arms", "Pairwise differences", "Causes")] == [30, 20, 20]
    assert parts["All arms"].count("<circle") == 30
    assert "The best 20 arms are shown." in parts["Causes"]


def places(chart, tag, attribute):
    return [float(mark.get(attribute).removesuffix("%")) for mark in ElementTree.fromstring(chart).iter(tag)]


def ticks(chart):
    """Each label's place across the chart."""
    return {label.text: float(label.get("x")[:-1]) for label in ElementTree.fromstring(chart).iter("text")}


def priced(**prices):
    """Arms with 20%, 40% and so on of the words wrong."""
    outputs = {arm: ["no " * wrong + "red " * (5 - wrong)] * 6 for wrong, arm in enumerate(prices, start=1)}
    corpus = scored(["red " * 5] * 6, **outputs).corpus
    return asrscore.score(replace(corpus, facts={arm: {HOSTILE[0]: price} for arm, price in prices.items()}))


def test_marks_lie_at_their_ticks():
    scores = priced(a="30", b="10")
    rates = report_charts.intervals(scores)
    assert places(rates, "circle", "cx") == [ticks(rates)["20"], ticks(rates)["40"]]
    costs = report_charts.against(scores, HOSTILE[0])
    assert places(costs, "circle", "cx") == [ticks(costs)["30"], ticks(costs)["10"]]
    assert places(costs, "circle", "cy")[0] > places(costs, "circle", "cy")[1]
    steps = report_charts.waterfall(scores, "a", "b")
    assert places(steps, "rect", "x") == [0, ticks(steps)["20"], 0]
    assert places(steps, "rect", "width") == [ticks(steps)[rate] for rate in ("40", "20", "20")]


def test_names_stay_text_in_charts():
    scores = priced(**{HOSTILE[2]: "1", HOSTILE[4]: "2"})
    for chart in (report_charts.against(scores, HOSTILE[0]), report_charts.intervals(scores)):
        text = "".join(ElementTree.fromstring(chart).itertext())
        assert HOSTILE[2] in text and HOSTILE[4] in text


@pytest.mark.parametrize(
    ("scale", "labels"),
    [
        (Scale("", -0.31, 0.2), "−0.3 −0.2 −0.1 0 0.1 0.2"),
        (Scale("", 7, 7), "7"),
        (Scale("", 0, 48_000), "0 10k 20k 30k 40k"),
        (Scale("", 0, 900, "symlog"), "0 1 3 10 30 100 300"),
        (Scale("", 0.002, 5_000, "log"), "0.1 10 1,000"),
        (Scale("", 20_484, 20_486, "date"), "Jan 31 Feb 1 Feb 2"),
        (Scale("", 20_484.2, 20_484.7, "date"), "Jan 31"),
    ],
)
def test_ticks_are_round(scale, labels):
    assert " ".join(scale.ticks().values()) == labels


def test_the_report_does_not_say_where_its_files_lie(tmp_path):
    folder = tmp_path / "secret-client" / "runs"
    (folder / "asr").mkdir(parents=True)
    (folder / "reference.jsonl").write_bytes(jsonl(MANIFEST))
    (folder / "asr" / "results.jsonl").write_bytes(jsonl(RESULTS))
    (folder / "notes.pdf").write_bytes(b"%PDF")
    html = report(asrscore.score(asrscore.load(folder)))
    assert ("reference.jsonl: it holds the references" in html, "notes.pdf" in html) == (True, True)
    assert ("secret-client" in html, tmp_path.name in html) == (False, False)
