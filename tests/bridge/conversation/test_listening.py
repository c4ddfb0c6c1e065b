import asyncio
import time
from dataclasses import replace

from bridge.commands.help import menu
from bridge.messages import voicing
from bridge.messages.chat import Chat
from bridge.messages.message import Kind
from bridge.messages.outbox import Form, SentPart
from bridge.messages.reply import Reply

PAT, SAM = Chat("telegram", "1"), Chat("telegram", "2")


async def say(bot, chat, **content):
    """What is said aloud in answer."""
    before = len(notes(bot, chat))
    message = bot.send(chat, **content)
    async with asyncio.timeout(30):
        while not bot.ctx.inbox.is_finished(message):
            await asyncio.sleep(0.01)
    for entry in bot.outbox.latest(chat, 100):
        bot.outbox.settle(entry)
    return notes(bot, chat)[before:]


def notes(bot, chat):
    return [entry.reply.headline for entry in bot.outbox.latest(chat, 100) if entry.form is Form.VOICE]


def texts(bot, chat):
    return bot.outbox.shown_in(chat)


def test_each_chat_chooses_when_it_is_spoken_to(bot):
    async def story():
        assert await say(bot, PAT, text="voice on") == ["I'll speak every reply from now on, and write it too."]
        assert await say(bot, PAT, text="projects")
        assert not await say(bot, SAM, text="projects")
        assert not await say(bot, PAT, text="only speak when I speak")
        (spoken,) = await say(bot, PAT, audio="help")
        assert "read me the rest" in spoken and len(spoken.split()) <= 70
        assert not await say(bot, PAT, audio="text only from now on")
        bot.ctx.notifier.announce(Reply("A digest.", aloud=True), bot.ctx.inbox.latest_words(PAT))
        assert notes(bot, PAT)[-1] == spoken

    bot.play(story)


def test_news_comes_by_voice_while_the_person_is_talking(bot, monkeypatch):
    def is_voiced(news, **options):
        before = len(notes(bot, PAT))
        bot.ctx.notifier.announce(news, typed, **options)
        return notes(bot, PAT)[before:] == [news.voiced]

    async def story():
        nonlocal typed
        await say(bot, PAT, text="only speak when I speak")
        typed, news = bot.ctx.inbox.latest_words(PAT), Reply("Alex:", "Done. Push?", spoken="Alex: Done. Push?")
        assert not is_voiced(news)
        await say(bot, PAT, audio="projects")
        await say(bot, PAT, kind=Kind.TAP, text="an old button")
        assert is_voiced(news) and is_voiced(news, delay=60)
        assert not is_voiced(replace(news, silent=True))

        card = replace(news, card="question")
        assert is_voiced(card) and not is_voiced(card) and is_voiced(replace(card, spoken="And the second?"))

        bot.ctx.notifier.quiet.mute(time.time() + 60)
        assert not is_voiced(news)
        bot.ctx.notifier.quiet.unmute(time.time())
        with monkeypatch.context() as later:
            later.setattr(voicing, "TALKING_SECONDS", 0)
            assert not is_voiced(news)
        await say(bot, PAT, text="projects")
        assert not is_voiced(news)

    typed = None
    bot.play(story)


def test_a_repeat_has_no_buttons_and_leaves_the_question_open(bot):
    async def story():
        await say(bot, PAT, text="say that again")
        assert texts(bot, PAT)[0].reply.headline == "I haven't said anything here yet."
        await say(bot, PAT, text="only speak when I speak")
        (asked,) = await say(bot, PAT, audio="stop everything")
        question = texts(bot, PAT)[0]
        assert await say(bot, PAT, audio="say that again") == [asked]
        assert not await say(bot, PAT, text="repeat that")
        copy = texts(bot, PAT)[0]
        assert (copy.reply.headline, copy.reply.buttons) == (asked, ())
        assert bot.outbox.open_questions(PAT) == [question]

        bot.outbox.note_part_sent(copy, 0, SentPart("77", ""))
        await say(bot, PAT, text="no", replied_to="77")
        assert texts(bot, PAT)[0].reply.headline == "All right, nothing done."

    bot.play(story)


def test_help_is_short_and_its_topics_hold_every_command(bot):
    async def story():
        await say(bot, PAT, text="what can you do")
        short = texts(bot, PAT)[0]
        assert len(short.reply.headline + short.reply.detail) < 400
        await say(bot, PAT, text="help with plans")
        assert "/plan_run" in texts(bot, PAT)[0].reply.detail and "/kill" not in texts(bot, PAT)[0].reply.detail
        shown = ""
        for button in short.reply.buttons[:-1]:
            await say(bot, PAT, kind=Kind.TAP, text=short.token(button))
            shown += texts(bot, PAT)[0].reply.detail
        assert all(shown.count(f"/{name} ·") == 1 for name in menu(bot.ctx.handlers))

    bot.play(story)
