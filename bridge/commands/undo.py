"""Undoing a turn: saying what that would do, and what it did. A plain yes never overwrites someone else's change."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace

from bridge.conversation.confirming import CHANGED, asking
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers, OpenQuestion, Proposal
from bridge.conversation.meant_work import about_work, agent_of
from bridge.conversation.questions import QUESTION_SECONDS, confirmation
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import at_most, clipped, count, first_that_fits, listed, spoken_time
from bridge.wording.voice_notes import as_many_as_fit
from bridge.wording.work import file_name
from core import events
from core.agents import Agent
from core.errors import UnknownAgent
from core.text import printable
from core.work import Outcome
from core.work.checkpoints import Checkpoint, Kind
from core.work.undo import UndoPlan
from core.work.works import agent_key
from intents import Command, Intent

handlers = Handlers()
MOST_LISTED = 20
_NEXT_STEPS = {
    "Put it back": r"redo|put (it|that|them) back|undo (the|that) undo",
    "Go further back": r"(go |undo )?(back )?(further|farther|one more)( back)?|(undo )?the (turn|one) before( that)?",
    "Overwrite": r"over ?write( (it|them|those|that))?( too| anyway)?",
}


@handlers.proposal(
    Intent.UNDO,
    help="Put files back as they were before a turn",
    describe="undo {agent}'s last turn",
    targets=about_work,
)
async def undo(ctx: Context, command: Command) -> Proposal | Reply:
    if (agent := agent_of(ctx, command)) is None:
        raise UnknownAgent("Whose turn should I undo?", "Say it again with the agent's name.")
    return undo_proposal(ctx, await ctx.crew.works.undos.plan(agent))


@handlers.button("undo.ask", repeatable=True)
async def _ask(ctx: Context, arguments: Arguments) -> Reply:
    proposal = await _proposal_for(ctx, arguments)
    return proposal if isinstance(proposal, Reply) else _question(ctx, proposal, arguments, "")


@handlers.button("undo.accept")
async def _accept(ctx: Context, arguments: Arguments) -> Reply | Act:
    if isinstance(proposal := await _proposal_for(ctx, arguments), Reply):
        return proposal
    return proposal.act if proposal.shown == arguments["shown"] else _question(ctx, proposal, arguments, CHANGED)


async def _proposal_for(ctx: Context, arguments: Arguments) -> Proposal | Reply:
    agent, overwrite = ctx.roster.get(arguments["agent"]), arguments["overwrite"]
    return undo_proposal(ctx, await ctx.crew.works.undos.plan(agent, arguments["checkpoint"], overwrite=overwrite))


def _question(ctx: Context, proposal: Proposal, arguments: Arguments, preface: str) -> Reply:
    accept = Call("undo.accept", {**arguments, "shown": proposal.shown})
    return confirmation(ctx, asking(proposal.deed, [proposal.detail], preface), accept)


def undo_proposal(ctx: Context, plan: UndoPlan) -> Proposal | Reply:
    name, target = plan.agent.name, plan.target
    overwritten = [path for path in plan.contested if path in plan.changes]
    kept = [path for path in plan.contested if path not in plan.changes]
    detail = _detail(ctx, plan, kept, overwritten)
    if not plan.changes:
        if not kept:
            return Reply(f"There is nothing to undo: {name}'s files are already as they were.", detail)
        headline = (
            f"Someone else may have changed {_some(kept)} too, so I undid nothing. To undo anyway, say “overwrite”."
        )
        return _with_steps(Reply(headline, detail), plan.agent, {"Overwrite": target.id})
    turn = "last turn" if _is_last(ctx, plan) else "earlier turn"
    deed = f"reverse the undo of {name}'s turn" if target.kind is Kind.UNDO else f"undo {name}'s {turn}"
    if overwritten:
        ending = f", and overwrite other changes to {_some(overwritten)}"
    else:
        ending = f", but leave {_some(kept)}, which someone else may have changed" if kept else ""
    ending += ", from a checkpoint that may be too old" * (target.is_late and target.kind is Kind.TURN)
    ending += ", without undoing the merge" * (ctx.crew.works.outcome(agent_key(plan.agent)) is Outcome.LANDED)
    whole, short = (f"{deed} in {files}{ending}" for files in (_some(list(plan.changes)), _some(list(plan.changes), 0)))
    deed = first_that_fits(whole, short)
    return Proposal(deed, detail, [plan.fingerprint], lambda: ctx.crew.works.undos.start(plan, ctx.origin))


def _is_last(ctx: Context, plan: UndoPlan) -> bool:
    prompts = ctx.agents.turns.last_prompts(plan.agent, 1)
    latest = ctx.crew.works.undos.latest(plan.agent, before=2**62)
    is_latest = latest is not None and latest.id in (plan.target.id, plan.target.turn_id)
    return is_latest and all(prompt.startswith(plan.target.prompt) for prompt in prompts)


def _detail(ctx: Context, plan: UndoPlan, kept: list[str], overwritten: list[str]) -> str:
    target, name = plan.target, plan.agent.name
    when = spoken_time(target.began_at, time.time(), ctx.settings.zone)
    what = "The turn" if target.kind is Kind.TURN else "The undo" if target.kind is Kind.UNDO else "The redo"
    lines = [
        f"{what} {when}"
        + (f": “{clipped(ctx.notifier.redactor.clean(target.prompt), 15, 120)}”" if target.prompt else "")
    ]
    for title, paths in (
        ("Restores", [path for path, (now, wanted) in plan.changes.items() if now and wanted]),
        ("Deletes", [path for path, (_, wanted) in plan.changes.items() if not wanted]),
        ("Brings back", [path for path, (now, _) in plan.changes.items() if not now]),
        ("Overwrites what you or another agent may have changed in", overwritten),
        ("Leaves alone, since you or another agent may have changed them", kept),
        ("Not covered", plan.uncovered),
    ):
        lines += [f"{title}: {_listing(paths)}"] if paths else []
    if target.is_late and target.kind is Kind.TURN:
        lines.append("I missed the start or the end of that turn, so this may hold changes from around it.")
    if target.before and target.after and target.before.head != target.after.head:
        made = f"The {count(plan.commits, 'commit')} of that turn will stay" if plan.commits else "That turn moved HEAD"
        lines.append(f"{made}. I move no branch, so the undo shows as uncommitted changes.")
    if not plan.agent.profile.worktree:
        lines.append(f"{name} shares this folder with you.")
    return "\n".join([*lines, "Files that git ignores, submodules and what is staged stay as they are."])


@handlers.event(events.FilesRestored)
def _restored(ctx: Context, event: events.FilesRestored) -> None:
    agent, works = ctx.agent_of(event), ctx.crew.works
    if (done := works.checkpoints.get(event.checkpoint_id)) is None:
        return
    paths, is_undo = list(done.changes or ()), done.kind is Kind.UNDO
    headline, failures = how_it_ended(agent, done, event)
    lines = [f"{agent.name} is told with the next prompt."] if paths else []
    if agent.profile.adopted:
        lines = [f"I can't tell {agent.name}, since that session is adopted. Mention it in your next prompt."]
    lines += failures
    steps = {"Put it back": done.id} if paths and is_undo else {}
    if is_undo and (earlier := works.undos.latest(agent, before=done.turn_id)):
        steps["Go further back"] = earlier.id
    if is_undo and done.turn_id and set(done.doubted) - set(paths):
        steps["Overwrite"] = done.turn_id
    if steps:
        lines.append(f"You can say {listed([f'“{label.lower()}”' for label in steps], 'or')}.")
    turn, headline = works.checkpoints.get(done.turn_id or 0), first_that_fits(headline)
    has_commits = is_undo and turn and turn.before and turn.after and turn.before.head != turn.after.head
    scope = f"I did not touch {'its commits, or ' if has_commits else ''}files that git ignores."
    spoken = as_many_as_fit(headline, [scope, *(line for line in lines if not event.left)], rest="")
    ctx.answer(_with_steps(Reply(headline, "\n".join(lines), spoken=spoken), agent, steps))


def how_it_ended(agent: Agent, done: Checkpoint, event: events.FilesRestored) -> tuple[str, list[str]]:
    """A headline, and what failed."""
    paths = list(done.changes or ())
    are = "is" if len(paths) == 1 else "are"
    if event.left:
        failures = [f"Not put back: {_listing(event.left)}", event.cause or "Something else changed there meanwhile."]
        return f"I could not put back {_some(event.left)}. {count(len(paths), 'other file')} {are} back.", failures
    if done.kind is Kind.UNDO:
        return f"Undone: {_some(paths)} {are} as before {agent.name}'s turn.", []
    return f"Put back: {_some(paths)} {are} as before the undo.", []


def _with_steps(reply: Reply, agent: Agent, steps: dict[str, int]) -> Reply:
    """Each step only leads to a question."""
    calls = {
        label: {"agent": agent.id, "checkpoint": checkpoint, "overwrite": label == "Overwrite"}
        for label, checkpoint in steps.items()
    }
    return replace(
        reply,
        buttons=tuple(Button(label, Call("undo.ask", arguments)) for label, arguments in calls.items()),
        question=Call("undo.next", calls) if calls else None,
        expires_at=time.time() + QUESTION_SECONDS if calls else None,
        agent_id=agent.id,
    )


@handlers.answer("undo.next")
def _next_step(ctx: Context, question: OpenQuestion) -> Call | None:
    said = " ".join(re.findall(r"\w+", ctx.message.text.casefold())[:20])
    for label, arguments in question.arguments.items():
        if question.is_fresh and re.fullmatch(
            rf"((no|yes|ok|okay|actually|please|and) )*({_NEXT_STEPS[label]})( please)?", said
        ):
            return Call("undo.ask", arguments)
    return None


def _some(paths: Sequence[str], most: int = 2) -> str:
    names = [file_name(path) for path in paths[: most + 1]]
    return listed(names) if 0 < len(set(names)) == len(paths) <= most else count(len(paths), "file")


def _listing(paths: Sequence[str]) -> str:
    return ", ".join(at_most(MOST_LISTED, [printable(path) for path in paths]))
