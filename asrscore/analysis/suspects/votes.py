"""The changes to a reference that most arms make, word by word."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from asrscore.align import error_count
from asrscore.analysis.causes.runs import spelled_alike
from asrscore.analysis.causes.sounds import sound_alike
from asrscore.analysis.errors import word_errors
from asrscore.normalize.tokens import Indexes
from asrscore.normalize.units import is_unspaced
from asrscore.scoring import Scores

AGREEMENT = 0.75

_LETTERS_AROUND = 2
_CHANGE = ["utterance", "ref_at", "op", "hyp", "nth"]


class Place(NamedTuple):
    """Neighbouring changes on which the same arms agree. `steps` are its first in each of those arms, by name."""

    utterance: int
    ref_at: int
    said: str
    heard: str
    causes: frozenset[str]
    agree: int
    arms: int
    steps: dict[str, int]
    length: int
    # Whether it is one word for another of which it may be the right spelling.
    is_alike: bool


class _Change(NamedTuple):
    ref_at: int
    said: str
    heard: str
    cause: str
    # By arm.
    steps: dict[str, int]


def _agreed_errors(scores: Scores, positions: Sequence[int], answering: Indexes) -> pd.DataFrame:
    """The arms' errors that enough of them share.

    Where no arm has the reference's word, a plain majority will do, and so will two that have a key term like it.
    """
    tables = []
    for arm in scores.arms:
        errors = word_errors(scores, arm)
        errors = errors[errors["utterance"].isin(positions) & (errors["cause"] != "missing")]
        # An arm that inserts a word twice in one gap has one vote for each.
        tables.append(errors.assign(arm=arm, nth=errors.groupby(_CHANGE[:-1], sort=False).cumcount()))
    errors = pd.concat(tables, ignore_index=True)
    agree, arms = errors.groupby(_CHANGE, sort=False)["arm"].transform("size"), answering[errors["utterance"]]
    missing_it = (errors["op"] != "I").groupby([errors["utterance"], errors["ref_at"]]).transform("sum")
    terms = {term.text.lower() for term in scores.terms.terms}
    to_terms = errors.loc[errors["hyp"].isin(terms) & ~errors["ref"].isin(terms), ["ref", "hyp"]]
    restores_term = errors.index.isin([row for row, said, heard in to_terms.itertuples() if _are_alike(said, heard)])
    is_unheard = (errors["op"] == "S") & (missing_it == arms) & ((agree > arms / 2) | restores_term)
    agreed: pd.DataFrame = errors[(agree >= 2) & ((agree >= AGREEMENT * arms) | is_unheard)]
    return agreed.assign(faces=agreed["op"] != "I").sort_values(["utterance", "ref_at", "faces", "step"], kind="stable")


def _runs(changes: Sequence[_Change], arms: int) -> Iterator[tuple[list[_Change], dict[str, int]]]:
    """Changes that follow each other in most arms, with the step at which they start in each of those."""
    run: list[_Change] = []
    firsts: dict[str, int] = {}
    for change in changes:
        going_on = {arm: step for arm, step in firsts.items() if change.steps.get(arm) == step + len(run)}
        if len(going_on) <= arms / 2:
            if run:
                yield run, firsts
            run, going_on = [], change.steps
        run, firsts = [*run, change], going_on
    yield run, firsts


def _stands_alone(scores: Scores, arm: str, at: int, step: int, length: int) -> bool:
    """Whether the arm has no other error nearby. Where tokens are letters, half of a change would make a non-word."""
    script = scores[arm].alignment(at).script
    around = script[max(step - _LETTERS_AROUND, 0) : step] + script[step + length : step + length + _LETTERS_AROUND]
    return not error_count(around)


def _are_alike(said: str, heard: str) -> bool:
    return bool(said and heard) and (spelled_alike(said, heard) or sound_alike(said, heard))


def _may_respell(change: _Change) -> bool:
    """No likeness is asked of a key term or a name, whose spelling may be far from its sound: "Shivon", "Siobhan"."""
    if change.cause in ("key-term", "name"):
        return bool(change.said and change.heard)
    return change.cause not in ("morphology", "number", "negation") and _are_alike(change.said, change.heard)


def agreed_places(scores: Scores, positions: Sequence[int]) -> pd.DataFrame:
    """A `Place` a row, for the utterances at these positions."""
    answering = np.sum([scores[arm].answered for arm in scores.arms], axis=0)
    agreed = _agreed_errors(scores, positions, answering)
    rows = zip(*(agreed[name].tolist() for name in (*_CHANGE, "ref", "cause", "arm", "step")), strict=True)
    places = []
    for at, own in groupby(rows, lambda row: row[0]):
        changes: dict[tuple[object, ...], _Change] = {}
        for _, ref_at, op, heard, nth, said, cause, arm, step in own:
            changes.setdefault((ref_at, op, heard, nth), _Change(ref_at, said, heard, cause, {})).steps[arm] = step
        for run, firsts in _runs(list(changes.values()), answering[at]):
            said = " ".join(change.said for change in run if change.said)
            heard = " ".join(change.heard for change in run if change.heard)
            if scores.settings.unit == "char" or is_unspaced(said or heard):
                firsts = {arm: step for arm, step in firsts.items() if _stands_alone(scores, arm, at, step, len(run))}
                if len(firsts) <= answering[at] / 2:
                    continue
            causes = frozenset(change.cause for change in run)
            is_alike = len(run) == 1 and _may_respell(run[0])
            votes = (len(firsts), answering[at], firsts)
            places.append(Place(at, run[0].ref_at, said, heard, causes, *votes, len(run), is_alike))
    kinds = {"utterance": int, "ref_at": int, "agree": int, "arms": int, "length": int, "is_alike": bool}
    return pd.DataFrame(places, columns=Place._fields).astype(kinds)
