import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.errors import ProjectPathGone
from core.hosts.local import LocalHost
from core.projects import Projects
from core.projects.registry import existing_folder, find_repositories
from core.store import Store

pytestmark = pytest.mark.anyio
HOST = LocalHost({})


@pytest.fixture
def projects(tmp_path):
    with closing(Store(tmp_path / "crewcall.db")) as store:
        yield Projects(store, [tmp_path / "code"])


async def test_a_refresh_lists_what_is_new_under_a_root_and_drops_what_has_gone(projects, tmp_path):
    (tmp_path / "code/web/.git").mkdir(parents=True)
    assert projects.all() == []
    await projects.refresh(HOST)
    [web] = projects.all()
    web.path.rename(tmp_path / "code/shop")
    await projects.refresh(HOST)
    assert [project.name for project in projects.all()] == ["shop"]
    with pytest.raises(ProjectPathGone, match="The folder of web is gone"):
        projects.get(web.id).require_folder()


async def test_an_added_project_stays_listed_while_its_folder_is_away(projects, tmp_path):
    (tmp_path / "web").mkdir()
    web = projects.add(tmp_path / "web")
    web.path.rename(tmp_path / "away")
    with pytest.raises(ProjectPathGone):
        await web.check_folder(HOST)
    await projects.refresh(HOST)
    assert [project.has_folder for project in projects.all()] == [False]
    (tmp_path / "away").rename(web.path)
    await projects.refresh(HOST)
    assert [project.has_folder for project in projects.all()] == [True]


async def test_a_given_path_is_resolved_on_the_host(tmp_path):
    (tmp_path / "web").mkdir()
    (tmp_path / "link").symlink_to("web")
    assert await existing_folder(LocalHost({"HOME": str(tmp_path)}), Path("~/link")) == tmp_path / "web"


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS refuses such a name")
async def test_a_repository_whose_name_is_not_utf8_is_passed_over(tmp_path):
    for name in (os.fsdecode(b"caf\xe9"), "web"):
        (tmp_path / name / ".git").mkdir(parents=True)
    assert [path.name for path in await find_repositories(HOST, [tmp_path])] == ["web"]
