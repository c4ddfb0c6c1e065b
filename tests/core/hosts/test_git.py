import os
import shutil

import pytest

from core.errors import ToolUnusable
from core.hosts.git import Git
from core.hosts.local import LocalHost

pytestmark = pytest.mark.anyio


class Counting(LocalHost):
    """Counts the programs that fail, and calls `after_failure` between one and whatever comes next."""

    failures = 0
    after_failure = staticmethod(lambda: None)

    async def run(self, *arguments, **options):
        done = await super().run(*arguments, **options)
        if done.status:
            self.failures += 1
            self.after_failure()
        return done


@pytest.fixture
async def git(tmp_path):
    git = Git(Counting({"PATH": os.environ["PATH"], "HOME": str(tmp_path)}), tmp_path)
    await git.run("init", "--quiet", "--initial-branch=main", "project")
    git = git.at(tmp_path / "project").having({"user.name": "Tester", "user.email": "tester@localhost"})
    await git.run("commit", "--quiet", "--allow-empty", "--message=First")
    await git.run("branch", "old")
    await git.run("worktree", "add", "--quiet", "--detach", str(tmp_path / "other"))
    return git


@pytest.mark.parametrize(
    ("file", "half_written", "command", "branches"),
    [
        ("commondir", "", ("branch", "-D", "old"), ["main"]),
        ("commondir", "", ("worktree", "list", "--porcelain"), ["main", "old"]),
        ("commondir", "", ("worktree", "add", "--quiet", "../next", "old"), ["main", "old"]),
        ("HEAD", "0" * 40, ("fetch", "--quiet", ".", "main:refs/heads/new"), ["main", "new", "old"]),
    ],
)
async def test_a_command_outlasts_a_worktree_that_is_being_added_or_removed(git, file, half_written, command, branches):
    record = git.folder / ".git/worktrees/other"
    (record / file).write_text(half_written)
    git.host.after_failure = lambda: shutil.rmtree(record)
    await git.run(*command)
    assert git.host.failures == 1
    assert (await git.run("for-each-ref", "--format=%(refname:short)")).split() == branches


async def test_a_record_that_stays_broken_is_named_and_no_other_failure_is_tried_again(git):
    with pytest.raises(ToolUnusable, match="not found"):
        await git.run("branch", "-D", "missing")
    assert git.host.failures == 1
    (git.folder / ".git/worktrees/other/commondir").write_text("")
    with pytest.raises(ToolUnusable, match="worktrees/other/commondir"):
        await git.run("branch", "-D", "old")
