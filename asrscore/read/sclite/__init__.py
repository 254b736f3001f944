"""sclite's trn, stm and ctm."""

from asrscore.read.sclite.ctm import cut_to_segments, read_ctm
from asrscore.read.sclite.stm import merge_overlaps, read_stm
from asrscore.read.sclite.trn import TRN_LINE, read_trn

__all__ = ["TRN_LINE", "cut_to_segments", "merge_overlaps", "read_ctm", "read_stm", "read_trn"]
