"""An agent's own questions, one at a time: a tap, an option's words, or the person's own words answer each."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Button, Call, Priority, Reply
from bridge.wording.gist import gist
from bridge.wording.phrases import clipped, first_that_fits, listed
from bridge.wording.spoken_requests import MOST_WORDS, spoken_question
from core import events
from core.kinds.request import Question, Request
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
    asked = request.questions[at["number"]]
    labels = [option.label for option in asked.options]
    picked = choose(words, labels, several=asked.several)
    options = ", ".join(labels[index] for index in sorted({*picked, *request.ticked}))
    if picked and is_plain_pick(words, labels, picked):
        return Call("question.answer", {**at, "answer": options})
    if request.ticked and is_plain_pick(words, ["Done"], (0,)) and "done" in words.casefold():
        return Call("question.done", at)
    is_a_guess = bool(picked) and yes_or_no(words) is None
    if not question.is_replied_to:
        focus = ctx.memory.focus
        is_addressed = focus == request.agent_id or (focus is None and question.is_fresh)
        reading = understand(words, ctx.world(), spoken=ctx.message.spoken)
        is_command = reading.certain if focus or is_a_guess else reading.outcome is not Outcome.NONE
        if is_command or not (is_addressed or is_a_guess):
            return None
    if is_a_guess:
        return Call("question.guess", {**at, "answer": options})
    return Call("question.answer", {**at, "answer": words})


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
