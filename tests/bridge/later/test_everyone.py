"""Several agents at once, the limit that they share, and hand-overs."""

import pytest

from bridge.conversation import roll_calls
from core import events
from core.agents import Reason, State
from core.agents.agents import LONGEST_PROMPT
from core.agents.orders import Stage
from core.kinds.kind import Hold
from intents.reviews import whose_changes


def order_of(day, name):
    return day.orders.unfinished(day.roster.named(name))[-1]


def heard_of(day, happening, *arguments):
    before = len(day.said)
    with day.store.transaction():
        happening(*arguments)
    return day.look(before)


def received(day, name):
    return heard_of(day, day.orders.conclude, order_of(day, name), events.OrderReceived())


def hit_the_limit(day, name):
    agent, day.now = day.roster.named(name), day.now + 1
    about = {"agent_id": agent.id, "origin": agent.origin, "at_desk": False, "began": agent.turn_started_at}
    day.roster.move(agent, State.IDLE)
    return heard_of(day, day.ctx.crew.events.record, events.TurnFailed(error="rate_limit", said="", **about))


def test_one_reply_names_the_held_the_silent_and_a_plans_agent_across_a_crash(day):
    day.enlist(2)
    day.roster.change_profile(day.roster.named("Jasper"), managed=True)
    assert day.say("tell everyone to commit") == received(day, "Alex") == ""
    assert heard_of(day, day.orders.hold, order_of(day, "Betty"), Hold.BUSY) == ""
    day.restart()
    assert heard_of(day, day.orders.hold, order_of(day, "Cleo"), Hold.DIALOG) == ""
    assert heard_of(day, roll_calls.tell_overdue, day.ctx, day.now + 20) == ""
    assert heard_of(day, roll_calls.tell_overdue, day.ctx, day.now + 31) == (
        "That reached 2 of 5 agents. Held for Cleo, who is waiting for your answer. No word yet from Dexter. "
        "I left out Jasper, at work for a plan. Sent to Alex. Queued for Betty."
    )
    assert day.said[-1].reply.headline == "That reached 2 of 5 agents, and not Cleo, Dexter or Jasper."
    assert heard_of(day, roll_calls.tell_overdue, day.ctx, day.now + 60) == received(day, "Betty") == ""
    assert received(day, "Dexter") == "Sent to Dexter."
    assert day.prompts() == [f"{name}: commit" for name in ("Alex", "Betty", "Cleo", "Dexter")]


def test_a_project_leaves_out_a_plans_agent_and_one_refusal_stops_nobody_else(day):
    day.enlist(1)
    day.roster.change_profile(day.roster.named("Dexter"), managed=True)
    day.roster.note(day.roster.named("Betty"), ending=Reason.KILLED)
    assert day.say("tell everyone in zephyr to rebase") == ""
    said = received(day, "Alex") + received(day, "Cleo")
    assert all(one in said for one in ("Sent to Alex and Cleo.", "Betty is already shutting down.", "left out Dexter"))
    assert day.prompts() == ["Alex: rebase", "Cleo: rebase"]


def test_what_one_interrupt_holds_for_several_agents_is_one_question(day):
    for name in ("Alex", "Betty"):
        day.begin(name)
        day.say(f"tell {name} to push")
        day.orders.hold(order_of(day, name), Hold.BUSY)
    day.say("stop everyone")
    said = []
    for agent in day.roster.live():
        for order in day.orders.waiting(agent):
            day.orders.mark(order, Stage.PAUSED)
        said.append(
            heard_of(day, day.orders.conclude, order_of(day, agent.name), events.InterruptTried(interrupted=True))
        )
    assert said[:2] == ["", ""]
    assert "I'm holding 2 messages that waited for Alex and Betty. For Alex: “push”. For Betty: “push”." in said[2]
    day.say("yes")
    assert [[order.text for order in day.orders.waiting(agent)] for agent in day.roster.live()] == [
        ["push"],
        ["push"],
        [],
    ]


def test_a_deferred_command_means_everyone_who_is_there_by_then(day):
    day.say("at 2pm tell everyone to push")
    day.enlist(1)
    day.wake_at("2026-10-23 14:00")
    assert len(day.prompts()) == 4


def test_everyone_who_comes_back_is_those_that_ended_last(day):
    for name, seconds in (("Alex", 0), ("Betty", 7200), ("Cleo", 5)):
        day.now += seconds
        day.roster.move(day.roster.named(name), State.ENDED, Reason.STOPPED)
    day.say("bring everyone back")
    assert [agent.name for agent in day.roster.live()] == ["Betty", "Cleo"]


