"""Decides what one message is: an answer, words for an agent, or a command."""

import re
from dataclasses import replace

from bridge.conversation import questions
from bridge.conversation.clarifying import is_a_schedule, run_or_clarify
from bridge.conversation.confirming import run_or_confirm
from bridge.conversation.context import Context
from bridge.conversation.dictation import answers_a_request, command_in_dictation, pass_on, with_quote
from bridge.conversation.follow_ups import answer_in_turn, find_speaker, follow_up, world_with_speaker
from bridge.conversation.late import run_slash
from bridge.conversation.meant_work import OF_THE_PLAN, offer_earlier_agent
from bridge.conversation.offers import offer_suggestion, offer_to_send
from bridge.conversation.running import CLOSED, EXPIRED, Press, Slash, hosts_awaited, run
from bridge.conversation.unsupported import left_out
from bridge.messages.message import Kind
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Reply
from bridge.wording.phrases import count
from core.agents import Agent
from core.hosts import LOCAL
from intents import ALL, Command, Intent, Outcome, Reading, understand, yes_or_no
from intents.denials import denial_with_reason
from intents.queue import described

_SLASH = re.compile(r"/(\w+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL)
_PLAN = re.compile(r"\bplan\b", re.IGNORECASE)
_HAVE_THEIR_OWN_CANCEL = frozenset({Intent.PLAN_CANCEL, Intent.TEAMMATE_CANCEL, Intent.BUDGET, Intent.DENY})


def respond(ctx: Context, reading: Reading | None = None) -> Reply | None:
    """`reading` is given where it took slow work: hearing speech, or the sentence encoder."""
    message = ctx.message
    match message.kind:
        case Kind.TAP:
            return _take(ctx, questions.tapped(ctx))
        case Kind.UNUSABLE:
            return Reply(message.text)
        case Kind.EDIT:
            return Reply("I don't act on edits. Send it as a new message.", silent=True)
        case Kind.FORWARD:
            return offer_to_send(ctx, Reply("I don't act on forwarded messages."))
    if message.saved:
        return _to_files(ctx)
    if not message.text.strip():
        return Reply("That message was empty. Say “help” to hear what I can do.")
    reading = _as_taking_back(ctx, _with_those_it_ends(ctx, reading or read(ctx)))
    reply = _to_words(ctx, reading)
    if not only_reads(ctx, reading):
        ctx.note_moved_on()
    return reply


def read(ctx: Context) -> Reading:
    return understand(ctx.message.text, world_with_speaker(ctx), spoken=ctx.message.spoken)


def only_reads(ctx: Context, reading: Reading) -> bool:
    actions = [ctx.handlers.commands.get(command.intent) for command in reading.commands]
    return _is_a_plain_command(ctx, reading) and all(action and action.reads_only for action in actions)


def only_tells_elsewhere(ctx: Context, reading: Reading) -> bool:
    """Whether the chat waits only for other hosts, and this is only for agents that are not on those."""
    awaited = hosts_awaited(ctx, ctx.message.chat)
    if not awaited or LOCAL in awaited or (ctx.focused_agent and not ctx.message.text.startswith("/")):
        return False
    elsewhere = {agent.name for agent in ctx.roster.live() if agent.host not in awaited}
    return _is_a_plain_command(ctx, reading) and all(
        one.intent is Intent.TELL and one.agent in elsewhere and not one.when for one in reading.commands
    )


def _is_a_plain_command(ctx: Context, reading: Reading) -> bool:
    if ctx.message.chat.agent_id and not ctx.message.text.startswith("/"):
        return False
    return reading.outcome is Outcome.RUN and reading.certain and ctx.message.replied_to is None


def _with_those_it_ends(ctx: Context, reading: Reading) -> Reading:
    """In "kill Alex and bring him back", Alex will have ended by the second half."""
    intents = [command.intent for command in reading.commands]
    earlier = reading.commands[: intents.index(Intent.RESUME)] if Intent.RESUME in intents else ()
    if not (names := {one.agent or ALL for one in earlier if one.intent in (Intent.KILL, Intent.STOP)}):
        return reading
    world = ctx.world()
    leaving = [agent for agent in world.agents if names & {agent.name, ALL} and agent not in world.ended]
    return understand(ctx.message.text, replace(world, ended=(*leaving, *world.ended)), spoken=ctx.message.spoken)


def _as_taking_back(ctx: Context, reading: Reading) -> Reading:
    """Whether "cancel the deploy" is about the queue depends on what waits there."""
    intents, text = [command.intent for command in reading.commands], ctx.message.text
    if (wanted := described(text)) is None or intents[1:] or _names_a_landing(reading):
        return reading
    if intents == [Intent.UNQUEUE] and reading.certain:
        return replace(reading, commands=(replace(reading.commands[0], text=text),))
    command, is_open = Command(Intent.UNQUEUE, text=text), reading.follow_up or not reading.certain
    if not (wanted.is_plain and is_open) or _HAVE_THEIR_OWN_CANCEL.intersection(intents):
        return reading
    is_meant = intents == [Intent.UNQUEUE] or ctx.handlers.commands[Intent.UNQUEUE].targets(ctx, command)
    return Reading(Outcome.RUN, (command,)) if is_meant else reading


def _names_a_landing(reading: Reading) -> bool:
    return any(command.intent is Intent.UNQUEUE and command.text for command in reading.commands)


def _to_words(ctx: Context, reading: Reading) -> Reply | None:
    message, entry = ctx.message, ctx.replied_entry
    slash = _SLASH.fullmatch(message.text.strip())
    own_slash = ctx.handlers.slashes.get(slash[1].casefold()) if slash else None
    is_slash_command = bool(own_slash or (slash and reading.outcome is not Outcome.NONE))
    if entry and (answer := _answer_to(ctx, entry, reading, is_slash_command=is_slash_command)):
        return _take(ctx, answer)
    if slash and own_slash:
        run_slash(ctx, Slash(slash[1].casefold(), slash[2] or ""))
        return None
    if not is_slash_command and not entry and (answer := answer_in_turn(ctx)):
        return _take(ctx, answer)
    if not is_slash_command and (denial := _denial_with_reason(ctx, reading)):
        reading = denial
    elif (listener := ctx.focused_agent) and not is_slash_command:
        if (command := command_in_dictation(ctx, listener, reading)) is None:
            return pass_on(ctx, listener)
        reading = command
    elif (reading.follow_up or not reading.certain) and (speaker := find_speaker(ctx)):
        if reading.follow_up:
            return _take(ctx, follow_up(ctx, speaker, reading))
        if not speaker.is_certain and reading.commands == _interrupt(speaker.agent):
            reading = replace(reading, outcome=Outcome.CONFIRM)
    if reading.follow_up:
        # Whoever had spoken has ended since it was read, or it is a mistyped slash command.
        return offer_to_send(ctx, Reply("I didn't understand that."))
    if reading.outcome is Outcome.NONE or (reading.outcome is Outcome.CLARIFY and reading.gap is None):
        return _not_understood(ctx, reading)
    if earlier := offer_earlier_agent(ctx, reading):
        return earlier
    run_or_clarify(ctx, replace(reading, commands=tuple(_in_full(ctx, one, reading) for one in reading.commands)))
    return None


def _denial_with_reason(ctx: Context, reading: Reading) -> Reading | None:
    is_a_denial = [command.intent for command in reading.commands] in ([], [Intent.DENY])
    if not reading.follow_up and (reading.certain or not is_a_denial or any(one.when for one in reading.commands)):
        return None
    return denial_with_reason(ctx.message.text, world_with_speaker(ctx), spoken=ctx.message.spoken)


def _interrupt(agent: Agent) -> tuple[Command]:
    return (Command(Intent.INTERRUPT, agent.name),)


def _to_files(ctx: Context) -> Reply | None:
    """Files are for an agent: the one replied to, named in the caption, talked to, or that has just spoken."""
    message, roster = ctx.message, ctx.roster
    if addressed := ctx.replied_agent:
        return pass_on(ctx, addressed)
    reading = understand(message.text, ctx.world())
    intents = {command.intent for command in reading.commands}
    if not message.chat.agent_id and intents and intents <= {Intent.TELL, Intent.CREATE}:
        commands = tuple(replace(command, text=with_quote(ctx, command.text or "")) for command in reading.commands)
        if reading.outcome is not Outcome.CLARIFY or (reading.gap and reading.gap.slot == "text"):
            run_or_confirm(ctx, commands, doubtful=reading.outcome is Outcome.CONFIRM)
            return None
    if listener := ctx.focused_agent:
        return pass_on(ctx, listener)
    speaker = find_speaker(ctx)
    if speaker and speaker.is_certain and (not message.text.strip() or read(ctx).follow_up):
        return pass_on(ctx, speaker.agent)
    have = f"I have {count(len(message.saved), 'file')}"
    return offer_to_send(ctx, Reply(f"{have}." if roster.live() else f"{have}, but no agent is running."))


def _answer_to(
    ctx: Context, entry: OutboxEntry, reading: Reading, *, is_slash_command: bool
) -> Press | Agent | Reply | None:
    """A reply is for the message that it replies to: its buttons, its question, or its agent."""
    if pressed := questions.button_named(ctx, entry):
        return pressed
    agent = ctx.replied_agent
    if not entry.reply.question:
        return agent
    if is_slash_command and not answers_a_request(reading):
        return None
    if entry.is_open:
        if _asks_to_hear_it(entry, reading):
            return None
        return questions.answer_by_reply(ctx, entry) or agent
    closed = Reply(EXPIRED if entry.asks else CLOSED)
    return offer_to_send(ctx, closed, agent) if agent else closed


def _asks_to_hear_it(entry: OutboxEntry, reading: Reading) -> bool:
    """Such words are no answer. A permission or a plan sees to "say that again" itself, by showing that very one."""
    intents = {command.intent for command in reading.commands} if reading.certain else set()
    shows_itself = entry.reply.question is not None and entry.reply.question.name == "request.reply"
    return intents == {Intent.READ_ON} or (intents == {Intent.REPEAT} and not shows_itself)


def _take(ctx: Context, answer: Press | Agent | Reply | None) -> Reply | None:
    if isinstance(answer, Press):
        run(ctx, answer)
        return None
    return pass_on(ctx, answer) if isinstance(answer, Agent) else answer


def _in_full(ctx: Context, command: Command, reading: Reading) -> Command:
    """With all that it takes from this message, since a later one may be what carries it out."""
    if command.intent is Intent.TRUST and command.text and ctx.message.spoken:
        # A transcript has capitals of its own.
        return replace(command, text=command.text.lower())
    if command.intent is Intent.CHECK and not command.agent:
        about_plans = sum(one.intent.startswith("plan_") for one in reading.commands)
        return replace(command, text=OF_THE_PLAN) if len(_PLAN.findall(ctx.message.text)) > about_plans else command
    is_task = command.intent in (Intent.TELL, Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_WRITE)
    return replace(command, text=with_quote(ctx, command.text)) if is_task and command.text else command


def _not_understood(ctx: Context, reading: Reading) -> Reply | None:
    if questions.answers_someone_elses(ctx):
        return questions.NOT_YOURS
    if is_a_schedule(ctx):
        run_or_confirm(ctx, [Command(Intent.SCHEDULE, text=ctx.message.text)], doubtful=True)
        return None
    if yes_or_no(ctx.message.text) is not None:
        if ctx.agents.requests.open():
            return Reply("No question of mine is open. To answer a request, say “approve” or “deny”.")
        return offer_to_send(ctx, Reply("No question of mine is open; it may have expired."))
    if reading.uncarried:
        return offer_to_send(ctx, Reply(f"{left_out(reading)} I did nothing."))
    puzzled = Reply("I didn't understand that.", "Say “help” to hear what I can do.")
    return offer_suggestion(ctx, reading) or offer_to_send(ctx, puzzled)
