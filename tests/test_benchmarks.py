"""Several sets, the times of outputs, and facts about arms."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from samples import csv, lines, sentences, table, workbook

import asrscore
from asrscore import Corpus, InputError, analysis
from asrscore.analysis.tradeoff import axes
from asrscore.cli import main
from asrscore.corpus.facts import as_facts
from asrscore.plan.files import read_uploads
from asrscore.present import benchmark_charts, coverage, verdicts
from asrscore.present.first_page import recommendation
from asrscore.present.report import report
from asrscore.project import Project

IDS = [f"u{at}" for at in range(12)]
SETS = {"de": sentences(12, 1), "fr": sentences(12, 2)}
ARMS = {"tiny-en": 2, "acme": 1}


def heard(refs, errors):
    """With that many of each text's eight words wrong."""
    return [" ".join(["zzz"] * errors + ref.split()[errors:]) for ref in refs]


def references(refs, column="ref", prefix=""):
    return [{"id": prefix + key, column: ref} for key, ref in zip(IDS, refs, strict=True)]


def outputs(refs, arm, prefix=""):
    return references(heard(refs, ARMS[arm]), "text", prefix)


def with_both(refs, arm):
    return csv(id=IDS, ref=refs, hyp=heard(refs, ARMS[arm]))


def each(pattern, content, sets=SETS):
    return {pattern.format(set=name, arm=arm): content(refs, arm) for name, refs in sets.items() for arm in ARMS}


def manifests(pattern, sets=SETS, **details):
    return {pattern.format(set=name): references(refs, **details) for name, refs in sets.items()}


SAME_TEXT = dict.fromkeys(SETS, SETS["de"])
LAYOUTS = {
    "a folder a set": manifests("{set}/manifest.jsonl") | each("{set}/{arm}.jsonl", outputs),
    "a folder an arm": manifests("refs/{set}.jsonl") | each("{arm}/{set}.jsonl", outputs),
    "a folder an arm, with other ids in each set": {
        f"{folder}/{name}.jsonl": outputs(refs, folder, name) if folder in ARMS else references(refs, prefix=name)
        for name, refs in SETS.items()
        for folder in ("refs", *ARMS)
    },
    "set-arm": manifests("{set}.jsonl") | each("{set}-{arm}.jsonl", outputs),
    "set-arm, plain names": manifests("{set}.jsonl", column="text") | each("{set}-{arm}.jsonl", outputs),
    "set-arm with references": each("{set}-{arm}.csv", with_both),
    "arm_set with references": each("{arm}_{set}.csv", with_both),
    "the same sentences in folders": manifests("{set}/manifest.jsonl", SAME_TEXT)
    | each("{set}/{arm}.jsonl", outputs, SAME_TEXT),
    "the same sentences by name": manifests("{set}.jsonl", SAME_TEXT) | each("{set}-{arm}.jsonl", outputs, SAME_TEXT),
    "one file of outputs for both": {f"{name}.jsonl": references(refs, prefix=name) for name, refs in SETS.items()}
    | {f"{arm}.jsonl": [row for name, refs in SETS.items() for row in outputs(refs, arm, name)] for arm in ARMS},
    "the Open ASR Leaderboard": each(
        "MODEL_{arm}_DATASET_hf-audio-esb_{set}.jsonl",
        lambda refs, arm: [
            {"audio_filepath": f"sample_{at}", "text": ref, "pred_text": hyp}
            for at, (ref, hyp) in enumerate(zip(refs, heard(refs, ARMS[arm]), strict=True))
        ],
    ),
}
EXPECTED = {(arm, name): 12.5 * errors for arm, errors in ARMS.items() for name in (*SETS, "average")}


