"""The differences that were only another way to write the same speech."""

import pandas as pd

from asrscore.aloud import Reason
from asrscore.scoring import Scores, cached

MEANINGS = {
    Reason.NUMBER: "The same number, sign or amount: twenty-five dollars, $25.",
    Reason.SPACING: "The same letters, spaced another way: note book, notebook.",
    Reason.SPELLING: "An accepted variant spelling: sœur, soeur.",
    Reason.ABBREVIATION: "A unit, title or initialism, short or in full: mg, milligrams.",
    Reason.CAPTION: "Words in brackets that the reference lacks: (door closes).",
}


@cached()
def forgiven(scores: Scores) -> pd.DataFrame:
    """The differences that were not counted, since they are only another way to write the same speech.

    Returns:
        A row per arm and stretch of a scored utterance, which starts at the reference's token `ref_at`, with the
        `reason` and the `errors` that it would have counted as.

    >>> from asrscore import Corpus, score
    >>> forgiven(score(Corpus.of("shop", ["u1"], ["buy two note books"], {"new": ["buy 2 notebooks"]})))
       arm  id  ref_at   reference     output   reason  errors
    0  new  u1       1         two          2   number       1
    1  new  u1       2  note books  notebooks  spacing       2
    """
    rows = []
    joiner = "" if scores.settings.unit == "char" else " "
    for arm in scores.ranked:
        run, scored = scores[arm], scores.scored(arm)
        for at in filter(scored.__getitem__, sorted(run.forgiven)):
            ref = run.refs[at]
            for in_ref, written, reason, errors in run.forgiven[at]:
                reference, output = joiner.join(ref[in_ref.start : in_ref.stop]), joiner.join(written)
                rows.append((arm, scores.corpus.ids[at], in_ref.start, reference, output, str(reason), errors))
    columns = ["arm", "id", "ref_at", "reference", "output", "reason", "errors"]
    return pd.DataFrame(rows, columns=columns).astype({"ref_at": int, "errors": int})
