import json
import re
from itertools import chain, repeat

import pytest

from bridge.demo.script import ApiError, Reply, text, tool
from tests.rig.waiting import wait_for

TASK = re.compile(r"Your task is (\w+): |Task (\w+) was done here")


class Workers:
    """Plays every task's agent. A script is a function of the newest prompt, and gives a reply or files to write."""

    def __init__(self, rig, **scripts):
        self._rig, self._scripts, self._tasks, self._folders = rig, scripts, {}, {}
        self.prompts = {}
        self.evaluations = []
        self.advice = "I cannot tell."
        rig.model.reply_with(self._reply)

    def _reply(self, prompt):
        if prompt.purpose != "turn":
            if "You advise the coordinator" in prompt.prompt:
                self.evaluations.append(prompt.prompt)
                return self.advice
            return None
        if found := TASK.search(prompt.prompt):
            self._tasks[prompt.session_id] = found[1] or f"{found[2]}_fix"
        if (task := self._tasks.get(prompt.session_id)) is None:
            return None
        if not prompt.texts:
            return f"I wrote the files of {task}.\n\nCREWCALL: done"
        self.prompts.setdefault(task, []).append(prompt.prompt)
        played = self._scripts.get(task, lambda prompt: {f"{task}.txt": task})(prompt.prompt)
        if not isinstance(played, dict):
            return played
        command = " && ".join(f"echo {content} > {name}" for name, content in played.items())
        return Reply([tool("Bash", {"command": command, "description": "Write"})])


@pytest.fixture
def project(rig):
    return rig.add_project("zephyr")


def run_plan(rig, offer="Start it?"):
    rig.phone.tap(rig.phone.ask("run the plan for zephyr", offer), "Yes")


def plan_branch(rig, project):
    branches = rig.git(project, "branch", "--list", "--format=%(refname:short)", "crewcall/*").split()
    return min(branches, key=len)


def on_branch(rig, project, file):
    return rig.git(project, "show", f"{plan_branch(rig, project)}:{file}")


def files_on_branch(rig, project):
    return rig.git(project, "ls-tree", "-r", "--name-only", plan_branch(rig, project)).split()


def held(name):
    return Reply([text("Working.\nNothing to change.\n\n**CREWCALL: done**")], hold=name)


def test_a_then_b_and_c_together_through_a_crash_with_the_checkout_untouched(rig, project):
    phone = rig.phone
    tasks = "- [x] T0 Old\n- [ ] T1 Models\n- [ ] T2 Login form (depends on T1)\n- [ ] T3 Docs (depends on T1)\n"
    plan = f"# Login\n\nUse tabs.\n\n{tasks}"
    (project / "PLAN.md").write_text(plan)
    rig.cli("project", "add", project, "--setup", "touch installed", "--check", "test -e installed && touch cache")
    workers = Workers(rig, T2=lambda prompt: held("T2"), T3=lambda prompt: held("T3"))
    head = rig.git(project, "rev-parse", "HEAD")
    rig.start()
    run_plan(rig, "has 3 tasks to do and 1 done, for up to 2 agents at once")

    wait_for(lambda: {"T2", "T3"} <= workers.prompts.keys(), "B and C to be at work together", timeout=60)
    assert "Use tabs." in workers.prompts["T2"][0]
    assert "I wrote the files of T1." in workers.prompts["T2"][0]
    phone.ask("how is the zephyr plan going", re.compile(r"2 of 4 done, \w+ is on “Login form”, \w+ is on “Docs”"))
    phone.ask("run the plan for zephyr", "already running")
    rig.crash()
    rig.model.release("T2")
    rig.restart()
    rig.model.release("T3")
    phone.expect(re.compile("The zephyr plan is done: 4 tasks in "), timeout=60)

    assert {task: len(prompts) for task, prompts in workers.prompts.items()} == {"T1": 1, "T2": 1, "T3": 1}
    assert on_branch(rig, project, "PLAN.md") == plan.replace("[ ]", "[x]")
    assert files_on_branch(rig, project) == ["PLAN.md", "README.md", "T1.txt"]
    assert (rig.git(project, "rev-parse", "HEAD"), rig.git(project, "status", "--porcelain")) == (head, "?? PLAN.md\n")
    assert (project / "PLAN.md").read_text() == plan
    assert not workers.evaluations
    wait_for(lambda: len(rig.git(project, "worktree", "list").splitlines()) == 1 and not rig.panes(), "tidying")
    unasked = [message.text for message in phone.messages if not message.silent][3:]
    assert len([text for text in unasked if "This may be a repeat" not in text]) == 1, unasked
    wait_for(lambda: "is completed: 4 of 4 done" in phone.messages[1].text, "the progress message to be edited")
    phone.ask("run the plan for zephyr", "Every task of the zephyr plan is done")
    phone.tap(phone.ask("plan status", "is completed"), "History")
    assert "Started T2, T3" in phone.expect("The last decisions").text

    (hook := project / ".git/hooks/commit-msg").write_text('#!/bin/sh\necho Hooked >> "$1"\n')
    hook.chmod(0o755)
    phone.tap(next(message for message in phone.messages if "plan is done: 4" in message.text), "Merge")
    assert "PLAN.md, which the plan began from" in phone.expect("into main if the check passes?").text
    phone.ask("yes", "Merged the plan's work into main. The check passed.", timeout=60)
    assert (project / "PLAN.md").read_text() == plan.replace("[ ]", "[x]") and (project / "T1.txt").exists()
    assert rig.git(project, "rev-parse", "HEAD^") == head
    assert re.search("- T1: Models\n.*Hooked", rig.git(project, "log", "-1", "--format=%b"), re.DOTALL)
    assert (rig.git(project, "status", "--porcelain"), rig.git(project, "branch")) == ("", "* main\n")


