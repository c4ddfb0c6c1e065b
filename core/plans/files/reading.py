from pathlib import PurePosixPath

from core.plans.files.checklist import read_checklist
from core.plans.files.graph import Reading
from core.plans.files.plan_file import PlanFile, PlanUnreadable
from core.plans.files.remarks import Remarks, quoted
from core.plans.files.saved_text import SavedText, decode
from core.plans.files.task_master import is_json, read_task_master
from core.plans.files.tool_state import NO_STATE, ToolState


def read_plan(content: bytes, name: str, state: ToolState = NO_STATE) -> PlanFile:
    """`name` is the file's path, a hint at its format."""
    return _read(content, name, state)[1].plan


def ticked_keys(content: bytes, name: str, state: ToolState) -> set[str]:
    return {task.key for task in read_plan(content, name, state).tasks if task.done}


def tick(content: bytes, name: str, key: str, state: ToolState = NO_STATE) -> bytes:
    """The same file with that task marked as done, and every other byte as it was."""
    saved, reading = _read(content, name, state)
    if not any(task.key == key for task in reading.plan.tasks):
        raise PlanUnreadable(f"The plan no longer has the task {quoted(key)}.", "Put it back, or run the plan anew.")
    return saved.edited(reading.edits_to_tick(key))


def _read(content: bytes, name: str, state: ToolState) -> tuple[SavedText, Reading]:
    remarks = Remarks()
    saved = decode(content, remarks)
    path = PurePosixPath(name.replace("\\", "/"))
    reader = read_task_master if is_json(saved.text, path) else read_checklist
    return saved, reader(saved.text, path, remarks, state)
