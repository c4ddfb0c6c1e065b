"""Changing an agent's permission mode."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from bridge.wording.phrases import listed
from bridge.wording.requests import MODE_EFFECTS, MODE_NAMES
from core import events
from core.agents import Agent
from core.errors import AnswerRefused, CrewError
from core.kinds.kind import AgentKind, Mode
from intents import Command, Intent
from intents.permissions import mode_in

handlers = Handlers()
_BY_NAME = {
    "default": Mode.DEFAULT,
    "accept edits": Mode.ACCEPT_EDITS,
    "plan": Mode.PLAN,
    "auto": Mode.AUTO,
    "bypass": Mode.BYPASS,
    "dont ask": Mode.DONT_ASK,
}
_WIDENING = (Mode.ACCEPT_EDITS, Mode.AUTO, Mode.BYPASS)


class ModeRefused(CrewError):
    pass


def _wanted(ctx: Context, command: Command) -> Mode:
    kind = ctx.agents.kind_of(ctx.agent(command))
    if (wanted := _BY_NAME.get(mode_in(command.text or "") or "")) is None:
        raise AnswerRefused(f"I know no such mode. Say {_offered(kind)}.")
    require_mode(ctx, ctx.agent(command), wanted)
    return wanted


def _offered(kind: AgentKind) -> str:
    return listed([MODE_NAMES[one] for one in kind.modes], "or")


def require_mode(ctx: Context, agent: Agent, wanted: Mode) -> None:
    offered = _offered(kind := ctx.agents.kind_of(agent))
    if wanted is Mode.AUTO and wanted not in kind.modes:
        raise ModeRefused(f"{kind.title} has no auto mode. I can switch to {offered}.")
    if wanted not in kind.modes:
        cause = f"{kind.title} takes {MODE_NAMES[wanted]} mode only when it starts. I can switch to {offered}."
        raise ModeRefused(cause, "CREWCALL_PERMISSION_MODE sets the mode of new agents.")
    if wanted is Mode.AUTO and agent.profile.glm:
        raise ModeRefused(f"{agent.name} is on GLM, which cannot make auto mode's checks.")


def _widens_by_voice(ctx: Context, command: Command) -> str | None:
    wanted = _wanted(ctx, command)
    return f"{command.agent} will then {MODE_EFFECTS[wanted]}." if ctx.message.spoken and wanted in _WIDENING else None


@handlers.command(
    Intent.MODE,
    help="Change an agent's permission mode",
    describe=lambda ctx, command: f"put {command.agent} in {MODE_NAMES[_wanted(ctx, command)]} mode",
    concern=_widens_by_voice,
    details=lambda ctx, command: "",
)
def mode(ctx: Context, command: Command) -> None:
    ctx.agents.switch_mode(ctx.agent(command), _wanted(ctx, command), ctx.origin)


@handlers.event(events.ModeSwitched)
def _switched(ctx: Context, event: events.ModeSwitched) -> None:
    name, now = ctx.agent_of(event).name, Mode(event.mode)
    headline = f"{name} is in {MODE_NAMES[now]} mode for this session, and will {MODE_EFFECTS[now]}."
    ctx.answer(Reply(headline, agent_id=event.agent_id))
