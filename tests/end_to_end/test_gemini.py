"""Gemini CLI is slow to start, so one agent lives through all of this."""

import json
import re

from bridge.demo.sandbox import API_KEY, bundled_claude
from tests.rig.waiting import wait_for
from tests.rig.web import Api


def test_a_day_with_gemini_on_a_machine_that_has_nothing_else(rig):
    own, phone = rig.add_kind("gemini").folder, rig.phone
    settings, project = (own / "settings.json").read_text(), rig.add_project("zephyr")
    rig.start(CREWCALL_CLAUDE_COMMAND=rig.cwd / "claude", CREWCALL_HTTP="true", CREWCALL_PORT=0)
    phone.ask("start a Claude agent for zephyr", "Claude Code is not installed")
    phone.ask("start an agent for zephyr", "Betty is ready in zephyr, on Gemini CLI.", 120)
    rig.remember_processes()
    assert json.loads((rig.home / ".claude/agent-coordinator/runtime/state.json").read_text())["agent_kinds"] == {
        "Betty": "gemini"
    }
    with Api(rig) as api:
        assert [agent["kind"] for agent in api.read("/agents")] == ["gemini"]
        assert api.post("/api/agents", json={"project_id": 1, "kind": "cursor"}).status_code in (400, 422)

    # Gemini would join these into one prompt, attach the file twice, and fold the long one.
    long = "\n".join(f"Line {number} of it." for number in range(99))
    phone.say("/tell Betty MOCK_HOLD first")
    rig.expect_prompt("MOCK_HOLD first")
    for words in ("see @README.md and @property", str(project / "README.md"), long):
        phone.say(f"/tell Betty {words}")
    phone.ask("status", "Betty (zephyr, on Gemini CLI) has been working")
    rig.crash()
    rig.model.release("first")
    rig.restart()
    phone.expect("Released first.")
    phone.expect("Scripted reply: Line 0 of it.")
    assert rig.heard()[1:] == ["see \\@README.md and @property", f"> {project}/README.md", long]

    asked = phone.ask("/tell Betty MOCK_BASH env > seen", "wants to run")
    rig.crash()
    phone.tap(asked, "Allow", wait=False)
    rig.restart()
    phone.expect("Tool finished")
    seen = (project / "seen").read_text()
    assert "GEMINI_API_KEY" in seen
    assert not any(secret in seen for secret in (API_KEY, rig.telegram.token, api.token))

    # One reply asks for two things. The desk allows the first, and a late tap must not reach the second.
    first = phone.ask("/tell Betty MOCK_TWO", "touch one.txt")
    rig.press("Betty", "1")
    second = phone.expect("touch two.txt")
    phone.tap(first, "Allow")
    phone.ask("no, use the other folder", "will get your reason", reply_to=second)
    assert "touch two.txt" in rig.expect_prompt("use the other folder").prompt
    assert [file.name for file in project.glob("*.txt")] == ["one.txt"]
    phone.expect("Scripted reply: I refused")

    write = json.dumps({"file_path": "notes.md", "content": "".join(f"{n} notes\n" for n in range(80))})
    phone.ask(f"/tell Betty MOCK_TOOL Write {write}", "+79 notes")
    phone.ask("allow it", "Tool finished")
    assert (project / "notes.md").exists()

    phone.ask("/tell Betty MOCK_ASK2", "Which colour?")
    sizes = phone.ask("the second one", "Which sizes?")
    phone.ask("2 of each", '{"0":"Green","1":"2 of each"}', reply_to=sizes)

    phone.ask("/tell Betty MOCK_BASH touch never", "touch never")
    phone.ask("interrupt Betty", "Betty is interrupted")
    phone.ask("switch Betty to Opus", "There are: auto, pro")
    phone.ask("switch Betty to gemini 2.5 pro", "Betty is now on gemini-2.5-pro")
    phone.ask("/mode Betty auto", "Gemini CLI has no auto mode")
    phone.ask("/mode Betty accept edits", "Betty is in accept edits mode")
    phone.ask("/tell Betty hello MOCK_TOKENS 400000", "Scripted reply: hello")
    assert rig.model.prompts[-1].model == "gemini-2.5-pro"
    phone.ask("/context Betty", "38 percent")
    phone.ask("compact Betty", "is compacted")
    assert "run `gemini`" in phone.ask("/tell Betty MOCK_ERROR 401", "Gemini CLI's log-in was refused").text

    (rig.cwd / "claude").symlink_to(bundled_claude())
    stopped = phone.ask("/tell Betty MOCK_ERROR 429 then finish the report", "Usage limit reached")
    assert list(rig.panes().values()) == ["Betty"]
    rig.model.reply_with(lambda prompt: "Taken over." if "Betty's work" in prompt.prompt else None)
    phone.tap(stopped, "Hand over to Claude Code")
    phone.expect(re.compile(r"is ready in zephyr, on Claude Code"), 120)
    assert "then finish the report" in rig.expect_prompt("Betty's work").prompt

    phone.ask("/kill Betty", "Betty has ended")
    wait_for(lambda: not list((rig.home / "run/gemini").glob("*/home")), "its home to be removed")
    assert (own / "settings.json").read_text() == settings and list(own.glob("tmp/*/chats/*.jsonl"))
    assert not (project / "never").exists() and "at the terminal." not in str(phone).replace("nswered at the term", "")
    assert "Traceback" not in rig.log
