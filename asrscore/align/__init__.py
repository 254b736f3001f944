"""Tokens to alignments."""

from asrscore.align.alignment import Alignment, Forgiven, Span, Step, spans
from asrscore.align.levenshtein import edit_script, error_count
from asrscore.align.run import AlignedRun

__all__ = ["AlignedRun", "Alignment", "Forgiven", "Span", "Step", "edit_script", "error_count", "spans"]
