"""Plans on the real service and real git, whose workers are shell scripts run in each task's worktree."""

import re
import sqlite3
import subprocess
import threading
from contextlib import closing
from pathlib import Path

from tests.rig import own_git
from tests.rig.glm import Answer
from tests.rig.waiting import wait_for

TASK = re.compile(r"Your task is ([\w.]+): |Task ([\w.]+) was done here")
ENDED = re.compile(r"plan is (done|paused)|has failed")


class PlanDesk:
    """A task's attempts take its scripts in turn. After them, and with none, it writes `<id>.txt`."""

    def __init__(self, rig, glm):
        self._rig, self._glm, self._scripts = rig, glm, {}
        self.project, self.asked, self.mistakes = None, {}, []
        glm.otherwise = self._work

    def start(self, **settings):
        self._rig.start(**self._glm.settings, CREWCALL_PLAN_ROLE="coder", **settings)

    def new_project(self, name, script=""):
        self.project = self._rig.add_project(name)
        self.sh(script)
        return self.project

    def sh(self, script, folder=None):
        done = subprocess.run(
            own_git.shell(script),
            cwd=folder or self.project,
            env=self._rig.environment(P=self.project, S=self._rig.folder),
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout

    def begin(self, plan="- [ ] T1 One\n", **scripts):
        self._scripts = {task: [one] if isinstance(one, str) else list(one) for task, one in scripts.items()}
        self.asked = {}
        if plan:
            (self.project / "PLAN.md").write_text(plan)
        self._rig.phone.catch_up()
        self._rig.phone.tap(self._rig.phone.ask(f"run the plan for {self.project.name}", "Start it?"), "Yes")

    def outcome(self):
        said = self._rig.phone.expect(ENDED, timeout=90, edits=False)
        assert not self.mistakes
        return said

    def run(self, *plan, **scripts):
        self.begin(*plan, **scripts)
        return self.done()

    def done(self):
        said = self.outcome().text
        assert "plan is done" in said, said
        wait_for(lambda: not self._rows("SELECT 1 FROM plan_benches"), "tidying")
        return said

    @property
    def branch(self):
        return self._rows("SELECT branch FROM plans ORDER BY id DESC")[0][0]

    def files(self):
        return self.sh(f"git ls-tree -r --name-only {self.branch}").split()

    def show(self, file):
        return self.sh(f"git show {self.branch}:{file}")

    def worktree(self, task):
        bench = self._rows("SELECT id FROM plan_benches WHERE key = ? ORDER BY id DESC", task)[0][0]
        return Path(re.search(rf"^worktree (.*-task{bench})$", self.sh("git worktree list --porcelain"), re.M)[1])

    def _rows(self, query, *values):
        home = Path(self._rig.environment()["CREWCALL_HOME"])
        with closing(sqlite3.connect(home / "crewcall.db")) as store:
            return store.execute(query, values).fetchall()

    def _work(self, request):
        own, fixed = TASK.search(request.task).groups()
        task = own or f"{fixed}_fix"
        self.asked.setdefault(task, []).append(request.task)
        script = (self._scripts.get(task) or [f"echo work > {task}.txt"]).pop(0)
        finished = self._glm.hold()

        def work():
            try:
                self.sh(script, self.worktree(own or fixed))
            except Exception as error:
                self.mistakes.append(error)
            finished.set()

        threading.Thread(target=work).start()
        return Answer("CREWCALL: done", hold=finished)
