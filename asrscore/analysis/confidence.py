"""Whether an arm knows when it is wrong."""

import math
from typing import Any

import numpy as np
import pandas as pd

from asrscore.align import edit_script
from asrscore.scoring import Scores
from asrscore.scoring.memo import remembered
from asrscore.scoring.text import Tokenizers

EDGES = (0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1)


def _probabilities(cell: Any) -> list[tuple[str, float]]:
    found = []
    for word in cell if isinstance(cell, list) else ():
        if isinstance(word, dict):
            try:
                prob = float(
                    next(word[key] for key in ("prob", "confidence", "probability") if word.get(key) is not None)
                )
            except (StopIteration, TypeError, ValueError, OverflowError):
                prob = math.nan
            found.append((str(word.get("word", word.get("text", ""))), prob))
    return found


@remembered(8)
def rated_words(scores: Scores, arm: str) -> pd.DataFrame:
    """A row per output token that has a confidence between 0 and 1."""
    cells = scores.corpus.words.get(arm, ())
    scored = scores.scored(arm)
    rated = {at: words for at, cell in enumerate(cells) if scored[at] and (words := _probabilities(cell))}
    texts = [text for words in rated.values() for text, _ in words]
    tokenized = iter(
        Tokenizers(scores.settings).each(texts, [scores.languages[at] for at, words in rated.items() for _ in words])
    )
    rows = []
    for at, words in rated.items():
        tokens = [(token, prob) for _, prob in words for token in next(tokenized).split()]
        alignment = scores[arm].alignment(at)
        steps = iter([(step, op != "=") for step, op in enumerate(alignment.script) if op != "D"])
        probs = (prob for _, prob in tokens)
        # Normalizing word by word can differ from the whole text, as in "twenty one", so the two are aligned.
        for op in edit_script([token for token, _ in tokens], alignment.hyp):
            prob = math.nan if op == "I" else next(probs)
            if op != "D":
                rows.append((at, *next(steps), prob))
    table = pd.DataFrame(rows, columns=["utterance", "step", "wrong", "prob"]).astype(
        {"utterance": int, "wrong": bool, "prob": float}
    )
    table = table[table["prob"].between(0, 1)]
    return table.assign(band=np.digitize(table["prob"], EDGES[1:-1]))


def confidence(scores: Scores, arm: str) -> pd.DataFrame:
    """A row per band of confidence, lowest first.

    Checking every word up to the band's top means reading `flagged` percent of the words and finds `caught` percent
    of the wrong ones. A deleted word has no confidence, so it is not among them.
    """
    bands = rated_words(scores, arm).groupby("band").agg(words=("wrong", "size"), wrong=("wrong", "sum"))
    return bands.assign(
        low=np.take(EDGES, bands.index.astype(int)),
        high=np.take(EDGES, bands.index.astype(int) + 1),
        error_rate=100 * bands["wrong"] / bands["words"],
        flagged=100 * bands["words"].cumsum() / bands["words"].sum(),
        caught=100 * bands["wrong"].cumsum() / bands["wrong"].sum(),
    ).reset_index()
