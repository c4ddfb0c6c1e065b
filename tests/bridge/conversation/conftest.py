"""A day with two agents that are rows in the store, and take every decision."""

import asyncio
import time
from functools import partial

import pytest

from bridge.messages.chat import Chat
from bridge.messages.message import Kind
from bridge.messages.outbox import SentPart
from core.kinds.reports import Asked
from core.kinds.request import Outcome

PAT = Chat("telegram", "1")


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)


class Day:
    def __init__(self, bot, folder):
        self.bot, self.agents = bot, bot.ctx.agents
        bot.outbox.subscribe(bot.outbox.settle)
        project = bot.ctx.crew.projects.add(folder)
        self.alex, self.betty = (self.agents.roster.enlist(project, folder, "", None) for _ in range(2))

    @property
    def last(self):
        return self.bot.outbox.latest(PAT, 1)[0].reply

    async def say(self, *sentences):
        for sentence in sentences:
            await until(partial(self.bot.ctx.inbox.is_finished, self.bot.send(PAT, audio=sentence)))
            self.hand_over()
        return self.last.voiced

    async def type(self, text, chat=PAT):
        await until(partial(self.bot.ctx.inbox.is_finished, self.bot.send(chat, text=text)))
        self.hand_over()
        return self.bot.outbox.latest(chat, 1)[0].reply.headline

    async def reply(self, to, **content):
        self.bot.outbox.note_part_sent(to, 0, SentPart(shown_as := f"shown {to.id}", ""))
        await until(partial(self.bot.ctx.inbox.is_finished, self.bot.send(PAT, replied_to=shown_as, **content)))
        self.hand_over()
        return self.last.headline

    async def tap(self, label):
        entry = self.bot.outbox.shown_in(PAT)[0]
        (button,) = (one for one in entry.reply.buttons if one.label == label)
        await until(
            partial(self.bot.ctx.inbox.is_finished, self.bot.send(PAT, kind=Kind.TAP, text=entry.token(button)))
        )
        return self.bot.outbox.shown_in(PAT)[0].reply.headline

    def hand_over(self):
        for request in self.agents.requests.recent():
            if request.outcome:
                self.agents.requests.close(request, request.outcome)

    def ask(self, agent, command, **more):
        payload = {"tool_name": "Bash", "tool_input": {"command": command}, **more}
        self.agents.requests.receive(self.agents.roster.get(agent.id), Asked(time.time(), str(time.time()), payload))
        self.hand_over()
        return self.agents.requests.recent()[-1].id

    def outcome(self, request_id):
        return self.agents.requests.get(request_id).outcome

    def is_allowed(self, agent, command):
        if (outcome := self.outcome(request_id := self.ask(agent, command))) is None:
            self.agents.requests.deny(request_id, None, None)
            self.hand_over()
        return outcome is Outcome.ALLOWED


@pytest.fixture
def play(bot, tmp_path):
    async def begin(story):
        (tmp_path / "zephyr").mkdir()
        await story(Day(bot, tmp_path / "zephyr"))

    return lambda story: bot.play(lambda: begin(story))
