"""Formats whose rows are cuts, segments or chunks of recordings."""

import json

import pandas as pd
import pytest
from samples import SAID, WRONG, csv, lines, wers

from asrscore import InputError


def supervision(start, text, speaker="ann"):
    return {"id": f"s{start}", "recording_id": "call", "start": start, "duration": 1, "text": text, "speaker": speaker}


def cut(name, *supervisions, start=0):
    recording = {"id": "call", "sources": [{"type": "file", "channels": [0], "source": "wav/call.wav"}]}
    return {
        "id": name,
        "start": start,
        "duration": 4,
        "supervisions": supervisions,
        "recording": recording,
        "type": "MonoCut",
    }


def test_lhotse_cuts(loaded):
    tracks = [
        {"cut": cut("a", supervision(0, "later", "bob")), "offset": 2},
        {"cut": cut("b", supervision(1, "sooner"))},
    ]
    cuts = [
        cut("one", supervision(0, "red fox"), start=10),
        cut("two", supervision(2, "dog", "bob"), supervision(0, "big")),
        {"id": "mixed", "tracks": tracks, "type": "MixedCut"},
        cut("untranscribed"),
    ]
    corpus = loaded({"h.txt": "one red box\ntwo big dog\nmixed sooner later\n", "cuts.jsonl": cuts})
    assert (corpus.refs, wers(corpus)) == (("red fox", "big dog", "sooner later"), {"h": 16.7})
    assert corpus.references[2].turns == [("ann", "sooner", 1, 2), ("bob", "later", 2, 3)]
    assert (corpus.audio[0], corpus.meta["offset"][0], corpus.meta["speaker"][0]) == ("wav/call.wav", "10", "ann")
    assert "cuts.jsonl: left out 1 cut with no text: 'untranscribed'" in corpus.audit.notices


def test_a_wenet_list(loaded):
    rows = [{"key": f"BAC00{at}", "wav": f"/data/{at}.wav", "txt": text} for at, text in enumerate(SAID)]
    outputs = lines(*(f"BAC00{at} {text}" for at, text in enumerate(WRONG)))
    assert wers(loaded({"data.list": rows, "greedy/text": outputs})) == {"greedy": 20}


def seglst(*segments):
    names = ("session_id", "speaker", "start_time", "end_time", "words")
    return json.dumps([dict(zip(names, segment, strict=True)) for segment in segments])


SESSIONS = [("m1", "bob", "10", "12", "yes I am"), ("m1", "ann", "9.5", "10", "ready"), ("m2", "ann", "0", "1", "bye")]
HEARD = [("m2", "0", 0, 1, ["bye"]), ("m1", "0", 9, 12, "ready yes I can")]


def stm(*segments):
    return lines(
        *(f"{session} 1 {speaker} {start} {end} {''.join(words)}" for session, speaker, start, end, words in segments)
    )


@pytest.mark.parametrize(
    "files",
    [
        {"ref.json": seglst(*SESSIONS), "hyp.json": seglst(*HEARD)},
        {"ref.stm": stm(*SESSIONS), "hyp.stm": stm(*HEARD)},
        {"ref.stm": stm(*SESSIONS), "hyp.json": seglst(*HEARD)},
        {"ref.stm": stm(*SESSIONS), "hyp/m1.txt": "ready yes I can", "hyp/m2.txt": "bye"},
    ],
    ids=" ".join,
)
def test_segments_that_the_two_sides_do_not_share_are_joined_in_time_order(loaded, files):
    corpus = loaded(files)
    assert (corpus.ids, wers(corpus)) == (("m1", "m2"), {"hyp": 20})
    assert corpus.references[0].turns == [("ann", "ready", 9.5, 10), ("bob", "yes I am", 10, 12)]


def test_segments_that_both_sides_have_are_scored_one_by_one(loaded):
    assert len(loaded({"ref.stm": stm(*SESSIONS), "hyp.stm": stm(*SESSIONS)}).ids) == 3


def test_a_list_of_segments_is_one_transcript(loaded):
    words = [{"word": " Red", "start": 0, "end": 0.4, "probability": 0.5}]
    segments = [
        {"id": 1, "start": 0, "end": 1, "text": " Red", "words": words},
        {"id": 2, "start": 1, "end": 2, "text": " box."},
    ]
    transcript = loaded({"ref.txt": "red fox", "hyp.json": json.dumps(segments)}).run("hyp").transcripts[0]
    assert (transcript.text, transcript.segments[1], transcript.words[0].confidence) == (
        "Red box.",
        (None, "box.", 1, 2),
        0.5,
    )


def test_an_empty_list_of_segments_is_silence(loaded):
    files = {"ref/a.txt": "fox", "ref/b.txt": "dog", "hyp/a.json": '[{"start": 0, "text": "fox"}]', "hyp/b.json": "[]"}
    assert loaded(files).outputs == {"hyp": ("fox", "")}


def test_vosk_results_a_line_each(loaded):
    results = [
        {"result": [{"word": word, "start": at, "end": at + 1, "conf": 1}], "text": word}
        for at, word in enumerate(["red", "box"])
    ]
    assert loaded({"ref.txt": "red fox", "hyp.json": results}).outputs == {"hyp": ("red box",)}


