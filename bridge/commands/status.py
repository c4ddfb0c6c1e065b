"""Who needs the person, who is working, and the coordinator's report."""

import contextlib
import time
from datetime import datetime

from bridge.commands.permissions import show_again
from bridge.conversation.confirming import way_to_answer
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Button, Reply
from bridge.wording.agents import STATES, agent_line, doing
from bridge.wording.phrases import aloud, capitalised, duration, first_that_fits, listed, some_of
from bridge.wording.plans import plans_in_status
from bridge.wording.teammates import teammates_in_status
from core.agents import Agent, State
from core.errors import RequestClosed
from core.lifecycle.machine_check import SECRETS_FILE
from core.lifecycle.state import Status
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 6
_ORDER = (State.WAITING, State.WORKING, State.STARTING, State.IDLE)


@handlers.command(Intent.STATUS, help="Who needs you, and who is working", describe="give the status", reads_only=True)
def status(ctx: Context, command: Command) -> None:
    ctx.answer(_status(ctx, command))
    if not ctx.features.keeps_history:
        # Nobody may have been reading when it was asked.
        for request in ctx.agents.requests.open(ctx.agent(command) if command.agent else None):
            with contextlib.suppress(RequestClosed):
                ctx.answer(show_again(ctx, request.id))


def _status(ctx: Context, command: Command) -> Reply:
    if command.agent:
        agent = ctx.agent(command)
        headline = f"{agent.name} {doing(ctx.crew, agent)}, in {aloud(agent.project)}."
        return Reply(headline, agent_line(ctx.crew, agent), buttons=_buttons(ctx, [agent]), agent_id=agent.id)
    agents = sorted(ctx.roster.live(), key=lambda agent: _ORDER.index(agent.state))
    lines = "".join(f"{agent_line(ctx.crew, agent)}\n" for agent in agents)
    sections = [one for one in (plans_in_status(ctx.crew), teammates_in_status(ctx.crew)) if one]
    lines += "".join("\n".join(["", section.title, *section.lines, ""]) for section in sections)
    active = len(agents) + len(ctx.crew.coordinator.others_active())
    besides = f" {capitalised(listed([section.summary for section in sections]))}." if sections else ""
    headline = _headline(ctx, agents, besides)
    return Reply(headline, f"{lines}\n{_report(ctx, active)}".strip(), buttons=_buttons(ctx, agents))


def _headline(ctx: Context, agents: list[Agent], besides: str) -> str:
    if not agents:
        coordinator = f" The coordinator is {ctx.crew.coordinator.session.status.lower()}."
        return first_that_fits(f"No agents are running.{besides or coordinator}")

    def summary(told_singly: tuple[State, ...], most_names: int) -> str:
        sentences = []
        for state in _ORDER:
            group = [agent for agent in agents if agent.state is state and not agent.ending]
            if state in told_singly:
                sentences += [f"{agent.name} {doing(ctx.crew, agent)}." for agent in group]
            elif group:
                names = some_of([agent.name for agent in group], "agent", most_names)
                sentences.append(f"{names} {STATES[state][len(group) > 1]}.")
        if ending := [agent.name for agent in agents if agent.ending]:
            sentences.append(f"{some_of(ending, 'agent', most_names)} {'are' if ending[1:] else 'is'} shutting down.")
        return " ".join(sentences) + besides

    return first_that_fits(summary(_ORDER[:2], 3), summary(_ORDER[:1], 3), summary((), 3), summary((), 1))


def _buttons(ctx: Context, agents: list[Agent]) -> tuple[Button, ...]:
    return tuple(way_to_answer(ctx, agent)[0] for agent in agents if agent.state is State.WAITING)[:MOST_BUTTONS]


def _report(ctx: Context, active: int) -> str:
    session, glm = ctx.crew.coordinator.session, ctx.crew.options.glm
    found = session.environment
    lines = ["Agent Coordinator Status", f"Status: {session.status}", f"Version: {ctx.crew.updates.version}"]
    if session.started_at and session.status is not Status.STOPPED:
        lines.append(f"Started: {datetime.fromtimestamp(session.started_at, ctx.settings.zone):%Y-%m-%d %H:%M:%S}")
        lines.append(f"Uptime: {duration(time.time() - session.started_at)}")
    if session.started_at:
        lines += ["", "Available Agents:", *availability(ctx)]
    lines += [
        *("", "Current Tasks:", f"- Active agents: {active}"),
        *(f"- Completed: {session.stats.tasks_completed}", f"- Failed: {session.stats.tasks_failed}"),
        *("", "Environment:", f"- Endpoint: {found.zai_endpoint or glm.anthropic_url}"),
        f"- Config: ~/{SECRETS_FILE}{' (not found)' if session.started_at and not found.has_secrets_file else ''}",
    ]
    return "\n".join(lines)


def availability(ctx: Context) -> list[str]:
    found = ctx.crew.coordinator.session.environment
    return [
        f"- {ctx.crew.options.glm.model.upper()} (via Z.ai) "
        + ("✓" if found.glm_available else f"✗ ({found.glm_fault})"),
        "- Codex " + ("✓" if found.codex_available else "✗ (not installed)"),
        "- Gemini " + ("✓" if found.gemini_available else "✗ (no API key)"),
    ]
