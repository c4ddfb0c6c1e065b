import pytest

from core.plans import records as records_module
from core.plans.board import Task, TaskStatus, arrange
from core.plans.engine import Engine
from core.plans.records import PlanRecords
from core.plans.transitions import Choice, PlanInput, Trigger
from core.projects import Projects
from core.store import EventLog, Store


def test_an_event_in_a_large_plan_decodes_no_task_and_writes_few_rows(tmp_path, monkeypatch):
    store, decoded, decode = Store(tmp_path / "store.db"), [], records_module._task
    monkeypatch.setattr(records_module, "_task", lambda *stored: decoded.append(1) or decode(*stored))
    events, records = EventLog(store), PlanRecords(store)
    engine = Engine(store, events, records, 3, lambda project: "local", lambda host: 3, lambda run: None)
    chain = arrange(Task(str(number), depends_on=(str(number - 1),) * bool(number)) for number in range(5000))
    about = {"project_id": Projects(store).add(tmp_path).id, "file": "PLAN.md", "context": "", "branch": "b"}
    plan = records.add(chain, b"", capacity=3, **about)
    engine.handle(plan.id, PlanInput(Trigger.EXECUTION_STARTED))

    before = store.changes
    engine.handle(plan.id, PlanInput(Trigger.WORKFLOW_COMPLETED, "0"))
    assert store.changes - before < 30
    engine.handle(plan.id, PlanInput(Trigger.USER_RESPONDED, "1", choice=Choice.CANCEL_TASK))
    assert len(records.board(plan.id).having(TaskStatus.PAUSED)) == 4998
    assert not decoded and events.last_id() < 30

    with pytest.raises(ZeroDivisionError), store.transaction():
        engine.handle(plan.id, PlanInput(Trigger.USER_RESPONDED, "1", choice=Choice.SKIP))
        raise ZeroDivisionError
    assert records.board(plan.id).tasks["1"].status is TaskStatus.FAILED
    assert records.board(plan.id) == PlanRecords(store).board(plan.id)
