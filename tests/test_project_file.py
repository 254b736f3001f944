"""Nothing that was acknowledged is lost, and a file that is not whole is refused untouched."""

import hashlib
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import pytest
from samples import MANIFEST, RESULTS, arm_rows, sound

import asrscore
from asrscore import InputError
from asrscore.cli import main
from asrscore.plan.files import read_paths
from asrscore.project import Project, ProjectFile, State
from asrscore.project.file import FORMAT_VERSION

ADD = (sys.executable, "-m", "asrscore", "add", "p.asrscore")
# Larger than SQLite's page cache, so that the file is written to before the commit.
LARGE_RUN = [row | {"note": "x" * 500_000} for row in arm_rows("large", "fox")]
KILLED_WHILE_WRITING = """
import os, signal, sys
from asrscore.cli import main
from asrscore.project import file
encode = file.msgspec.json.encode
def die_before_the_commit(value):
    return os.kill(os.getpid(), signal.SIGKILL) if isinstance(value, file.State) else encode(value)
file.msgspec.json.encode = die_before_the_commit
main(["add", "p.asrscore", *sys.argv[1:]])
"""


@pytest.fixture
def path(write):
    assert main(["add", "p.asrscore", write("m.jsonl", MANIFEST), write("r.jsonl", RESULTS)]) == 0
    return Path("p.asrscore")


def test_a_kill_during_a_write_leaves_the_project_as_it_was(path, write):
    before = path.read_bytes()
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, write("large.jsonl", LARGE_RUN)])
    assert (killed.returncode, path.read_bytes() != before) == (-signal.SIGKILL, True)
    assert asrscore.load(path).arms == ("new", "old")
    assert path.read_bytes() == before


def test_a_kill_during_the_first_write_does_not_block_the_next(write):
    files = write("m.jsonl", MANIFEST), write("large.jsonl", LARGE_RUN)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, *files]).returncode == -signal.SIGKILL
    assert main(["add", "p.asrscore", *files]) == 0
    assert asrscore.load("p.asrscore").arms == ("large",)


def test_a_full_disk_is_named_and_loses_nothing(path, write):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    command = [*ADD, write("large.jsonl", LARGE_RUN)]
    full = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert (full.returncode, full.stderr) == (
        2,
        "asrscore: p.asrscore: the disk failed or is full, so nothing was changed\n",
    )
    assert asrscore.load(path).arms == ("new", "old")


def test_additions_at_the_same_time_all_hold(path, write):
    files = [write(f"{number}.jsonl", arm_rows("rival", "word " * number)) for number in range(1, 5)]
    adding = [subprocess.Popen([*ADD, file], stderr=subprocess.DEVNULL) for file in files]
    assert [process.wait() for process in adding] == [0] * 4
    outputs = asrscore.load(path).outputs
    assert sorted(len(texts[0].split()) for arm, texts in outputs.items() if "rival" in arm) == [1, 2, 3, 4]


def test_a_change_made_while_another_is_scored_is_kept(path, write):
    other = Project.open(path)
    given = read_paths([write("third.jsonl", arm_rows("third", "fox"))])
    Project.open(path).add(given, progress=lambda done, arm: other.arrange({"old": "baseline"}, {}))
    assert asrscore.load(path).arms == ("new", "baseline", "third")


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def rewrite_state(path, old, new):
    with closing(sqlite3.connect(path)) as database, database:
        text = database.execute("SELECT json FROM state").fetchone()[0].replace(old, new)
        database.execute("UPDATE state SET json = ?, sha256 = ?", [text, hashlib.sha256(text.encode()).hexdigest()])


