"""What a project keeps, through the command line and through its own changes."""

import json
import shutil
from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, arm_rows, jsonl, sound
from test_read_transcripts import TRANSCRIPTS

import asrscore
from asrscore import InputError
from asrscore.cli import main
from asrscore.plan import Plan
from asrscore.plan.files import read_uploads
from asrscore.project import Project

PERFECT = "please send the red parcel"


@pytest.fixture
def run(write, capsys):
    def run(*arguments, status=0):
        assert main(arguments) == status
        out, run.said = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture
def saved(run, write):
    run("add", "p.asrscore", write("manifest.jsonl", MANIFEST), write("results.jsonl", RESULTS))
    return Project.open(Path("p.asrscore"))


def rates(path="p.asrscore"):
    """As a new process would find them."""
    scores = asrscore.score(asrscore.load(path))
    return {arm: round(scores.wer(arm), 1) for arm in scores.arms}


def upload(project, **files):
    notices = project.receive(read_uploads((f"{name}.jsonl", jsonl(rows)) for name, rows in files.items()))
    project.settle()
    return notices


def input_id(project, name):
    return next(each.id for each in project.state().inputs if each.name == name)


def test_every_command_gives_the_files_answers_after_the_files_are_gone(run, saved):
    commands = [("wer",), ("utterances",), *((name, "new", "old") for name in ("delta", "explain", "slices"))]
    expected = [run(name, "manifest.jsonl", "results.jsonl", *arms) for name, *arms in commands]
    Path("manifest.jsonl").unlink(), Path("results.jsonl").unlink()
    assert [run(name, "p.asrscore", *arms) for name, *arms in commands] == expected


LAYOUTS = {
    "Kaldi with speakers": {
        "d/text": "u1 red fox\nu2 dog\n",
        "d/utt2spk": "u1 ann\nu2 bob\n",
        "h.txt": "u1 red\nu2 dog\n",
    },
    "lines": {"r.txt": "red fox\ndog\n\n", "h.txt": "red\ndog\n"},
    "one transcript": {"r.txt": "red\nfox\n", "h.txt": "red box\n"},
    "stm and ctm": {
        "r.stm": "c A ann 0 2 { red / bed } fox\nc A bob 2 4 dog\n",
        "h.ctm": "c A 0 1 bed 0.5\nc A 3 1 log\n",
    },
    "folders": {
        "ref/a.txt": "red fox",
        "ref/b.txt": "u2 dog",
        "asr/a.json": TRANSCRIPTS["Whisper"][1],
        "asr/x.pdf": "x",
    },
    "one name": {"a/out.csv": "id,ref,hyp\n1,fox,box\n", "b/out.csv": "id,ref,hyp\n1,fox,fox\n"},
    "wide": {"t.csv": "id,ref,tiny,large,room\nu1,the red fox,the bed fox,the red fox,x\n"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_project_reads_as_its_files_do(run, write, layout):
    names = [write(name, content) for name, content in LAYOUTS[layout].items()]
    paths = ["ref", "asr"] if layout == "folders" else [name for name in names if "utt2spk" not in name]
    run("add", "p.asrscore", *paths)
    direct, kept = asrscore.load(*paths), asrscore.load("p.asrscore")
    for part in ("name", "ids", "references", "outputs", "meta", "audit", "inputs"):
        assert getattr(kept, part) == getattr(direct, part), part
    assert [each.transcripts for each in kept.runs] == [each.transcripts for each in direct.runs]


def test_settings_are_saved_and_an_option_overrules_them_for_one_call(run, saved, write):
    run("add", "p.asrscore", "--equivalents", write("same.txt", "parcel = pencil"), "--merge-compounds", "--seed", "3")
    Path("same.txt").unlink()
    (overruled,) = run("wer", "p.asrscore", "old", "--seed", "7", "--no-merge-compounds")
    (row,) = run("wer", "p.asrscore", "old")
    assert (row["S"], "seed:3|margin:0.1|merge_compounds:yes" in row["signature"]) == (0, True)
    assert "seed:7|margin:0.1|equivalents" in overruled["signature"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"new": 1.7, "old": 21.7, "flaky": 60, "flaky (2)": 33.3}),
        (["--arm", "tuned"], {"new": 1.7, "old": 21.7, "flaky": 60, "tuned": 33.3}),
        (["--replace"], {"new": 1.7, "old": 21.7, "flaky": 33.3}),
        (["--fill"], {"new": 1.7, "old": 21.7, "flaky": 10}),
    ],
)
def test_a_later_run_replaces_nothing_unless_asked(run, saved, write, options, expected):
    run("add", "p.asrscore", write("first.jsonl", arm_rows("flaky", "please send the red pencil", range(6))))
    run("add", "p.asrscore", write("later.jsonl", arm_rows("flaky", PERFECT, range(4, 12))), *options)
    assert rates() == expected


