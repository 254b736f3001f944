"""A corpus and settings to scores, with whatever has not changed taken from the cache."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from asrscore import limits
from asrscore.align import AlignedRun, Alignment
from asrscore.cache import Cache
from asrscore.corpus import Corpus, Run
from asrscore.corpus.model import arms_of, no_such_arm
from asrscore.corpus.review import TAG_PREFIX
from asrscore.corpus.splitting import split
from asrscore.errors import InputError, quoted
from asrscore.metrics import metric_named
from asrscore.metrics.term_finder import IN_ROWS, LISTED, Term, TermFinder
from asrscore.normalize import normalizers_for
from asrscore.read.lists import TermEntry
from asrscore.scoring.aligning import Aligner
from asrscore.scoring.benchmark import Benchmark
from asrscore.scoring.blocks import blocks_of
from asrscore.scoring.pipeline import Pipeline
from asrscore.scoring.scores import AlignedSet, Caches, Scores
from asrscore.scoring.standings import Standings
from asrscore.scoring.text import Tokenizers, languages_of_corpus
from asrscore.settings import Settings

# Told what share of the arms is done, and which is next.
Progress = Callable[[float, str], object]

# The settings in use, the raw text, and the variations that "Does it hold?" tries.
_TOKENIZATIONS, _SETTINGS = 5, 8
_RUNS = 10_000
# A set as it is, without its corrections, and with the change that is being tried.
_REVISIONS = 3


class Scorer:
    """Owns the one cache. A run is aligned again only if its texts, the references or the tokens' settings changed.

    After a correction, only the corrected utterance is.
    """

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()
        self._kept: object = None

    def copy(self) -> Scorer:
        """A scorer that starts with this one's alignments, and shares nothing that it works out later."""
        return Scorer(self.cache.copy("tokenization"))

    def keep_only(self, settings: Settings) -> None:
        """Give up speed for memory: forget all scores unless the last call had the same settings for tokens."""
        before, self._kept = self._kept, (settings.for_tokens(), settings.language, settings.set_by)
        if before not in (None, self._kept):
            self.cache.clear("scores", "tokenization", "benchmark")

    def sets(self, corpora: Sequence[Corpus], settings: Settings) -> list[Corpus]:
        """The loaded sets, split by the field that the settings name."""
        return self.cache.get("sets", (*corpora, settings.set_by), partial(split, corpora, settings.set_by), keep=2)

    def score(
        self, corpus: Corpus, settings: Settings, arms: Sequence[str] = (), progress: Progress | None = None
    ) -> Scores:
        """Score `arms`, or all that are not hidden."""
        return self._score_set(corpus, settings, arms, progress, Tokenizers(settings))

    def _score_set(
        self, corpus: Corpus, settings: Settings, arms: Sequence[str], progress: Progress | None, tokenizers: Tokenizers
    ) -> Scores:
        metric_named(settings.metric)  # An unknown name fails before the long work.
        runs = tuple(dict.fromkeys(map(corpus.run, arms))) or tuple(run for run in corpus.runs if not run.hidden)
        # Every metric starts from the same alignments.
        key = (replace(settings, metric="wer"), runs)
        own = self._cache_of_set("scores", corpus).section("corpus", corpus, keep=_REVISIONS)
        align = partial(self._align_set, corpus, *key, progress, tokenizers)
        scores = Scores(self, own.get("scores", key, align, keep=_SETTINGS), settings)
        if scores.left_out.all() and corpus.exclusions:
            raise InputError("every utterance of the set would be excluded, which leaves nothing to score")
        if not scores.scored().any():
            raise InputError(
                "no utterance was answered by every arm, so the missing policy 'shared' leaves nothing to score"
            )
        return scores

    def score_sets(
        self, corpora: Sequence[Corpus], settings: Settings, arms: Sequence[str] = (), progress: Progress | None = None
    ) -> Benchmark:
        """As `score`, on each set."""
        metric_named(settings.metric)
        known, hidden = arms_of(corpora), {run.name for corpus in corpora for run in corpus.runs if run.hidden}
        if unknown := [arm for arm in arms if arm not in known]:
            raise no_such_arm(unknown[0], known)
        wanted = list(dict.fromkeys(arms)) or [arm for arm in known if arm not in hidden]
        # Sets of one language share most of their words, which are then normalized only once.
        sets, tokenizers = [], Tokenizers(settings)
        for done, corpus in enumerate(corpora):
            within = partial(_within_sets, progress, done, len(corpora)) if progress else None
            try:
                own_arms = [arm for arm in wanted if arm in corpus.arms]
                sets.append(self._score_set(corpus, settings, own_arms, within, tokenizers))
            except InputError as error:
                raise InputError(f"in the set {corpus.name!r}, {error}") from error
        key = (*(own.cache for own in sets), *wanted)
        return Benchmark(self, sets, wanted, self.cache.section("benchmark", key, keep=_SETTINGS))

    def _cache_of_set(self, kind: str, corpus: Corpus) -> Cache:
        return self.cache.section(kind, corpus.name, keep=2 * limits.SETS)

    def _align_set(
        self, corpus: Corpus, settings: Settings, runs: Sequence[Run], progress: Progress | None, tokenizers: Tokenizers
    ) -> AlignedSet:
        own, loaded, corrections = self._cache_of_set("scores", corpus), corpus.as_loaded, corpus.corrections
        blocked = corpus if settings.block.startswith(TAG_PREFIX) else loaded
        blocks = own.get("blocks", (blocked, settings.block), partial(blocks_of, blocked, settings.block))
        languages = own.get(
            "languages", (loaded, settings.language), partial(languages_of_corpus, loaded, settings.language)
        )
        key = (_token_settings(settings, languages), loaded.references, languages)
        lasting = self._cache_of_set("tokenization", corpus).section("tokenization", key, keep=_TOKENIZATIONS)
        # Equal texts can differ in whose words were added, so the edits tell revisions apart.
        edits = tuple((at, corpus.review(at).edits) for at in corrections)
        revision = lasting.section("revision", edits, keep=_REVISIONS)
        aligner = Aligner(corpus, settings, languages, tokenizers)
        refs = lasting.revised("references", None, corrections, aligner.references, aligner.revised_references)
        listed = (*settings.terms, *corpus.listed_terms)
        terms = lasting.get(
            "terms", (listed, corpus.terms), partial(_term_finder, listed, corpus, languages, tokenizers)
        )

        def align(done: int, run: Run) -> AlignedRun:
            if progress:
                progress(done / len(runs), run.name)
            return aligner.aligned(run, refs)

        aligned, run_caches = {}, {}
        for done, run in enumerate(runs):
            run_caches[run.name] = Caches(
                *(each.section("run", run.transcripts, keep=_RUNS) for each in (revision, lasting))
            )
            aligned[run.name] = run_caches[run.name].lasting.revised(
                "aligned", None, corrections, partial(align, done, run), partial(aligner.realigned, run, refs)
            )
        # It learns the words that it is given, so it is kept where a copy of the project does not share it.
        pipeline = own.get(Pipeline, lasting, partial(Pipeline, settings), keep=_TOKENIZATIONS)
        set_caches = Caches(revision, lasting)
        return AlignedSet(
            corpus, languages, refs.units, aligned, blocks, terms, pipeline, Cache(), set_caches, run_caches
        )


