"""Whether an arm knows when it is wrong."""

import numpy as np
import pandas as pd

from asrscore.align.origins import origins
from asrscore.scoring import Scores, cached
from asrscore.scoring.text import Tokenizers

EDGES = (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)


@cached(8)
def rated_words(scores: Scores, arm: str) -> pd.DataFrame:
    """A row per output token that has a confidence between 0 and 1. One made of several words has their lowest."""
    scored, detailed = scores.scored(arm), scores.corpus.run(arm).transcripts.detailed
    rated = {at: words for at, transcript in detailed.items() if scored[at] and (words := transcript.words)}
    texts = [word.text for words in rated.values() for word in words]
    languages = [scores.languages[at] for at, words in rated.items() for _ in words]
    tokenized = iter(Tokenizers(scores.settings).in_units(texts, languages))
    rows = []
    for at, words in rated.items():
        alignment = scores[arm].alignment(at)
        sources = origins(alignment.hyp, [next(tokenized) for _ in words])
        for step, own in zip(alignment.hyp_steps, sources, strict=True):
            known = [prob for number in own if (prob := words[number].confidence) is not None]
            rows.append((at, step, alignment.script[step] != "=", min(known, default=None)))
    table = pd.DataFrame(rows, columns=["utterance", "step", "wrong", "prob"]).astype(
        {"utterance": int, "wrong": bool, "prob": float}
    )
    table = table[table["prob"].between(0, 1)]
    return table.assign(band=np.digitize(table["prob"], EDGES[1:-1]))


@cached()
def arms_with_confidences(scores: Scores) -> list[str]:
    def is_rated(arm: str) -> bool:
        transcripts = scores.corpus.run(arm).transcripts.detailed.values()
        return any(word.confidence is not None for transcript in transcripts for word in transcript.words)

    return list(filter(is_rated, scores.ranked))


def confidence(scores: Scores, arm: str) -> pd.DataFrame:
    """How often the arm's words are wrong, by the confidence that it gave them.

    Returns:
        A row per `band` of confidence from `low` to `high`, lowest first, with its `words`, the `wrong` ones and their
        `error_rate`. Checking every word up to the band's top means reading `flagged` percent of the words and finds
        `caught` percent of the wrong ones. A deleted word has no confidence, so it is not among them.

    >>> from asrscore import Corpus, score
    >>> from asrscore.read.transcript import Transcript
    >>> output = Transcript("call us", [{"word": "call", "confidence": 0.99}, {"word": "us", "confidence": 0.4}])
    >>> confidence(score(Corpus.of("calls", ["u1"], ["call me"], {"new": [output]})), "new")
       band  words  wrong   low  high  error_rate  flagged  caught
    0     1      1      1  0.30   0.5       100.0     50.0   100.0
    1     7      1      0  0.95   1.0         0.0    100.0   100.0
    """
    bands = rated_words(scores, arm).groupby("band").agg(words=("wrong", "size"), wrong=("wrong", "sum"))
    return bands.assign(
        low=np.take(EDGES, bands.index.astype(int)),
        high=np.take(EDGES, bands.index.astype(int) + 1),
        error_rate=100 * bands["wrong"] / bands["words"],
        flagged=100 * bands["words"].cumsum() / bands["words"].sum(),
        caught=100 * bands["wrong"].cumsum() / bands["wrong"].sum(),
    ).reset_index()
