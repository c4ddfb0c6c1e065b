"""Creating and resuming agents, and Claude Code's question of trust."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Call, Priority, Reply
from bridge.wording.phrases import aloud, listed
from core import events
from core.agents import Agent, Profile, Reason, State
from core.errors import AgentStillLive
from core.origins import is_watched_elsewhere
from intents import Command, Intent

handlers = Handlers()


@handlers.command(Intent.CREATE, help="Start an agent in a project", describe="start an agent in {project}")
def create(ctx: Context, command: Command) -> None:
    project = ctx.crew.projects.named(command.project or "")
    ctx.speak_of(
        ctx.crew.create_agent(project, command.text, ctx.origin, Profile(glm=command.glm, worktree=command.worktree))
    )


@handlers.command(
    Intent.RESUME,
    help="Bring an ended agent back",
    describe="bring {agent} back",
    targets=lambda ctx, command: [str(_last_of_its_name(ctx, command).id)],
)
def resume(ctx: Context, command: Command) -> None:
    ctx.crew.resume_agent(_ended(ctx, command), ctx.origin)


def _ended(ctx: Context, command: Command) -> Agent:
    if (agent := _last_of_its_name(ctx, command)).is_live:
        raise AgentStillLive(f"{agent.name} is {'still shutting down' if agent.ending else 'already running'}.")
    return agent


def _last_of_its_name(ctx: Context, command: Command) -> Agent:
    ended = (agent for agent in ctx.crew.agents.roster.resumable() if agent.name == command.agent)
    return next(ended, None) or ctx.agent(command)


@handlers.event(events.AgentReady)
def _ready(ctx: Context, event: events.AgentReady) -> None:
    agent = ctx.agent_of(event)
    resumed = ", with the conversation as it was" if event.resumed else ""
    model = ", on GLM" if agent.profile.glm else ""
    own = ", in its own worktree" if agent.profile.worktree else ""
    headline = f"{agent.name} is ready in {aloud(agent.project)}{own}{model}{resumed}."
    if not is_watched_elsewhere(event.origin):
        ctx.answer(Reply(headline, _whereabouts(ctx, agent), agent_id=agent.id))
    open_topic(ctx, agent)


def open_topic(ctx: Context, agent: Agent) -> None:
    greeting = Reply(f"What you say in {agent.name}'s topic goes to {agent.name}.", agent_id=agent.id, silent=True)
    if not agent.profile.managed:
        ctx.notifier.open_topics(greeting, agent.id, ctx.cause)


def _whereabouts(ctx: Context, agent: Agent) -> str:
    if agent.branch:
        return f"Branch {agent.branch}, in {agent.folder}"
    others = [
        other.name for other in ctx.crew.agents.roster.live() if other.folder == agent.folder and other.id != agent.id
    ]
    return f"Also in that folder: {listed(others)}. Add “in its own worktree” to keep an agent apart." if others else ""


@handlers.event(events.AgentWaiting)
def _ask_about_trust(ctx: Context, event: events.AgentWaiting) -> None:
    if event.reason != Reason.TRUST:
        return
    agent = ctx.agent_of(event)
    # Trust is given to a worktree's repository.
    is_worktree = agent.folder.is_relative_to(ctx.settings.home)
    folder = ctx.crew.projects.get(agent.project_id).path if is_worktree else agent.folder
    asking = Reply(
        f"Claude Code asks: do you trust the folder of {aloud(agent.project)}?",
        f"{folder}\nFiles in a trusted folder can run code without asking. {agent.name} waits for your answer.",
        card=f"trust:{agent.tag}",
        priority=Priority.BLOCKING,
    )
    yes, no = (Call("trust", {"agent": agent.tag, "trusted": trusted}) for trusted in (True, False))
    question = yes_no_question(asking, ("Yes, trust it", yes), ("No, don't start", no), standing=True)
    ctx.ask(question)


@handlers.button("trust")
def _answer_about_trust(ctx: Context, arguments: Arguments) -> None:
    ctx.crew.agents.answer_trust(ctx.tagged(arguments), arguments["trusted"], ctx.origin)


@handlers.event(events.AgentStarting, events.AgentEnded)
def _withdraw_trust_question(ctx: Context, event: events.StateChanged) -> None:
    if event.was == State.WAITING:
        ctx.outbox.close_cards(f"trust:{ctx.agent_of(event).tag}", "No longer open.")
