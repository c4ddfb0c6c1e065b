"""Budgets, on a clock that the test moves. Costs arrive as an agent's program reports them."""

import pytest

from core import events
from core.agents import Profile, Reason, State
from core.agents.orders import Kind
from core.kinds.gauges import Gauges
from core.plans.board import PlanStatus, Task, TaskStatus
from intents.budgets import Amount, amount_in


def reports(day, name, dollars):
    day.now += 1
    day.ctx.agents._follower._gauges_read(day.roster.named(name), Gauges(day.now, dollars=dollars))
    return day.look()


def after(day, minutes):
    day.now += minutes * 60
    return day.look()


def interrupts(day):
    return day.store.one("SELECT count(*) FROM orders WHERE kind = ?", Kind.INTERRUPT)[0]


def stops(day, name):
    for order in day.orders.unfinished(day.roster.named(name)):
        day.orders.conclude(order, events.InterruptTried(interrupted=True))
    day.end(name, how="interrupted")


def test_a_cost_warns_and_interrupts_once_through_crashes_and_a_clear_then_is_raised(day):
    reports(day, "Alex", 2)
    said = day.say("cut Alex off at ten dollars")
    assert said.startswith("I'll interrupt Alex at $10.00, of which $2.00 is spent. I read the cost after each")
    day.begin("Alex")
    assert reports(day, "Alex", 7.9) == ""
    assert reports(day, "Alex", 8) == "Alex's budget of $10.00 is 80 percent used, with $2.00 left."
    day.restart()
    assert reports(day, "Alex", 0) == reports(day, "Alex", 1.5) == ""
    assert day.say("what's Alex's budget") == "Alex's budget of $10.00 has $0.50 left."
    assert "When Alex's budget of $10.00 is spent ($0.50 left), interrupt Alex" in day.say("what's queued")
    assert reports(day, "Alex", 2.25) == (
        "Alex's budget of $10.00 is spent, at $10.25, so I'm interrupting. Carry on with $10.00 more?"
    )
    day.restart()
    assert (reports(day, "Alex", 2.5), interrupts(day)) == ("", 1)
    stops(day, "Alex")
    assert day.say("yes").startswith("I'll interrupt Alex after $10.00 from now. I'm telling Alex to carry on.")
    assert len(day.prompts()) == 1
    assert "after $15.00 from now" in day.say("give Alex five more dollars")
    assert day.say("remove Alex's budget") == "Alex's budget of $15.00 is removed."
    day.begin("Alex")
    assert (reports(day, "Alex", 99), len(day.prompts()), interrupts(day)) == ("", 1, 1)
    assert day.say("does Alex have a budget?") == "Alex has no budget."


def test_a_spent_budget_stops_what_was_lined_up_but_not_the_persons_own_words(day):
    day.say("cap Betty at $1")
    day.say("at 2pm tell Betty to go on")
    assert reports(day, "Betty", 1.2) == "Betty's budget of $1.00 is spent, at $1.20. Carry on with $1.00 more?"
    day.wake_at("2026-10-23 14:00")
    day.begin("Betty")
    assert "so I'm interrupting" in day.look()
    stops(day, "Betty")
    day.say("tell Betty to commit what you have")
    day.begin("Betty")
    assert "there is no limit now" in day.look()
    assert (interrupts(day), day.say("show the budgets")) == (1, "There are no budgets.")


def test_a_time_stops_only_the_work_that_it_was_for_even_after_a_sleep(day):
    day.begin("Alex")
    day.begin("Betty")
    assert day.say("give Alex half an hour").startswith("I'll interrupt Alex in 30 minutes, at 12:30")
    day.say("give Betty a budget of 45 minutes")
    day.say("stop Cleo after 50 minutes")
    assert after(day, 23) == ""
    assert after(day, 1) == "Alex's budget of 30 minutes is 80 percent used, with 6 minutes left."
    day.end("Alex")
    assert after(day, 7) == ""
    day.now += 8 * 3600
    day.begin("Cleo")
    assert day.look() == "Betty's budget of 45 minutes is spent, so I'm interrupting. Carry on with 45 minutes more?"
    assert (interrupts(day), day.say("show the budgets")) == (1, "Betty's budget of 45 minutes is spent.")
    stops(day, "Betty")
    assert "I'll interrupt Betty in 10 minutes" in day.say("give Betty ten more minutes")
    assert [prompt[:5] for prompt in day.prompts()] == ["Betty"]


