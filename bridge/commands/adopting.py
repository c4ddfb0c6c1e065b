"""Following a Claude Code that is already running in the person's own tmux."""

from dataclasses import asdict
from pathlib import Path

from bridge.commands.starting import open_topic
from bridge.conversation.context import Context
from bridge.conversation.handlers import Action, Arguments, Handlers, Relation, Slash, Step, on
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, count
from core import events
from core.errors import AgentEnded
from core.hosts import blocking
from core.kinds.kind import RunningSession
from core.projects import Project
from core.projects.locating import home_of
from intents import Command, Intent, choose

MOST_BUTTONS = 12
WHAT_IT_LACKS = (
    "You can tell it things, read it, see its screen, and hear when it finishes or waits. It has none of my hooks, so "
    "its requests come as a picture of the screen. Reopening it, when it is idle, makes it a full agent."
)


async def adopt(ctx: Context, command: Command) -> Reply | Step:
    crew, running = ctx.crew, await ctx.crew.agents.adoptable()
    homes = {one: await home_of(crew.host, crew.projects, Path(one.folder)) for one in running}
    sessions = [session for session, home in homes.items() if command.project in (None, home.name)]
    choices = [_choice(session, homes[session]) for session in sessions]
    if not sessions:
        where = f" for {aloud(command.project)}" if command.project else ""
        return Reply(f"I found no Claude Code running in your tmux{where} that I don't already follow.")
    if len(sessions) == 1:
        return lambda: _take(ctx, choices[0])
    labels = [f"{homes[session].name}: {session.title}" for session in sessions]
    return Reply(
        f"{count(len(sessions), 'session')} are running. Which one should I follow?",
        "\n".join(f"{number}. {one.folder} ({one.title}, pane {one.pane})" for number, one in enumerate(sessions, 1)),
        buttons=tuple(Button(label, Call("adopt", choice)) for label, choice in zip(labels, choices, strict=True))[
            :MOST_BUTTONS
        ],
        question=Call("adopt", {"labels": labels, "choices": choices}),
    )


def _choice(session: RunningSession, home: Project | Path) -> Arguments:
    return {"session": asdict(session)} | ({"project": home.id} if isinstance(home, Project) else {"folder": str(home)})


def _take(ctx: Context, arguments: Arguments) -> None:
    """A folder becomes a project only here, once its session is chosen."""
    session, projects = RunningSession(**arguments["session"]), ctx.crew.projects
    if not blocking.is_running(session.pid):
        raise AgentEnded("That Claude Code is no longer running.")
    folder = arguments.get("folder")
    project = projects.add_found(Path(folder)) if folder else projects.get(arguments["project"])
    ctx.speak_of(ctx.crew.agents.adopt(project, session, ctx.origin))


def _chosen_in_words(ctx: Context, arguments: Arguments, relation: Relation) -> Step | None:
    picked = choose(ctx.message.text, arguments["labels"]) if relation is not Relation.LATER else ()
    return (lambda: _take(ctx, arguments["choices"][picked[0]])) if picked else None


def _adopted(ctx: Context, event: events.AgentAdopted) -> None:
    agent = ctx.agent_of(event)
    reopen = Button("Reopen as a full agent", Call("reopen", {"agent": agent.tag}))
    headline = f"I'm following the session in {aloud(agent.project)}, as {agent.name}."
    ctx.answer(Reply(headline, WHAT_IT_LACKS, buttons=(reopen,), agent_id=agent.id))
    open_topic(ctx, agent)


def _not_reopened(ctx: Context, event: events.AgentNotReopened) -> None:
    name = ctx.agent_of(event).name
    ctx.answer(Reply(f"{name} has a draft or a dialog at the desk, which reopening would lose. I left it as it is."))


HANDLERS = Handlers(
    actions={Intent.ADOPT: Action(adopt, "Follow a Claude Code that is already running", "adopt a running session")},
    slashes={
        "reopen": Slash(
            lambda ctx, words: ctx.crew.reopen_adopted(ctx.agent_named(words), ctx.origin),
            "Make an adopted session a full agent: /reopen NAME",
        )
    },
    taps={"adopt": _take, "reopen": lambda ctx, given: ctx.crew.reopen_adopted(ctx.tagged(given), ctx.origin)},
    answers={"adopt": _chosen_in_words},
    notices=(on(events.AgentAdopted, _adopted), on(events.AgentNotReopened, _not_reopened)),
)
