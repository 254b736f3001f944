"""Every error of an arm as a row: the table that the other analyses count and the app drills into."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from asrscore.align import spans
from asrscore.analysis.causes import Output, Run, output_causes, run_causes
from asrscore.normalize.units import is_unspaced
from asrscore.scoring import Scores
from asrscore.scoring.arm import ArmScore
from asrscore.scoring.memo import remembered

_COLUMNS = {
    "utterance": int,
    "step": int,
    "ref_at": int,
    "op": object,
    "ref": object,
    "hyp": object,
    "cause": object,
    "run": int,
    "said": object,
    "heard": object,
}
_CHARACTERS_PER_WORD, _UNSPACED_PER_WORD = 4, 2


def _rows(scores: Scores, own: ArmScore) -> list[tuple[object, ...]]:
    explain_run = cache(run_causes)
    words = scores.settings.unit != "char"
    answered = own.answered.tolist()
    rows: list[tuple[object, ...]] = []
    for at, script in enumerate(own.scripts):
        if not script:
            continue
        alignment = own.alignment(at)
        ref, hyp, script = alignment.ref, alignment.hyp, alignment.script
        claimed = {}
        if "D" in script or "I" in script:
            token_size = _UNSPACED_PER_WORD if is_unspaced((ref or hyp)[0]) else 1 if words else _CHARACTERS_PER_WORD
            claimed = output_causes(Output(alignment, answered[at], token_size))
        has_terms = scores.terms.apply_to(at)
        ref_terms, hyp_terms = (
            (scores.terms.positions(at, ref), scores.terms.positions(at, hyp)) if has_terms else ((), ())
        )
        for run in spans(script):
            ops, said, heard = script[run.steps], tuple(ref[run.ref]), tuple(hyp[run.hyp])
            ref_at, hyp_at, places, on_term = run.ref.start, run.hyp.start, [], []
            for op in ops:
                places.append((ref_at, op, "" if op == "I" else ref[ref_at], "" if op == "D" else hyp[hyp_at]))
                on_term.append((op != "I" and ref_at in ref_terms) or (op != "D" and hyp_at in hyp_terms))
                ref_at, hyp_at = ref_at + (op != "I"), hyp_at + (op != "D")
            steps = range(run.steps.start, run.steps.stop)
            causes: Sequence[str] = [claimed.get(step, "") for step in steps] if claimed else ("",)
            if not all(causes):
                own_causes = explain_run(Run(ops, said, heard, tuple(on_term), scores.languages[at] == "en", words))
                causes = (
                    [first or second for first, second in zip(causes, own_causes, strict=True)]
                    if claimed
                    else own_causes
                )
            whole = (len(rows), " ".join(said), " ".join(heard))
            rows += [
                (at, step, *place, cause, *whole) for step, place, cause in zip(steps, places, causes, strict=True)
            ]
    return rows


@remembered(1)
def _table_slot(own: ArmScore, *terms: object) -> list[pd.DataFrame]:
    """Kept with the arm, so that it outlives a change of the other arms."""
    return []


@remembered(100)
def error_table(scores: Scores, arm: str) -> pd.DataFrame:
    """A row per error on the arm's scored utterances.

    `utterance` is a position in the corpus, `step` one in the alignment and `ref_at` one in the reference. `ref` and
    `hyp` are the error's words; `said` and `heard` are those of its whole `run` of consecutive errors.
    """
    slot = _table_slot(scores[arm], scores.settings.terms, scores.corpus.terms)
    if not slot:
        columns = list(zip(*_rows(scores, scores[arm]), strict=True)) or [()] * len(_COLUMNS)
        slot.append(
            pd.DataFrame(
                {
                    name: pd.Series(values, dtype=kind)
                    for (name, kind), values in zip(_COLUMNS.items(), columns, strict=True)
                }
            )
        )
    scored = scores.scored(arm)
    return slot[0] if scored.all() else slot[0][scored[slot[0]["utterance"]]]


def paired_errors(scores: Scores, x: str, y: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both arms' errors on the utterances that both are scored on."""
    shared = scores.scored(x, y)
    first, second = (
        table if shared.all() else table[shared[table["utterance"]]]
        for table in (error_table(scores, x), error_table(scores, y))
    )
    return first, second