def _within_sets(progress: Progress, sets_done: int, sets: int, done: float, arm: str) -> None:
    progress((sets_done + done) / sets, arm)


def _token_settings(settings: Settings, languages: Sequence[str]) -> tuple[object, ...]:
    """`auto` counts as the normalizer that it stands for."""
    normalizers = normalizers_for(settings.normalizer, languages)
    if len(normalizers) == 1:
        settings = replace(settings, normalizer=normalizers[0])
    return settings.for_tokens()


def _term_finder(
    entries: Sequence[TermEntry], corpus: Corpus, languages: Sequence[str], tokenizers: Tokenizers
) -> TermFinder:
    terms = [Term(entry, LISTED) if isinstance(entry, str) else Term(*entry) for entry in entries]
    listed = {
        language: list(zip(terms, tokenizers[language]([term.text for term in terms]), strict=True))
        for language in dict.fromkeys(languages if terms else ())
    }
    in_rows = [(at, text) for at, texts in enumerate(corpus.terms) for text in texts]
    tokenized = tokenizers.in_units([text for _, text in in_rows], [languages[at] for at, _ in in_rows])
    own: dict[int, list[tuple[Term, list[str]]]] = {}
    for (at, text), tokens in zip(in_rows, tokenized, strict=True):
        own.setdefault(at, []).append((Term(text, IN_ROWS), tokens))
    keys = {language: tokenizers[language].key for language in set(languages) if listed or own}
    return TermFinder(languages, keys, listed, own)


