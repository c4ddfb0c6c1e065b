"""Starting, resuming and killing agents, and the question of trust. A death is told by the health pings."""

import time

from bridge.commands.out_of_reach import say_kills_wait
from bridge.conversation import roll_calls
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import yes_no_question
from bridge.conversation.roll_calls import Fate
from bridge.messages.reply import Call, Priority, Reply
from bridge.wording.agents import runs_on
from bridge.wording.hosts import on_host
from bridge.wording.phrases import aloud, count, duration, listed, some_of
from core import events
from core.agents import Agent, Profile, Reason, State
from core.agents.orders import Kind
from core.errors import AgentStillLive, UnknownAgent
from core.lifecycle.state import Status
from core.origins import is_watched_elsewhere
from core.work import Outcome
from core.work.works import agent_key
from intents import ALL, Command, Intent

handlers = Handlers()
ENDED_TOGETHER_SECONDS = 600


@handlers.command(
    Intent.CREATE, help="Start an agent in a project", describe="start an agent in {project}", also=("kind",)
)
def create(ctx: Context, command: Command) -> None:
    profile = Profile(glm=command.glm, worktree=command.worktree, kind=command.kind)
    project = ctx.crew.placement.for_agent(command.project or "", command.host, profile)
    ctx.note_mention(ctx.crew.create_agent(project, command.text, ctx.origin, profile))


def ended_together(ctx: Context) -> list[Agent]:
    """Who "bring everyone back" means: the last to end, and those that ended with it."""
    ended = [agent for agent in ctx.roster.resumable() if agent.ready_at and not agent.profile.managed]
    if not ended:
        raise UnknownAgent("There is no ended agent to bring back.")
    return sorted((one for one in ended if ended[0].since - one.since < ENDED_TOGETHER_SECONDS), key=lambda one: one.id)


def _resume_concern(ctx: Context, command: Command) -> str | None:
    """While others run, "resume everyone" may mean that those are to carry on."""
    if command.agent != ALL or command.when or not ctx.roster.live() or any(one.ending for one in ctx.roster.live()):
        return None
    agents = ended_together(ctx)
    return f"{some_of([one.name for one in agents], 'agent')} ended {duration(time.time() - agents[-1].since)} ago."


@handlers.command(
    Intent.RESUME,
    help="Bring an ended agent back",
    describe="bring {agent} back",
    concern=_resume_concern,
    targets=lambda ctx, command: [] if command.agent == ALL else [str(ctx.live_or_ended(command).id)],
    also=("all",),
)
def resume(ctx: Context, command: Command) -> None:
    if (agent := ctx.live_or_ended(command)).is_live:
        raise AgentStillLive(f"{agent.name} is {'still shutting down' if agent.ending else 'already running'}.")
    ctx.crew.resume_agent(agent, ctx.origin)


@handlers.event(events.AgentReady)
def _ready(ctx: Context, event: events.AgentReady) -> None:
    agent = ctx.agent_of(event)
    resumed = ", with the conversation as it was" if event.resumed else ""
    model = runs_on(ctx.crew, agent)
    own = ", in its own worktree" if agent.profile.worktree else ""
    headline = f"{agent.name} is ready in {aloud(agent.project)}{own}{model}{resumed}."
    if where := on_host(ctx.crew, agent.host):
        headline += f" It runs{where}."
    if not (is_watched_elsewhere(event.origin) or roll_calls.takes(ctx, event, Intent.RESUME, Fate.BACK)):
        notes = filter(None, [_where_it_works(ctx, agent), ctx.agents.kind_of(agent).caveat])
        ctx.answer(Reply(headline, "\n".join(notes), agent_id=agent.id))
    open_topic(ctx, agent)


def open_topic(ctx: Context, agent: Agent) -> None:
    greeting = Reply(f"What you say in {agent.name}'s topic goes to {agent.name}.", agent_id=agent.id, silent=True)
    if not agent.profile.managed:
        ctx.notifier.open_topics(greeting, agent.id, ctx.cause)


def _where_it_works(ctx: Context, agent: Agent) -> str:
    if agent.branch:
        return f"Branch {agent.branch}, in {agent.folder}"
    others = [
        other.name for other in ctx.roster.live_on(agent.host) if other.folder == agent.folder and other.id != agent.id
    ]
    return f"Also in that folder: {listed(others)}. Add “in its own worktree” to keep an agent apart." if others else ""


@handlers.event(events.AgentWaiting)
def _ask_about_trust(ctx: Context, event: events.AgentWaiting) -> None:
    if event.was == State.STARTING:
        roll_calls.takes(ctx, event, Intent.RESUME, Fate.WAITS)
    if event.reason != Reason.TRUST:
        return
    agent = ctx.agent_of(event)
    # Trust is given to a worktree's repository.
    is_worktree = agent.folder.is_relative_to(ctx.crew.machines.of(agent).home)
    folder = ctx.crew.projects.get(agent.project_id).path if is_worktree else agent.folder
    project = aloud(agent.project) + on_host(ctx.crew, agent.host)
    asking = Reply(
        f"{ctx.agents.kind_of(agent).title} asks: do you trust the folder of {project}?",
        f"{folder}\nFiles in a trusted folder can run code without asking. {agent.name} waits for your answer.",
        card=f"trust:{agent.tag}",
        priority=Priority.BLOCKING,
    )
    yes, no = (Call("trust", {"agent": agent.tag, "trusted": trusted}) for trusted in (True, False))
    ctx.ask(yes_no_question(asking, ("Yes, trust it", yes), ("No, don't start", no), standing=True))


