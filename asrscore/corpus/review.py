"""What the user decided about one utterance. It is stored as JSON, so these fields are part of the project format."""

from dataclasses import dataclass

# A tag is a field of this name and the tag's, with the values "yes" and "no".
TAG_PREFIX = "tag:"


@dataclass(frozen=True)
class Edit:
    """`old` stands at the character `start` of the reference as it was loaded."""

    start: int
    old: str
    new: str
    # The speaker of each word of `new`, where the reference has speakers.
    speakers: tuple[str, ...] = ()
    # The text around `old`, by which it is found again in a newer file.
    before: str = ""
    after: str = ""

    @property
    def stop(self) -> int:
        return self.start + len(self.old)


@dataclass(frozen=True)
class Review:
    edits: tuple[Edit, ...] = ()
    # Those whose places a newer file of references no longer has. They are kept to be shown.
    outdated: tuple[Edit, ...] = ()
    # Where the reference is right, though the arms agree against it: characters of the reference as it was loaded.
    confirmed: tuple[int, ...] = ()
    # The CRC-32 of the reference that `edits` and `confirmed` are about, and of what the edits make of it.
    loaded_crc: int = 0
    corrected_crc: int = 0
    note: str = ""
    tags: tuple[str, ...] = ()
    # Why the utterance is left out of every figure, or "".
    excluded: str = ""

    def __bool__(self) -> bool:
        return bool(self.edits or self.outdated or self.confirmed) or self.is_annotated

    @property
    def is_annotated(self) -> bool:
        return bool(self.note or self.tags or self.excluded)
