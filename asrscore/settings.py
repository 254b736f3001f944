"""Every setting, declared once. The options, the app's panel, the address and the signature derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from asrscore.errors import InputError, quoted
from asrscore.normalize import NORMALIZERS
from asrscore.normalize.annotations import ANNOTATION_MODES
from asrscore.normalize.language_tags import UNKNOWN, language_of_tag
from asrscore.normalize.units import UNITS
from asrscore.read.lists import TermEntry


def _setting(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"label": label, "help": help, **details})


@dataclass(frozen=True)
class Settings:
    """How a corpus is scored. `score`, `score_sets` and `diff` take these fields by name, and so does the command line.

    Attributes:
        normalizer: How text is evened out. `auto` is `english` for English and `multilingual` otherwise. The others are
            `raw`, `verbatim`, `whisper`, `whisper-basic` and `whisper-transformers`.
        language: Such as "de" or "German". `auto` reads the language field, or else judges from the references.
        unit: `word` or `char`. `auto` is words, but characters within unspaced scripts.
        annotations: `known` drops tags, sound events and fragments, `short` any short parenthesis, and `keep` nothing.
            `auto` leaves it to the normalizer.
        missing: `empty` counts a missing output as all deletions. `auto` does too, but leaves out what most arms were
            never given. `shared` scores what every arm answered, and `skip` each arm on its own answers.
        block: The field whose groups are resampled whole, or `utterance`. `auto` is the speaker or recording.
        resamples: How many times the bootstrap draws the test set again.
        seed: The seed of those draws.
        margin: Two arms are equivalent when their difference's interval lies within this many points.
        merge_compounds: Whether "note book" and "notebook" are the same. None leaves it to the normalizer.
        terms: The key terms, each a string or a pair of a term and its group.
        equivalents: Groups of spellings that count as the same.
        metric: What ranks the arms: `wer`, `terms`, `terms:GROUP`, `negation`, `numbers`, `punctuation`, `case` or
            `cpwer`.
        set_by: The field whose values are test sets. `auto` takes each table of references as one.

    Raises:
        InputError: For a value that is not among a field's choices, or is out of its bounds.

    >>> Settings(normalizer="whisper", equivalents=[["gonna", "going to"]]).changed()
    {'normalizer': 'whisper', 'equivalents': (('gonna', 'going to'),)}
    """

    normalizer: str = _setting(
        "auto",
        "Normalizer",
        "How text is evened out before scoring. auto is english for English and multilingual otherwise; "
        "whisper gives published numbers.",
        choices=("auto", *NORMALIZERS),
        shapes_tokens=True,
    )
    language: str = _setting(
        "auto",
        "Language",
        "Such as de or German. auto reads the rows' language field, or else judges from the references.",
    )
    unit: str = _setting(
        "auto",
        "Unit",
        "What counts as a token. auto is words, but characters within unspaced scripts.",
        choices=UNITS,
        shapes_tokens=True,
    )
    annotations: str = _setting(
        "auto",
        "Annotations",
        "known drops tags, sound events and fragments; short drops any short parenthesis. "
        "auto is known for english, multilingual and raw, else keep.",
        choices=("auto", *ANNOTATION_MODES),
        shapes_tokens=True,
    )
    missing: str = _setting(
        "auto",
        "Missing outputs",
        "empty counts a missing output as all deletions; auto does too, but leaves out what most arms were never "
        "given; shared scores what every arm answered; skip scores each arm on its own answers.",
        choices=("auto", "empty", "shared", "skip"),
    )
    block: str = _setting(
        "auto",
        "Resample by",
        "The field whose groups are resampled whole, or utterance. auto is the speaker or recording.",
    )
    resamples: int = _setting(
        4000, "Resamples", "How many times the bootstrap draws the test set again.", bounds=(100, 100_000)
    )
    seed: int = _setting(7, "Seed", "The seed of the bootstrap's draws.", bounds=(0, 2**32 - 1))
    margin: float = _setting(
        0.1,
        "Margin",
        "Two arms are equivalent when their difference's interval lies within this many points.",
        bounds=(0.0, 100.0),
    )
    merge_compounds: bool | None = _setting(
        None,
        "Merge compounds",
        "Count 'note book' and 'notebook' as the same. By default english and multilingual do, and the others do not.",
        shapes_tokens=True,
    )
    terms: tuple[TermEntry, ...] = _setting(
        (),
        "Key terms",
        "Words and phrases that matter most, one a line. A line such as [drugs] starts a group. "
        "A table with the header term,group is read too.",
    )
    equivalents: tuple[tuple[str, ...], ...] = _setting(
        (), "Equivalents", "Spellings that count as the same, one group a line: gonna = going to.", shapes_tokens=True
    )
    metric: str = _setting(
        "wer",
        "Metric",
        "What ranks the arms and decides verdicts: wer, terms, terms:GROUP, negation, numbers, punctuation, case or "
        "cpwer.",
    )
    set_by: str = _setting(
        "auto",
        "Split into sets by",
        "The field whose values are test sets, such as language. auto takes each table of references as one set.",
    )

    def __post_init__(self) -> None:
        if any(isinstance(group, str) for group in self.equivalents):
            raise InputError("equivalents must be a list of lists of strings")
        terms = tuple(each if isinstance(each, str) else tuple(each) for each in self.terms)
        if isinstance(self.terms, str | Mapping) or not all(isinstance(each, str) or len(each) == 2 for each in terms):
            raise InputError("terms must be a list of strings, or of pairs of a term and its group")
        object.__setattr__(self, "terms", terms)
        object.__setattr__(self, "equivalents", tuple(map(tuple, self.equivalents)))
        object.__setattr__(self, "margin", float(self.margin))
        if self.language != "auto" and self.language.lower() != UNKNOWN and not language_of_tag(self.language):
            raise InputError(f"there is no language {self.language!r}; give a tag such as de, or a name such as German")
        for setting in fields(self):
            value = getattr(self, setting.name)
            choices, bounds = setting.metadata.get("choices"), setting.metadata.get("bounds")
            if choices and value not in choices:
                raise InputError(f"{setting.name} must be one of {quoted(choices, 9)}, not {value!r}")
            if bounds and not bounds[0] <= value <= bounds[1]:
                raise InputError(f"{setting.name} must be between {bounds[0]:,} and {bounds[1]:,}, not {value}")

    def for_tokens(self) -> tuple[object, ...]:
        """The settings that a text's tokens depend on, given its language."""
        return tuple(getattr(self, setting.name) for setting in fields(self) if "shapes_tokens" in setting.metadata)

    def changed(self) -> dict[str, Any]:
        """The settings that do not have their defaults, by name."""
        values = ((setting, getattr(self, setting.name)) for setting in fields(self))
        return {setting.name: value for setting, value in values if value != setting.default}


# Lists can be long and private, so they stay in the project, while these also go into the app's address.
SCALAR_SETTINGS = tuple(setting.name for setting in fields(Settings) if not isinstance(setting.default, tuple))
