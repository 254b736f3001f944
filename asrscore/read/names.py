"""The names that people give to columns and files, and the words that such names are made of.

Each tuple lists whole names in order of preference. Each set holds words that count anywhere in a name.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _times(text: str) -> tuple[str, ...]:
    return tuple(name + unit for name in text.split() for unit in ("", "_s", "_sec", "_secs", "_seconds", "_ms"))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ID = _names("id utt_id utterance_id uttid utt cut_id segment_id sample_id clip_id audio_id file_id key")
AUDIO = _names("audio audio_filepath audio_path audio_file path file filename file_name filepath wav wav_filename")
REF = _names("ref reference references ref_text reference_text ground_truth groundtruth truth gold target")
HYP = _names("hyp hypothesis pred_text prediction predictions predicted predicted_text pred hyp_text output asr")
# The reference in some files and the output in others.
TEXT = _names("text sentence transcript transcription normalized_text txt")
ARM = _names("arm system model model_name engine")
SPEAKER = _names("speaker speaker_id spk spk_id client_id talker")
RECORDING = _names("recording recording_id call call_id session session_id conversation conversation_id")
TEST_SET = _names("set test_set testset dataset corpus split subset")
LANGUAGE = _names("language lang locale")
START = _times("offset start start_time begin begin_time")
END = _times("end end_time stop")
DURATION = _times("duration")
AUDIO_DURATION = _times("audio_duration audio_length duration")
TERM = _names("term terms key_term keyterm keyword phrase word")
TERM_GROUP = _names("group category type class")

KNOWN = frozenset((*ID, *AUDIO, *REF, *HYP, *TEXT, *ARM, *SPEAKER))

REFERENCE_WORDS = _words(
    "ref refs reference references truth truths groundtruth gold golden gt expected referenz referencia"
)
# These yield to the former: beside `expected`, `actual` is the output, and beside `reference`, `human` is an arm.
LIKELY_REFERENCE_WORDS = _words("human manual target targets tgt label labels actual correct true")
REFERENCE_FILE_WORDS = _words("manifest manifests supervision supervisions cuts")
OUTPUT_WORDS = _words(
    "hyp hyps hypothesis hypotheses pred preds prediction predictions predicted output outputs recognized decoded"
)
SYSTEM_WORDS = _words(
    "whisper whisperx deepgram assemblyai speechmatics elevenlabs gladia soniox voxtral vosk parakeet wav2vec"
)
# These also occur in the names of data sets.
LIKELY_OUTPUT_WORDS = _words(
    """asr stt result results out decode baseline finetuned
    google azure aws amazon openai gemini gpt rev kaldi nemo canary conformer"""
)
TEXT_WORDS = _words("text txt sentence transcript transcripts transcription transcriptions")
NORMALIZED_WORDS = _words("norm normed normalized normalised clean cleaned lower scored")
FORM_WORDS = NORMALIZED_WORDS | _words("raw orig original verbatim unnormalized")
# Text about an utterance, which may well quote it.
CONTEXT_WORDS = _words(
    """prompt initial context terms term key keywords keyword rare words tokens entities phonemes translation
    note notes comment comments diff alignment errors previous prev next title description"""
)
MEASURE_WORDS = _words(
    """wer cer mer wil score scores conf confidence prob probability logprob latency time duration seconds sec ms rtf
    rtfx len length count num samples rate snr cost price size start end offset timestamp timestamps"""
)
# How long an output took, from the surest word on. From `time` on, they may also speak of the audio or of a date.
_LATENCY_WORDS = _names("latency processing inference elapsed runtime time seconds secs sec ms")
_ABOUT_AUDIO = _words("start end begin stop offset audio clip speech length duration created date stamp")
_NOT_A_WHOLE_TIME = _words("first ttft ttfb factor per load queue")
# Two rows that differ in one of these are two recordings, though their ids and references may be the same.
CLIP_WORDS = _words("speaker spk talker client participant subject user reader voice gender sex age accent samples")
FIELD_WORDS = _words(
    """id lang language locale audio path file filename dir folder url status mode model engine system source name
    version type format intent error"""
)
ARM_WORDS = _words(
    "asr provider supplier vendor service api backend config checkpoint variant version run experiment method mode"
)
RETRY_WORDS = _words("attempt attempts retry retries try status error date")
PAPERWORK_WORDS = _words(
    """readme instructions license licence notice changelog notes todo log logs config settings summary report
    metadata metrics stats errs requirements terms keyterms keywords glossary"""
)

_PUNCTUATION = re.compile(r"[-()\[\]]")
_WORD = re.compile(r"[Ww]av2[Vv]ec|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")


@lru_cache(maxsize=1024)
def canonical(name: str) -> str:
    """ "Utterance ID" as `utterance_id`, and "Start (s)" as `start_s`."""
    return "_".join(_PUNCTUATION.sub(" ", name.lower()).split())


@lru_cache(maxsize=1024)
def words(name: str) -> frozenset[str]:
    """The words and numbers in a name, in lower case.

    >>> sorted(words("groundTruth_v2 (RAW)"))
    ['2', 'ground', 'raw', 'truth', 'v']
    """
    return frozenset(map(str.lower, _WORD.findall(name)))


def latencies(columns: Iterable[str]) -> list[str]:
    """The columns that are named as the time that an output took, surest first.

    >>> latencies(["start_time", "time", "time_to_first_token", "Latency (ms)"])
    ['Latency (ms)', 'time']
    """

    def rank(column: str) -> int | None:
        own = words(column)
        place = next((at for at, word in enumerate(_LATENCY_WORDS) if word in own), None)
        is_doubtful = place is not None and place >= _LATENCY_WORDS.index("time") and own & _ABOUT_AUDIO
        return None if is_doubtful or own & _NOT_A_WHOLE_TIME else place

    ranked = ((place, len(column), column) for column in columns if (place := rank(column)) is not None)
    return [column for _, _, column in sorted(ranked)]


def find(columns: Iterable[str], names: Sequence[str]) -> str | None:
    """The column that has the earliest of the names, which are given in their `canonical` form.

    >>> find(["Sentence", "Text", "Speaker ID"], TEXT)
    'Text'
    """
    return next(iter(find_all(columns, names)), None)


def find_all(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that have one of the names, in the names' order."""
    by_canonical = {canonical(column): column for column in reversed(list(columns))}
    return [by_canonical[name] for name in names if name in by_canonical]
