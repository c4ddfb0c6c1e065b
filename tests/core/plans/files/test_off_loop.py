import pytest

from core.plans.files.off_loop import LARGEST_FOR_A_THREAD, off_loop
from core.plans.files.plan_file import PlanUnreadable
from core.plans.files.reading import read_plan

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("padding", [0, LARGEST_FOR_A_THREAD])
async def test_a_thread_and_a_process_give_the_same_plan_and_the_same_refusal(padding):
    content = b"- [ ] T1 One\n- [ ] T2 Two (depends on T1)\n" + b" " * padding
    assert await off_loop(read_plan, content, "PLAN.md") == read_plan(content, "PLAN.md")
    with pytest.raises(PlanUnreadable, match="depends on T9") as refused:
        await off_loop(read_plan, content.replace(b"on T1", b"on T9"), "PLAN.md")
    assert refused.value.cure == "Correct the id, or remove that dependency."
