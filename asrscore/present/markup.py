"""Small pieces of HTML. Every value passes through `Markup.format`, which escapes it."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from markupsafe import Markup

from asrscore.present.direction import isolated, prose
from asrscore.present.figures import token_name
from asrscore.present.palette import EDIT_KINDS, arm_color
from asrscore.present.short_names import short_arms
from asrscore.present.view import View, utterances_of
from asrscore.scoring import Scores, Standings

NOTHING = Markup()

GLOSSARY = {
    "WER": "Word error rate: substitutions, deletions and insertions per 100 reference words, after normalization.",
    "CER": (
        "Character error rate: substitutions, deletions and insertions per 100 reference characters, without spaces."
    ),
    "MER": "Mixed error rate: errors per 100 tokens, counting characters in unspaced scripts and words elsewhere.",
    "95% interval": "Where the figure would probably fall on another test set like this one.",
    "Raw": "The same rate with only case and punctuation evened out.",
    "Forgiven": "The share of the arm's differences from the references that are the same speech, written another way.",
    "S": "Substitutions: a wrong token in place of the right one.",
    "D": "Deletions: a token of the reference that the output lacks.",
    "I": "Insertions: a token of the output that the reference lacks.",
    "Sentences wrong": "Sentence error rate: the share of utterances with any error.",
    "Coverage": "The share of utterances that the arm answered.",
    "Average": "The unweighted mean of the arm's rates on the sets.",
    "RTFx": "Seconds of audio per second of processing, over all timed outputs. Higher is faster.",
    "F1": "The harmonic mean of precision and recall.",
    "could be best": "The data cannot tell this arm from the leader.",
    "likely behind": "The leader is better when the two are compared alone, but not once all pairs are allowed for.",
    "behind": "The leader is better than this arm beyond chance.",
    "unbeaten": "No other arm is at least as good on both counts, and better on one.",
    "p-value": "How often chance alone would give a difference this large if the arms were equally good.",
    "Chance X is better": "Probability of improvement: how sure the interval is that the difference is below zero.",
    "Difference": "X's error rate minus Y's, in percentage points. Below zero, X is better.",
    "Utterances better": "Those on which X makes fewer errors than Y.",
    "Utterances worse": "Those on which X makes more errors than Y.",
    "Recall": "Of the times that it is in the references, the share that the arm got right.",
    "Precision": "Of the times that the arm wrote it, the share that were right.",
    "small": "Too few words or utterances for the figure to mean much.",
    "stands out": "The difference here is unlike that of the whole set, after correcting for the search.",
}


@cache
def stylesheet() -> str:
    return files("asrscore.present").joinpath("style.css").read_text(encoding="utf-8")


def join(pieces: Iterable[object], separator: str | Markup = "") -> Markup:
    return Markup(separator).join(pieces)  # type: ignore[arg-type]


def go(view: View) -> Markup:
    """The attribute that makes an element open a page of the app, with the parameters in `CARRIED` taken along."""
    return Markup(' data-go="{}"').format(view.address())


def go_to_utterances(scores: Standings, arms: Iterable[str], **filters: Any) -> Markup:
    return go(utterances_of(scores, arms, **filters))


def open_utterance(utterance: str, at: int | None = None) -> Markup:
    """As `go`, for an utterance of the list on screen, whose filters stay."""
    return go(View("utterances", utt=utterance, at=at)) + Markup(" data-stay")


def explained(term: str, meaning: str | None = None) -> Markup:
    meaning = meaning or GLOSSARY.get(term)
    return Markup('<abbr title="{}">{}</abbr>').format(meaning, term) if meaning else Markup("{}").format(term)


def text(value: str) -> Markup:
    """A user's text, which may run right to left."""
    return isolated(value)


def named(name: str, color: str, short: str = "") -> Markup:
    template = Markup('<span class="arm" style="--arm:{}" title="{}"><bdi>{}</bdi></span>')
    return template.format(color, name, short or name)


def arm_name(scores: Standings, arm: str) -> Markup:
    return named(arm, arm_color(scores, arm), short_arms(scores)[arm])


def ranked_name(scores: Standings, rank: object, arm: str) -> Markup:
    return Markup('<span class="rank">{}</span>{}').format(rank, arm_name(scores, arm))


def metric_name(scores: Standings) -> Markup:
    return explained(scores.label, GLOSSARY.get(scores.label, scores.metric.meaning))


def counted_heading(scores: Scores) -> str:
    """What the metric's rate is a share of, such as "Words" or "Marks"."""
    return f"{(scores.metric.counted or token_name(scores)).capitalize()}s"


