"""Rebuild the bundled demo: speak sentences.txt, degrade the audio, transcribe it with four models.

    python -m venv build/demo && build/demo/bin/pip install -r scripts/demo/requirements.txt
    build/demo/bin/python scripts/demo/build.py

The models hear the Opus clips that ship, so a listener hears what they heard.
"""

import io
import json
import re
import subprocess
import wave
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import torch
import transformers
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy import signal

HERE = Path(__file__).parent
DEMO = HERE.parents[1] / "asrscore" / "demo"
RATE = 16_000
CONDITIONS = ("clean", "noisy", "telephone")
# speaker: (accent, Piper model or espeak-ng voice)
PIPER_VOICES = {
    "piper-ljspeech": ("American", "en/en_US/ljspeech/medium/en_US-ljspeech-medium"),
    "piper-john": ("American", "en/en_US/john/medium/en_US-john-medium"),
    "piper-cori": ("British", "en/en_GB/cori/high/en_GB-cori-high"),
}
ESPEAK_VOICES = {
    "espeak-us-m": ("American", "en-us+m3"),
    "espeak-us-f": ("American", "en-us+f3"),
    "espeak-nyc": ("American", "en-us-nyc"),
    "espeak-gb-m": ("British", "en-gb"),
    "espeak-rp-f": ("British", "en-gb-x-rp+f2"),
    "espeak-scotland-m": ("Scottish", "en-gb-scotland"),
    "espeak-scotland-f": ("Scottish", "en-gb-scotland+f4"),
    "espeak-lancaster": ("Northern English", "en-gb-x-gbclan"),
    "espeak-midlands": ("West Midlands", "en-gb-x-gbcwmd"),
    "espeak-caribbean-m": ("Caribbean", "en-029"),
    "espeak-caribbean-f": ("Caribbean", "en-029+f2"),
}
Words = list[dict[str, Any]]


