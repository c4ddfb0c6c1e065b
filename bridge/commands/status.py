"""Who needs the person, who is working, and the coordinator's report."""

import contextlib
import time
from datetime import datetime

from bridge.commands.permissions import show_again
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, duration, first_that_fits, listed, some_of
from bridge.wording.plans import plans_in_status
from bridge.wording.teammates import teammates_in_status
from core.agents import Agent, Reason, State
from core.errors import RequestClosed
from core.kinds.request import RequestKind
from core.lifecycle.environment import SECRETS_FILE
from core.lifecycle.state import Status
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 6
_NEEDS: dict[str, str] = {
    RequestKind.PERMISSION: "needs your permission",
    RequestKind.QUESTION: "needs your answer to a question",
    RequestKind.PLAN: "needs your approval of a plan",
    Reason.TRUST: "needs you to trust the folder",
}
_ORDER = (State.WAITING, State.WORKING, State.STARTING, State.IDLE)
_TOGETHER = {
    State.WAITING: ("needs you", "need you"),
    State.WORKING: ("is working", "are working"),
    State.STARTING: ("is starting", "are starting"),
    State.IDLE: ("is idle", "are idle"),
}


@handlers.command(Intent.STATUS, help="Who needs you, and who is working", describe="give the status", reads_only=True)
def status(ctx: Context, command: Command) -> None:
    ctx.answer(_status(ctx, command))
    if not ctx.features.keeps_history:
        # Nobody may have been reading when it was asked.
        for request in ctx.crew.agents.requests.open(ctx.agent(command) if command.agent else None):
            with contextlib.suppress(RequestClosed):
                ctx.answer(show_again(ctx, request.id))


def _status(ctx: Context, command: Command) -> Reply:
    if command.agent:
        agent = ctx.agent(command)
        headline = f"{agent.name} {doing(ctx, agent)}, in {aloud(agent.project)}."
        return Reply(headline, agent_line(ctx, agent), buttons=_buttons(ctx, [agent]), agent_id=agent.id)
    agents = sorted(ctx.crew.agents.roster.live(), key=lambda agent: _ORDER.index(agent.state))
    lines = "".join(f"{agent_line(ctx, agent)}\n" for agent in agents)
    sections = [one for one in (plans_in_status(ctx), teammates_in_status(ctx)) if one]
    lines += "".join("\n".join(["", section.title, *section.lines, ""]) for section in sections)
    active = len(agents) + len(ctx.crew.coordinator.others_active())
    besides = f" {capitalised(listed([section.summary for section in sections]))}." if sections else ""
    headline = _headline(ctx, agents, besides)
    return Reply(headline, f"{lines}\n{_report(ctx, active)}".strip(), buttons=_buttons(ctx, agents))


def doing(ctx: Context, agent: Agent) -> str:
    if agent.ending:
        return "is shutting down"
    if agent.state is State.WAITING:
        requests = ctx.crew.agents.requests.open(agent)
        return _NEEDS.get(requests[0].kind if requests else agent.reason or "", "needs you at a dialog")
    if agent.state is State.WORKING:
        return f"has been working for {duration(time.time() - (agent.turn_started_at or agent.since))}"
    return _TOGETHER[agent.state][0]


def _headline(ctx: Context, agents: list[Agent], besides: str) -> str:
    if not agents:
        coordinator = f" The coordinator is {ctx.crew.coordinator.session.status.lower()}."
        return first_that_fits(f"No agents are running.{besides or coordinator}")

    def summary(told_singly: tuple[State, ...], most_names: int) -> str:
        sentences = []
        for state in _ORDER:
            group = [agent for agent in agents if agent.state is state and not agent.ending]
            if state in told_singly:
                sentences += [f"{agent.name} {doing(ctx, agent)}." for agent in group]
            elif group:
                names = some_of([agent.name for agent in group], "agent", most_names)
                sentences.append(f"{names} {_TOGETHER[state][len(group) > 1]}.")
        if ending := [agent.name for agent in agents if agent.ending]:
            sentences.append(f"{some_of(ending, 'agent', most_names)} {'are' if ending[1:] else 'is'} shutting down.")
        return " ".join(sentences) + besides

    return first_that_fits(summary(_ORDER[:2], 3), summary(_ORDER[:1], 3), summary((), 3), summary((), 1))


def agent_line(ctx: Context, agent: Agent) -> str:
    facts = [doing(ctx, agent)]
    if agent.state in (State.WAITING, State.IDLE):
        facts[0] += f" ({duration(time.time() - agent.since)})"
    elif agent.activity:
        facts.append(agent.activity)
    if context := agent.context:
        facts.append(f"context {context.percent_used}%")
    kind = ", on GLM" if agent.profile.glm else ", adopted" if agent.profile.adopted else ""
    return f"{agent.name} ({agent.project}{kind}) {', '.join(facts)}"


def way_to_answer(ctx: Context, agent: Agent) -> list[Button]:
    """The best first."""
    screen = Command(Intent.SCREEN, agent.name)
    if requests := ctx.crew.agents.requests.open(agent):
        again = Button(f"{agent.name}'s request", Call("request.show", {"request": requests[0].id}))
        return [again, command_button(ctx, "Screen", screen)]
    return [command_button(ctx, f"Screen of {agent.name}", screen)]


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
