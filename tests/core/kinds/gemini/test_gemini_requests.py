"""A request is reported, and so can be answered, only while its own dialog is on the screen."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from core.hosts.mailbox import HookCall
from core.kinds import reports
from core.kinds.gemini.decoder import Cursor, Decoder, Evidence
from core.kinds.gemini.input_box import shows_copies, shows_exactly, text_before
from core.kinds.gemini.requests import is_shown, read_ask
from core.kinds.gemini.screen import read_screen
from core.kinds.kind import Session
from core.kinds.timeline import Unread

RULE = "─" * 60


def dialog(*inset, heading="? Shell  x", question="Allow execution of [Shell]?"):
    framed = [f"╭{RULE}╮", *(f"│ {line} │" for line in inset), f"╰{RULE}╯"]
    lines = [heading, *framed, question, "", "● 1. Allow once", "  2. No, suggest changes (esc)"]
    return read_screen("\n".join([f"╭{RULE}╮", *(f"│ {line} │" for line in lines), f"╰{RULE}╯"]), "✋")


def box(draft="  Type your message or @path/to/file", above="", mark=">"):
    return read_screen(f"{above}\n{RULE}\n Shift+Tab to accept edits\n{RULE}\n {mark} {draft}\n{RULE}\n footer", "◇")


def running(command):
    return {"details": {"type": "exec", "command": command}}


class Followed:
    def __init__(self):
        self.session, self.now = Session("Alex", "tag", Path("/work"), None, 7, "s", None, {}, False), 100.0

    def read(self, screen=None, *hooks, pid=7):
        self.now += 1
        calls = [HookCall(f"{event}.{pid}.{n}", self.now, json.dumps(body)) for n, (event, body) in enumerate(hooks)]
        evidence = Evidence(screen, self.now, Unread([], calls))
        batch = Decoder(self.session, Cursor.of(self.session.cursor), evidence, Path("/chats")).decode()
        self.session = replace(self.session, cursor=batch.cursor)
        return [report for report in batch.reports if isinstance(report, reports.Asked)]

    def asks_to_run(self, *commands, pid=7):
        tools = [("PreToolUse", {"tool_name": "run_shell_command", "tool_input": {"command": one}}) for one in commands]
        assert not self.read(None, *tools, *(("Notification", running(one)) for one in commands), pid=pid)

    @property
    def asking(self):
        return Cursor.of(self.session.cursor).turn.asking


@pytest.mark.parametrize(
    ("command", "shown", "fits"),
    [
        ("rm -r build", ["rm -r", "build"], True),
        ("rm -r build", ["rm -r build dist"], False),
        ("ls; rm -r build", ["rm -r build"], False),
        ("ls\nrm -r build", ["... first 1 line hidden (Ctrl+O to show) ...", "rm -r build"], True),
        ("ls", [], False),
    ],
)
def test_a_command_fits_only_its_own_dialog(command, shown, fits):
    assert is_shown(running(command), dialog(*shown).dialog) is fits


def test_always_is_offered_only_if_the_dialog_has_it_and_names_each_program_once():
    details = {"type": "exec", "command": "ls; ls > a", "rootCommand": "ls, ls, redirection (>)"}
    assert read_ask({"details": details, "options": ["Allow once"]}).rules == ()
    assert read_ask({"details": details, "options": ["Allow for this session"]}).rules[0].prefixes == ("ls",)


def test_two_changes_to_one_file_are_told_apart_and_an_unknown_sort_fits_nothing():
    shown = dialog("1 - old", "1 + new", heading="? Edit  a.py: old => new", question="Apply this change?").dialog
    edit = {"type": "edit", "fileName": "a.py", "fileDiff": "@@ -1 +1 @@\n-old\n+new\n"}
    assert is_shown({"details": edit}, shown)
    for other in ({"fileDiff": "@@ -1 +1 @@\n-old\n+other\n"}, {"fileName": "b.py"}, {"type": "sandbox_expansion"}):
        assert not is_shown({"details": edit | other}, shown)


def test_what_an_agent_prints_is_neither_a_dialog_nor_the_box():
    printed = "\n".join(f"  {line}" for line in dialog("ls").text.splitlines())
    assert box(above=printed).dialog is None and box(above=printed).draft == ""
    assert read_screen(f"{box().text}\n{dialog('ls').text}").draft is None


def test_requests_of_one_reply_come_one_at_a_time_in_the_order_of_their_dialogs():
    agent = Followed()
    agent.asks_to_run("touch b", "touch a")
    [first] = agent.read(dialog("touch a"))
    assert first.payload["details"]["command"] == "touch a" and not agent.read(dialog("touch a"))
    [second] = agent.read(dialog("touch b"))
    assert agent.asking == second.key != first.key
    assert not agent.read(box()) and agent.asking is None


def test_a_dialog_that_shows_before_its_turn_is_waited_out_or_else_asked_again():
    one, two = (dialog(f"touch {n}", heading=f"? Shell  touch {n}   {n} of 2") for n in (1, 2))
    for looks, commands in (([two, one, two], [1, 2]), ([two, two, one, two], [2, 1, 2])):
        agent = Followed()
        agent.asks_to_run("touch 2", "touch 1")
        asked = [report for screen in looks for report in agent.read(screen)]
        assert [report.payload["details"]["command"] for report in asked] == [f"touch {n}" for n in commands]
        assert len({report.key for report in asked}) == len(asked)


def test_the_same_command_asked_again_is_another_request():
    agent = Followed()
    agent.asks_to_run("git push", "git push")
    [first] = agent.read(dialog("git push", heading="? Shell  git push   1 of 2"))
    [second] = agent.read(dialog("git push", heading="? Shell  git push   2 of 2"))
    agent.asks_to_run("git push")
    assert agent.asking is None
    [third] = agent.read(dialog("git push"))
    assert len({first.key, second.key, third.key}) == 3


def test_nothing_is_reported_for_a_dialog_that_fits_two_commands_or_for_another_gemini():
    agent = Followed()
    agent.asks_to_run("rm -r a b", "rm -r ab")
    assert not agent.read(dialog("rm -r ab"))
    agent.asks_to_run("ls", pid=8)
    assert not agent.read(dialog("ls"))


def test_a_prompt_is_known_alone_behind_keys_from_the_desk_and_pasted_twice():
    assert shows_exactly(box("run it"), "run it") and not shows_exactly(box("run it", mark="!"), "run it")
    assert not shows_exactly(box("¤run it"), "run it") and text_before(box("¤run it"), "run it") == "¤"
    assert shows_copies(box("run it run it"), "run it") and not shows_copies(box("run it now"), "run it")
    assert shows_copies(box("[Pasted Text: 7 lines][Pasted Text: 7 lines #2]"), "a\n" * 6 + "a")
    assert not shows_copies(box("[Pasted Text: 9 lines]"), "a\n" * 6 + "a")
