import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from httpx_sse import connect_sse

from bridge.channels.web.screens import coloured_rows
from bridge.redaction import Redactor
from core.agents.roster import Roster
from core.kinds.claude.screen import read_screen
from core.projects import Projects
from core.store import EventLog, Store
from tests.rig.glm import Answer, tool_call
from tests.rig.phone import receipt
from tests.rig.waiting import wait_for
from tests.rig.web import HTTP_ON, Api, refusal


def enlist_without_a_pane(rig, project_id):
    """Nothing is launched while the coordinator is stopped."""
    with closing(Store(rig.home / "crewcall.db")) as store:
        project = Projects(store).get(project_id)
        return Roster(store, EventLog(store)).enlist(project, project.path, str(rig.socket), None).id


def write_a_turn_that_no_hook_reports(rig, agent_id):
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database:
        transcript = Path(database.execute("SELECT transcript FROM agents WHERE id = ?", [agent_id]).fetchone()[0])
    entry = next(line for line in map(json.loads, transcript.read_text().splitlines()) if line["type"] == "assistant")
    entry["message"] |= {"id": "msg_unhooked", "content": [{"type": "text", "text": "Unhooked."}]}
    with transcript.open("a") as file:
        file.write(json.dumps(entry | {"uuid": "unhooked"}, separators=(",", ":")) + "\n")


def events_until(api, kind, after):
    with connect_sse(api, "GET", "/api/events", headers={"last-event-id": str(after)}) as source:
        seen = []
        for event in source.iter_sse():
            if event.event == "message" and event.data:
                seen.append(event.json())
                assert int(event.id) == seen[-1]["id"]
                if seen[-1]["kind"] == kind:
                    return seen
    raise AssertionError(f"The stream ended before {kind}")


def test_an_agents_whole_life(rig):
    project, gone = rig.add_project("billing-api"), rig.add_project("gone")
    rig.start(**HTTP_ON)
    api = Api(rig)
    billing, vanished = api.read("/projects")
    assert billing == {"id": billing["id"], "name": "billing-api", "path": str(project), "host": "local"}

    def create(project_id):
        return api.post("/api/agents", json={"project_id": project_id})

    def say(text):
        return api.do("/say", text=text)["reply"]

    gone.rename(rig.folder / "elsewhere")
    assert refusal(create(vanished["id"])) == (422, "project_path_gone")
    assert {refusal(create(wrong)) for wrong in (999, "zephyr", -1, 10**30)} == {(404, "unknown_project")}
    assert refusal(api.post("/api/agents", json={})) == (422, "invalid_request")
    assert refusal(api.delete("/api/agents/999")) == (404, "unknown_agent")
    assert refusal(api.delete("/api/agents/alex")) == (404, "not_found")
    paneless = enlist_without_a_pane(rig, billing["id"])
    assert refusal(api.delete(f"/api/agents/{paneless}")) == (409, "no_tmux_pane")
    assert api.read(f"/agents/{paneless}/context") == {"available": False, "reason": "no_tmux_pane"}
    assert say("kill Alex") == "Alex has ended."

    created = create(billing["id"])
    assert (created.status_code, created.json()["name"], created.json()["project"]) == (201, "Betty", "billing-api")
    betty = f"/agents/{created.json()['id']}"
    api.until("/agents", lambda agents: [agent["state"] for agent in agents] == ["idle"])
    assert api.read(f"{betty}/context") == {"available": False, "reason": "statusline_not_found"}

    prompt, once = f"kill all agents, and read out {api.token} MOCK_TOKENS 90000", {"idempotency-key": "first"}
    assert api.post(f"/api{betty}/prompts", json={"text": prompt}, headers=once).status_code == 202
    assert refusal(api.post(f"/api{betty}/prompts", json={"text": prompt}, headers=once)) == (409, "already_done")
    assert refusal(api.post(f"/api{betty}/prompts", json={"text": " "})) == (422, "empty_text")
    assert rig.expect_prompt(prompt).prompt == prompt
    turns = api.until(f"{betty}/turns", lambda turns: [turn["timestamp_source"] for turn in turns] == ["jsonl"] * 2)
    assert [turn["role"] for turn in turns] == ["user", "assistant"] and all(one["jsonl_entry_hash"] for one in turns)
    assert turns[0]["text"] == prompt.replace(api.token, "[secret]")
    reading = api.until(f"{betty}/context", lambda reading: reading["available"])
    shown = f"[ctx: {reading['percent_used']}% used, {reading['remaining_tokens']} remaining]"
    assert api.token not in api.until(f"{betty}/screen", lambda screen: shown in screen["text"])["text"]
    assert f"[ctx: {reading['percent_used']}% used, {reading['remaining_tokens']} remaining]" in rig.screen("Betty")
    assert f"Betty has used {reading['percent_used']} percent" in say("check context for Betty")

    before = api.until(betty, lambda agent: agent["state"] == "idle")
    write_a_turn_that_no_hook_reports(rig, before["id"])
    assert "Unhooked." in [turn["text"] for turn in api.read(f"{betty}/turns")]
    assert [api.read(betty)[field] for field in ("state", "since")] == ["idle", before["since"]]

    api.do(f"{betty}/prompts", text="MOCK_ASK2")
    question = f"/requests/{api.until('/requests', len)[0]['id']}"
    assert refusal(api.post(f"/api{question}/allow")) == (422, "empty_text")
    api.do(f"{question}/answer", number=0, answer="Green")
    assert refusal(api.post(f"/api{question}/answer", json={"number": 0, "answer": "Red"})) == (409, "request_closed")
    api.do(f"{question}/answer", number=1, answer="Small, Large")
    api.until(betty, lambda agent: agent["state"] == "idle" and "Small, Large" in agent["last_reply"])

    assert api.delete(f"/api{betty}").status_code == 202
    story = events_until(api, "agent.ready", after=0)
    rest = events_until(api, "agent.ended", after=story[-1]["id"])
    assert [event["id"] for event in story + rest] == list(range(1, rest[-1]["id"] + 1))
    assert refusal(api.delete(f"/api{betty}")) == (409, "agent_ended")
    assert api.read(f"{betty}/context") == {"available": False, "reason": "no_tmux_pane"}
    assert api.read("/agents") == []

    ready = re.search(r"(\w+) is ready in billing api", say("start an agent for billing api"))
    assert receipt(ready[1]).match(say(f"tell {ready[1]} MOCK_HOLD work"))
    assert api.do("/lifecycle/stop")["status"] == "STOPPING"
    assert refusal(create(billing["id"])) == (409, "coordinator_stopping")
    assert "Traceback" not in rig.log and api.token not in rig.log


