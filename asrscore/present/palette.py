"""Colours that read on light and dark backgrounds."""

import colorsys

from asrscore.scoring import Scores

# Okabe and Ito's colour-blind-safe orange, purple and blue; style.css tints the diffs with the same.
EDIT_COLORS = {"Substitutions": "#e69f00", "Deletions": "#cc79a7", "Insertions": "#3b9fdb"}
BETTER, WORSE, NEUTRAL = "#1d9a8a", "#dd6b3d", "#8a93a3"

_ARM_COLORS = (
    "#0f9b8e",
    "#8464e0",
    "#e0527f",
    "#6b9e1f",
    "#2f7fe0",
    "#c2701d",
    "#71829b",
    "#bf4fd1",
    "#b09309",
    "#dc4a3d",
)
_GOLDEN_RATIO = 0.618034


def arm_color(scores: Scores, arm: str) -> str:
    """By the arm's place in the corpus, so that hiding or ranking arms changes no colour."""
    index = scores.corpus.arms.index(arm)
    if index < len(_ARM_COLORS):
        return _ARM_COLORS[index]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_RATIO % 1, 0.42 + 0.08 * (index % 3), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
