"""Waiting for agents, what a deferred command is bound to, and the queue, in speech alone."""

import pytest

from bridge.conversation.handlers import Proposal
from bridge.later.deferring import MOST_WAITING
from bridge.messages.chat import Chat
from bridge.messages.reply import Reply
from core.agents import State
from core.plans.board import Task, TaskStatus
from intents import Intent

CHAIN = "when Alex is done tell Betty to review, and when she's done tell Cleo to deploy"


def test_a_link_waits_for_the_turn_that_the_one_before_it_starts(day):
    day.begin("Alex")
    day.begin("Betty")
    assert day.say(CHAIN, spoken=True) == (
        "When Alex is done, I'll tell Betty: “review”. When Betty is done with that, I'll tell Cleo: “deploy”."
    )
    day.end("Betty")
    day.say("tell Alex to add a test")
    day.end("Alex")
    assert day.prompts() == ["Alex: add a test"]
    day.begin("Alex")
    assert "Alex ended with a question" in day.end("Alex", "Shall I use Postgres?")
    day.say("yes", spoken=True)
    assert day.prompts()[1:] == ["Alex: yes"]
    day.begin("Alex")
    assert "Alex is done, so I'll now tell Betty" in day.end("Alex")
    day.begin("Betty")
    assert "so I did not tell Cleo" in day.end("Betty", how="failed")
    day.begin("Betty")
    assert "Betty was interrupted" in day.end("Betty", how="interrupted")
    day.begin("Betty")
    day.end("Betty")
    assert day.prompts()[2:] == ["Betty: review"]
    day.say("do it anyway", spoken=True)
    assert day.prompts()[3:] == ["Cleo: deploy"]


def test_an_agent_that_is_idle_ends_or_is_resumed(day):
    assert day.say("when Alex is done tell Betty to review").startswith("Alex is idle now. After the next turn")
    alex = day.roster.named("Alex")
    day.roster.move(alex, State.ENDED)
    assert "Alex has ended without finishing a turn" in day.look()
    day.say("keep waiting", spoken=True)
    day.roster.move(day.roster.reopen(alex, "", None), State.IDLE)
    assert (day.look(), day.prompts()) == ("", [])
    day.begin("Alex")
    day.end("Alex")
    assert day.prompts() == ["Betty: review"]


def test_everyone_and_a_notice_of_how_it_ended(day):
    day.begin("Alex")
    day.begin("Betty")
    day.say("when everyone is done tell Cleo to deploy")
    day.say("mute")
    assert day.say("let me know when Alex finishes") == "When Alex is done, I'll let you know."
    assert day.end("Alex", "Which port?").endswith("Alex ended with a question.")
    assert not day.said[-1].reply.silent
    assert "Alex ended with a question, so I did not tell Cleo" in day.end("Betty")
    assert day.prompts() == []


def test_a_chain_can_end_in_a_notice_or_begin_with_a_new_agent(day):
    day.begin("Betty")
    said = day.say("at 1pm start an agent in zephyr to fix the login, and when it's done tell Betty to review")
    assert said.endswith("When that agent is done, I'll tell Betty: “review”.")
    day.say("let me know when Betty is done")
    assert "Betty is done." not in day.end("Betty")
    day.wake_at("2026-10-23 13:00")
    day.begin("Dexter")
    day.end("Dexter")
    day.begin("Betty")
    assert day.end("Betty").endswith("Betty is done.")
    assert day.prompts() == ["Dexter: fix the login", "Betty: review"]
    said = day.say("at 5pm tell Cleo to deploy, and let me know when she's done")
    assert said.endswith("When Cleo is done with that, I'll let you know.")


@pytest.mark.parametrize(
    ("ending", "skipped", "expected"),
    [
        ("completed", False, "is done, so I'll now tell Cleo"),
        ("completed", True, "has ended with 1 task not done, so I did not"),
        ("cancelled", False, "was cancelled, so I did not"),
    ],
)
def test_a_plan(day, ending, skipped, expected):
    records, project = day.ctx.plans.records, day.ctx.crew.projects.named("zephyr")
    tasks = {"T1": Task("T1", "T1", "One", status=TaskStatus.COMPLETED, skipped=skipped)}
    plan = records.add(tasks, b"", capacity=1, project_id=project.id, file="PLAN.md", context="", branch="b")
    assert day.say("when the zephyr plan is done, tell Cleo to deploy").startswith("When the zephyr plan is done")
    records.note(plan, status="paused")
    assert day.look() == ""
    records.note(plan, status=ending)
    assert expected in day.look()
    assert len(day.prompts()) == ("I'll now" in expected)


