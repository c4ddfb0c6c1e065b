"""Review, landing, undo, the queue and starting things, over HTTP. The test plays the agents."""

from pathlib import Path

import pytest

from core.agents import State
from core.machines import survey
from tests.rig.web import refusal
from tests.rig.web_workshop import TOKEN, web_workshop

WORK = "/work/agent:1"


@pytest.fixture
def shop(tmp_path):
    with web_workshop(tmp_path.resolve()) as shop:
        yield shop


def agree(api, deed, **options):
    """Returns how it ended."""
    preview = api.get(f"/api{WORK}/{deed}", params=options).json()
    api.do(f"{WORK}/{deed}", fingerprint=preview["fingerprint"], **options)
    return latest_outcome(api)


def latest_outcome(api):
    return api.until(WORK, lambda work: work["outcomes"][0]["state"] != "running")["outcomes"][0]


def test_a_host_that_could_not_be_asked_is_named(shop, monkeypatch):
    monkeypatch.setattr(survey, "SIGN_OF_LIFE_SECONDS", 0)
    machines = shop.ctx.crew.machines
    monkeypatch.setattr(machines.local, "is_ready", False)
    assert shop.api.get("/api/sessions").headers["Crewcall-Missing-Hosts"] == "local"


def test_work_is_reviewed_checked_and_merged_only_as_it_was_shown(shop):
    api, alex = shop.api, shop.do(shop.agent, worktree=True)
    assert refusal(api.get(f"/api{WORK}/merge")) == (409, "not_now")
    assert refusal(api.get("/api/work/agent:9")) == (404, "unknown_agent")
    assert refusal(api.get("/api/work/plan:9/merge")) == (404, "unknown_plan")
    for path in ("/work/agent:x", f"/work/agent:{'9' * 30}", f"{WORK}/push"):
        assert refusal(api.get(f"/api{path}")) == (404, "not_found")

    changes = f"echo two > a.txt; git commit -qam Two; git mv b.txt c.txt; echo {TOKEN} > .env; seq 200000 > long"
    shop.do(shop.turn, alex, changes)
    review = api.read(f"{WORK}?path=a.txt&path=long")
    files = {file["path"]: file for file in review["files"]}
    assert review["summary"] == shop.do(shop.say, "what has Alex changed").headline
    assert files["a.txt"]["patch"].endswith("-one\n+two\n") and files["c.txt"]["remarks"] == "was b.txt"
    assert files["long"]["is_cut"] and files[".env"]["may_hold_secrets"] and files[".env"]["patch"] is None
    assert TOKEN not in api.get(f"/api{WORK}?path=.env").text
    (listed,) = api.read("/work")
    assert (listed["agent"], listed["commits"], listed["uncommitted"]) == ("Alex", 1, 4)

    unchecked = api.read(f"{WORK}/check")
    assert unchecked["fingerprint"] is None and "has no check" in unchecked["headline"]
    shop.do(shop.set_check, "test ! -e .env || { echo 'FAIL: a secret'; exit 1; }")
    failed = agree(api, "check")
    assert (failed["state"], failed["headline"], failed["detail"]) == ("failed", "The check fails.", "FAIL: a secret")

    shown = api.read(f"{WORK}/merge")
    assert shown["headline"] == shop.do(shop.say, "merge Alex").headline
    shop.do(shop.turn, alex, "rm .env long")
    assert refusal(api.post(f"/api{WORK}/merge", json=shown)) == (409, "preview_changed")
    assert refusal(api.post(f"/api{WORK}/merge", json={})) == (422, "invalid_request")
    assert shop.sh("git log --format=%s") == "Begin"

    shown, key = api.read(f"{WORK}/merge"), {"idempotency-key": "once"}
    assert api.post(f"/api{WORK}/merge", json=shown, headers=key).status_code == 202
    assert latest_outcome(api)["headline"] == "Merged Alex's work into main. The check passed."
    assert refusal(api.post(f"/api{WORK}/merge", json=shown, headers=key)) == (409, "already_done")
    assert refusal(api.post(f"/api{WORK}/merge", json=shown)) == (409, "not_now")
    assert shop.sh("git log --format=%s; ls").split("\n") == ["Fix the login", "Two", "Begin", "a.txt", "c.txt"]

    shop.do(shop.set_check, "sleep 600")
    api.do(f"{WORK}/check", **api.read(f"{WORK}/check"))
    assert api.delete(f"/api{WORK}/check").status_code == 202
    assert latest_outcome(api)["state"] == "cancelled"
    assert refusal(api.delete(f"/api{WORK}/check")) == (409, "not_now")