def test_the_leaderboards_chunks_are_joined_in_order(loaded):
    row = {"audio_filepath": "x.wav", "duration": 2.5, "time": 0.5, "text": "red fox big dog", "parent_id": "call"}
    chunks = [row | {"chunk_index": 1, "pred_text": "big log"}, row | {"chunk_index": 0, "pred_text": " red fox"}]
    corpus = loaded({"t.jsonl": chunks})
    assert (corpus.ids, corpus.outputs, corpus.meta["duration"]) == (("call",), {"t": ("red fox big log",)}, ["5"])
    assert "1 recording with a chunk missing" in loaded({"t.jsonl": chunks[:1]}).audit.notices[1]
    with pytest.raises(InputError, match="line 2: a chunk needs"):
        loaded({"t.jsonl": [chunks[0], chunks[1] | {"chunk_index": None}]})


def test_an_icefall_folder(loaded):
    pairs = enumerate(zip(SAID, WRONG, strict=True))
    files = {
        "greedy/recogs-test.txt": lines(
            *(f"u{at}:\tref={ref.split()}\nu{at}:\thyp={hyp.split()}" for at, (ref, hyp) in pairs)
        ),
        "greedy/errs-test.txt": "%WER = 20.00\n\nPER-UTT DETAILS\nu0:\ttake (two->to) tablets\n",
        "greedy/wer-summary-test.txt": "settings\tWER\ngreedy\t20.0\n",
        "greedy/log-decode-epoch-30": "",
    }
    assert wers(loaded(files)) == {"greedy": 20}


def test_hugging_faces_audio_struct_names_the_clip(loaded):
    audio = [{"bytes": b"RIFF", "path": f"{at}.wav"} for at in range(4)]
    shards = {
        f"test-0000{shard}-of-00002.parquet": pd.DataFrame({"audio": audio, "sentence": SAID})[shard::2].to_parquet(
            index=False
        )
        for shard in (0, 1)
    }
    corpus = loaded(shards | {"h.csv": csv(file=[f"/tmp/{at}.wav" for at in range(4)], hyp=WRONG)})
    assert (corpus.name, wers(corpus), corpus.audio[0]) == ("test", {"h": 20}, "0.wav")


@pytest.mark.parametrize(
    "order",
    [{"chunk": [1, 0] * 4}, {"timestamp": ["0:10", "0:09"] * 4}, {"start": [10, 9] * 4}, {"segment_id": [1, 0] * 4}],
)
@pytest.mark.parametrize("cut", ["ref.csv", "hyp.csv"])
def test_rows_that_add_up_to_the_other_sides_text_are_its_segments(loaded, order, cut):
    clips, sides = [f"{name}.wav" for name in "abcd"], {"ref.csv": SAID, "hyp.csv": WRONG}
    files = {name: csv(file=clips, text=texts) for name, texts in sides.items()}
    halves = [half for words in map(str.split, sides[cut]) for half in (" ".join(words[2:]), " ".join(words[:2]))]
    files[cut] = csv(file=sorted(clips * 2), **order, text=halves)
    assert wers(loaded(files)) == {"hyp": 20}


IDS = ["u1", "u2", "u3", "u4"]


def deepgram(text):
    return {"results": {"channels": [{"alternatives": [{"transcript": text}]}]}}


@pytest.mark.parametrize(
    "document",
    [
        {"acme": dict(zip(IDS, WRONG, strict=True))},
        {"columns": ["id", "hyp"], "index": [0, 1, 2, 3], "data": list(zip(IDS, WRONG, strict=True))},
        {"wer": 0.2, "predictions": WRONG, "references": SAID},
        [{"id": key, "outputs": {"acme": {"text": text, "latency": 1}}} for key, text in zip(IDS, WRONG, strict=True)],
        [{"id": key, "response": deepgram(text)} for key, text in zip(IDS, WRONG, strict=True)],
    ],
    ids=["by arm", "split", "lists", "nested outputs", "a response a row"],
)
def test_json_that_is_no_flat_list_of_rows(loaded, document):
    assert wers(loaded({"ref.csv": csv(id=IDS, text=SAID), "acme.json": json.dumps(document)})) == {"acme": 20}


@pytest.mark.parametrize(
    "document",
    [
        lambda text: [{"text": text, "score": -1}, {"text": f"{text} now", "score": -2}],
        lambda text: {"id": "chat-1", "choices": [{"message": {"content": text}}]},
        lambda text: {"candidates": [{"content": {"parts": [{"text": "Listening", "thought": True}, {"text": text}]}}]},
    ],
    ids=["hypotheses", "chat completion", "Gemini"],
)
def test_a_json_file_a_clip(loaded, document):
    files = {f"acme/{key}.json": json.dumps(document(text)) for key, text in zip(IDS, WRONG, strict=True)}
    assert loaded({"ref.csv": csv(id=IDS, text=SAID), **files}).outputs == {"acme": tuple(WRONG)}


def test_a_way_of_reading_that_does_not_fit_a_file_leaves_it_read_as_usual(loaded):
    def seglst(texts):
        rows = ({"session_id": f"s{at // 2}", "start_time": at, "words": text} for at, text in enumerate(texts))
        return json.dumps(list(rows))

    corpus = loaded({"ref.json": seglst(SAID), "hyp.json": seglst(WRONG)}, read_as="transcript")
    assert (corpus.ids, wers(corpus)) == (("s0", "s1"), {"hyp": 20})
