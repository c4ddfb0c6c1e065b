import re
from itertools import chain, repeat

import psutil

from tests.end_to_end.test_plans import TASK, files_on_branch, on_branch, plan_branch, run_plan
from tests.rig.glm import Answer, Refusal, tool_call
from tests.rig.processes import is_alive
from tests.rig.waiting import wait_for

DONE = Answer("CREWCALL: done")


def play(glm, **scripts):
    """Each task gets its script's answers in turn, and is then done. Returns the requests by task."""
    answers, requests = {task: chain(script, repeat(DONE)) for task, script in scripts.items()}, {}

    def answer(request):
        found = TASK.search(request.task)
        task = (found[1] or f"{found[2]}_fix") if found else "planner"
        requests.setdefault(task, []).append(request)
        return next(answers.get(task, repeat(DONE)))

    glm.otherwise = answer
    return requests


def write(path):
    return tool_call("write_file", path=path, content="work\n")


def test_what_is_no_fault_of_a_task_spends_no_attempt(rig, glm):
    project, phone = rig.add_project("zephyr"), rig.phone
    (project / "PLAN.md").write_text("- [ ] T1 One [GLM wizard]\n")
    quota, late = Refusal(1308, "Resets at 07:49"), Answer("Late.", hold=glm.hold())
    asked = play(glm, T1=[Refusal(1113), late, write("one.txt"), quota, Answer("I made one."), DONE])
    rig.start(**glm.settings, CREWCALL_STOP_WAIT=0)
    phone.ask("run the plan for zephyr", "no role called wizard")
    (project / "PLAN.md").write_text("- [ ] T1 One [GLM]\n- [ ] T2 Two [GLM]\n")
    run_plan(rig, "1 GLM teammate")

    phone.tap(phone.expect("The zephyr plan is paused. The Z.ai account has no balance", edits=False), "Resume")
    wait_for(lambda: len(asked["T1"]) == 2, "the next teammate")
    phone.ask("/down", "That ends the coder in zephyr, and pauses the zephyr plan.")
    phone.ask("yes", "The coordinator has stopped")
    phone.ask("resume the plan", "running again")
    paused = phone.expect("Resets at 07:49")
    rig.git(project, "switch", "--force", plan_branch(rig, project))
    phone.tap(paused, "Resume")
    checked_out = phone.expect("The plan's branch is checked out")
    rig.git(project, "switch", "main")
    phone.tap(checked_out, "Resume")
    phone.expect("The zephyr plan is done")

    assert len(asked["T1"]) == 6 and not any("last attempt failed" in request.task for request in asked["T1"])
    assert asked["T1"][4].results == ["Wrote one.txt."]
    assert asked["T1"][5].body["messages"][-1]["content"].startswith("You have not reported")
    assert "I made one." in asked["T2"][0].task
    assert files_on_branch(rig, project) == ["PLAN.md", "README.md", "one.txt"]


def test_a_plan_in_a_subfolder_from_the_terminal_alone(rig, glm):
    repository = rig.add_project("monorepo")
    (project := repository / "apps/zephyr").mkdir(parents=True)
    rig.cli("project", "add", project, "--check", "test ! -e broken")
    draft = Answer("- [ ] T1 Pick a colour\n- [ ] T2 Migrate\n- [ ] T3 Review [GLM reviewer]\n")
    failed = Answer("CREWCALL: failed no database")
    blocked = Answer("CREWCALL: blocked Which colour?")
    asked = play(glm, planner=[draft], T1=[blocked, write("teal.txt")], T2=[failed] * 3)
    rig.start(**glm.settings, TELEGRAM_BOT_TOKEN=None, CREWCALL_PLAN_ROLE="coder")

    def say(words):
        return rig.cli("say", words).stdout

    assert "has 3 tasks. Save it?" in say("plan a dark mode for zephyr")
    assert "Start it?" in say("yes")
    say("yes")
    wait_for(lambda: "Which colour?" in say("plan status"), "the question")
    assert "has your answer" in say("teal")
    wait_for(lambda: "no database" in say("plan status"), "the failure")
    assert "Trying it again" in say("retry with sqlite")
    wait_for(lambda: "is completed" in say("plan status"), "the end")
    assert "The answer: teal" in asked["T1"][1].task and "with sqlite" in asked["T2"][-1].task
    assert on_branch(rig, repository, "apps/zephyr/teal.txt") == "work\n"
    assert "[ ]" not in on_branch(rig, repository, "apps/zephyr/PLAN.md")


def test_setup_and_the_check_end_with_the_service_or_the_task_and_leave_nothing_in_the_work(rig, glm):
    project, phone, started = rig.add_project("zephyr"), rig.phone, rig.folder / "started"

    def hangs_once(name, leaves):
        hang = f"touch {rig.folder / name}; echo $$ >> {started}; exec sleep 600"
        return f'test -z "$ANTHROPIC_BASE_URL" || exit 1; test -e {rig.folder / name} || {{ {leaves}; {hang}; }}'

    def hanging(number):
        wait_for(lambda: started.exists() and len(started.read_text().split()) == number, "the command to hang")
        return psutil.Process(int(started.read_text().split()[-1]))

    def until_ended(process):
        wait_for(lambda: not is_alive(process), "the command to end")

    setup, check = hangs_once("setup", "mkdir config; touch config/local"), hangs_once("check", "touch cache")
    rig.cli("project", "add", project, "--setup", setup, "--check", check)
    (project / "PLAN.md").write_text("- [ ] T1 One\n")
    asked = play(glm, T1=[write("config/app.py")])
    rig.start(**glm.settings, CREWCALL_PLAN_ROLE="coder")
    run_plan(rig)
    for number in (1, 2):
        command = hanging(number)
        # On a busy machine it can get this far before the service has noted its process.
        phone.ask("/projects", "project")
        rig.crash()
        until_ended(command)
        rig.restart()
    phone.expect("The zephyr plan is done")
    assert len(asked["T1"]) == 2
    assert files_on_branch(rig, project) == ["PLAN.md", "README.md", "config/app.py"]

    (rig.folder / "check").unlink()
    (project / "PLAN.md").write_text("- [ ] T2 Two\n")
    run_plan(rig)
    command = hanging(3)
    phone.ask("cancel the plan", re.compile("is cancelled"))
    until_ended(command)
