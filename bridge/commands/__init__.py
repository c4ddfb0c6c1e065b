"""One module for each thing that can be talked about. To add a command, give it an `Action` in a subject here."""

from bridge.commands import (
    adopting,
    agent_questions,
    answers,
    changes,
    context,
    controls,
    digests,
    ending,
    fetching,
    focus,
    guide,
    housekeeping,
    lifecycle,
    limits,
    permissions,
    plan_decisions,
    plan_news,
    plan_starting,
    plan_status,
    plan_steering,
    plan_task_cancelling,
    progress,
    projects,
    quiet,
    screens,
    starting,
    status,
    teammate_patches,
    teammate_results,
    teammate_wording,
    teammates,
    telling,
)
from bridge.conversation import commands, readings, yes_no
from bridge.conversation.subject import Subject, combine


def all_subjects() -> Subject:
    """In the order of the help page."""
    return combine(
        module.SUBJECT
        for module in (
            *(commands, readings, yes_no),
            *(starting, telling, status, context, ending, permissions, agent_questions),
            *(answers, progress, focus, screens, changes, fetching, controls, adopting),
            *(plan_starting, plan_status, plan_steering, plan_task_cancelling, plan_news, plan_decisions),
            *(teammates, teammate_results, teammate_patches, teammate_wording),
            *(digests, quiet, limits),
            *(projects, lifecycle, housekeeping, guide),
        )
    )
