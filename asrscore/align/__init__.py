"""Tokens to alignments."""

from asrscore.align.alignment import Alignment, Span, Step, spans
from asrscore.align.levenshtein import Tokens, edit_script, error_count

__all__ = ["Alignment", "Span", "Step", "Tokens", "edit_script", "error_count", "spans"]
