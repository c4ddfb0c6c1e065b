"""Allowing requests in advance, taking that back, and saying afterwards what was allowed."""

import re
import time
from collections import Counter
from dataclasses import dataclass

from bridge.commands.permissions import unseen_request
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply, with_long_detail_as_file
from bridge.times import read_quiet
from bridge.wording import requests as wording
from bridge.wording.phrases import MOST_WORDS, capitalised, clipped, count, first_that_fits, listed, spoken_time
from bridge.wording.spoken_requests import heard_action
from core import events
from core.agents import Agent
from core.agents.trusts import Term, Trust
from core.errors import AnswerRefused, LimitExceeded, Refused, UnknownAgent
from core.kinds.request import Ask, Outcome, Request, RequestKind
from core.permissions.hazards import hazards_of
from core.permissions.rules import Allowance, Covers, allowance_like, command_words
from intents import Command, Intent
from intents.permissions import TrustTerms, trust_terms
from intents.times import UnreadableTime

handlers = Handlers()
USUAL_HOURS = 1
LONGEST_HOURS = 24
_RECENT_SECONDS = 600
_MOST_SPOKEN = 3
_EXAMPLE = "Say the command as it is typed: “stop asking me about npm test”."
_TIMES = "Say it again with “for two hours”, “until 5 pm” or “until it's done”."
_NO_END = f"I can't tell when that would end. {_TIMES}"
# As in "for 30" and "while I'm driving".
_NO_PROGRAM = re.compile(r"([\d.:]+|while|whilst|during|as long as)(\s|$)", re.IGNORECASE)
_STILL_ASKED = "I'll still ask about dangerous ones, questions and plans."


@dataclass(frozen=True)
class _Grant:
    agent: Agent | None
    allowance: Allowance
    term: Term


def _terms(ctx: Context, command: Command) -> TrustTerms:
    return trust_terms(command.text, [agent.name for agent in ctx.roster.live()])


def _named(ctx: Context, command: Command) -> Agent | None:
    in_text = _terms(ctx, command).agent
    if in_text and command.agent and in_text != command.agent:
        raise AnswerRefused(f"That names both {command.agent} and {in_text}. Say it again for one of them.")
    name = command.agent or in_text
    return ctx.roster.named(name) if name else None


def _meant(ctx: Context, command: Command) -> Request | _Grant:
    """A request stands for what its own Always allow saves."""
    terms, agent = _terms(ctx, command), _named(ctx, command)
    if terms.sort == "this" and not terms.time:
        request = _request_meant(ctx, agent)
        if request.rules and not request.is_handed_over:
            return request
    if terms.sort == "everything" or terms.until_done:
        agent = agent or _agent_meant(ctx)
    if agent and agent.profile.adopted:
        raise Refused(f"I can't answer {agent.name}'s requests, since it was adopted.", f"Send /reopen {agent.name}.")
    allowance = _allowance(ctx, terms, agent)
    if allowance.covers is Covers.COMMAND:
        example = Ask(kind=RequestKind.PERMISSION, tool="", action="run", target=wording.command_line(allowance.words))
        if hazards := hazards_of(example, agent.works_in if agent else ctx.settings.home):
            raise Refused(f"I always ask about a command that {wording.dangers(hazards, 2)}.")
    if terms.until_done:
        return _Grant(agent, allowance, Term(time.time() + LONGEST_HOURS * 3600, until_idle=True))
    usual = time.time() + USUAL_HOURS * 3600 if allowance.covers is Covers.EVERYTHING else None
    return _Grant(agent, allowance, Term(_end_of(ctx, terms.time) if terms.time else usual))


def _allowance(ctx: Context, terms: TrustTerms, agent: Agent | None) -> Allowance:
    if terms.sort == "command" and _NO_PROGRAM.match(terms.words):
        raise AnswerRefused(_NO_END)
    if terms.sort == "vague":
        raise AnswerRefused(f"I can't tell which requests you mean. {_EXAMPLE}")
    if terms.sort == "this":
        found = allowance_like(_request_meant(ctx, agent))
    elif terms.sort == "command":
        # A phone's keyboard adds a capital.
        words = re.sub(r"^[A-Z][a-z]+\b", lambda one: one[0].lower(), terms.words)
        found = Allowance(Covers.COMMAND, prefix) if (prefix := command_words(words.removesuffix(" *"))) else None
    else:
        found = Allowance(Covers(terms.sort))
    if found is None:
        raise AnswerRefused(f"A rule covers one plain command, with nothing joined to it. {_EXAMPLE}")
    return found


