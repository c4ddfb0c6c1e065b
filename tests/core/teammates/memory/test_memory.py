import shutil

import pytest

from core.errors import CrewError
from core.teammates.memory import KINDS, SCOPES


@pytest.mark.parametrize("scope", SCOPES)
def test_what_is_learnt_stays_in_ralph(memory_of, tmp_path, scope):
    memory = memory_of(scope=scope)
    for kind in KINDS:
        memory.write(kind, "secret recipe")
    assert memory.transfer("glm5-tester") == 1
    assert memory.transfer("glm5-tester") == 0
    assert "secret recipe" in memory_of(role="glm5-tester").recall("recipe", 100)
    assert memory_of("two", scope=scope).recall("recipe", 100) == ""
    assert not (tmp_path / "home").exists()
    shutil.rmtree(tmp_path / "one/.ralph")
    assert memory.recall("recipe", 100) == ""


def test_a_persons_note_reaches_every_project(memory_of):
    memory_of().write_for_every_project("Prefer pytest")
    assert [entry.content for entry in memory_of("two").read("semantic")] == ["Prefer pytest"]


def test_working_notes_belong_to_their_task(memory_of):
    memory = memory_of()
    memory.write("working", "fix login", "task-1")
    memory.write("working", "fix login", "task-2")
    assert memory.recall("fix login", 100) == ""
    memory.clear_working("task-1")
    assert [entry.task_id for entry in memory.read("working")] == ["task-2"]


@pytest.mark.parametrize("budget", [0, 40, 150, 2000])
def test_recall_keeps_to_the_budget(memory_of, budget):
    memory = memory_of()
    for number in range(8):
        memory.write("episodic", f"refreshToken {number} " + "令牌 word " * 900)
    recalled = memory.recall('refresh tokens" AND (NEAR* \0', budget)
    assert len(recalled.encode()) <= budget * 3
    assert bool(recalled) == bool(budget)


def test_a_role_cannot_name_another_folder(memory_of):
    with pytest.raises(CrewError):
        memory_of().transfer("../../elsewhere")
