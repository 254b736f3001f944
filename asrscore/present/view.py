"""What is on screen, as one value that is written to the address and read from it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any
from urllib.parse import urlencode

from asrscore.analysis.select import ORDERS, SHOW, Focus, Query
from asrscore.errors import InputError
from asrscore.scoring import Scores, Standings
from asrscore.settings import SCALAR_SETTINGS, Settings

PAGES = ("overview", "compare", "utterances", "errors", "slices", "review", "data", "projects")

# The parameters that come along to another page.
CARRIED = ("project", "set", *SCALAR_SETTINGS, "x", "y")

_BEST_ARMS, _ALL_ARMS_UP_TO = 3, 5
_TEXTS = "project set x y tab search field utt text kind ref hyp file sort against fact".split()
_Parameters = list[tuple[str, str]]


@dataclass(frozen=True)
class View:
    """Each field is a parameter of the address, left out while it has its default. Arms are given by id.

    An address that names a project is complete: a setting that it leaves out has its default, whatever was saved since.
    """

    page: str = PAGES[0]
    project: str = ""
    # The test set on show. With none, Overview and Compare show all sets, and other pages the first.
    set: str = ""
    # The settings that are not lists, as they are spelled in the address.
    settings: tuple[tuple[str, str], ...] = ()
    x: str = ""
    y: str = ""
    tab: str = ""
    arms: tuple[str, ...] = ()
    # Utterances: the filters, the page of the list, and the utterance that is open, at which reference token.
    search: str = ""
    show: str = SHOW[0]
    order: str = ORDERS[0]
    field: str = ""
    values: tuple[str, ...] = ()
    focus: Focus = Focus()  # noqa: RUF009 (it is frozen)
    p: int = 1
    utt: str = ""
    at: int | None = None
    # Diffs show the words as written, unless this is "scored".
    text: str = ""
    # Review: the kind of suspect on show.
    kind: str = ""
    # Slices: the rate to reach.
    target: float | None = None
    # Overview: the leaderboard's order, what the metric is set against, the fact being typed in, and the two texts
    # being tried.
    sort: str = ""
    against: str = ""
    fact: str = ""
    ref: str | None = None
    hyp: str | None = None
    # Data: the file whose reading is on show.
    file: str = ""

    @classmethod
    def of(cls, page: str, parameters: Iterable[tuple[str, str]]) -> View:
        """A parameter that makes no sense has its default."""
        pairs = list(parameters)
        given = dict(pairs)
        values: dict[str, Any] = {name: given[name] for name in _TEXTS if name in given}
        for name in ("arms", "values"):
            values[name] = tuple(dict.fromkeys(value for key, value in pairs if key == name))
        for name, choices in (("show", SHOW), ("order", ORDERS)):
            values[name] = given[name] if given.get(name) in choices else choices[0]
        return cls(
            page=page if page in PAGES else PAGES[0],
            settings=tuple((name, given[name]) for name in SCALAR_SETTINGS if name in given),
            focus=Focus(**{key.name: given.get(key.name) for key in fields(Focus)}),
            p=max(int(number(given.get("p")) or 1), 1),
            at=None if (at := number(given.get("at"))) is None else int(at),
            target=number(given.get("target")),
            **values,
        )

    def parameters(self) -> _Parameters:
        parameters: _Parameters = []
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "settings":
                parameters += value
            elif field.name == "focus":
                parameters += [(name, text) for name, text in vars(value).items() if text is not None]
            elif isinstance(value, tuple):
                parameters += [(field.name, each) for each in value]
            elif field.name != "page" and value != field.default:
                parameters.append((field.name, str(value)))
        return parameters

    def address(self) -> str:
        """Relative to the app's root."""
        path = "./" if self.page == PAGES[0] else self.page
        return f"{path}?{urlencode(self.parameters())}".removesuffix("?")

    def on(self, page: str) -> View:
        """The top of another page."""
        return View.of(page, (pair for pair in self.parameters() if pair[0] in CARRIED))

    def with_settings(self, settings: Settings) -> View:
        changed = {name: value for name, value in settings.changed().items() if name in SCALAR_SETTINGS}
        return replace(
            self,
            settings=tuple(
                (name, str(value).lower() if isinstance(value, bool) else str(value)) for name, value in changed.items()
            ),
        )

    def with_setting(self, name: str, value: object) -> View:
        """The other settings stay as they are spelled, even if they cannot be used."""
        spelled = {other: text for other, text in self.settings if other != name}
        spelled |= View().with_settings(Settings(**{name: value})).settings  # type: ignore[arg-type]
        return replace(self, settings=tuple((other, spelled[other]) for other in SCALAR_SETTINGS if other in spelled))

    def applied_to(self, saved: Settings) -> Settings:
        """The saved settings, with those of the address in place of all but the lists."""
        given = dict(self.settings)
        defaults = Settings()
        scalars = {name: getattr(defaults, name) for name in SCALAR_SETTINGS}
        return replace(saved, **scalars | {name: _setting(name, given[name], scalars[name]) for name in given})

    def pair(self, scores: Standings) -> tuple[str, str] | None:
        """The names of X and Y: those asked for, or else the best arms. None with a single arm."""
        if len(scores.arms) < 2:
            return None
        names = _names(scores)
        x = names.get(self.x) or next(arm for arm in scores.ranked if arm != names.get(self.y))
        y = names.get(self.y, x)
        return x, y if y != x else next(arm for arm in scores.ranked if arm != x)

    def chosen_arms(self, scores: Standings) -> tuple[str, ...]:
        names = _names(scores)
        return tuple(names[arm] for arm in self.arms if arm in names)

    def shown_arms(self, scores: Standings) -> tuple[str, ...]:
        """The chosen arms; with none chosen, all of a few or the best of many."""
        usual = scores.ranked if len(scores.arms) <= _ALL_ARMS_UP_TO else scores.ranked[:_BEST_ARMS]
        return self.chosen_arms(scores) or tuple(usual)

    def unknown_arms(self, scores: Standings) -> list[str]:
        """The ids that this page needs and these scores lack."""
        needed = (self.x, self.y) if self.page == "compare" else self.arms
        return [arm for arm in needed if arm and arm not in _names(scores)]

    def query(self, scores: Scores) -> Query:
        focus = replace(self.focus, only=_names(scores).get(self.focus.only or "", self.focus.only))
        return Query(self.shown_arms(scores), self.search, self.show, self.order, self.field, self.values, focus)


