import shutil

import pytest

from core.projects.changes import changes_in
from core.projects.worktrees import Worktrees
from tests.rig.glm import Answer, tool_call

pytestmark = pytest.mark.anyio


def add_submodule(bench):
    library = bench.path.parent / "library"
    bench.git("clone", bench.path, library)
    bench.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    bench.git("commit", "-m", "Add the library")


def held(glm):
    return Answer(reasoning="Next.", calls=[("write_file", {"path": "b.py", "content": "b\n"})], hold=glm.hold())


async def test_a_teammate_reads_a_submodule_and_is_told_that_it_cannot_patch_one(bench, glm):
    add_submodule(bench)
    looks = [("read_file", {"path": "lib/auth.py"}), ("search", {"pattern": "True", "path": "lib"})]
    refused = [("write_file", {"path": "lib/new.py", "content": ""}), ("read_file", {"path": "lib/build/out"})]
    glm.script("Look", Answer(calls=[*looks, *refused]))
    async with bench:
        await bench.run("coder", "Look")
    read, found, written, ignored = glm.requests[1].results
    assert "return True" in read and found.startswith("lib/auth.py:2:")
    assert "is in a submodule" in written and "ignored by git" in ignored


async def test_a_diff_holds_what_has_changed_inside_a_submodule_and_applies(bench):
    add_submodule(bench)
    bench.write({"lib/auth.py": "changed\n", "lib/new.py": "new\n", "top.py": "top\n"})
    async with bench:
        changes = await changes_in(bench.host, bench.path)
    assert [file.path for file in changes.files] == ["lib/auth.py", "lib/new.py", "top.py"]
    (patch := bench.path.parent / "patch").write_bytes(changes.patch)
    bench.git("apply", "--reverse", "--check", patch)


@pytest.mark.parametrize("across_a_restart", [False, True])
async def test_a_teammate_whose_worktree_has_gone_has_failed(bench, glm, across_a_restart):
    glm.script("Add", tool_call("write_file", path="a.py", content="a\n"), second := held(glm))
    async with bench:
        teammate = bench.start("coder", "Add two files")
        await bench.until(lambda: len(glm.requests) == 2)
        shutil.rmtree(next(bench.home.glob("worktrees/*/*")))
        if not across_a_restart:
            second.hold.set()
            await bench.ended(teammate)
    async with bench:
        done = await bench.ended(teammate)
    assert (done.status, done.patch_state) == ("failed", None) and "worktree was deleted" in done.cause
    assert len(bench.git("worktree", "list").splitlines()) == 1


async def test_a_moved_project_is_not_made_anew_and_a_patch_follows_it(bench, glm):
    glm.script("Add", tool_call("write_file", path="a.py", content="a\n"))
    glm.script("Other", second := held(glm))
    async with bench:
        done, running = await bench.run("coder", "Add a file"), bench.start("coder", "Other work")
        await bench.until(lambda: glm.asked("Other"))
        moved = bench.path.rename(bench.path.with_name("moved"))
        second.hold.set()
        assert "The folder of zephyr is gone" in (await bench.ended(running)).cause
        assert await bench.apply(done) == "offered"
        assert not bench.path.exists() and not list(bench.home.glob("worktrees/*/*"))
        bench.projects.add(moved)
        assert await bench.apply(done) == "applied"
    assert (moved / "a.py").read_text() == "a\n"


async def test_a_worktree_made_under_a_path_with_a_space_keeps_its_place_and_its_work(bench, tmp_path):
    home = tmp_path / "Application Support"
    async with bench:
        old = home / f"worktrees/{bench.project.id}-zephyr/Alex-1"
        bench.git("worktree", "add", "-b", "crewcall/alex-1", old)
        (old / "auth.py").write_text("uncommitted")
        worktrees = Worktrees(bench.host, home)
        assert (await worktrees.open(bench.project, "Alex-1", branch="crewcall/alex-1")).root == old
        assert (await worktrees.open(bench.project, "Betty-2")).root.is_relative_to(tmp_path / ".crewcall")
    assert (old / "auth.py").read_text() == "uncommitted"


async def test_a_worktree_left_half_made_before_anyone_used_it_is_made_again(bench):
    async with bench:
        half = bench.home / f"worktrees/{bench.project.id}-zephyr/Alex-1"
        bench.git("worktree", "add", "--no-checkout", "-b", "crewcall/alex-1", half)
        bench.git("worktree", "lock", "--reason", "initializing", half)
        (half / "auth.py").write_text("def lo")
        await Worktrees(bench.host, bench.home).open(bench.project, "Alex-1", branch="crewcall/alex-1")
    assert bench.git("-C", half, "status", "--porcelain") == b"" and b"locked" not in bench.git("worktree", "list")


async def test_large_files_and_long_listings_are_cut_short(bench, glm):
    bench.commit({"lines.txt": "x\n" * 2_400_000, "large.bin": "\0" * 6_000_000})
    wanted = [("read_file", {"path": "lines.txt", "first_line": 2_000_000}), ("search", {"pattern": "x"})]
    glm.script("Look", Answer(calls=[*wanted, ("delete_file", {"path": "large.bin"})]))
    async with bench:
        await bench.run("coder", "Look")
    read, found, deleted = glm.requests[1].results
    assert read.startswith("2000000\tx\n") and all("Cut short" in text[-100:] for text in (read, found))
    assert "too large to change" in deleted