def _agent_meant(ctx: Context) -> Agent:
    live, asking = ctx.roster.live(), {request.agent_id for request in ctx.agents.requests.open()}
    for meant in ({ctx.message.chat.agent_id}, asking, {ctx.memory.last_agent}, {one.id for one in live}):
        if len(found := [agent for agent in live if agent.id in meant]) == 1:
            return found[0]
    raise UnknownAgent("Say whom to trust, such as “trust Cleo for an hour”." if live else "No agents are running.")


def _request_meant(ctx: Context, agent: Agent | None) -> Request:
    """The one that waits, or else the one that was allowed last."""
    requests, own = ctx.agents.requests, agent.id if agent else ctx.message.chat.agent_id
    recent = [one for one in requests.recent() if one.kind is RequestKind.PERMISSION and own in (None, one.agent_id)]
    allowed = [one for one in recent if one.outcome is Outcome.ALLOWED and time.time() - one.asked_at < _RECENT_SECONDS]
    # As in "approve, and don't ask again".
    just_allowed = [
        one for one in requests.due_from(ctx.message.origin) if one in recent and one.outcome is Outcome.ALLOWED
    ]
    waiting = [one for one in requests.open() if one.kind is RequestKind.PERMISSION and own in (None, one.agent_id)]
    if len(found := just_allowed[-1:] or waiting or allowed[-1:]) > 1:
        raise AnswerRefused("Several requests are open. Tap Always allow on the one that you mean.")
    if not found:
        raise AnswerRefused(f"No request is open. {_EXAMPLE}")
    return found[0]


def _end_of(ctx: Context, words: str) -> float:
    now = time.time()
    try:
        end = read_quiet(words, now, ctx.settings.zone)
    except UnreadableTime:
        end = None
    if not isinstance(end, float):
        raise AnswerRefused(_NO_END)
    if end > now + LONGEST_HOURS * 3600 + 1:
        raise LimitExceeded(f"Trust lasts {LONGEST_HOURS} hours at most. {_TIMES}")
    return end


def _whom_and_what(agent: Agent | None, allowance: Allowance) -> str:
    """Follows "allow"."""
    if allowance.covers is Covers.EVERYTHING:
        return f"{agent.name if agent else 'everyone'}'s requests"
    return f"{wording.allowed_kind(allowance)} for {agent.name if agent else 'every agent'}"


def _how_long(ctx: Context, agent: Agent | None, term: Term) -> str:
    if agent and term.until_idle:
        return f"until {agent.name} has finished"
    if (until := term.until) is None:
        return f"until {agent.name} ends" if agent else "until you take it back"
    return f"until {spoken_time(until, time.time(), ctx.settings.zone).removeprefix('at ').removeprefix('on ')}"


def _describe(ctx: Context, command: Command) -> str:
    meant = _meant(ctx, command)
    if isinstance(meant, _Grant):
        return f"allow {_whom_and_what(meant.agent, meant.allowance)} {_how_long(ctx, meant.agent, meant.term)}"
    hazards = hazards_of(meant, (agent := ctx.roster.get(meant.agent_id)).works_in)
    risk = f", which {wording.dangers(hazards, 2)}" if hazards else ""
    return f"allow {agent.name}'s request{risk}, and from now on {wording.always_covers(meant.rules)}"


def _targets(ctx: Context, command: Command) -> list[str]:
    meant = _meant(ctx, command)
    if isinstance(meant, _Grant):
        return [meant.agent.tag if meant.agent else "", meant.allowance.covers, *meant.allowance.words]
    return [str(meant.id)]


def _concern(ctx: Context, command: Command) -> str | None:
    return None if isinstance(meant := _meant(ctx, command), _Grant) else unseen_request(ctx, meant)


@handlers.command(
    Intent.TRUST,
    help="Allow an agent's requests for a time, or one kind of request",
    describe=_describe,
    concern=_concern,
    details=lambda ctx, command: "" if isinstance(one := _meant(ctx, command), _Grant) else wording.particulars(one),
    targets=_targets,
)
def trust(ctx: Context, command: Command) -> Reply | None:
    if not isinstance(meant := _meant(ctx, command), _Grant):
        ctx.agents.requests.allow_always(meant.id, ctx.origin)
        return None
    agent, allowance = meant.agent, meant.allowance
    ctx.agents.requests.trust(agent, allowance, meant.term, ctx.origin)
    what = f"I'll allow {_whom_and_what(agent, allowance)} {_how_long(ctx, agent, meant.term)}."
    if agent and allowance.covers is Covers.EVERYTHING:
        still, ending = _STILL_ASKED, f"Say “stop trusting {agent.name}” to end it."
    else:
        still = "I'll still ask about dangerous or compound ones."
        still = still if allowance.covers is Covers.COMMAND else still.replace(" or compound", "")
        ending = f"Say “ask me about {wording.kind_name(allowance)} again” to end it."
    waiting = [one for one in ctx.agents.requests.open(agent) if agent]
    note = f" {agent.name}'s open request still needs your answer." if agent and waiting else ""
    return Reply(
        headline := first_that_fits(f"{what} {still}", what),
        f"{'' if still in headline else still}{note} {ending}".strip(),
        spoken=f"{what} {still}{note} {ending}",
        agent_id=agent.id if agent else None,
    )


