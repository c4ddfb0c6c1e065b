"""What the contract leaves open, against the real Codex."""

import asyncio
import json
import sys
from dataclasses import replace

import pytest

from core.errors import Refused, ToolUnusable
from core.hosts import Tmux
from core.hosts.local import LocalHost
from core.kinds import reports
from core.kinds.codex.driver import Codex
from core.kinds.codex.terminal import Terminal
from core.kinds.kind import Held, Hold, Mode
from core.kinds.request import Outcome
from tests.core.kinds.test_contract import Driven
from tests.rig import form_server
from tests.rig.waiting import wait_for

pytestmark = pytest.mark.anyio
OWN_ADDITIONS = """
[[hooks.UserPromptSubmit]]
hooks = [{{type = "command", command = "! grep -q password || {{ echo No passwords. >&2; exit 2; }}"}}]

[mcp_servers.garden]
command = {python}
args = [{server}]
"""


class Killed(Exception):
    pass


def killed(step):
    raise Killed


@pytest.fixture
async def agent(rig):
    agent = Driven(rig, "codex")
    await agent.kind.listen(lambda tag: None)
    yield agent
    agent.kind.close()


async def test_a_prompt_that_a_crash_cut_short_arrives_once(agent, rig):
    await agent.start()
    with pytest.raises(Killed):
        await agent.kind.deliver(agent.session, "never sent", killed)
    await agent.kind.deliver_again(agent.session, "never sent")
    await agent.next(reports.TurnEnded)

    # As if the service had died before it could note the server's answer.
    note = rig.folder / "run/codex/tag/sending.json"
    note.write_text(json.dumps(json.loads(note.read_text()) | {"turn": None}))
    await agent.kind.deliver_again(agent.session, "never sent")
    await agent.say("half a pair \ud83d")
    await agent.next(reports.TurnEnded)
    assert rig.heard() == ["never sent", "half a pair ?"]

    rig.type_at_desk("Alex", "a draft", enter=False)
    await asyncio.to_thread(wait_for, lambda: "a draft" in rig.box("Alex"), "the draft")
    await agent.say("past the draft")
    await agent.next(reports.TurnEnded)
    await agent.until_it_is("idle")
    with pytest.raises(Held, match=Hold.DRAFT):
        await agent.kind.deliver(agent.session, "/clear", lambda step: True)
    assert rig.box("Alex") == "› a draft"

    await agent.kind.leave_note(agent.session, "Your edit was undone.")
    rig.model.reply_with(lambda prompt: f"Noted: {'Your edit was undone.' in str(prompt.body['input'])}")
    await agent.kind.switch_mode(agent.session, Mode.ACCEPT_EDITS)
    assert (await agent.kind.screen(agent.session)).permission_mode == Mode.ACCEPT_EDITS
    await agent.say("go on")
    assert (await agent.next(reports.TurnEnded)).text == "Noted: True"
    assert "trust_level" not in agent.adapter.configuration.read_text()


async def test_a_command_is_entered_again_when_the_terminal_is_late_to_learn_that_the_turn_is_over(agent, rig):
    def end_the_turn_once_refused():
        wait_for(lambda: "'/clear' is disabled" in rig.screen("Alex"), "the refusal")
        rig.model.release("first")

    await agent.start()
    before = agent.session.id
    await agent.say("MOCK_HOLD first")
    await asyncio.to_thread(wait_for, lambda: "MOCK_HOLD first" in rig.screen("Alex") and rig.heard(), "the turn")
    # The driver would wait for the server, which is as busy as the terminal here.
    clearing = Terminal(agent.tmux, agent.session.pane).run_command("/clear", lambda step: True)
    assert (await asyncio.gather(clearing, asyncio.to_thread(end_the_turn_once_refused)))[0]
    while agent.session.id == before:
        await agent.next(reports.SessionStarted)


async def test_the_persons_own_hooks_and_mcp_servers_apply(agent, rig):
    with agent.adapter.configuration.open("a") as own:
        own.write(OWN_ADDITIONS.format(python=json.dumps(sys.executable), server=json.dumps(form_server.__file__)))

    def review_hooks():
        wait_for(lambda: rig.pane("Alex") and "Trust all and continue" in rig.screen("Alex"), "Codex's question")
        wait_for(lambda: "› 2. Trust all" in rig.screen("Alex") or rig.press("Alex", "2"), "the choice")
        rig.press("Alex", "Enter")

    await asyncio.gather(agent.start(), asyncio.to_thread(review_hooks))
    await agent.say("my password is here")
    refused = await agent.next(reports.PromptRefused, reports.TurnEnded)
    assert (refused.text, refused.reason, rig.heard()) == ("my password is here", "No passwords.", [])

    await agent.say('MOCK_TOOL mcp__garden__ask {"properties": {"flower": {"type": "string"}}}')
    request = await agent.request()
    assert (request.action, request.target) == ("use", "garden ask") and "flower" in request.particulars
    assert await agent.kind.answer(agent.session, replace(request, outcome=Outcome.ALLOWED)) is Outcome.ALLOWED
    # A form with fields is left to the terminal.
    await asyncio.to_thread(wait_for, lambda: "Which flower?" in rig.screen("Alex"), "the form")
    await agent.until_it_is("waiting")
    assert (await agent.kind.screen(agent.session)).has_dialog
    assert await agent.kind.interrupt(agent.session, is_stopping=False) is True


async def test_one_answer_is_given_and_a_missing_log_in_is_named(agent, rig):
    assert (await agent.kind.examine()).startswith("0.177.3, logged in") and not agent.kind.caveat
    assert (await agent.kind.ask_once("Is it done?", "Judge.", "haiku", rig.cwd, 60)).strip().endswith("Is it done?")
    assert rig.model.prompts[0].model.startswith("gpt")
    (agent.adapter.folder / "auth.json").unlink()
    with pytest.raises(ToolUnusable, match=r"not logged in.*codex login"):
        await agent.kind.examine()
    with pytest.raises(Refused, match=r"not logged in.*codex login"):
        await agent.start()


async def test_a_missing_or_untested_version_is_named_with_its_cure(tmp_path):
    program = tmp_path / "codex"
    kind = Codex(Tmux(LocalHost({"PATH": "/usr/bin:/bin"})), tmp_path, [str(program)])
    assert not await kind.is_installed()
    with pytest.raises(ToolUnusable, match=r"not installed.*npm install -g @openai/codex"):
        await kind.check()
    program.write_text("#!/bin/sh\necho codex-cli 0.200.1\n")
    program.chmod(0o700)
    assert await kind.check() == "0.200.1"
    assert "0.200.1 is untested" in kind.caveat and "@openai/codex@0.177.3" in kind.caveat
