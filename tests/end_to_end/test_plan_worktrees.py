import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.end_to_end.test_plans import Workers, files_on_branch, run_plan
from tests.rig.plan_desk import PlanDesk
from tests.rig.processes import is_alive
from tests.rig.rig import READY
from tests.rig.waiting import wait_for

TWO = "- [ ] T1 One\n- [ ] T2 Two\n"
TOGETHER = "- [ ] T1 [P] One\n- [ ] T2 [P] Two\n"
AFTER_T1 = "until git log --branches --format=%s | grep -q 'Mark T1 as'; do sleep 0.1; done; "
# The filter hangs, once, when a file named after it is there.
SLOW_FILTERS = """
for name in a m z; do echo $name > $name.txt; done
echo 'm*.txt filter=slow' > .gitattributes; git add .; git commit -qm Files
for way in smudge clean; do
    git config filter.slow.$way "if rm $S/$way 2>/dev/null; then echo \\$\\$ > $S/hanging; exec sleep 600; fi; cat"
done
"""
WITH_FILTERS = [".gitattributes", "PLAN.md", "README.md", "T1.txt", "a.txt", "m.txt", "z.txt"]
SUBMODULES = """
git config --global user.name Pat; git config --global user.email pat@example.com
add() { git -c protocol.file.allow=always submodule --quiet add $S/$1 $1; git commit -qm "Add $1"; }
for name in deep lib unused; do
    git init -q $S/$name; (cd $S/$name; echo $name > code; git add .; git commit -qm Code)
done
(cd $S/lib; add deep); add lib; add unused
git -c protocol.file.allow=always submodule --quiet update --init --recursive
git submodule --quiet deinit unused; rm -rf $S/deep $S/lib $S/unused
"""


@pytest.fixture
def desk(rig, glm):
    return PlanDesk(rig, glm)


def cut_off(rig, stop):
    """Stops the service while a filter hangs, sees that git ends with it, and starts it again."""
    hanging = rig.folder / "hanging"
    process = psutil.Process(int(wait_for(lambda: hanging.exists() and hanging.read_text(), "git to hang", 60)))
    family = [process, process.parent()]
    hanging.unlink()
    # On a busy machine git can get this far before the service has noted its process.
    rig.phone.ask("/projects", "project")
    stop()
    wait_for(lambda: not any(map(is_alive, family)), "git to end")
    rig.restart()


def test_a_checkout_a_commit_and_a_merge_that_are_cut_off_lose_no_file(rig, desk):
    desk.start()
    for name, stop in (("zephyr", rig.stop), ("breeze", rig.crash)):
        desk.new_project(name, SLOW_FILTERS + "touch $S/smudge")
        desk.begin(T1="echo work > T1.txt; echo new > m.txt; touch $S/clean")
        cut_off(rig, stop)
        cut_off(rig, stop)
        desk.done()
        assert (desk.files(), desk.show("m.txt"), len(desk.asked["T1"])) == (WITH_FILTERS, "new\n", 1)

    desk.new_project("gale", SLOW_FILTERS)
    first = "until [ -e $S/begun ]; do sleep 0.1; done; for name in a b m z; do echo one > $name.txt; done"
    desk.begin(TOGETHER, T1=first, T2=f"touch $S/begun; {AFTER_T1} echo two > T2.txt; touch $S/smudge")
    cut_off(rig, rig.crash)
    desk.done()
    assert [desk.show(f"{name}.txt") for name in ("a", "b", "m", "z", "T2")] == [*["one\n"] * 4, "two\n"]
    assert desk.asked.keys() == {"T1", "T2"}


