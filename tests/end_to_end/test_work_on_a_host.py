"""Agents, files, landing, plans, teammates and adoption on another machine, which shares no folder with this one."""

import contextlib
import json
import os
import re
import stat
from pathlib import Path

import psutil

from bridge.demo.script import Reply, tool
from tests.rig.forge import SITE, Forge
from tests.rig.glm import Answer, tool_call
from tests.rig.rig import READY, START_UP_SECONDS
from tests.rig.waiting import wait_for

ONLY_HERE = "a-value-from-the-laptops-environment"
# It notes each time that it is reached, and waits while the gate is shut.
GATE = "echo >> ~/reached; while [ -e ~/shut ]; do sleep 0.1; done"


def start(rig, glm, **settings):
    """With every secret set, and with no agent's program on this machine."""
    rig.start(**glm.settings, MY_OWN=ONLY_HERE, CREWCALL_CLAUDE_COMMAND=rig.folder / "no/claude", **settings)


def agent(rig, words):
    return READY.search(rig.phone.ask(words, READY, START_UP_SECONDS).text)[1]


def cut_link(rig, host):
    before = len(rig.log)
    host.link.cut()
    wait_for(lambda: "build is out of reach" in rig.log[before:], "the link to be lost")


def attached(prompt):
    return re.findall(r"(\S+) \(attached\)", prompt.prompt)


def assert_nothing_of_ours_is_there(rig, glm, host):
    places = {}
    for process in host.processes():
        with contextlib.suppress(psutil.Error):
            places[str(process)] = str([process.cmdline(), process.environ()]).encode()
    assert any(b"'PATH': " in seen for seen in places.values())
    for top in map(host.path, (host.home, "/tmp", "/var/tmp")):
        for file in (Path(folder, name) for folder, _, names in os.walk(top) for name in names):
            with contextlib.suppress(FileNotFoundError):
                # An agent's program may be mounted there from this machine.
                if stat.S_ISREG((found := file.lstat()).st_mode) and found.st_size < 50_000_000:
                    places[str(file)] = file.read_bytes()
    assert any(name.endswith("report.sh") for name in places)
    ours = [rig.telegram.token.partition(":")[2], glm.key, ONLY_HERE, str(rig.folder)]
    assert [(place, word) for place, content in places.items() for word in ours if word.encode() in content] == []


def test_each_kind_asks_shows_its_screen_and_gets_files_and_no_secret_goes_with_it(rig, glm):
    phone, host = rig.phone, rig.make_host()
    project = host.add_project("zephyr")
    for kind in ("codex", "gemini"):
        host.add_kind(kind, rig.model).trust(project)
    assert rig.cli("host", "add", "build", host.destination, "--root", str(host.projects)).returncode == 0
    start(rig, glm, CREWCALL_HEALTH_INTERVAL=1)

    names = [agent(rig, f"start a {kind} agent for zephyr") for kind in ("claude", "codex", "gemini")]
    for name in names:
        phone.tap(phone.ask(f"tell {name} MOCK_BASH touch {name}.txt", f"{name} wants to run"), "Allow")
        phone.expect(f"{name}: Tool finished")
        assert host.exists(project / f"{name}.txt")
        assert phone.ask(f"show {name}'s screen", f"{name}'s screen").kind == "photo"
    phone.ask(f'tell Alex MOCK_SAY "It is {host.environment["GEMINI_API_KEY"]}."', "Alex: It is [secret].")
    phone.ask("start an agent for zephyr on GLM", "The Z.ai key never leaves")

    cut_link(rig, host)
    for name in names:
        phone.send_document(name.encode() * 50_000, caption=f"tell {name} read {name}'s log", file_name="app.log")
    phone.ask("show Alex's screen", "build")
    host.link.mend()
    for name in names:
        phone.expect(f"{name}: Scripted reply: read", START_UP_SECONDS)
        (path,) = attached(rig.expect_prompt(f"read {name}'s log"))
        assert host.read(path) == name * 50_000 and not Path(path).exists()
    (path,) = attached(rig.expect_prompt("read Alex's log"))
    reading = json.dumps({"file_path": path, "limit": 1, "offset": 2})
    phone.ask(f"tell Alex MOCK_TOOL Read {reading}", "Alex: Tool finished")

    assert phone.ask("send me Alex's README.md", "Alex's README.md").file == b"# zephyr\n"
    (rig.folder / "private.txt").write_text("private")
    host.run("ln", "-s", rig.folder / "private.txt", project / "link.txt")
    for wanted in ("link.txt", rig.folder / "private.txt"):
        phone.ask(f"/fetch Alex {wanted}", "outside the project")
    host.run("rm", project / "link.txt")
    assert_nothing_of_ours_is_there(rig, glm, host)

    for process in host.processes():
        with contextlib.suppress(psutil.Error):
            if process.name() == "claude":
                process.kill()
    phone.tap(phone.expect("Alex died in zephyr"), "Resume")
    phone.expect(re.compile("Alex is ready in zephyr.*with the conversation"), START_UP_SECONDS)


