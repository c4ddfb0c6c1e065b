"""An agent's own questions, one at a time: a tap, an option's words, or the person's own words answer each."""

from bridge.conversation.context import Context
from bridge.conversation.follow_ups import others_speaking
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import DECLINE, yes_no_question
from bridge.messages.message import Kind
from bridge.messages.reply import Button, Call, Priority, Reply
from bridge.wording.agents import left_asking
from bridge.wording.gist import gist
from bridge.wording.phrases import MOST_WORDS, clipped, first_that_fits, listed
from bridge.wording.spoken_requests import spoken_question
from core import events
from core.agents import Agent
from core.agents.orders import Order, Stage
from core.errors import RequestClosed
from core.kinds.request import Question, Request, RequestKind
from intents import Outcome, choose, understand, yes_or_no
from intents.replies import is_plain_pick

handlers = Handlers()


def question_reply(ctx: Context, request: Request) -> Reply:
    number, asks = len(request.answers), _asks(ctx, request)
    question, at = request.questions[number], {"request": request.id, "number": number}
    opening, labels = gist(question.text, 19), [option.label for option in question.options]
    buttons = [
        Button(f"{'✓ ' if index in request.ticked else ''}{label}", Call("question.pick", {**at, "option": index}))
        for index, label in enumerate(labels)
    ]
    lines = [
        f"{position}. {option.label}{f': {option.description}' if option.description else ''}"
        for position, option in enumerate(question.options, 1)
    ]
    return Reply(
        first_that_fits(
            f"{asks} {opening} {listed(labels, 'or')}?" if labels else f"{asks} {opening}", f"{asks} {opening}"
        ),
        "\n".join(lines if opening == question.text else [question.text, *lines]),
        footer=(("Tap all that apply, then Done. " if question.several else "") + _how_to_reply(question)).strip(),
        spoken=question_words(ctx, request),
        buttons=(*buttons, *([Button("Done", Call("question.done", at))] if question.several else [])),
        question=Call("question.words", at),
        card=f"request:{request.id}:{number}",
        agent_id=request.agent_id,
        priority=Priority.BLOCKING,
    )


def question_words(ctx: Context, request: Request, most_words: int = MOST_WORDS) -> str:
    return spoken_question(_asks(ctx, request), request.questions[len(request.answers)], most_words)


def _asks(ctx: Context, request: Request) -> str:
    place = f", {len(request.answers) + 1} of {len(request.questions)}" if len(request.questions) > 1 else ""
    return f"{ctx.roster.get(request.agent_id).name} asks{place}:"


def _how_to_reply(question: Question) -> str:
    if question.accepts == "options":
        return ""
    words = "in your own words" if question.accepts == "words" else "with a number"
    return f"Or reply {words}." if question.options else f"Reply {words}."


@handlers.button("question.pick", repeatable=True)
def _pick(ctx: Context, arguments: Arguments) -> None:
    requests = ctx.agents.requests
    question = requests.get(arguments["request"]).questions[arguments["number"]]
    if not question.several:
        return _answer(ctx, arguments, question.options[arguments["option"]].label)
    requests.toggle(arguments["request"], arguments["number"], arguments["option"])
    return None


@handlers.button("question.done", repeatable=True)
def _done(ctx: Context, arguments: Arguments) -> None:
    request = ctx.agents.requests.get(arguments["request"])
    options = request.questions[arguments["number"]].options
    ticked = request.ticked if len(request.answers) == arguments["number"] else []
    return _answer(ctx, arguments, ", ".join(options[index].label for index in ticked))


@handlers.answer("question.words")
def _words(ctx: Context, question: OpenQuestion) -> Call | None:
    at, words = question.arguments, ctx.message.text
    request = ctx.agents.requests.get(at["request"])
    options, is_plain = _options_in(words, request, at["number"])
    focus = ctx.memory.focus
    others = [] if question.is_replied_to or focus else others_speaking(ctx, request.agent_id)
    # "The second one" and "yes" would answer another agent's closing question just as well.
    is_by_label = options.casefold() in words.casefold() and yes_or_no(words) is None
    if options and not is_by_label and any(left_asking(ctx.crew, other) for other in others):
        return None
    if is_plain:
        return Call("question.answer", {**at, "answer": options})
    if request.ticked and is_plain_pick(words, ["Done"], (0,)) and "done" in words.casefold():
        return Call("question.done", at)
    is_a_guess = bool(options) and yes_or_no(words) is None
    if not question.is_replied_to:
        is_addressed = focus == request.agent_id or (focus is None and question.is_fresh and not others)
        reading = understand(words, ctx.world(), spoken=ctx.message.spoken)
        is_command = reading.certain if focus or is_a_guess else reading.outcome is not Outcome.NONE
        if is_command or not (is_addressed or is_a_guess):
            return None
    if is_a_guess:
        return Call("question.guess", {**at, "answer": options})
    return Call("question.answer", {**at, "answer": words})


