"""The demo's arms: what each makes of an Opus file, how long that takes, and how large each is."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import ctranslate2
import numpy as np
import torch
import transformers
from faster_whisper import WhisperModel
from remember import WORK, remembered
from speech import RATE, decode

MODELS = {
    "whisper-tiny": "openai/whisper-tiny",
    "wav2vec2-base-960h": "facebook/wav2vec2-base-960h",
    "whisper-base": "openai/whisper-base",
    "whisper-small": "openai/whisper-small",
}
# wav2vec 2.0 was trained on single utterances, so it hears a long recording in pieces of this many samples.
SHORTEST_PIECE, LONGEST_PIECE = 10 * RATE, 20 * RATE


class Word(NamedTuple):
    """`text` starts with a space, unless it continues the word before it, as the "-up" of "follow-up" does."""

    text: str
    start: float
    end: float
    prob: float


class Heard(NamedTuple):
    words: list[Word]
    processor_seconds: float


Recognizer = Callable[[np.ndarray], list[Word]]


def _whisper(name: str) -> Recognizer:
    folder = WORK / name
    if not folder.exists():
        converter = ctranslate2.converters.TransformersConverter(name, copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8")
    model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)

    def recognize(samples: np.ndarray) -> list[Word]:
        segments, _ = model.transcribe(samples, language="en", beam_size=1, best_of=1, word_timestamps=True)
        return [Word(each.word, each.start, each.end, each.probability) for own in segments for each in own.words]

    return recognize


def _pieces(samples: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each piece's first sample and its end, which is in the quietest fifth of a second."""
    start, step = 0, RATE // 5
    while len(samples) - start > LONGEST_PIECE:
        levels = samples[start + SHORTEST_PIECE : start + LONGEST_PIECE].reshape(-1, step).std(axis=1)
        end = start + SHORTEST_PIECE + int(levels.argmin()) * step + step // 2
        yield start, end
        start = end
    yield start, len(samples)


def _wav2vec2(name: str) -> Recognizer:
    torch.set_num_threads(1)
    processor = transformers.Wav2Vec2Processor.from_pretrained(name)
    model = transformers.Wav2Vec2ForCTC.from_pretrained(name)
    blank, space = processor.tokenizer.pad_token, processor.tokenizer.word_delimiter_token
    frame_seconds = model.config.inputs_to_logits_ratio / RATE

    @torch.inference_mode()
    def words_in(samples: np.ndarray, offset: float) -> Iterator[Word]:
        """Greedy CTC decoding. A word is as sure as its least sure letter."""
        values = processor(samples, sampling_rate=RATE, return_tensors="pt").input_values
        probs, best = model(values).logits[0].softmax(-1).max(-1)
        letters = processor.tokenizer.convert_ids_to_tokens(best.tolist())
        runs = [list(run) for letter, run in groupby(range(len(letters)), letters.__getitem__) if letter != blank]
        for is_space, group in groupby(runs, lambda run: letters[run[0]] == space):
            if not is_space:
                word = list(group)
                start, end = (offset + frame * frame_seconds for frame in (word[0][0], word[-1][-1] + 1))
                text = "".join(letters[run[0]] for run in word)
                yield Word(f" {text}", start, end, min(probs[run].max().item() for run in word))

    def recognize(samples: np.ndarray) -> list[Word]:
        return [word for start, end in _pieces(samples) for word in words_in(samples[start:end], start / RATE)]

    return recognize


@lru_cache(maxsize=1)
def _recognizer(arm: str) -> Recognizer:
    load = _whisper if arm.startswith("whisper") else _wav2vec2
    recognize = load(MODELS[arm])
    # The first request pays for setting up, which is no part of a latency.
    recognize(np.zeros(RATE, np.float32))
    return recognize


@remembered
def hear(arm: str, opus: bytes) -> Heard:
    """The arm hears the channels mixed into one."""
    recognize, samples = _recognizer(arm), decode(opus).mean(axis=0)
    ctranslate2.set_random_seed(7)
    # On one thread this is the wall time, less any wait for a core that other programs use.
    started = time.process_time()
    words = recognize(samples)
    return Heard(words, time.process_time() - started)


@remembered
def parameters(arm: str) -> int:
    load = transformers.WhisperForConditionalGeneration if arm.startswith("whisper") else transformers.Wav2Vec2ForCTC
    return load.from_pretrained(MODELS[arm]).num_parameters()
