"""How a notebook shows the library's values. The layers below know nothing of HTML, so it is attached here."""

from asrscore.align import Alignment


def _alignment_as_html(alignment: Alignment) -> str:
    from asrscore.present.diff import standalone

    return standalone(alignment)


def attach_displays() -> None:
    Alignment._repr_html_ = _alignment_as_html  # type: ignore[attr-defined]
