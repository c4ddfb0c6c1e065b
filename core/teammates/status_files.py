"""One project's `.ralph/` files. They are written from the store, for people and other tools to read."""

import json
import os
import string
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.errors import CrewError
from core.files import is_folder, write_atomically
from core.lifecycle.state import iso_time
from core.projects import Project
from core.teammates.ralph_folder import ralph_folder
from core.teammates.teammate import Patch, Status, Teammate, TeamPart

SUMMARY_CHARACTERS = 500
LONGEST_REASONING = 2_000_000
_WORD_CHARACTERS = string.ascii_letters + string.digits + "-_.:\ufffd"
TEAM_STATUS_VERSION = "1"


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(content, indent=2) + "\n")


class Journal:
    def __init__(self, project: Project) -> None:
        replace(project, has_folder=is_folder(project.path)).require_folder()
        self._project = project
        self._folder = project.path.resolve() / ".ralph"
        # `ralph_folder` looks through every past task's files, which is too slow for each change of status.
        if not _is_hidden_from_git(self._folder):
            ralph_folder(project.path)
        self._place()

    def folder_of(self, teammate: Teammate) -> Path:
        return self._place("teammates", teammate.task_id)

    def answer_file(self, teammate: Teammate) -> Path:
        return self._place("teammates", teammate.task_id, "answer.md")

    def patch_file(self, teammate: Teammate) -> Path:
        return self._place("teammates", teammate.task_id, "changes.patch")

    def reasoning(self, teammate: Teammate, most: int = LONGEST_REASONING) -> str:
        """Its last `most` bytes, from the start of a word: half of a secret would not be recognised."""
        if not (path := self._reasoning_file(teammate)).is_file():
            return ""
        with path.open("rb") as file:
            start = file.seek(max(path.stat().st_size - most, 0))
            text = file.read(most).decode(errors="replace")
        return f"…{text.lstrip(_WORD_CHARACTERS).rstrip()}" if start else text.strip()

    def add_reasoning(self, teammate: Teammate, text: str) -> None:
        if text:
            _append(self._reasoning_file(teammate), text)

    def log(self, name: str, line: str) -> None:
        _append(self._place("logs", f"{name}.log"), f"[{iso_time(time.time())}] {' '.join(line.split())}\n")

    def describe(self, teammate: Teammate) -> dict[str, Any]:
        reasoning = self._reasoning_file(teammate)
        return {
            "task_id": teammate.task_id,
            "agent_type": teammate.agent_type,
            "status": teammate.status,
            "project": str(self._project.path),
            "task": teammate.task,
            "model": teammate.model,
            "reasoning_file": str(reasoning) if reasoning.exists() else "",
            "output_file": str(self.answer_file(teammate)) if teammate.answer else "",
            "output_summary": teammate.answer[:SUMMARY_CHARACTERS],
            "error": teammate.error or None,
            "patch": teammate.patch_state,
            "usage": {
                "prompt_tokens": teammate.prompt_tokens,
                "completion_tokens": teammate.completion_tokens,
                "total_tokens": teammate.tokens,
            },
            "timestamp": iso_time(teammate.since),
        }

    def write_status(self, teammate: Teammate, patch: Patch | None = None) -> None:
        """The status goes last, so that whoever reads "completed" finds the rest."""
        if teammate.answer:
            write_atomically(self.answer_file(teammate), teammate.answer)
        if patch:
            write_atomically(self.patch_file(teammate), patch.content)
        write_json(self._place("teammates", teammate.task_id, "status.json"), self.describe(teammate))

    def write_team_status(self, teammates: Sequence[Teammate], hooked: Sequence[Mapping[str, Any]]) -> None:
        ended = [
            {"task_id": one.task_id, "agent": one.agent_type, "status": one.status, "timestamp": iso_time(one.since)}
            for one in teammates
            if not one.is_live
        ]
        completed = sorted([*ended, *hooked], key=lambda entry: str(entry["timestamp"]))
        live = [one for one in teammates if one.is_live]
        began = [*(str(iso_time(one.created_at)) for one in teammates), *(entry["timestamp"] for entry in hooked)]
        status = {
            "team_name": self._project.name,
            "project": str(self._project.path),
            "created": min(began, default=None),
            "completed_tasks": completed,
            "pending_tasks": [{"id": one.task_id, "description": one.task, "status": one.status} for one in live],
            "active_teammates": sum(one.status is Status.RUNNING and one.part is not TeamPart.LEAD for one in live),
            "version": TEAM_STATUS_VERSION,
        }
        write_json(self._place("team-status.json"), status)

    def _reasoning_file(self, teammate: Teammate) -> Path:
        return self._place("reasoning", f"{teammate.task_id}.txt")

    def _place(self, *names: str) -> Path:
        """A cloned repository can bring links of its own in `.ralph/`."""
        # Writing would make the folder anew, where it has been moved from.
        replace(self._project, has_folder=is_folder(self._project.path)).require_folder()
        path = self._folder.joinpath(*names)
        if Path(os.path.realpath(path)) != path:
            raise CrewError(
                "A link in the project's ralph folder is in the way.", f"Remove the link on the way to {path}."
            )
        return path


def _is_hidden_from_git(folder: Path) -> bool:
    try:
        return (folder / ".gitignore").read_bytes().strip() == b"*"
    except OSError:
        return False


def _append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)
