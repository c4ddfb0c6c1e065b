"""Nothing misheard ends a plan or skips a task. The plans are paused, so no worker starts."""

from bridge.messages.chat import Chat
from core import events
from core.plans.board import Task, TaskStatus

PAT = Chat("telegram", "1")


def test_a_spoken_skip_or_cancel_is_confirmed_and_names_its_plan(bot, tmp_path):
    crew = bot.conversation.ctx.crew
    (tmp_path / "zephyr").mkdir()
    records, project = crew.plans.records, crew.projects.add(tmp_path / "zephyr")
    tasks = {
        "T1": Task("T1", "T1", "One", status=TaskStatus.FAILED, error="The check failed:\nE 1"),
        "T2": Task("T2", "T2", "Two"),
    }
    columns = {"project_id": project.id, "content": b"", "context": "", "branch": "b", "capacity": 1}
    login, export = (records.add(tasks, file=f"PLAN-{name}.md", **columns) for name in ("login", "export"))
    for plan in (login, export):
        records.note(plan, status="paused")
    bot.outbox.subscribe(bot.outbox.settle)

    async def say(**content):
        message = bot.send(PAT, **content)
        assert await bot.conversation.until_answered(message, 30)
        return message, bot.outbox.latest(PAT, 1)[0].reply.headline

    async def story():
        asked, headline = await say(text="/canceltask T2")
        assert headline.startswith("2 tasks have that id")
        crew.events.record(events.TaskGivenUp(origin=asked.origin, plan_id=login.id, task="T1"))
        assert "login plan. The check failed. Retry, skip it" in bot.outbox.latest(PAT, 1)[0].reply.voiced
        assert (await say(audio="skip it"))[1] == "Skip “One”?"
        await say(audio="no")
        assert records.board(login.id).tasks["T1"].status is TaskStatus.FAILED
        await say(audio="skip")
        assert "the zephyr login plan is paused" in (await say(audio="yes"))[1]
        assert records.board(login.id).tasks["T1"].skipped

        await say(audio="cancel the plan")
        assert (await say(audio="yes"))[1] == "Which plan should I cancel?"
        assert "1: the zephyr login plan. 2: the zephyr export plan." in bot.outbox.latest(PAT, 1)[0].reply.voiced
        assert (await say(audio="the second one"))[1] == "Cancel the zephyr export plan?"
        assert len(records.open_plans()) == 2
        await say(audio="yes")
        assert [plan.id for plan in records.open_plans()] == [login.id]
        buttons = bot.outbox.latest(PAT, 1)[0].reply.buttons
        meant = {one.label: one.call.arguments["commands"][0]["text"] for one in buttons}
        assert meant == dict.fromkeys(("Merge", "Discard"), f"plan:{export.id}")

    bot.play(story)
