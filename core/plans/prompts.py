"""What a task's worker and a planner are told, and how a worker's report is read."""

import re
from dataclasses import dataclass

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
PLAIN_FORMAT = """\
Write the plan as a Markdown checklist: a title, a paragraph of context that every agent will read, then the tasks.

- Each task is one line, "- [ ] T1: title", with an id of its own. Put its details, and how to test it, in indented \
bullets beneath it. Use boxes for nothing else, and do not put the list in a code block.
- "(depends on T1, T2)" makes a task wait for those tasks only, and "(depends on nothing)" lets it start at once. \
A task that says neither waits for every task above it.
- Neighbouring tasks marked "[P]" run at the same time. Let tasks run together only if they change different files.
- "(priority: high)" or "(priority: low)" says which of the ready tasks starts first.
- A line "Capacity: 2" above the tasks limits how many agents work at once.

Example:

# Invoice export

Customers download invoices as CSV or PDF. Tests run with pytest.

Capacity: 2

- [ ] T1: Add the export package
  - One Writer protocol in export/writer.py
- [ ] T2: [P] Add the CSV writer
- [ ] T3: [P] Add the PDF writer (priority: high)
- [ ] T4: Add the download route (depends on T2, T3)
  - Test that an unknown invoice gives 404
"""


@dataclass(frozen=True)
class Verdict:
    word: str
    """done, failed or blocked."""
    why: str
    account: str
    """The reply before the line."""


def read_verdict(reply: str) -> Verdict | None:
    lines = reply.strip().splitlines()
    for position in [number for number, line in enumerate(lines) if line.strip()][: -_LAST_LINES - 1 : -1]:
        if found := _VERDICT.match(lines[position][:5000]):
            why = "\n".join([found[2], *lines[position + 1 :]]).strip("`*_ \n")
            return Verdict(found[1].lower(), why, "\n".join(lines[:position]).strip())
    return None


def first_prompt(plan: Plan, board: Board, task: Task, check: str | None) -> str:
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
        task.account and f"The last attempt's report:\n{task.account}",
        _what_went_wrong(task),
        task.question and task.note and f"You asked: {task.question}",
        task.note and (f"The answer: {task.note}" if task.question else f"Advice: {task.note}"),
    ]
    return "\n\n".join(filter(None, parts))


def prompt_to_carry_on(task: Task) -> str:
    """For an agent that has the conversation still."""
    opening = f"The answer to your question: {task.note}" if task.question and task.note else "The plan goes on."
    return f"Carry on with your task. {_HOW_TO_REPORT}\n\n{opening}"


def planner_prompt(goal: str, complaint: str) -> str:
    opening = (
        "Study this project, and write a plan of tasks for separate coding agents. Change no file: your last reply is "
        "the plan, and nothing else."
    )
    return "\n\n".join(filter(None, [opening, PLAIN_FORMAT, complaint, f"The plan is for: {goal}"]))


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
