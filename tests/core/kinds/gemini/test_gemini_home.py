import json
import subprocess

import pytest

from core.errors import Refused
from core.hosts import Tmux
from core.hosts.local import LocalHost
from core.kinds.gemini.driver import GeminiCli
from core.kinds.gemini.home import Homes

pytestmark = pytest.mark.anyio


@pytest.fixture
def own(tmp_path):
    (folder := tmp_path / "home/.gemini").mkdir(parents=True)
    return folder


@pytest.fixture
def homes(tmp_path, own):
    return Homes(LocalHost({"HOME": str(own.parent)}), tmp_path / "run")


async def test_the_log_in_and_the_persons_hooks_come_along_and_nothing_of_theirs_changes(tmp_path, own, homes):
    theirs = '{"hooks": {"AfterAgent": [{"hooks": []}]}, /* Mine. */ "ui": {"theme": "http://x"}} // End.'
    (own / "settings.json").write_text(theirs)
    (own / "oauth_creds.json").write_text("{}")
    home = await homes.for_agent("tag", tmp_path, tmp_path / "uploads") / ".gemini"
    copy = json.loads((home / "settings.json").read_text())
    assert (copy["ui"]["theme"], len(copy["hooks"]["AfterAgent"])) == ("http://x", 2)
    assert (home / "oauth_creds.json").resolve() == own / "oauth_creds.json"
    assert (own / "settings.json").read_text() == theirs

    (own / "settings.json").write_text("{oops")
    with pytest.raises(Refused, match="not a JSON object"):
        await homes.for_agent("tag", tmp_path, tmp_path)


async def test_trust_reaches_a_repositorys_own_worktrees_and_no_folder_that_only_claims_to_be_one(tmp_path, own, homes):
    main, worktree, impostor = (tmp_path / name for name in ("main", "worktree", "impostor"))
    git = ["git", "-c", "user.name=Pat", "-c", "user.email=pat@example.com", "-C", main]
    main.mkdir()
    for words in (["init"], ["commit", "--allow-empty", "-m", "Begin"], ["worktree", "add", worktree]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    impostor.mkdir()
    (impostor / ".git").write_text((worktree / ".git").read_text())
    (own / "trustedFolders.json").write_text(json.dumps({str(main): "TRUST_FOLDER"}))
    for folder in (worktree, impostor):
        home = await homes.for_agent("tag", folder, tmp_path / "uploads")
        assert (str(folder) in json.loads((home / ".gemini/trustedFolders.json").read_text())) == (folder == worktree)


async def test_a_missing_log_in_and_an_untested_version_are_named_with_their_cures(tmp_path, own):
    (program := tmp_path / "gemini").write_text("#!/bin/sh\necho 0.99.1\n")
    program.chmod(0o700)
    kind = GeminiCli(Tmux(LocalHost({"HOME": str(own.parent)})), tmp_path, [str(program)])
    with pytest.raises(Refused, match="not logged in") as refusal:
        await kind.examine()
    assert "run `gemini`" in refusal.value.cure
    assert "0.99.1, and only 0.72.0 is tested" in kind.caveat and "npm install" in kind.caveat
