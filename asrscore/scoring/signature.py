"""The line that says what a score depends on. It names every setting, since it is built from their declarations."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import fields

from asrscore.corpus import Corpus
from asrscore.normalize import NORMALIZERS, annotations_for, merges_compounds, normalizers_for
from asrscore.settings import Settings
from asrscore.version import __version__


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
    return "yes" if value is True else str(value)


def _corrected(corpus: Corpus, at: int) -> tuple[str, ...]:
    speakers = (speaker for edit in corpus.review(at).edits for speaker in edit.speakers)
    return corpus.ids[at], *corpus.refs[at].split(), *speakers


def signature(
    settings: Settings, languages: Collection[str], block: str, missing: str, corpora: Sequence[Corpus]
) -> str:
    """The version and each setting, as `name:value|name:value`.

    `auto` is spelled as what it stood for, and a list as its hash. What is off or empty is left out, and so are
    `metric` and `set_by` at their defaults.
    """
    normalizers = normalizers_for(settings.normalizer, languages)
    values = {setting.name: getattr(settings, setting.name) for setting in fields(settings)} | {
        "normalizer": ",".join(f"{name}@{NORMALIZERS[name].version}" for name in normalizers),
        "annotations": ",".join(sorted({annotations_for(settings.annotations, name) for name in normalizers})),
        "language": ",".join(sorted(languages)),
        "missing": missing,
        "block": block,
        "merge_compounds": merges_compounds(settings.merge_compounds, settings.normalizer),
        "corrections": tuple(sorted(_corrected(own, at) for own in corpora for at in own.corrections)),
        "excluded": tuple(sorted(own.ids[at] for own in corpora for at in own.exclusions)),
    }
    if settings.metric == "wer":
        del values["metric"]
    if settings.set_by == "auto":
        del values["set_by"]
    parts = [f"{name}:{_spelled(value)}" for name, value in values.items() if value is not False and value != ()]
    return "|".join([f"asrscore:{__version__}", *parts])
