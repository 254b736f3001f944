"""Matching audio files to utterances, among uploads or inside the folders that the user named."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from asrscore.corpus.model import Corpus
from asrscore.errors import counted
from asrscore.plan.account import Entry
from asrscore.plan.ids import without_tags
from asrscore.read import names
from asrscore.read.cells import seconds
from asrscore.read.disk import StrPath
from asrscore.read.source import AUDIO_SUFFIXES

# Common Voice keeps its audio in clips/, and LJ Speech in wavs/.
_USUAL_FOLDERS = ("", "clips", "audio", "wav", "wavs")
_DEEPEST_PATH = 12

# A path's folders and stem, in lower case.
_Parts = tuple[str, ...]


@dataclass(frozen=True)
class Upload:
    """An uploaded audio file, in one of a project's batches."""

    batch: str
    name: str


@dataclass(frozen=True)
class Clip:
    """`file` is a path on this machine, or an upload."""

    file: Path | Upload
    start: float = 0
    end: float | None = None


@dataclass(frozen=True)
class Audio:
    """The clip of each utterance that has one, by position, and the files that no utterance has."""

    clips: Mapping[int, Clip]
    unmatched: Sequence[Path | Upload]


def with_audio_root(corpus: Corpus, root: StrPath | None) -> Corpus:
    return replace(corpus, audio_roots=(Path(root).resolve(), *corpus.audio_roots)) if root else corpus


def audio_entries(corpus: Corpus, audio: Audio) -> list[Entry]:
    """For the account of how the files are read: each folder of matched audio, and each file that is not matched."""

    def shown(file: Path | Upload) -> PurePosixPath:
        """Without the folders above its root, which are no business of a page's visitor."""
        if isinstance(file, Upload):
            return PurePosixPath(file.name)
        root = next(root for root in corpus.audio_roots if file.is_relative_to(root))
        return PurePosixPath(file.relative_to(root.parent).as_posix())

    per_folder = Counter(shown(clip.file).parent for clip in audio.clips.values())
    of_all = f"of the {counted(len(corpus.ids), 'utterance')} of {corpus.name!r}"
    return [
        *(Entry(f"{folder}/*", None, "audio", f"it has {count:,} {of_all}") for folder, count in per_folder.items()),
        *(Entry(str(shown(file)), None, "ignored", "it is audio that no utterance has") for file in audio.unmatched),
    ]


def _split(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".", "..")][-_DEEPEST_PATH:]


def _parts(path: str) -> _Parts:
    *folders, name = _split(path.lower()) or [""]
    stem, suffix = os.path.splitext(name)
    return (*folders, stem if suffix in AUDIO_SUFFIXES else name)


def _files_on_disk(roots: Iterable[Path], wanted: Iterable[str]) -> dict[Path, str]:
    """The audio files in the folders that the wanted paths could mean under the roots, each with its name.

    A path written on another machine may fit with its first folders cut off. Nothing outside a root is listed.
    """
    parents = {tuple(_split(path)[:-1]) for path in wanted if "/" in path or "\\" in path}
    inner = {"/".join(parts[start:]) for parts in parents for start in range(len(parts))}
    found = {}
    for root in roots:
        present = {""}
        with suppress(OSError):
            present.update(os.listdir(root))
        folders = (os.path.join(usual, folder) for usual in _USUAL_FOLDERS for folder in ("", *inner))
        for folder in sorted(folder for folder in folders if folder.partition("/")[0] in present):
            with suppress(OSError, ValueError, RuntimeError):
                for name in sorted(os.listdir(root / folder)):
                    is_audio = name.lower().endswith(AUDIO_SUFFIXES) and not name.startswith(".")
                    if is_audio and (file := (root / folder / name).resolve()).is_relative_to(root) and file.is_file():
                        found[file] = f"{root.name}/{folder}/{name}"
    return found


def _without_numbers(folder: str) -> str:
    return re.sub(r"\d+", "0", folder)