def test_the_choice_can_follow_the_addition(run, saved, write):
    run("add", "p.asrscore", write("later.jsonl", arm_rows("old", PERFECT)))
    run("add", "p.asrscore", "later.jsonl", "--replace")
    assert rates() == {"new": 1.7, "old": 0}
    assert "old: later.jsonl replaces its earlier outputs" in run.said


def test_naming_a_files_arm_keeps_what_was_decided_about_that_arm(saved):
    for text in ("please", PERFECT):
        upload(saved, vendor=[{"id": f"u{at}", "text": text} for at in range(12)])
    saved.merge_arm("vendor (2)", "replace")
    saved.correct(input_id(saved, "vendor.jsonl"), Plan.chosen(arm="Acme"))
    assert (rates(), saved.corpus().run("Acme").id) == ({"new": 1.7, "old": 21.7, "Acme": 0}, "vendor")
    saved.correct(input_id(saved, "vendor.jsonl"), Plan.chosen(arm="new"))
    assert rates() == {"new": 1.7, "old": 21.7, "new (2)": 0}


def test_of_files_given_together_only_the_one_that_does_not_fit_waits(write):
    project = Project.open(Path("p.asrscore"), new=True)
    upload(project, manifest=MANIFEST, other=[{"arm": "x", "id": "elsewhere", "text": "fox"}], results=RESULTS)
    assert (rates(), [each.name for each in project.state().having("waiting")]) == (
        {"new": 1.7, "old": 21.7},
        ["other.jsonl"],
    )


def test_references_that_cannot_be_used_do_not_pass_their_role_on(write):
    project = Project.open(Path("p.asrscore"), new=True)
    rows = [{"id": 1, "text": "red"}]
    upload(project, truth=[*rows, {"id": 1, "text": "bed"}], a=rows, b=rows)
    assert (project.state().having("used"), "different reference" in project.state().problem) == ([], True)


def test_a_replacement_can_be_undone_and_goes_with_its_file(saved):
    upload(saved, later=arm_rows("old", PERFECT))
    saved.merge_arm("old (2)", "replace")
    assert rates() == {"new": 1.7, "old": 0}
    saved.remove(input_id(saved, "later.jsonl"))
    assert rates() == {"new": 1.7, "old": 21.7}
    saved.restore(input_id(saved, "later.jsonl"))
    saved.merge_arm("old (2)", "undecided")
    assert rates() == {"new": 1.7, "old": 21.7, "old (2)": 0}


def test_a_renamed_arm_keeps_its_run_and_its_name_when_a_run_of_its_old_name_comes(saved):
    saved.arrange({"old": "baseline"}, {})
    upload(saved, later=arm_rows("old", PERFECT))
    assert rates() == {"new": 1.7, "baseline": 21.7, "old": 0}


