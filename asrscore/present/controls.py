"""The buttons and forms that play an utterance or change its review. The app's scripts answer them."""

import json
import zlib

import msgspec
from markupsafe import Markup

from asrscore import limits
from asrscore.corpus.audio import Clip
from asrscore.corpus.review import Review
from asrscore.present.direction import direction_of
from asrscore.present.markup import NOTHING, join
from asrscore.review.actions import Action, Annotate, Correct, Respell
from asrscore.review.changes import Passage

KEYS = {
    "j k": "Next and previous utterance, or suspect",
    "n p": "Next and previous error, or hit",
    "o": "Open the utterance, or go back to the list",
    "Space": "Play or pause",
    "e": "Edit the reference",
    "t": "Note, tags and exclusion",
    "a": "Accept a suggestion",
    "Shift+A": "Accept it everywhere",
    "x": "Reject it",
    "u": "Undo",
    "w": "Words as written, or as scored",
    "Ctrl+Enter": "Save what you typed",
    "Esc": "Cancel",
}


def key(name: str) -> Markup:
    """The attributes that make a key press the element."""
    return Markup(' data-key="{0}" aria-keyshortcuts="{0}"').format(name) if name else NOTHING


def key_list() -> Markup:
    rows = (
        Markup("<dt>{}</dt><dd>{}</dd>").format(
            join((Markup("<kbd>{}</kbd>").format(each) for each in keys.split()), " "), does
        )
        for keys, does in KEYS.items()
    )
    return Markup('<details class="keys"><summary{}>Keys</summary><dl>{}</dl></details>').format(key("?"), join(rows))


def _asking(action: Action) -> Markup:
    return Markup(' data-act="{}"').format(json.dumps(msgspec.to_builtins(action)))


def _described(about: str) -> Markup:
    return Markup(' title="{0}" aria-label="{0}"').format(about) if about else NOTHING


def button(label: object, action: Action, shortcut: str = "", kind: str = "", about: str = "") -> Markup:
    return Markup('<button class="{}"{}{}{}>{}</button>').format(
        kind, _asking(action), key(shortcut), _described(about), label
    )


def audio_of(utterance: str, clip: Clip | None) -> Markup:
    """The attributes of an element within which things can be played."""
    stretch = Markup(' data-clip="{}"').format(json.dumps([clip.start, clip.end])) if clip else ""
    return Markup(' data-utt="{}"{}').format(utterance, stretch)


def play_button(utterance: str, start: float | None = None, stop: float | None = None) -> Markup:
    """For the whole utterance, or for these seconds of it."""
    return Markup('<button class="play" data-play="{}" aria-label="Play {}"{}>▶ Play</button>').format(
        json.dumps([start, stop]), utterance, key("Space")
    )


def opener(label: object, form: str, shortcut: str = "", about: str = "") -> Markup:
    """Shows the nearest form of that name."""
    return Markup('<button data-opens="{}"{}{}>{}</button>').format(form, key(shortcut), _described(about), label)


def _form(name: str, action: Action, identity: str, *fields: Markup) -> Markup:
    """`identity` lets what is being typed outlast the page's next drawing, and a reload."""
    return Markup(
        '<form name="{}" data-id="{}"{} hidden>{}<p><button class="primary">Save</button> '
        '<button type="reset">Cancel</button></p></form>'
    ).format(name, zlib.crc32(f"{name} {identity}".encode(errors="replace")), _asking(action), join(fields))


def _text_area(label: str, name: str, text: str, attributes: Markup = NOTHING) -> Markup:
    return Markup('<label>{}<textarea name="{}" dir="{}"{}>\n{}</textarea></label>').format(
        label, name, direction_of(text) or "auto", attributes, text
    )


def _text_box(label: str, name: str, text: str = "", example: str = "") -> Markup:
    return Markup(
        '<label>{}<input name="{}" value="{}" placeholder="{}" dir="auto" autocomplete="off"></label>'
    ).format(label, name, text, example)


def correction(utterance: str, passage: Passage, new: str, speaker: str = "") -> Correct:
    return Correct(utterance, passage.start, passage.text, new, passage.offset, speaker)


def correction_form(asked: Correct, selected: slice | None = None) -> Markup:
    """Its box starts with the action's `new`, with these characters selected."""
    text, attributes = asked.new, NOTHING
    if selected:
        # A browser counts in UTF-16.
        ends = [len(text[:end].encode("utf-16-le", "replace")) // 2 for end in (selected.start, selected.stop)]
        attributes = Markup(' data-selects="{}"').format(json.dumps(ends))
    box = _text_area("The reference, as it should be", "new", text, attributes)
    return _form("correct", msgspec.structs.replace(asked, new=""), f"{asked.utt} {asked.start} {text}", box)


def note_form(utterance: str, review: Review) -> Markup:
    return _form(
        "note",
        Annotate(utterance),
        utterance,
        _text_area("Note", "note", review.note, Markup(' maxlength="{}"').format(limits.NOTE_LETTERS)),
        _text_box("Tags, with commas between them", "tags", ", ".join(review.tags), "noisy, overlap"),
        _text_box("Reason to exclude it from every figure", "excluded", review.excluded, "Blank keeps it in"),
    )


def respelling_form() -> Markup:
    return Markup(
        '<form class="inline" name="respell" data-id="respell"{}>{}{}<button>Replace everywhere</button></form>'
    ).format(_asking(Respell()), _text_box("Replace the word", "old"), _text_box("with", "new"))
