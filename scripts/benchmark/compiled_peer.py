"""The fastest compiled scorer that gives an interval: evaluatio, in Rust, on texts that are normalized already.

    python compiled_peer.py MANIFEST RESULTS

It prints a JSON line per arm.
"""

import json
import sys
from collections import defaultdict

from evaluatio.metrics.wer import word_error_rate_ci

RESAMPLES = 4_000


def main(manifest: str, results: str) -> None:
    with open(manifest, encoding="utf-8") as lines:
        refs = {row["id"]: row["ref"] for row in map(json.loads, lines)}
    outputs = defaultdict(dict)
    with open(results, encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            outputs[row["arm"]][row["id"]] = row["text"]
    for arm, by_id in outputs.items():
        heard = [by_id.get(utterance, "") for utterance in refs]
        interval = word_error_rate_ci(list(refs.values()), heard, RESAMPLES, 0.05)
        print(json.dumps({"arm": arm, "wer": 100 * interval.mean}))


if __name__ == "__main__":
    main(*sys.argv[1:])
