"""What a task's worker is told, and how its report is read."""

import re
from dataclasses import dataclass
from typing import Literal

from core.plans.board import Board, Task
from core.plans.records import Plan

LONGEST_CONTEXT = 6000
LONGEST_DETAILS = 30_000
LONGEST_RESULT = 1500
LONGEST_TITLE = 300
MOST_RESULTS = 12
_HOW_TO_REPORT = (
    "End your last reply with one line: `CREWCALL: done`, `CREWCALL: failed` and why, or `CREWCALL: blocked` and the "
    "question that only a person can answer. Stop any background task first."
)
REMINDER = f"You have not reported on your task. Finish it if it is not finished. {_HOW_TO_REPORT}"
_VERDICT = re.compile(
    r"[\s*_`>#-]*CREWCALL[*_`]*:[\s*_`]*(done|failed|blocked)(?![a-z])[\s*_`:,.—–-]*(.*)", re.IGNORECASE
)
_LAST_LINES = 4


@dataclass(frozen=True)
class Verdict:
    word: Literal["done", "failed", "blocked"]
    why: str
    account: str
    """The reply before the line."""


def read_verdict(reply: str) -> Verdict | None:
    lines = reply.strip().splitlines()
    for position in [number for number, line in enumerate(lines) if line.strip()][: -_LAST_LINES - 1 : -1]:
        if found := _VERDICT.match(lines[position][:5000]):
            why = "\n".join([found[2], *lines[position + 1 :]]).strip("`*_ \n")
            word = found[1].lower()
            return Verdict(
                "done" if word == "done" else "failed" if word == "failed" else "blocked",
                why,
                "\n".join(lines[:position]).strip(),
            )
    return None


def brief(plan: Plan, board: Board, task: Task, check: str | None) -> str:
    """The task itself comes last, where it weighs most."""
    own = board.tasks[task.fixes or task.key]
    earlier = [board.tasks[key] for key in own.depends_on[-MOST_RESULTS:]]
    title = _cut(own.title, LONGEST_CONTEXT)
    parts = [
        f"You are doing one task of the plan in {plan.file}, in a git worktree of your own. Do this task and no other. "
        "Do not edit the plan file, commit, push or switch branch: your changes are committed and merged for you.",
        check and f"Your work must pass the project's check: {check}",
        f"Say briefly what you did, for the tasks that build on it. {_HOW_TO_REPORT}",
        plan.context and f"About the plan:\n{_cut(plan.context, LONGEST_CONTEXT)}",
        *(_what_became_of(dependency) for dependency in earlier),
        f"Your task is {task.label}: {title}" if task is own else f"Task {own.label} was done here: {title}",
        _cut(own.details, LONGEST_DETAILS),
        _what_went_wrong(task),
        task.question and task.note and f"You asked: {task.question}",
        task.note and (f"The answer: {task.note}" if task.question else f"Advice: {task.note}"),
    ]
    return "\n\n".join(filter(None, parts))


def continuation(task: Task) -> str:
    """For an agent that has the conversation still."""
    opening = f"The answer to your question: {task.note}" if task.question and task.note else "The plan goes on."
    return f"Carry on with your task. {_HOW_TO_REPORT}\n\n{opening}"


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}\n[Cut short. Read the rest in the plan file.]"


def _what_became_of(task: Task) -> str:
    if task.skipped:
        return f"Task {task.label} ({task.title[:LONGEST_TITLE]}) was skipped, so its work is not there."
    done = f"Task {task.label} ({task.title[:LONGEST_TITLE]}) is done and merged."
    return f"{done} {task.result[-LONGEST_RESULT:]}".strip()


def _what_went_wrong(task: Task) -> str:
    if task.fixes:
        return f"Your task is to fix what keeps that work from being merged:\n{task.error}"
    return (
        task.error
        and f"The last attempt failed, and whatever it left in the worktree is still here. The error:\n{task.error}"
    )
