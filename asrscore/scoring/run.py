"""A corpus and settings to scores."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from asrscore.align import Alignment
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.scoring import text
from asrscore.scoring.arm import ArmScore, score_arm
from asrscore.scoring.blocks import blocks_of
from asrscore.scoring.memo import remembered
from asrscore.scoring.scores import Scores
from asrscore.scoring.terms import Terms
from asrscore.settings import Settings

Progress = Callable[[float, str], object]


def _shapes_tokens(settings: Settings) -> tuple[object, ...]:
    return settings.normalizer, settings.annotations, settings.unit, settings.equivalents, settings.merge_compounds


def score(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    arms: Sequence[str] = (),
    reuse: Scores | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Scores:
    """Score `arms`, or all. `options` are fields of `Settings`. What `reuse` scored the same way is taken from it."""
    settings = replace(settings or Settings(), **options)
    arms = list(dict.fromkeys(arms or corpus.arms))
    corpus.check_arms(arms)
    same_rows = reuse is not None and reuse.corpus is corpus
    blocks = (
        reuse.blocks
        if reuse and same_rows and reuse.settings.block == settings.block
        else blocks_of(corpus, settings.block)
    )
    languages = (
        reuse.languages
        if reuse and same_rows and reuse.settings.language == settings.language
        else text.languages(corpus, settings)
    )
    tokenizers = text.Tokenizers(settings)
    known: Sequence[ArmScore] = ()
    if reuse and (_shapes_tokens(reuse.settings), reuse.corpus.refs, reuse.languages) == (
        _shapes_tokens(settings),
        corpus.refs,
        languages,
    ):
        refs, known = reuse.refs, list(reuse.by_arm.values())
    else:
        refs = tokenizers.checked("the references", corpus.ids, corpus.refs, languages)
    by_arm = {}
    for done, arm in enumerate(arms):
        scored = next((own for own in known if own.outputs == corpus.outputs[arm]), None)
        if progress and not scored:
            progress(done / len(arms), arm)
        by_arm[arm] = scored or score_arm(
            corpus, arm, refs, languages, tokenizers, merge_compounds=settings.merge_compounds
        )
    scores = Scores(
        corpus, settings, languages, refs, by_arm, blocks, Terms(corpus, settings.terms, languages, tokenizers)
    )
    if not scores.scored().any():
        raise InputError(
            "no utterance was answered by every arm, so the missing policy 'shared' leaves nothing to score"
        )
    return scores


@remembered(8)
def _rescored_arms(scores: Scores, settings: Settings, arms: tuple[str, ...]) -> Scores:
    return score(scores.corpus, settings, arms=arms, reuse=scores)


def rescored(
    scores: Scores,
    arms: tuple[str, ...] = (),
    *,
    reuse: Scores | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Scores:
    """The same corpus under other settings, for `arms` at least."""
    settings = replace(scores.settings, **options)
    same_text = settings.normalizer in (scores.settings.normalizer, *scores.normalizers[: len(scores.normalizers) == 1])
    if same_text and replace(settings, normalizer=scores.settings.normalizer) == scores.settings:
        return scores
    if settings not in scores.variants:
        # Under "shared" every arm has a say in which utterances count.
        if arms and settings.missing != "shared":
            return _rescored_arms(scores, settings, arms)
        scores.variants[settings] = score(
            scores.corpus, settings, arms=scores.arms, reuse=reuse or scores, progress=progress
        )
    return scores.variants[settings]


def diff(ref: str, hyp: str, settings: Settings | None = None, **options: Any) -> Alignment:
    """One pair, normalized and aligned as `score` would."""
    corpus = Corpus("pair", ("pair",), (ref,), {"hyp": (hyp,)})
    return score(corpus, replace(settings or Settings(), block="auto"), **options)["hyp"].alignment(0)
