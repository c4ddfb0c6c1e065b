"""What is understood, but cannot be done yet."""

from dataclasses import replace

from bridge.commands.help import menu
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.conversation.unsupported import cannot_do_yet
from bridge.messages.chat import Chat
from intents import ALL, Command, Intent, KnownAgent, World

PAT = Chat("telegram", "1")
WORLD = World(("zephyr",), (KnownAgent("Betty", "zephyr"), KnownAgent("Cleo", "zephyr")))
REFUSED = {
    "start an agent on my server for zephyr": "I know no host called “server”, so I did nothing.",
    "kill Cleo and start an agent on my server for zephyr": ("I know no host called “server”, so I did nothing."),
}


def test_it_is_refused_by_name_with_no_question_first(bot, monkeypatch):
    monkeypatch.setattr(Context, "world", lambda _: WORLD)

    async def story():
        for number, (text, refusal) in enumerate(REFUSED.items(), 1):
            bot.send(PAT, text=text)
            reply = (await bot.replies(PAT, number))[-1]
            assert (reply.headline, reply.buttons, reply.question) == (refusal, (), None)

    bot.play(story)


def test_a_handler_lifts_the_refusal_of_what_it_takes_on():
    handlers, push = Handlers(), Command(Intent.PUSH, "Betty", kind="claude")
    assert cannot_do_yet(handlers, [push])
    assert "push" not in menu(handlers)
    handlers.command(Intent.PUSH, help="Push", describe="push", also=("kind",))(lambda ctx, command: None)
    assert "push" in menu(handlers)
    assert cannot_do_yet(handlers, [push, replace(push, kind="codex")]) is None
    assert "for all agents at once" in cannot_do_yet(handlers, [replace(push, agent=ALL)]).headline
    assert "pass that on to Cleo" in cannot_do_yet(handlers, [replace(push, to="Cleo")]).headline
