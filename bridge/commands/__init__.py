"""One module for each thing that can be talked about. To add a command, give it an `Action` in a subject here."""

from bridge.commands import (
    adopting,
    agent_questions,
    answers,
    changes,
    controls,
    digests,
    ending,
    fetching,
    focus,
    help,
    housekeeping,
    lifecycle,
    limits,
    muting,
    permissions,
    plan_decisions,
    plan_news,
    plan_starting,
    plan_status,
    plan_steering,
    plan_task_cancelling,
    progress,
    projects,
    screens,
    starting,
    status,
    teammate_patches,
    teammate_results,
    teammate_wording,
    teammates,
    telling,
    usage,
)
from bridge.conversation import commands, readings, yes_no
from bridge.conversation.handlers import Handlers, combine


def all_handlers() -> Handlers:
    """In the order of the help page."""
    return combine(
        module.HANDLERS
        for module in (
            *(commands, readings, yes_no),
            *(starting, telling, status, usage, ending, permissions, agent_questions),
            *(answers, progress, focus, screens, changes, fetching, controls, adopting),
            *(plan_starting, plan_status, plan_steering, plan_task_cancelling, plan_news, plan_decisions),
            *(teammates, teammate_results, teammate_patches, teammate_wording),
            *(digests, muting, limits),
            *(projects, lifecycle, housekeeping, help),
        )
    )