def _to_end(ctx: Context, command: Command) -> list[Trust]:
    terms, agent, standing = _terms(ctx, command), _named(ctx, command), ctx.agents.trusts.standing()
    if terms.sort == "everything":
        return [one for one in standing if agent is None or one.tag == agent.tag]
    theirs = [one for one in standing if agent is None or one.tag in (None, agent.tag)]
    if terms.sort == "this":
        return theirs[-1:]
    if terms.sort not in ("command", "vague"):
        return [one for one in theirs if one.allowance.covers == terms.sort]
    said = terms.words.casefold().split()

    def overlaps(one: Trust) -> bool:
        words = " ".join(one.allowance.words).casefold().split()
        return bool(words) and words[: len(said)] == said[: len(words)]

    return list(filter(overlaps, theirs))


@handlers.command(Intent.UNTRUST, help="Ask about them again", describe="ask you about requests again")
def untrust(ctx: Context, command: Command) -> Reply:
    agent, ended = _named(ctx, command), _to_end(ctx, command)
    for one in ended:
        ctx.agents.trusts.end(one, ctx.origin)
    left = [one for one in ctx.agents.trusts.standing() if agent is None or one.tag in (None, agent.tag)]
    footer = f"I still allow {listed([_subject(ctx, one) for one in left])}." if left else ""
    if not ended:
        kind = ctx.agents.kind_of(agent) if agent else ctx.agents.kinds.default
        own = f"A rule that Always allow saved is {kind.title}'s own: {kind.rules_cure}"
        headline = "I had no such trust to end, so nothing has changed."
        return Reply(headline, own, footer=footer, spoken=clipped(f"{headline} {footer} {own}", MOST_WORDS, 1000))
    subjects = listed([_subject(ctx, one) for one in ended]) if len(ended) < 3 else "all of that"
    return _account(ctx, f"I no longer allow {subjects} unasked.", ended, footer)


@handlers.slash("trusted", help="What is allowed without asking, and what was", reads_only=True)
def trusted(ctx: Context, words: str) -> Reply:
    if not (standing := ctx.agents.trusts.standing()):
        return Reply("I allow nothing without asking.")
    lines = (f"{capitalised(_subject(ctx, one))}, {_how_long(ctx, _agent(ctx, one), one.term)}." for one in standing)
    return _account(ctx, f"{capitalised(count(len(standing), 'trust'))} in force.", standing, "\n".join(lines))


@handlers.event(events.TrustEnded)
def _ran_out(ctx: Context, event: events.TrustEnded) -> None:
    if event.asked:
        return
    over = ctx.agents.trusts.get(event.trust_id)
    has_run_out = over.term.until is not None and over.term.until <= event.at
    if has_run_out or ctx.agents.requests.allowed_by(over):
        ctx.announce(
            _account(
                ctx, f"{'Time is up: ' if has_run_out else ''}I no longer allow {_subject(ctx, over)} unasked.", [over]
            )
        )


def _agent(ctx: Context, trust: Trust) -> Agent | None:
    return ctx.roster.get(trust.agent_id) if trust.agent_id else None


def _subject(ctx: Context, trust: Trust) -> str:
    return _whom_and_what(_agent(ctx, trust), trust.allowance)


def _account(ctx: Context, opening: str, trusts: list[Trust], footer: str = "") -> Reply:
    """With what was allowed under them, the same request counted once."""
    allowed = [(ctx.roster.get(one.agent_id), one) for trust in trusts for one in ctx.agents.requests.allowed_by(trust)]
    total = f"I allowed {count(len(allowed), 'request')}" if allowed else "Nothing was allowed that way"
    written = Counter(f"{agent.name}: {wording.one_line(request)}" for agent, request in allowed)
    lines = [line + (f" ({times} times)" if times > 1 else "") for line, times in written.items()]
    examples = {wording.one_line(request): (agent, request) for agent, request in allowed}
    heard = [
        clipped(heard_action(request, agent.works_in), 12) for agent, request in [*examples.values()][:_MOST_SPOKEN]
    ]
    more = [count(len(examples) - len(heard), "other")] if len(examples) > len(heard) else []
    reply = Reply(
        first_that_fits(f"{opening} {total}.", opening),
        "\n".join(lines),
        "code",
        footer,
        spoken=clipped(
            f"{opening} {total}{': ' if heard else ''}{'; '.join([*heard, *more])}. {footer}", MOST_WORDS, 1000
        ),
    )
    return with_long_detail_as_file(reply, "allowed.txt")
