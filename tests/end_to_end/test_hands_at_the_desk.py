"""Someone is at the terminal while prompts come from the phone."""

import json
import os
import random
import shlex
import signal
import threading

from bridge.demo import sandbox
from bridge.demo.script import Reply, text
from tests.rig.waiting import wait_for


def test_keys_typed_as_a_prompt_is_pasted_never_join_it_or_make_it_a_command(rig):
    phone, chance = rig.phone, random.Random(1)
    pane = rig.pane(rig.agent())
    sent = []
    for number, key in enumerate(["!", "x", "!", " ", "é", "!", "/", "x"]):
        sent.append(words := f"touch ran-{number}" + "\nand more" * 8 * (number % 2))
        typist = threading.Timer(chance.uniform(0, 0.08), rig.tmux, ["send-keys", "-t", pane, "-l", key])
        typist.start()
        phone.ask(f"/tell Alex {words}", f"Scripted reply: touch ran-{number}", 40)
        typist.join()
        rig.press("Alex", "C-u", "C-u")
    assert rig.heard() == sent
    assert not list(rig.projects.glob("*/ran-*"))


def test_a_prompt_waits_for_a_typist_and_loses_no_draft(rig):
    phone = rig.phone
    rig.agent()
    rig.press("Alex", "a")
    wait_for(lambda: rig.box("Alex") == "❯ a", "the first key")
    phone.say("tell Alex after the pause")

    pane = rig.pane("Alex")

    def keep_typing():
        rig.tmux("send-keys", "-t", pane, "a")
        return any("Someone is typing" in message.text for message in phone.messages)

    wait_for(keep_typing, "the bot to say why it waits")
    assert rig.heard() == []
    phone.expect("Scripted reply: after the pause")
    wait_for(lambda: rig.box("Alex").startswith("❯ aa"), "the draft to be back")
    rig.press("Alex", "C-u")

    rig.type_at_desk("Alex", "!touch mine", enter=False)
    wait_for(lambda: rig.box("Alex") == "! touch mine", "shell mode")
    phone.ask("tell Alex beside a command", "Scripted reply: beside a command")
    wait_for(lambda: rig.box("Alex") == "! touch mine", "the command to be back")
    rig.press("Alex", "C-u", "C-u")

    for draft, keys in (("first draft", ["C-s"]), ("second draft", [])):
        rig.type_at_desk("Alex", draft, enter=False)
        wait_for(lambda draft=draft: rig.box("Alex") == f"❯ {draft}", draft)
        rig.press("Alex", *keys)
    phone.ask("tell Alex beside a stash", "a draft that I can't stash")
    assert rig.box("Alex") == "❯ second draft"
    rig.press("Alex", "C-u")
    phone.expect("Scripted reply: beside a stash")
    wait_for(lambda: rig.box("Alex") == "❯ first draft", "the stash to be back")
    assert rig.heard() == ["after the pause", "beside a command", "beside a stash"]


def test_only_the_agents_own_box_is_typed_into(rig):
    phone = rig.phone
    rig.model.reply_with(
        lambda prompt: Reply([text("Hello,\nall.")], hold="sub") if prompt.prompt == "Say hello" else None
    )
    rig.agent()
    phone.tap(phone.ask("show me Alex's screen", "Alex's screen"), "←")
    rig.press("Alex", "Left")
    phone.ask("tell Alex MOCK_AGENT", "Alex: Tool finished")

    def shows(words, *keys):
        rig.press("Alex", *keys)
        wait_for(lambda: words in rig.screen("Alex"), words)

    shows("❯ ● main", "Down")
    shows("❯ ◯ general-purpose", "Down")
    shows("Message @general-purpose", "Enter")
    phone.ask("tell Alex for the main agent", "holding your message")
    shows("❯ ◯ main", "Up")
    shows("● main", "Enter")
    rig.model.release("sub")
    phone.expect("Scripted reply: for the main agent", 40)
    assert len({prompt.session_id for prompt in rig.model.prompts}) == 1


def test_nothing_is_typed_into_the_list_of_sessions(rig):
    """An adopted session, or one that the release started, still has the list behind ←."""
    launcher = rig.folder / "with-agent-view"
    launcher.write_text(
        f"""#!/bin/sh
for word; do case $word in */settings.json) sed -i.old '/disableAgentView/d' "$word" ;; esac; done
exec {shlex.quote(str(sandbox.bundled_claude()))} "$@"
"""
    )
    launcher.chmod(0o755)
    rig.add_project("billing-api")
    rig.start(CREWCALL_CLAUDE_COMMAND=launcher)
    rig.agent()
    rig.phone.ask("tell Alex hello", "Scripted reply: hello")
    rig.press("Alex", "Left")
    wait_for(lambda: "describe a task for a new session" in rig.screen("Alex"), "the list")

    def background_sessions():
        notes = [json.loads(path.read_text() or "{}") for path in rig.folder.glob("home/.claude/sessions/*.json")]
        return [note["pid"] for note in notes if note.get("kind") == "bg"]

    wait_for(background_sessions, "the conversation to move")
    assert "not for the list" in rig.phone.ask("tell Alex not for the list", "moved to Claude Code's background").text
    assert rig.heard() == ["hello"]


def test_a_prompt_waits_out_a_stopped_tmux_and_arrives_once(rig):
    phone = rig.phone
    rig.agent()
    server = int(rig.tmux("display-message", "-p", "#{pid}"))
    os.kill(server, signal.SIGSTOP)
    try:
        phone.say("tell Alex first")
        phone.say("tell Alex second")
        phone.expect("Alex's terminal is not responding", 40)
        phone.ask("status", "Alex is idle")
    finally:
        os.kill(server, signal.SIGCONT)
    phone.expect("Scripted reply: second", 40)
    assert rig.heard() == ["first", "second"]
