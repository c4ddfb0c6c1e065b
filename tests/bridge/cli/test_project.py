import contextlib
from pathlib import Path

import pytest
from click.testing import CliRunner

from bridge.cli.main import main
from bridge.home import database_path
from bridge.settings import SETTING_NAMES
from core.machines.records import HostRecord, HostRecords
from core.projects import Projects
from core.store import Store


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments, **variables):
        environment = dict.fromkeys(SETTING_NAMES) | {"CREWCALL_HOME": str(tmp_path / "data"), **variables}
        return CliRunner().invoke(main, ["project", *arguments], env=environment)

    return call


def test_a_project_is_added_listed_and_removed_by_name_or_path(project, tmp_path):
    folder = tmp_path / "café #1"
    folder.mkdir()
    for way in ("billing api", folder.name):
        assert project("add", folder.name, "--name", "billing-api").exit_code == 0
        assert project("list").stdout == f"billing-api\t{folder}\n"
        assert project("remove", way).output == "Removed billing-api\n"
        assert project("list").stdout == ""


def test_adding_again_changes_only_what_is_given(project, tmp_path):
    project("add", ".", "--name", "web", "--setup", "npm ci")
    project("add", ".", "--check", "npm test")
    with contextlib.closing(Store(database_path(tmp_path / "data"))) as store:
        [web] = Projects(store).all()
    assert (web.name, web.setup, web.check) == ("web", "npm ci", "npm test")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "nowhere"], "is not a folder"),
        (["add", "data", "--name", "Web"], "already called web"),
        (["remove", "nothing"], "no project called nothing"),
    ],
)
def test_a_mistake_is_explained(project, arguments, cause):
    project("add", ".", "--name", "web")
    result = project(*arguments)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_a_folder_that_is_gone_is_marked_and_can_be_removed(project, tmp_path):
    (tmp_path / "old").mkdir()
    project("add", "old")
    (tmp_path / "old").rmdir()
    assert "(folder is gone)" in project("list").stdout
    assert project("remove", "old").exit_code == 0


def test_a_root_does_not_bring_back_what_was_removed(project, tmp_path):
    (tmp_path / "web" / ".git").mkdir(parents=True)
    assert project("remove", "web", CREWCALL_PROJECT_ROOTS=str(tmp_path)).exit_code == 0
    assert project("list", CREWCALL_PROJECT_ROOTS=str(tmp_path)).stdout == ""


def test_a_repositorys_own_env_file_is_not_read(project, tmp_path):
    (tmp_path / ".env").write_text("TELEGRAM_BOT_TOKEN=wrong")
    assert project("list").exit_code == 0


def test_a_colon_names_a_host_unless_the_folder_is_here(project, tmp_path):
    (tmp_path / "notes:2026").mkdir()
    assert project("add", "notes:2026").output == f"Added notes:2026 ({tmp_path}/notes:2026)\n"
    assert project("add", f"local:{tmp_path}", "--name", "web").output == f"Added web ({tmp_path})\n"
    assert "no host called nas" in project("add", "nas:/srv/web").stderr
    with contextlib.closing(Store(database_path(tmp_path / "data"))) as store:
        HostRecords(store).save(HostRecord("nas", "127.0.0.1", Path("/home/pat/.crewcall/1"), "", 1))
        for name in ("web", "blog"):
            Projects(store).add(Path("/home/pat") / name, host="nas")
    assert "Say which: local:web or nas:web." in project("remove", "web").stderr
    removed = [project("remove", way).output for way in ("nas:web", "nas:~/blog", "web", "notes:2026")]
    assert removed == ["Removed web on nas\n", "Removed blog on nas\n", "Removed web\n", "Removed notes:2026\n"]