def with_its_metric[Result: Standings](scores: Result) -> Result:
    """The scores as they are, but raises `InputError` if the data cannot be scored by the chosen metric."""
    if why := scores.lacks(scores.metric.name):
        on_offer = quoted((name for name, lacks in scores.metrics.items() if not lacks), 20)
        problem = f"the metric {scores.metric.name[:80]!r} is not on offer, since {why}; choose from {on_offer}"
        raise InputError(problem, "--metric overrules one that a project has saved")
    return scores


def score(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    arms: Sequence[str] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Scores:
    """Score the arms of one test set against its references.

    Args:
        corpus: What `load` or `Corpus.of` returned.
        settings: By default those saved in the corpus's project, if it came from one.
        arms: The arms to score. By default, all that are not hidden.
        progress: Called before each arm with the share that is done and the arm's name.
        options: Fields of `Settings`, which overrule `settings`.

    Returns:
        The `Scores`, from which rates, comparisons and analyses are worked out when they are asked for.

    Raises:
        InputError: For an unknown arm, a bad setting, or a metric that the data has nothing for.

    >>> corpus = Corpus.of("pills", ["u1"], ["Take twenty-five tablets now."], {"new": ["take 25 tablet now"]})
    >>> score(corpus).rate("new")
    25.0
    >>> score(corpus, normalizer="verbatim").rate("new")
    100.0
    """
    if not isinstance(corpus, Corpus):
        raise InputError("give one corpus, from `load` or `Corpus.of`; `score_sets` takes a list of them")
    if "set_by" in options:
        raise InputError("set_by makes several sets, so give it to `load_sets` or `score_sets`")
    chosen = replace(settings or Settings(**corpus.saved_settings), **options)
    return with_its_metric(Scorer().score(corpus, chosen, arms, progress))


def score_sets(
    corpora: Sequence[Corpus],
    settings: Settings | None = None,
    *,
    arms: Sequence[str] = (),
    progress: Progress | None = None,
    **options: Any,
) -> Benchmark:
    """Score several sets, and rank the arms by their unweighted average. The other arguments are those of `score`.

    Args:
        corpora: What `load_sets` returned, or corpora with different names.

    Returns:
        A `Benchmark`, whose `sets` are the `Scores` of each corpus.

    >>> sets = [Corpus.of(name, ["u1"], [ref], {"arm": ["a b"]}) for name, ref in [("x", "a b"), ("y", "a b c d")]]
    >>> score_sets(sets).rate("arm")
    25.0
    """
    if not corpora or len({corpus.name for corpus in corpora}) < len(corpora):
        raise InputError("give at least one set, and each a name of its own")
    chosen = replace(settings or Settings(**corpora[0].saved_settings), **options)
    return with_its_metric(Scorer().score_sets(split(corpora, chosen.set_by), chosen, arms, progress))


def diff(ref: str, hyp: str, settings: Settings | None = None, **options: Any) -> Alignment:
    """Normalize and align one reference and one output, as `score` would.

    Args:
        ref: What was said.
        hyp: What the recognizer wrote.
        settings: By default `Settings()`.
        options: Fields of `Settings`, which overrule `settings`.

    Returns:
        Their `Alignment`, whose `counts` are the substitutions, deletions and insertions.

    >>> diff("twenty five boxes", "25 foxes").counts
    (1, 0, 0)
    >>> diff("twenty five boxes", "25 foxes", normalizer="raw").counts
    (2, 1, 0)
    """
    corpus = Corpus.of("pair", ["pair"], [ref], {"hyp": [hyp]})
    return score(corpus, replace(settings or Settings(), block="auto", metric="wer"), **options)["hyp"].alignment(0)
