"""Every error of an arm as a row: the table that the other analyses count and the app drills into."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import compress

import numpy as np
import pandas as pd

from asrscore.align import Step, spans
from asrscore.analysis.causes import ErrorRun, Output, output_causes, run_causes
from asrscore.analysis.causes.disfluencies import disfluent_steps
from asrscore.analysis.names import Names
from asrscore.analysis.revised import revised_table
from asrscore.normalize.units import is_unspaced
from asrscore.read.transcript import Transcript
from asrscore.scoring import Scores, cached
from asrscore.scoring.standings import EVERY_ARM
from asrscore.scoring.text import Tokenizers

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


def _is_amount(tokenizers: Tokenizers, language: str, token: str) -> bool:
    """Whether it is a number or a number's sign. Words for zero and one are more often something else."""
    if not (reader := tokenizers[language].reader):
        return False
    return reader.value(token) not in (None, "0", "1", "1.") or not token[0].isalnum()


def _rows(scores: Scores, arm: str, positions: Sequence[int]) -> list[tuple[object, ...]]:
    """A row of `_COLUMNS` for each word error in the utterances at these positions."""
    own = scores[arm]
    explain_run, is_amount = cache(run_causes), cache(partial(_is_amount, Tokenizers(scores.settings)))
    words = scores.settings.unit != "char"
    answered, with_terms = own.answered.tolist(), set(scores.terms.candidates(own))
    references, outputs = scores.corpus.references, scores.corpus.run(arm).transcripts
    rows: list[tuple[object, ...]] = []
    for at in compress(positions, own.edits.any(axis=0)[positions]):
        alignment, language = own.alignment(at), scores.languages[at]
        ref, hyp, script = alignment.ref, alignment.hyp, alignment.script
        claimed = {}
        if "D" in script or "I" in script:
            claimed = output_causes(Output(alignment, answered[at], _tokens_per_word((ref or hyp)[0], words=words)))
        ref_terms, hyp_terms = set(), set()
        if at in with_terms:
            ref_terms, hyp_terms = scores.terms.positions(at, ref), scores.terms.positions(at, hyp)
        names = Names(references[at] or Transcript(""), outputs[at], language) if words else None
        for run in spans(script):
            said, heard, steps = tuple(ref[run.ref]), tuple(hyp[run.hyp]), alignment.steps_in(run)
            ops, numbers = script[run.steps], range(run.steps.start, run.steps.stop)
            causes = [claimed.get(number, "") for number in numbers]
            if not all(causes):
                errors = ErrorRun(
                    ops,
                    said,
                    heard,
                    pairs=tuple([(step.ref, step.hyp) for step in steps]),
                    language=language,
                    words=words,
                    numbers=frozenset([token for token in said + heard if is_amount(language, token)]),
                    on_term=_on_terms(steps, ref_terms, hyp_terms) if at in with_terms else (),
                    on_name=names.among(steps) if names else (),
                    disfluent=disfluent_steps(ops, steps, ref, hyp, language) if words else (),
                )
                by_run = explain_run(errors)
                causes = [first or second for first, second in zip(causes, by_run, strict=True)] if claimed else by_run
            whole = (len(rows), " ".join(said), " ".join(heard))
            rows += [
                (at, number, step.ref_at, step.op, step.ref, step.hyp, cause, *whole)
                for number, step, cause in zip(numbers, steps, causes, strict=True)
            ]
    return rows


def _on_terms(steps: Sequence[Step], ref_terms: set[int], hyp_terms: set[int]) -> tuple[int, ...]:
    return tuple(
        number
        for number, (op, _, _, ref_at, hyp_at) in enumerate(steps)
        if (op != "I" and ref_at in ref_terms) or (op != "D" and hyp_at in hyp_terms)
    )


def _tokens_per_word(token: str, *, words: bool) -> int:
    if is_unspaced(token):
        return _UNSPACED_PER_WORD
    return 1 if words else _CHARACTERS_PER_WORD


def _as_table(rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
    columns = list(zip(*rows, strict=True)) or [()] * len(_COLUMNS)
    return pd.DataFrame(
        {name: pd.Series(values, dtype=kind) for (name, kind), values in zip(_COLUMNS.items(), columns, strict=True)}
    )


def word_errors(scores: Scores, arm: str) -> pd.DataFrame:
    """As `error_table` is for the word error rate, but on every utterance, scored or not."""

    def rows_of(positions: Sequence[int]) -> pd.DataFrame:
        return _as_table(_rows(scores, arm, positions))

    return revised_table(scores, scores.lasting_cache(arm), word_errors, None, rows_of, id_column="run")


@cached(EVERY_ARM)
def _errors_of_metric(scores: Scores, arm: str) -> pd.DataFrame:
    """A metric with causes of its own has diffs of its own, and any other counts some of the word errors."""
    evidence, mark = scores.evidence(arm), scores.metric.mark
    marked = {at: mark(evidence, at) for at in np.flatnonzero(scores.errors(arm)).tolist() if mark}
    if not scores.metric.causes:
        table = word_errors(scores, arm)
        counted = {(at, step) for at, own in marked.items() for step in own.errors}
        places = zip(table["utterance"].tolist(), table["step"].tolist(), strict=True)
        return table[np.array([place in counted for place in places], dtype=bool)]
    rows: list[tuple[object, ...]] = []
    for at, (alignment, causes) in marked.items():
        steps = ((number, step) for number, step in alignment.numbered_errors if number in causes)
        rows += [
            (at, number, step.ref_at, step.op, step.ref, step.hyp, causes[number], run, step.ref, step.hyp)
            for run, (number, step) in enumerate(steps, len(rows))
        ]
    return _as_table(rows)


def error_table(scores: Scores, arm: str) -> pd.DataFrame:
    """Every error that the metric counts on the arm's scored utterances.

    Returns:
        A row per error. `utterance` is a position in the corpus, `step` one in the alignment and `ref_at` one in the
        reference. `op` is S, D or I, `ref` and `hyp` are the error's words, and `cause` is its cause. `run` numbers the
        runs of consecutive errors, and `said` and `heard` are the words of the whole run.

    >>> from asrscore import Corpus, score
    >>> scores = score(Corpus.of("pills", ["u1"], ["do not take two tablets"], {"new": ["do take two tablet"]}))
    >>> error_table(scores, "new")[["utterance", "ref_at", "op", "ref", "hyp", "cause"]]
       utterance  ref_at op      ref     hyp       cause
    0          0       1  D      not            negation
    1          0       4  S  tablets  tablet  morphology
    """
    table = word_errors(scores, arm) if scores.metric.is_wer else _errors_of_metric(scores, arm)
    scored = scores.scored(arm)
    return table if scored.all() else table[scored[table["utterance"]]]


def paired_errors(scores: Scores, x: str, y: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both arms' errors on the utterances that both are scored on."""
    shared = scores.scored(x, y)
    first, second = (
        table if shared.all() else table[shared[table["utterance"]]]
        for table in (error_table(scores, x), error_table(scores, y))
    )
    return first, second