def test_swapped_names_stay_swapped(saved):
    saved.arrange({"old": "new", "new": "old"}, {})
    upload(saved, third=arm_rows("third", PERFECT))
    assert rates() == {"old": 1.7, "new": 21.7, "third": 0}


def test_a_hidden_arm_is_scored_only_when_named(run, saved):
    saved.arrange({}, {"old": True})
    assert [row["arm"] for row in run("wer", "p.asrscore")] == ["new"]
    assert "left out 'old'" in run.said
    assert run("delta", "p.asrscore", "old", "new")[0]["delta_pp"] == 20
    for names, hidden, cause in (({"new": "old"}, {}, "same name"), ({}, {"new": True}, "must stay")):
        with pytest.raises(InputError, match=cause):
            saved.arrange(names, hidden)


def test_one_arms_parts_given_together_are_one_arm(run, saved, write):
    parts = [write(f"{start}.jsonl", arm_rows("sharded", PERFECT, range(start, start + 6))) for start in (0, 6)]
    run("add", "p.asrscore", *parts)
    assert rates() == {"new": 1.7, "old": 21.7, "sharded": 0}


def test_a_file_that_is_there_is_passed_over_and_a_changed_one_is_a_later_run(run, saved, write):
    run("add", "p.asrscore", "manifest.jsonl", "results.jsonl")
    assert "results.jsonl is already in the project" in run.said
    run("add", "p.asrscore", "manifest.jsonl", write("results.jsonl", arm_rows("old", PERFECT)))
    assert rates() == {"new": 1.7, "old": 21.7, "old (2)": 0}
    assert list(asrscore.load("p.asrscore").inputs) == ["manifest.jsonl", "results.jsonl", "results (2).jsonl"]


def test_references_may_come_first_and_alone(run, write):
    run("add", "p.asrscore", write("text", "u1 red fox\n"))
    run("wer", "p.asrscore", status=2)
    assert "no outputs to score" in run.said
    run("add", "p.asrscore", write("a.txt", "u1 red box\n"), "--read-as", "kaldi")
    assert rates() == {"a": 50}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["other.jsonl"], "no id in common"),
        (["third.jsonl", "--set", "dev"], "there is no set 'dev'; the sets are 'manifest'"),
        (["third.jsonl", "--replace"], "found no later run with the name of an arm"),
        (["third.jsonl", "--block", "room"], "no field 'room'"),
        (["p.asrscore"], "opened alone"),
    ],
)
def test_a_refused_addition_changes_nothing(run, saved, write, arguments, cause):
    write("other.jsonl", [{"arm": "x", "id": "elsewhere", "text": "fox"}]), write("third.jsonl", arm_rows("x", "fox"))
    before = Path("p.asrscore").read_bytes()
    run("add", "p.asrscore", *arguments, status=2)
    assert cause in run.said
    assert Path("p.asrscore").read_bytes() == before


def test_a_refused_first_addition_leaves_no_file(run, write):
    run("add", "p.asrscore", write("t.csv", "id,left,right\n1,a b,a c\n"), status=2)
    run("add", "t.csv", "t.csv", status=2)
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_a_later_file_does_not_change_how_an_earlier_one_is_read(run, write):
    run("add", "p.asrscore", write("r.txt", "red fox\ndog\n"), write("h.txt", "red fox\nlog\n"))
    run("add", "p.asrscore", write("short.txt", "red fox dog\n"), status=2)
    assert asrscore.load("p.asrscore").refs == ("red fox", "dog")


def test_later_metadata_overwrites_nothing(run, saved, write):
    run("add", "p.asrscore", "--meta", write("m.csv", "id,speaker,room\nu0,someone,x\n"))
    meta = asrscore.load("p.asrscore").meta
    assert {name: values[0] for name, values in meta.items()} == {
        "speaker": "s0",
        "speaker (2)": "someone",
        "room": "x",
    }


