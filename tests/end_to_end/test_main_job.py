import re

from tests.rig.recordings import SAMPLES
from tests.rig.waiting import wait_for


def test_a_voice_note_starts_an_agent_that_is_told_checked_and_ended(rig):
    project = rig.add_project("billing-api")
    rig.fork_server = None
    rig.start()
    phone = rig.phone

    phone.send_voice(SAMPLES / "create-billing-api.ogg")
    ready = phone.expect("Alex is ready in billing api", timeout=90)
    assert "start an agent" in ready.text.lower()
    assert rig.tmux("display-message", "-p", "-t", rig.pane("Alex"), "#{pane_current_path}").strip() == str(project)
    phone.ask("check context for Alex", "no context reading yet")

    told = phone.say("Tell Alex to run the tests MOCK_TOKENS 180000")
    phone.expect("Alex: Scripted reply: run the tests")
    assert [prompt.prompt.strip() for prompt in rig.model.prompts] == ["run the tests MOCK_TOKENS 180000"]
    wait_for(lambda: told.reactions == ["👍"], "a reaction on the message")

    phone.expect_context("Alex", "Alex has used 45 percent, 220 thousand tokens left")
    wait_for(lambda: "[ctx: 45% used, 220k remaining]" in rig.screen("Alex"), "the status line")
    status = phone.ask("status", re.compile(r"^Alex is idle"))
    report = rig.cli("say", "status").stdout
    assert "Status: ACTIVE" in report and "Completed: 1" in report and "Completed" not in status.text

    phone.send_voice(SAMPLES / "kill-alex.ogg")
    question = phone.expect("Kill Alex?", timeout=60)
    assert rig.pane("Alex")
    phone.tap(question, "Yes")
    phone.expect("Alex has ended")
    wait_for(lambda: rig.pane("Alex") is None, "the pane to close")
    assert not rig.telegram.refused
