"""Files to plans: which files form a table, what each column is, and why. The only place that guesses."""

from asrscore.plan.model import Decision, Plan, PlannedTable
from asrscore.plan.tables import Planning, plan_tables
from asrscore.plan.utterances import Utterances

__all__ = ["Decision", "Plan", "PlannedTable", "Planning", "Utterances", "plan_tables"]
