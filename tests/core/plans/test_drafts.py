from functools import partial

import pytest

from core.errors import ProjectPathGone
from core.hosts.local import LocalHost
from core.plans.drafts import save_draft
from core.projects import Project

pytestmark = pytest.mark.anyio


async def test_a_draft_is_saved_once_and_over_nothing(tmp_path):
    folder = tmp_path / "zephyr"
    folder.mkdir()
    save = partial(save_draft, LocalHost({}), Project(1, "zephyr", folder), "Dark mode")
    (folder / "PLAN.md").symlink_to("nowhere")
    names = [await save(f"- [ ] {task}\n") for task in ("One", "One", "Two", "Two")]
    assert names[0] == names[1] == "PLAN-dark-mode.md" != names[2] == names[3]
    saved = [path.read_text() for path in folder.iterdir() if not path.is_symlink()]
    assert sorted(saved) == ["- [ ] One\n", "- [ ] Two\n"]

    folder.rename(tmp_path / "moved")
    with pytest.raises(ProjectPathGone):
        await save("- [ ] One\n")
