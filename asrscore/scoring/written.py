"""One utterance's diff on the words as they were written. It is kept until that utterance is corrected."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from asrscore.align.origins import WRITTEN_WORD
from asrscore.align.written import WrittenAlignment
from asrscore.align.written_text import WrittenText

if TYPE_CHECKING:
    from asrscore.scoring.scores import Scores

# Two pages of them.
_UTTERANCES_KEPT = 40


def _placed(scores: Scores, arm: str, at: int) -> WrittenAlignment:
    corpus, metric, language = scores.corpus, scores.metric, scores.languages[at]
    marked = scores.marked(arm, at) if metric.causes else None
    alignment = marked.alignment if marked else scores.alignment(arm, corpus.ids[at])
    if metric.diff_tokens == "rearranged":
        return WrittenAlignment.of_tokens(alignment)
    tokenize = scores.pipeline.each_word(language, as_written=metric.diff_tokens == "written")
    # The arms share the reference's words, unless they chose different alternatives of it.
    key = (corpus.refs[at], tuple(alignment.ref), language, metric.diff_tokens)
    place = partial(WrittenText.of, corpus.refs[at], alignment.ref, tokenize)
    ref = scores.lasting_cache().get(WrittenText, key, place, keep=_UTTERANCES_KEPT)
    return WrittenAlignment.of(alignment, ref, corpus.run(arm).transcripts.texts[at] or "", tokenize)


def learn_words(scores: Scores, positions: Iterable[int]) -> None:
    """Tokenize the written words of these utterances ahead of their diffs, which is far quicker all at once."""
    columns = [scores.corpus.refs, *(scores.corpus.run(arm).transcripts.texts for arm in scores.arms)]
    by_language: defaultdict[str, set[str]] = defaultdict(set)
    for at in positions:
        by_language[scores.languages[at]].update(*((texts[at] or "").split() for texts in columns))
    for language, pieces in by_language.items():
        scores.pipeline.each_word(language)(WRITTEN_WORD.findall(" ".join(pieces)))


def written_alignment(scores: Scores, arm: str, at: int) -> WrittenAlignment:
    key = (at, scores.corpus.references[at], scores.metric.name if scores.metric.causes else "")
    return scores.lasting_cache(arm).get(
        WrittenAlignment, key, partial(_placed, scores, arm, at), keep=_UTTERANCES_KEPT
    )