def test_work_that_has_gone_is_done_again(rig, desk):
    desk.start()
    project = desk.new_project("zephyr", "mkdir src; touch src/app.py; git add .; git commit -qm App")
    ways = [
        'rm -rf "$PWD"',
        'here=$PWD; cd /; rm -rf "$here"; mkdir "$here"; echo half > "$here/late.txt"',
        "git -C $P worktree remove --force $PWD",
        "rm -r *",
        "git update-ref -d $(git symbolic-ref HEAD)",
    ]
    plan = "".join(f"- [ ] T{number} Task\n" for number in range(len(ways)))
    desk.run(plan, **{f"T{number}": f"echo work > T{number}.txt; {way}" for number, way in enumerate(ways)})
    assert desk.files() == ["PLAN.md", "README.md", *(f"T{number}.txt" for number in range(len(ways))), "src/app.py"]
    assert all(len(asked) == 2 and "with the work that was in it" in asked[1] for asked in desk.asked.values())
    assert [path.read_text() for path in rig.home.glob("worktrees/*/*.damaged-*/late.txt")] == ["half\n"]

    rig.cli("project", "add", project, "--check", "test ! -e broken")
    everything = 'own=$(git branch --show-current); git -C $P worktree remove --force "$PWD"; git -C $P branch -D $own'
    desk.run(T1=["touch broken", "echo work > T1.txt"], T1_fix=everything)
    assert "T1.txt" in desk.files() and len(desk.asked["T1"]) == 2

    branch = "$(git branch --show-current | sed 's/-task.*//')"
    for number, loss in enumerate((f"git branch -D {branch}", f"git branch -f {branch} main")):
        desk.begin(f"# {number}\n{TWO}", T2=f"echo work > T2.txt; {loss}")
        paused = desk.outcome()
        assert "deleted or reset" in paused.text and "The work of T1 is no longer on it" in paused.text
        rig.phone.tap(paused, "Resume")
        assert "2 tasks in" in desk.done()
        assert {"T1.txt", "T2.txt"} <= set(desk.files()) and "[ ]" not in desk.show("PLAN.md")
    desk.sh(f"git branch -f {desk.branch} {desk.branch}^{{/Add.the.plan}}")
    rig.phone.ask("run the plan for zephyr", "has 2 tasks to do")


def test_work_is_found_wherever_the_worker_left_it_or_the_worker_is_told(desk):
    desk.start()
    desk.new_project(
        "zephyr", "git switch -qc theirs; touch private; git add .; git commit -qm Theirs; git switch -q -"
    )
    theirs, commit = desk.sh("git rev-parse theirs"), "git add -A; git commit -qm Mine"
    back = "git switch -q -"
    scripts = {
        "T1": [f"git switch -qc mine; echo work > T1.txt; {commit}"],
        "T2": [f"git switch -q --detach main; echo work > T2.txt; {commit}"],
        "T3": [f"echo work > T3.txt; {commit}; git switch -q --detach HEAD^"],
        "T4": ["echo work > T4.txt; touch $(git rev-parse --git-path index.lock)"],
        "T5": ["git switch -q theirs; echo work > T5.txt", back],
        "T6": ["echo work > T6.txt; git stash -qu", "git stash pop"],
        "T7": [f"git switch -qc aside; echo work > T7.txt; {commit}; {back}", "git merge aside"],
        "T8": [f"echo work > T8.txt; {commit}; git rebase --exec false HEAD^ || true", "git rebase --continue"],
        "T9": ["git init -q app; echo work > app/T9.txt"],
        "T10": ["true"],
    }
    said = desk.run("".join(f"- [ ] {task} Task\n" for task in scripts), **scripts, T9_fix="rm -rf app/.git")
    assert desk.files() == ["PLAN.md", "README.md", *(f"T{number}.txt" for number in range(1, 9)), "app/T9.txt"]
    assert "1 task changed no file: T10." in said
    told = {"T5": "on the branch theirs", "T6": "git stash", "T7": "Its work is in the commit", "T8": "A rebase"}
    assert {task for task, asked in desk.asked.items() if len(asked) > 1} == told.keys()
    assert all(words in desk.asked[task][1] for task, words in told.items())
    assert "app/ has a git repository of its own" in desk.asked["T9_fix"][0]
    assert desk.sh("git rev-parse theirs") == theirs

    marked = [commit, "echo both > README.md"]
    first = "until [ -e $S/begun ]; do sleep 0.1; done; echo one > README.md"
    after = "touch $S/begun; until git log --branches --format=%s | grep -q 'Mark A1 as'; do sleep 0.1; done; "
    desk.run("- [ ] A1: [P] One\n- [ ] A2: [P] Two\n", A1=first, A2=f"{after} echo two > README.md", A2_fix=marked)
    assert desk.show("README.md") == "both\n"