def test_a_failing_task_gets_three_attempts_and_a_blocked_one_its_answer(rig, project):
    phone = rig.phone
    (project / "PLAN.md").write_text(
        "- [ ] T1 [P] Migrate\n- [ ] T2 [P] Pick a colour\n- [ ] T3 Ship (depends on T1)\n"
    )
    broken = ApiError(529, "overloaded_error", "Overloaded")
    failures = chain(["CREWCALL: failed no database", "I stopped.", "Still nothing."], repeat(broken))
    workers = Workers(
        rig,
        T1=lambda prompt: next(failures),
        T2=lambda prompt: {"colour": "teal"} if "teal" in prompt else "CREWCALL: blocked — Which colour should it be?",
    )
    rig.start()
    run_plan(rig)
    question = phone.expect("has a question on “Pick a colour”: Which colour should it be?", timeout=60)
    failed = phone.expect("“Migrate” has failed in the zephyr plan", timeout=60)
    assert failed.buttons == ["Retry", "Skip", "Cancel plan"]
    first, second, reminder, third, *retries_by_the_cli = workers.prompts["T1"]
    assert set(retries_by_the_cli) <= {third}
    assert ("no database" in first, "no database" in second) == (False, True)
    assert reminder.startswith("You have not reported")
    assert "without a CREWCALL line" in third
    assert "T3 Ship: waits for a task that failed" in phone.ask("plan status", "2 tasks need you").text
    assert not workers.evaluations

    phone.ask("teal", "has your answer", reply_to=question)
    wait_for(lambda: workers.evaluations, "the evaluator, once the rules have no move", timeout=60)
    workers.advice = json.dumps({"action": "delete everything", "reasoning": "Why not.", "confidence": 1})
    phone.ask("re-evaluate the zephyr plan", "no usable answer", timeout=60)
    workers.advice = json.dumps({"action": "retry T1", "reasoning": "Perhaps.", "confidence": 0.3})
    phone.ask("re-evaluate the zephyr plan", "I'm not sure", timeout=60)
    assert len({prompt.session_id for prompt in rig.model.prompts if "Your task is T1" in prompt.prompt}) == 3
    assert phone.tap(failed, "Retry") == "That question is no longer open."
    wait_for(lambda: phone.messages[-1].buttons[:1] == ["Retry"], "the question again")
    phone.tap(phone.messages[-1], "Skip")
    phone.expect("is done: 2 tasks, with 1 skipped, in", timeout=60, edits=False)
    assert "was skipped" in workers.prompts["T3"][0]
    assert on_branch(rig, project, "colour") == "teal\n"
    assert on_branch(rig, project, "PLAN.md").startswith("- [ ] T1 [P] Migrate\n- [x] T2")


def test_a_plan_in_an_untrusted_repository_asks_and_pauses_on_no(rig):
    (rig.add_project("zephyr", trusted=False) / "PLAN.md").write_text("- [ ] T1 One\n")
    Workers(rig)
    rig.start()
    run_plan(rig)
    rig.phone.tap(rig.phone.expect("do you trust", timeout=60), "No")
    rig.phone.tap(rig.phone.expect("plan is paused", edits=False), "Resume")
    rig.phone.tap(rig.phone.expect("do you trust", timeout=60, edits=False), "Yes")
    rig.phone.expect("The zephyr plan is done", timeout=60)


