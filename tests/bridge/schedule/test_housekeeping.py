import asyncio
import os
import time
from contextlib import closing

from bridge.assembly import make_context
from bridge.messages.chat import Chat, Recipient
from bridge.messages.message import Message
from bridge.messages.reply import Call, Reply
from bridge.schedule.digests import digest_timetable
from bridge.schedule.housekeeping import prune
from bridge.settings import Settings
from core import events
from core.agents.orders import Kind, Stage
from core.agents.turns import TURNS_ALWAYS_KEPT
from core.store import Store
from core.store.store import ROWS_AT_A_TIME
from tests.rig.simulated_day import PAT, NoBackground, SimulatedDay

CHAT = Chat("telegram", "1")


def test_what_is_old_and_finished_goes_and_what_still_waits_stays(tmp_path, monkeypatch):
    store, now = Store(tmp_path / "store.db"), time.time()
    ctx = make_context(Settings.model_validate({"CREWCALL_HOME": tmp_path}), store, NoBackground())
    agents, long_ago = ctx.crew.agents, now - 31 * 86400
    monkeypatch.setattr(time, "time", lambda: long_ago)
    with store.transaction():
        agent = agents.roster.enlist(ctx.crew.projects.add(tmp_path), tmp_path, "", None)
        for number in range(TURNS_ALWAYS_KEPT + 5):
            agents.turns.add_from_hook(agent, "assistant", f"Turn {number}", long_ago + number)
        ended = agents.roster.enlist(ctx.crew.projects.add(tmp_path), tmp_path, "", None)
        store.update("agents", ended.id, state="ended")
        for key in (f"usage:{agent.id}", f"usage:{ended.id}", f"progress:{ended.id}", f"home_chat:{ended.id}"):
            store.set_fact(key, 1)
        for number in range(ROWS_AT_A_TIME + 150):
            store.insert("hooked_tasks", project_id=agent.project_id, entry=number)
        for state in ("offered", "applied"):
            about = {"task_id": state, "project_id": agent.project_id, "role": "", "task": "", "part": "", "folder": ""}
            teammate = store.insert("teammates", **about, created_at=0, since=0, settled=True, patch_state=state)
            store.insert("teammate_patches", teammate_id=teammate, content=state, files="[]")
        for text in ("delivered", "held"):
            agents.orders.add(agent, Kind.PROMPT, text, None)
            ctx.inbox.add(Message(CHAT, long_ago, text=text))
        agents.orders.mark(agents.orders.unfinished(agent)[0], Stage.DONE)
        ctx.inbox.finish(ctx.inbox.unhandled(CHAT)[0])
        for reply in (Reply("sent"), Reply("open", question=Call("task.words"), card="task:1"), Reply("unsent")):
            ctx.outbox.add(Recipient(CHAT), reply)
        for entry in ctx.outbox.latest(CHAT, 10)[:2]:
            ctx.outbox.settle(entry)
    for name in ("old", "new"):
        (tmp_path / "uploads" / name).mkdir(parents=True)
        (tmp_path / "uploads" / name / "photo.jpg").touch()
    os.utime(tmp_path / "uploads/old", (long_ago, long_ago))
    monkeypatch.undo()
    ctx.crew.events.record(events.QuietChanged())

    asyncio.run(prune(ctx))

    assert [event.kind for event in ctx.crew.events.after(0)] == ["quiet.changed"]
    assert agents.turns.of(agent)[0].text == "Turn 5"
    assert [row["text"] for row in store.all("SELECT text FROM orders")] == ["held"]
    assert len(store.all("SELECT id FROM inbox")) == len(ctx.inbox.unhandled(CHAT)) == 1
    assert [entry.reply.headline for entry in ctx.outbox.latest(CHAT, 10)] == ["open", "unsent"]
    facts = store.all("SELECT key FROM facts WHERE key LIKE '%:%' ORDER BY key")
    assert [row["key"] for row in facts] == [f"home_chat:{ended.id}", f"usage:{agent.id}"]
    assert [int(row["entry"]) for row in store.all("SELECT entry FROM hooked_tasks")] == list(range(250, 350))
    assert [row["content"] for row in store.all("SELECT content FROM teammate_patches")] == ["offered"]
    assert [path.name for path in (tmp_path / "uploads").iterdir()] == ["new"]


def test_the_message_that_asked_for_digests_is_kept_for_its_chat(tmp_path, monkeypatch):
    day = SimulatedDay(tmp_path)
    monkeypatch.setattr(time, "time", lambda: day.now)
    with closing(day.store):
        day.say("projects")
        day.say("send me a digest every weekday at eight")
        day.now += 40 * 86400
        asyncio.run(prune(day.ctx))
        assert day.ctx.inbox.of_origin(digest_timetable(day.ctx).entry.source).chat == PAT
        assert len(day.store.all("SELECT id FROM inbox")) == 1