def test_an_agent_must_work_in_its_worktree_and_gets_a_whole_one(rig, desk):
    project = rig.add_project("zephyr")
    (project / "PLAN.md").write_text("- [ ] T1 One\n")
    places = iter([project / "T1.txt", "T1.txt"])
    workers = Workers(rig, T1=lambda prompt: {next(places): "work"})
    rig.start()
    run_plan(rig)
    rig.phone.tap(rig.phone.expect(str(project), timeout=60), "Allow")
    rig.phone.expect("The zephyr plan is done", timeout=60)
    assert "had been in the project's own checkout" in workers.prompts["T1"][1]
    assert "T1.txt" in files_on_branch(rig, project)

    # An agent's worktree that is cut off as it is made again is whole when the agent resumes.
    desk.new_project("mistral", SLOW_FILTERS)
    name = READY.search(rig.phone.ask("start an agent for mistral in its own worktree", READY, timeout=60).text)[1]
    rig.phone.ask(f"/kill {name}", "worktree is kept")
    (worktree,) = rig.home.glob("worktrees/*-mistral/*")
    desk.sh(f"rm -rf {worktree}; touch $S/smudge")
    rig.phone.say(f"/resume {name}")
    cut_off(rig, rig.crash)
    wait_for(rig.panes, "the agent", 60)
    assert desk.sh("git status --porcelain; cat z.txt", worktree) == "z\n"


def test_submodules_are_filled_offline_and_what_is_changed_in_them_is_kept(rig, desk):
    desk.start()
    project = desk.new_project("zephyr", SUBMODULES)
    setup = "git submodule update --init lib && touch lib/built"
    rig.cli("project", "add", project, "--setup", setup, "--check", "test -s lib/deep/code")
    desk.run(
        TOGETHER + "- [ ] T3 Three\n- [ ] T4 Four\n",
        T1="until [ -e $S/begun ]; do sleep 0.1; done; echo one > lib/deep/one; echo one > lib/code",
        T2=f"touch $S/begun; {AFTER_T1} echo two > lib/deep/two; echo two > lib/code",
        T2_fix="echo both > lib/code",
        T3="cat lib/deep/one lib/deep/two lib/code > T3.txt; test ! -e unused/code",
        T4="touch unused/new",
        T4_fix="mv unused/new new",
    )
    assert "in: lib/code" in desk.asked["T2_fix"][0] and "a submodule that is not filled" in desk.asked["T4_fix"][0]
    assert desk.show("T3.txt") == "one\ntwo\nboth\n"
    assert desk.sh("git status --porcelain") == "?? PLAN.md\n"
    desk.sh(f"git switch -qf {desk.branch}; git submodule --quiet update --recursive lib")
    assert desk.sh("ls lib lib/deep").split() == ["lib:", "code", "deep", "lib/deep:", "code", "one", "two"]


def test_no_hook_setting_or_branch_name_of_the_persons_stops_a_plan(rig, desk):
    hooks = "pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge reference-transaction"
    settings = (
        "merge.verifySignatures=true merge.ff=only merge.autoStash=true pull.twohead=ours commit.gpgSign=true "
        "gpg.program=false core.editor=false core.ignoreStat=true core.safecrlf=true core.autocrlf=true "
        "color.ui=always diff.relative=true diff.noprefix=true status.showUntrackedFiles=no user.useConfigOnly=true "
        "core.hooksPath=$S/hooks"
    )
    desk.new_project(
        "zephyr",
        f"""mkdir seen unseen $S/hooks; touch seen/a unseen/b; git add .; git commit -qm More; git branch crewcall
        git sparse-checkout set seen; git config --unset user.name
        for hook in {hooks} post-checkout; do
            printf '#!/bin/sh\\ntouch from-hook; read answer < /dev/tty; exit 1\\n' > $S/hooks/$hook
        done; chmod +x $S/hooks/*
        for setting in {settings}; do git config "${{setting%%=*}}" "${{setting#*=}}"; done""",
    )
    home = rig.folder / "Application Support"
    desk.start(CREWCALL_HOME=home)
    first = "until [ -e $S/begun ]; do sleep 0.1; done; test -e from-hook; test ! -e unseen; echo one > README.md"
    desk.run(TOGETHER, T1=first, T2=f"touch $S/begun; {AFTER_T1} mkdir unseen; echo $PWD > unseen/new")
    assert desk.branch.startswith("crewcall-plan-")
    assert desk.files() == ["PLAN.md", "README.md", "seen/a", "unseen/b", "unseen/new"]
    assert desk.show("README.md") == "one\n" and " " not in desk.show("unseen/new")

    ready = rig.phone.ask("start an agent for zephyr in its own worktree", "is ready in", timeout=60)
    assert "Branch crewcall-alex-1, in " in ready.text


