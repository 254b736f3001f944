"""Synthetic speech, the conditions that it is heard in, and its Opus files."""

import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice, SynthesisConfig
from remember import remembered
from scipy import signal

RATE = 16_000
# With the range of each one's signal-to-noise ratio, in dB.
CONDITIONS = {"clean": (40, 50), "noisy": (10, 16), "telephone": (20, 30), "reverberant": (22, 30)}
# By the number of channels.
BIT_RATES = {1: "20k", 2: "32k"}


class Voice(NamedTuple):
    accent: str
    model: str


VOICES = {
    "ljspeech": Voice("American", "en/en_US/ljspeech/medium/en_US-ljspeech-medium"),
    "john": Voice("American", "en/en_US/john/medium/en_US-john-medium"),
    "cori": Voice("British", "en/en_GB/cori/high/en_GB-cori-high"),
}


class Session(NamedTuple):
    """One voice at one pace in one place. `length_scale` above 1 is slower."""

    voice: str
    condition: str
    length_scale: float
    snr_db: float
    reverb_seconds: float

    @classmethod
    def drawn(cls, voice: str, condition: str, rng: np.random.Generator) -> Session:
        reverb_seconds = rng.uniform(0.4, 0.7) if condition == "reverberant" else 0
        length_scale, snr_db = round(rng.uniform(1.1, 1.22), 2), rng.uniform(*CONDITIONS[condition])
        return cls(voice, condition, length_scale, snr_db, reverb_seconds)


@cache
def _piper(voice: str) -> PiperVoice:
    files = [hf_hub_download("rhasspy/piper-voices", VOICES[voice].model + end) for end in (".onnx", ".onnx.json")]
    piper = PiperVoice.load(*files)
    one_thread = onnxruntime.SessionOptions()
    one_thread.intra_op_num_threads = 1
    piper.session = onnxruntime.InferenceSession(files[0], one_thread)
    return piper


@remembered
def speak(text: str, voice: str, length_scale: float) -> np.ndarray:
    """At a level of 1 RMS. Piper samples its speech, so no two takes are the same."""
    spoken = re.sub(r"\((\w+)\)", r"\1,", text)
    # With their default variation these voices slur, and the errors would be theirs and not the recognizers'.
    steady = SynthesisConfig(length_scale=length_scale, noise_scale=0.4, noise_w_scale=0.3)
    sentences = list(_piper(voice).synthesize(spoken, steady))
    rate = sentences[0].sample_rate
    pause = np.zeros(rate // 4)
    parts = [part for sentence in sentences for part in (pause, sentence.audio_float_array)]
    samples = signal.resample_poly(np.concatenate(parts[1:]), RATE, rate)
    return samples / samples.std()


def noise(length: int, rng: np.random.Generator) -> np.ndarray:
    """A rumble like that of traffic or a fan, at a level of 1 RMS."""
    rumble = signal.lfilter([1], [1, -0.9], rng.standard_normal(length))
    return rumble / rumble.std()


def _in_a_room(samples: np.ndarray, reverb_seconds: float, rng: np.random.Generator) -> np.ndarray:
    """The reflections fade by 60 dB in `reverb_seconds`, and have a third of the energy of the direct sound."""
    times = np.arange(int(reverb_seconds * RATE)) / RATE
    response = rng.standard_normal(len(times)) * 10 ** (-3 * times / reverb_seconds)
    response *= np.sqrt(1 / 3) / np.linalg.norm(response)
    response[0] = 1
    return signal.fftconvolve(samples, response / np.linalg.norm(response))[: len(samples)]


def as_heard(samples: np.ndarray, session: Session, rng: np.random.Generator) -> np.ndarray:
    if session.reverb_seconds:
        samples = _in_a_room(samples, session.reverb_seconds, rng)
    samples = samples + noise(len(samples), rng) * 10 ** (-session.snr_db / 20)
    if session.condition == "telephone":
        band = signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos")
        samples = np.tanh(signal.sosfilt(band, samples) / 4) * 4
    return samples


def save(path: Path, channels: Sequence[np.ndarray]) -> None:
    source = ["-f", "f32le", "-ar", str(RATE), "-ac", str(len(channels)), "-i", "-"]
    target = ["-c:a", "libopus", "-b:a", BIT_RATES[len(channels)], "-bitexact", str(path)]
    frames = np.column_stack(channels).astype("<f4").tobytes()
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *target], input=frames, check=True)


def decode(opus: bytes) -> np.ndarray:
    """A row for each of two channels, which are the same if the file has one."""
    command = ["ffmpeg", "-v", "error", "-i", "-", "-f", "f32le", "-ar", str(RATE), "-ac", "2", "-"]
    frames = subprocess.run(command, input=opus, capture_output=True, check=True).stdout
    return np.frombuffer(frames, "<f4").reshape(-1, 2).T
