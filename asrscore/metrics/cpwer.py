"""The concatenated minimum-permutation word error rate (Watanabe et al. 2020), which also counts who spoke."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from asrscore.align import Alignment, Forgiven, edit_script
from asrscore.align.run import Mask
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric
from asrscore.metrics.speakers import MatchedSpeakers, by_speaker, token_rows, turns_of
from asrscore.normalize.tokens import Indexes
from asrscore.read.transcript import Transcripts

WORDS, WHO_SPOKE = "words", "who-spoke"
_CAUSES = {
    WORDS: "The errors that remain when it does not matter who spoke.",
    WHO_SPOKE: "The further errors that come from giving words to the wrong speaker.",
}


def _count(run: Evidence) -> Counts:
    matched = run.once(MatchedSpeakers.of)
    return Counts(matched.by_utterance(matched.aligned.edits.sum(axis=0)), matched.by_utterance(matched.aligned.words))


def _mark(run: Evidence, at: int) -> Marked:
    """The diff has one speaker after the other, each behind the two sides' names for them."""
    matched = run.once(MatchedSpeakers.of)
    ref: list[str] = []
    hyp: list[str] = []
    forgiven: list[Forgiven] = []
    errors: dict[int, str] = {}
    script = ""
    for row in matched.rows(at):
        (said, heard), own = matched.pairs[row], matched.aligned.alignment(row)
        if said:
            ref.append(f"⟨{said}⟩")
        hyp.append(f"⟨{heard or 'nobody'}⟩")
        script += "=" if said else "I"
        errors |= {len(script) + number: "" for number in np.flatnonzero(own.is_error()).tolist()}
        forgiven += (each.moved(len(ref)) for each in own.forgiven)
        ref += own.ref
        hyp += own.hyp
        script += own.script
    return Marked(Alignment(ref, hyp, script, forgiven), errors)


def _likeliest_speakers(turns: Sequence[Sequence[str]], outputs: Sequence[Sequence[str]]) -> Indexes:
    """For each turn of the reference, the output's speaker who has most of its words when aligned with the whole."""
    ref = list(chain.from_iterable(turns))
    turn_of_word = np.repeat(np.arange(len(turns)), list(map(len, turns)))
    matches = []
    for hyp in outputs:
        is_match = [op == "=" for op in edit_script(ref, hyp) if op != "I"]
        matches.append(np.bincount(turn_of_word, np.array(is_match, dtype=float), len(turns)))
    return np.asarray(np.argmax(matches, axis=0))


def _errors_with_turns_reassigned(run: Evidence) -> Indexes:
    """With each turn of the reference given to the speaker whom the output gave it to, as ORC-WER does exactly."""
    positions = range(len(run.languages))
    turns = [[turn.text for turn in turns_of(run.references[at])] for at in positions]
    outputs = [list(by_speaker(run.outputs[at]).values()) or [""] for at in positions]
    refs = []
    for own, said, heard in zip(turns, token_rows(run, turns), token_rows(run, outputs), strict=True):
        speakers = _likeliest_speakers(said, heard) if said else np.empty(0)
        refs += [" ".join(own[turn] for turn in np.flatnonzero(speakers == each)) for each in range(len(heard))]
    utterances = [at for at in positions for _ in outputs[at]]
    aligned = run.pipeline.aligned(refs, list(chain(*outputs)), [run.languages[at] for at in utterances])
    return np.bincount(utterances, aligned.edits.sum(axis=0), len(positions)).astype(np.intp)


def _split(run: Evidence) -> dict[str, Indexes]:
    """Each utterance's errors, split into those of the words and those of who spoke.

    The former are the fewest of three counts. Plain WER disregards speakers too, but is too high where speech overlaps
    or is untimed.
    """
    errors = _count(run).errors
    in_words = np.min([errors, run.words.edits.sum(axis=0), run.once(_errors_with_turns_reassigned)], axis=0)
    return {WORDS: in_words, WHO_SPOKE: errors - in_words}


def _by_speaker(run: Evidence, among: Mask) -> list[dict[str, Any]]:
    matched = run.once(MatchedSpeakers.of)
    words, errors = matched.aligned.words.tolist(), matched.aligned.edits.sum(axis=0).tolist()
    return [
        {
            "at": at,
            "speaker": matched.pairs[row].said,
            "matched_to": matched.pairs[row].heard,
            "total": words[row],
            "errors": errors[row],
            "rate": 100 * errors[row] / words[row] if words[row] else None,
        }
        for at in np.flatnonzero(among).tolist()
        for row in matched.rows(at)
    ]


def _names_speakers(transcripts: Transcripts) -> bool:
    return any(transcript.turns for transcript in transcripts.detailed.values())


def _lacks(runs: Sequence[Evidence]) -> str:
    if not _names_speakers(runs[0].references):
        return "the references are not whole recordings with speakers"
    return "" if any(_names_speakers(run.outputs) for run in runs) else "none of these arms says who spoke"


def _remark(run: Evidence) -> str:
    return "" if _names_speakers(run.outputs) else "does not say who spoke, so all its words count as one speaker's"


METRIC = Metric(
    name="cpwer",
    label="cp{}",
    meaning="Word errors under the best one-to-one matching of speakers, per 100 reference words.",
    counted="",
    count=_count,
    mark=_mark,
    lacks=_lacks,
    remark=_remark,
    causes=_CAUSES,
    split=_split,
    detail=_by_speaker,
    diff_tokens="rearranged",
)