DAMAGE = {
    "another file": (lambda path: path.write_text("id,ref\n" * 50), "not an asrscore project"),
    "another database": (lambda path: execute(path, "PRAGMA application_id = 7"), "not an asrscore project"),
    "a newer version": (lambda path: execute(path, "PRAGMA user_version = 2"), "version 2.*upgrade asrscore"),
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
    "a changed word": (
        lambda path: path.write_bytes(path.read_bytes().replace(b"pencil", b"parcel")),
        "r.jsonl is not as",
    ),
    "a changed name": (
        lambda path: path.write_bytes(path.read_bytes().replace(b'"name":"old"', b'"name":"odd"')),
        "damaged",
    ),
    "a trigger": (
        lambda path: execute(path, "CREATE TRIGGER t AFTER INSERT ON state BEGIN SELECT 1; END"),
        "its tables",
    ),
    "a bad setting": (lambda path: rewrite_state(path, '"settings":{}', '"settings":{"seed":"x"}'), "damaged.*seed"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_or_newer_file_is_refused_by_name_and_left_untouched(path, write, damage):
    spoil, cause = DAMAGE[damage]
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"p.asrscore: .*{cause}"):
        asrscore.load(path)
    assert main(["add", str(path), write("third.jsonl", arm_rows("third", "fox"))]) == 2
    assert (path.read_bytes(), list(Path().glob("p.asrscore?*"))) == (before, [])


def test_any_changed_byte_gives_the_same_data_or_a_refusal(path):
    whole, expected, rng = path.read_bytes(), asrscore.load(path).outputs, random.Random(1)
    used = [at for at, byte in enumerate(whole) if byte]
    refused = 0
    for at in [*range(100), *rng.sample(used, 400)]:
        data = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        try:
            assert Project(ProjectFile.of_bytes("p.asrscore", data)).corpus().outputs == expected
        except InputError as error:
            refused += str(error).startswith("p.asrscore: ")
    assert refused > 300


def copy_of_stored(version, folder):
    """`fixtures/make_project.py` shows what is in it."""
    return Path(shutil.copy(Path(__file__).parent / "fixtures" / f"version-{version}.asrscore", folder))


def fields_within(kind):
    """Every field that a value of this type can hold, at any depth, as (class, name)."""
    if not is_dataclass(kind):
        return {field for inner in get_args(kind) for field in fields_within(inner)}
    types = get_type_hints(kind)
    return {(kind, name) for name in types}.union(*map(fields_within, types.values()))


def fields_in_use(value):
    """Those that somewhere hold another value than their default."""
    if isinstance(value, dict | tuple):
        return set().union(*map(fields_in_use, value.values() if isinstance(value, dict) else value))
    if not is_dataclass(value):
        return set()
    used = set()
    for field in fields(value):
        own = getattr(value, field.name)
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if own != default:
            used |= {(type(value), field.name), *fields_in_use(own)}
    return used


def test_the_stored_project_has_every_field_of_the_format_and_no_other(tmp_path):
    """If this fails, the format has changed: raise `FORMAT_VERSION`, migrate, and store a project of that version."""
    path = copy_of_stored(FORMAT_VERSION, tmp_path)
    state = Project.open(path).state()
    with closing(sqlite3.connect(path)) as database:
        (document,) = database.execute("SELECT json FROM state").fetchone()
    assert msgspec.json.decode(msgspec.json.encode(state)) == msgspec.json.decode(document)
    assert fields_in_use(state) == fields_within(State)


# Every later release must pass the tests below, with the file as it is.
@pytest.fixture
def version_1(tmp_path):
    return Project.open(copy_of_stored(1, tmp_path))


def sets_in(project):
    """By name, and not split by the saved `set_by`."""
    return {corpus.name: corpus for corpus in asrscore.load_sets(project.file.path, set_by="auto")}


def test_version_1_keeps_its_name_and_settings(version_1):
    state = version_1.state()
    assert (state.name, state.is_demo) == ("Parcels", True)
    assert state.saved_settings == asrscore.Settings(
        normalizer="raw",
        language="en",
        unit="word",
        annotations="keep",
        missing="empty",
        block="speaker",
        resamples=500,
        seed=3,
        margin=0.5,
        merge_compounds=False,
        terms=["parcel", ("red", "colours")],
        equivalents=[["send", "post"]],
        metric="terms",
        set_by="speaker",
    )
    assert asrscore.load(version_1.file.path, set="manifest/s1").ids == ("u1", "u7")
    scores = asrscore.score(sets_in(version_1)["manifest"])
    assert scores.settings == replace(state.saved_settings, set_by="auto")
    rows = {arm: scores.summary_row(arm) for arm in scores.arms}
    word_errors = {arm: row["S"] + row["D"] + row["I"] for arm, row in rows.items()}
    assert word_errors == {"new": 1, "baseline": 12, "vendor": 6, "new (2)": 11}
    assert {arm: row["errors"] for arm, row in rows.items()} == {"new": 0, "baseline": 11, "vendor": 6, "new (2)": 0}


def test_version_1_is_read_by_its_plans(version_1):
    sets = sets_in(version_1)
    assert list(sets) == ["north", "south", "manifest", "calls"]
    assert (sets["north"].refs, sets["north"].outputs) == (("a quick brown fox",), {"new": ("a quick brown box",)})
    assert (sets["south"].refs, sets["south"].outputs) == (("over the lazy dog",), {"new": ("over the lazy dog",)})
    assert sets["manifest"].meta["speaker"] == [f"s{at % 6}" for at in range(12)]
    calls = sets["calls"]
    assert calls.as_loaded.references[0].turns == [
        ("Agent", "How can I help you today?", 1, 3),
        ("Caller", "My parsel is late.", 3, None),
    ]
    assert calls.outputs == {
        "tiny": ("how can I help you today my parcel is late", "which street do you live in mill lane number four")
    }
    assert calls.listed_terms == (("Mill Lane", "places"),)
    assert "tiny/README.md: skipped, since it is of another kind" in calls.notices


def test_version_1_keeps_its_arms(version_1):
    runs = sets_in(version_1)["manifest"].runs
    assert [(run.id, run.name, run.hidden, run.facts, run.transcripts.texts[6]) for run in runs] == [
        ("new", "new", False, {"price": "$0.36"}, "please send the red parcel"),
        ("old", "baseline", False, {"price": ""}, "please send the red pencil"),
        ("vendor", "vendor", False, {}, "please send the bed parcel"),
        ("spare", "spare", True, {}, "please send one parcel"),
        ("new (2)", "new (2)", False, {}, "please lend the red parcel"),
    ]
    assert [(arm.namesake, arm.merge) for arm in version_1.state().arms if arm.namesake] == [
        ("vendor", "fill"),
        ("spare", "replace"),
        ("new", "undecided"),
    ]


def test_version_1_keeps_its_reviews(version_1):
    sets = sets_in(version_1)
    calls, parcels = sets["calls"], sets["manifest"]
    assert calls.corrections == {0: "How can I help you today? My parcel is late."}
    assert calls.references[0].turns[1][:2] == ("Caller", "My parcel is late.")
    assert [(edit.start, edit.old, edit.new) for edit in calls.review(1).outdated] == [(47, "for", "four")]
    assert (calls.review(1).note, parcels.review(2).confirmed) == ("Cut short", (16,))
    assert (parcels.exclusions, parcels.meta["tag:noisy"]) == ({3: "Clipped"}, ["no"] * 3 + ["yes"] + ["no"] * 8)


def test_version_1_can_undo_its_steps(version_1):
    steps = version_1.state().history
    assert [step.label for step in steps] == [
        "Corrected parsel, in the set calls",
        "Corrected for, in the set calls",
        "Noted c2, in the set calls",
        "Kept red, in the set manifest",
        "Excluded u3, in the set manifest",
        "Listed parcel",
        "Listed post",
    ]
    for step in reversed(steps[1:]):
        version_1.reviewer.undo(step.key)
    state = version_1.state()
    assert [(each.set, each.id) for each in state.reviews] == [("calls", "c1")]
    assert (state.saved_settings.terms, state.saved_settings.equivalents) == ((), ())


def test_version_1_can_restore_what_is_not_in_use(version_1):
    state = version_1.state()
    assert [(each.name, each.status) for each in state.having("waiting", "removed")] == [
        ("removed.jsonl", "removed"),
        ("calls.xlsx", "removed"),
        ("elsewhere.jsonl", "waiting"),
    ]
    assert state.problem.startswith("elsewhere.jsonl: no id in common with north.csv")
    for each in state.having("removed"):
        version_1.restore(each.id)
    sets = sets_in(version_1)
    assert sets["manifest"].outputs["removed"] == ("please send the parcel",) * 12
    # The correction that the newer workbook had outdated fits the earlier one.
    assert sets["calls"].refs[1] == "Which street do you live in? Mill Lane, number four."


def test_version_1_keeps_its_audio(version_1):
    kept, removed = version_1.state().audio
    assert (kept.name, kept.files, kept.size, removed.is_removed) == ("clips", 1, 4, True)
    assert sound(version_1, "manifest") == b"RIFF"
    assert version_1.file.audio(removed.id, "u1.wav").data == b"RIFF, removed"
    assert sets_in(version_1)["calls"].audio_roots == (version_1.file.path.parent,)
