"""Text in a column of transcripts that nobody spoke: speaker labels and timestamps."""

from asrscore.plan.unspoken.remove import spoken
from asrscore.plan.unspoken.speakers import find_labels
from asrscore.plan.unspoken.timestamps import has_timestamps

__all__ = ["find_labels", "has_timestamps", "spoken"]
