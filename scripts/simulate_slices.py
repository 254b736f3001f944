"""How often the slice search raises a false alarm, and how often it finds a planted regression, on real errors.

python scripts/simulate_slices.py MANIFEST RESULTS X Y [RUNS]
"""

import sys
from collections import Counter

import numpy as np

import asrscore
from asrscore.analysis import compare_slices

NOISE_LEVELS = (2, 3, 6, 12, 30)
PLANTED_POINTS = 5


def texts(tokens):
    return list(map(" ".join, tokens))


def searched(scores, x, y, fields):
    """The search over the corpus's own fields and these, for two lists of scored texts."""
    ids, meta = scores.corpus.ids, {**scores.corpus.meta, **fields}
    corpus = asrscore.Corpus.of("simulated", ids, texts(scores.refs), {"x": x, "y": y}, meta)
    return compare_slices(asrscore.score(corpus, normalizer="verbatim", resamples=200), "x", "y")


def one_run(scores, x, y, rng):
    size = len(x)
    noise = {f"noise {levels}": [f"v{value}" for value in rng.integers(levels, size=size)] for levels in NOISE_LEVELS}
    real = searched(scores, x, y, noise)
    # Swapping the two outputs at random makes the arms equal everywhere.
    x, y = np.where(rng.random(size) < 0.5, [x, y], [y, x]).tolist()
    equal = searched(scores, x, y, noise)
    chosen = rng.random(size) < 1 / 6
    worse = [
        " ".join("<wrong>" if hit and rng.random() < PLANTED_POINTS / 100 else word for word in text.split())
        for text, hit in zip(x, chosen, strict=True)
    ]
    planted = searched(scores, worse, y, noise | {"planted": np.where(chosen, "yes", "no").tolist()})
    target = planted.set_index(["field", "value"]).loc["planted", "yes"]
    return {
        "equal arms: any slice better or worse": equal["verdict"].isin(["better", "worse"]).any(),
        "real arms: a noise slice stands out": real.loc[real["field"].isin(noise), "stands_out"].any(),
        "planted slice is worse and stands out": target["verdict"] == "worse" and target["stands_out"],
    }


def main(manifest, results, x, y, runs="400"):
    scores = asrscore.score(asrscore.load(manifest, results), arms=[x, y])
    rng, seen = np.random.default_rng(7), Counter()
    for _ in range(int(runs)):
        seen.update(
            {
                event: int(happened)
                for event, happened in one_run(scores, texts(scores[x].hyps), texts(scores[y].hyps), rng).items()
            }
        )
    for event, times in seen.items():
        print(f"{times / int(runs):6.1%}  {event}")


if __name__ == "__main__":
    main(*sys.argv[1:])
