import shutil

import pytest

from core.errors import CrewError
from core.teammates.memory import KINDS, SCOPES

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("scope", SCOPES)
async def test_what_is_learnt_stays_in_ralph(memory_of, tmp_path, scope):
    memory = memory_of(scope=scope)
    for kind in KINDS:
        await memory.write(kind, "secret recipe")
    assert await memory.transfer("glm5-tester") == 1
    assert await memory.transfer("glm5-tester") == 0
    assert "secret recipe" in await memory_of(role="glm5-tester").recall("recipe", 100)
    assert await memory_of("two", scope=scope).recall("recipe", 100) == ""
    assert not (tmp_path / "home").exists()
    shutil.rmtree(tmp_path / "one/.ralph")
    assert await memory.recall("recipe", 100) == ""


async def test_a_persons_note_reaches_every_project(memory_of):
    await memory_of().write_for_every_project("Prefer pytest")
    assert [entry.content for entry in await memory_of("two").read("semantic")] == ["Prefer pytest"]


async def test_working_notes_belong_to_their_task(memory_of):
    memory = memory_of()
    await memory.write("working", "fix login", "task-1")
    await memory.write("working", "fix login", "task-2")
    assert await memory.recall("fix login", 100) == ""
    await memory.clear_working("task-1")
    assert [entry.task_id for entry in await memory.read("working")] == ["task-2"]


@pytest.mark.parametrize("budget", [0, 40, 150, 2000])
async def test_recall_keeps_to_the_budget(memory_of, budget):
    memory = memory_of()
    for number in range(8):
        await memory.write("episodic", f"refreshToken {number} " + "令牌 word " * 900)
    recalled = await memory.recall('refresh tokens" AND (NEAR* \0', budget)
    assert len(recalled.encode()) <= budget * 3
    assert bool(recalled) == bool(budget)


async def test_a_role_cannot_name_another_folder(memory_of):
    with pytest.raises(CrewError):
        await memory_of().transfer("../../elsewhere")
