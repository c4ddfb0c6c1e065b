"""Trust and leaving the desk, in speech alone."""

import time

import pytest

from bridge.messages.chat import Chat
from core import events
from core.agents import State
from core.kinds.kind import Mode
from core.kinds.request import Outcome
from tests.bridge.conversation.conftest import PAT


def test_an_agent_is_trusted_for_a_time_and_what_it_did_is_told_afterwards(play, monkeypatch):
    async def story(day):
        waiting = day.ask(day.alex, "npm ci")
        assert "Allow Alex's requests until" in await day.say("Trust Alex for an hour.")
        assert day.outcome(waiting) is None
        await day.say("Yes.")
        assert day.outcome(waiting) is Outcome.ALLOWED
        assert day.is_allowed(day.alex, "npm test") and day.is_allowed(day.alex, "npm test")
        assert not day.is_allowed(day.alex, "npm test && rm -rf build")
        assert not day.is_allowed(day.betty, "npm test")

        assert (await day.say("What do I trust?")).startswith("1 trust in force.")

        said = await day.say("Stop trusting Alex.")
        assert said.startswith("I no longer allow Alex's requests unasked. I allowed 3 requests: run npm ci; run npm")
        assert day.last.detail == "Alex: npm ci\nAlex: npm test (2 times)"
        assert not day.is_allowed(day.alex, "npm test")

        day.agents.roster.move(day.betty, State.WORKING)
        await day.say("Trust Betty until she's done.", "Yes.")
        assert day.is_allowed(day.betty, "make")
        day.agents.roster.move(day.betty, State.IDLE)
        assert day.last.voiced == "I no longer allow Betty's requests unasked. I allowed 1 request: run make."
        assert not day.is_allowed(day.betty, "make")

        await day.say("Trust Betty for ten minutes.", "Yes.")
        assert day.is_allowed(day.betty, "make")
        later = time.time() + 601
        monkeypatch.setattr(time, "time", lambda: later)
        assert not day.agents.trusts.standing()
        day.agents.trusts.end_those_over()
        assert day.last.voiced.startswith("Time is up: I no longer allow Betty's requests unasked. I allowed 1 request")

    play(story)


def test_trust_until_an_agent_is_done_outlasts_its_start(play):
    async def story(day):
        await day.say("Trust Betty until she's done.", "Yes.")
        assert day.agents.roster.get(day.betty.id).state is State.STARTING
        day.agents.roster.move(day.betty, State.IDLE)
        assert day.agents.trusts.standing()

    play(story)


def test_one_kind_of_request_is_allowed_until_it_is_taken_back(play):
    async def story(day):
        question = await day.say("Stop asking me about NPM test.")
        assert question.endswith("Allow any “npm test” command for every agent until you take it back?")
        assert "Say “ask me about npm test again” to end it." in await day.say("Yes.")
        assert day.is_allowed(day.alex, "npm test") and day.is_allowed(day.betty, "npm test -- --watch=false")
        assert not day.is_allowed(day.alex, "npm test && touch x")
        assert not day.is_allowed(day.alex, "npm install")
        assert "I still allow any “npm test” command for every agent" in await day.say("Stop trusting Alex.")
        await day.say("Ask me about npm test again.")
        assert not day.is_allowed(day.alex, "npm test")

        assert "Allow edits for Alex until" in await day.say("Trust Alex with edits for an hour.")

    play(story)


def test_the_rule_that_a_request_offers_is_spoken_and_taken_in_the_words_that_were_spoken(play):
    rule = {
        "type": "addRules",
        "destination": "localSettings",
        "rules": [{"toolName": "Bash", "ruleContent": "make *"}],
    }

    async def story(day):
        await day.say("What's going on?")
        day.agents.roster.note(day.alex, origin=day.last.origin)
        waiting = day.ask(day.alex, "make lint", permission_suggestions=[rule])
        assert day.last.voiced.endswith("“Always allow that” also allows any “make” command.")
        assert (await day.say("Always allow that.")).endswith("and from now on any “make” command?")
        assert "any “make” command, in this project, until you remove the rule" in await day.say("Yes.")
        assert day.outcome(waiting) is Outcome.ALWAYS

    play(story)


