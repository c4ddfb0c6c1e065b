import os
import subprocess

import pytest

from core.errors import CrewError
from core.hosts.local import LocalHost
from core.teammates.ralph_folder import prepare_ralph

pytestmark = pytest.mark.anyio
HOST = LocalHost(os.environ)


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True).stdout


@pytest.mark.parametrize("has_own_ignore_file", [False, True])
async def test_git_status_stays_clean(tmp_path, has_own_ignore_file):
    git(tmp_path, "init")
    if has_own_ignore_file:
        (tmp_path / ".ralph").mkdir()
        (tmp_path / ".ralph/.gitignore").write_text("logs/\n")
        git(tmp_path, "add", ".")
        git(tmp_path, "commit", "-m", "Start")
    (await prepare_ralph(HOST, tmp_path) / "team-status.json").touch()
    assert git(tmp_path, "status", "--porcelain") == b""


@pytest.mark.parametrize("link", [".ralph", ".ralph/.gitignore", ".ralph/agent-memory/glm5-coder/semantic.jsonl"])
@pytest.mark.parametrize("target", [".", "missing"])
async def test_a_link_leading_outside_is_refused(tmp_path, link, target):
    (path := tmp_path / "project" / link).parent.mkdir(parents=True)
    path.symlink_to(tmp_path / target)
    with pytest.raises(CrewError, match="symbolic link"):
        await prepare_ralph(HOST, tmp_path / "project")
    assert [path.name for path in tmp_path.iterdir()] == ["project"]


async def test_a_file_in_its_place_is_refused(tmp_path):
    (tmp_path / ".ralph").touch()
    with pytest.raises(CrewError, match="not a folder"):
        await prepare_ralph(HOST, tmp_path)