def test_a_plan_is_paused_at_the_cost_of_all_its_agents_and_goes_on_with_more(day):
    records, alex = day.ctx.plans.records, day.roster.named("Alex")
    columns = {"project_id": alex.project_id, "file": "PLAN.md", "context": "", "branch": "plan", "origin": None}
    plan = records.add({"1": Task("1")}, b"", capacity=1, **columns)
    for name in ("Alex", "Betty"):
        records.add_run(plan.id, "1")
        records.note_run(records.open_runs()[-1], agent_id=day.roster.named(name).id, phase="over")
    reports(day, "Alex", 3)
    day.roster.move(alex, State.ENDED, Reason.KILLED)
    assert "I'll pause the zephyr plan at $5.00, of which $3.00" in day.say("cap the zephyr plan at five dollars")
    assert reports(day, "Cleo", 9) == ""
    assert "is spent, at $5.50, so I'm pausing it." in reports(day, "Betty", 2.5)
    assert records.plan(plan.id).status is PlanStatus.PAUSED
    day.tap("$5.00 more")
    assert records.plan(plan.id).status is PlanStatus.RUNNING
    assert day.say("what's the budget for the zephyr plan") == "The zephyr plan's budget of $5.00 has $5.00 left."


def test_a_plans_agent_is_interrupted_at_the_limit_and_kept_for_its_task(day):
    records, alex = day.ctx.plans.records, day.roster.named("Alex")
    columns = {"project_id": alex.project_id, "file": "PLAN.md", "context": "", "branch": "plan", "origin": None}
    plan = records.add({"1": Task("1", status=TaskStatus.IN_PROGRESS)}, b"", capacity=1, **columns)
    records.add_run(plan.id, "1")
    records.note_run(records.open_runs()[-1], agent_id=alex.id, phase="working")
    day.begin("Alex")
    day.say("cap the zephyr plan at five dollars")
    day.say("pause the zephyr plan")
    assert "so I'm pausing it" in reports(day, "Alex", 6)
    assert (interrupts(day), records.board(plan.id).tasks["1"].status) == (1, TaskStatus.PAUSED)
    stops(day, "Alex")
    day.tap("$5.00 more")
    assert [(run.agent_id, run.phase) for run in records.open_runs()] == [(alex.id, "preparing")]


@pytest.mark.parametrize(
    ("words", "prompts", "budget"),
    [
        ("with a budget of $5", [], "$5.00"),
        ("with a budget of $2.50 and fix the login", ["fix the login"], "$2.50"),
        ("with a budget of an hour and a half to fix it", ["fix it"], "1 hour 30 minutes"),
        ("to fix it, and cap it at ten dollars", ["fix it, and cap it at ten dollars"], "$10.00"),
        ("to add a timeout and cap it at 5 minutes", ["add a timeout and cap it at 5 minutes"], None),
    ],
)
def test_a_budget_can_come_with_a_new_agent(day, words, prompts, budget):
    day.say(f"every night at two start an agent in zephyr {words}")
    day.wake_at("2026-10-24 02:00")
    assert day.prompts() == [f"Dexter: {prompt}" for prompt in prompts]
    expected = f"Dexter's budget of {budget} has" if budget else "There are no budgets."
    assert day.say("show the budgets").startswith(expected)


def test_what_cannot_be_kept_to_is_refused_in_words(day):
    day.roster.change_profile(day.roster.named("Betty"), **vars(Profile(kind="gemini")))
    day.roster.change_profile(day.roster.named("Cleo"), managed=True)
    for words, answer in {
        "give Betty five dollars": "Gemini CLI reports no cost, so I set no budget for Betty.",
        "cap Cleo at five dollars": "Cleo works for a plan",
        "cap Alex at ten euros": "I can't use “ten euros”",
        "cap Alex at 10": "I can't use “10” as a budget",
        "kill Cleo and start an agent on my server": "I know no host called",
        "lower Alex's budget by 3 dollars": "I can't use",
        "/budget Alex $0": "I can't use",
        "/budget Alex $20000": "too large",
        "cap the zephyr plan at an hour": "No plan is running",
        "/budget": "There are no budgets.",
    }.items():
        assert answer in day.say(words), words
    day.say("cap everyone at two dollars")
    day.roster.change_profile(day.roster.named("Alex"), glm=True)
    assert day.look() == "GLM reports no cost, so I can no longer keep to Alex's budget of $2.00."


@pytest.mark.parametrize(
    ("words", "amount"),
    [
        ("a hundred and fifty dollars", Amount("dollars", 150)),
        ("two dollars fifty", Amount("dollars", 2.5)),
        ("50 cents", Amount("dollars", 0.5)),
        ("$1,000.50 more", Amount("dollars", 1000.5, is_more=True)),
        ("another hour", Amount("seconds", 3600, is_more=True)),
        ("1h30m", Amount("seconds", 5400)),
        ("20 seconds", Amount("seconds", 20)),
        *((words, None) for words in ("10", "£5", "100k tokens", "-5 dollars", "$1e9", "9" * 500)),
    ],
)
def test_amounts(words, amount):
    assert amount_in(words) == amount
