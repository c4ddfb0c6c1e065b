import json
import re
import sqlite3
from contextlib import closing

from tests.bridge.wording.test_summary import DIAGNOSIS
from tests.rig.waiting import wait_for


def test_agents_are_known_by_their_work_and_a_long_answer_is_read_in_parts(rig):
    phone, state = rig.phone, rig.home / ".claude/agent-coordinator/runtime/state.json"
    rig.agent()
    answer = phone.ask(f"tell Alex to speed up the invoice export.\nMOCK_SAY {json.dumps(DIAGNOSIS)}", "batching?")
    assert answer.text.startswith("Alex: Great question!") and answer.text.count("Great question") == 1

    first = phone.ask("read me the rest", "Alex, part 1 of 3.")
    assert first.text.endswith("There's more: say “read on”.")
    assert phone.ask("say that again", "part 1 of 3").keyboard == []
    phone.tap(first, "Read on")
    phone.expect("part 2 of 3")
    assert phone.ask("read on", "part 3 of 3").text.endswith("batching?\n\nThat's the end.")
    phone.ask("read the rest of Alex's answer", "That was the end of Alex's answer.")

    phone.ask("tell Alex yes, do it", "Scripted reply")
    status = phone.ask("status", "Alex (billing-api) is idle after “speed up the invoice export”")
    assert len(status.text.splitlines()) == 3
    phone.tap(status, "Coordinator")
    phone.expect("Status: ACTIVE")
    assert json.loads(state.read_text())["agent_tasks"] == {"Alex": "speed up the invoice export"}

    rig.stop()
    with closing(sqlite3.connect(rig.home / "crewcall.db")) as database, database:
        database.execute("UPDATE agents SET task = NULL")
    rig.restart()
    assert phone.ask("/screen", "Which agent").keyboard[0][0]["text"] == "Alex · speed up the invoice export"

    phone.tap(phone.ask("clear Alex", "?"), "Yes")
    wait_for(lambda: "agent_tasks" not in json.loads(state.read_text()), "the title to go with the conversation")
    phone.expect(re.compile("cleared|fresh"))
    rig.type_at_desk("Alex", "add a dark mode")
    wait_for(lambda: "agent_tasks" in json.loads(state.read_text()), "the task typed at the desk")
    phone.ask("how is Alex doing", "“add a dark mode”")
