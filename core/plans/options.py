"""The settings of plans."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlanOptions:
    capacity: int
    """For a plan that names none."""
    pool: int
    role: str | None
    """The GLM role that does every task, if one does."""
    evaluator_model: str
    evaluator_seconds: float
    evaluator_plan_characters: int