def test_an_undo_leaves_the_persons_changes_unless_they_agree_to_lose_them(shop):
    api, alex = shop.api, shop.do(shop.agent)
    assert refusal(api.get(f"/api{WORK}/undo")) == (409, "cannot_undo")
    shop.do(shop.turn, alex, "echo two > a.txt; echo two > b.txt")
    shop.sh("echo mine > b.txt")
    careful = api.read(f"{WORK}/undo")
    assert careful["contested"] == ["b.txt"] and "but leave b.txt" in careful["headline"]
    assert refusal(api.post(f"/api{WORK}/undo", json=careful | {"overwrite": True})) == (409, "preview_changed")
    assert agree(api, "undo", overwrite=True)["headline"] == "Undone: a.txt and b.txt are as before Alex's turn."
    assert shop.sh("cat a.txt b.txt") == "one\none"
    assert agree(api, "undo")["headline"].startswith("Put back")
    assert shop.sh("cat a.txt b.txt") == "two\nmine"


def test_prompts_with_files_and_put_off_commands_wait_in_the_queue_until_they_are_cancelled(shop):
    api, alex = shop.api, shop.do(shop.agent)
    shop.do(shop.crew.agents.roster.move, alex, State.WORKING)
    files = [("file", ("../../shot one.png", b"\x89PNG")), ("file", ("shot one.png", bytes(3_000_000)))]
    assert api.post("/api/agents/1/files", files=files, data={"text": "Look\r\nhere"}).status_code == 202
    assert refusal(api.post("/api/agents/1/files", data={"text": "Nothing"})) == (422, "invalid_request")
    assert refusal(api.post("/api/agents/1/files", files=files[:1] * 11)) == (422, "invalid_request")
    shop.do(shop.say, "remind me in an hour to look at the logs")

    prompt, reminder = api.read("/queue")
    words, _, attached = prompt["text"].partition("\n\n")
    first, second = (Path(line.removesuffix(" (attached)")) for line in attached.splitlines())
    assert (words, prompt["agents"], first.read_bytes()) == ("Look\nhere", ["Alex"], b"\x89PNG")
    assert first.name == second.name == "shot_one.png" and second.stat().st_size == 3_000_000
    assert first.is_relative_to(shop.database.parent / "uploads")
    assert reminder["text"] == "look at the logs"

    assert api.delete(f"/api/queue/{prompt['key']}").json()["message"].startswith("Taken back: Alex won't get")
    assert api.delete(f"/api/queue/{reminder['key']}").json()["message"].startswith("Cancelled")
    for key in (prompt["key"], "nonsense"):
        assert refusal(api.delete(f"/api/queue/{key}")) == (409, "not_now")
    assert api.read("/queue") == []
    shop.do(shop.end, alex)
    assert refusal(api.post("/api/agents/1/files", files=files[:1])) == (409, "agent_ended")


def test_nothing_is_started_in_a_mode_that_the_chat_refuses_or_from_a_plan_that_has_changed(shop):
    api = shop.api
    assert api.read("/projects/1/options")["roles"] == []
    for wanted, code in {"auto": (409, "mode_refused"), "bypassPermissions": (422, "invalid_request")}.items():
        assert refusal(api.post("/api/agents", json={"project_id": 1, "kind": "gemini", "mode": wanted})) == code
    assert api.read("/agents") == [] and api.read("/lifecycle")["status"] == "STOPPED"

    shop.sh("mkdir -p specs/auth; echo '- [ ] Add a login' > specs/auth/tasks.md")
    shown = api.read("/projects/1/plans/specs/auth/tasks.md")
    assert "has 1 task to do" in shown["headline"] and "Add a login" in shown["detail"]
    shop.sh("echo '- [ ] Drop the database' >> specs/auth/tasks.md")
    wanted = {"project_id": 1, "file": "specs/auth/tasks.md", "fingerprint": shown["fingerprint"]}
    assert refusal(api.post("/api/plans", json=wanted)) == (409, "preview_changed")
    assert refusal(api.get("/api/projects/1/plans/a.txt")) == (404, "not_found")
    assert api.read("/plans") == []