def _options_in(words: str, request: Request, number: int) -> tuple[str, bool]:
    """Those that the words pick, with those that are ticked, and whether that is beyond doubt."""
    asked = request.questions[number]
    labels = [option.label for option in asked.options]
    if not (picked := choose(words, labels, several=asked.several)):
        return "", False
    options = ", ".join(labels[index] for index in sorted({*picked, *request.ticked}))
    return options, is_plain_pick(words, labels, picked)


def has_seen(ctx: Context, request: Request) -> bool:
    """Whether it was in this chat when the message was written."""
    message, cards = ctx.message, ctx.outbox.cards(f"request:{request.id}:{len(request.answers)}")
    return any(card.chat.main == message.chat.main and ctx.features.was_seen(card, message) for card in cards)


def _question_seen(ctx: Context, agent: Agent) -> Request | None:
    if ctx.message.kind is Kind.DEFERRED:
        return None
    asked = (one for one in ctx.agents.requests.open(agent) if one.kind is RequestKind.QUESTION)
    return next((request for request in asked if has_seen(ctx, request)), None)


def answer_with_a_pick(ctx: Context, agent: Agent, words: str) -> bool:
    """For "Betty, the second one". False unless the words plainly pick from the agent's open question."""
    if (request := _question_seen(ctx, agent)) is None:
        return False
    options, is_plain = _options_in(words, request, len(request.answers))
    if is_plain:
        ctx.agents.requests.answer(request.id, len(request.answers), options, ctx.origin)
    return is_plain


def offer_as_answer(ctx: Context, agent: Agent, held: Order) -> Reply | None:
    """For a prompt that waits behind a question. Not where a yes could be the answer itself."""
    if (request := _question_seen(ctx, agent)) is None:
        return None
    asked = request.questions[number := len(request.answers)]
    if asked.accepts != "words" or any(yes_or_no(option.label.split(",")[0]) for option in asked.options):
        return None
    closing = "I'm holding your message. Is it your answer?"
    headline = first_that_fits(
        f"{agent.name} asks: {gist(asked.text, 19)} {closing}", f"{agent.name} has a question open. {closing}"
    )
    return yes_no_question(
        Reply(headline, agent_id=agent.id),
        ("Yes", Call("question.held", {"request": request.id, "number": number, "order": held.id})),
        ("No", Call(DECLINE.name, {"say": f"All right. It goes once you have answered {agent.name}."})),
    )


@handlers.button("question.held")
def _answer_with_held(ctx: Context, arguments: Arguments) -> None:
    if (order := ctx.agents.orders.find(arguments["order"])) is None or order.state is not Stage.QUEUED:
        raise RequestClosed("That message is no longer held.")
    _answer(ctx, arguments, order.text)
    ctx.agents.orders.withdraw(order)


@handlers.button("question.guess")
def _check_guess(ctx: Context, arguments: Arguments) -> Reply:
    return yes_no_question(
        Reply(f"Do you mean “{clipped(arguments['answer'], 20)}”?"),
        ("Yes", Call("question.answer", arguments)),
        ("No, send my words", Call("question.answer", {**arguments, "answer": ctx.message.text})),
    )


def _answer(ctx: Context, arguments: Arguments, answer: str) -> None:
    ctx.agents.requests.answer(arguments["request"], arguments["number"], answer, ctx.origin)


@handlers.event(events.QuestionAnswered)
def _answered(ctx: Context, event: events.QuestionAnswered) -> None:
    request, number = ctx.agents.requests.get(event.request_id), event.number
    ctx.outbox.close_cards(f"request:{request.id}:{number}", f"→ {clipped(request.answers[number], 30)}")
    if len(request.answers) < len(request.questions):
        ctx.ask(question_reply(ctx, request))


@handlers.event(events.OptionTicked)
def _ticked(ctx: Context, event: events.OptionTicked) -> None:
    reply = ctx.notifier.without_secrets(question_reply(ctx, ctx.agents.requests.get(event.request_id)))
    for entry in ctx.outbox.cards(reply.card or ""):
        ctx.outbox.revise(entry, reply)


@handlers.button("question.answer")
def _answer_given(ctx: Context, arguments: Arguments) -> None:
    _answer(ctx, arguments, arguments["answer"])
