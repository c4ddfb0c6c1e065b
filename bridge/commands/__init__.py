"""The handlers of every command, button and event. `focus.py` is a short example. A new module is listed here."""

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
    projects,
    screens,
    starting,
    status,
    teammate_patches,
    teammate_results,
    teammates,
    telling,
    usage,
)
from bridge.conversation import confirming, late, questions, readings
from bridge.conversation.handlers import Handlers
from bridge.schedule import progress


def all_handlers() -> Handlers:
    handlers = Handlers()
    # In the order of the help page.
    for module in (
        *(confirming, late, questions, readings),
        *(starting, telling, status, usage, ending, permissions, agent_questions),
        *(answers, progress, focus, screens, changes, fetching, controls, adopting),
        *(plan_starting, plan_status, plan_steering, plan_task_cancelling, plan_news, plan_decisions),
        *(teammates, teammate_results, teammate_patches),
        *(digests, muting, limits, projects, lifecycle, help),
    ):
        handlers.include(module.handlers)
    return handlers