def missed_heading(scores: Scores) -> str:
    """What single errors are on: punctuation's marks, or else the set's tokens."""
    return counted_heading(scores if scores.metric.name == "punctuation" else scores.by("wer"))


def strong(content: object) -> Markup:
    return Markup("<strong>{}</strong>").format(content)


def with_aside(content: object, aside: object) -> Markup:
    return Markup("{} <small>{}</small>").format(content, aside)


def folded(summary: object, content: Markup, kind: str = "") -> Markup:
    return Markup('<details class="{}"><summary>{}</summary>{}</details>').format(kind, summary, content)


def arm_key(scores: Standings, arms: Sequence[str]) -> Markup:
    return Markup('<p class="legend">{}</p>').format(join(arm_name(scores, arm) for arm in arms))


def edits_heading(scores: Scores) -> Markup:
    """Of the chart of substitutions, deletions and insertions, with the key to its colours."""
    key = Markup('<span class="legend">{}</span>').format(join(named(kind.label, kind.color) for kind in EDIT_KINDS))
    return heading(f"Kinds of {token_name(scores)} error", key)


def signature(scores: Standings) -> Markup:
    """A line may break between its settings."""
    template = Markup('<code title="The signature: what these figures depend on.">{}</code>')
    return template.format(join(scores.signature.split("|"), Markup("<wbr>|")))


def chip(label: str, kind: str = "") -> Markup:
    return Markup('<span class="chip {}">{}</span>').format(kind or label, explained(label))


def role_chip(role: str) -> Markup:
    """Of a file or a column. Those that the scores come from stand out."""
    is_main = role in ("references", "outputs", "id", "reference", "output", "arm")
    return Markup('<span class="chip {}">{}</span>').format("better" if is_main else "", role)


def bullets(items: Iterable[object]) -> Markup:
    listed = join(Markup("<li>{}</li>").format(prose(item)) for item in items)
    return Markup('<ul class="note">{}</ul>').format(listed) if listed else NOTHING


def finding(headline: str, detail: str = "") -> Markup:
    return Markup('<header class="finding"><h1>{}</h1>{}</header>').format(
        prose(headline), note(detail) if detail else ""
    )


def heading(title: str, detail: object = "") -> Markup:
    return Markup('<header class="heading"><h2>{}</h2>{}</header>').format(prose(title), note(detail) if detail else "")


def note(content: object) -> Markup:
    return Markup('<p class="note">{}</p>').format(prose(content))


def callout(content: object, kind: str = "", link: Markup = NOTHING) -> Markup:
    return Markup('<p class="callout {}" role="{}"{}>{}</p>').format(
        kind, "alert" if kind == "error" else "note", link, prose(content)
    )


def bar(label: object, share: float, color: str) -> Markup:
    width = 0 if math.isnan(share) else 100 * min(max(share, 0), 1)
    return Markup('<span class="bar" style="--width:{:.1f}%;--arm:{}"><span>{}</span></span>').format(
        width, color, label
    )


def tiles(items: Iterable[tuple[str, object, Markup]]) -> Markup:
    tile = Markup('<div class="tile"{2}><span>{0}</span><strong>{1}</strong></div>')
    return Markup('<div class="tiles">{}</div>').format(
        join(tile.format(explained(label), value, link) for label, value, link in items)
    )


def side_by_side(*panels: Markup, kind: str = "") -> Markup:
    return Markup('<div class="panels {}">{}</div>').format(
        kind, join(Markup("<section>{}</section>").format(panel) for panel in panels)
    )


class Cell(NamedTuple):
    content: object
    attributes: Markup


def table(
    headers: Sequence[object],
    rows: Iterable[tuple[Sequence[object], Markup]],
    *,
    text_columns: int = 1,
    kind: str = "",
    empty: str = "None.",
) -> Markup:
    """Each row is its cells and its link. The first `text_columns` are set left, and the figures after them right."""

    def line(tag: str, cells: Sequence[object], link: Markup = NOTHING) -> Markup:
        full = (cell if isinstance(cell, Cell) else Cell(cell, NOTHING) for cell in cells)
        template = Markup(f"<{tag}{{}}{{}}>{{}}</{tag}>")
        return Markup("<tr{}>{}</tr>").format(
            link,
            join(
                template.format(Markup(" data-text") if at < text_columns else NOTHING, cell.attributes, cell.content)
                for at, cell in enumerate(full)
            ),
        )

    body = join(line("td", cells, link) for cells, link in rows)
    if not body:
        return note(empty)
    head = line("th", [explained(header) if type(header) is str else header for header in headers])
    return Markup('<div class="scroll"><table class="{}"><thead>{}</thead><tbody>{}</tbody></table></div>').format(
        kind, head, body
    )
