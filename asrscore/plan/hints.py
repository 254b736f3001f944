"""What the names of a file and its folders say about its role."""

import re
from collections.abc import Iterable
from enum import IntEnum

from asrscore.read import names

_SUFFIX = re.compile(r"(\.[a-z]\w{1,6})+$", re.IGNORECASE)
_NEUTRAL_WORDS = (
    names.TEXT_WORDS | names.FORM_WORDS | {"ground", "standard", "test", "dev", "val", "all", "final", "v", "y", "str"}
)


class Hint(IntEnum):
    """What a name suggests, on a scale: below `NONE` it points to outputs, and above it to references."""

    OUTPUTS = -3
    A_SYSTEM = -2
    LIKELY_OUTPUTS = -1
    NONE = 0
    LIKELY_REFERENCES = 1
    REFERENCES = 2


def hint_of(name: str) -> Hint:
    """What the name of a file, a folder or a column suggests.

    >>> [hint_of(name).name for name in ("pred_manifest", "asr_reference", "whisper-small", "calls")]
    ['OUTPUTS', 'REFERENCES', 'A_SYSTEM', 'NONE']
    """
    words = names.words(name)
    if words & names.OUTPUT_WORDS:
        return Hint.OUTPUTS
    if words & names.REFERENCE_WORDS:
        # `whisper_ref_prompt` may be either.
        return Hint.NONE if words & (names.SYSTEM_WORDS | {"decode", "prompt"}) else Hint.REFERENCES
    if words & names.SYSTEM_WORDS:
        return Hint.A_SYSTEM
    if words & names.LIKELY_OUTPUT_WORDS:
        return Hint.LIKELY_OUTPUTS
    # `target_speaker` and `true_case` are arms.
    is_likely = words & (names.REFERENCE_FILE_WORDS | {"human"}) or names_only_references(name)
    return Hint.LIKELY_REFERENCES if is_likely else Hint.NONE


def names_only_references(name: str) -> bool:
    """Such as `ground_truth.txt` or `manual_transcripts_v2`, and not `gold_price.txt`."""
    words, own = names.words(_SUFFIX.sub("", name)), names.REFERENCE_WORDS | names.LIKELY_REFERENCE_WORDS
    return bool(words & own) and all(word in own or word in _NEUTRAL_WORDS or word.isdigit() for word in words)


def suggests_references(name: str) -> bool:
    return hint_of(name) > Hint.NONE


def hint_of_path(path: str, others: Iterable[str]) -> Hint:
    """That of the file's name, or else of its nearest folder with one. A folder that holds all the files has none."""
    parts = path.split("/")
    shared = min((_shared_folders(parts, other.split("/")) for other in others if other != path), default=0)
    own, *folders = reversed(parts[shared:])
    # A folder called `human_eval` or `manifests` holds outputs too.
    folders = [folder for folder in folders if names_only_references(folder) or _names_outputs(folder)]
    hints = [hint for hint in map(hint_of, (own, *folders)) if hint]
    # In `reference/whisper_demo.txt`, the role outranks the system.
    return next((hint for hint in hints if hint in (Hint.REFERENCES, Hint.OUTPUTS)), hints[0] if hints else Hint.NONE)


def _names_outputs(folder: str) -> bool:
    """Kaldi's runs lie in `exp/…/decode…`."""
    return hint_of(folder) == Hint.OUTPUTS or "decode" in names.words(folder)


def _shared_folders(parts: list[str], other: list[str]) -> int:
    pairs = zip(parts[:-1], other[:-1], strict=False)
    return next((at for at, (own, theirs) in enumerate(pairs) if own != theirs), min(len(parts), len(other)) - 1)


def is_paperwork(stem: str) -> bool:
    """Whether a file is named as a log, a report or the like, such as `run_log` or `wer-summary-test`."""
    return bool(names.words(stem) & names.PAPERWORK_WORDS) or names.canonical(stem) == "read_me"


def is_only_paperwork(stem: str) -> bool:
    """As `is_paperwork`, and no recording would be called so, as one might be `weather_report`."""
    return is_paperwork(stem) and names.words(stem) <= names.PAPERWORK_WORDS | names.TEXT_WORDS | {"run", "eval", "wer"}
