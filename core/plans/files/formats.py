"""Tells the Markdown formats apart, by their ids first and their place second."""

import re
from enum import StrEnum
from pathlib import PurePosixPath

from core.plans.files.outline import Outline


class Format(StrEnum):
    SPEC_KIT = "spec-kit"
    KIRO = "kiro"
    OPENSPEC = "openspec"
    TASK_MASTER = "task-master"
    COORDINATOR = "coordinator"
    SUPERPOWERS = "superpowers"
    PLAIN = "plain"


_DEPS_FIELD = re.compile(r"\|[ *]*+deps[ *]*+:", re.IGNORECASE)


def markdown_format(outline: Outline, path: PurePosixPath) -> Format:
    def most_ids(pattern: str) -> bool:
        ids = [box.id for box in outline.boxes if box.id]
        return 2 * sum(bool(re.match(pattern, one, re.IGNORECASE)) for one in ids) > len(ids)

    def has_heading(pattern: str) -> bool:
        return any(re.search(pattern, line.heading, re.IGNORECASE) for line in outline.prose if line.heading_level)

    with_fields = sum(bool(_DEPS_FIELD.search(box.source.text)) for box in outline.boxes)
    if most_ids(r"\w+_T\d") or 2 * with_fields > len(outline.boxes):
        return Format.COORDINATOR
    if path.name.lower() == "plan.md":
        return Format.PLAIN
    if most_ids(r"T\d") and (has_heading(r"\bphase\b") or path.name.lower().endswith("tasks.md")):
        return Format.SPEC_KIT
    if ".kiro" in path.parts:
        return Format.KIRO
    if "openspec" in path.parts or (most_ids(r"\d+\.\d") and has_heading(r"^\d+\.? ")):
        return Format.OPENSPEC
    if most_ids(r"\d") and has_heading("^implementation plan"):
        return Format.KIRO
    return Format.PLAIN