def rates(corpora):
    return {(row["arm"], row["set"]): row["wer"] for row in asrscore.score_sets(corpora).summary_rows()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_loads_as_a_folder_as_files_and_from_a_project(layout, write):
    files = [write(f"data/{name}", content) for name, content in LAYOUTS[layout].items()]
    assert main(["add", "p.asrscore", "data"]) == 0
    assert [rates(asrscore.load_sets(*paths)) for paths in (["data"], files, ["p.asrscore"])] == [EXPECTED] * 3


def test_line_aligned_files_in_a_folder_are_sets(write):
    files = {f"{name}-ref.txt": lines(*refs) for name, refs in SETS.items()}
    for name, content in (files | each("{set}-{arm}.txt", lambda refs, arm: lines(*heard(refs, ARMS[arm])))).items():
        write(f"data/{name}", content)
    found = {corpus.name: (len(corpus.ids), set(corpus.arms)) for corpus in asrscore.load_sets("data")}
    assert found == {"de-ref": (12, set(ARMS)), "fr-ref": (12, set(ARMS))}


def test_folders_with_one_run_each_are_one_set(write):
    for arm in ARMS:
        write(f"runs/{arm}/ref.jsonl", references(SETS["de"]))
        write(f"runs/{arm}/hyp.jsonl", outputs(SETS["de"], arm))
    assert [set(corpus.arms) for corpus in asrscore.load_sets("runs")] == [set(ARMS)]


def test_a_later_file_joins_its_set_and_its_arm(write):
    files = [write(name, content) for name, content in LAYOUTS["set-arm"].items()]
    assert main(["add", "p.asrscore", *files[:-1]]) == main(["add", "p.asrscore", files[-1]]) == 0
    assert rates(asrscore.load_sets("p.asrscore")) == EXPECTED


@pytest.mark.parametrize("layout", ["set-arm", "set-arm with references"])
def test_sets_that_are_added_one_by_one_share_their_arms_and_a_later_run_overwrites_none(layout, write):
    files = [write(name, content) for name, content in LAYOUTS[layout].items()]
    for name in SETS:
        assert main(["add", "p.asrscore", *(file for file in files if file.startswith(name))]) == 0
    later = [write(f"again/{name}-acme.jsonl", references(refs, "text")) for name, refs in SETS.items()]
    assert main(["add", "p.asrscore", *later, "--arm", "acme"]) == 0
    assert averages() == {"acme": 12.5, "tiny-en": 25, "acme (2)": 0}


def with_a_file_for_each_set(write):
    for name, content in LAYOUTS["a folder an arm, with other ids in each set"].items():
        write(f"data/{name}", content)
    assert main(["add", "p.asrscore", "data"]) == 0


def averages():
    return {arm: rate for (arm, name), rate in rates(asrscore.load_sets("p.asrscore")).items() if name == "average"}


def test_a_later_folder_is_one_arm_even_if_its_files_equal_another_arms(write):
    with_a_file_for_each_set(write)
    for name, refs in SETS.items():
        write(f"step9/{name}.jsonl", outputs(refs, "acme", name))
    assert main(["add", "p.asrscore", "step9"]) == 0
    assert averages() == {"acme": 12.5, "step9": 12.5, "tiny-en": 25}


def test_files_that_are_named_only_for_their_sets_are_one_arm(write):
    with_a_file_for_each_set(write)
    files = [write(f"{name}.jsonl", references(refs, "text", name)) for name, refs in SETS.items()]
    project = Project.open(Path("p.asrscore"))
    project.add(read_uploads((file, Path(file).read_bytes()) for file in files))
    assert averages()["unnamed"] == 0


def test_a_run_that_replaces_another_also_brings_the_sets_that_it_lacked(write):
    with_a_file_for_each_set(write)
    assert main(["add", "p.asrscore", write("a/de.jsonl", outputs(SETS["de"], "acme", "de")), "--arm", "new"]) == 0
    files = [write(f"b/{name}.jsonl", references(refs, "text", name)) for name, refs in SETS.items()]
    assert main(["add", "p.asrscore", *files, "--arm", "new", "--replace"]) == 0
    assert averages() == {"new": 0, "acme": 12.5, "tiny-en": 25}


def test_a_folders_files_with_other_utterances_of_one_set_are_one_arm(loaded):
    rows = outputs(SETS["de"], "acme")
    corpus = loaded({"manifest.jsonl": references(SETS["de"]), "acme/ann.jsonl": rows[:6], "acme/bob.jsonl": rows[6:]})
    assert (corpus.arms, asrscore.score(corpus).wer("acme")) == (("acme",), 12.5)


def long_table(sets):
    rows = [
        (name, key, arm, ref, hyp)
        for name, refs in sets.items()
        for arm in ARMS
        for key, ref, hyp in zip(IDS, refs, heard(refs, ARMS[arm]), strict=True)
    ]
    return table(dict(zip(("dataset", "id", "model", "ref", "hyp"), zip(*rows, strict=True), strict=True)))


@pytest.mark.parametrize("sets", [SETS, SAME_TEXT], ids=["other texts", "the same texts"])
def test_a_field_splits_a_table_whose_ids_repeat(sets, write):
    write("all.csv", long_table(sets))
    assert rates(asrscore.load_sets("all.csv", set_by="Dataset")) == EXPECTED
    assert main(["add", "p.asrscore", "all.csv", "--set-by", "dataset"]) == 0
    assert rates(asrscore.load_sets("p.asrscore")) == EXPECTED
    assert len(asrscore.load("p.asrscore", set="fr").ids) == 12
    with pytest.raises(InputError, match="no field 'accent' to split into sets by; the fields are 'dataset'"):
        asrscore.load_sets("all.csv", set_by="accent")


def benchmark_of(sizes=(12, 48), **errors):
    """Each arm's errors in eight words, by set. None stands for a set that it lacks."""
    corpora = []
    for at, size in enumerate(sizes):
        refs = sentences(size, at)
        runs = {arm: heard(refs, own[at]) for arm, own in errors.items() if own[at] is not None}
        corpora.append(Corpus.of(f"set{at}", list(map(str, range(size))), refs, runs))
    return asrscore.score_sets(corpora, language="en")


def test_the_average_is_unweighted_and_needs_every_set():
    benchmark = benchmark_of(small=(0, 3), large=(4, 1), partial=(0, None))
    assert {arm: benchmark.rate(arm) for arm in benchmark.ranked} == {"small": 18.75, "large": 31.25, "partial": None}
    assert coverage.coverage(benchmark) == ["partial has no rate on set1, and so no average."]
    assert [(row["set"], row["wer"]) for row in benchmark.summary_rows(["partial"])] == [("set0", 0), ("average", None)]
    pair = benchmark.compare("partial", "large")
    assert (pair.set, pair.n_sets, pair.delta_pp, pair.verdict) == ("average", 1, -50, "better")
    assert recommendation(benchmark_of(old=(2, 2), older=(3, 3), new=(1, None)))[0].startswith("Run new on every set")
    assert "was not run on set1" in coverage.too_little_run(benchmark, "partial", "large")
    assert coverage.too_little_run(benchmark, "large", "partial") == ""


def test_a_set_has_the_figures_that_it_has_alone():
    benchmark = benchmark_of(a=(1, 2), b=(2, 1))
    alone = asrscore.score(benchmark.sets["set1"].corpus, language="en")
    assert benchmark.sets["set1"].summary_rows() == alone.summary_rows()


def test_a_leader_that_is_best_on_no_set_and_sets_that_disagree_are_named():
    benchmark = benchmark_of(steady=(1, 1), first=(0, 4), second=(4, 0))
    assert verdicts.leader(benchmark)[1].endswith("the lowest rate on none of 2 sets; first on 1 and second on 1.")
    headline, _ = verdicts.sets_disagree(benchmark, "steady", "first")
    assert headline == "The sets disagree: steady is better on set1, and worse on set0."
    assert "Without the set set1" in list(analysis.robustness(benchmark, "steady", "first")["variation"])


def test_each_set_has_its_own_language_and_unit_and_one_without_the_metric_is_left_out():
    corpora = [
        Corpus.of("en", ["1"], ["The red fox ran"], {"a": ["the red fox ran"]}, {"language": ["en"]}),
        Corpus.of("zh", ["1"], ["今天很好"], {"a": ["今天不好"]}, {"language": ["zh"]}),
    ]
    benchmark = asrscore.score_sets(corpora)
    assert (benchmark.label, benchmark.rate("a"), benchmark.by("case").rate("a")) == ("WER/CER", 12.5, 25)
    assert "The average leaves out zh, since the references' script has no letter case." in coverage.coverage(
        benchmark.by("case")
    )


def test_the_command_line_on_several_sets(write, capsys):
    files = [write(name, content) for name, content in LAYOUTS["set-arm"].items()]

    def run(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr().out.splitlines()

    header, first, *_ = run("wer", *files, "--format", "table")
    assert (header.split(), first.split()[:3]) == (["arm", "average", "ci95", "de", "fr"], ["acme", "leader", "12.500"])
    assert len(run("wer", *files, "--format", "csv")) == 1 + len(EXPECTED)
    (row,) = map(json.loads, run("delta", *files, "tiny-en", "acme", "--fail-if", "worse", status=1))
    assert (row["set"], row["delta_pp"], row["n_sets"]) == ("average", 12.5, 2)
    assert [json.loads(line)["set"] for line in run("utterances", *files, "acme")] == ["de"] * 12 + ["fr"] * 12
    assert [json.loads(line)["set"] for line in run("wer", *files, "--set", "fr")] == ["fr", "fr"]
    run("delta", *files[:-1], "acme", "tiny-en", "--fail-if", "worse", status=1)


def timings(corpus):
    rows = asrscore.score(corpus).summary_rows()
    return {row["arm"]: [row.get(key) for key in ("latency_p50", "latency_p90", "rtfx")] for row in rows}


REFS = SETS["de"][:11]
SECONDS = list(range(1, 12))
TIMED = {
    "in the outputs' file": {
        "manifest.csv": csv(id=IDS[:11], ref=REFS, duration=[12] * 11),
        "a.csv": csv(id=IDS[:11], text=REFS, latency=SECONDS),
        "b.csv": csv(id=IDS[:11], text=REFS, processing_time_ms=[2_000] * 11),
    },
    "beside the references": {
        "a.csv": csv(id=IDS[:11], ref=REFS, hyp=REFS, duration=[12] * 11, time=SECONDS),
        "b.csv": csv(id=IDS[:11], ref=REFS, hyp=REFS, duration=[12] * 11, time=[2] * 11),
    },
    "in a wide table": {
        "t.csv": csv(
            id=IDS[:11], ref=REFS, duration_ms=[12_000] * 11, a=REFS, b=REFS, a_latency=SECONDS, b_latency=[2] * 11
        )
    },
}


@pytest.mark.parametrize("layout", TIMED)
def test_times_belong_to_their_arm_and_are_no_metadata(layout, loaded):
    corpus = loaded(TIMED[layout])
    assert timings(corpus) == {"a": [6, 10, 2], "b": [2, 2, 6]}
    assert [name for name in corpus.meta if not name.startswith("duration")] == []


def test_a_failed_request_and_a_date_are_no_latency(loaded):
    rows = [{"id": 1, "text": "a", "latency": 2}, {"id": 2, "text": None, "latency": 60}]
    files = {"manifest.jsonl": [{"id": at, "ref": "a"} for at in (1, 2)], "x.jsonl": rows}
    files["y.jsonl"] = [{"id": 1, "text": "a", "time": 1_760_000_000, "start_time": 3}]
    assert timings(loaded(files)) == {"x": [2, 2, None], "y": [None] * 3}


@pytest.mark.parametrize(
    ("column", "cells"),
    [("latency", ["500ms", "0.5 s", "timeout"]), ("latency_us", [500_000] * 3), ("Time (ms)", [500, 500, "n/a"])],
)
def test_times_have_units_and_gaps(column, cells, loaded):
    files = {"manifest.csv": csv(id=IDS[:3], ref=REFS[:3]), "a.csv": csv(id=IDS[:3], text=REFS[:3], **{column: cells})}
    assert timings(loaded(files)) == {"a": [0.5, 0.5, None]}


@pytest.mark.parametrize(
    ("cells", "facts"),
    [
        (["$0.36", "0.2", "", "N/A"], [0.36, 0.2, None, None]),
        (["0,36 €", "1,250 €"], [0.36, 1.25]),
        (["1,550", "39"], [1550, 39]),
        (["USD 0.4/h", "~$0.3/h", "free"], [0.4, 0.3, 0]),
        (["244M", "769m"], [244_000_000, 769_000_000]),
        (["0.37", "$0.0077/min"], ["0.37", "$0.0077/min"]),
        (["74 MB", "2 GB"], ["74 MB", "2 GB"]),
        (["1.2.3", "2"], ["1.2.3", "2"]),
    ],
)
def test_facts_as_people_type_them(cells, facts):
    assert as_facts(cells) == facts


def with_facts(write, facts, **errors):
    refs = sentences(40)
    write("t.csv", csv(id=list(range(40)), ref=refs, **{arm: heard(refs, count) for arm, count in errors.items()}))
    return asrscore.score(asrscore.load("t.csv", **{"meta": write("facts.csv", facts)} if facts else {}))


def test_facts_are_in_rows_and_unbeaten_arms_are_marked(write):
    facts = "arm,price,speed,wer\nBEST,9,1,x\ncheap,1,2,\npoor,5,3,\nunpriced,,,\ntypo,1,1,\n"
    scores = with_facts(write, facts, best=1, cheap=2, poor=3, unpriced=0)
    assert [(row["price"], row["wer"], row["wer (2)"]) for row in scores.summary_rows()[:2]] == [
        (None, 0, None),
        (9, 12.5, "x"),
    ]
    unbeaten = {name: list(analysis.tradeoff(scores, name).query("unbeaten")["arm"]) for name in ("price", "speed")}
    assert unbeaten == {"price": ["best", "cheap"], "speed": ["best", "cheap", "poor"]}
    assert coverage.about_facts(scores) == ["The table of facts names 1 arm that no run has ('typo')."]
    mixed = with_facts(write, "arm,price\nbest,$1/h\ncheap,$1/min\n", best=1, cheap=2)
    assert "since '$1/h', '$1/min' are not numbers in one unit" in coverage.about_facts(mixed)[0]
    with pytest.raises(InputError, match=r"facts\.csv, line 3: the arm 'best' already has facts, on line 2"):
        with_facts(write, "arm,price\nbest,1\nbest,2\n", best=1, cheap=2)


def test_facts_and_terms_are_kept_in_a_project_and_typed_facts_overrule(write):
    with_facts(write, "model,price\nbest,9\ncheap,1\n", best=1, cheap=2)
    word = sentences(40)[0].split()[1]
    assert main(["add", "p.asrscore", "t.csv", "facts.csv", write("terms.csv", f"term,group\n{word},names\n")]) == 0
    project = Project.open(Path("p.asrscore"))
    project.set_fact("price", {"cheap": "2"})
    project.arrange({"best": "renamed"}, {})
    scores = asrscore.score(asrscore.load("p.asrscore"))
    assert scores.facts == {"price": {"renamed": 9, "cheap": 2}}
    assert [scores.by("terms:names").rate(arm) for arm in ("renamed", "cheap")] == [0, 100]
    assert main(["add", "p.asrscore", write("new/facts.csv", "arm,price\nbest,7\n"), "--replace"]) == 0
    assert asrscore.load("p.asrscore").facts == {"best": {"price": "7"}}


def test_terms_come_from_a_workbook_too(write, capsys):
    files = [write("t.csv", csv(id=[1], ref=["take aspirin"], hyp=["take"]))]
    terms = write("terms.xlsx", workbook(list={"term": ["aspirin"], "group": ["drugs"]}))
    assert main(["wer", *files, "--terms", terms, "--metric", "terms:drugs"]) == 0
    assert json.loads(capsys.readouterr().out)["rate"] == 100


def test_checkpoints_that_are_worse_than_the_previous_or_the_best_are_flagged(write):
    errors = {"a-step8000": 1, "a-step500": 3, "a-step10k": 3, "a-step12000 (2)": 2, "b-step500": 4, "b-step8000": 4}
    table = analysis.trend(with_facts(write, "", **errors), "step").set_index("arm")
    assert list(table.query("series == 'a'")["value"]) == [500, 8_000, 10_000, 12_000]
    assert list(table.index[table["worse_than_previous"]]) == ["a-step10k"]
    assert list(table.index[table["worse_than_best"]]) == ["a-step10k", "a-step12000 (2)"]


def test_charts_hold_the_figures_and_mark_what_the_tables_mark(write):
    scores = with_facts(write, "arm,price\nstep1,9\nstep2,1\nstep3,5\n", step1=1, step2=2, step3=3)

    def points(chart, *columns):
        chart.to_dict(validate=True)
        return chart.data[list(columns)].to_numpy().tolist()

    assert points(benchmark_charts.against(scores, "price"), "value", "estimate", "note") == [
        [9, 12.5, "unbeaten"],
        [1, 25, "unbeaten"],
        [5, 37.5, ""],
    ]
    assert points(benchmark_charts.against(scores, "step"), "value", "label") == [
        [1, "best"],
        [2, "worse"],
        [3, "worse"],
    ]
    differences = benchmark_charts.differences(benchmark_of(x=(0, 3), y=(4, 1)), "x", "y")
    assert points(differences, "set", "estimate", "verdict") == [
        ["set0", -50, "better"],
        ["set1", 25, "worse"],
        ["average", -12.5, "better"],
    ]


def test_a_report_on_references_with_no_words_recommends_nothing():
    corpus = Corpus.of("silence", ["1"], [""], {"a": ["so"], "b": [""]})
    html = report(asrscore.score(replace(corpus, facts={"a": {"price": "1"}, "b": {"price": "2"}})))
    assert "<h1>The references hold no words" in html


def test_dates_and_epochs_are_read_from_names(write):
    scores = with_facts(write, "", **{"run-2026-01-31-epoch=1": 1, "run-20260202-epoch=2": 2})
    assert list(axes(scores)) == ["epoch", "date"]
    assert list(analysis.trend(scores, "date")["value"].diff().dropna()) == [2]