def sentences() -> Iterator[tuple[str, str]]:
    domain = ""
    for line in (HERE / "sentences.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("[["):
            domain = line.strip("[]")
        elif not line.startswith("#"):
            yield domain, line


@cache
def piper_voice(model: str) -> PiperVoice:
    files = [hf_hub_download("rhasspy/piper-voices", model + end) for end in (".onnx", ".onnx.json")]
    return PiperVoice.load(*files)


def speak(text: str, speaker: str) -> np.ndarray:
    spoken = re.sub(r"[)~]", ",", text).replace("(", "")
    sound = io.BytesIO()
    if speaker in PIPER_VOICES:
        with wave.open(sound, "wb") as out:
            piper_voice(PIPER_VOICES[speaker][1]).synthesize_wav(spoken, out)
    else:
        command = ["espeak-ng", "-v", ESPEAK_VOICES[speaker][1], "-s", "155", "--stdout", spoken]
        sound.write(subprocess.run(command, capture_output=True, check=True).stdout)
    samples, rate = soundfile.read(io.BytesIO(sound.getvalue()))
    return np.pad(signal.resample_poly(samples, RATE, rate), RATE // 5)


def noise(length: int, rng: np.random.Generator) -> np.ndarray:
    rumble = signal.lfilter([1], [1, -0.9], rng.standard_normal(length))
    return rumble / rumble.std()


def degrade(samples: np.ndarray, condition: str, rng: np.random.Generator) -> np.ndarray:
    if condition == "noisy":
        samples = samples + noise(len(samples), rng) * samples.std() * 10 ** (-10 / 20)
    if condition == "telephone":
        band = signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos")
        samples = np.tanh(2 * signal.sosfilt(band, samples))
    return 0.8 * samples / np.abs(samples).max()


def save_clip(clip_id: str, samples: np.ndarray) -> dict[str, Any]:
    name = f"audio/{clip_id}.opus"
    source = ["-f", "f32le", "-ar", str(RATE), "-i", "-"]
    target = ["-c:a", "libopus", "-b:a", "16k", "-bitexact", str(DEMO / name)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *target], input=samples.astype("<f4").tobytes(), check=True)
    return {"duration": round(len(samples) / RATE, 2), "audio": name}


def load_clip(name: str) -> np.ndarray:
    command = ["ffmpeg", "-v", "error", "-i", str(DEMO / name), "-f", "f32le", "-ar", str(RATE), "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4")


def record() -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng(7)
    voices = PIPER_VOICES | ESPEAK_VOICES
    rota = [*PIPER_VOICES] * 3 + [*ESPEAK_VOICES]
    for number, (domain, line) in enumerate(sentences()):
        speaker, condition = rota[number % len(rota)], CONDITIONS[number // len(rota) % len(CONDITIONS)]
        clip_id, text = f"{domain}-{number + 1:03}", line.replace("*", "")
        yield {
            "id": clip_id,
            "ref": text,
            "speaker": speaker,
            "accent": voices[speaker][0],
            "domain": domain,
            "condition": condition,
            "terms": re.findall(r"\*(.+?)\*", line),
            **save_clip(clip_id, degrade(speak(text, speaker), condition, rng)),
        }
    for number, level in enumerate((0, 0, 0.002, 0.02, 0.05, 0.1), start=1):
        clip_id = f"no-speech-{number}"
        yield {
            "id": clip_id,
            "ref": "[noise]" if level > 0.01 else "",
            "speaker": "nobody",
            "accent": "none",
            "domain": "no speech",
            "condition": "noisy" if level > 0.01 else "clean",
            "terms": [],
            **save_clip(clip_id, level * noise(RATE * (2 + number % 3), rng)),
        }


def join_pieces(pieces: list[tuple[str, float]]) -> Words:
    """Words from pieces that open a word with a space; a word is as sure as its least sure piece."""
    words: Words = []
    for piece, prob in pieces:
        if piece.startswith(" ") or not words:
            words.append({"word": "", "prob": 1.0})
        words[-1]["word"] += piece.strip()
        if any(map(str.isalnum, piece)):
            words[-1]["prob"] = min(words[-1]["prob"], round(prob, 2))
    return [word for word in words if word["word"]]


def whisper(name: str) -> Callable[[np.ndarray], tuple[str, Words]]:
    processor = transformers.WhisperProcessor.from_pretrained(name)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(name)

    def transcribe(samples: np.ndarray) -> tuple[str, Words]:
        features = processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
        out = model.generate(
            features, language="en", max_new_tokens=96, return_dict_in_generate=True, output_scores=True
        )
        tokens = out.sequences[0, -len(out.scores) :]
        pieces = [
            (processor.decode([token], skip_special_tokens=True), step[0].softmax(-1)[token].item())
            for token, step in zip(tokens, out.scores, strict=True)
        ]
        return processor.decode(tokens, skip_special_tokens=True).strip(), join_pieces(pieces)

    return transcribe


def wav2vec2(name: str) -> Callable[[np.ndarray], tuple[str, Words]]:
    processor = transformers.Wav2Vec2Processor.from_pretrained(name)
    model = transformers.Wav2Vec2ForCTC.from_pretrained(name)

    def transcribe(samples: np.ndarray) -> tuple[str, Words]:
        values = processor(samples, sampling_rate=RATE, return_tensors="pt").input_values
        probs, frames = model(values).logits[0].softmax(-1).max(-1)
        letters = processor.tokenizer.convert_ids_to_tokens(frames.tolist())
        pieces = [
            (letter.replace("|", " "), prob)
            for letter, before, prob in zip(letters, ["", *letters], probs.tolist(), strict=False)
            if letter not in (before, processor.tokenizer.pad_token)
        ]
        return processor.decode(frames), join_pieces(pieces)

    return transcribe


def transcribe_all(manifest: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for name, load in (
        ("openai/whisper-tiny", whisper),
        ("facebook/wav2vec2-base-960h", wav2vec2),
        ("openai/whisper-base", whisper),
        ("openai/whisper-small", whisper),
    ):
        transcribe = load(name)
        for row in manifest:
            with torch.inference_mode():
                text, words = transcribe(load_clip(row["audio"]))
            yield {"arm": name.split("/")[1], "id": row["id"], "text": text, "words": words}


def write_rows(name: str, rows: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    written = []
    with (DEMO / name).open("w", encoding="utf-8", buffering=1) as out:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=out)
            written.append(row)
    return written


if __name__ == "__main__":
    (DEMO / "audio").mkdir(parents=True, exist_ok=True)
    write_rows("results.jsonl", transcribe_all(write_rows("manifest.jsonl", record())))