def test_a_risky_command_is_confirmed_when_given_and_stays_bound(day):
    for name in ("Alex", "Betty", "Cleo"):
        assert day.say(f"at 5pm kill {name}") == f"At 5 pm, kill {name}?"
        assert day.say("yes") == f"At 5 pm, I'll kill {name}."
    day.begin("Betty")
    day.roster.move(cleo := day.roster.named("Cleo"), State.ENDED)
    day.roster.reopen(cleo, "", None)
    assert day.wake_at("2026-10-23 17:00").count("Things have changed since you agreed to it") == 2
    assert [agent.name for agent in day.roster.live() if agent.ending] == ["Alex"]


def test_only_commits_that_were_shown_are_merged(day):
    handlers, commits, merged = day.ctx.handlers, ["a1"], []
    for known in (handlers.commands, handlers.proposers):
        known.pop(Intent.MERGE, None)

    @handlers.proposal(Intent.MERGE, help="Merge", describe="merge {agent}")
    async def merge(ctx, command):
        return Proposal(f"merge {commits[-1]}", "", commits[-1:], lambda: merged.append(commits[-1]) or Reply("Done."))

    for words in ("at 5pm merge Betty", "at 6pm merge Betty"):
        day.say(words)
        assert "Merge a1." in day.said[-1].reply.detail
        day.say("yes")
    assert day.wake_at("2026-10-23 17:00") == "Done."
    commits.append("b2")
    assert day.wake_at("2026-10-23 18:00").endswith("so I did nothing. Merge b2?")
    day.begin("Betty")
    day.say("when Betty is done merge her work")
    assert "I'll show you the details and ask" in day.say("yes")
    commits.append("c3")
    assert day.end("Betty").endswith("Betty is done. Merge c3?")
    day.wake_at("2026-10-24 07:00")
    assert (merged, day.say("yes"), merged[1:]) == (["a1", "c3"], "Done.", ["c3"])


def test_it_goes_to_whoever_gave_it_and_lapses_with_their_access(day):
    day.people["2"] = [sam := Chat("telegram", "2")]
    day.say("at 1pm tell Alex to test", chat=sam)
    day.say("at 2pm tell Alex to deploy", chat=sam)
    assert "nothing of yours" in day.say("scratch that")
    day.wake_at("2026-10-23 13:00")
    assert (day.said[-1].chat, day.said[-1].person) == (sam, "2")
    del day.people["2"]
    assert "no longer has access" in day.wake_at("2026-10-23 14:00")
    assert day.prompts() == ["Alex: test"]


def test_what_cannot_be_waited_for_is_refused_whole(day):
    for words, why in {
        "compact Alex, and when the client replies tell Betty to deploy": "I can't judge “when the client replies”",
        "when Alex is done and the tests pass tell Betty to deploy": "I can't judge",
        "every time Alex finishes, tell Betty to test": "I can't judge",
        "when the plan is done tell Betty to deploy": "No plan is running",
        "every night tell Alex to build, and when he's done tell Betty to test": "one that repeats",
    }.items():
        assert why in day.say(words)
    assert day.say("what's queued") == "Nothing is waiting."
    for _ in range(MOST_WAITING):
        day.say("remind me at five")
    assert day.say("remind me at five").startswith("50 commands are waiting already.")


def test_the_queue(day):
    day.begin("Alex")
    day.say("tell Alex to add a test")
    day.say(CHAIN)
    assert day.say("remind me to call the bank").startswith("When?")
    assert day.say("twenty minutes", spoken=True) == "In 20 minutes, at 12:20 pm, I'll remind you: “call the bank”."
    assert day.say("what's queued", spoken=True).startswith("4 things are waiting. 1: For Alex: “add a test”. 2: When")
    assert day.say("what's lined up for Cleo", spoken=True).startswith("1 thing is waiting for Cleo.")
    day.say("send number one now", spoken=True)
    assert day.prompts() == ["Alex: add a test", "Cleo: deploy"]
    assert day.say("scratch that", spoken=True) == "Taken back: Cleo won't get “deploy”."
    assert day.say("cancel the reminder", spoken=True) == "Cancelled: I won't remind you: “call the bank”."
    assert day.say("scratch that", spoken=True).endswith("Take this back?")
    day.say("yes", spoken=True)
    day.begin("Alex")
    assert day.say("scratch that", spoken=True) == "Too late: Alex already has “add a test”."
    day.end("Alex")
    assert day.prompts() == ["Alex: add a test"]


def test_a_command_can_wait_for_several_agents(day):
    day.enlist(1)
    for name in ("Alex", "Betty", "Dexter"):
        day.begin(name)
    assert day.say("when Alex and Betty are done tell Cleo to deploy").startswith("When Alex and Betty are done, tell")
    day.say("yes")
    assert "Alex, Betty, Cleo and Dexter are done" in day.say("when everyone in zephyr is done compact Cleo")
    for when in ("when Alex and the tests are done", "when Alex or Betty is done"):
        assert "can't judge" in day.say(f"{when} tell Cleo to deploy")
    assert day.end("Alex") == ""
    assert day.end("Betty").startswith("Alex and Betty are done, so I'll now tell Cleo")
    assert day.prompts() == ["Cleo: deploy"]
