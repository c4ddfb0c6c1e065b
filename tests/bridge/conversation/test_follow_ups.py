"""Whom words are for, when an agent's answer, an agent's question and the bot's own question meet."""

import time

import pytest

from bridge.messages.chat import Chat
from core import events
from core.agents import State
from core.kinds.kind import Hold


class Talk:
    def __init__(self, day):
        self.day, self.agents, self.type = day, day.agents, day.type
        self.alex, self.betty = day.alex, day.betty

    async def begin(self):
        await self.type("projects")
        for agent in (self.alex, self.betty):
            self.agents.roster.move(agent, State.IDLE)
            self.agents.roster.note(agent, origin=self.day.last.origin, ready_at=None)

    def answers(self, agent, words, origin=None):
        agent = self.agents.roster.get(agent.id)
        ended = {"turn_id": self.agents.turns.end(agent, words, time.time()), "background": 0, "at_desk": False}
        finished = events.TurnFinished(agent_id=agent.id, origin=origin or agent.origin, began=0, **ended)
        self.day.bot.ctx.crew.events.record(finished)

    def asks(self, agent, *labels):
        question = {"question": "Which one?", "header": "", "options": [{"label": label} for label in labels]}
        return self.day.ask(agent, "", tool_name="AskUserQuestion", tool_input={"questions": [question]})

    def answer_to(self, request_id):
        return self.agents.requests.get(request_id).answers

    def prompts(self, agent):
        return [order.text for order in self.agents.orders.unfinished(agent)]

    def holds(self, agent):
        self.agents.orders.hold(self.agents.orders.unfinished(agent)[-1], Hold.DIALOG)
        return self.day.last.voiced


@pytest.fixture
def talk(play, bot, monkeypatch):
    async def nothing_new(agent):
        pass

    # No worker runs, so each prompt stays in its queue.
    monkeypatch.setattr(bot.ctx.agents, "catch_up", nothing_new)

    def run(story):
        async def begin(day):
            await (begun := Talk(day)).begin()
            await story(begun)

        play(begin)

    return run


def test_a_pick_with_the_agents_name_answers_its_question(talk):
    async def story(t):
        first, second = t.asks(t.alex, "Red", "Green"), t.asks(t.betty, "Yes", "No")
        await t.type("Alex, the second one")
        await t.type("tell Betty yes")
        assert (t.answer_to(first), t.answer_to(second)) == (["Green"], ["Yes"])
        assert not t.prompts(t.alex) + t.prompts(t.betty)

    talk(story)


def test_a_pick_that_fits_two_questions_is_settled_by_a_name(talk):
    async def story(t):
        first, second = t.asks(t.alex, "Red", "Green"), t.asks(t.betty, "Postgres", "SQLite")
        assert (await t.type("the second one")).endswith("Is it for Alex or Betty?")
        await t.type("Betty")
        assert (t.answer_to(first), t.answer_to(second)) == ([], ["SQLite"])

    talk(story)


def test_words_that_are_held_by_a_question_can_be_made_its_answer(talk):
    async def story(t):
        asked = t.asks(t.alex, "Postgres", "SQLite")
        await t.type("tell Alex to update the docs")
        assert t.holds(t.alex) == "Alex asks: Which one? I'm holding your message. Is it your answer?"
        await t.type("no")
        await t.type("tell Alex to use Redis")
        t.holds(t.alex)
        await t.type("yes")
        assert (t.answer_to(asked), t.prompts(t.alex)) == (["use Redis"], ["update the docs"])

        asked = t.asks(t.betty, "Yes, drop it", "No")
        await t.type("tell Betty to update the docs")
        assert "Is it your answer" not in t.holds(t.betty)

    talk(story)


def test_an_open_question_does_not_take_words_that_may_be_for_an_agent_that_spoke_after_it(talk):
    async def story(t):
        asked = t.asks(t.betty, "Postgres", "SQLite")
        t.answers(t.alex, "The rounding is fixed.")
        assert await t.type("add a test for that") == "Betty and Alex have just spoken. Who is that for?"
        await t.type("Alex")
        assert (t.answer_to(asked), t.prompts(t.alex)) == ([], ["add a test for that"])
        await t.type("the second one")
        assert t.answer_to(asked) == ["SQLite"]

    talk(story)


@pytest.mark.parametrize(("words", "answer"), [("the second one", []), ("yes, do it", []), ("SQLite", ["SQLite"])])
def test_only_a_label_answers_a_question_that_came_together_with_another_agents(talk, words, answer):
    async def story(t):
        t.answers(t.alex, "I can batch the queries, or cache them. Which would you like?")
        asked = t.asks(t.betty, "Postgres", "SQLite")
        assert ("Who is that for?" in await t.type(words)) is not bool(answer)
        assert (t.answer_to(asked), t.prompts(t.alex)) == (answer, [])

    talk(story)


@pytest.mark.parametrize("is_read_back", [False, True])
def test_a_yes_that_fits_the_bots_question_and_an_agents_does_neither(talk, is_read_back):
    async def story(t):
        if is_read_back:
            t.answers(t.betty, "Should I drop the table?")
        assert "Clear Alex?" in await t.type("/clear Alex")
        if is_read_back:
            await t.type("what did Betty say")
        else:
            t.answers(t.betty, "Should I drop the table?")
        assert await t.type("yes") == "Betty has spoken since I asked. Send that to Betty?"
        assert not t.prompts(t.alex) + t.prompts(t.betty)
        await t.type("yes")
        assert (t.prompts(t.alex), t.prompts(t.betty)) == ([], ["yes"])

    talk(story)


def test_a_yes_does_not_answer_what_the_agent_has_since_asked_in_another_chat(talk):
    async def story(t):
        t.answers(t.alex, "Should I add the index?")
        await t.type("projects", web := Chat("web", ""))
        t.answers(t.alex, "Should I drop the table?", t.day.bot.outbox.latest(web, 1)[0].reply.origin)
        assert (await t.type("yes")).startswith("Alex has said more since")
        assert not t.prompts(t.alex)
        await t.type("no")
        await t.type("what did Alex say")
        await t.type("yes")
        assert t.prompts(t.alex) == ["yes"]

    talk(story)


def test_a_greeting_or_a_number_is_not_taken_for_a_schedule(talk):
    async def story(t):
        for words in ("good morning", "evening", "2"):
            assert "schedule" not in await t.type(words)
        for words in ("every weekday at eight", "0 9 * * 1-5"):
            assert "digest" in (await t.type(words)).lower()

    talk(story)


def test_a_bare_stop_says_how_to_interrupt_the_agent_that_was_just_told_something(talk):
    async def story(t):
        await t.type("tell Betty to rename the settings")
        t.agents.roster.move(t.betty, State.WORKING)
        assert (await t.type("stop")).startswith("To interrupt, say “stop Betty”.")
        assert await t.type("stop everything") == "That ends Alex and Betty. Stop the coordinator?"

    talk(story)
