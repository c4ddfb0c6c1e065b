"""The handlers of every command, button and event. `focus.py` is a short example. A new module is listed here."""

from bridge.commands import (
    adopting,
    agent_lifecycle,
    agent_questions,
    budgets,
    controls,
    coordinator,
    desk,
    everyone,
    files,
    focus,
    handover,
    help,
    history,
    hosts,
    landing,
    landing_news,
    later,
    listening,
    modes,
    out_of_reach,
    permissions,
    pings,
    plan_starting,
    plan_tasks,
    plans,
    projects,
    queue,
    reading_aloud,
    review,
    screens,
    status,
    teammate_patches,
    teammates,
    telling,
    trust,
    turns,
    undo,
    usage,
)
from bridge.conversation import clarifying, confirming, late, offers, proposals, questions
from bridge.conversation.handlers import Handlers
from bridge.schedule import progress


def all_handlers() -> Handlers:
    handlers = Handlers()
    # In the order of the help page.
    for module in (
        *(confirming, proposals, late, questions, offers, clarifying, progress),
        *(agent_lifecycle, telling, everyone, handover, budgets, status, usage, permissions, agent_questions),
        *(modes, trust, desk, out_of_reach),
        *(turns, reading_aloud, listening, focus, screens, review, undo, history, files, controls, adopting),
        *(landing, landing_news),
        *(later, queue),
        *(plan_starting, plans, plan_tasks, teammates, teammate_patches),
        *(pings, projects, hosts, coordinator, help),
    ):
        handlers.include(module.handlers)
    return handlers
