"""Reads task lists in the formats that people keep, and ticks their tasks."""

from core.plans.files.places import find_plans
from core.plans.files.plain_format import PLAIN_FORMAT
from core.plans.files.plan_file import MAX_BYTES, MAX_TASKS, PlanFile, PlanTask, PlanUnreadable
from core.plans.files.reading import read_plan, tick, ticked_keys
from core.plans.files.saved_text import require_size
from core.plans.files.tool_state import ToolState, current_feature, read_tool_state

__all__ = [
    "MAX_BYTES",
    "MAX_TASKS",
    "PLAIN_FORMAT",
    "PlanFile",
    "PlanTask",
    "PlanUnreadable",
    "ToolState",
    "current_feature",
    "find_plans",
    "read_plan",
    "read_tool_state",
    "require_size",
    "tick",
    "ticked_keys",
]
