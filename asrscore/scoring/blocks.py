"""The groups of utterances whose errors are correlated."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asrscore.corpus import Corpus
from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.stats.spread import MIN_BLOCKS, Indexes

UTTERANCE, ID_PREFIX, AUDIO = "utterance", "id prefix", "audio"

_SEPARATOR = re.compile(r"[-_/@]")
_MAX_PREFIX_PARTS = 8
# Fewer groups of ids are more often days or conditions than speakers.
_MANY_PREFIXES = 12
_GENERIC_SPEAKER = re.compile(
    r"((speaker|spkr?|ch|channel|s)[ _-]?)?(\d{1,2}|[a-z])|agent|customer|doctor|patient|", re.I
)


@dataclass(frozen=True, eq=False)
class Blocks:
    """`name` says what the blocks are, such as "speaker". `labels` and `index` give each utterance's block."""

    name: str
    labels: Sequence[str]
    index: Indexes

    @property
    def count(self) -> int:
        return int(self.index.max(initial=-1)) + 1

    @classmethod
    def of(cls, name: str, labels: Sequence[str]) -> Blocks:
        """An utterance with no label is a block of its own."""
        numbers: dict[str | int, int] = {}
        return cls(
            name,
            labels,
            np.array([numbers.setdefault(label or at, len(numbers)) for at, label in enumerate(labels)], dtype=np.intp),
        )


def id_prefixes(ids: Sequence[str], enough: int = MIN_BLOCKS) -> list[str] | None:
    """The shortest prefix that makes `enough` groups, or else any groups, of two utterances or more on average."""
    parts = [_SEPARATOR.split(utterance, _MAX_PREFIX_PARTS)[:-1] for utterance in ids]
    few = None
    for length in range(1, min(map(len, parts)) + 1):
        prefixes = ["-".join(own[:length]) for own in parts]
        groups = len(set(prefixes))
        if groups > len(ids) / 2:
            break
        if groups >= enough:
            return prefixes
        if few is None and groups > 1:
            few = prefixes
    return few


def _by_field(corpus: Corpus, usual_names: Sequence[str]) -> Blocks | None:
    """Blocks by the metadata field that has one of these names, if there is one."""
    field = names.find([name for name, values in corpus.meta.items() if any(values)], usual_names)
    return Blocks.of(field, corpus.meta[field]) if field else None


def _by_recording(corpus: Corpus) -> Blocks | None:
    """Blocks by a field for recordings, or else by the audio files that utterances share."""
    if by_field := _by_field(corpus, names.RECORDING):
        return by_field
    has_shared_audio = any(corpus.audio) and len(set(corpus.audio)) <= len(corpus.ids) / 2
    return Blocks.of(AUDIO, corpus.audio) if has_shared_audio else None


def _by_prefix(corpus: Corpus, enough: int = _MANY_PREFIXES) -> Blocks | None:
    prefixes = id_prefixes(corpus.ids, enough)
    return Blocks.of(ID_PREFIX, prefixes) if prefixes else None


def _are_numbered_within(speakers: Blocks, recordings: Blocks) -> bool:
    """Whether each recording has its own "0" and "1", or its own agent and customer."""
    pairs = set(zip(recordings.labels, speakers.labels, strict=True))
    commonest = max(Counter(speaker for _, speaker in pairs).values())
    is_generic = all(_GENERIC_SPEAKER.fullmatch(speaker) for _, speaker in pairs)
    has_several = len(pairs) > 1.3 * recordings.count
    return commonest > max(recordings.count / 2, 1) and (is_generic or (has_several and recordings.name != ID_PREFIX))


def _usual_blocks(corpus: Corpus) -> Blocks | None:
    """What `auto` resamples by: speakers, or else recordings, or else the prefixes of ids. None for utterances."""
    speakers, recordings = _by_field(corpus, names.SPEAKER), _by_recording(corpus)
    if speakers:
        if not recordings and speakers.count < _MANY_PREFIXES:
            recordings = _by_prefix(corpus, MIN_BLOCKS)
        return recordings if recordings and _are_numbered_within(speakers, recordings) else speakers
    if recordings:
        return recordings
    prefixes = _by_prefix(corpus)
    return prefixes if prefixes and prefixes.count >= _MANY_PREFIXES else None


def block_identities(corpus: Corpus, blocks: Blocks | None, firsts: Indexes) -> Indexes:
    """A number for each block, given its first utterance, that the same block has in another set.

    Sets that were split from one share their speakers. Elsewhere a label may be anybody's, so only the same references
    show the same block, as in a clean and a noisy set.
    """
    seen: Counter[object] = Counter()
    numbers = []
    for at in firsts.tolist():
        label = blocks.labels[at] if blocks and blocks.name != UTTERANCE else ""
        key = (label, corpus.part_of) if label and corpus.part_of else (label, corpus.refs[at])
        seen[key] += 1
        numbers.append(hash((key, seen[key])))
    return np.array(numbers, dtype=np.intp)


def other_blockings(corpus: Corpus) -> list[str]:
    """The choices of `block` that are worth trying."""
    found = (_by_field(corpus, names.SPEAKER), _by_recording(corpus), _by_prefix(corpus, MIN_BLOCKS))
    return [*(each.name for each in found if each and each.count >= MIN_BLOCKS), UTTERANCE]


def blocks_of(corpus: Corpus, choice: str) -> Blocks:
    """The blocks that the setting `block` asks for."""
    by_utterance = Blocks(UTTERANCE, corpus.ids, np.arange(len(corpus.ids)))
    if choice == UTTERANCE:
        return by_utterance
    if choice == "auto":
        return _usual_blocks(corpus) or by_utterance
    if field := names.find(corpus.meta, [names.canonical(choice)]):
        return Blocks.of(field, corpus.meta[field])
    if choice == AUDIO and any(corpus.audio):
        return Blocks.of(AUDIO, corpus.audio)
    if names.canonical(choice) == names.canonical(ID_PREFIX) and (prefixes := _by_prefix(corpus, MIN_BLOCKS)):
        return prefixes
    choices = dict.fromkeys([*other_blockings(corpus), *corpus.meta])
    raise InputError(f"there is no field {choice!r} to resample by; choose from {quoted(choices, 20)}")