def test_work_in_a_worktree_is_reviewed_undone_offered_and_merged_through_a_lost_link(rig, glm):
    phone, host = rig.phone, rig.add_host("build", "zephyr")
    project = host.projects / "zephyr"
    host.write(".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    remote = f"git remote add origin {SITE}.git; git remote set-url --push origin ~/bare.git; git push -q origin main"
    host.run(f"git init -q --bare ~/bare.git; {remote}", folder=project)
    rig.cli("project", "add", f"build:{project}", "--check", f"{GATE}; test -e login.txt")
    with contextlib.closing(Forge(host.folder / "home/bare.git", host.folder / "home")) as forge:
        host.export(**host.translate(forge.log_in(host.folder / "home")))
        host.write("gh/config.yml", host.translate({"text": host.read("gh/config.yml")})["text"])
        start(rig, glm)
        agent(rig, "start an agent for zephyr in its own worktree")
        phone.ask("tell Alex MOCK_BASH echo right > login.txt", "Tool finished")
        phone.ask("tell Alex MOCK_BASH mkdir junk; touch $(seq -f junk/%g 700); rm README.md", "Tool finished")
        phone.ask("roll back what Alex just did", "701 files")
        phone.ask("yes", "Undone")
        phone.tap(phone.ask("what has Alex changed", "1 file changed by Alex"), "login.txt")
        phone.expect("+right")

        phone.ask("open a pull request for Alex", "open a pull request into main?")
        phone.ask("yes", f"{SITE}/pull/1")
        host.write("shut", "")
        phone.ask("merge Alex", "if the check passes?")
        phone.say("yes")
        wait_for(lambda: host.exists("reached"), "the check to begin")
        cut_link(rig, host)
        forge.report(forge.pulls[0]["headRefName"], "test", "FAILURE", "login is slow")
        phone.ask("what's not merged yet", "I can't see what is merged on build just now. Nothing else is waiting")
        phone.ask("catch me up", "That leaves out build, which is out of reach.")
        host.run("rm ~/shut")
        host.link.mend()
        phone.expect("login is slow")
        phone.expect("Merged Alex's work into main. The check passed.")
    assert host.read(project / "login.txt") == "right\n" and host.read("reached").count("\n") > 1
    assert len(host.git(project, "log", "--format=%s").splitlines()) == 2
    phone.ask("kill Alex", "Alex has ended")
    wait_for(lambda: not host.git(project, "for-each-ref", "refs/heads/crewcall/"), "its worktree and branch to go")
    assert "Traceback" not in rig.log


def test_a_plan_and_a_teammate_wait_for_their_host_and_hold_up_nobody(rig, glm):
    phone, host = rig.phone, rig.add_host("build", "zephyr")
    project, here = host.projects / "zephyr", rig.add_project("billing-api")
    host.write(".claude/settings.json", json.dumps({"permissions": {"allow": ["Bash"]}}))
    host.write(project / "PLAN.md", "- [ ] T1 Models\n- [ ] T2 Views (depends on T1)\n")
    (here / "PLAN.md").write_text("- [ ] T1 Local [GLM]\n")
    rig.cli("project", "add", f"build:{project}", "--check", GATE)
    tasks = []

    def worker(prompt):
        if "You advise the coordinator" in prompt.prompt:
            return json.dumps({"action": "wait", "reasoning": "The check is still running.", "confidence": 0.9})
        if prompt.purpose == "turn" and (task := re.search(r"Your task is (\w+)", prompt.prompt)):
            tasks.append(task[1])
            return Reply([tool("Bash", {"command": f"echo done > {task[1]}.txt", "description": "Write"})])
        return "CREWCALL: done"

    rig.model.reply_with(worker)
    start(rig, glm, CREWCALL_PLAN_POOL=1, GLM5_CONCURRENCY=1)
    host.write("shut", "")
    phone.tap(phone.ask("run the plan for zephyr", "Start it?"), "Yes")
    wait_for(lambda: host.exists("reached"), "the first task's check", START_UP_SECONDS)
    phone.ask("evaluate the plan", "The check is still running.")
    notes = tool_call("write_file", path="NOTES.md", content="notes\n")
    glm.script("write", tool_call("read_file", path="README.md"), Answer("Late.", hold=(held := glm.hold())), notes)
    glm.script("write", Answer("I wrote the notes.", "They were missing."))
    phone.say("/teammate coder zephyr write the notes")
    wait_for(lambda: len(glm.asked("write")) == 2, "the teammate's second step")
    assert glm.asked("write")[1].results == ["1\t# zephyr"]

    cut_link(rig, host)
    phone.ask("how is the zephyr plan going", "It waits for build, which is out of reach.")
    # As after a restart, an answer that could not be acted on is asked for again.
    held.set()
    glm.otherwise = lambda request: Answer("CREWCALL: done")
    phone.tap(phone.ask("run the plan for billing api", "Start it?"), "Yes")
    phone.expect("billing api plan is done")
    host.run("rm ~/shut")
    host.link.mend()

    phone.tap(phone.expect("A patch from the coder in zephyr on build changes 1 file"), "Apply")
    phone.expect("is applied")
    phone.expect("zephyr plan is done", START_UP_SECONDS)
    branch = min(host.git(project, "branch", "--list", "--format=%(refname:short)", "crewcall/*").split(), key=len)
    assert tasks == ["T1", "T2"] and {"T1.txt", "T2.txt"} < set(
        host.git(project, "ls-tree", "--name-only", branch).split()
    )
    assert host.read(project / "NOTES.md") == "notes\n"
    (status,) = host.path(project / ".ralph/teammates").glob("*/status.json")
    wait_for(lambda: json.loads(status.read_text())["patch"] == "applied", "its files there")
    assert "They were missing." in host.read(project / ".ralph/agent-memory/glm5-coder/episodic.jsonl")
    assert "Traceback" not in rig.log
    assert_nothing_of_ours_is_there(rig, glm, host)


def test_a_session_there_is_adopted_and_is_handed_the_work_and_the_file_of_an_agent_here(rig):
    phone, host = rig.phone, rig.add_host()
    project = host.add_project("away/zephyr")
    host.run(f"mkdir -m 700 /tmp/tmux-{os.getuid()}")
    desk = host.desk(f"/tmp/tmux-{os.getuid()}/default")
    pane = desk.tmux("new-session", "-d", "-x", 100, "-y", 40, "-c", project, "-P", "-F", "#{pane_id}", "/bin/sh")
    desk.tmux("send-keys", "-t", pane, "claude --permission-mode default", "Enter")
    rig.agent()
    phone.send_document(b"a log line", caption="tell Alex study this", file_name="app.log")
    phone.expect("Alex: Scripted reply: study this")
    wait_for(lambda: "manual mode" in desk.screen(pane), "Claude Code to start", START_UP_SECONDS)

    cut_link(rig, host)
    phone.ask("/adopt", "That leaves out build, which is out of reach.")
    host.link.mend()
    wait_for(lambda: "build is in reach again" in rig.log, "the link")
    adopted = phone.ask("/adopt", "I'm following the session in zephyr on build, as Betty")
    phone.ask("give Alex's answer to Betty", "Betty: Scripted reply")
    (path,) = attached(rig.expect_prompt("Take note of this from Alex"))
    assert host.read(path) == "a log line"

    phone.tap(adopted, "Reopen")
    phone.expect("Betty is ready in zephyr, with the conversation as it was", START_UP_SECONDS)
    phone.tap(phone.ask("tell Betty MOCK_BASH crewcall teammate reviewer look", "Betty wants to run"), "Allow")
    phone.expect("crewcall runs on another machine")
