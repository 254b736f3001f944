"""The names that people give to columns and files, each list in order of preference."""

import re
from collections.abc import Iterable, Sequence

ID = (
    "id",
    "utt_id",
    "utterance_id",
    "uttid",
    "utt",
    "cut_id",
    "segment_id",
    "sample_id",
    "clip_id",
    "audio_id",
    "file_id",
    "key",
)
AUDIO = (
    "audio",
    "audio_filepath",
    "audio_path",
    "audio_file",
    "path",
    "file",
    "filename",
    "file_name",
    "filepath",
    "wav",
    "wav_filename",
)
REF = (
    "ref",
    "reference",
    "references",
    "ref_text",
    "reference_text",
    "ground_truth",
    "groundtruth",
    "truth",
    "gold",
    "target",
)
HYP = (
    "hyp",
    "hypothesis",
    "pred_text",
    "prediction",
    "predictions",
    "predicted",
    "predicted_text",
    "pred",
    "hyp_text",
    "output",
    "asr",
)
# The reference in some files and the output in others.
TEXT = ("text", "sentence", "transcript", "transcription", "normalized_text")
ARM = ("arm", "system", "model", "model_name", "engine")
SPEAKER = ("speaker", "speaker_id", "spk", "spk_id", "client_id", "talker")
RECORDING = ("recording", "recording_id", "call", "call_id", "session", "session_id", "conversation", "conversation_id")
LANGUAGE = ("language", "lang", "locale")

KNOWN = frozenset((*ID, *AUDIO, *REF, *HYP, *TEXT, *ARM, *SPEAKER))
_REFERENCE_FILE = re.compile(
    r"(?<![a-z])(refs?|references?|truth|groundtruth|gold|gt|manifest|supervisions?|human)(?![a-z])|\.stm$|\.trans\.txt$|^text$"
)


def canonical(name: str) -> str:
    """ "Utterance ID" as `utterance_id`."""
    return "_".join(name.lower().replace("-", " ").split())


def find(columns: Iterable[str], names: Sequence[str]) -> str | None:
    by_canonical = {canonical(column): column for column in reversed(list(columns))}
    return next((by_canonical[name] for name in names if name in by_canonical), None)


def suggests_references(file_name: str) -> bool:
    return _REFERENCE_FILE.search(file_name.lower().rpartition("/")[2]) is not None
