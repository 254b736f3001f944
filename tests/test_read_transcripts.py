import json

import pytest
from samples import uploaded, zipped

from asrscore import InputError, load

RESPONSES = {
    "Whisper": {
        "text": " Red fox.",
        "segments": [{"text": " Red fox.", "words": [{"word": "Red", "probability": 0.5}]}],
    },
    "Deepgram": {"results": {"channels": [{"alternatives": [{"transcript": "Red fox."}, {"transcript": "no"}]}]}},
    "AssemblyAI": {"id": "job", "status": "completed", "audio_url": "x", "text": "Red fox."},
    "AWS": {"jobName": "job", "results": {"transcripts": [{"transcript": "Red fox."}], "items": []}},
    "Google": {"results": [{"alternatives": [{"transcript": text}]} for text in ("Red", " fox.")]},
    "Azure": {"RecognitionStatus": "Success", "DisplayText": "Red fox."},
    "Azure batch": {"combinedRecognizedPhrases": [{"display": "Red fox."}]},
    "Speechmatics": {
        "results": [
            {"type": kind, "alternatives": [{"content": content}]}
            for kind, content in (("word", "Red"), ("word", "fox"), ("punctuation", "."))
        ]
    },
}
TRANSCRIPTS = {
    "text": (".txt", "Red\nfox.\n"),
    "SRT": (".srt", "1\n00:00:00,000 --> 00:00:01,000\n<i>Red</i>\n\n2\n00:00:01,000 --> 00:00:02,000\nfox.\n"),
    "VTT": (".vtt", "WEBVTT\n\nNOTE hi\n\ncue\n00:00.000 --> 00:01.000 align:start\n<v Ann>Red\nfox.\n"),
    "Whisper TSV": (".tsv", "start\tend\ttext\n0\t10\tRed\n10\t20\tfox.\n"),
    "Rev": (".nlp", "token|speaker|ts|endTs|punctuation|case|tags\nRed|1||||UC|[]\nfox|1|||.|LC|[]\n"),
    **{name: (".json", json.dumps(response, indent=1)) for name, response in RESPONSES.items()},
}


@pytest.mark.parametrize("format", TRANSCRIPTS)
def test_a_folder_of_transcripts_is_an_arm(write, format):
    suffix, content = TRANSCRIPTS[format]
    for name in ("call1", "call2"):
        write(f"refs/{name}.txt", "red fox")
    write(f"vendor/call1{suffix}", content)
    assert load("refs", "vendor").outputs == {"vendor": ("Red fox.", None)}


def test_a_failed_response_is_a_failed_request(write):
    write("refs/a.txt", "fox")
    write("vendor/a.json", json.dumps(RESPONSES["AssemblyAI"] | {"status": "error", "text": None}))
    assert load("refs", "vendor").audit.arms["vendor"].failed == ("a",)


def test_stems_match_without_each_folders_constant_affix(write):
    for number in (1, 2, 10):
        write(f"refs/call{number}_truth.txt", f"ref {number}")
        write(f"asr/out-call{number}_asr.txt", f"hyp {number}")
    corpus = load("refs", "asr")
    assert [ref[3:] for ref in corpus.refs] == [hyp[3:] for hyp in corpus.outputs["asr"]]
    assert "out-*_asr" in corpus.audit.notices[1]


def test_a_linked_subfolder_is_read_and_a_loop_is_named(write, tmp_path):
    write("refs/one/a.txt", "fox")
    write("elsewhere/b.txt", "dog")
    write("asr/a.txt", "box")
    (tmp_path / "refs" / "two").symlink_to(tmp_path / "elsewhere")
    assert load("refs", "asr").refs == ("fox", "dog")
    (tmp_path / "refs" / "again").symlink_to(tmp_path / "refs")
    with pytest.raises(InputError, match="again: the link leads back"):
        load("refs", "asr")


def test_an_unreadable_folder_is_named(write, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied", path)

    write("refs/a.txt", "fox")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="refs: permission denied"):
        patch.setattr("os.scandir", refuse)
        load("refs")


FOLDERS = {"set/asr/a.txt": "box", "set/asr/b.txt": "log", "set/reference/a.txt": "fox", "set/reference/b.txt": "dog"}


@pytest.mark.parametrize(
    "files",
    [
        FOLDERS,
        {"set.zip": zipped(FOLDERS | {"__MACOSX/set/._a.txt": "junk"})},
        {"a_asr.txt": "box", "a_truth.txt": "fox", "b_asr.txt": "log", "b_truth.txt": "dog"},
    ],
)
def test_uploads_find_their_references_whatever_the_order(files):
    corpus = uploaded(files)
    assert (corpus.refs, corpus.outputs, corpus.audio_roots) == (("fox", "dog"), {"asr": ("box", "log")}, ())


@pytest.mark.parametrize(
    ("limit", "files", "message"),
    [
        ("UPLOAD_MEGABYTES", {"a.txt": "fox"}, "larger than the limit"),
        ("UNPACKED_BYTES", {"a.zip": zipped(FOLDERS)}, "unpacks to more"),
        ("ARCHIVE_FILES", {"a.zip": zipped(FOLDERS)}, "more than the limit"),
        ("ARCHIVE_DEPTH", {"a.zip": zipped(FOLDERS)}, "nested"),
        ("OUTPUTS", {"a.csv": "id,ref,hyp\n1,a,b\n"}, "limit of 0"),
    ],
)
def test_input_beyond_a_limit_is_refused(monkeypatch, limit, files, message):
    monkeypatch.setattr(f"asrscore.limits.{limit}", 0)
    with pytest.raises(InputError, match=message):
        uploaded(files)