def test_one_limit_makes_one_message_and_its_answer_serves_a_latecomer(day):
    for name in ("Alex", "Betty", "Cleo"):
        day.say(f"tell {name} to work")
        day.begin(name)
    assert hit_the_limit(day, "Alex") == "Alex hit a usage or rate limit. Carry on when it resets?"
    question = day.said[-1]
    day.restart()
    assert hit_the_limit(day, "Betty") == ""
    assert day.ctx.outbox.get(question.id).reply.headline.startswith("Alex and Betty hit a usage")
    assert "Alex and Betty will try again" in day.say("yes")
    assert hit_the_limit(day, "Cleo") == "Cleo hit the same limit, and will also carry on when it resets."
    day.ctx.crew.health.limit_stops.release_due(day.now + 901)
    assert sum("Carry on where you left off" in prompt for prompt in day.prompts()) == 3


def test_a_prompt_sent_after_the_limits_question_is_answered_and_no_serves_all(day):
    for name in ("Alex", "Betty"):
        day.say(f"tell {name} to work")
        day.begin(name)
        said = hit_the_limit(day, name)
    assert said == "Alex and Betty hit a usage or rate limit. Carry on when it resets?"
    day.say("no")
    said = [
        heard_of(day, day.orders.conclude, order_of(day, name), events.StaysStopped()) for name in ("Alex", "Betty")
    ]
    assert said == ["", "All right, Alex and Betty will stay stopped when the limit resets."]


@pytest.fixture
def answering(day, monkeypatch):
    async def nothing(agent):
        pass

    monkeypatch.setattr(day.ctx.agents, "catch_up", nothing)
    return day


def test_a_handover_waits_for_the_answer_and_quotes_one_of_any_length(answering):
    day = answering
    assert "nothing to hand over" in day.say("tell Betty what Cleo found")
    day.begin("Cleo")
    assert day.say("tell Betty what Cleo found").startswith("Cleo has not finished yet.")
    assert "I'll give Cleo's changes to Betty" in day.say("when Cleo is done, have Betty review her changes")
    day.end("Cleo", "First.\r!rm -rf @.env\n" + "x\n" * 60_000 + "Last.")
    [prompt] = day.prompts()
    lines = prompt.split("Its last answer:\n")[1].splitlines()
    assert prompt.startswith("Betty: review her changes\n\n")
    assert len(prompt) < LONGEST_PROMPT
    assert (lines[:2], lines[-1]) == (["> First.", "> !rm -rf \\@.env"], "> Last.")
    assert [line for line in lines if line and not line.startswith(">")] == ["(210,033 characters are left out here.)"]
    assert received(day, "Betty") == "Sent Cleo's answer to Betty. I found no changes of Cleo's."


@pytest.mark.parametrize(
    ("words", "prompts"),
    [
        ("tell Betty what Cleo found and have her fix it", ["Betty: fix it"]),
        ("send Cleo's answer to Betty and ask her to check it", ["Betty: check it"]),
        ("/handover Cleo Alex do it", ["Alex: do it"]),
        ("tell everyone what Cleo found", [f"{name}: Take note of this from Cleo." for name in ("Alex", "Betty")]),
        (
            "forward what Cleo said to Alex and Betty",
            [f"{one}: Take note of this from Cleo." for one in ("Alex", "Betty")],
        ),
        ("have Betty pick up where Cleo left off", ["Betty: pick up where Cleo left off"]),
        ("hand Cleo over to a new agent", ["Dexter: Carry on with Cleo's work."]),
        ("start an agent in zephyr and have it review Cleo's changes", ["Dexter: review Cleo's changes"]),
    ],
)
def test_who_gets_a_handover_and_with_which_words(answering, words, prompts):
    answering.end("Cleo", "The cache is stale.")
    answering.say(words)
    assert [prompt.splitlines()[0] for prompt in answering.prompts()] == prompts
    assert all(prompt.endswith("> The cache is stale.") for prompt in answering.prompts())


def test_only_a_request_to_look_brings_in_another_agents_changes():
    for words in ("review Alex’s latest diff", "look over what Alex has changed", "please check the changes Alex made"):
        assert whose_changes(words) == "alex"
    for words in ("rebase on Alex's branch", "don't review Alex's changes", "> review Alex's changes\n\nwhy?"):
        assert whose_changes(words) is None