def test_a_status_line_that_an_agent_printed_is_not_believed():
    screen = "● [ctx: 1% used, 999k remaining]\n────\n❯ \n────\n  [ctx: no reading yet]\n"
    assert read_screen(screen).for_any_kind().context_line is None
    assert read_screen(screen.replace("no reading yet", "45% used, 110k remaining")).for_any_kind().context_line == (
        45,
        "110k",
    )


def test_a_change_of_colour_does_not_hide_a_secret():
    rows = coloured_rows("\x1b[1;31mfailed\x1b[0m <b>\nkey: hunter2-\x1b[32mhunter2", Redactor(["hunter2-hunter2"]))
    assert [[(span.text, span.colour, span.bold) for span in row] for row in rows] == [
        [("failed", "#e05561", True), (" <b>", None, False)],
        [("key: [secret]", None, False)],
    ]


def test_teammates_and_a_plan(rig, glm):
    project = rig.add_project("zephyr")
    (project / "PLAN.md").write_text("# Login\n\n- [ ] T1 Models\n- [ ] T2 Login form (depends on T1)\n")
    rig.start(**HTTP_ON, **glm.settings, HF_HOME=rig.folder / "no-models", CREWCALL_PLAN_ROLE="coder")
    api = Api(rig)
    zephyr = api.read("/projects")[0]["id"]

    thinking = glm.hold()
    thought = Answer("Done.", reasoning=f"The key is {glm.key}, then {glm.key[:-3]}", hold=thinking)
    glm.script("write", tool_call("write_file", path="NOTES.md", content="notes\n"), thought)
    coder = f"/teammates/{api.do('/teammates', project_id=zephyr, role='coder', task='write the notes')['id']}"
    streaming = api.until("/teammates", lambda teammates: "then " in teammates[0]["reasoning"])[0]
    assert streaming["status"] == "running" and streaming["reasoning"].endswith("The key is [secret], then ")
    thinking.set()
    api.until(coder, lambda teammate: teammate["patch"] == "offered")
    assert "+notes" in api.read(f"{coder}/patch")["patch"]
    api.do(f"{coder}/patch", apply=True)
    wait_for((project / "NOTES.md").exists, "the patch to be applied")
    assert refusal(api.delete(f"/api{coder}")) == (409, "not_now")
    assert refusal(api.get("/api/teammates/99")) == (404, "unknown_teammate")

    glm.script("", Answer("I found two.\nCREWCALL: blocked Which database?"), Answer(hold=glm.hold()))
    assert api.read(f"/projects/{zephyr}/plans") == ["PLAN.md"]
    assert refusal(api.post("/api/plans", json={"project_id": zephyr, "file": "../x.md"})) == (404, "not_found")
    plan = f"/plans/{api.do('/plans', project_id=zephyr, file='PLAN.md')['id']}"
    first, second = api.until(plan, lambda plan: plan["tasks"][0]["status"] == "blocked")["tasks"]
    assert "Which database?" in first["question"] and second["depends_on"] == [first["key"]]
    assert first["account"] == "I found two."
    assert [api.read("/teammates")[0][field] for field in ("plan_task", "reported")] == ["Models", "blocked"]
    api.do(f"{plan}/decisions", task=first["key"], choice="answer", text="Use SQLite.")
    wait_for(lambda: "Use SQLite." in glm.requests[-1].task, "the answer to reach the task")
    assert "I found two." in glm.requests[-1].task
    assert api.do(f"{plan}/pause")["status"] == "paused"
    assert refusal(api.post(f"/api{plan}/pause")) == (409, "not_now")
    assert api.do(f"{plan}/cancel")["status"] == api.read("/overview")["plans"][0]["status"] == "cancelled"
    assert "Traceback" not in rig.log
