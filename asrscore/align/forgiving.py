"""Forgiving the differences that are only another way to write the same speech.

A forgiven stretch of an output is written as the reference has it, so the reference's tokens never change.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from asrscore.align.alignment import Forgiven
from asrscore.align.alike import Leniency, Match, matches
from asrscore.align.levenshtein import edit_script, error_count
from asrscore.align.regions import promising_regions
from asrscore.align.run import AlignedRun, Mask, edit_counts
from asrscore.align.wrong_numbers import near_matches
from asrscore.aloud import Reason
from asrscore.aloud.reading import JOINER, PAUSE

_Words = tuple[str, ...]
# The tokens of each of an output's captions.
Captions = frozenset[_Words]

# Of two ways with as many errors, the one that forgives less is taken.
_ERROR, _FORGIVING = 1_000, 1
_NO_WAY: tuple[int, tuple[Match, ...]] = (10**9, ())


def _cheapest_matches(ref: _Words, hyp: _Words, in_ref: range, in_hyp: range, found: Sequence[Match]) -> list[Match]:
    """The matches on the path with the fewest errors, in order: Levenshtein's table, with a shortcut for each."""
    ending: defaultdict[int, dict[int, list[Match]]] = defaultdict(dict)
    for match in found:
        ending[match.ref.stop].setdefault(match.hyp.stop, []).append(match)
    # By cell, the least cost and the matches on the way there. The first row and column are a border, in whose corner
    # the way starts with a step that costs nothing.
    table = [[(0, ()), *[_NO_WAY] * (len(in_hyp) + 1)]]
    for i, said in enumerate(("", *ref[in_ref.start : in_ref.stop]), in_ref.start):
        row, shortcuts = [_NO_WAY], ending[i]
        cells = zip(("", *hyp[in_hyp.start : in_hyp.stop]), table[-1], table[-1][1:], strict=False)
        table.append(row)
        for j, (heard, (cost, taken), above) in enumerate(cells, in_hyp.start):
            if said != heard:
                cost += _ERROR
            if above[0] + _ERROR < cost:
                cost, taken = above[0] + _ERROR, above[1]
            if row[-1][0] + _ERROR < cost:
                cost, taken = row[-1][0] + _ERROR, row[-1][1]
            for match in shortcuts.get(j, ()):
                before, own = table[match.ref.start - in_ref.start + 1][match.hyp.start - in_hyp.start + 1]
                through = before + _FORGIVING + (_ERROR if match.misheard else 0)
                if through < cost:
                    cost, taken = through, (*own, match)
            row.append((cost, taken))
    return list(table[-1][-1][1])


def _caption_matches(hyp: _Words, in_ref: range, in_hyp: range, captions: Captions) -> list[Match]:
    ends = range(in_hyp.start + 1, in_hyp.stop + 1) if captions else ()
    places = [range(start, stop) for stop in ends for start in range(in_hyp.start, stop) if hyp[start:stop] in captions]
    gaps = [range(at, at) for at in range(in_ref.start, in_ref.stop + 1)]
    return [Match(gap, place, Reason.CAPTION) for place in places for gap in gaps]


def _as_words(tokens: _Words) -> str:
    """Without the marks that only group the words of numbers."""
    return " ".join(token if token[0].isdigit() else token.removesuffix(PAUSE).replace(JOINER, " ") for token in tokens)


class _Mended(NamedTuple):
    """A region with something forgiven. Positions count from its start."""

    hyp: Sequence[str]
    script: str
    forgiven: Sequence[Forgiven]


class Forgiver:
    """For one language. Arms often write a stretch alike, so it remembers each region that it has seen."""

    def __init__(self, leniency: Leniency) -> None:
        self._leniency = leniency
        self._mended = cache(self._mend)

    def _mend(self, ref: _Words, hyp: _Words, in_ref: range, in_hyp: range, captions: Captions) -> _Mended | None:
        found = matches(ref, hyp, in_ref, in_hyp, self._leniency) + _caption_matches(hyp, in_ref, in_hyp, captions)
        found += near_matches(ref, hyp, in_ref, in_hyp, self._leniency)
        if not found or not (chosen := _cheapest_matches(ref, hyp, in_ref, in_hyp, found)):
            return None
        tokens: list[str] = []
        script, forgiven, ref_at, hyp_at = "", [], in_ref.start, in_hyp.start
        for own, other, reason, misheard in chosen:
            said, written = ref[own.start : own.stop], hyp[other.start : other.stop]
            script += edit_script(ref[ref_at : own.start], hyp[hyp_at : other.start])
            script += edit_script(said, misheard) if misheard else "=" * len(own)
            tokens += hyp[hyp_at : other.start] + (misheard or said)
            if not misheard and _as_words(said) != _as_words(written):
                errors = error_count(edit_script(said, written))
                forgiven.append(Forgiven(own, written, reason, errors).moved(-in_ref.start))
            ref_at, hyp_at = own.stop, other.stop
        script += edit_script(ref[ref_at : in_ref.stop], hyp[hyp_at : in_hyp.stop])
        return _Mended([*tokens, *hyp[hyp_at : in_hyp.stop]], script, forgiven)

    def __call__(self, run: AlignedRun, among: Mask, captions: Mapping[int, Captions]) -> AlignedRun:
        """The run with its differences forgiven in the utterances `among`. `captions` are by utterance."""
        has_captions = np.zeros(len(among), dtype=bool)
        has_captions[list(captions)] = True
        regions = promising_regions(run, among, self._leniency, has_captions)
        scripts, forgiven = list(run.scripts), dict(run.forgiven)
        changed, stretches, replacements = [], [], []
        # From the end, so that a script's earlier steps stay where they are.
        for at, steps, ref_at, (ref, in_ref), (hyp, in_hyp), in_ids in reversed(regions):
            if mended := self._mended(ref, hyp, in_ref, in_hyp, captions.get(at, frozenset())):
                scripts[at] = scripts[at][: steps.start] + mended.script + scripts[at][steps.stop :]
                if mended.forgiven:
                    forgiven[at] = (*(each.moved(ref_at) for each in mended.forgiven), *forgiven.get(at, ()))
                changed.append(at)
                stretches.append(in_ids)
                replacements.append(mended.hyp)
        if not stretches:
            return run
        edits, changed = run.edits.copy(), sorted(set(changed))
        edits[:, changed] = edit_counts([scripts[at] for at in changed])
        for at in np.flatnonzero(~edits.any(axis=0) & run.edits.any(axis=0)).tolist():
            scripts[at] = ""
        hyps = run.hyps.splicing(np.array(stretches[::-1]), replacements[::-1])
        return replace(run, hyps=hyps, scripts=tuple(scripts), edits=edits, forgiven=forgiven)
