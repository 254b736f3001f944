"""The fastest pipeline that a user can assemble: whisper-normalizer, jiwer and kaldialign's bootstrap.

    python peer.py MANIFEST RESULTS [--no-bootstrap]

It normalizes each reference once, and prints a JSON line per arm.
"""

import json
import sys
from collections import defaultdict

import jiwer
import kaldialign
from whisper_normalizer.english import EnglishTextNormalizer

RESAMPLES = 4_000


def main(manifest: str, results: str, *flags: str) -> None:
    normalize = EnglishTextNormalizer(compat="whisper")
    with open(manifest, encoding="utf-8") as lines:
        refs = {row["id"]: normalize(row["ref"]) for row in map(json.loads, lines)}
    outputs = defaultdict(dict)
    with open(results, encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            outputs[row["arm"]][row["id"]] = normalize(row["text"])
    for arm, by_id in outputs.items():
        said, heard = list(refs.values()), [by_id.get(utterance, "") for utterance in refs]
        counts = jiwer.process_words(said, heard)
        if "--no-bootstrap" not in flags:
            kaldialign.bootstrap_wer_ci(list(map(str.split, said)), list(map(str.split, heard)), replications=RESAMPLES)
        print(json.dumps({"arm": arm, "S": counts.substitutions, "D": counts.deletions, "I": counts.insertions}))


if __name__ == "__main__":
    main(*sys.argv[1:])
