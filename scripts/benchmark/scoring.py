"""The command line and the library: against the peers, at scale, and feature by feature."""

from functools import partial
from itertools import combinations, islice
from pathlib import Path

import inputs
import kaldialign
from measure import ASRSCORE, COMPILED_PEER, PEER, median_run, once, row, timed

import asrscore
from asrscore import Corpus, Scores, analysis
from asrscore.present import export
from asrscore.present.report import report
from asrscore.project import Project


def against_the_pipeline(name: str, files: list[Path], *peer_flags: str) -> None:
    peer = median_run(*PEER, *files, *peer_flags)
    whisper, default = (median_run(*ASRSCORE, "wer", *files, "--normalizer", choice) for choice in ("whisper", "auto"))
    if whisper.errors() != peer.errors():
        raise SystemExit(f"The error counts differ on {name}: {whisper.errors()} against {peer.errors()}")
    row(name, peer, *(f"{run}, {peer.seconds / run.seconds:.1f}×" for run in (whisper, default)))


def against_evaluatio(files: list[Path]) -> None:
    peer, own = median_run(*COMPILED_PEER, *files), median_run(*ASRSCORE, "wer", *files, "--normalizer", "verbatim")
    if any(abs(rate - peer.rates()[arm]) > 0.001 for arm, rate in own.rates().items()):
        raise SystemExit(f"The rates differ from evaluatio's: {own.rates()} against {peer.rates()}")
    row("joined and normalized, evaluatio against `verbatim`", peer, f"{own}, {peer.seconds / own.seconds:.1f}×")


