"""Larger and differently shaped inputs, made from a corpus."""

import csv
import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

import asrscore
from asrscore import Corpus


def write(folder: Path, corpus: Corpus, groups: Sequence[Sequence[int]]) -> list[Path]:
    """A manifest and results in which each utterance joins a group of the corpus's, with the first one's metadata."""

    def dump(name: str, rows: Iterable[dict[str, str]]) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("w", encoding="utf-8") as out:
            out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return folder / name

    def joined(texts: Sequence[str | None], group: Sequence[int]) -> str:
        return " ".join(texts[at] or "" for at in group)

    manifest = (
        {"id": f"u{number}", "ref": joined(corpus.refs, group)}
        | {name: values[group[0]] for name, values in corpus.meta.items()}
        for number, group in enumerate(groups)
    )
    results = (
        {"arm": arm, "id": f"u{number}", "text": joined(texts, group)}
        for arm, texts in corpus.outputs.items()
        for number, group in enumerate(groups)
    )
    return [dump("manifest.jsonl", manifest), dump("results.jsonl", results)]


def native(folder: Path, corpus: Corpus) -> list[Path]:
    return write(folder, corpus, [[at] for at in range(len(corpus.ids))])


def normalized(folder: Path, corpus: Corpus) -> list[Path]:
    """As Whisper's normalizer leaves it, for tools that have none."""
    scores = asrscore.score(corpus, normalizer="whisper")
    outputs = {arm: list(map(" ".join, scores[arm].hyps)) for arm in scores.arms}
    plain = Corpus.of(corpus.name, corpus.ids, list(map(" ".join, scores.refs)), outputs)
    return native(folder, replace(plain, meta=corpus.meta))


def random_pairs(folder: Path, corpus: Corpus, utterances: int) -> list[Path]:
    """Each utterance is two random ones joined, so that texts do not repeat."""
    rng = random.Random(utterances)
    return write(folder / str(utterances), corpus, [rng.sample(range(len(corpus.ids)), 2) for _ in range(utterances)])


def many_arms(folder: Path, corpus: Corpus, arms: int, utterances: int) -> list[Path]:
    """Each arm takes each of its outputs from a random one of the corpus's."""
    rng, known = random.Random(arms), list(corpus.outputs.values())
    outputs = {f"arm{number}": [rng.choice(known)[at] for at in range(utterances)] for number in range(arms)}
    return native(folder, Corpus.of(corpus.name, corpus.ids[:utterances], corpus.refs[:utterances], outputs))


def sets(folder: Path, corpus: Corpus, count: int, utterances: int) -> Path:
    """A folder for each set, made as in `random_pairs`."""
    rng = random.Random(utterances)
    for number in range(count):
        write(folder / f"set{number}", corpus, [rng.sample(range(len(corpus.ids)), 2) for _ in range(utterances)])
    return folder


def meetings(folder: Path, corpus: Corpus, speakers: int) -> list[Path]:
    """Ten of 500 turns, in SegLST. The first arm gives one turn in twenty to the wrong speaker."""
    rng, outputs = random.Random(speakers), corpus.outputs[corpus.arms[0]]
    sides: dict[str, list[dict[str, object]]] = {"reference": [], "output": []}
    for turn in range(10 * 500):
        at, speaker = rng.randrange(len(corpus.ids)), rng.randrange(speakers)
        heard = rng.randrange(speakers) if turn % 20 == 0 else speaker
        place = {"session_id": f"meeting{turn // 500}", "end_time": turn + 1}
        sides["reference"].append(place | {"start_time": turn, "speaker": f"a{speaker}", "words": corpus.refs[at]})
        sides["output"].append(place | {"start_time": turn + 0.1, "speaker": f"b{heard}", "words": outputs[at] or ""})
    folder.mkdir()
    for name, rows in sides.items():
        (folder / f"{name}.seglst.json").write_text(json.dumps(rows), encoding="utf-8")
    return [folder / f"{name}.seglst.json" for name in sides]


def one_transcript(folder: Path, corpus: Corpus, words: int) -> list[Path]:
    rng, group = random.Random(words), []
    while words > 0:
        group.append(rng.randrange(len(corpus.ids)))
        words -= len(corpus.refs[group[-1]].split())
    return write(folder / "long", corpus, [group])


def in_each_format(folder: Path, corpus: Corpus) -> dict[str, list[Path]]:
    """The references and the first arm."""
    folder.mkdir(exist_ok=True)
    sides = {"ref": corpus.refs, "hyp": [text or "" for text in corpus.outputs[corpus.arms[0]]]}
    table = pd.DataFrame({"id": corpus.ids, **sides})
    table.to_json(folder / "t.jsonl", orient="records", lines=True)
    table.to_json(folder / "t.json", orient="records")
    table.to_csv(folder / "t.csv", index=False)
    table.to_csv(folder / "t.tsv", sep="\t", index=False, quoting=csv.QUOTE_NONE)
    table.to_excel(folder / "t.xlsx", index=False)
    table.to_parquet(folder / "t.parquet")
    paths = {file.suffix[1:]: [file] for file in sorted(folder.glob("t.*"))}
    for name, line in {"kaldi": "{0} {1}\n", "trn": "{1} ({0})\n", "lines": "{1}\n"}.items():
        paths[name] = [folder / f"{side}-{name}.txt" for side in sides]
        for path, texts in zip(paths[name], sides.values(), strict=True):
            path.write_text("".join(map(line.format, corpus.ids, texts, strict=True)), encoding="utf-8")
    for suffix, content in {
        "txt": str,
        "srt": "1\n00:00:00,000 --> 00:00:05,000\n{}\n".format,
        "vtt": "WEBVTT\n\n00:00.000 --> 00:05.000\n{}\n".format,
        "json": lambda text: json.dumps({"text": text, "segments": []}),
    }.items():
        paths[f"folders of {suffix}"] = [folder / f"{side}-{suffix}" for side in sides]
        for path, texts in zip(paths[f"folders of {suffix}"], sides.values(), strict=True):
            path.mkdir()
            for utterance, text in zip(corpus.ids, texts, strict=True):
                (path / f"{utterance}.{suffix}").write_text(content(text), encoding="utf-8")
    return paths
