"""Rebuild the bundled demo: speak sentences.txt and calls.txt, and transcribe the audio with four models.

    python -m venv build/demo && build/demo/bin/pip install -r scripts/demo/requirements.txt
    build/demo/bin/python scripts/demo/build.py

It takes about 35 minutes on one core. The models hear the Opus files that ship, so a listener hears what they heard.
Of the demo's files, only terms.csv is not made here.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import recognizers
import speech
from speech import RATE, Session

HERE = Path(__file__).parent
DEMO = HERE.parents[1] / "asrscore" / "demo"
# By id: what is spoken, and what the reference has in its place. The Review page should find these.
WRONG_ON_PURPOSE = {
    "telecom-037": ("garden", "garage"),
    "clinical-081": ("warfarin", "warferin"),
    "legal-102": ("thirty", "thirteen"),
    "legal-114": ("did not read", "did read"),
}
# By call: the voices of who answers and of who calls, and the caller's condition.
CASTS = {
    "pharmacy": ("cori", "john", "telephone"),
    "bank": ("john", "ljspeech", "telephone"),
    "broadband": ("ljspeech", "john", "reverberant"),
    "airline": ("ljspeech", "cori", "noisy"),
    "clinic": ("john", "cori", "telephone"),
    "solicitor": ("ljspeech", "john", "noisy"),
}
Row = dict[str, Any]


def sections(name: str) -> dict[str, list[str]]:
    """The lines under each [[heading]] of a file."""
    found: dict[str, list[str]] = {}
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("[["):
            lines = found[line.strip("[]")] = []
        elif not line.startswith("#"):
            lines.append(line)
    return found


def seconds(samples: int) -> float:
    return round(samples / RATE, 2)


def saved(name: str, *channels: np.ndarray) -> str:
    path, gain = f"audio/{name}.opus", 0.8 / np.abs(channels).max()
    (DEMO / path).parent.mkdir(parents=True, exist_ok=True)
    speech.save(DEMO / path, [gain * channel for channel in channels])
    return path


def record_sentences() -> Iterator[Row]:
    """Each voice has two sessions in each condition, and the sessions take turns at the sentences."""
    rng = np.random.default_rng(7)
    sessions = [
        (f"{voice}-{condition}-{sitting}", Session.drawn(voice, condition, rng))
        for sitting, condition, voice in product((1, 2), speech.CONDITIONS, speech.VOICES)
    ]
    sentences = [(domain, text) for domain, texts in sections("sentences.txt").items() for text in texts]
    for at, (domain, text) in enumerate(sentences):
        clip, (name, session) = f"{domain}-{at + 1:03}", sessions[at % len(sessions)]
        spoken = np.pad(speech.speak(text, session.voice, session.length_scale), RATE // 4)
        yield {
            "id": clip,
            "ref": text,
            "condition": session.condition,
            "voice": session.voice,
            "accent": speech.VOICES[session.voice].accent,
            "domain": domain,
            "wrong_on_purpose": "",
            "session": name,
            "duration": seconds(len(spoken)),
            "audio": saved(f"sentences/{clip}", speech.as_heard(spoken, session, rng)),
        }


def record_call(call: str, lines: list[str], rng: np.random.Generator) -> Iterator[Row]:
    """A row for each turn. Who answers has the left channel, and who calls the right."""
    answering, calling, condition = CASTS[call]
    sessions = [Session.drawn(answering, "clean", rng), Session.drawn(calling, condition, rng)]
    turns, channels, start = [], [[], []], 0
    for at, line in enumerate(lines):
        (speaker, text), side = line.split(": ", 1), at % 2
        pause = int(rng.uniform(0.2, 0.7) * RATE)
        spoken = np.pad(speech.speak(text, sessions[side].voice, sessions[side].length_scale), (pause, 0))
        channels[side].append(spoken)
        channels[1 - side].append(np.zeros(len(spoken)))
        end = start + len(spoken)
        turns.append({"speaker": speaker, "start": seconds(start + pause), "end": seconds(end), "ref": text})
        start = end
    left, right = (np.pad(np.concatenate(parts), (0, RATE // 2)) for parts in channels)
    audio = saved(f"calls/{call}", speech.as_heard(left, sessions[0], rng), speech.as_heard(right, sessions[1], rng))
    for turn in turns:
        yield {"call": call, **turn, "condition": condition, "audio_duration": seconds(len(left)), "audio": audio}


def record_calls() -> Iterator[Row]:
    rng = np.random.default_rng(7)
    for call, lines in sections("calls.txt").items():
        yield from record_call(call, lines, rng)


def with_planted_mistake(row: Row) -> Row:
    if row["id"] not in WRONG_ON_PURPOSE:
        return row
    spoken, written = WRONG_ON_PURPOSE[row["id"]]
    if row["ref"].count(spoken) != 1:
        raise ValueError(f"{row['id']} must say {spoken!r} once")
    return row | {"ref": row["ref"].replace(spoken, written), "wrong_on_purpose": f"the audio says “{spoken}”"}


def louder_channel(channels: np.ndarray, word: recognizers.Word) -> str:
    """Whisper gives some words no duration, so at least a tenth of a second counts."""
    first = int(word.start * RATE)
    left, right = np.square(channels[:, first : max(int(word.end * RATE), first + RATE // 10)]).sum(axis=1)
    return "left" if left > right else "right"


def transcribe(clip: str, audio: str, arm: str, *, with_speakers: bool = False) -> Row:
    opus = (DEMO / audio).read_bytes()
    heard = recognizers.hear(arm, opus)
    words = [
        {
            "word": word.text.strip(),
            "start": round(word.start, 2),
            "end": round(word.end, 2),
            "prob": round(word.prob, 2),
        }
        for word in heard.words
    ]
    if with_speakers:
        channels = speech.decode(opus)
        for entry, word in zip(words, heard.words, strict=True):
            entry["speaker"] = louder_channel(channels, word)
    text = "".join(word.text for word in heard.words).strip()
    print(arm, clip, text[:80], flush=True)
    return {"id": clip, "text": text, "latency": round(heard.processor_seconds, 3), "words": words}


def write_rows(name: str, rows: Iterable[Row]) -> None:
    lines = [json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows]
    (DEMO / name).write_text("".join(lines), encoding="utf-8")


def main() -> None:
    shutil.rmtree(DEMO / "audio", ignore_errors=True)
    clips, turns = list(record_sentences()), list(record_calls())
    write_rows("manifest.jsonl", map(with_planted_mistake, clips))
    write_rows("calls.jsonl", turns)

    calls = {turn["call"]: turn["audio"] for turn in turns}
    of_clips = []
    for arm in recognizers.MODELS:
        of_clips += [{"arm": arm, **transcribe(clip["id"], clip["audio"], arm)} for clip in clips]
        of_calls = [transcribe(call, audio, arm, with_speakers=True) for call, audio in calls.items()]
        write_rows("results.jsonl", of_clips)
        write_rows(f"calls-{arm}.jsonl", of_calls)
    sizes = [f"{arm},{recognizers.parameters(arm)}\n" for arm in recognizers.MODELS]
    (DEMO / "arms.csv").write_text("".join(["arm,parameters\n", *sizes]), encoding="utf-8")


if __name__ == "__main__":
    main()