def peers(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    row("Input", "Pipeline", "`whisper`", "Default")
    against_the_pipeline("as given", inputs.native(folder / "given", corpus))
    joined = inputs.random_pairs(folder, corpus, 10 * len(corpus.ids))
    against_the_pipeline("ten times as many, joined", joined)
    if calls:
        against_the_pipeline("calls, no peer bootstrap", inputs.native(folder / "calls", calls), "--no-bootstrap")
    against_evaluatio(inputs.normalized(folder / "normalized", asrscore.load(*joined)))
    scores = asrscore.score(corpus, normalizer="whisper", block="utterance")
    refs, *arms = map(list, (scores.refs, *(scores[arm].hyps for arm in scores.arms)))
    theirs = sum(timed(kaldialign.bootstrap_wer_ci, refs, *pair, 4_000) for pair in combinations(arms, 2))
    for block in ("utterance", "auto"):
        ours = timed(asrscore.score(corpus, scores.settings, block=block).all_pairs)
        row(f"all pairs by {block}", f"{theirs:.2f} s", f"{ours:.3f} s, {theirs / ours:.0f}×")


def scale(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    for outputs in (100_000, 1_000_000):
        files = inputs.random_pairs(folder, corpus, outputs // len(corpus.arms))
        row(f"{outputs:,} outputs", median_run(*ASRSCORE, "wer", *files))
    report = ("report", *inputs.many_arms(folder / "arms", corpus, 200, 300), "-o", folder / "r.html")
    row("the report on 200 arms of 300 utterances", once(*ASRSCORE, *report))
    files = inputs.one_transcript(folder, corpus, 97_000)
    row("one transcript of 97,000 words", median_run(*ASRSCORE, "wer", *files, corpus.arms[-1]))


def projects(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    row(
        "Input",
        "`add`",
        "`wer` on the files",
        "`wer` on the project",
        "`load`, files",
        "`load`, project",
        "A setting saved",
    )
    given = {
        "as given": inputs.native(folder / "given", corpus),
        "ten times as many, joined": inputs.random_pairs(folder, corpus, 10 * len(corpus.ids)),
        "a file per transcript": inputs.in_each_format(folder / "formats", corpus)["folders of txt"],
    }
    if calls:
        given["calls"] = inputs.native(folder / "calls", calls)
    for number, (name, files) in enumerate(given.items()):
        project = folder / f"{number}.asrscore"
        runs = (
            once(*ASRSCORE, "add", project, *files),
            *(median_run(*ASRSCORE, "wer", *own) for own in (files, [project])),
        )
        loads = (timed(asrscore.load, *own) for own in (files, [project]))
        saving = timed(partial(Project.open(project).save_settings, seed=1))
        row(
            name,
            *(f"{seconds:.2f} s" for seconds in (*(run.seconds for run in runs), *loads)),
            f"{1000 * saving:.0f} ms",
        )


def _by_metric(scores: Scores, metric: str) -> object:
    return scores.by(metric).summary()


def sets(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    commands = (["wer"], ["delta", *corpus.arms[:2]], ["report", "-o", folder / "r.html"])
    for utterances in (200, 2_000):
        made = inputs.sets(folder / str(utterances), corpus, 12, utterances)
        row(f"12 sets of {utterances:,}", *(once(*ASRSCORE, command, made, *rest) for command, *rest in commands))
    for speakers in (2, 20):
        files = inputs.meetings(folder / f"meetings{speakers}", corpus, speakers)
        runs = (once(*ASRSCORE, "wer", *files, "--metric", metric) for metric in ("wer", "cpwer"))
        row(f"meetings of {speakers}", *runs, once(*ASRSCORE, "report", *files, "--metric", "cpwer", *commands[2][1:]))


def _through_the_library(corpus: Corpus) -> dict[str, float]:
    scores, (x, y) = asrscore.score(corpus), corpus.arms[:2]
    terms = sorted({word for ref in islice(scores.refs, 500) for word in ref}, key=lambda word: (-len(word), word))[
        :200
    ]
    features = {
        "score": lambda: asrscore.score(corpus).summary(),
        "CER": lambda: asrscore.score(corpus, unit="char"),
        "nothing forgiven": lambda: asrscore.score(corpus, normalizer="raw").summary(),
        "what was forgiven": lambda: analysis.forgiven(scores),
        "200 key terms": lambda: analysis.key_terms(scores.rescored(terms=terms)),
        **{f"metric {name}": partial(_by_metric, scores, name) for name in ("negation", "numbers", "case")},
        "then punctuation": partial(_by_metric, scores, "punctuation"),
        "causes, all arms": lambda: analysis.causes(scores),
        "slice search": lambda: analysis.compare_slices(scores, x, y),
        "words": lambda: (analysis.confusions(scores, x), analysis.word_accuracy(scores, x)),
        "suspect references": lambda: analysis.suspect_references(scores),
        "robustness": lambda: analysis.robustness(scores, x, y),
        "report": lambda: report(scores),
        "CSV of all transcripts": lambda: export.to_csv(
            export.transcript_rows(scores, scores.arms, range(len(scores.refs)))
        ),
    }
    return {name: timed(feature) for name, feature in features.items()}


def features(folder: Path, corpus: Corpus, calls: Corpus | None) -> None:
    files = [inputs.native(folder / "given", corpus), inputs.random_pairs(folder, corpus, 10 * len(corpus.ids))]
    files += [inputs.native(folder / "calls", calls)] if calls else []
    corpora = [asrscore.load(*paths) for paths in files]
    row("Seconds", "As given", "Ten times, joined", *(["Calls"] if calls else []))
    timings = list(map(_through_the_library, corpora))
    for name in timings[0]:
        row(name, *(f"{own[name]:.2f}" for own in timings))
    for command, *options in (
        ["delta"],
        ["explain"],
        ["slices"],
        ["utterances"],
        ["suspects"],
        ["report", "-o", folder / "r.html"],
    ):
        runs = (
            once(*ASRSCORE, command, *paths, *own.arms[:2], *options) for paths, own in zip(files, corpora, strict=True)
        )
        row(f"`asrscore {command}`, two arms", *(f"{run.seconds:.2f}" for run in runs))
    saved = [inputs.in_each_format(folder / f"formats{at}", own) for at, own in enumerate(corpora[:2])]
    for name in saved[0]:
        row(f"read one arm: {name}", *(f"{timed(asrscore.load, *paths[name]):.2f}" for paths in saved))
