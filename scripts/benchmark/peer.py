"""The fastest pipeline that a user can assemble: whisper-normalizer, jiwer and kaldialign's bootstrap.

    python peer.py MANIFEST RESULTS [--no-bootstrap]

It normalizes each reference once, and prints a JSON line per arm.
"""

import json
import re
import sys
from collections import defaultdict

import jiwer
import kaldialign
from whisper_normalizer.english import EnglishTextNormalizer

RESAMPLES = 4_000


def normalizer() -> EnglishTextNormalizer:
    """With the rules of asrscore's `whisper`, so that the counts can be compared. Importing that would cost time."""
    stock = EnglishTextNormalizer(compat="whisper")
    informal = {"kinda": "kind of", "sorta": "sort of", "dunno": "do not know", "cause": "because"}
    stock.replacers = {rf"\b{word}\b": spelled for word, spelled in informal.items()} | stock.replacers
    postprocess = stock.standardize_numbers.postprocess
    stock.standardize_numbers.postprocess = lambda text: re.sub(r"\b1(s?)\b", r"one\1", postprocess(text))
    return stock


def main(manifest: str, results: str, *flags: str) -> None:
    normalize = normalizer()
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
