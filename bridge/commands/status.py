"""Who needs the person and for what, who is on what, and on request the coordinator's report."""

import contextlib
import re
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import partial

from bridge.commands.permissions import show_again
from bridge.commands.trust import trusted
from bridge.conversation.confirming import way_to_answer
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.message import Kind
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.agents import OUT_OF_REACH, STATES, agent_line, doing, doing_in_full, is_limited, left_asking
from bridge.wording.hosts import on_host
from bridge.wording.phrases import MOST_WORDS, aloud, capitalised, duration, first_that_fits, listed, some_of
from bridge.wording.plans import plans_in_status
from bridge.wording.prose import length
from bridge.wording.teammates import teammates_in_status
from core.agents import Agent, State
from core.errors import RequestClosed
from core.lifecycle.machine_check import SECRETS_FILE
from core.lifecycle.state import Status
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 6
MOST_IDLE_LINES = 2
Verbs = tuple[str, str]
"""What is said of one agent, and of several."""
Groups = dict[Verbs, list[Agent]]
Singly = Mapping[Verbs, Callable[[Agent], str]]
"""The groups whose agents get a sentence each, and its words."""
_WAITING, _WORKING, _IDLE = STATES[State.WAITING], STATES[State.WORKING], STATES[State.IDLE]
_LIMITED, _ENDING = ("is stopped by a limit", "are stopped by a limit"), ("is shutting down", "are shutting down")
_ASKS_FOR_THE_REPORT = re.compile(r"\b(?:coordinator|system|full|detailed|complete)\b", re.IGNORECASE)


@handlers.command(Intent.STATUS, help="Who needs you, and who is on what", describe="give the status", reads_only=True)
def status(ctx: Context, command: Command) -> None:
    if command.text == "trusted":
        ctx.answer(trusted(ctx, ""))
        return
    ctx.answer(_status(ctx, command))
    if not ctx.features.keeps_history:
        # Nobody may have been reading when it was asked.
        for request in ctx.agents.requests.open(ctx.agent(command) if command.agent else None):
            with contextlib.suppress(RequestClosed):
                ctx.answer(show_again(ctx, request.id))


@handlers.slash("report", help="The coordinator's report", reads_only=True)
def _report_typed(ctx: Context, words: str) -> Reply:
    return _report_tapped(ctx, {})


@handlers.button("status.report", repeatable=True)
def _report_tapped(ctx: Context, arguments: Arguments) -> Reply:
    return Reply(_coordinator(ctx), _report(ctx))


def _status(ctx: Context, command: Command) -> Reply:
    if command.agent:
        agent = ctx.agent(command)
        where = aloud(agent.project) + on_host(ctx.crew, agent.host)
        short, whole = (f"{agent.name} {said}, in {where}." for said in _short_and_whole(ctx, agent))
        line = agent_line(ctx.crew, agent, ctx.settings.zone)
        return Reply(short, line, spoken=whole, buttons=_buttons(ctx, [agent]), agent_id=agent.id)
    groups = _grouped(ctx, command.host)
    agents = [agent for group in groups.values() for agent in group]
    sections = [one for one in (plans_in_status(ctx.crew), teammates_in_status(ctx.crew)) if one]
    besides = f" {capitalised(listed([section.summary for section in sections]))}." if sections else ""
    is_asked_for = ctx.message.kind is Kind.WORDS and bool(_ASKS_FOR_THE_REPORT.search(ctx.message.text))
    has_report = is_asked_for or ctx.features.is_read_by_programs
    paragraphs = [
        "\n".join(_lines(ctx, groups, in_full=has_report)),
        *("\n".join([section.title, *section.lines]) for section in sections),
        _report(ctx) if has_report else "",
    ]
    if command.host:
        there = f"On {command.host}: {_summary(groups, {}, 3)}" if agents else f"No agents are on {command.host}."
        return Reply(there, paragraphs[0], buttons=_buttons(ctx, agents))
    if agents:
        headline, spoken = _headline(ctx, groups, besides), _spoken(ctx, groups, besides)
    else:
        headline, spoken = first_that_fits(f"No agents are running.{besides or f' {_coordinator(ctx)}'}"), ""
    return Reply(
        headline,
        "\n\n".join(filter(None, paragraphs)),
        spoken=f"{_coordinator(ctx)} {headline}" if is_asked_for and agents else spoken,
        buttons=(*_buttons(ctx, agents), *([] if has_report else [Button("Coordinator", Call("status.report"))])),
    )


