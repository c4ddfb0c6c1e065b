"""Which agent has just spoken, and sending it the words that are no command."""

from dataclasses import dataclass, replace

from bridge.conversation import questions
from bridge.conversation.confirming import bound_call
from bridge.conversation.context import Context
from bridge.conversation.dictation import pass_on
from bridge.conversation.offers import ask_whom_to_send, call_to_send, saying_back, suggestion_button
from bridge.conversation.running import Press
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Reply
from bridge.wording.phrases import duration, listed
from core.agents import Agent, State
from core.kinds.request import RequestKind
from intents import Command, Intent, Reading, World, yes_or_no

# Answers this close together are read or heard together.
TOGETHER_SECONDS = 30
# A message that comes this soon after an answer may have been begun before it.
TYPING_SECONDS, SPEAKING_SECONDS = 8, 20
_ENTRIES_LOOKED_AT = 15
_SEVERAL = "That could answer more than one question."
_AMBIGUOUS = Reply(f"{_SEVERAL} Reply to the one you mean, or say it again in full.")


@dataclass(frozen=True)
class Speaker:
    agent: Agent
    entry: OutboxEntry
    """Its answer or its request, which is the latest thing in the chat."""
    rivals: tuple[Agent, ...]
    """Others that spoke at nearly the same time."""
    doubt: str
    """Why else to ask first."""

    @property
    def is_certain(self) -> bool:
        return not (self.rivals or self.doubt)


def find_speaker(ctx: Context) -> Speaker | None:
    message, memory = ctx.message, ctx.memory
    if not ctx.settings.follow_up_seconds or message.replied_to:
        return None
    shown = ctx.outbox.shown_in(message.chat, _ENTRIES_LOOKED_AT)
    shown.sort(key=lambda entry: entry.shown_at or 0, reverse=True)
    seen = [entry for entry in shown if ctx.features.was_seen(entry, message)]
    spoken = [entry for entry in seen if _is_an_agent_speaking(entry)]
    if not spoken or not (agent := ctx.roster.get(spoken[0].reply.agent_id or 0)).is_live:
        return None
    latest, chosen = spoken[0], memory.last_agent if memory.named_by_person else None
    since = (entry for entry in seen[: seen.index(latest)] if entry.is_open or not entry.reply.silent)
    if chosen not in (None, agent.id) or any(entry.reply.agent_id != agent.id for entry in since):
        return None
    age, doubt = message.sent_at - (latest.shown_at or 0), ""
    if age > ctx.settings.follow_up_seconds:
        doubt = f"{agent.name} last spoke {duration(age)} ago."
    elif message.chat.is_group_for(message.sender) and latest.person != message.sender:
        doubt = f"{agent.name} wasn't speaking to you."
    return Speaker(agent, latest, () if chosen else _rivals(ctx, agent, spoken), doubt)


def _is_an_agent_speaking(entry: OutboxEntry) -> bool:
    return bool(entry.reply.agent_id and (entry.reply.turn_id or questions.is_a_request(entry)))


def _together_since(ctx: Context, latest: OutboxEntry) -> float:
    """What was shown after this time may be what the message answers, as well as the latest."""
    message, latest_at = ctx.message, latest.shown_at or 0
    is_hasty = message.sent_at - latest_at < (SPEAKING_SECONDS if message.spoken else TYPING_SECONDS)
    return max(ctx.memory.moved_on_at, latest_at - (ctx.settings.follow_up_seconds if is_hasty else TOGETHER_SECONDS))


def _rivals(ctx: Context, agent: Agent, spoken: list[OutboxEntry]) -> tuple[Agent, ...]:
    since = _together_since(ctx, spoken[0])
    ids = dict.fromkeys(entry.reply.agent_id or 0 for entry in spoken if (entry.shown_at or 0) > since)
    return tuple(other for other in map(ctx.roster.get, ids) if other.is_live and other.id != agent.id)


def others_speaking(ctx: Context, agent_id: int) -> list[Agent]:
    """Those that have spoken since this agent, or together with it."""
    speaker = find_speaker(ctx)
    return [one for one in (speaker.agent, *speaker.rivals) if one.id != agent_id] if speaker else []


def answer_in_turn(ctx: Context) -> Press | Reply | None:
    if len(found := questions.answers_in_turn(ctx)) < 2:
        return found[0][1] if found else None
    askers = dict.fromkeys(entry.reply.agent_id or 0 for entry, _ in reversed(found) if questions.is_a_request(entry))
    if len(askers) < len(found):
        return _AMBIGUOUS
    agents = [ctx.roster.get(agent_id) for agent_id in askers]
    asking = Reply(f"{_SEVERAL} Is it for {listed([agent.name for agent in agents], 'or')}?")
    return ask_whom_to_send(ctx, asking, agents, has_default=False)


def world_with_speaker(ctx: Context) -> World:
    """The agent that the person is talking to counts as having just spoken."""
    agent = ctx.focused_agent or ((speaker := find_speaker(ctx)) and speaker.agent)
    return replace(ctx.world(), speaker=agent.name if agent and agent.is_live else None)


def follow_up(ctx: Context, speaker: Speaker, reading: Reading) -> Press | Reply | None:
    agent = speaker.agent
    if questions.answers_someone_elses(ctx):
        return questions.NOT_YOURS
    if speaker.rivals:
        agents = [*reversed(speaker.rivals), agent]
        names = listed([one.name for one in agents])
        return ask_whom_to_send(ctx, Reply(f"{names} have just spoken. Who is that for?"), agents, has_default=False)
    if requests := ctx.agents.requests.open(agent):
        if requests[0].kind is not RequestKind.QUESTION:
            return _beside_a_request(ctx, agent)
        if speaker.entry.is_open and not speaker.doubt and not reading.doubtful:
            return questions.answer_by_reply(ctx, speaker.entry)
    if (doubt := speaker.doubt or _crossing(ctx, speaker)) or reading.doubtful:
        asking = Reply(f"{doubt} Send that to {agent.name}?".strip(), agent_id=agent.id)
        return ask_whom_to_send(ctx, asking, [agent], also=suggestion_button(ctx, reading))
    return pass_on(ctx, agent)


def _crossing(ctx: Context, speaker: Speaker) -> str:
    """Why these words may answer something other than what the agent last asked. Empty if they cannot."""
    agent, shown = speaker.agent, speaker.entry.reply.turn_id
    if questions.answers_one_since(ctx, _together_since(ctx, speaker.entry)):
        return f"{agent.name} has spoken since I asked."
    latest = ctx.agents.turns.last_reply(agent) if agent.state is State.IDLE else None
    # Its latest answer can have gone to another chat, or have been held at the desk.
    is_elsewhere = latest and latest.id != shown and not ctx.outbox.cards(f"turn:{latest.id}", ctx.message.chat)
    is_bare = yes_or_no(ctx.message.text) is not None
    return f"{agent.name} has said more since, which was not shown here." if is_elsewhere and is_bare else ""


def _beside_a_request(ctx: Context, agent: Agent) -> Reply | None:
    """The agent would not see the words until its request is answered."""
    if yes_or_no(ctx.message.text) is not None:
        return pass_on(ctx, agent)
    asking = Reply(
        f"{agent.name} is waiting for approval. Deny it, with those words as your reason?", agent_id=agent.id
    )
    denial = bound_call(ctx, [Command(Intent.DENY, agent.name, text=ctx.message.text)])
    question = questions.yes_no_question(saying_back(ctx, asking), ("Yes, deny", denial))
    later = Button("Send afterwards", call_to_send(ctx, agent), closes=True)
    return replace(question, buttons=(*question.buttons, later))
