"""A corpus and settings to scores, with whatever has not changed taken from the cache."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from asrscore.align import AlignedRun, Alignment
from asrscore.cache import Cache
from asrscore.corpus import Corpus, Run
from asrscore.errors import InputError
from asrscore.metrics.term_finder import TermFinder
from asrscore.normalize import normalizers_for
from asrscore.scoring.aligning import Aligner
from asrscore.scoring.blocks import blocks_of
from asrscore.scoring.scores import Scored, Scores
from asrscore.scoring.text import Tokenizers, languages_of_corpus
from asrscore.settings import Settings

# Told what share of the arms is done, and which is next.
Progress = Callable[[float, str], object]

# The settings in use, the raw text, and the variations that "Does it hold?" tries.
_TOKENIZATIONS, _SETTINGS = 5, 8
_RUNS = 10_000


class Scorer:
    """Owns the one cache. A run is aligned again only if its texts, the references or the tokens' settings changed."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()
        self._kept: object = None

    def copy(self) -> Scorer:
        """A scorer that starts with this one's alignments, and shares nothing that it works out later."""
        return Scorer(self.cache.copy("tokenization"))

    def keep_only(self, settings: Settings) -> None:
        """Give up speed for memory: forget all scores unless the last call had the same settings for tokens."""
        before, self._kept = self._kept, (settings.for_tokens(), settings.language)
        if before not in (None, self._kept):
            self.cache.clear("scores", "tokenization")

    def score(
        self, corpus: Corpus, settings: Settings, arms: Sequence[str] = (), progress: Progress | None = None
    ) -> Scores:
        """Score `arms`, or all that are not hidden."""
        shown = [run for run in corpus.runs if not run.hidden]
        runs = tuple(dict.fromkeys(map(corpus.run, arms) if arms else shown))
        compute = partial(self._score, corpus, settings, runs, progress)
        scores = Scores(self, self.cache.get("scores", (corpus, settings, runs), compute, keep=_SETTINGS))
        if not scores.scored().any():
            raise InputError(
                "no utterance was answered by every arm, so the missing policy 'shared' leaves nothing to score"
            )
        return scores

    def _score(self, corpus: Corpus, settings: Settings, runs: Sequence[Run], progress: Progress | None) -> Scored:
        blocks = self.cache.get("blocks", (corpus, settings.block), partial(blocks_of, corpus, settings.block))
        languages = self.cache.get(
            "languages", (corpus, settings.language), partial(languages_of_corpus, corpus, settings.language)
        )
        key = (_token_settings(settings, languages), corpus.references, languages)
        tokenization = self.cache.section("tokenization", key, keep=_TOKENIZATIONS)
        tokenizers = Tokenizers(settings)
        aligner = Aligner(corpus, settings, languages, tokenizers)
        refs = tokenization.get("references", None, aligner.references)
        terms = tokenization.get(
            "terms", (settings.terms, corpus.terms), partial(_term_finder, corpus, settings, languages, tokenizers)
        )

        def align(done: int, run: Run) -> AlignedRun:
            if progress:
                progress(done / len(runs), run.name)
            return aligner.aligned(run, refs)

        aligned, run_caches = {}, {}
        for done, run in enumerate(runs):
            run_caches[run.name] = tokenization.section("run", run.transcripts, keep=_RUNS)
            aligned[run.name] = run_caches[run.name].get("aligned", None, partial(align, done, run))
        return Scored(corpus, settings, languages, refs.units, aligned, blocks, terms, Cache(), run_caches)


def _token_settings(settings: Settings, languages: Sequence[str]) -> tuple[object, ...]:
    """`auto` counts as the normalizer that it stands for."""
    normalizers = normalizers_for(settings.normalizer, languages)
    if len(normalizers) == 1:
        settings = replace(settings, normalizer=normalizers[0])
    return settings.for_tokens()


def _term_finder(corpus: Corpus, settings: Settings, languages: Sequence[str], tokenizers: Tokenizers) -> TermFinder:
    listed = {language: tokenizers[language](settings.terms) for language in set(languages) if settings.terms}
    rows = [at for at, terms in enumerate(corpus.terms) for _ in terms]
    tokenized = tokenizers.each([term for terms in corpus.terms for term in terms], [languages[at] for at in rows])
    own: dict[int, list[list[str]]] = {}
    for at, term in zip(rows, tokenized, strict=True):
        own.setdefault(at, []).append(term)
    keys = {language: tokenizers[language].key for language in set(languages) if listed or own}
    return TermFinder(languages, keys, listed, own)


def score(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    arms: Sequence[str] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Scores:
    """Score a corpus.

    Args:
        corpus: What `load` returned.
        settings: By default those saved in the corpus's project, if it came from one.
        arms: The arms to score. By default, all that are not hidden.
        progress: Called before each arm with the share that is done and the arm's name.
        options: Fields of `Settings`, which overrule `settings`.
    """
    return Scorer().score(corpus, replace(settings or Settings(**corpus.saved_settings), **options), arms, progress)


def diff(ref: str, hyp: str, settings: Settings | None = None, **options: Any) -> Alignment:
    """One reference and one output, normalized and aligned as `score` would.

    >>> diff("twenty five boxes", "25 foxes").counts
    (1, 0, 0)
    """
    corpus = Corpus.of("pair", ["pair"], [ref], {"hyp": [hyp]})
    return score(corpus, replace(settings or Settings(), block="auto"), **options)["hyp"].alignment(0)
