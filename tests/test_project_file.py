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
from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, arm_rows, sound

import asrscore
from asrscore import InputError
from asrscore.cli import main
from asrscore.plan.files import read_paths
from asrscore.project import Project, ProjectFile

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


def test_the_version_1_file_opens_whole(tmp_path):
    """Every later release must pass this, with the file as it is."""
    path = Path(shutil.copy(Path(__file__).parent / "fixtures" / "version-1.asrscore", tmp_path))
    scores, project = asrscore.score(asrscore.load(path, set="manifest")), Project.open(path)
    state = project.state()
    assert scores.settings == asrscore.Settings("raw", margin=0.5, terms=["parcel"], equivalents=[["send", "post"]])
    assert {arm: scores.errors(arm).sum() for arm in scores.arms} == {"new": 1, "baseline": 13, "vendor": 6}
    assert [(run.id, run.name) for run in scores.corpus.runs if run.hidden] == [("spare", "spare")]
    assert (state.name, scores.corpus.meta["speaker"][1]) == ("Parcels", "s1")
    assert [(each.name, each.status) for each in state.having("waiting", "removed")] == [
        ("removed.jsonl", "removed"),
        ("elsewhere.jsonl", "waiting"),
    ]
    assert sound(project) == b"RIFF"
    project.restore(state.having("removed")[0].id)
    assert "removed" in asrscore.load(path, set="manifest").arms
    assert asrscore.load(path, set="second").outputs == {"new": ("a quick brown box",)}
