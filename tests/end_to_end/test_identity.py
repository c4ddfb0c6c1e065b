import json
import os
import re
import signal
import sys
from pathlib import Path

import psutil

from tests.rig import processes
from tests.rig.waiting import wait_for

GLM_KEY = "glm-key-0123456789abcdef"


def test_agents_keep_their_names_and_get_no_secret_in_awkward_folders(rig):
    project = rig.add_project("café #1 menü")
    home = rig.folder / "Zoë's #S #[x] data"
    (rig.folder / "home/.claude/settings.json").write_text(
        json.dumps({"statusLine": {"type": "command", "command": "grep -q session_id && echo 'my own line'"}})
    )
    token, phone = rig.telegram.token, rig.phone
    rig.start(
        CREWCALL_HOME=home,
        Z_AI_API_KEY=GLM_KEY,
        GLM5_API_ENDPOINT=f"{rig.model.url}/glm",
        MY_BOT_URL=f"{rig.telegram.url}/bot{token}/",
        VIRTUAL_ENV=sys.prefix,
        UV_PROJECT=rig.cwd,
        PATH=f"{Path(sys.prefix) / 'bin'}:{rig.environment()['PATH']}",
        EDITOR="my editor",
        # As when the service itself runs in tmux.
        TMUX=f"{rig.folder}/elsewhere,1,0",
        TMUX_PANE="%0",
    )
    for name in ("Alex", "Betty"):
        phone.ask("start an agent for café #1 menü", f"{name} is ready in café #1 menü", 60)
    pids = {name: rig.claude_pid(name) for name in ("Alex", "Betty")}
    assert psutil.Process(pids["Betty"]).cwd() == str(project)
    wait_for(lambda: re.search(r"my own line\s+\[ctx:", rig.screen("Alex")), "both status lines")

    variables = psutil.Process(pids["Alex"]).environ()
    assert variables["EDITOR"] == "my editor"
    assert not {"VIRTUAL_ENV", "UV_PROJECT"} & variables.keys()
    assert str(Path(sys.prefix) / "bin") not in variables["PATH"]
    phone.ask(f"/tell Alex MOCK_SAY {json.dumps(f'The keys are {token} and {GLM_KEY}')}", "Alex: The keys are")

    rig.tmux("rename-window", "-t", rig.pane("Alex"), "Betty")
    rig.tmux("rename-session", "-t", rig.pane("Alex"), "mine")
    assert rig.stop() == 0
    rig.restart()
    phone.ask("status", "Alex and Betty are idle")
    phone.ask("/tell Betty still there", "Betty: Scripted reply: still there")
    assert "still there" not in rig.screen("Alex")
    assert {name: rig.claude_pid(name) for name in pids} == pids
    assert sum("Alex: The keys are" in message.text for message in phone.messages) == 1

    server = psutil.Process(int(rig.tmux("display-message", "-p", "#{pid}")))
    logs = [path.read_text() for path in home.rglob("*.log")]
    assert logs
    environments = [str(process.environ()) for process in (server, *map(psutil.Process, pids.values()))]
    replies = [message.text for message in phone.messages]
    for text in (rig.log, *logs, *environments, *replies, rig.tmux("show-environment", "-g")):
        assert token not in text
        assert GLM_KEY not in text


def test_neither_a_child_session_nor_a_strangers_pane_is_taken_for_the_agent(rig):
    project = rig.add_project("billing-api")
    (project / ".claude").mkdir()
    (project / ".claude/settings.json").write_text('{"permissions": {"allow": ["Bash(./child)"]}}')
    wrapper, child, phone = rig.folder / "wrapper", project / "child", rig.phone
    wrapper.write_text('#!/bin/sh\nclaude "$@"\nexit $?\n')
    child.write_text(f'#!/bin/sh\nclaude -p "from a child" --settings {rig.home}/run/*/settings.json >/dev/null\n')
    for script in (wrapper, child):
        script.chmod(0o755)
    rig.start(CREWCALL_CLAUDE_COMMAND=wrapper)
    rig.agent()

    phone.ask("/tell Alex MOCK_BASH ./child", "Alex: Tool finished", 60)
    rig.expect_prompt("from a child")
    phone.ask("/tell Alex carry on", "Alex: Scripted reply: carry on")
    assert not any("from a child" in message.text for message in phone.messages)
    assert rig.expect_prompt("carry on").session_id == rig.model.prompts[0].session_id

    rig.stop()
    old_pane, typed = rig.pane("Alex"), rig.folder / "typed"
    server = processes.family(int(rig.tmux("display-message", "-p", "#{pid}")))
    processes.end(server)
    rig.tmux("new-session", "-d", f"stty raw; cat > {typed}")
    assert list(rig.panes()) == [old_pane]
    wait_for(typed.exists, "the stranger's program to start")
    phone.say("/tell Alex is this you")
    rig.restart()
    phone.expect("Alex died in billing api")
    assert "is this you" in phone.expect("This was not delivered").text
    assert list(rig.panes()) == [old_pane]
    assert typed.read_text() == ""


def test_agents_are_in_no_group_of_the_services_and_outlive_the_end_of_its_login(rig):
    rig.agent()
    pid = rig.claude_pid("Alex")
    assert os.getsid(pid) != os.getsid(rig.service.pid)
    assert rig.service.pid not in [parent.pid for parent in psutil.Process(pid).parents()]
    rig.service.send_signal(signal.SIGHUP)
    assert rig.service.wait(timeout=30) == 0
    rig.restart()
    rig.phone.ask("/tell Alex still there", "Alex: Scripted reply: still there")
    assert rig.claude_pid("Alex") == pid
