"""Places where the reference looks wrong, since the arms agree with each other against it."""

from asrscore.analysis.suspects.queue import KINDS, open_suspects, suspect_references

__all__ = ["KINDS", "open_suspects", "suspect_references"]
