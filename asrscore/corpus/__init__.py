"""Tables joined by id: the corpus, with its audit of input problems."""

from asrscore.corpus.build import load
from asrscore.corpus.model import ArmAudit, Audit, Corpus

__all__ = ["ArmAudit", "Audit", "Corpus", "load"]
