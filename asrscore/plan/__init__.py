"""Tables to plans: which files form a table, what each column is, and why."""

from asrscore.plan.model import Decision, Plan, PlannedTable
from asrscore.plan.tables import plan_tables

__all__ = ["Decision", "Plan", "PlannedTable", "plan_tables"]
