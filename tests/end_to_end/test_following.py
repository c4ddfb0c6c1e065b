import io
import json
import re

from PIL import Image

from tests.rig.waiting import wait_for


def says(text):
    return f"MOCK_SAY {json.dumps(text)}"


def test_answers_come_whole_once_each_and_errors_are_named(rig):
    phone = rig.phone
    rig.agent()
    phone.ask("what did Alex say", "hasn't said anything")

    markdown = "## Result\n\nI fixed **two** bugs in `src/auth/login.py`.\n\n```py\nif a < b: pass\n```"
    answer = phone.ask(f"tell Alex {says(markdown)}", "if a < b: pass")
    assert answer.text.startswith("Alex:\n\nResult\n") and answer.text.count("I fixed two bugs") == 1
    assert "<b>two</b>" in answer.html
    assert phone.ask("what did Alex say", "if a < b").text == answer.text

    for _ in range(2):
        phone.ask(f"tell Alex {says('Done.')}", "Alex: Done.")
    phone.ask("tell Alex MOCK_MULTI", "First block.\n\nSecond block.")
    assert len(phone.ask("tell Alex MOCK_LONG 20000", "Alex: Point 1").file) == 20000

    rig.type_at_desk("Alex", says("Typed at the desk."))
    # Nobody is attached to see the answer.
    phone.expect("Alex: Typed at the desk.")
    asked_for = len(phone.messages)
    failure = phone.ask("tell Alex MOCK_ERROR 429", "Alex hit a usage or rate limit")
    assert phone.messages[asked_for:] == [failure]
    assert sum("Typed at the desk." in message.text for message in phone.messages) == 1
    phone.tap(failure, "Try again")
    phone.expect("Scripted reply: Please continue.")
    assert "claude auth login" in phone.ask("tell Alex MOCK_ERROR 401", "log-in was refused").text
    phone.ask("tell Alex MOCK_ERROR 529", "overloaded")
    assert sum(message.text == "Alex: Done." for message in phone.messages) == 2
    wait_for(lambda: "Cost so far: $0.00" not in phone.ask("usage", "Cost so far: $").text, "the status line's cost")


def test_a_long_turn_has_one_quiet_message_and_can_be_interrupted(rig):
    phone = rig.phone
    rig.add_project("billing-api")
    rig.start(CREWCALL_PROGRESS_AFTER=1)
    rig.agent()
    phone.ask("interrupt Alex", "wasn't working")

    progress = phone.ask("tell Alex MOCK_HOLD first", "Alex is working")
    assert progress.silent
    phone.ask("stop Alex", "Alex is interrupted")
    wait_for(lambda: progress.text.startswith("Alex worked for"), "the message to be edited")
    assert sum(" work" in message.text and "wasn't" not in message.text for message in phone.messages) == 1
    phone.ask("tell Alex carry on", "Alex: Scripted reply: carry on")

    phone.ask("tell Alex MOCK_HOLD second", "Alex is working")
    queued = phone.say("tell Alex and then this")
    wait_for(lambda: queued.reactions == ["👍"], "the receipt")
    rig.press("Alex", "Up")
    assert "and then this" in phone.expect("took that prompt back out of the queue").text
    rig.press("Alex", "C-u", "Escape")
    wait_for(lambda: phone.ask("status", "Alex").text.startswith("Alex is idle"), "Escape to be noticed")
    phone.ask("tell Alex and again", "Alex: Scripted reply: and again")


def test_compact_clear_model_and_resume_keep_the_name_and_follow_the_conversation(rig):
    phone = rig.phone
    rig.agent()
    assert "Not enough messages" in phone.ask("compact Alex", "was not compacted").text
    phone.ask("tell Alex remember the first thing", "Scripted reply")
    phone.ask("compact Alex", "conversation is compacted")
    phone.expect_context("Alex", "no context reading yet")

    phone.ask("tell Alex after compacting", "Scripted reply")
    phone.ask("switch Alex to Sonnet", "Alex is now on Sonnet")
    assert "Haiku" in phone.ask("/model Alex gpt", "no such model").text
    phone.ask("tell Alex which model", "Scripted reply")
    assert "sonnet" in rig.model.prompts[-1].model
    assert not any("sonnet" in path.read_text() for path in rig.folder.glob("*/.claude/settings.json"))

    first_session = rig.model.prompts[-1].session_id
    phone.tap(phone.ask("clear Alex", "Clear Alex?"), "Yes")
    phone.expect("fresh start")
    phone.ask("what did Alex say", "hasn't said anything")
    phone.ask("tell Alex second conversation", "Scripted reply")
    rig.type_at_desk("Alex", "/clear")
    wait_for(lambda: "second conversation" not in rig.screen("Alex"), "the screen to clear")
    answer = phone.ask("tell Alex third conversation MOCK_TOKENS 100000", "Scripted reply")
    third_session = rig.model.prompts[-1].session_id
    assert len({first_session, rig.model.prompts[-2].session_id, third_session}) == 3
    phone.expect_context("Alex", "Alex has used 25 percent")

    phone.ask("kill Alex", "Alex has ended")
    ended = phone.ask("one more thing", "Alex has ended, so that was not sent", reply_to=answer)
    phone.tap(ended, "Resume")
    phone.expect("Alex is ready in billing api, with the conversation as it was")
    phone.ask("what did Alex say", "third conversation")
    phone.ask("tell Alex welcome back", "Scripted reply: welcome back")
    assert rig.model.prompts[-1].session_id == third_session


def test_the_screen_is_a_picture_whose_keys_work_an_unknown_dialog_but_never_approve(rig):
    phone = rig.phone
    rig.agent()
    picture = phone.ask("/cc Alex /theme", "This is the screen")
    assert picture.kind == "photo"
    assert len(Image.open(io.BytesIO(picture.file)).convert("RGB").getcolors(1 << 24)) > 20
    phone.ask("tell Alex after the dialog", "holding your message")

    before = picture.file
    phone.tap(picture, "↓")
    wait_for(lambda: picture.file != before, "a new picture")
    assert re.search("❯ +Light mode", rig.screen("Alex"))
    phone.tap(picture, "Escape")
    phone.expect("Scripted reply: after the dialog")

    idle = phone.ask("show me Alex's screen", "Alex's screen")
    phone.ask("tell Alex MOCK_BASH touch never", "wants to run")
    phone.tap(idle, "Enter")
    phone.expect("has a request open")
    phone.ask("deny", "Tool finished")
    phone.tap(idle, "Enter")
    phone.expect("I didn't press Enter")
    assert not (rig.projects / "billing-api/never").exists()


def test_diff_sums_up_and_attaches_the_patch_without_touching_the_index(rig):
    project = rig.add_project("billing-api")
    rig.agent()
    rig.phone.ask("what has Alex changed", "no uncommitted changes")
    (project / "README.md").write_text("changed\n")
    (project / "new é.py").write_text("a = 1\nb = 2\n")
    (project / ".git/info/exclude").write_text("ignored\n")
    (project / "ignored").write_text("not shown\n")
    before = rig.git(project, "status", "--porcelain")

    changes = rig.phone.ask("what has Alex changed", "2 files changed where Alex works: 3 lines added, 1 removed.")
    assert "new é.py +2 −0" in changes.text
    assert b"+changed" in changes.file
    assert b"+b = 2" in changes.file
    assert rig.git(project, "status", "--porcelain") == before