@pytest.mark.parametrize("words", ["always allow that", "approve and don't ask again", "okay, don't ask again"])
def test_a_reply_that_allows_for_good_or_asks_for_a_repeat_denies_nothing(play, words):
    rule = {"type": "addRules", "destination": "session", "rules": [{"toolName": "Bash", "ruleContent": "make *"}]}

    def card(day, request):
        return day.bot.outbox.cards(f"request:{request}:0")[-1]

    async def story(day):
        await day.say("What's going on?")
        for agent in (day.alex, day.betty):
            day.agents.roster.note(agent, origin=day.last.origin)
        of_alex, of_betty = (day.ask(one, "make lint", permission_suggestions=[rule]) for one in (day.alex, day.betty))
        assert (await day.reply(card(day, of_alex), audio="Say that again.")).startswith("Alex wants to run")
        await day.reply(card(day, of_betty), audio="Read me the rest.")
        assert day.outcome(of_betty) is None
        assert (await day.reply(card(day, of_alex), audio=words)).endswith("from now on any “make” command?")
        assert day.outcome(of_alex) is None
        await day.say("Yes.")
        assert (day.outcome(of_alex), day.outcome(of_betty)) == (Outcome.ALWAYS, None)
        await day.reply(card(day, of_betty), text="no, don't ask again")
        assert day.outcome(of_betty) is Outcome.DENIED

    play(story)


REFUSED = {
    "Stop asking me about claude --dangerously-skip-permissions": "a command that changes what runs unasked",
    "Stop asking me about rm.": "I always ask about a command that deletes files.",
    "Stop asking me about git status and git diff.": "I can't tell which requests you mean.",
    "Stop asking me about npm test in zephyr.": "I can't tell which requests you mean.",
    "Stop asking me about make; make install": "A rule covers one plain command",
    "Trust Alex for three days.": "Trust lasts 24 hours at most.",
    "Trust Alex for 30.": "I can't tell when that would end.",
    "Trust Alex while I'm driving.": "I can't tell when that would end.",
    "Always allow that.": "No request is open.",
    "Put Alex in bypass mode.": "takes bypass mode only when it starts",
}


def test_a_spoken_change_of_mode_is_confirmed_even_when_a_tap_says_whose(play):
    async def story(day):
        await day.say("Put it in auto mode.")
        assert "auto mode?" in await day.tap("Alex")
        assert not day.agents.orders.unfinished(day.alex)

    play(story)


def test_what_cannot_be_granted_is_refused_with_no_question_first(play):
    async def story(day):
        for sentence, refusal in REFUSED.items():
            assert refusal in await day.say(sentence)
        assert "will then edit, move and delete" in await day.say("Put Alex in accept edits mode.")
        assert not day.agents.trusts.standing() and not day.agents.orders.unfinished(day.alex)

    play(story)


def test_while_the_person_is_away_an_answer_for_the_dashboard_reaches_the_phone_too(play):
    async def story(day):
        def finish_a_turn():
            ended = {"turn_id": None, "background": 0, "at_desk": False, "began": 0}
            day.bot.ctx.crew.events.record(events.TurnFinished(agent_id=day.alex.id, origin=begun.origin, **ended))
            return [day.bot.outbox.latest(chat, 1)[0].reply.headline.startswith("Alex has fin") for chat in (web, PAT)]

        begun = day.bot.send(web := Chat("web", ""), text="projects")
        await day.say("I'm heading out, keep me posted.")
        assert finish_a_turn() == [True, True]
        await day.say("I'm back at my desk.")
        assert finish_a_turn() == [True, False]

    play(story)


def test_a_rule_that_was_spoken_can_be_confirmed_by_a_tap(play):
    async def story(day):
        await day.say("Stop asking me about NPM Test.")
        assert "I'll allow any “npm test” command" in await day.tap("Yes")
        assert day.is_allowed(day.alex, "npm test")

    play(story)


def test_the_question_which_mode_takes_a_mode_and_lets_a_command_or_a_no_pass(play):
    async def story(day):
        assert (await day.type("/mode Alex")).startswith("Which mode for Alex")
        assert "Alex and Betty" in await day.type("status")
        assert "nothing done" in await day.type("no")
        for mode in ("plan", "accept edits", "auto"):
            await day.type("/mode Alex")
            await day.type(mode)
        assert [order.text for order in day.agents.orders.unfinished(day.alex)] == [
            Mode.PLAN,
            Mode.ACCEPT_EDITS,
            Mode.AUTO,
        ]

    play(story)


def test_the_words_after_a_denial_are_its_reason_unless_they_put_it_in_doubt(play):
    async def story(day):
        for opening, reason in (
            ("deny it, ", "use the other folder"),
            ("Deny Alex. ", "Don't touch the database."),
            ("reject it ", "because it is the wrong folder"),
        ):
            request = day.ask(day.alex, "rm -rf build")
            await day.type(opening + reason)
            assert (day.outcome(request), day.agents.requests.get(request).reason) == (Outcome.DENIED, reason)
        request = day.ask(day.alex, "rm -rf build")
        for words in ("deny it, if it touches prod", "deny it, just kidding", "deny rules, use them first"):
            await day.type(words)
            assert day.outcome(request) is None

    play(story)
