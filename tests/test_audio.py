"""An utterance plays its own clip, or none."""

from pathlib import Path

import pytest
from samples import MANIFEST, RESULTS, csv, jsonl, sound, uploaded

from asrscore import load
from asrscore.corpus.audio import Upload, match_audio
from asrscore.plan.files import read_uploads
from asrscore.project import Project


def played(ids, uploads, **columns):
    corpus = uploaded({"t.csv": csv(id=ids, ref=[f"word {at}" for at in range(len(ids))], hyp=ids, **columns)})
    clips = match_audio(corpus, [Upload("batch", name) for name in uploads]).clips
    return [clips[at].file.name if at in clips else None for at in range(len(ids))]


@pytest.mark.parametrize(
    ("ids", "uploads", "expected"),
    [
        (["c1", "c2"], ["clips/C1.WAV", "clips/c3.wav"], ["clips/C1.WAV", None]),
        (["spk1/001", "spk2/001"], ["a/spk2/001.wav", "a/spk1/001.wav"], ["a/spk1/001.wav", "a/spk2/001.wav"]),
        (["spk1/001", "spk2/001"], ["spk1/001.wav"], ["spk1/001.wav", None]),
        (["spk1/001", "spk2/001"], ["001.wav"], [None, None]),
        (["ann/001", "bob/002"], ["ann/002.wav"], [None, None]),
        (["spk2/001"], ["spk1/001.wav"], [None]),
        (["001"], ["spk1/001.wav", "spk2/001.wav"], [None]),
        (["dev_1", "dev_2"], ["test_1.wav", "test_2.wav"], [None, None]),
    ],
)
def test_audio_is_matched_by_id(ids, uploads, expected):
    assert played(ids, uploads) == expected


def test_a_path_from_another_machine_finds_its_upload_in_its_own_format():
    paths = ["/old/wavs/a.flac", "C:\\old\\wavs\\b.wav"]
    assert played(["u1", "u2"], ["clips/a.mp3", "clips/a.flac", "clips/b.mp3"], audio=paths) == [
        "clips/a.flac",
        "clips/b.mp3",
    ]


def test_one_whole_file_does_not_play_for_two_references():
    assert played(["u1", "u2"], ["281.wav"], audio=["281.wav"] * 2) == [None, None]


def test_audio_matches_as_transcripts_do(write):
    for name in ("ref/c1_truth.txt", "ref/c2_truth.txt", "asr/c1.txt", "ref/c1.WAV", "ref/c3.wav"):
        write(name, "fox")
    audio = match_audio(load("ref", "asr"))
    assert ({at: clip.file.name for at, clip in audio.clips.items()}, audio.unmatched[0].name) == (
        {0: "c1.WAV"},
        "c3.wav",
    )


@pytest.mark.parametrize(
    "times",
    [
        {"offset": 62, "duration": 1.5},
        {"start": 62, "end": 63.5},
        {"start_ms": 62000, "end_ms": 63500},
        {"Start (s)": 62, "End (s)": 63.5},
        {"Start time": "1:02", "End time": "1:03.5"},
    ],
)
def test_audio_is_found_under_the_root_with_its_times(write, times):
    write("sound/x/a.wav", b"RIFF")
    rows = [{"id": "u1", "ref": "a", "hyp": "a", "audio": "/elsewhere/x/a.wav", **times}]
    clip = match_audio(load(write("t/m.jsonl", rows), audio_root="sound")).clips[0]
    assert (clip.file.read_bytes(), clip.start, clip.end) == (b"RIFF", 62, 63.5)


def test_audio_outside_the_named_folders_is_not_read(write, tmp_path):
    write("secret.wav", b"RIFF"), write("t/other.txt", "")
    (tmp_path / "t" / "link.wav").symlink_to(tmp_path / "secret.wav")
    for path in ("../secret.wav", str(tmp_path / "secret.wav"), "link.wav"):
        audio = match_audio(load(write("t/m.csv", csv(id=["u1"], ref="a", hyp="a", audio=[path]))))
        assert (audio.clips, audio.unmatched) == ({}, [])


def test_an_uploaded_path_finds_no_file_of_the_server(write, tmp_path):
    write("a.wav", b"on the server")
    assert played(["u1"], [], audio=[str(tmp_path / "a.wav")]) == [None]


@pytest.fixture
def project(write):
    project = Project.open(Path("p.asrscore"), new=True)
    upload(project, {"manifest.jsonl": jsonl(MANIFEST), "results.jsonl": jsonl(RESULTS), "u0.wav": b"first sound"})
    return project


def upload(project, files):
    project.receive(read_uploads(files.items()))
    project.settle()


def test_uploaded_audio_is_removed_restored_and_erased(project):
    upload(project, {"u0.wav": b"second sound"})
    first, _ = project.state().audio
    assert sound(project) == b"first sound"
    project.remove_audio(first.id)
    assert sound(project) == b"second sound"
    project.move_audio(first.id)
    assert sound(project) == b"first sound"
    project.remove_audio(first.id)
    project.erase([first.id])
    assert b"first sound" not in Path("p.asrscore").read_bytes()


OTHER = jsonl([{"id": "u0", "ref": "a quite different sentence", "hyp": "a quite different one"}])


def test_a_sets_audio_goes_with_it(project):
    references, results = project.state().inputs
    project.remove(references.id), project.remove(results.id)
    upload(project, {"other.jsonl": OTHER})
    assert sound(project) is None
    project.restore(references.id), project.restore(results.id)
    assert (sound(project, "manifest"), sound(project, "other")) == (b"first sound", None)
    project.remove(references.id), project.erase([references.id])
    assert b"first sound" not in Path("p.asrscore").read_bytes()


def test_each_set_plays_the_audio_that_came_with_it(project):
    upload(project, {"other.jsonl": OTHER, "u0.wav": b"other sound"})
    assert [sound(project, name) for name in ("manifest", "other")] == [b"first sound", b"other sound"]


def test_audio_that_fits_two_sets_goes_to_the_one_on_show(project):
    upload(project, {"other.jsonl": OTHER})
    project.receive(read_uploads([("later/u0.wav", b"other sound")]), "other")
    assert [sound(project, name) for name in ("manifest", "other")] == [b"first sound", b"other sound"]