def arm_ids(scores: Standings, arms: Iterable[str]) -> tuple[str, ...]:
    return tuple(scores.run(arm).id for arm in arms)


def utterances_of(scores: Standings, arms: Iterable[str], **filters: Any) -> View:
    """The Utterances page for these arms. `filters` are fields of `View`."""
    return View("utterances", arms=arm_ids(scores, arms), **filters)


def errors_of(scores: Standings, arm: str) -> View:
    """Where one arm's errors are seen: its utterances or, over several sets, its gap to the best on each."""
    if isinstance(scores, Scores):
        return utterances_of(scores, [arm], show="errors")
    return View("compare", x=scores.run(arm).id)


def in_comparison(scores: Scores, focus: Focus | None = None) -> Focus:
    """For a link from a comparison, which covers only what both arms are scored on."""
    return replace(focus or Focus(), shared="yes" if scores.are_uneven else None)


def _names(scores: Standings) -> Mapping[str, str]:
    return {scores.run(arm).id: arm for arm in scores.arms}


def number(text: str | None) -> float | None:
    """None for what is no number, or is negative or absurd."""
    try:
        value = float(text or math.nan)
    except ValueError:
        return None
    return value if 0 <= value < 1e9 else None


def _setting(name: str, text: str, default: Any) -> Any:
    try:
        if default is None:
            return {"true": True, "false": False}[text.lower()]
        return type(default)(text)
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} cannot be {text[:40]!r}") from error
