"""Following an agent that is already running in the person's own tmux."""

from dataclasses import asdict
from pathlib import Path

from bridge.commands.agent_lifecycle import open_topic
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import chosen
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.hosts import on_host
from bridge.wording.phrases import aloud, count, numbered
from bridge.wording.voice_notes import with_choices
from bridge.wording.work import not_asked
from core import events
from core.agents import Agent
from core.errors import AgentEnded
from core.kinds.kind import RunningSession
from core.machines import Machine
from core.machines.survey import Survey, survey
from core.projects import Project
from core.projects.locating import home_of
from intents import Command, Intent

handlers = Handlers()
MOST_BUTTONS = 12
WHAT_IT_LACKS = (
    "You can tell it things, read it, see its screen, and hear when it finishes or waits. It has none of my hooks, so "
    "its requests come as a picture of the screen. Reopening it, when it is idle, makes it a full agent."
)


async def homes_of_sessions(ctx: Context, host: str | None = None) -> Survey[tuple[RunningSession, Project | Path]]:
    async def look(machine: Machine) -> list[tuple[RunningSession, Project | Path]]:
        running = await ctx.agents.adoptable(machine)
        return [(one, await home_of(machine.host, ctx.crew.projects, Path(one.folder))) for one in running]

    return await survey([ctx.crew.machines.listed(host)] if host else ctx.crew.machines, look)


@handlers.command(Intent.ADOPT, help="Follow an agent that is already running", describe="adopt a running session")
async def adopt(ctx: Context, command: Command) -> Reply | Act:
    surveyed = await homes_of_sessions(ctx, command.host)
    homes, unasked = dict(surveyed.found), not_asked(surveyed.missing)
    sessions = [session for session, home in homes.items() if command.project in (None, home.name)]
    choices = [choice_of(session, homes[session]) for session in sessions]
    if not sessions:
        where = f" for {aloud(command.project)}" if command.project else ""
        return Reply(f"I found no agent running in your tmux{where} that I don't already follow. {unasked}".strip())
    if len(sessions) == 1 and not unasked:
        return lambda: _follow(ctx, choices[0])
    labels = [f"{homes[session].name}{on_host(ctx.crew, session.host)}: {session.title}" for session in sessions]
    question = f"{count(len(sessions), 'session')} are running. Which one should I follow?"
    if unasked:
        question = f"I found {count(len(sessions), 'session')}. {unasked} Which one should I follow?"
    return Reply(
        question,
        numbered(f"{one.folder}{on_host(ctx.crew, one.host)} ({one.title}, pane {one.pane})" for one in sessions),
        spoken=with_choices(question, labels),
        buttons=tuple(Button(label, Call("adopt", choice)) for label, choice in zip(labels, choices, strict=True))[
            :MOST_BUTTONS
        ],
        question=Call("adopt", {"labels": labels, "choices": choices}),
    )


def choice_of(session: RunningSession, home: Project | Path) -> Arguments:
    return {"session": asdict(session)} | ({"project": home.id} if isinstance(home, Project) else {"folder": str(home)})


def _follow(ctx: Context, arguments: Arguments) -> None:
    ctx.note_mention(follow(ctx, arguments))


def follow(ctx: Context, arguments: Arguments) -> Agent:
    """A folder becomes a project only here, once its session is chosen."""
    session, projects = RunningSession(**arguments["session"]), ctx.crew.projects
    folder = arguments.get("folder")
    project = projects.add_found(Path(folder), session.host) if folder else projects.get(arguments["project"])
    return ctx.agents.adopt(project, session, ctx.origin)


@handlers.button("adopt")
async def _chosen(ctx: Context, arguments: Arguments) -> Act:
    session = RunningSession(**arguments["session"])
    if not await ctx.crew.machines.of(session).host.process(session.pid):
        raise AgentEnded("That session is no longer running.")
    return lambda: _follow(ctx, arguments)


@handlers.answer("adopt")
def _chosen_in_words(ctx: Context, question: OpenQuestion) -> Call | None:
    number = chosen(ctx, question, question.arguments["labels"])
    return None if number is None else Call("adopt", question.arguments["choices"][number])


@handlers.event(events.AgentAdopted)
def _adopted(ctx: Context, event: events.AgentAdopted) -> None:
    agent = ctx.agent_of(event)
    reopen = Button("Reopen as a full agent", Call("reopen", {"agent": agent.tag}))
    headline = f"I'm following the session in {aloud(agent.project)}{on_host(ctx.crew, agent.host)}, as {agent.name}."
    ctx.answer(Reply(headline, WHAT_IT_LACKS, buttons=(reopen,), agent_id=agent.id))
    open_topic(ctx, agent)


@handlers.event(events.AgentNotReopened)
def _not_reopened(ctx: Context, event: events.AgentNotReopened) -> None:
    name = ctx.agent_of(event).name
    ctx.answer(Reply(f"{name} has a draft or a dialog at the desk, which reopening would lose. I left it as it is."))


@handlers.slash("reopen", help="Make an adopted session a full agent: /reopen NAME")
def reopen(ctx: Context, words: str) -> None:
    ctx.crew.reopen_adopted(ctx.agent_named(words), ctx.origin)


@handlers.button("reopen")
def _reopen_tapped(ctx: Context, arguments: Arguments) -> None:
    ctx.crew.reopen_adopted(ctx.agent_of_button(arguments), ctx.origin)
