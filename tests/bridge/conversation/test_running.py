"""Handlers that read from a host before they act."""

import asyncio
from dataclasses import asdict

import pytest

from bridge.conversation import conversation
from bridge.conversation.questions import yes_no_question
from bridge.messages.chat import Chat, Recipient
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Form
from bridge.messages.reply import Button, Call, Reply
from core.errors import CrewError
from intents import Command, Intent

PAT = Chat("telegram", "1")
SAVE = Call("save")


class SlowSave:
    """A button whose look at the host lasts until `looked` is set."""

    def __init__(self, bot):
        self.bot, self.looks, self.saves, self.refusal, self.looked = bot, 0, 0, None, asyncio.Event()
        bot.outbox.subscribe(bot.outbox.settle)

        @bot.ctx.handlers.button(SAVE.name)
        async def look(ctx, arguments):
            self.looks += 1
            await self.looked.wait()
            if self.refusal:
                raise self.refusal
            return self.save

    def save(self):
        self.saves += 1
        return Reply("Saved.", brief=True)

    def show(self, reply):
        self.entry = self.bot.outbox.get(self.bot.outbox.add(Recipient(PAT), reply))

    def tap(self, number=0):
        return self.bot.send(PAT, kind=Kind.TAP, text=self.entry.token(self.entry.reply.buttons[number]), ref="tap")

    async def said(self, *messages):
        for message in messages:
            assert await self.bot.conversation.until_answered(message, 30)
        entries = [entry for entry in self.bot.outbox.latest(PAT, 100) if entry.id > self.entry.id]
        return [(entry.reply.headline, entry.form is Form.TOAST) for entry in entries]


@pytest.fixture
def saving(bot):
    return SlowSave(bot)


def test_taps_and_commands_wait_their_turn_behind_it_and_a_second_tap_does_nothing(bot, saving):
    async def story():
        saving.show(yes_no_question(Reply("Save it?"), ("Yes", SAVE)))
        later = [saving.tap(), saving.tap(), saving.tap(1), bot.send(PAT, text="/unmute")]
        assert await saving.said(bot.send(PAT, text="/projects")) == [("There are no projects yet.", False)]
        saving.looked.set()
        said = (await saving.said(*later))[1:]
        assert said == [
            ("Saved.", True),
            *[("That question is no longer open.", True)] * 2,
            ("Pings were on already.", False),
        ]
        assert (saving.looks, saving.saves) == (1, 1)

    bot.play(story)


@pytest.mark.parametrize("closes", [False, True])
def test_a_refusal_leaves_its_button_working(bot, saving, closes):
    async def story():
        saving.show(Reply("Save it?", buttons=(Button("Save", SAVE, closes),), question=Call("yes_no")))
        saving.refusal = CrewError("The folder is gone.")
        saving.looked.set()
        await saving.said(saving.tap())
        saving.refusal = None
        said = await saving.said(saving.tap(), saving.tap())
        assert [headline for headline, _ in said[:2]] == ["The folder is gone.", "Saved."]
        assert saving.saves == 1

    bot.play(story)


def test_an_answer_cut_off_while_reading_acts_once_after_the_restart(bot, saving):
    sent = []

    async def until_the_crash():
        saving.show(yes_no_question(Reply("Save it?"), ("Yes", SAVE)))
        sent.append(bot.send(PAT, text="yes"))
        async with asyncio.timeout(30):
            while not saving.looks:
                await asyncio.sleep(0.01)

    async def afterwards():
        saving.looked.set()
        assert await saving.said(*sent) == [("Saved.", False)]
        assert (saving.looks, saving.saves) == (2, 1)
        assert bot.outbox.get(saving.entry.id).reply.footer == "→ yes"

    bot.play(until_the_crash)
    bot.restart()
    bot.play(afterwards)


def test_a_command_that_the_release_left_waiting_is_done(bot):
    inbox = bot.ctx.inbox
    message = inbox.add(Message(PAT, 0, text="projects"))
    inbox.finish(message)
    inbox.set_pending(message, [asdict(Command(Intent.PROJECTS))])

    async def story():
        assert (await bot.replies(PAT, 1))[0].headline == "There are no projects yet."

    bot.play(story)


def test_a_quick_look_at_the_host_keeps_its_place_before_a_command_that_only_reads(bot, tmp_path, monkeypatch):
    monkeypatch.setattr(conversation, "QUICK_READ_SECONDS", 30)
    folder = tmp_path / "docs as code"
    folder.mkdir()

    async def story():
        for words in (f"“{folder}”", f"{folder} as the manual", f"{tmp_path}/gone as lost"):
            bot.send(PAT, text=f"/addproject {words}")
        bot.send(PAT, text="run the plan for the manual")
        assert [reply.headline for reply in await bot.replies(PAT, 4)] == [
            "Added docs as code.",
            "Added the manual.",
            f"{tmp_path}/gone is not a folder.",
            "I found no plan file in the manual.",
        ]

    bot.play(story)