def _paired(wanted: Iterable[_Parts], present: Iterable[_Parts]) -> dict[_Parts, _Parts]:
    """Paths are paired by the longest ending that one on each side has, and no other.

    Where the next folder up differs, they are paired only if it merely holds the files, and does not say whose they
    are: `old/a.wav` may have moved to `clips/a.wav`, but `spk1/001.wav` is not `spk2/001.wav`.

    >>> _paired([("old", "a"), ("spk1", "001")], [("clips", "a"), ("spk2", "001")])
    {('old', 'a'): ('clips', 'a')}
    """
    wanted, present = set(wanted), set(present)
    their_folders = {folder for parts in wanted for folder in parts[:-1]}
    pairs: dict[_Parts, _Parts] = {}
    taken = set()
    for kept in range(max(map(len, wanted), default=0), 0, -1):
        uses = Counter(parts[-kept:] for parts in wanted)
        by_ending = defaultdict(list)
        for parts in present:
            by_ending[parts[-kept:]].append(parts)
        for own in wanted - pairs.keys():
            files = by_ending.get(own[-kept:], ())
            if len(own) < kept or uses[own[-kept:]] > 1 or len(files) != 1 or files[0] in taken:
                continue
            if kept < min(len(own), len(files[0])):
                ours, theirs = own[-kept - 1], files[0][-kept - 1]
                if theirs in their_folders or _without_numbers(ours) == _without_numbers(theirs):
                    continue
            pairs[own] = files[0]
            taken.add(files[0])
    return pairs


def _paired_without_tags(wanted: Iterable[_Parts], present: Iterable[_Parts]) -> dict[_Parts, _Parts]:
    """As `_paired`, so that `c1_truth` finds `c1.wav`. The audio keeps any prefix, which may name another set."""
    wanted, present = sorted(wanted), sorted(present)
    keys = without_tags([parts[-1] for parts in wanted], [parts[-1] for parts in present], prefixes=False)
    ours = {(*parts[:-1], stem): parts for parts, stem in zip(wanted, keys.known, strict=True)}
    theirs = {(*parts[:-1], stem): parts for parts, stem in zip(present, keys.wanted, strict=True)}
    return {ours[own]: theirs[other] for own, other in _paired(ours, theirs).items()}


def stretches_of(corpus: Corpus, positions: Sequence[int]) -> list[tuple[float, float | None]]:
    """These utterances' starts and ends in their recordings."""

    def times(wanted: Sequence[str]) -> list[float | None]:
        column = names.find(corpus.meta, wanted)
        return [seconds(corpus.meta[column][at], column) if column else None for at in positions]

    stretches: list[tuple[float, float | None]] = []
    for start, end, duration in zip(times(names.START), times(names.END), times(names.DURATION), strict=True):
        if end is None and start is not None and duration:
            end = start + duration
        stretches.append((start or 0, end))
    return stretches


def match_audio(corpus: Corpus, *batches: Iterable[Upload]) -> Audio:
    """Find each utterance's audio: in the batches of uploads, earliest first, and then under the corpus's roots."""
    groups: list[dict[Path | Upload, str]] = [{upload: upload.name for upload in batch} for batch in batches]
    groups.append(dict(_files_on_disk(corpus.audio_roots, (*corpus.audio, *corpus.ids)).items()))
    clips: dict[int, Clip] = {}
    for files in filter(None, groups):
        clips = _clips(corpus, files) | clips
    used = {clip.file for clip in clips.values()}
    return Audio(clips, [file for files in groups for file in files if file not in used])


def _clips(corpus: Corpus, files: Mapping[Path | Upload, str]) -> dict[int, Clip]:
    """By each utterance's audio path, or else by its id. A file that could be another utterance's is nobody's."""
    named = corpus.audio or [""] * len(corpus.ids)
    present = defaultdict(list)
    for file, name in files.items():
        present[_parts(name)].append(file)
    paths, ids = [_parts(path) for path in named], list(map(_parts, corpus.ids))
    by_path = _paired(set(paths) - {("",)}, present)
    free = present.keys() - by_path.values()
    by_id = _paired(ids, free)
    if corpus.ids_are_files and free and 2 * len(by_id) < min(len(ids), len(free)):
        by_id = _paired_without_tags(ids, free) | by_id
    stretches = stretches_of(corpus, range(len(corpus.ids)))
    distinct = set(zip(named, stretches, corpus.refs, strict=True))
    reference_counts = Counter((path, stretch) for path, stretch, _ in distinct)
    clips = {}
    for at, (path, own_id, stretch) in enumerate(zip(paths, ids, stretches, strict=True)):
        # One whole file cannot hold two different references.
        if path in by_path and (reference_counts[named[at], stretch] == 1 or stretch != (0, None)):
            clips[at] = Clip(_in_format(present[by_path[path]], files, named[at]), *stretch)
        elif own_id in by_id:
            # Beside a path that names the whole recording, a file with the utterance's own id is already cut.
            file = present[by_id[own_id]][0]
            clips[at] = Clip(file) if named[at] else Clip(file, *stretch)
    return clips


def _in_format(same_stem: Sequence[Path | Upload], files: Mapping[Path | Upload, str], wanted: str) -> Path | Upload:
    suffix = PurePosixPath(wanted).suffix.lower()
    return next((file for file in same_stem if files[file].lower().endswith(suffix)), same_stem[0])
