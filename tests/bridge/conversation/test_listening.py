import asyncio
import time
from dataclasses import replace

from bridge.channels.terminal.channel import TERMINAL, TerminalFeatures
from bridge.commands.help import menu
from bridge.messages import voicing
from bridge.messages.chat import Chat
from bridge.messages.message import Kind
from bridge.messages.outbox import Form, SentPart
from bridge.messages.reply import Reply
from bridge.schedule.health_pings import send_health_ping
from core import events
from core.agents import Reason, State
from tests.bridge.wording.test_summary import AUDIT, DIAGNOSIS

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
        await say(bot, PAT, text="what can you do")
        await say(bot, PAT, text="say that again", replied_to="77")
        assert texts(bot, PAT)[0].reply.headline == asked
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


def enlist(bot, tmp_path, task):
    crew, folder = bot.ctx.crew, tmp_path / task.split()[-1]
    folder.mkdir()
    agent = crew.agents.roster.enlist(crew.projects.add(folder), folder, "", None)
    crew.agents.roster.note(agent, ready_at=time.time(), task=task, session_id=task)
    crew.agents.roster.move(agent, State.IDLE)
    return crew.agents.roster.get(agent.id)


async def answer(bot, agent, text):
    crew, origin = bot.ctx.crew, bot.ctx.inbox.latest_words(PAT).origin
    ending = {"turn_id": crew.agents.turns.end(agent, text, time.time()), "background": 0, "at_desk": False}
    crew.events.record(events.TurnFinished(agent_id=agent.id, origin=origin, began=0, **ending))
    # No prompt began this turn, so it is told once the desk is seen to be empty.
    async with asyncio.timeout(30):
        while not bot.outbox.cards(f"turn:{ending['turn_id']}"):
            await asyncio.sleep(0.01)


def test_the_rest_is_of_the_latest_long_reply_but_news_does_not_break_into_a_reading(bot, tmp_path):
    async def story():
        alex, betty = (enlist(bot, tmp_path, task) for task in ("speed up the export", "audit the shop"))
        await say(bot, PAT, text="only speak when I speak")
        await answer(bot, alex, DIAGNOSIS)
        assert (await say(bot, PAT, audio="read me the rest"))[0].startswith("Alex, part 1 of 3.")
        await answer(bot, betty, AUDIT)
        assert (await say(bot, PAT, audio="read on"))[0].startswith("Alex, part 2 of 3.")
        assert (await say(bot, PAT, audio="read the rest of Betty's answer"))[0].startswith("Betty, part 1 of")

        bot.ctx.roster.move(betty, State.ENDED, Reason.KILLED)
        assert (await say(bot, PAT, audio="what did Betty say"))[0].endswith("Want me to fix these?")

        review = Reply("The reviewer in shop:", DIAGNOSIS, "markdown")
        bot.ctx.notifier.announce(review, bot.ctx.inbox.latest_words(PAT))
        assert (await say(bot, PAT, audio="read me the whole thing"))[0].startswith("Part 1 of 3. Great question!")
        first = texts(bot, PAT)[0]
        (second,) = await say(bot, PAT, kind=Kind.TAP, text=first.token(first.reply.buttons[0]))
        assert second.startswith("Part 2 of 3.") and await say(bot, PAT, audio="say that again") == [second]
        assert (await say(bot, PAT, audio="read on"))[0].endswith("batching? That's the end.")

    bot.play(story)


def test_the_status_a_digest_and_a_ping_say_what_they_are_about(bot, tmp_path):
    async def story():
        alex, betty = (enlist(bot, tmp_path, task) for task in ("speed up the export", "audit the shop"))
        await say(bot, PAT, text="only speak when I speak")
        await answer(bot, alex, DIAGNOSIS)
        asked = "Alex and Betty are idle. Alex asked: Should I go ahead with batching?"
        assert await say(bot, PAT, audio="status") == [asked]
        bot.ctx.crew.agents.turns.add_from_hook(alex, "user", "not now", time.time())
        assert await say(bot, PAT, audio="status") == ["Alex and Betty are idle."]

        bot.ctx.roster.move(betty, State.ENDED, Reason.DIED)
        (digest,) = await say(bot, PAT, audio="catch me up")
        assert "Betty died, last on “audit the shop”. Alex: Root cause: The export makes one query" in digest
        assert digest.endswith("Should I go ahead with batching?") and len(digest.split()) <= 70
        (whole,) = await say(bot, PAT, audio="read me the rest")
        assert "Finished: Alex (export), 1 turn on “speed up the export”" in whole

        pings = []
        bot.outbox.subscribe(lambda entry: pings.append(entry.reply))
        bot.ctx.notifier.features_by_channel[TERMINAL.channel] = TerminalFeatures()
        await bot.ctx.crew.health.check(time.time())
        send_health_ping(bot.ctx, time.time(), is_quiet=False)
        assert "Betty died in shop." in pings[0].headline and "Betty was on “audit the shop”." in pings[0].voiced

    bot.play(story)
