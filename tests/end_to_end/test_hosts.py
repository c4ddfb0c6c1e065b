"""Setting up hosts, and choosing among them, on real sshd."""

from bridge.demo import sandbox
from tests.rig.rig import CREWCALL
from tests.rig.waiting import wait_for


def test_a_host_is_checked_before_it_is_added_and_by_the_doctor(rig):
    build = rig.make_host("build")
    build.add_project("zephyr")
    (build.folder / "bin/claude").unlink()
    refused = rig.cli("host", "add", "build", "build")
    assert (refused.returncode, rig.cli("host", "list").stdout) == (1, "")
    assert "On build, run `curl -fsSL https://claude.ai/install.sh | bash`" in refused.stdout

    build.run("ln", "-s", sandbox.bundled_claude(), "my claude")
    added = rig.cli("host", "add", "build", "build", "--claude-command", "~/my claude", "--root", "~/projects")
    assert "logged in, at /home/build/my claude" in added.stdout
    assert build.run("stat -c %a .crewcall .crewcall/*") == "700\n700\n"
    build.run("mkdir notes")
    assert rig.cli("project", "add", "build:~/notes").stdout == "Added notes (build:/home/build/notes)\n"
    assert "is not a folder on build" in rig.cli("project", "add", f"build:{rig.projects}").stderr
    assert (
        rig.cli("project", "list").stdout
        == "notes\tbuild:/home/build/notes\nzephyr\tbuild:/home/build/projects/zephyr\n"
    )

    nas = rig.add_host("nas")
    nas.link.cut()
    build.run("rmdir notes")
    assert rig.cli("host", "add", "nas", "--max-agents", "3").returncode == 0
    assert (
        rig.cli("host", "list").stdout
        == "build\tbuild\t0 of 20 agents\t2 projects\nnas\tnas\t0 of 3 agents\t0 projects\n"
    )
    doctor = rig.cli("doctor", TELEGRAM_BOT_TOKEN=None).stdout
    assert "ok    Host build     Reached build; git version" in doctor
    assert "crewcall project remove build:/home/build/notes" in doctor
    assert "FAIL  Host nas " in doctor


def test_agents_spread_over_hosts_and_a_lost_one_can_be_removed(rig):
    phone, build = rig.phone, rig.add_host("build", "zephyr")
    rig.add_project("zephyr")
    rig.start()
    phone.ask("start an agent for zephyr on the build box", "Alex is ready in zephyr. It runs on build.", 60)
    phone.ask("start an agent for zephyr", "Betty is ready in zephyr. It runs on local.", 60)
    rig.remember_processes()
    phone.ask("tell Alex from the phone", "Alex: Scripted reply: from the phone")
    attaching = ("env", f"CREWCALL_HOME={rig.home}", "TERM=unheard-of", CREWCALL, "attach", "alex")
    pane = rig.tmux("new-session", "-d", "-x", 100, "-y", 40, "-P", "-F", "#{pane_id}", *attaching)
    wait_for(lambda: "Scripted reply: from the phone" in rig.screen(pane), "the attached terminal", timeout=60)

    build.run("mkdir 'old notes'")
    phone.ask("/addproject build:~/old notes as notes", "Added notes on build.")
    phone.tap(phone.ask("make a new project called todo app on build", "todo app on build?"), "Yes")
    phone.expect("todo app")
    wait_for(lambda: "build:/home/build/projects/todo-app" in rig.cli("project", "list").stdout, "the new project")
    build.write(build.projects / "zephyr/PLAN.md", "- [ ] T1 One\n")
    phone.ask("run the plan for zephyr", "The zephyr plan on build has 1 task")

    build.link.cut()
    wait_for(lambda: "out of reach" in rig.cli("host", "list").stdout, "the link to be missed", timeout=60)
    phone.ask("start an agent for zephyr on build", "build is out of reach.")
    assert "build is out of reach" in rig.cli("attach", "Alex").stderr
    assert "build still has Alex" in rig.cli("host", "remove", "build").stderr
    assert rig.cli("host", "remove", "build", "--force").returncode == 0
    phone.expect("I no longer follow Alex")
    assert "on local" not in phone.ask("projects", "You have 1 project: zephyr.").text
    phone.ask("what did Alex say", "Scripted reply: from the phone")
    phone.ask("what has Alex changed", "The host build was removed.")
    assert "Alex (zephyr on build)" in phone.ask("what did we do today", "worked in zephyr").text

    build.link.mend()
    assert rig.cli("host", "add", "build", "build", "--root", "~/projects").returncode == 0
    wait_for(lambda: "build is in reach" in rig.cli("say", "is build up").stdout, "the host to be back", timeout=60)
    phone.ask("resume Alex", "with the conversation as it was", 60)
    assert len(build.run("tmux -S .crewcall/*/tmux.sock list-panes -a").splitlines()) == 1
    assert "Traceback" not in rig.log
