import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, hostile_rows

from asrscore.cli import main


@pytest.fixture
def run(write, capsys):
    files = [write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS)]

    def run(command, *arguments, status=0):
        assert main([command, *files * (command != "selftest"), *arguments]) == status
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_wer_ranks_the_arms_or_scores_those_named(run):
    assert [(row["arm"], row["set"], row["wer"]) for row in run("wer")] == [
        ("new", "manifest", 1.667),
        ("old", "manifest", 21.667),
    ]
    (old,) = run("wer", "--normalizer", "raw", "old")
    assert (old["S"], old["D"], old["I"], old["ref_words"]) == (12, 1, 0, 60)


def test_delta_speaks_of_x(run):
    (row,) = run("delta", "new", "old")
    assert (row["delta_pp"], row["verdict"], row["block"], row["n_blocks"]) == (-20, "better", "speaker", 6)


@pytest.mark.parametrize(
    ("x", "y", "gate", "status"),
    [
        ("old", "new", "worse", 1),
        ("new", "old", "worse", 0),
        ("new", "old", "not-better", 0),
        ("new", "new", "not-better", 1),
    ],
)
def test_gates(run, x, y, gate, status):
    assert run("delta", x, y, "--fail-if", gate, status=status)[0]["x"] == x


@pytest.mark.parametrize(("rows", "options", "status"), [(20, [], 1), (20, ["--missing", "shared"], 0), (38, [], 0)])
def test_a_run_that_broke_off_passes_no_gate_beside_another_partial_run(write, capsys, rows, options, status):
    refs = [{"id": f"u{at}", "ref": f"send the red parcel to door {at}"} for at in range(40)]
    outputs = [
        {"arm": arm, "id": row["id"], "text": row["ref"]}
        for arm, count in (("base", 40), ("crashed", rows), ("old", rows))
        for row in refs[:count]
    ]
    files = [str(write("manifest.jsonl", refs)), str(write("results.jsonl", outputs))]
    assert main(["delta", *files, "crashed", "base", "--fail-if", "worse", *options]) == status
    assert ("crashed has no output for 20 of the 40" in capsys.readouterr().err) == bool(status)


def test_utterances_explain_and_slices(run):
    assert run("utterances", "old")[0] == {
        "arm": "old",
        "id": "u0",
        "ref_words": 5,
        "S": 1,
        "D": 1,
        "I": 0,
        "errors": 2,
        "total": 5,
    }
    assert sum(row["delta_pp"] for row in run("explain", "new", "old")) == pytest.approx(-20)
    assert {row["value"] for row in run("slices", "new", "old")} == {f"s{at}" for at in range(6)}


def test_lists_are_read_from_files(run, write):
    assert run("wer", "old", "--terms", write("terms.txt", "parcel\n"))[0]["term_wer"] == 100
    assert run("wer", "old", "--equivalents", write("same.txt", "parcel = pencil\n"))[0]["S"] == 0


def test_selftest_passes_and_can_fail(run):
    assert all(row["ok"] for row in run("selftest"))
    assert not all(row["ok"] for row in run("selftest", "--normalizer", "verbatim", status=1))


def test_report_writes_a_file_but_never_over_an_input(run):
    run("report", "-o", "out.html")
    assert "new is better than old" in Path("out.html").read_text(encoding="utf-8")
    run("report", "-o", "results.jsonl", status=2)
    assert len(Path("results.jsonl").read_text().splitlines()) == len(RESULTS)


def test_bad_input_exits_2_with_its_cause_on_standard_error(write, capsys):
    assert main(["wer", write("manifest.jsonl", MANIFEST), "resluts.jsonl"]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert "resluts.jsonl: no such file" in err


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_control_characters_never_reach_the_terminal(write, capsys, format):
    rows = [{"id": "u\x1b]0;x\x07", "arm": "a\x1b[2J\x9b\u202e", "ref": "fox", "hyp": "box"}] * 2
    main(["utterances", write("t.jsonl", rows), "--format", format])
    assert not set("".join(capsys.readouterr())) & set("\x1b\x07\x9b\u202e")


def test_formulas_are_inert_in_csv(write, capsys):
    main(["utterances", write("t.jsonl", hostile_rows()), "--format", "csv"])
    cells = {cell for row in csv.reader(io.StringIO(capsys.readouterr().out)) for cell in row}
    assert "'=cmd|'/C calc'!A0" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_output_is_utf8_whatever_the_locale(write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    file = write("t.jsonl", [{"id": "猫", "ref": "fox", "hyp": "box"}])
    assert json.loads(subprocess.check_output([sys.executable, "-m", "asrscore", "utterances", file]))["id"] == "猫"


def test_wer_imports_no_heavy_library(write):
    code = "import sys; from asrscore.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "wer", write("m.jsonl", MANIFEST), write("r.jsonl", RESULTS)]
    modules = set(subprocess.check_output(command, text=True).split())
    assert "asrscore.scoring" in modules
    assert not modules & {"pandas", "altair", "streamlit", "pyarrow"}
