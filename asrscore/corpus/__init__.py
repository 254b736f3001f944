"""Tables and their plans to a corpus: references and runs joined by id, with the audit of what did not fit."""

from asrscore.corpus.audit import ArmAudit, Audit
from asrscore.corpus.build import join
from asrscore.corpus.model import Corpus, Run, Status

__all__ = ["ArmAudit", "Audit", "Corpus", "Run", "Status", "join"]