def test_a_conflict_and_a_failed_check_are_fixed_by_tasks_of_their_own(rig, project):
    (project / "PLAN.md").write_text("- [ ] T1 [P] One\n- [ ] T2 [P] Two\n- [ ] T3 Three (depends on T1, T2)\n")
    rig.cli("project", "add", project, "--check", "! grep broken *.txt README.md")
    workers = Workers(
        rig,
        T1=lambda prompt: {"README.md": "one"},
        T2=lambda prompt: {"README.md": "two"},
        T1_fix=lambda prompt: {"README.md": "both"},
        T2_fix=lambda prompt: {"README.md": "both"},
        T3=lambda prompt: {"three.txt": "broken"},
        T3_fix=lambda prompt: {"three.txt": "mended"},
    )
    rig.start()
    run_plan(rig)
    rig.phone.expect("The zephyr plan is done", timeout=120)
    (conflict,) = workers.prompts.get("T1_fix", []) + workers.prompts.get("T2_fix", [])
    assert "Merge conflict with other tasks' work in: README.md" in conflict
    assert "three.txt:broken" in workers.prompts["T3_fix"][0]
    assert (on_branch(rig, project, "README.md"), on_branch(rig, project, "three.txt")) == ("both\n", "mended\n")
    assert "[ ]" not in on_branch(rig, project, "PLAN.md")
    assert not workers.evaluations


def test_a_limit_and_stop_pause_a_plan_and_cancelling_keeps_unfinished_work(rig, project):
    phone = rig.phone
    (project / "PLAN.md").write_text("- [ ] T1 One\n- [ ] T2 Two\n")
    limit = ApiError(429, "rate_limit_error", "limit")
    turns = iter([limit, limit, limit, held("never"), held("never"), held("never")])
    workers = Workers(rig, T1=lambda prompt: next(turns))
    rig.start(CREWCALL_STOP_WAIT=0)
    run_plan(rig)
    for _ in range(3):
        phone.tap(phone.expect("The zephyr plan is paused. A usage limit was hit.", timeout=60, edits=False), "Resume")
    wait_for(lambda: len(workers.prompts["T1"]) == 4, "the same agent to go on")
    assert list(rig.panes().values()) == ["Alex"]

    phone.tap(phone.ask("stop everything", "Stop the coordinator?"), "Yes")
    phone.expect("The coordinator has stopped")
    wait_for(lambda: not rig.panes(), "the agents' panes to close")
    phone.ask("resume the zephyr plan", "running again")
    wait_for(lambda: len(workers.prompts["T1"]) == 5, "a new agent", timeout=60)
    assert "attempt" not in phone.ask("plan status", "is on “One”").text

    phone.ask("/canceltask T1", "Cancel “One”")
    phone.ask("yes", "“One” has failed")
    workers.advice = json.dumps({"action": "retry T1", "reasoning": "Go slowly.", "confidence": 0.9})
    phone.ask("re-evaluate the zephyr plan", "I'm retrying “One”", timeout=60)
    wait_for(lambda: len(workers.prompts["T1"]) == 6, "the retry", timeout=60)
    assert "Advice: Go slowly." in workers.prompts["T1"][-1]

    (worktree,) = rig.home.glob("worktrees/*/*")
    (worktree / "half.txt").write_text("half done")
    phone.ask("pause the plan", "1 running task will finish")
    phone.ask("cancel the zephyr plan", "The zephyr plan is cancelled")
    wait_for(lambda: not worktree.exists() and not rig.panes(), "tidying")
    assert "Unfinished: T1: One" in rig.git(project, "log", "--branches", "--format=%s", "--", "half.txt")
    assert "T2" not in workers.prompts


def test_a_planner_writes_a_plan_that_is_saved_only_when_approved(rig, project):
    phone = rig.phone
    draft = "```markdown\n# Dark mode\n\n- [ ] Add the palette\n- [ ] Add the switch\n```"
    rig.model.reply_with(lambda prompt: draft if prompt.purpose == "turn" else None)
    rig.start()
    phone.ask("run the plan for zephyr", "no plan file")
    (project / "PLAN.md").write_text("- [ ] T1 One (depends on T9)\n")
    phone.ask("run the plan for zephyr", "Line 1: task T1 depends on T9")

    shown = phone.ask("plan a dark mode for zephyr", "The plan for zephyr has 2 tasks. Save it?", timeout=60)
    assert "Add the switch" in shown.text
    assert [path.name for path in project.glob("PLAN*")] == ["PLAN.md"]
    phone.ask("yes", "has 2 tasks to do, for up to 1 agent at once. Start it?")
    phone.ask("no", "nothing done")
    assert (project / "PLAN.md").read_text().startswith("- [ ] T1 One")

    which = phone.ask("run the plan for zephyr", "zephyr has 2 plans. Which one?")
    assert len(which.buttons) == 2
    phone.ask("the second one", "has 2 tasks to do")
    wait_for(lambda: not rig.panes(), "the planner to leave")
