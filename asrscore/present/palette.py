"""Colours that read on light and dark backgrounds."""

import colorsys
from typing import NamedTuple

from asrscore.scoring import Standings


class EditKind(NamedTuple):
    """`op` is its letter in an edit script, and `show` the filter of `View` that lists it."""

    op: str
    show: str
    label: str
    color: str


# Okabe and Ito's colour-blind-safe orange, purple and blue; style.css tints the diffs with the same.
EDIT_KINDS = (
    EditKind("S", "substitutions", "Substitutions", "#e69f00"),
    EditKind("D", "deletions", "Deletions", "#cc79a7"),
    EditKind("I", "insertions", "Insertions", "#3b9fdb"),
)
BETTER, WORSE, NEUTRAL = "#1d9a8a", "#dd6b3d", "#8a93a3"

# None is a green, a red or an orange, which would read as a verdict.
_ARM_COLORS = ("#2f7fe0", "#b09309", "#9a5fe0", "#71829b", "#2aaed1", "#c95bc4", "#97785a", "#5560c9")
_GOLDEN_RATIO = 0.618034
# From cyan to purple.
_FIRST_HUE, _HUES = 0.54, 0.3


def arm_color(scores: Standings, arm: str) -> str:
    """By the arm's place among all that were loaded, so that neither a set nor a rank changes its colour."""
    index = scores.all_arms.index(arm)
    if index < len(_ARM_COLORS):
        return _ARM_COLORS[index]
    channels = colorsys.hls_to_rgb(_FIRST_HUE + _HUES * (index * _GOLDEN_RATIO % 1), 0.46 + 0.1 * (index % 3), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
