"""The regions of a run's errors in which something may be forgiven. Most have nothing, and arrays rule those out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.align.alike import Leniency
from asrscore.align.run import AlignedRun, Mask
from asrscore.normalize.tokens import Indexes, Tokens

# A part of a compound can match a neighbour by chance, so errors this many steps apart are looked at together.
_NEARBY = 3
_USUAL_ERRORS, _MOST_ERRORS = 32, 96
_MOST_PARTS = 12
# Odd numbers that spread code points and regions over 64 bits.
_LETTER_FACTOR, _REGION_FACTOR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)

_Hashes = NDArray[np.uint64]


# Some tokens, and the range of those among them that are in the region. The others are there as context.
Excerpt = tuple[tuple[str, ...], range]


class Region(NamedTuple):
    utterance: int
    steps: range
    # Where it starts in the reference.
    ref_at: int
    ref: Excerpt
    hyp: Excerpt
    # Its start and stop in the outputs' ids.
    in_ids: Sequence[int]


class _Errors(NamedTuple):
    """An entry per error of a run. A side that has no token there has the position of its next one."""

    utterance: Indexes
    step: Indexes
    ref_at: Indexes
    hyp_at: Indexes
    has_ref: Mask
    has_hyp: Mask
    starts_region: Mask


def _count_since(flags: Mask, restarts: Mask) -> Indexes:
    """How many flags came before each, since the last restart."""
    before: Indexes = np.cumsum(flags) - flags
    return np.asarray(before - np.maximum.accumulate(before * restarts))


def _region_starts(places: Indexes, is_first: Mask) -> Mask:
    """A long region is cut, to keep the time linear: at a correct token, or failing that anywhere."""
    gaps, each = np.diff(places, prepend=0), np.ones_like(is_first)
    starts = is_first | (gaps > _NEARBY)
    cuts = np.flatnonzero(starts | (gaps > 1))
    starts[cuts[np.diff(_count_since(each, starts)[cuts] // _USUAL_ERRORS, prepend=0) > 0]] = True
    return np.asarray(_count_since(each, starts) % _MOST_ERRORS == 0)


def _errors(scripts: Sequence[str]) -> _Errors:
    """The errors of all these scripts, in order and grouped into regions."""
    steps = np.frombuffer("".join(scripts).encode(), dtype=np.uint8)
    places, starts = np.flatnonzero(steps != ord("=")), np.cumsum([0, *map(len, scripts)])
    utterance = np.searchsorted(starts, places, side="right") - 1
    step, is_first = places - starts[utterance], np.diff(utterance, prepend=-1) > 0
    has_ref, has_hyp = steps[places] != ord("I"), steps[places] != ord("D")
    ref_at, hyp_at = (step - _count_since(~has_token, is_first) for has_token in (has_ref, has_hyp))
    return _Errors(utterance, step, ref_at, hyp_at, has_ref, has_hyp, _region_starts(places, is_first))


def _letter_sums(words: Sequence[str]) -> _Hashes:
    """A hash under which joined words have the sum of their own."""
    points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), dtype=np.uint32) * _LETTER_FACTOR
    totals = np.concatenate([np.zeros(1, np.uint64), np.cumsum((points ^ (points >> np.uint64(29))) * points)])
    return np.asarray(np.diff(totals[np.cumsum([0, *map(len, words)])]))


def _stretch_hashes(
    tokens: Tokens, places: Indexes, regions: Indexes, leniency: Leniency
) -> tuple[Indexes, _Hashes, Indexes]:
    """The regions with a token that has readings of its own; and a hash and a region for each stretch of tokens."""
    distinct, index = np.unique(tokens.ids[places], return_inverse=True)
    words = [tokens.vocabulary.words[each] for each in distinct.tolist()]
    reader = leniency.reader
    has_readings = np.array([reader is not None and not reader.is_only_letters(word) for word in words], dtype=bool)
    own = _letter_sums(list(map(leniency.letters, words)))[index]
    hashes, owners = [], []
    last, sums = np.arange(len(places)), regions.astype(np.uint64) * _REGION_FACTOR
    for _ in range(_MOST_PARTS):
        sums = sums + own[last]
        hashes.append(sums)
        owners.append(regions[last])
        goes_on = np.append(regions[1:], -1)[last] == regions[last]
        last, sums = last[goes_on] + 1, sums[goes_on]
    return regions[has_readings[index]], np.concatenate(hashes), np.concatenate(owners)


def _are_promising(run: AlignedRun, errors: _Errors, leniency: Leniency, always: Mask) -> Mask:
    """By region: whether a token has readings of its own, or both sides have a stretch with the same letters."""
    region, utterance = np.cumsum(errors.starts_region) - 1, errors.utterance
    said, heard = run.refs.starts[utterance] + errors.ref_at, run.hyps.starts[utterance] + errors.hyp_at
    in_ref, ref_hashes, _ = _stretch_hashes(run.refs, said[errors.has_ref], region[errors.has_ref], leniency)
    in_hyp, hashes, owners = _stretch_hashes(run.hyps, heard[errors.has_hyp], region[errors.has_hyp], leniency)
    found = always[utterance[errors.starts_region]]
    # Several times faster than `np.isin`, which sorts both sides stably.
    known = np.sort(np.append(ref_hashes, np.iinfo(np.uint64).max))
    is_shared = known[np.searchsorted(known, hashes)] == hashes
    found[np.concatenate([in_ref, in_hyp, owners[is_shared]])] = True
    return found


def _excerpts(tokens: Tokens, utterances: Indexes, starts: Indexes, stops: Indexes) -> Iterator[Excerpt]:
    """Each stretch of tokens, with a token of context on either side."""
    first, last = np.maximum(starts - 1, 0), np.minimum(stops + 1, tokens.lengths[utterances])
    offset, words, ids = tokens.starts[utterances], tokens.vocabulary.words, tokens.ids.data
    for begin, end, start, stop in np.column_stack(
        [offset + first, offset + last, starts - first, stops - first]
    ).tolist():
        yield tuple([words[each] for each in ids[begin:end]]), range(start, stop)


def promising_regions(run: AlignedRun, among: Mask, leniency: Leniency, always: Mask) -> list[Region]:
    """The regions of the utterances `among` in which something may be forgiven, in order.

    An utterance that is flagged in `always` has all its regions returned.
    """
    scripts = [script if is_among else "" for script, is_among in zip(run.scripts, among.tolist(), strict=True)]
    if not any(scripts):
        return []
    errors = _errors(scripts)
    firsts, kept = np.flatnonzero(errors.starts_region), _are_promising(run, errors, leniency, always)
    firsts, lasts = firsts[kept], np.append(firsts[1:] - 1, len(errors.step) - 1)[kept]
    # A correct token on either side may belong to a match, as the 22 of "22 h 00" does.
    is_new = np.diff(errors.utterance, prepend=-1, append=-1) != 0
    gaps = np.diff(errors.step, prepend=0, append=0)
    utterances, steps = errors.utterance[firsts], np.array(list(map(len, scripts)))
    before = np.where(is_new[firsts], errors.step[firsts] > 0, gaps[firsts] > 2)
    after = np.where(is_new[lasts + 1], errors.step[lasts] + 1 < steps[utterances], gaps[lasts + 1] > 1)
    ref = errors.ref_at[firsts] - before, errors.ref_at[lasts] + errors.has_ref[lasts] + after
    hyp = errors.hyp_at[firsts] - before, errors.hyp_at[lasts] + errors.has_hyp[lasts] + after
    columns = (
        utterances.tolist(),
        map(range, (errors.step[firsts] - before).tolist(), (errors.step[lasts] + 1 + after).tolist(), strict=True),
        ref[0].tolist(),
        _excerpts(run.refs, utterances, *ref),
        _excerpts(run.hyps, utterances, *hyp),
        (np.column_stack(hyp) + run.hyps.starts[utterances, None]).tolist(),
    )
    return list(map(Region, *columns, strict=True))