def _short_and_whole(ctx: Context, agent: Agent) -> tuple[str, str]:
    return doing(ctx.crew, agent), doing_in_full(ctx.crew, agent, ctx.settings.zone)


def _grouped(ctx: Context, host: str | None = None) -> Groups:
    """Those who need the person come first."""
    order = (_WAITING, _LIMITED, OUT_OF_REACH, _WORKING, STATES[State.STARTING], _IDLE, _ENDING)
    groups: Groups = {verbs: [] for verbs in order}
    for agent in ctx.roster.live_on(host) if host else ctx.roster.live():
        verbs = _ENDING if agent.ending else _LIMITED if is_limited(ctx.crew, agent) else STATES[agent.state]
        groups[OUT_OF_REACH if agent.out_of_reach else verbs].append(agent)
    return {verbs: group for verbs, group in groups.items() if group}


def _lines(ctx: Context, groups: Groups, *, in_full: bool) -> Iterator[str]:
    for verbs, group in groups.items():
        resting = [agent for agent in group if verbs == _IDLE and not in_full and not left_asking(ctx.crew, agent)]
        together = resting if len(resting) > MOST_IDLE_LINES else []
        yield from (agent_line(ctx.crew, agent, ctx.settings.zone) for agent in group if agent not in together)
        if together:
            yield "Idle: " + "; ".join(
                f"{agent.name} ({agent.task or agent.project}{on_host(ctx.crew, agent.host)})" for agent in together
            )


def _summary(groups: Groups, singly: Singly, most_names: int) -> str:
    sentences = []
    for verbs, group in groups.items():
        if words := singly.get(verbs):
            sentences += [f"{agent.name} {words(agent)}." for agent in group]
        else:
            sentences.append(
                f"{some_of([agent.name for agent in group], 'agent', most_names)} {verbs[len(group) > 1]}."
            )
    return " ".join(sentences)


def _headline(ctx: Context, groups: Groups, besides: str) -> str:
    short = partial(doing, ctx.crew)
    ways: tuple[tuple[Singly, int], ...] = (
        ({_WAITING: short, _WORKING: short}, 3),
        ({_WAITING: short}, 3),
        ({}, 3),
        ({}, 1),
    )
    return first_that_fits(*(_summary(groups, singly, most) + besides for singly, most in ways))


def _spoken(ctx: Context, groups: Groups, besides: str) -> str:
    """A listener cannot glance at the lines below the headline, so as much of them is said as fits."""
    whole = partial(doing_in_full, ctx.crew, zone=ctx.settings.zone)

    def on(agent: Agent) -> str:
        return f"is on “{agent.task}”" if agent.task else _WORKING[0]

    ways: tuple[Singly, ...] = (
        {_WAITING: whole, _LIMITED: whole, _WORKING: whole},
        {_WAITING: whole, _LIMITED: whole, _WORKING: on},
        {_WAITING: whole, _WORKING: on},
        {_WAITING: partial(doing, ctx.crew), _WORKING: on},
        {_WAITING: whole},
        {},
    )
    asking = [(one.name, question) for one in groups.get(_IDLE, ()) if (question := left_asking(ctx.crew, one))]
    questions = "".join(f" {name} asked: {question}" for name, question in asking)
    askers = f" {some_of([name for name, _ in asking], 'agent')} asked you something." if asking else ""
    said = (_summary(groups, singly, 4) + besides + asked for singly in ways for asked in (questions, askers))
    return next((words for words in said if length(words) <= MOST_WORDS), "")


def _coordinator(ctx: Context) -> str:
    return f"The coordinator is {ctx.crew.coordinator.session.status.lower()}."


def _buttons(ctx: Context, agents: list[Agent]) -> tuple[Button, ...]:
    return tuple(way_to_answer(ctx, agent)[0] for agent in agents if agent.state is State.WAITING)[:MOST_BUTTONS]


def _report(ctx: Context) -> str:
    active = len(ctx.roster.live()) + len(ctx.crew.coordinator.others_active())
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
    kinds = [kind.title for kind in ctx.crew.machines.installed_kinds()]
    return [
        f"- {ctx.crew.options.glm.model.upper()} (via Z.ai) "
        + ("✓" if found.glm_available else f"✗ ({found.glm_fault})"),
        "- Codex " + ("✓" if found.codex_available else "✗ (not installed)"),
        "- Gemini " + ("✓" if found.gemini_available else "✗ (no API key)"),
        f"- Agents can be: {', '.join(kinds) or 'none is installed'}",
    ]
