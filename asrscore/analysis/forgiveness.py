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
    """A row per forgiven stretch of a scored utterance, with the `errors` that it would have counted as."""
    rows, between = [], "" if scores.settings.unit == "char" else " "
    for arm in scores.ranked:
        run, scored = scores[arm], scores.scored(arm)
        for at in filter(scored.__getitem__, sorted(run.forgiven)):
            ref = run.refs[at]
            rows += [
                (
                    arm,
                    scores.corpus.ids[at],
                    own.start,
                    between.join(ref[own.start : own.stop]),
                    between.join(written),
                    str(reason),
                    errors,
                )
                for own, written, reason, errors in run.forgiven[at]
            ]
    columns = ["arm", "id", "ref_at", "reference", "output", "reason", "errors"]
    return pd.DataFrame(rows, columns=columns).astype({"ref_at": int, "errors": int})