def test_a_file_that_does_not_fit_waits_and_stops_nothing(run, saved, write):
    upload(saved, other=[{"arm": "x", "id": "elsewhere", "text": "fox"}])
    upload(saved, third=arm_rows("third", PERFECT))
    run("add", "p.asrscore", write("fourth.jsonl", arm_rows("fourth", PERFECT)))
    assert "other.jsonl: no id in common" in saved.state().problem
    assert len(run("wer", "p.asrscore")) == 4
    assert "left out 'other.jsonl'" in run.said


def test_a_file_that_was_saved_but_never_scored_counts(saved):
    saved.receive(read_uploads([("third.jsonl", jsonl(arm_rows("third", PERFECT)))]))
    assert rates() == {"new": 1.7, "old": 21.7, "third": 0}


def test_removing_the_references_and_restoring_them_loses_nothing(saved):
    saved.arrange({"old": "baseline"}, {})
    saved.save_settings(block="speaker")
    saved.remove(input_id(saved, "manifest.jsonl"))
    assert "no file or column is named as the references" in saved.state().problem
    saved.restore(input_id(saved, "manifest.jsonl"))
    assert (rates(), saved.state().settings) == ({"new": 1.7, "baseline": 21.7}, {"block": "speaker"})


def test_new_references_take_the_place_of_removed_ones(saved):
    saved.remove(input_id(saved, "manifest.jsonl"))
    upload(saved, truth=[row | {"ref": "please send the red pencil"} for row in MANIFEST])
    assert (rates(), asrscore.load("p.asrscore").name) == ({"new": 21.7, "old": 1.7}, "truth")


def test_erasing_takes_a_removed_file_out_of_the_project_file(saved):
    upload(saved, third=arm_rows("third", "confidential"))
    third = input_id(saved, "third.jsonl")
    saved.erase([third])
    assert "third" in rates()
    saved.remove(third)
    saved.erase([third])
    assert b"confidential" not in Path("p.asrscore").read_bytes()


def test_a_correction_is_saved_and_the_other_roles_follow(write):
    project = Project.open(Path("p.asrscore"), new=True)
    upload(project, a=[{"id": 1, "text": "red"}], b=[{"id": 1, "text": "red fox"}])
    project.correct(input_id(project, "a.jsonl"), Plan.chosen(role="references"))
    assert rates() == {"b": 100}
    project.correct(input_id(project, "b.jsonl"), Plan.chosen(role="references"))
    assert rates() == {"a": 50}


def test_a_correction_leaves_the_arms_name_alone(run, saved, write):
    run("add", "p.asrscore", *(write(f"{day}/out.csv", f"id,hyp\nu0,{day}\n") for day in ("wed", "thu")))
    saved.correct(input_id(saved, "wed/out.csv"), Plan.chosen({"id": "id"}, role="outputs"))
    assert list(rates()) == ["new", "old", "wed", "thu"]


def test_two_tabs_edit_one_list_and_both_edits_hold(saved):
    saved.save_settings(terms=["kept", "dropped"])
    Project.open(Path("p.asrscore")).edit_list("terms", ["kept", "dropped"], ["kept", "dropped", "theirs"])
    saved.edit_list("terms", ["kept", "dropped"], ["kept", "mine"])
    assert saved.state().saved_settings.terms == ("kept", "mine", "theirs")


def test_audio_is_referred_to_and_moves_with_the_project(run, write):
    write("work/clips/u1.wav", b"RIFF sound")
    run("add", "work/p.asrscore", write("work/t.csv", "id,ref,hyp\nu1,a,a\n"))
    assert b"RIFF" not in Path("work/p.asrscore").read_bytes()
    shutil.move("work", "moved")
    project = Project.open(Path("moved/p.asrscore"))
    assert sound(project) == b"RIFF sound"
    shutil.move("moved/clips", "elsewhere")
    run("add", "moved/p.asrscore", "--audio-root", "elsewhere")
    assert sound(project) == b"RIFF sound"