def test_a_plan_keeps_its_work_when_its_project_moves_or_its_worktree_is_half_made(rig, desk):
    desk.start()
    project = desk.new_project("zephyr")
    rig.cli("project", "add", project, "--check", "echo checked >> " + str(rig.folder / "checks"))
    held = "echo work > {0}.txt; touch $S/{0}; until [ -e $S/go-{0} ]; do sleep 0.1; done"
    desk.begin(TWO, T1=held.format("T1"), T2=held.format("T2"))
    wait_for((rig.folder / "T1").exists, "the first task")
    rig.cli("project", "add", project, "--name", "wind")
    (rig.folder / "go-T1").touch()
    wait_for((rig.folder / "T2").exists, "the second task")
    desk.project = project.rename(rig.folder / "elsewhere")
    (rig.folder / "go-T2").touch()
    paused = desk.outcome()
    assert "The folder of wind is gone" in paused.text and not project.exists()
    rig.cli("project", "add", desk.project, "--name", "wind")
    rig.phone.ask("resume the wind plan", "running again")
    desk.done()
    assert desk.files() == ["PLAN.md", "README.md", "T1.txt", "T2.txt"] and len(desk.asked["T1"]) == 1
    assert (rig.folder / "checks").read_text() == "checked\n" * 2

    # A half-made worktree that an earlier release put to work is completed, and keeps its work.
    desk.new_project("squall", "touch a.txt z.txt; git add .; git commit -qm Files")
    as_it_was_left = """own=$(git rev-parse --git-dir); rm z.txt $own/index; touch $own/index.lock
        echo initializing > $own/locked; echo work > a.txt; echo work > T1.txt"""
    desk.run(T1=as_it_was_left)
    assert (desk.files(), desk.show("a.txt")) == (["PLAN.md", "README.md", "T1.txt", "a.txt", "z.txt"], "work\n")


def test_a_worktree_that_could_not_be_tidied_is_soon_tried_again(rig, desk):
    desk.start()
    desk.new_project("zephyr")
    desk.begin(T1="echo work > T1.txt; git worktree add -qf $S/second $(git branch --show-current)")
    wait_for(lambda: "is kept for now: git branch failed" in rig.log, "the removal to fail")
    desk.sh("git worktree remove -f $S/second")
    desk.done()
    assert desk.sh("git branch --format='%(refname:short)'").split() == [desk.branch, "main"]


def test_a_superpowers_plan_agreed_to_after_a_restart_runs_by_its_headings_and_ledger(rig, desk):
    desk.start()
    file, steps = "docs/superpowers/plans/2026-03-01-export.md", "- [ ] **Step 1: Test**\n- [ ] **Step 2: Commit**\n"
    plan = "# Export\n\n" + "".join(f"### Task {number}: Part {number}\n\n{steps}\n" for number in (1, 2, 3))
    project = desk.new_project("zephyr", "mkdir -p docs/superpowers/plans .superpowers/sdd/2026-03-01-export")
    (project / file).write_text(plan)
    ledger = project / ".superpowers/sdd/2026-03-01-export/progress.md"
    stale = rig.phone.ask("run the plan for zephyr", "has 3 tasks to do")
    ledger.write_text(f"# SDD ledger — plan: {file}\nTask 1: complete (commits a..b)\n")
    rig.phone.tap(stale, "Yes")
    rig.phone.expect("The plan has changed since I asked")
    offer = rig.phone.ask("run the plan for zephyr", "has 2 tasks to do and 1 done")
    rig.restart()
    rig.phone.tap(offer, "Yes")
    desk.done()
    assert list(desk.asked) == ["2", "3"] and desk.show(file).count("[x]") == 4
    assert desk.branch.startswith("crewcall/export-")

    rig.stop()
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as store:
        with store:
            store.executescript("UPDATE plans SET started_at = 0; UPDATE events SET at = 0")
        rig.restart()
        wait_for(lambda: not store.execute("SELECT 1 FROM plan_tasks").fetchall(), "the plan to be pruned")
        assert store.execute("SELECT length(content) FROM plan_contents").fetchall() == [(32,)]
    rig.phone.ask("plan status", "No plan is running")
    rig.phone.ask("run the plan for zephyr", "Every task of the zephyr plan is done")