@handlers.button("trust")
def _answer_about_trust(ctx: Context, arguments: Arguments) -> None:
    ctx.agents.answer_trust(ctx.agent_of_button(arguments), arguments["trusted"], ctx.origin)


@handlers.event(events.AgentStarting, events.AgentEnded)
def _withdraw_trust_question(ctx: Context, event: events.StateChanged) -> None:
    if event.was == State.WAITING:
        ctx.outbox.close_cards(f"trust:{ctx.agent_of(event).tag}", "No longer open.")


def _describe_kill(ctx: Context, command: Command) -> str:
    return f"kill {some_of([agent.name for agent in _to_kill(ctx, command)], 'agent')}"


def _kill_concern(ctx: Context, command: Command) -> str | None:
    agents = _to_kill(ctx, command)
    if busy := [agent.name for agent in agents if agent.is_mid_task or (agent.ready_at and has_work(ctx, agent))]:
        return f"{some_of(busy, 'agent')} {'is' if len(busy) == 1 else 'are'} in mid-task."
    return f"That ends {count(len(agents), 'agent')}." if command.agent == ALL else None


@handlers.command(
    Intent.KILL,
    help="End an agent, or all of them",
    describe=_describe_kill,
    concern=_kill_concern,
    targets=lambda ctx, command: [agent.tag for agent in _to_kill(ctx, command)],
    stakes=lambda ctx, command: work_at_stake(ctx, _to_kill(ctx, command)),
    also=("all",),
)
def kill(ctx: Context, command: Command) -> None:
    agents = _to_kill(ctx, command)
    # With none left to end, the refusal is the answer.
    for agent in [agent for agent in agents if not agent.ending] or agents:
        ctx.agents.kill(agent, ctx.origin)
    say_kills_wait(ctx, [agent for agent in agents if not agent.ending])


def _to_kill(ctx: Context, command: Command) -> list[Agent]:
    agents = ctx.roster.live() if command.agent == ALL else [ctx.agent(command)]
    if not agents:
        raise UnknownAgent("No agents are running.")
    return agents


def has_work(ctx: Context, agent: Agent) -> bool:
    """A prompt that is on its way counts, or "kill" straight after "tell" would cut it short unasked."""
    return agent.is_mid_task or any(order.kind is Kind.PROMPT for order in ctx.agents.orders.unfinished(agent))


def work_at_stake(ctx: Context, agents: list[Agent]) -> list[str]:
    return [f"work:{agent.tag}" for agent in agents if has_work(ctx, agent)]


def _what_becomes_of_its_worktree(ctx: Context, agent: Agent) -> str:
    if ctx.crew.works.outcome(agent_key(agent)) is Outcome.LANDED:
        return f"{agent.name}'s work was merged, so its worktree goes, unless it holds newer changes."
    return f"{agent.name}'s worktree is kept until its work is merged or discarded: {agent.folder}"


@handlers.event(events.AgentEnded)
def _ended(ctx: Context, event: events.AgentEnded) -> None:
    agent = ctx.agent_of(event)
    match agent.reason:
        case Reason.KILLED:
            together = [other for other in ctx.roster.with_origin(event.origin or "") if other.ending] or [agent]
            together = [other for other in together if not other.out_of_reach]
            if not any(other.is_live for other in together):
                names = [other.name for other in together]
                kept = [
                    _what_becomes_of_its_worktree(ctx, other)
                    for other in together
                    if other.branch and not ctx.crew.landing.is_discarding(agent_key(other))
                ]
                ctx.answer(
                    Reply(f"{some_of(names, 'agent')} {'has' if len(names) == 1 else 'have'} ended.", "\n".join(kept))
                )
        case Reason.STOPPED if ctx.crew.coordinator.session.status is not Status.STOPPING:
            ctx.announce(Reply(f"{agent.name} has ended, now that {agent.host} is back.", agent_id=agent.id))
        case Reason.UNTRUSTED:
            ctx.answer(Reply(f"All right. {agent.name} was not started, and the folder stays untrusted."))
        case Reason.FAILED:
            headline = f"{agent.name} could not start{on_host(ctx.crew, agent.host)}. {event.cause}"
            if not roll_calls.takes(ctx, event, Intent.RESUME, headline):
                ctx.answer(Reply(headline, event.cure or ""))
        case Reason.HOST_REMOVED:
            headline = f"I no longer follow {agent.name}, since its host {agent.host} was removed."
            ctx.announce(Reply(headline, "It may still be running there.", shares=True))
        case Reason.EXITED:
            resume = command_button(ctx, "Resume", Command(Intent.RESUME, agent.name))
            headline = f"{agent.name} was ended at the terminal."
            ctx.announce(Reply(headline, buttons=(resume,), agent_id=agent.id, silent=True))
