import json

import pytest

from core.errors import RequestClosed
from tests.rig.glm import Answer, tool_call

pytestmark = pytest.mark.anyio
SECRET = "hunter2-do-not-read"


def calls(*wanted):
    return Answer("Let me look.", "Looking.", list(wanted))


async def test_a_reviewer_reads_the_real_files_and_leaves_the_layout(bench, glm):
    bench.write({"new.py": "fresh = 1\n"})
    looks = [("list_files", ""), ("read_file", {"path": "auth.py"}), ("search", {"pattern": "log_.n"}), ("diff", {})]
    glm.script("Check", calls(*looks), Answer("Anyone can log in.", "It returns True\u2028always."))
    async with bench:
        done = await bench.run("reviewer", 'Check "auth"')
    listed, read, found, diff = glm.requests[1].results
    assert listed.split() == [".gitignore", "auth.py", "new.py"]
    assert "2\t    return True" in read and found.startswith("auth.py:1:") and "+fresh = 1" in diff
    ralph = bench.path / ".ralph"
    status = json.loads((ralph / "teammates" / done.task_id / "status.json").read_text())
    assert (status["status"], status["agent_type"]) == ("completed", "glm5-reviewer")
    assert status["usage"] == {"prompt_tokens": 200, "completion_tokens": 40, "total_tokens": 240}
    assert (ralph / "teammates" / done.task_id / "answer.md").read_text() == status["output_summary"] == done.answer
    assert "It returns True\u2028always." in (ralph / "reasoning" / f"{done.task_id}.txt").read_text(encoding="utf-8")
    team = json.loads((ralph / "team-status.json").read_text())
    assert [task["task_id"] for task in team["completed_tasks"]] == [done.task_id] and not team["pending_tasks"]
    assert all(done.task_id in (ralph / "logs" / log).read_text() for log in ("teammates.log", "reasoning.log"))
    assert (bench.home / ".agents/output" / f"{done.task_id}.json").exists()
    assert bench.git("status", "--porcelain") == b"?? new.py\n"


async def test_private_ignored_and_outside_files_are_out_of_reach(bench, glm):
    outside = bench.path.parent / "outside.txt"
    outside.write_text(SECRET)
    (bench.path / "up").symlink_to(bench.path.parent)
    (bench.path / "loop").symlink_to("loop")
    (bench.path / "alias").symlink_to(".env")
    bench.commit({".env": "OLD=1\n"})
    bench.write({".env": SECRET, "api/.env.local": SECRET, "build/out.txt": SECRET})
    paths = ["../outside.txt", str(outside), "up/outside.txt", "alias", ".env", "api/.env.local", "build/out.txt"]
    paths += [".git/config", ".git", "a\0b", "loop/../alias"]
    reads = [("read_file", {"path": path}) for path in paths]
    writes = [("write_file", {"path": path, "content": "x"}) for path in paths]
    mistakes = [("read_file", "{not json"), ("bash", {}), ("diff", {"against": "--output=../outside.txt"})]
    sweeps = [("search", {"pattern": "hunter|OLD"}), ("diff", {}), ("list_files", {})]
    glm.script("Read", calls(*sweeps, *reads, *mistakes, ("write_file", {"path": "auth.py", "content": ""})))
    glm.script("Write", calls(*sweeps, *writes, ("run_check", {})))
    async with bench:
        await bench.run("reviewer", "Read")
        coder = await bench.run("coder", "Write")
    for request in (glm.asked("Read")[1], glm.asked("Write")[1]):
        assert [result.startswith("Error") for result in request.results] == [False] * 3 + [True] * len(
            request.results[3:]
        )
        assert SECRET not in str(request.body) and "OLD" not in str(request.results)
    assert outside.read_text() == SECRET and coder.patch_state is None


async def test_a_coder_works_on_uncommitted_files_and_its_patch_applies_once(bench, glm):
    bench.commit({"old.txt": "old\n", ".gitignore": ".env\n"})
    bench.write({"auth.py": "def log_in():\n    return None\n", ".env": SECRET})
    bench.environment["ANTHROPIC_AUTH_TOKEN"] = glm.key
    glm.script(
        "Fix",
        calls(("edit_file", {"path": "auth.py", "old": "None", "new": "False"}), ("delete_file", {"path": "old.txt"})),
        calls(("write_file", {"path": "t/é x.sh", "content": "env\n"}), ("run_setup", {}), ("run_check", {})),
    )
    async with bench:
        bench.project = bench.projects.add(bench.path, setup="touch left-behind", check="sh t/*.sh")
        done = await bench.run("coder", "Fix it")
        assert "PATH=" in (checked := glm.requests[-1].results[-1]) and "ANTHROPIC" not in checked
        assert bench.teammates.records.patch(done).files == ("auth.py", "old.txt", "t/é x.sh")
        assert "None" in (bench.path / "auth.py").read_text() and len(bench.git("worktree", "list").splitlines()) == 1
        assert await bench.apply(done) == "applied"
        with pytest.raises(RequestClosed):
            await bench.apply(done)
    assert "False" in (bench.path / "auth.py").read_text() and not (bench.path / "old.txt").exists()


async def test_a_patch_that_no_longer_applies_changes_nothing(bench, glm):
    new_file = tool_call("write_file", path="a.py", content="a\n")
    glm.script("Fix", new_file, tool_call("edit_file", path="auth.py", old="True", new="False"))
    async with bench:
        done = await bench.run("coder", "Fix it")
        bench.commit({"auth.py": "moved on\n"})
        assert await bench.apply(done) == "stale"
        # However many others have run since, it can be tried again.
        assert [one.id for one in bench.teammates.records.recent(0)] == [done.id]
    assert bench.git("status", "--porcelain") == b""


async def test_a_patch_applied_just_before_a_crash_is_not_applied_again(bench, glm):
    glm.script("Add", tool_call("write_file", path="a.py", content="a\n"))
    async with bench:
        done = await bench.run("coder", "Add it")
        bench.teammates.records.change(done, patch_state="applying")
        bench.write({"a.py": "a\n"})
    async with bench:
        await bench.until(lambda: bench.teammates.get(done.id).patch_state == "applied")


async def test_a_project_inside_its_repository_gets_its_patch_in_the_right_place(bench, glm):
    bench.commit({"api/app.py": "one\n"})
    glm.script(
        "Fix", calls(("write_file", {"path": "app.py", "content": "two\n"}), ("read_file", {"path": "../auth.py"}))
    )
    async with bench:
        bench.project = bench.projects.add(bench.path / "api")
        assert await bench.apply(await bench.run("coder", "Fix it")) == "applied"
    assert (bench.path / "api/app.py").read_text() == "two\n" and "outside" in glm.requests[1].results[1]


async def test_given_a_folder_it_writes_there_alone_and_makes_no_patch(bench, glm, tmp_path):
    bench.git("worktree", "add", "--detach", tmp_path / "task")
    glm.script("Add", tool_call("write_file", path="a.py", content="a\n"))
    async with bench:
        done = await bench.run("coder", "Add a file to each module, in parallel", folder=tmp_path / "task")
    assert (done.status, done.patch_state, len(glm.requests)) == ("completed", None, 2)
    assert (tmp_path / "task/a.py").exists() and not (bench.path / "a.py").exists()


async def test_reasoning_is_recalled_for_the_next_task(bench, glm):
    glm.script("Check", Answer("Weak.", "The session cookie lacks the secure flag."))
    async with bench:
        await bench.run("reviewer", "Check the session cookie")
        await bench.run("reviewer", "Look at the cookie again")
    assert "lacks the secure flag" in glm.requests[1].system
